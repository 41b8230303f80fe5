//! The options and the result of `migrate`.

use crate::caveat::Caveat;
use crate::client::Preset;
use crate::diagnostic::Loss;
use crate::merge::Manager;
use crate::object_set::ObjectRef;
use serde::{Deserialize, Serialize};

/// The options of `migrate`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "MigrateSettings"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct MigrateOptions {
    /// The names of the managers whose fields are transferred. By default those of client-side apply, `before-first-apply`, and the Update
    /// entries of `to` itself.
    pub from: Option<Vec<String>>,
    /// The applier that takes their fields.
    pub to: String,
    /// Takes over all their fields, although the next apply deletes those that the manifest leaves out.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub accept_loss: bool,
    /// The tool that applies next. By default the one that `to` stands for, if any.
    pub preset: Option<Preset>,
    /// The namespace of manifests without one.
    pub namespace: Option<String>,
    /// The kubectl context that the command names.
    pub context: Option<String>,
    /// Shows the values of Secrets.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub show_secrets: bool,
}

impl MigrateOptions {
    /// The options of a migration to the applier `to`.
    pub fn new(to: impl Into<String>) -> Self {
        Self { to: to.into(), ..Self::default() }
    }
}

/// A patch that transfers managers' fields to an applier, and its consequences.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Migration {
    /// Which object.
    pub object: ObjectRef,
    /// What the patch does, or why there is none, in a sentence or two.
    pub summary: String,
    /// The entries that `from` names.
    pub from: Vec<Manager>,
    /// A JSON patch that fails if the object has changed since it was read. Absent where there is nothing to transfer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub patch: Option<String>,
    /// The kubectl command that sends it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The paths that the applier takes over.
    pub taken: Vec<String>,
    /// What the next apply deletes after this patch.
    pub deletes: Vec<Loss>,
    /// What it would delete besides, were the loss accepted. The patch leaves these with their owners.
    pub spared: Vec<Loss>,
    /// What could not be known offline.
    pub caveats: Vec<Caveat>,
}
