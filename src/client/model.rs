//! The data that deploy tools work on and return.

use super::options::{ApplyMode, ClientOptions, Preset, WriteKind};
use crate::apiserver::{BEFORE_FIRST_APPLY, StatusError, WriteResult};
use crate::fieldpath::Path;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::validation::FieldError;
use crate::value::Value;

/// The field manager of `kubectl apply` without `--server-side`.
pub const CLIENT_SIDE_APPLY: &str = "kubectl-client-side-apply";

/// One manifest of a release, with its counterparts.
#[derive(Clone, Copy, Default)]
pub struct ReleaseObject<'a> {
    pub manifest: Value<'a>,
    /// The live object with its managedFields, or null if there is none.
    pub live: Value<'a>,
    /// The manifest in the previous revision, or null if that lacks it or is not known.
    pub previous: Value<'a>,
    /// The path in the `# Source:` comment that Helm writes above a manifest, or "".
    pub template_path: &'a str,
    /// Whether the manifest is a fragment that could not create the object.
    pub is_partial: bool,
}

impl<'a> ReleaseObject<'a> {
    /// The live object or, without one, the previous manifest.
    pub fn current(&self) -> Value<'a> {
        if self.live.is_null() { self.previous } else { self.live }
    }
}

/// A deploy tool and the field manager that it writes as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WriterId<'a> {
    pub preset: Preset,
    pub manager: &'a str,
}

/// Why a field manager was selected when the options name none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ManagerSource {
    /// It is the default of the preset or of the request type in the options.
    Default,
    /// It wrote its tool's tracking labels or annotations to the live objects.
    TrackingMetadata,
    /// It is the applier that owns the most fields that the manifests set.
    OwnedFields,
    /// It wrote the live objects client-side.
    ClientSideEntry,
    /// The previous revision is given, which Helm needs.
    PreviousRevision,
    /// The live objects suggest no writer.
    Fallback,
}

/// The name and namespace of a Helm release, Argo CD Application, Flux Kustomization or ApplySet.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ReleaseId<'a> {
    pub name: Option<&'a str>,
    pub namespace: Option<&'a str>,
}

/// What holds for all objects of one deploy.
#[derive(Clone, Copy)]
pub struct Release<'a> {
    pub options: ClientOptions<'a>,
    pub writer: WriterId<'a>,
    /// `None` if the options name the field manager.
    pub manager_source: Option<ManagerSource>,
    pub id: ReleaseId<'a>,
    /// The Application, Kustomization or HelmRelease that configures the deploy, or null.
    pub settings: Value<'a>,
    /// The mode in which the writer last wrote the live objects.
    pub last_mode: Option<ApplyMode>,
    /// Whether the previous revision is known.
    pub has_previous: bool,
    /// Whether this is the first deploy of the release.
    pub is_install: bool,
}

impl Release<'_> {
    /// Returns true if the options name neither the field manager nor the tool.
    pub fn is_writer_assumed(&self) -> bool {
        self.manager_source.is_some_and(|source| source != ManagerSource::Default)
    }
}

/// A deploy tool, configured to write one object.
#[derive(Clone, Copy)]
pub struct Client<'a> {
    pub release: &'a Release<'a>,
    pub object: ReleaseObject<'a>,
    pub preset: Preset,
    pub manager: &'a str,
    pub write: WriteKind,
    /// Relevant only if `write` is an apply.
    pub mode: ApplyMode,
    /// Whether a server-side apply takes the fields in conflict.
    pub force: bool,
    /// Whether Helm adopts an object that belongs to no release, or to another.
    pub take_ownership: bool,
    /// "" for the main resource.
    pub subresource: &'a str,
    /// The namespace of a manifest that has none, or "".
    pub namespace: &'a str,
}

impl<'a> Client<'a> {
    /// Returns the mode, unless the request is an update or a patch.
    pub fn apply_mode(&self) -> Option<ApplyMode> {
        (self.write == WriteKind::Apply).then_some(self.mode)
    }

    pub fn is_server_side(&self) -> bool {
        self.apply_mode() == Some(ApplyMode::ServerSide)
    }

    pub fn is_client_side(&self) -> bool {
        self.apply_mode() == Some(ApplyMode::ClientSide)
    }

    /// Returns true if the request is a PUT of the whole manifest.
    pub fn is_replace(&self) -> bool {
        self.write == WriteKind::Update || self.apply_mode() == Some(ApplyMode::Replace)
    }

    /// Returns true if the write is recorded in `entry`.
    pub fn owns_entry(&self, entry: &ManagedFieldsEntry<'_>) -> bool {
        entry.name == self.manager
            && entry.subresource == self.subresource
            && (entry.operation == Operation::Apply) == self.is_server_side()
    }

    /// Returns true if `entry` is an Update entry on the main resource, named `self.manager`,
    /// `kubectl-client-side-apply` or `before-first-apply`: what deploys left before server-side apply was used.
    pub fn is_legacy_entry(&self, entry: &ManagedFieldsEntry<'_>) -> bool {
        entry.operation == Operation::Update
            && entry.subresource.is_empty()
            && [self.manager, CLIENT_SIDE_APPLY, BEFORE_FIRST_APPLY].contains(&entry.name)
    }
}

/// What a tool decides about a manifest before it sends a request.
pub enum Precheck {
    Send,
    /// The tool does not send the manifest, for the given reason.
    Skip(&'static str),
    Reject(ToolRejection),
}

/// An error that a tool reports without sending the manifest.
pub struct ToolRejection {
    pub message: String,
    /// Whether [`Client::take_ownership`] avoids the error.
    pub is_adoption: bool,
}

/// A manifest after the tool has added its metadata and rewritten it.
pub struct PreparedManifest<'a> {
    pub body: Value<'a>,
    pub unknown_values: Vec<UnknownValue<'a>>,
}

impl<'a> From<Value<'a>> for PreparedManifest<'a> {
    fn from(body: Value<'a>) -> Self {
        Self { body, unknown_values: Vec::new() }
    }
}

/// A value that the tool resolves at deploy time, from data that is not in the input.
#[derive(Clone, Copy)]
pub struct UnknownValue<'a> {
    pub path: Path<'a>,
    /// Whether it is encrypted with SOPS. Otherwise it contains a variable.
    pub is_encrypted: bool,
    /// Whether the body has a placeholder, because there is no live value to send.
    pub is_placeholder: bool,
}

/// Why a tool deletes an object and creates it again.
#[derive(Clone)]
pub enum Recreation<'a> {
    Hook,
    /// The tool is set to recreate the object on every sync.
    ForcedReplace,
    /// The API server rejects the update with this cause, if any, and the tool is set to recreate the object then.
    Rejected(Option<FieldError<'a>>),
    /// The `roleRef` of a binding changes.
    RoleRefChanged,
}

/// The result of sending one manifest.
pub struct ApplyResult<'a> {
    /// The conflicts for which the API server rejects an unforced apply.
    pub conflicts: Vec<ManagedFieldsEntry<'a>>,
    /// The result if `conflicts` are overridden.
    pub forced: Result<WriteResult<'a>, StatusError<'a>>,
    /// Present if the tool deletes the object first. `forced` is then the result of the create.
    pub recreation: Option<Recreation<'a>>,
}

impl<'a> From<Result<WriteResult<'a>, StatusError<'a>>> for ApplyResult<'a> {
    fn from(forced: Result<WriteResult<'a>, StatusError<'a>>) -> Self {
        Self { conflicts: Vec::new(), forced, recreation: None }
    }
}

/// What a tool does with an object of the release that the manifests no longer contain.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PrunePolicy {
    Delete,
    /// The tool deletes it after a person confirms.
    DeleteAfterConfirmation,
    /// The given label or annotation protects it.
    Protected(&'static str),
    /// Pruning is off.
    Disabled,
    /// Pruning is off by default, and the input does not show whether it is on.
    DisabledByDefault,
}

impl PrunePolicy {
    pub fn is_deletion(self) -> bool {
        matches!(self, Self::Delete | Self::DeleteAfterConfirmation)
    }
}

/// One action of a deploy.
#[derive(Clone, Copy)]
pub enum DeployStep<'a> {
    /// The check of a manifest that can end in a [`ToolRejection`].
    Precheck(Value<'a>),
    Write(Value<'a>),
    Prune(Value<'a>),
}

/// How to find the members of a release in a cluster.
pub struct MemberQuery<'a> {
    pub label_selector: Option<String>,
    /// A text that the metadata of each member contains, as compact JSON.
    pub tracking_text: String,
    /// The object that configures the release.
    pub settings: Option<SettingsReference<'a>>,
}

pub struct SettingsReference<'a> {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub name: &'a str,
    pub namespace: Option<&'a str>,
}
