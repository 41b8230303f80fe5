//! The API server's responses to dry runs, which the caller has requested.

use serde::Deserialize;

/// The API server's response to a dry run of one object.
///
/// For a write that is predicted to succeed, the request is a create or an update with the predicted object, so that
/// admission sees the result of any deploy tool. Otherwise it is a server-side apply of the manifest.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DryRunResponse {
    /// The object that the server would store, as YAML or JSON.
    Accepted(String),
    /// The server's error message.
    Rejected(String),
    /// Why the request did not reach admission, such as a missing permission.
    Failed(String),
}
