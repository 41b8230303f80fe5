//! The view of a diagnostic in the result of `lint`.

use super::messages::{MessageArguments, MessageContext, format_message};
use super::model::Diagnostic;
use super::rule_code::RuleCode;
use super::severity::Severity;
use crate::source::Range;
use serde::{Deserialize, Serialize};

/// The rule that produced a lint finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LintCode {
    /// The YAML parser reads the text in an unexpected way, as with a duplicate key.
    Surprise,
    /// Two items of a list have the same key.
    DuplicateItem,
    /// An item lacks the key of its list.
    MissingKey,
    /// A built-in kind has the wrong letter case, or an `apiVersion` that does not serve it.
    UnknownKind,
    /// The schema has no such field.
    UnknownField,
    /// The requested Kubernetes release does not have the field, so an apply is rejected.
    UnsupportedField,
    /// The API server drops the field, since its feature gate is disabled.
    DroppedField,
    /// The schema has the field at another path.
    MisplacedField,
    /// The value does not have the type in the schema.
    WrongType,
    /// An integer overflows its field.
    Overflow,
    /// An empty value claims a field that another component sets, as `caBundle: ""` does.
    EmptyClaim,
    /// The manifest sets a field that the API server populates.
    ServerField,
    /// The manifest sets `status`, which an apply to the main resource ignores.
    IgnoredStatus,
    /// The API server rejects the creation of the object.
    Invalid,
}

/// The severity of a lint finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum LintLevel {
    /// The API server rejects the apply.
    Error,
    /// The apply may have an unintended effect.
    Warning,
}

/// One finding in a manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Lint {
    /// The rule that produced it.
    pub code: LintCode,
    /// Its severity.
    pub level: LintLevel,
    /// The problem and its remedy, with code between backticks. It never contains a Secret's value.
    pub message: String,
    /// The field, with list items by index.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// Its range in the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// A second range: the first of two duplicates, or where a misplaced field belongs.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub related: Option<Range>,
}

impl LintCode {
    /// Returns `None` for a rule that needs a live object.
    fn from_rule(code: RuleCode) -> Option<Self> {
        Some(match code {
            RuleCode::Invalid => Self::Invalid,
            RuleCode::ParseWarning => Self::Surprise,
            RuleCode::DuplicateItem => Self::DuplicateItem,
            RuleCode::MissingKey => Self::MissingKey,
            RuleCode::UnknownKind => Self::UnknownKind,
            RuleCode::UnknownField => Self::UnknownField,
            RuleCode::UnsupportedField => Self::UnsupportedField,
            RuleCode::DroppedField => Self::DroppedField,
            RuleCode::MisplacedField => Self::MisplacedField,
            RuleCode::WrongType => Self::WrongType,
            RuleCode::Overflow => Self::Overflow,
            RuleCode::EmptyClaim => Self::EmptyClaim,
            RuleCode::ServerField => Self::ServerField,
            RuleCode::IgnoredStatus => Self::IgnoredStatus,
            _ => return None,
        })
    }
}

impl Lint {
    /// Returns `None` if `lint` does not report the rule of `diagnostic`.
    pub(crate) fn new<'a>(context: MessageContext<'_, 'a>, diagnostic: &Diagnostic<'a>) -> Option<Self> {
        let arguments = MessageArguments::new(context, diagnostic);
        Some(Self {
            code: LintCode::from_rule(diagnostic.code)?,
            level: if diagnostic.severity == Severity::Error { LintLevel::Error } else { LintLevel::Warning },
            message: format_message(&arguments),
            path: (diagnostic.code != RuleCode::ParseWarning).then_some(arguments.path),
            range: diagnostic.location.manifest,
            related: diagnostic.location.related,
        })
    }
}
