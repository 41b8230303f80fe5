//! Pulumi's Kubernetes provider.

use super::client_side::apply_with_annotation;
use super::kubectl::find_client_side_manager;
use super::metadata::{MetadataKey, list_entries};
use super::model::{ApplyResult, Client, PreparedManifest, PrunePolicy, Release, ReleaseObject};
use super::options::ApplyMode;
use super::requests::{apply, create, replace, send_request};
use super::takeover::{is_manual_or_legacy_entry, replace_managers};
use super::tool::{DeployTool, Target, set_mode};
use crate::apiserver::{BEFORE_FIRST_APPLY, KUBECTL, StatusError};
use crate::caveat::{Caveat, CaveatCode};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::schema::is_crd;
use crate::validation::Origin;
use crate::value::Value;

/// The field manager of creates, and of all writes in client-side mode.
const MANAGER: &str = "pulumi-kubernetes";
/// What earlier versions of the provider used instead of [`MANAGER`].
const LEGACY_MANAGER: &str = "pulumi-resource-kubernetes";
/// A server-side apply uses this prefix and a random suffix for each resource.
const APPLIER_PREFIX: &str = "pulumi-kubernetes-";
/// Stands for the name of a resource's first server-side apply, whose suffix is not known yet.
const NEW_APPLIER: &str = "pulumi-kubernetes-xxxxxxxx";

const PATCH_FORCE: MetadataKey = MetadataKey::annotation("pulumi.com/patchForce");
const PATCH_FIELD_MANAGER: MetadataKey = MetadataKey::annotation("pulumi.com/patchFieldManager");
const MANAGED_BY: MetadataKey = MetadataKey::label("app.kubernetes.io/managed-by");

pub struct Pulumi;

impl DeployTool for Pulumi {
    fn default_manager(&self) -> &'static str {
        MANAGER
    }

    fn is_own_manager(&self, manager: &str) -> bool {
        manager.starts_with(MANAGER) || manager == LEGACY_MANAGER
    }

    fn has_tracking_metadata(&self, live: Value<'_>, manager: &str) -> bool {
        // No other client uses these names.
        self.is_own_manager(manager) && list_entries(live).any(|entry| self.is_own_manager(entry.manager))
    }

    fn configure_client(&self, client: &mut Client<'_>) {
        let (options, ReleaseObject { manifest, live, .. }) = (client.release.options, client.object);
        let is_client_side = find_client_side_manager(live).is_some_and(|manager| self.is_own_manager(manager));
        let mut mode = options.mode().unwrap_or(ApplyMode::from_server_side(!is_client_side));
        client.manager = match mode {
            ApplyMode::ServerSide if !live.is_null() => self.get_server_side_manager(client),
            _ => options.manager.unwrap_or(MANAGER),
        };
        if mode == ApplyMode::ServerSide && is_crd(manifest) && !live.is_null() && !is_patch_resource(client) {
            mode = ApplyMode::Replace;
        }
        set_mode(self, client, mode);
    }

    fn get_server_side_manager<'a>(&self, client: &Client<'a>) -> &'a str {
        let appliers =
            list_entries(client.object.live).filter(|it| it.is_apply && it.manager.starts_with(APPLIER_PREFIX));
        let configured = client.release.options.manager.or(PATCH_FIELD_MANAGER.get(client.object.manifest));
        // Several Patch resources can write one object, in which case the inferred writer is the best match.
        let applier = appliers.max_by_key(|entry| entry.manager == client.release.writer.manager);
        configured.or(applier.map(|entry| entry.manager)).unwrap_or(NEW_APPLIER)
    }

    fn is_forced_by_default(&self, client: &Client<'_>) -> bool {
        let ReleaseObject { manifest, live, .. } = client.object;
        PATCH_FORCE.get(manifest) == Some("true") || (!live.is_null() && list_entries(live).next().is_none())
    }

    fn list_caveats(&self, client: &Client<'_>) -> Vec<Caveat> {
        let message = "The object is treated as a Pulumi Patch resource, which takes over no other field manager.";
        let applies = client.is_server_side() && !client.object.live.is_null() && is_patch_resource(client);
        applies.then(|| Caveat::new(CaveatCode::Tool, message)).into_iter().collect()
    }

    fn prepare<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, manifest: Value<'a>) -> PreparedManifest<'a> {
        let adds_label = client.is_client_side() && MANAGED_BY.get(manifest).is_none();
        MANAGED_BY.set(target.server.arena, manifest, adds_label.then_some("pulumi")).into()
    }

    fn send<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a> {
        let result = match (client.mode, target.live) {
            (ApplyMode::ClientSide, _) => apply_with_annotation(client, target, body).into(),
            (_, None) => create(client, target, body).into(),
            (ApplyMode::Replace, _) => replace(client, target, body).into(),
            (ApplyMode::ServerSide, Some(live)) => {
                let is_source = |entry: &ManagedFieldsEntry<'a>| self.takes_over(client, entry);
                let taken_over = replace_managers(target.server, live, live.values, client.manager, is_source);
                apply(client, target.with_live(taken_over.as_ref().or(target.live)), body, send_request)
            }
        };
        let changes_immutable_field =
            |error: &StatusError| error.causes.iter().any(|it| it.origin == Origin::Immutable);
        if result.forced.as_ref().is_err_and(changes_immutable_field) && !is_patch_resource(client) {
            let message = "For many immutable fields, Pulumi deletes and recreates the object instead of failing. \
                           `pulumi preview` then shows `replace`.";
            target.server.caveats.add(Caveat::new(CaveatCode::Tool, message));
        }
        result
    }

    fn takes_over(&self, client: &Client<'_>, entry: &ManagedFieldsEntry<'_>) -> bool {
        let is_legacy = (entry.name, entry.operation, entry.subresource) == (LEGACY_MANAGER, Operation::Update, "");
        (is_legacy || is_manual_or_legacy_entry(entry, MANAGER)) && !is_patch_resource(client)
    }

    fn get_prune_policy(&self, release: &Release<'_>, _object: &ReleaseObject<'_>) -> Option<PrunePolicy> {
        (release.options.prune != Some(false)).then_some(PrunePolicy::Delete)
    }
}

/// Returns true if the manifest appears to be a Patch resource: it is a fragment, Pulumi has never written the object,
/// or an entry that any other resource would have taken over is older than Pulumi's last apply.
fn is_patch_resource(client: &Client<'_>) -> bool {
    let entries = list_entries(client.object.live);
    let own_entries = entries.clone().filter(|it| it.manager == client.manager || Pulumi.is_own_manager(it.manager));
    let last_apply_time = own_entries.clone().filter(|entry| entry.is_apply).map(|entry| entry.time).max();
    let mut manual_entries =
        entries.clone().filter(|it| it.manager.starts_with(KUBECTL) || it.manager == BEFORE_FIRST_APPLY);
    client.object.is_partial
        || (entries.count() > 0 && own_entries.count() == 0)
        || last_apply_time.is_some_and(|time| manual_entries.any(|entry| entry.time < time))
}
