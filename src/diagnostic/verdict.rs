//! The outcome of a write.

use serde::{Deserialize, Serialize};

/// How a write ends, from harmless to worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// The document is nothing that a tool would send, such as a Kustomization.
    Skipped,
    /// No value and no owner changes.
    #[default]
    Unchanged,
    /// Owners change, and no value does.
    Ownership,
    /// There is no live object, so the write makes one.
    Create,
    /// Values are added or changed.
    Change,
    /// The write succeeds, and deletes values or resets them to a default.
    Delete,
    /// The tool deletes the object and creates it again.
    Recreate,
    /// The object left the release, and the tool deletes it.
    Prune,
    /// The server refuses it, because other managers own fields that it changes.
    Conflict,
    /// The server refuses it for another reason.
    Refused,
    /// The result is not known, for example because the live object could not be read: see `cause`.
    Unknown,
    /// The document or its live object cannot be used: see `error`.
    Error,
}
