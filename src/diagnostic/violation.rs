//! What a rule found, as data. Managers are indexes into the manager table of the object.

use super::loss::NestedLoss;
use super::rule_code::RuleCode;
use super::severity::Severity;
use crate::client::{PrunePolicy, Recreation};
use crate::cluster::{FeatureGate, KubernetesVersion, ReleaseRange};
use crate::fieldpath::{Path, PathElement};
use crate::managed_fields::StaleVersion;
use crate::merge::ManagedFieldsEntry;
use crate::registry::Dependents;
use crate::schema::ListType;
use crate::validation::FieldError;
use crate::value::Value;

pub enum Violation<'a> {
    Manifest(ManifestViolation<'a>),
    Rejection(Rejection<'a>),
    Conflict(Conflict),
    ValueChange(ValueChange<'a>),
    Retained(RetainedField<'a>),
    Drift(Drift),
    Entry(EntryViolation<'a>),
    Deploy(DeployViolation<'a>),
    DryRun(DryRunDifference<'a>),
}

/// How the API server's dry run differs from the prediction.
pub enum DryRunDifference<'a> {
    /// `message` is `None` if it must not be shown.
    Rejected {
        message: Option<&'a str>,
    },
    Accepted,
    /// The server stores another value than `predicted`.
    Value {
        predicted: Option<Value<'a>>,
    },
}

/// Something that a deploy tool does beyond the write itself.
pub enum DeployViolation<'a> {
    ToolRejection {
        message: String,
    },
    /// `is_live_known` is false if only the previous revision shows the object.
    Pruned {
        tool: &'static str,
        policy: PrunePolicy,
        is_live_known: bool,
        dependents: Option<Dependents<'a>>,
    },
    Recreated {
        tool: &'static str,
        cause: Recreation<'a>,
        is_create_rejected: bool,
        dependents: Option<Dependents<'a>>,
    },
    UnknownValue {
        is_encrypted: bool,
    },
    /// Another manager's field, which Helm deletes if its previous revision set it.
    DependsOnPreviousRevision,
}

/// A problem in the manifest that does not depend on the live object.
pub enum ManifestViolation<'a> {
    ParseWarning {
        message: String,
    },
    UnknownKind {
        message: String,
    },
    /// `expected_path` has the same parent as the field, and a similar name.
    UnknownField {
        kind: &'a str,
        expected_path: Option<Path<'a>>,
    },
    /// The cluster runs `release`, and only `releases` have the field.
    UnsupportedField {
        release: KubernetesVersion,
        releases: ReleaseRange,
    },
    /// No release is requested. `release` rejects the value, and an older one accepts it.
    InvalidInRelease {
        release: KubernetesVersion,
        detail: String,
    },
    /// The API server drops the field, since `gate` is disabled.
    DroppedField {
        gate: FeatureGate,
    },
    /// Up to two parents of `expected_path` may not exist yet.
    MisplacedField {
        kind: &'a str,
        expected_path: Path<'a>,
    },
    WrongType {
        expected: &'static str,
        found: &'static str,
        needs_quotes: bool,
    },
    /// An item lacks the key fields of its list, or is not a scalar although the list is a set.
    MissingKey {
        list_type: ListType<'a>,
    },
    DuplicateItem {
        key: PathElement<'a>,
        first_path: Path<'a>,
    },
    ManagedFieldsInManifest,
    /// `metadata.resourceVersion` or `metadata.uid`.
    Precondition,
    Overflow {
        stored: i32,
    },
    EmptyClaim,
    IgnoredStatus,
    IgnoredBySubresource {
        subresource: &'a str,
    },
    /// `tool` sends another value for this label or annotation.
    OverriddenByTool {
        tool: &'static str,
    },
}

/// A reason for a rejected write other than a conflict.
pub enum Rejection<'a> {
    /// The API server's response names no field.
    Request {
        message: String,
    },
    InvalidField(FieldError<'a>),
    /// The merge retains a live field that the manifest omits, which causes `error`.
    RetainedField(FieldError<'a>),
    /// The apply deletes or resets a live field that the manifest omits, which causes `error`.
    OmittedField(FieldError<'a>),
    /// The manifest has an empty map or list, but pruning the applier's last child of it leaves null.
    PrunedToNull(FieldError<'a>),
    /// The manifest of a CRD lacks a version that is in the live `status.storedVersions`.
    StoredVersion {
        version: &'a str,
    },
}

/// A field that the apply changes and another manager owns.
#[non_exhaustive]
pub struct Conflict {
    pub is_forced: bool,
    pub comparison: ValueComparison,
    pub owner_note: Option<OwnerNote>,
}

/// How the value that a forced apply stores compares with the live value.
#[derive(Clone, Copy, PartialEq)]
pub enum ValueComparison {
    Equivalent,
    Different,
    /// The live list has several items with this key.
    DuplicateKey,
}

/// A fact about an owner that its name does not show.
#[derive(Clone, Copy, PartialEq)]
pub enum OwnerNote {
    /// It is an Update entry with the applier's own name.
    SameNameUpdate,
    BeforeFirstApply,
    Controller,
}

pub enum ValueChange<'a> {
    Deleted {
        cause: DeletionCause<'a>,
        needs_force: bool,
    },
    Reset {
        cause: DeletionCause<'a>,
    },
    /// A value that is replaced as a whole loses these parts.
    PartlyDeleted {
        losses: &'a [NestedLoss<'a>],
        has_duplicate_key: bool,
        needs_force: bool,
    },
    /// An update or a patch changes a field that other managers own.
    Overwritten,
    Reordered,
    Added {
        is_by_server: bool,
    },
    Changed {
        is_by_server: bool,
    },
    /// An annotation that kubectl or the API server maintains.
    Bookkeeping {
        is_added: bool,
    },
}

pub enum DeletionCause<'a> {
    OmittedFromUpdate,
    Patch,
    /// `is_estimated` is true if the previous manifest, which decides, is not in the input.
    OmittedClientSide {
        is_estimated: bool,
    },
    /// The manifest sets the field to this empty value.
    EmptyValue(Value<'a>),
    /// The manifest omits a field that only the applier owns.
    OmittedBySoleOwner,
    /// The manifest omits a field of `managers`, whose entries `tool` takes over.
    OmittedAfterTakeover {
        tool: &'static str,
        managers: Vec<u32>,
    },
    /// The manifest omits an item that contains fields of `managers`.
    OmittedWithSharedFields {
        managers: Vec<u32>,
    },
    Server,
}

/// A live field whose value the apply does not change.
pub struct RetainedField<'a> {
    pub reason: RetentionReason,
    /// Empty for a diagnostic of one field. Otherwise the paths that it summarizes.
    pub summarized_paths: Vec<Path<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RetentionReason {
    /// The manifest sets the live value, so the applier becomes an owner.
    Claimed,
    /// The applier no longer sends the field, but other managers own it.
    SharedOwnership {
        is_intended: bool,
        owner_note: Option<OwnerNote>,
    },
    /// The applier no longer sends the field, but the API server keeps it.
    KeptByServer,
    /// A key that was sent in a Secret's `stringData` has no owner in `data`.
    StringDataKey,
    /// The API server drops the entry of `manager`, which was the only owner.
    StaleEntry {
        manager: u32,
    },
    /// The owner is a manager that the applier replaces. `is_patch` is true if the manifest omits much of its fields.
    LegacyManager {
        is_patch: bool,
        owner_note: Option<OwnerNote>,
    },
    /// `is_drift` is true if the manifest describes the whole object and only manual edits own the field.
    ManualEdit {
        is_drift: bool,
    },
    OtherManager,
}

/// A field that is stored differently from the manifest, although the apply changes nothing.
pub struct Drift {
    /// How likely the deploy tool is to report the difference.
    pub severity: Severity,
}

/// A problem in the managedFields of a live object.
pub struct EntryViolation<'a> {
    pub problem: EntryProblem<'a>,
    pub fields: FieldSample<'a>,
}

pub enum EntryProblem<'a> {
    StaleVersion { version: StaleVersion<'a>, entry: ManagedFieldsEntry<'a>, rejects_write: bool },
    ClientSideManager { appliers: Vec<u32> },
    BeforeFirstApply,
    SeveralAppliers,
    NoManagedFields,
}

/// A number of fields, with the paths of the first few.
#[derive(Default)]
pub struct FieldSample<'a> {
    pub count: u32,
    pub paths: Vec<Path<'a>>,
}

impl Violation<'_> {
    pub(super) fn classify(&self) -> (RuleCode, Severity) {
        match self {
            Self::Manifest(violation) => violation.classify(),
            Self::Rejection(_) => (RuleCode::Invalid, Severity::Error),
            Self::Conflict(conflict) => conflict.classify(),
            Self::ValueChange(change) => change.classify(),
            Self::Retained(field) => field.reason.classify(),
            Self::Drift(drift) => (RuleCode::Drift, drift.severity),
            Self::Entry(violation) => violation.problem.classify(),
            Self::DryRun(DryRunDifference::Rejected { .. }) => (RuleCode::Invalid, Severity::Error),
            Self::DryRun(DryRunDifference::Accepted) => (RuleCode::Invalid, Severity::Warning),
            Self::DryRun(DryRunDifference::Value { .. }) => (RuleCode::Changed, Severity::Warning),
            Self::Deploy(violation) => violation.classify(),
        }
    }
}

impl DeployViolation<'_> {
    fn classify(&self) -> (RuleCode, Severity) {
        match self {
            Self::ToolRejection { .. } => (RuleCode::ToolRejection, Severity::Error),
            Self::Pruned { .. } => (RuleCode::Pruned, Severity::Warning),
            Self::Recreated { .. } => (RuleCode::Recreated, Severity::Warning),
            Self::UnknownValue { .. } => (RuleCode::Uncertain, Severity::Info),
            Self::DependsOnPreviousRevision => (RuleCode::Uncertain, Severity::Warning),
        }
    }
}

impl ManifestViolation<'_> {
    fn classify(&self) -> (RuleCode, Severity) {
        match self {
            Self::ParseWarning { .. } => (RuleCode::ParseWarning, Severity::Warning),
            Self::UnknownKind { .. } => (RuleCode::UnknownKind, Severity::Error),
            Self::UnknownField { .. } => (RuleCode::UnknownField, Severity::Error),
            Self::UnsupportedField { .. } => (RuleCode::UnsupportedField, Severity::Error),
            Self::InvalidInRelease { .. } => (RuleCode::Invalid, Severity::Warning),
            Self::DroppedField { .. } => (RuleCode::DroppedField, Severity::Warning),
            Self::MisplacedField { .. } => (RuleCode::MisplacedField, Severity::Error),
            Self::MissingKey { list_type: ListType::Map(_) } => (RuleCode::MissingKey, Severity::Error),
            Self::WrongType { .. } | Self::MissingKey { .. } => (RuleCode::WrongType, Severity::Error),
            Self::DuplicateItem { .. } => (RuleCode::DuplicateItem, Severity::Error),
            Self::ManagedFieldsInManifest => (RuleCode::ServerField, Severity::Error),
            Self::Precondition => (RuleCode::ServerField, Severity::Warning),
            Self::Overflow { .. } => (RuleCode::Overflow, Severity::Warning),
            Self::EmptyClaim => (RuleCode::EmptyClaim, Severity::Warning),
            Self::IgnoredStatus => (RuleCode::IgnoredStatus, Severity::Warning),
            Self::IgnoredBySubresource { .. } => (RuleCode::Ignored, Severity::Warning),
            Self::OverriddenByTool { .. } => (RuleCode::Ignored, Severity::Info),
        }
    }
}

impl Conflict {
    fn classify(&self) -> (RuleCode, Severity) {
        match (self.is_forced, self.comparison) {
            (false, ValueComparison::Equivalent) => (RuleCode::EquivalentValueConflict, Severity::Error),
            (false, _) => (RuleCode::Conflict, Severity::Error),
            (true, ValueComparison::Equivalent) => (RuleCode::Taken, Severity::Info),
            (true, _) => (RuleCode::Taken, Severity::Warning),
        }
    }
}

impl ValueChange<'_> {
    fn classify(&self) -> (RuleCode, Severity) {
        match self {
            Self::PartlyDeleted { losses, .. } if losses.iter().all(|loss| loss.after.is_some()) => {
                (RuleCode::Reset, Severity::Warning)
            }
            Self::Deleted { .. } | Self::PartlyDeleted { .. } => (RuleCode::Deleted, Severity::Warning),
            Self::Reset { .. } => (RuleCode::Reset, Severity::Warning),
            Self::Overwritten => (RuleCode::Taken, Severity::Warning),
            Self::Added { .. } | Self::Bookkeeping { is_added: true } => (RuleCode::Added, Severity::Plain),
            Self::Reordered | Self::Changed { .. } | Self::Bookkeeping { .. } => (RuleCode::Changed, Severity::Plain),
        }
    }
}

impl RetentionReason {
    fn classify(self) -> (RuleCode, Severity) {
        match self {
            Self::Claimed => (RuleCode::Claimed, Severity::Plain),
            Self::SharedOwnership { is_intended: true, .. } | Self::KeptByServer => {
                (RuleCode::Retained, Severity::Info)
            }
            Self::SharedOwnership { .. }
            | Self::StringDataKey
            | Self::StaleEntry { .. }
            | Self::LegacyManager { is_patch: false, .. } => (RuleCode::Retained, Severity::Warning),
            Self::LegacyManager { .. } | Self::ManualEdit { .. } => (RuleCode::Unmanaged, Severity::Info),
            Self::OtherManager => (RuleCode::Unmanaged, Severity::Plain),
        }
    }
}

impl EntryProblem<'_> {
    fn classify(&self) -> (RuleCode, Severity) {
        let code = match self {
            Self::StaleVersion { version: StaleVersion::RemovedFromCrd, .. } => RuleCode::RemovedVersion,
            Self::StaleVersion { version: StaleVersion::MissingField(_), .. } => RuleCode::IncompatibleVersion,
            Self::StaleVersion { .. } => RuleCode::RetiredVersion,
            Self::ClientSideManager { .. } => RuleCode::ClientSideManager,
            Self::BeforeFirstApply => RuleCode::BeforeFirstApply,
            Self::SeveralAppliers => RuleCode::SeveralAppliers,
            Self::NoManagedFields => RuleCode::NoManagedFields,
        };
        let rejects_write = matches!(self, Self::StaleVersion { rejects_write: true, .. });
        (code, if rejects_write { Severity::Error } else { Severity::Warning })
    }
}
