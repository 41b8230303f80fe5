//! The identifiers of all rules.

/// The rule that produced a diagnostic. Diagnostics are sorted in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RuleCode {
    Pruned,
    Recreated,
    ToolRejection,
    Invalid,
    UnknownKind,
    UnknownField,
    UnsupportedField,
    MisplacedField,
    MissingKey,
    WrongType,
    DuplicateItem,
    Deleted,
    Reset,
    Conflict,
    EquivalentValueConflict,
    Taken,
    Uncertain,
    RemovedVersion,
    IncompatibleVersion,
    RetiredVersion,
    ClientSideManager,
    BeforeFirstApply,
    SeveralAppliers,
    NoManagedFields,
    ServerField,
    Overflow,
    EmptyClaim,
    ParseWarning,
    DroppedField,
    IgnoredStatus,
    Ignored,
    Drift,
    Changed,
    Added,
    Retained,
    Unmanaged,
    Claimed,
}

impl RuleCode {
    /// Returns true for the codes of an apply that fails with status 409.
    pub fn is_conflict(self) -> bool {
        matches!(self, Self::Conflict | Self::EquivalentValueConflict)
    }

    /// Returns true for the codes of a live value that the write removes or resets.
    pub fn is_loss(self) -> bool {
        matches!(self, Self::Deleted | Self::Reset)
    }

    /// Returns true for the codes of a managedFields entry whose `apiVersion` cannot be used.
    pub fn is_stale_entry(self) -> bool {
        matches!(self, Self::RemovedVersion | Self::IncompatibleVersion | Self::RetiredVersion)
    }
}
