//! What `diff` is asked.

use super::dry_run::DryRunResponse;
use crate::client::{ClientOptions, Preset, WriteKind};
use serde::Deserialize;
use std::collections::HashMap;

/// The options of `diff`.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "DiffSettings"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The field manager. By default the preset's, or else the one that the live objects suggest.
    pub manager: Option<String>,
    /// The tool that applies. By default the one that the manager's name stands for, if any.
    pub preset: Option<Preset>,
    /// Whether an apply takes the fields that it conflicts over. By default, whatever the preset does.
    pub force: Option<bool>,
    /// Whether the tool applies server-side. By default, what the live objects show that it last did.
    pub server_side: Option<bool>,
    /// Whether objects that left the release are deleted. By default as the tool has it, unless the manifests are
    /// evidently only a part of the release.
    pub prune: Option<bool>,
    /// Helm's `--take-ownership`.
    pub take_ownership: Option<bool>,
    /// Helm's `--force-replace`, which Helm 3 calls `--force`.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub force_replace: bool,
    /// Whether `namespace` is kubectl's `--namespace`, with which kubectl rejects a manifest in another namespace.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub enforce_namespace: bool,
    /// "status", "scale" and so on.
    pub subresource: Option<String>,
    /// How the manifest is sent; as an apply by default.
    pub write: Option<WriteKind>,
    /// The namespace of manifests that name none.
    pub namespace: Option<String>,
    /// The Helm release, Argo CD application or Flux Kustomization. By default the one that the live object names.
    pub release: Option<String>,
    /// The kubectl context that commands name.
    pub context: Option<String>,
    /// The time of the write, in RFC 3339.
    pub now: Option<String>,
    /// Shows the values of Secrets, and lets fixes hold them.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub show_secrets: bool,
    /// The API server's response to a dry run of each object, by `ObjectRef.key`. Differences become findings.
    pub dry_run: Option<HashMap<String, DryRunResponse>>,
    /// False leaves fixes out.
    pub fixes: Option<bool>,
    /// Returns every fix that works. By default an object has at most the three best.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub all_fixes: bool,
    /// The shell that commands are quoted for. By default a POSIX shell.
    pub shell: Option<Shell>,
    /// Paths whose changes are left out of findings and verdicts, with all below them. `*` matches any text. A conflict
    /// or a rejection is never ignored.
    pub ignore: Option<Vec<String>>,
    /// Adds `preview` to each object.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub preview: bool,
    /// Adds `stored` to each object, and `live` to each fix that has commands. They are data, so Secrets stay whole.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub stored: bool,
}

impl DiffOptions {
    pub(crate) fn to_client_options(&self) -> ClientOptions<'_> {
        let [manager, subresource, namespace, release] =
            [&self.manager, &self.subresource, &self.namespace, &self.release]
                .map(|option| option.as_deref().filter(|text| !text.is_empty()));
        ClientOptions {
            manager,
            preset: self.preset,
            write: self.write.unwrap_or_default(),
            force: self.force,
            server_side: self.server_side,
            prune: self.prune,
            take_ownership: self.take_ownership,
            force_replace: self.force_replace,
            subresource: subresource.unwrap_or_default(),
            namespace,
            enforce_namespace: self.enforce_namespace,
            release,
        }
    }
}

/// A shell that commands are quoted for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Shell {
    /// sh, bash or zsh.
    #[default]
    Posix,
    /// PowerShell 7.3 or later.
    PowerShell,
}
