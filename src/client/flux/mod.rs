//! Flux's kustomize-controller.

mod drift;
mod normalize;
mod unknown_values;
mod variables;

use super::metadata::{LAST_APPLIED_ANNOTATION, MetadataKey, get_group_kind, get_text};
use super::model::{
    ApplyResult, Client, DeployStep, MemberQuery, Precheck, PreparedManifest, PrunePolicy, Recreation, Release,
    ReleaseId, ReleaseObject, SettingsReference,
};
use super::options::ApplyMode;
use super::requests::{apply, is_invalid_or_conflict, leave_unchanged, recreate, send_request};
use super::takeover::{is_manual_or_legacy_entry, replace_managers};
use super::tool::{DeployTool, Target, set_mode};
use crate::apiserver::{ApiServer, LiveObject};
use crate::caveat::{Caveat, CaveatCode};
use crate::merge::ManagedFieldsEntry;
use crate::registry::is_namespace;
use crate::schema::is_crd;
use crate::value::{Arena, Value};
use variables::Substitution;

const NAME_LABEL: MetadataKey = MetadataKey::label("kustomize.toolkit.fluxcd.io/name");
const NAMESPACE_LABEL: MetadataKey = MetadataKey::label("kustomize.toolkit.fluxcd.io/namespace");

/// What other tools and earlier versions of Flux wrote, and Flux removes.
const OBSOLETE_METADATA: [MetadataKey; 4] = [
    LAST_APPLIED_ANNOTATION,
    MetadataKey::annotation("kustomize.toolkit.fluxcd.io/checksum"),
    MetadataKey::annotation("fluxcd.io/sync-checksum"),
    MetadataKey::label("fluxcd.io/sync-gc-mark"),
];

const FAILED_CLEANUP_MESSAGE: &str = "Flux deletes this object and then fails with `metadata.managedFields cleanup \
    failed`. The object is absent until the next reconciliation, which this result describes.";

/// A label or annotation that changes how Flux treats an object, as `key: value`. The value matches in any case.
#[derive(Clone, Copy)]
struct Policy(&'static str);

const IGNORE: Policy = Policy("kustomize.toolkit.fluxcd.io/ssa: Ignore");
const IF_NOT_PRESENT: Policy = Policy("kustomize.toolkit.fluxcd.io/ssa: IfNotPresent");
const MERGE: Policy = Policy("kustomize.toolkit.fluxcd.io/ssa: Merge");
const FORCE: Policy = Policy("kustomize.toolkit.fluxcd.io/force: enabled");
const RECONCILE_DISABLED: Policy = Policy("kustomize.toolkit.fluxcd.io/reconcile: disabled");
const PRUNE_DISABLED: Policy = Policy("kustomize.toolkit.fluxcd.io/prune: disabled");
const SUBSTITUTE_DISABLED: Policy = Policy("kustomize.toolkit.fluxcd.io/substitute: disabled");

impl Policy {
    fn is_set_on(self, object: Value<'_>) -> bool {
        let (key, expected) = self.0.split_once(": ").unwrap_or_default();
        let mut values =
            [MetadataKey::label(key), MetadataKey::annotation(key)].into_iter().filter_map(|it| it.get(object));
        values.any(|value| value.eq_ignore_ascii_case(expected))
    }

    /// Returns true if the manifest or the live object has the policy.
    fn is_set_for(self, client: &Client<'_>) -> bool {
        self.is_set_on(client.object.manifest) || self.is_set_on(client.object.live)
    }
}

pub struct Flux;

impl DeployTool for Flux {
    fn default_manager(&self) -> &'static str {
        "kustomize-controller"
    }

    fn has_tracking_metadata(&self, live: Value<'_>, manager: &str) -> bool {
        NAME_LABEL.is_owned_by(live, manager)
    }

    fn read_release_id<'a>(&self, live: Value<'a>) -> ReleaseId<'a> {
        ReleaseId { name: NAME_LABEL.get(live), namespace: NAMESPACE_LABEL.get(live) }
    }

    fn read_settings_id<'a>(&self, object: Value<'a>, _manager: &str) -> Option<ReleaseId<'a>> {
        (get_group_kind(object) == ("kustomize.toolkit.fluxcd.io", "Kustomization")).then(|| ReleaseId {
            name: get_text(object, "metadata.name"),
            namespace: get_text(object, "metadata.namespace"),
        })
    }

    fn configure_release<'a>(&self, release: &mut Release<'a>, _objects: &[ReleaseObject<'a>]) {
        release.options.namespace = get_text(release.settings, "spec.targetNamespace").or(release.options.namespace);
    }

    fn configure_client(&self, client: &mut Client<'_>) {
        set_mode(self, client, ApplyMode::ServerSide);
    }

    fn is_forced_by_default(&self, _client: &Client<'_>) -> bool {
        true
    }

    fn precheck(&self, client: &Client<'_>) -> Precheck {
        if IGNORE.is_set_for(client) || RECONCILE_DISABLED.is_set_for(client) {
            Precheck::Skip("Flux skips this object, because of `ssa: Ignore` or `reconcile: disabled`.")
        } else if !client.object.live.is_null() && IF_NOT_PRESENT.is_set_on(client.object.manifest) {
            Precheck::Skip("Flux skips this object, because it exists and the manifest has `ssa: IfNotPresent`.")
        } else {
            Precheck::Send
        }
    }

    fn list_caveats(&self, client: &Client<'_>) -> Vec<Caveat> {
        let spec = client.release.settings.field("spec");
        let build_fields = ["patches", "images", "components", "namePrefix", "nameSuffix"];
        let to_caveat = |field| {
            let message = format!(
                "The Kustomization has `spec.{field}`. The result assumes that the manifests include its effect."
            );
            Caveat::new(CaveatCode::Tool, message)
        };
        build_fields.into_iter().filter(|field| spec.get(field).is_some()).map(to_caveat).collect()
    }

    fn prepare<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, manifest: Value<'a>) -> PreparedManifest<'a> {
        let (arena, settings) = (target.server.arena, client.release.settings);
        let substitution = match SUBSTITUTE_DISABLED.is_set_on(manifest) {
            true => Substitution::Disabled,
            false => Substitution::from_settings(settings),
        };
        let resolved = unknown_values::resolve(target, settings, &substitution, manifest);
        let body = add_owner_labels(client, arena, add_common_metadata(arena, settings, resolved.body));
        PreparedManifest { body: normalize::normalize(target, body), ..resolved }
    }

    fn send<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a> {
        let send_apply = |target: Target<'_, 'a>, body| apply(client, target, body, send_request);
        let dry_run = send_apply(target, body);
        let Some(live) = target.live else { return dry_run };
        let predicted = match dry_run.forced {
            Ok(ref written) => written.live.values,
            Err(error) if is_invalid_or_conflict(&error) && is_recreate_enabled(client) => {
                // Flux patches the metadata of the object that it has just deleted.
                if clean_up(client, target.server, live).is_some() {
                    target.server.caveats.add(Caveat::new(CaveatCode::Tool, FAILED_CLEANUP_MESSAGE));
                }
                return recreate(target, Recreation::Rejected(error.causes.first().cloned()), |target| {
                    send_apply(target, body)
                });
            }
            Err(_) => return dry_run,
        };
        let cleaned = clean_up(client, target.server, live);
        let ignored = drift::IgnoredFields::for_object(client.release.settings, live.values);
        if cleaned.is_none() && !ignored.has_drifted(target.server.arena, live.values, predicted) {
            return ApplyResult { forced: Ok(leave_unchanged(live)), ..dry_run };
        }
        let start = cleaned.as_ref().unwrap_or(live);
        let sent = ignored.preserve_live_values(client, target.server.arena, start, predicted, body);
        if cleaned.is_none() && sent.shallow_eq(body) {
            dry_run
        } else {
            send_apply(target.with_live(Some(start)), sent)
        }
    }

    fn takes_over(&self, client: &Client<'_>, entry: &ManagedFieldsEntry<'_>) -> bool {
        !MERGE.is_set_for(client) && is_manual_or_legacy_entry(entry, client.manager)
    }

    fn create_member_query<'a>(
        &self,
        name: &'a str,
        release: &Release<'a>,
        _live_objects: &[Value<'a>],
    ) -> Option<MemberQuery<'a>> {
        let (api_version, namespace) = ("kustomize.toolkit.fluxcd.io/v1", release.id.namespace);
        let settings = SettingsReference { api_version, kind: "Kustomization", name, namespace };
        Some(MemberQuery { settings: Some(settings), ..NAME_LABEL.create_query(name) })
    }

    fn get_prune_policy(&self, release: &Release<'_>, object: &ReleaseObject<'_>) -> Option<PrunePolicy> {
        if release.options.prune == Some(false) {
            return None;
        }
        let current = object.current();
        // `spec.prune` has no default, and `flux bootstrap` and nearly all Kustomizations enable it.
        let is_enabled = release.options.prune.is_some()
            || release.settings.is_null()
            || release.settings.at("spec.prune").is_true();
        Some(match [PRUNE_DISABLED, RECONCILE_DISABLED, IGNORE].into_iter().find(|it| it.is_set_on(current)) {
            Some(policy) => PrunePolicy::Protected(policy.0),
            None if is_enabled => PrunePolicy::Delete,
            None => PrunePolicy::Disabled,
        })
    }

    fn get_stage(&self, step: DeployStep<'_>) -> i64 {
        match step {
            DeployStep::Write(object) if is_crd(object) || is_namespace(object) => 0,
            DeployStep::Write(object) if get_group_kind(object) == ("rbac.authorization.k8s.io", "ClusterRole") => 0,
            DeployStep::Write(object) if get_group_kind(object).1.ends_with("Class") => 1,
            DeployStep::Precheck(_) | DeployStep::Write(_) => 2,
            DeployStep::Prune(_) => 3,
        }
    }

    fn has_atomic_stages(&self) -> bool {
        true
    }
}

fn is_recreate_enabled(client: &Client<'_>) -> bool {
    FORCE.is_set_for(client) || client.release.settings.at("spec.force").is_true()
}

fn add_common_metadata<'a>(arena: &'a Arena, settings: Value<'a>, manifest: Value<'a>) -> Value<'a> {
    let list = |section| settings.at("spec.commonMetadata").field(section).entries().iter();
    let labels = list("labels").map(|&(name, value)| (MetadataKey::label(name), value));
    let annotations = list("annotations").map(|&(name, value)| (MetadataKey::annotation(name), value));
    labels.chain(annotations).fold(manifest, |body, (key, value)| key.set(arena, body, value.as_str()))
}

fn add_owner_labels<'a>(client: &Client<'a>, arena: &'a Arena, manifest: Value<'a>) -> Value<'a> {
    let (release, own) = (client.release, Flux.read_release_id(client.object.live));
    let is_configured = release.options.release.is_some() || !release.settings.is_null();
    let [first, second] = if is_configured { [release.id, own] } else { [own, release.id] };
    let body = NAME_LABEL.set(arena, manifest, first.name.or(second.name));
    NAMESPACE_LABEL.set(arena, body, first.namespace.or(second.namespace))
}

/// Removes obsolete metadata from `live` and takes over manual edits. Returns `None` if there is nothing to do.
fn clean_up<'a>(client: &Client<'a>, server: &ApiServer<'a, '_>, live: &LiveObject<'a>) -> Option<LiveObject<'a>> {
    if MERGE.is_set_for(client) {
        return None;
    }
    let values = OBSOLETE_METADATA.iter().fold(live.values, |values, key| key.remove(server.arena, values));
    replace_managers(server, live, values, client.manager, |entry| is_manual_or_legacy_entry(entry, client.manager))
}
