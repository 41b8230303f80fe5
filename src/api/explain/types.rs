//! The options and results of `explain_error`.

use crate::managed_fields::KnownManager;
use crate::source::Range;
use crate::validation::ErrorType;
use serde::{Deserialize, Serialize};

/// The options of `explain_error`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "ExplainSettings"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// The field manager of the failed apply. By default the one that the log names, or that of the tool.
    pub manager: Option<String>,
    /// The namespace of objects for which the log gives none.
    pub namespace: Option<String>,
    /// The kubectl context that commands name.
    pub context: Option<String>,
    /// Shows the values of Secrets.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub show_secrets: bool,
}

/// The API server's errors in a log.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Explanation {
    /// One line for all errors.
    pub summary: String,
    /// In the order of the log, without repetitions.
    pub errors: Vec<ExplainedError>,
}

/// The class of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ExplainedErrorKind {
    /// `Apply failed with N conflicts`, status 409.
    Conflict,
    /// `… is invalid`, status 422.
    Invalid,
}

/// A tool whose way of printing errors is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ReportingTool {
    /// kubectl.
    Kubectl,
    /// Helm.
    Helm,
    /// Argo CD.
    ArgoCd,
    /// Flux.
    Flux,
    /// Pulumi.
    Pulumi,
    /// Terraform or OpenTofu.
    Terraform,
}

/// One error of the API server.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ExplainedError {
    /// The class of the error.
    pub kind: ExplainedErrorKind,
    /// The tool that printed it, if the log shows that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<ReportingTool>,
    /// Absent if the log does not name the object and exactly one live object does not match.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object: Option<ExplainedObject>,
    /// The error in a sentence or two, with code between backticks.
    pub summary: String,
    /// The command that fetches the object with its managedFields. An unknown part is `KIND` or `NAME`.
    pub command: String,
    /// The index of the matching object among the live objects.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_index: Option<usize>,
    /// The named file that has the matching live object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live_file: Option<String>,
    /// The fields that the error lists.
    pub fields: Vec<ExplainedField>,
    /// Best first.
    pub remedies: Vec<Remedy>,
}

/// As much of an object's identity as is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct ExplainedObject {
    /// Absent if unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// The kind as kubectl takes it, such as `deployment.apps`. Absent if unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// `metadata.name`.
    pub name: String,
    /// Absent if unknown, and for a cluster-scoped object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// For display: `Deployment shop/web`.
    pub label: String,
}

/// One field of an error.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct ExplainedField {
    /// As in the log.
    pub path: String,
    /// What is wrong, with code between backticks.
    pub message: String,
    /// For a conflict: the manager that owns the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub manager: Option<ConflictingManager>,
    /// For a validation error: its type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<ErrorType>,
    /// The live value, for display.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// The field in the live text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
}

/// A manager that a conflict names.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct ConflictingManager {
    /// The field manager.
    pub name: String,
    /// The subresource that it wrote through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subresource: Option<String>,
    /// Who usually has that name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<KnownManager>,
}

/// A way to resolve an error.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Remedy {
    /// Which remedy.
    pub kind: RemedyKind,
    /// What to do, in one line.
    pub title: String,
    /// What follows from it.
    pub description: String,
    /// A POSIX shell command that does it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Whether it was simulated on the live object, where it succeeded and changed no value.
    pub simulated: bool,
}

/// The type of a remedy.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RemedyKind {
    /// Force the apply.
    Force,
    /// Remove the fields from the manifest.
    Drop,
    /// Set the fields to their live values in the manifest.
    Match,
    /// Remove the fields from their owners' managedFields entries.
    RemoveOwnership,
    /// Correct the manifest.
    Correct,
    /// Delete the object and create it again.
    Recreate,
}
