//! The options that select a deploy tool and configure it.

use serde::{Deserialize, Serialize};

/// A deploy tool whose behavior is modeled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Preset {
    /// A single request, as a client library or Terraform sends it.
    None,
    /// `kubectl apply`.
    Kubectl,
    /// Helm 3 or 4, or Flux's helm-controller.
    Helm,
    /// Argo CD.
    ArgoCd,
    /// Flux's kustomize-controller.
    Flux,
    /// Pulumi's Kubernetes provider.
    Pulumi,
}

impl Preset {
    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::None => "the client",
            Self::Kubectl => "kubectl",
            Self::Helm => "Helm",
            Self::ArgoCd => "Argo CD",
            Self::Flux => "Flux",
            Self::Pulumi => "Pulumi",
        }
    }
}

/// The type of request that sends a manifest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WriteKind {
    /// An apply, in the mode of the deploy tool.
    #[default]
    Apply,
    /// A create or a PUT.
    Update,
    /// A JSON merge patch.
    Merge,
    /// A JSON patch.
    Json,
    /// A strategic merge patch.
    Strategic,
}

/// How a deploy tool applies a manifest to an existing object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ApplyMode {
    /// Server-side apply.
    ServerSide,
    /// Client-side apply: a patch computed from the previous manifest, the new manifest and the live object.
    ClientSide,
    /// A PUT of the whole manifest.
    Replace,
}

impl ApplyMode {
    pub(super) fn from_server_side(server_side: bool) -> Self {
        if server_side { Self::ServerSide } else { Self::ClientSide }
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::ServerSide => "server-side apply",
            Self::ClientSide => "client-side apply",
            Self::Replace => "replace",
        }
    }
}

/// The caller's options for a deploy. `None` selects the tool's default, or what the live objects show.
#[derive(Clone, Copy, Default)]
pub struct ClientOptions<'a> {
    pub manager: Option<&'a str>,
    pub preset: Option<Preset>,
    pub write: WriteKind,
    pub force: Option<bool>,
    pub server_side: Option<bool>,
    pub prune: Option<bool>,
    pub take_ownership: Option<bool>,
    pub force_replace: bool,
    /// "" for the main resource.
    pub subresource: &'a str,
    pub namespace: Option<&'a str>,
    /// Whether `namespace` is kubectl's `-n`, which rejects a manifest in another namespace.
    pub enforce_namespace: bool,
    pub release: Option<&'a str>,
}

impl ClientOptions<'_> {
    /// The mode that `server_side` selects.
    pub(super) fn mode(&self) -> Option<ApplyMode> {
        self.server_side.map(ApplyMode::from_server_side)
    }
}
