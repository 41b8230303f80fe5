//! The view of a diagnostic in the result of `diff`.

use super::loss::Loss;
use super::messages::{MessageArguments, MessageContext, format_message};
use super::model::Diagnostic;
use super::rule_code::RuleCode;
use super::severity::Severity;
use super::violation::{ValueChange, Violation};
use crate::error::Input;
use crate::fieldpath::Segment;
use crate::source::Range;
use crate::value_diff::{Hunk, compute_hunks};
use serde::{Deserialize, Serialize};

/// One effect of a write, or one reason why it is rejected.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Finding {
    /// The rule that produced it.
    pub kind: FindingKind,
    /// Its severity.
    pub severity: Severity,
    /// Complete sentences that name the field, its truncated values and its owners, with code between backticks.
    pub message: String,
    /// The field as the API server prints it, or "" for the whole object.
    pub path: String,
    /// The elements of `path`.
    pub segments: Vec<Segment>,
    /// The live value, formatted for display. Absent if the live object has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The value that the write sends or stores, formatted for display. Absent if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The current owners. For a conflict, a taken field or a retained field, only those that cause it.
    /// In Rust, indexes into the object's `managers`.
    #[cfg_attr(test, ts(as = "Vec<crate::merge::Manager>"))]
    pub owners: Vec<u32>,
    /// The field in the live text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_range: Option<Range>,
    /// The field in the manifest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub desired_range: Option<Range>,
    /// If the manifest lacks the field, the nearest key to mark instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<Range>,
    /// A second location, such as the first of two duplicates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Related>,
    /// True if the finding depends on an inferred schema, and otherwise absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guessed: Option<bool>,
    /// Present if the finding holds not for the object's writer but for another, equally plausible one: its field manager.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<String>,
    /// For a long, multi-line or large atomic value: the parts in which `before` and `after` differ.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunks: Option<Vec<Hunk>>,
    /// If only parts of an atomic value are deleted or reset: all of those parts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub losses: Option<Vec<Loss>>,
    /// The indexes of the object's fixes that resolve it. Absent if there is none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixes: Option<Vec<u32>>,
    /// The file of `desiredRange` and `anchor`, if it is not the object's `file`, as for a rendered manifest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
}

/// The second location of a finding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Related {
    /// What is at that location.
    pub message: String,
    /// The input that contains it.
    pub input: Input,
    /// Its range in that input.
    pub range: Range,
}

/// The rule that produced a finding. Findings are sorted in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FindingKind {
    /// The object left the release, and the tool deletes it.
    Prune,
    /// The tool deletes the object and creates it again.
    Recreate,
    /// The API server rejects the request or the merged object.
    Invalid,
    /// The manifest has a field that the schema lacks.
    UnknownField,
    /// The schema has the field at another path.
    MisplacedField,
    /// An item in the manifest lacks the key of its list.
    MissingKey,
    /// A value in the manifest has the wrong type.
    WrongType,
    /// Two items of a list in the manifest have the same key.
    DuplicateItem,
    /// A value, or a part of an atomic value, is deleted.
    Deleted,
    /// A value is reset to its default.
    Reset,
    /// Another manager owns a field that the apply changes.
    Conflict,
    /// A conflict between equivalent values, such as `0.5` and `500m`.
    Spelling,
    /// The write takes ownership of a field from another manager.
    Taken,
    /// What happens to a value depends on something that is not in the input.
    Uncertain,
    /// A managedFields entry has an `apiVersion` that the API server cannot use.
    StaleEntry,
    /// The manifest sets a field that the API server populates.
    ServerField,
    /// An integer overflows its field.
    Overflow,
    /// An empty value in the manifest claims a field that another component sets.
    EmptyClaim,
    /// The YAML parser reads the text in an unexpected way, as with a duplicate key.
    Surprise,
    /// This part of the manifest has no effect.
    Ignored,
    /// The apply changes nothing, but the stored value differs from the manifest.
    Drift,
    /// A value changes.
    Changed,
    /// A value is added.
    Added,
    /// A field that was removed from the manifest is not deleted.
    Stays,
    /// Another manager owns a field that the manifest does not set.
    Unmanaged,
    /// The value is unchanged, and the writer becomes an owner.
    Claimed,
}

impl From<RuleCode> for FindingKind {
    fn from(code: RuleCode) -> Self {
        match code {
            RuleCode::Pruned => Self::Prune,
            RuleCode::Recreated => Self::Recreate,
            RuleCode::Uncertain => Self::Uncertain,
            RuleCode::ToolRejection | RuleCode::Invalid | RuleCode::UnknownKind => Self::Invalid,
            RuleCode::UnknownField | RuleCode::UnsupportedField => Self::UnknownField,
            RuleCode::MisplacedField => Self::MisplacedField,
            RuleCode::MissingKey => Self::MissingKey,
            RuleCode::WrongType => Self::WrongType,
            RuleCode::DuplicateItem => Self::DuplicateItem,
            RuleCode::Deleted => Self::Deleted,
            RuleCode::Reset => Self::Reset,
            RuleCode::Conflict => Self::Conflict,
            RuleCode::EquivalentValueConflict => Self::Spelling,
            RuleCode::Taken => Self::Taken,
            RuleCode::RemovedVersion
            | RuleCode::IncompatibleVersion
            | RuleCode::RetiredVersion
            | RuleCode::ClientSideManager
            | RuleCode::BeforeFirstApply
            | RuleCode::SeveralAppliers
            | RuleCode::NoManagedFields => Self::StaleEntry,
            RuleCode::ServerField => Self::ServerField,
            RuleCode::Overflow => Self::Overflow,
            RuleCode::EmptyClaim => Self::EmptyClaim,
            RuleCode::ParseWarning => Self::Surprise,
            RuleCode::DroppedField | RuleCode::IgnoredStatus | RuleCode::Ignored => Self::Ignored,
            RuleCode::Drift => Self::Drift,
            RuleCode::Changed => Self::Changed,
            RuleCode::Added => Self::Added,
            RuleCode::Retained => Self::Stays,
            RuleCode::Unmanaged => Self::Unmanaged,
            RuleCode::Claimed => Self::Claimed,
        }
    }
}

impl Finding {
    pub(crate) fn new<'a>(context: MessageContext<'_, 'a>, diagnostic: &Diagnostic<'a>, is_inferred: bool) -> Self {
        let (arguments, location) = (MessageArguments::new(context, diagnostic), diagnostic.location);
        let related = location.related.map(|range| {
            let is_duplicate = diagnostic.code == RuleCode::DuplicateItem;
            let message = if is_duplicate { "The first item with this key." } else { "It belongs here." };
            Related { message: message.to_owned(), input: Input::Desired, range }
        });
        Self {
            kind: diagnostic.code.into(),
            severity: diagnostic.severity,
            message: format_message(&arguments),
            hunks: omit_empty(compute_value_hunks(&arguments)),
            losses: omit_empty(arguments.format_nested_losses()),
            fixes: omit_empty(diagnostic.fixes.clone()),
            file: None,
            path: arguments.path,
            segments: Segment::from_path(diagnostic.path),
            before: arguments.before,
            after: arguments.after,
            owners: diagnostic.owners.clone(),
            live_range: location.live,
            desired_range: location.manifest,
            anchor: location.anchor,
            related,
            guessed: is_inferred.then_some(true),
            writer: None,
        }
    }
}

fn omit_empty<T>(items: Vec<T>) -> Option<Vec<T>> {
    Some(items).filter(|items| !items.is_empty())
}

/// Returns nothing if the message already shows both values in full.
fn compute_value_hunks(arguments: &MessageArguments<'_, '_>) -> Vec<Hunk> {
    let is_bookkeeping =
        matches!(arguments.diagnostic.violation, Violation::ValueChange(ValueChange::Bookkeeping { .. }));
    match arguments.redact_values() {
        Some((old, new))
            if !is_bookkeeping
                && (arguments.has_long_value() || old.text().contains('\n') || new.text().contains('\n')) =>
        {
            compute_hunks(arguments.get_differences())
        }
        _ => Vec::new(),
    }
}
