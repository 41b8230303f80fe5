//! The severity scale of all diagnostics.

use serde::{Deserialize, Serialize};

/// The severity of a finding, highest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// The API server rejects the write.
    Error,
    /// The write has an effect that its author may not expect, or lacks an expected one.
    Warning,
    /// Context that needs no action.
    Info,
    /// A change that the manifest asks for. An editor need not mark it.
    Plain,
}
