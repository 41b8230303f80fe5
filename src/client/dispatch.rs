//! Calls the [`DeployTool`] of a client's preset.

use super::argocd::ArgoCd;
use super::flux::Flux;
use super::helm::{self, Helm};
use super::kubectl::Kubectl;
use super::model::{ApplyResult, Client, Precheck, PreparedManifest, Release, ReleaseObject};
use super::options::{ApplyMode, Preset};
use super::plain::PlainClient;
use super::pulumi::Pulumi;
use super::tool::{DeployTool, Target, set_mode};
use crate::apiserver::{ApiServer, LiveObject};
use crate::caveat::Caveat;
use crate::merge::ManagedFieldsEntry;
use crate::value::Value;

pub fn get_tool(preset: Preset) -> &'static dyn DeployTool {
    match preset {
        Preset::None => &PlainClient,
        Preset::Kubectl => &Kubectl,
        Preset::Helm => &Helm,
        Preset::ArgoCd => &ArgoCd,
        Preset::Flux => &Flux,
        Preset::Pulumi => &Pulumi,
    }
}

/// Returns the tool that writes as `manager` by default.
pub fn find_preset(manager: &str) -> Option<Preset> {
    let presets = [Preset::Kubectl, Preset::Helm, Preset::ArgoCd, Preset::Flux, Preset::Pulumi];
    presets.into_iter().find(|&preset| get_tool(preset).is_own_manager(manager))
}

impl<'a> Client<'a> {
    pub fn new(release: &'a Release<'a>, object: ReleaseObject<'a>) -> Self {
        let mut client = Self {
            release,
            object,
            preset: release.writer.preset,
            manager: release.writer.manager,
            write: release.options.write,
            mode: ApplyMode::ServerSide,
            force: false,
            take_ownership: false,
            subresource: release.options.subresource,
            namespace: release.options.namespace.unwrap_or_default(),
        };
        client.tool().configure_client(&mut client);
        client
    }

    fn tool(&self) -> &'static dyn DeployTool {
        get_tool(self.preset)
    }

    /// Returns the same tool, switched to server-side apply.
    pub fn to_server_side(mut self) -> Self {
        let tool = self.tool();
        self.manager = tool.get_server_side_manager(&self);
        set_mode(tool, &mut self, ApplyMode::ServerSide);
        self
    }

    /// Returns the same client for an edited `manifest`, whose labels and annotations may set other policies.
    pub fn with_manifest(self, manifest: Value<'a>) -> Self {
        Self { object: ReleaseObject { manifest, ..self.object }, ..self }
    }

    /// Returns true if the tool would skip the edited `manifest`, or send it in another mode or as another manager.
    pub fn is_reconfigured_by(&self, manifest: Value<'a>) -> bool {
        let get_settings = |manifest| {
            let client = Self::new(self.release, ReleaseObject { manifest, ..self.object });
            (client.mode, client.manager, client.force, matches!(client.precheck(), Precheck::Send))
        };
        get_settings(manifest) != get_settings(self.object.manifest)
    }

    pub fn precheck(&self) -> Precheck {
        self.tool().precheck(self)
    }

    pub fn list_caveats(&self) -> Vec<Caveat> {
        self.tool().list_caveats(self)
    }

    /// Returns true if the tool moves the fields of `entry` to its own Apply entry.
    pub fn takes_over(&self, entry: &ManagedFieldsEntry<'_>) -> bool {
        self.is_server_side() && self.tool().takes_over(self, entry)
    }

    /// Returns true if Helm's previous revision decides what is deleted, and the input does not have it.
    pub fn lacks_previous_revision(&self) -> bool {
        self.preset == Preset::Helm && helm::lacks_previous_revision(self)
    }

    /// Returns `manifest` as the tool sends it.
    pub fn prepare(
        &self,
        server: &ApiServer<'a, '_>,
        live: Option<&LiveObject<'a>>,
        manifest: Value<'a>,
    ) -> PreparedManifest<'a> {
        self.tool().prepare(self, Target { server, live }, manifest)
    }

    /// Makes all requests with which the tool deploys `manifest`.
    pub fn send(
        &self,
        server: &ApiServer<'a, '_>,
        live: Option<&LiveObject<'a>>,
        manifest: Value<'a>,
    ) -> ApplyResult<'a> {
        self.tool().send(self, Target { server, live }, self.prepare(server, live, manifest).body)
    }
}
