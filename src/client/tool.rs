//! The behavior in which deploy tools differ.

use super::metadata::detect_last_mode;
use super::model::{
    ApplyResult, Client, DeployStep, MemberQuery, Precheck, PreparedManifest, PrunePolicy, Release, ReleaseId,
    ReleaseObject,
};
use super::options::ApplyMode;
use crate::apiserver::{ApiServer, LiveObject};
use crate::caveat::Caveat;
use crate::merge::ManagedFieldsEntry;
use crate::value::Value;

/// The object that a client writes to, and the API server that it is on.
#[derive(Clone, Copy)]
pub struct Target<'t, 'a> {
    pub server: &'t ApiServer<'a, 't>,
    /// `None` if the object does not exist.
    pub live: Option<&'t LiveObject<'a>>,
}

impl<'t, 'a> Target<'t, 'a> {
    /// The live object without managedFields, or null.
    pub fn live_values(self) -> Value<'a> {
        self.live.map(|live| live.values).unwrap_or_default()
    }

    pub fn with_live<'n>(self, live: Option<&'n LiveObject<'a>>) -> Target<'n, 'a>
    where
        't: 'n,
    {
        Target { server: self.server, live }
    }
}

/// A deploy tool. The default methods describe a client that sends each manifest as it is and has no releases.
pub trait DeployTool {
    /// The field manager that the tool uses by default.
    fn default_manager(&self) -> &'static str;

    /// Returns true if `manager` is a name that the tool writes as.
    fn is_own_manager(&self, manager: &str) -> bool {
        manager == self.default_manager()
    }

    /// Returns true if `manager` wrote the tool's tracking labels or annotations to `live`.
    fn has_tracking_metadata(&self, _live: Value<'_>, _manager: &str) -> bool {
        false
    }

    /// Returns the release that the tracking metadata of `live` names.
    fn read_release_id<'a>(&self, _live: Value<'a>) -> ReleaseId<'a> {
        ReleaseId::default()
    }

    /// Returns the release that `object` configures, if it is an Application, Kustomization or HelmRelease.
    fn read_settings_id<'a>(&self, _object: Value<'a>, _manager: &str) -> Option<ReleaseId<'a>> {
        None
    }

    /// Completes `release` with what its `objects` show.
    fn configure_release<'a>(&self, release: &mut Release<'a>, objects: &[ReleaseObject<'a>]) {
        release.last_mode = detect_last_mode(objects.iter().map(|object| object.live), release.writer.manager);
    }

    /// Sets the mode, the field manager and the flags with which `client` writes its object.
    fn configure_client(&self, client: &mut Client<'_>);

    /// Returns the field manager with which `client` would use server-side apply.
    fn get_server_side_manager<'a>(&self, client: &Client<'a>) -> &'a str {
        client.release.writer.manager
    }

    /// Returns true if the tool forces a server-side apply unless it is told not to.
    fn is_forced_by_default(&self, _client: &Client<'_>) -> bool {
        false
    }

    fn precheck(&self, _client: &Client<'_>) -> Precheck {
        Precheck::Send
    }

    /// Returns what the tool decides from state that is not in the input.
    fn list_caveats(&self, _client: &Client<'_>) -> Vec<Caveat> {
        Vec::new()
    }

    fn prepare<'a>(&self, _client: &Client<'a>, _target: Target<'_, 'a>, manifest: Value<'a>) -> PreparedManifest<'a> {
        manifest.into()
    }

    /// Makes the requests with which the tool applies `body`, the result of [`Self::prepare`].
    fn send<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a>;

    /// Returns true if the tool moves the fields of `entry` to its own Apply entry.
    fn takes_over(&self, _client: &Client<'_>, _entry: &ManagedFieldsEntry<'_>) -> bool {
        false
    }

    /// Returns true if the tool's tracking metadata assigns `live` to `release`.
    fn is_member(&self, release: &Release<'_>, live: Value<'_>) -> bool {
        let id = self.read_release_id(live);
        let is_same_namespace = id.namespace.zip(release.id.namespace).is_none_or(|(a, b)| a == b);
        id.name.is_some() && id.name == release.id.name && is_same_namespace
    }

    /// Returns how to find the other members of `release`, which is called `name` and includes `live_objects`.
    fn create_member_query<'a>(
        &self,
        _name: &'a str,
        _release: &Release<'a>,
        _live_objects: &[Value<'a>],
    ) -> Option<MemberQuery<'a>> {
        None
    }

    /// Returns what happens to `object` when it leaves `release`, or `None` if the tool never prunes such an object.
    fn get_prune_policy(&self, release: &Release<'_>, _object: &ReleaseObject<'_>) -> Option<PrunePolicy> {
        (release.options.prune == Some(true)).then_some(PrunePolicy::Delete)
    }

    /// Returns the stage in which the tool runs `step`. After a failure, it runs no later stage.
    fn get_stage(&self, step: DeployStep<'_>) -> i64 {
        i64::from(matches!(step, DeployStep::Prune(_)))
    }

    /// Returns true if one failure prevents all writes of its stage.
    fn has_atomic_stages(&self) -> bool {
        false
    }
}

/// Sets `client` to `mode`, forced if the options or the default of `tool` say so.
pub fn set_mode(tool: &(impl DeployTool + ?Sized), client: &mut Client<'_>, mode: ApplyMode) {
    client.mode = mode;
    client.force = client.is_server_side() && client.release.options.force.unwrap_or(tool.is_forced_by_default(client));
}
