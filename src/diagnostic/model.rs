//! The diagnostic that every rule produces.

use super::loss::NestedLoss;
use super::rule_code::RuleCode;
use super::severity::Severity;
use super::violation::{ManifestViolation, Rejection, RetentionReason, ValueChange, Violation};
use crate::fieldpath::Path;
use crate::source::Range;
use crate::value::Value;
use itertools::Itertools;

/// Deeper fields are reported at their ancestor at this depth, which keeps a report linear in the depth of its object.
pub const MAX_PATH_DEPTH: usize = 32;

pub struct Diagnostic<'a> {
    pub code: RuleCode,
    pub severity: Severity,
    pub violation: Violation<'a>,
    /// Empty for the whole object. Manifest violations name list items by index, and all others by key.
    pub path: Path<'a>,
    /// The live value.
    pub before: Option<Value<'a>>,
    /// The value that the write sends or stores.
    pub after: Option<Value<'a>>,
    /// Indexes into the manager table of the object.
    pub owners: Vec<u32>,
    pub location: Location,
    /// Indexes into the fixes of the object.
    pub fixes: Vec<u32>,
}

/// Where a diagnostic is in the source texts. A range is `None` if its input is not text or lacks the field.
#[derive(Clone, Copy, Default)]
pub struct Location {
    pub manifest: Option<Range>,
    /// The range to mark instead if the manifest lacks the field.
    pub anchor: Option<Range>,
    pub live: Option<Range>,
    /// The range of [`Diagnostic::related_path`] in the manifest.
    pub related: Option<Range>,
}

impl<'a> Diagnostic<'a> {
    pub fn new(violation: Violation<'a>, path: Path<'a>) -> Self {
        let (code, severity) = violation.classify();
        let (owners, location, fixes) = Default::default();
        Self { code, severity, violation, path, before: None, after: None, owners, location, fixes }
    }

    pub fn with_values(self, before: Option<Value<'a>>, after: Option<Value<'a>>) -> Self {
        Self { before, after, ..self }
    }

    pub fn with_owners(self, owners: Vec<u32>) -> Self {
        Self { owners, ..self }
    }

    /// The correct path of a misspelled or misplaced field.
    pub fn expected_path(&self) -> Option<Path<'a>> {
        match self.violation {
            Violation::Manifest(ManifestViolation::UnknownField { expected_path, .. }) => expected_path,
            Violation::Manifest(ManifestViolation::MisplacedField { expected_path, .. }) => Some(expected_path),
            _ => None,
        }
    }

    /// A second path to mark in the manifest: the first of two duplicates, or where a misplaced field belongs.
    pub fn related_path(&self) -> Option<Path<'a>> {
        match self.violation {
            Violation::Manifest(
                ManifestViolation::DuplicateItem { first_path: path, .. }
                | ManifestViolation::MisplacedField { expected_path: path, .. },
            ) => Some(path),
            _ => None,
        }
    }

    /// The deleted or reset parts of an atomic value.
    pub fn nested_losses(&self) -> &'a [NestedLoss<'a>] {
        match self.violation {
            Violation::ValueChange(ValueChange::PartlyDeleted { losses, .. }) => losses,
            _ => &[],
        }
    }

    /// Returns true if `path` is a live field that the manifest omits and that the user probably wants removed.
    pub fn needs_removal(&self) -> bool {
        match &self.violation {
            Violation::Rejection(rejection) => matches!(rejection, Rejection::RetainedField(_)),
            Violation::Retained(field) if field.summarized_paths.is_empty() => {
                self.severity == Severity::Warning || field.reason == RetentionReason::ManualEdit { is_drift: true }
            }
            _ => false,
        }
    }
}

/// Returns the distinct owners of `diagnostics` in ascending order.
pub fn collect_owners(diagnostics: &[&Diagnostic<'_>]) -> Vec<u32> {
    diagnostics.iter().flat_map(|diagnostic| &diagnostic.owners).copied().sorted_unstable().dedup().collect()
}
