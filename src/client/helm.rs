//! Helm 3, Helm 4, and Flux's helm-controller, which embeds Helm 4.

use super::client_side::{create_three_way_patch, send_patch};
use super::metadata::{MetadataKey, detect_last_mode, get_group_kind, get_text, list_entries};
use super::model::{
    ApplyResult, Client, DeployStep, MemberQuery, Precheck, PreparedManifest, PrunePolicy, Recreation, Release,
    ReleaseId, ReleaseObject, SettingsReference, ToolRejection,
};
use super::options::ApplyMode;
use super::previous_revision::estimate_previous_manifest;
use super::requests::{Response, apply, create, recreate, replace, send_request, set_namespace};
use super::takeover::upgrade_client_side_manager;
use super::tool::{DeployTool, Target, set_mode};
use crate::apiserver::LiveObject;
use crate::caveat::{Caveat, CaveatCode};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::patch::{PatchType, Versions, create_merge_patch};
use crate::schema::SchemaSource;
use crate::value::{Json, Value};

const HELM: &str = "helm";
const HELM_CONTROLLER: &str = "helm-controller";

const MANAGED_BY: MetadataKey = MetadataKey::label("app.kubernetes.io/managed-by");
const RELEASE_NAME: MetadataKey = MetadataKey::annotation("meta.helm.sh/release-name");
const RELEASE_NAMESPACE: MetadataKey = MetadataKey::annotation("meta.helm.sh/release-namespace");
const RESOURCE_POLICY: MetadataKey = MetadataKey::annotation("helm.sh/resource-policy");
pub const HOOK: MetadataKey = MetadataKey::annotation("helm.sh/hook");
pub const HOOK_DELETE_POLICY: MetadataKey = MetadataKey::annotation("helm.sh/hook-delete-policy");
/// The labels with which helm-controller names the HelmRelease, and the fields of the HelmRelease that they hold.
const ORIGIN_LABELS: [(MetadataKey, &str); 2] = [
    (MetadataKey::label("helm.toolkit.fluxcd.io/name"), "metadata.name"),
    (MetadataKey::label("helm.toolkit.fluxcd.io/namespace"), "metadata.namespace"),
];

pub struct Helm;

impl DeployTool for Helm {
    fn default_manager(&self) -> &'static str {
        HELM
    }

    fn is_own_manager(&self, manager: &str) -> bool {
        [HELM, HELM_CONTROLLER].contains(&manager)
    }

    fn has_tracking_metadata(&self, live: Value<'_>, manager: &str) -> bool {
        // A person may have set the annotations, so that Helm adopts the object.
        let is_marked = manager == HELM_CONTROLLER || RELEASE_NAME.get(live).is_some();
        (is_marked && has_entry(live, manager)) || MANAGED_BY.is_owned_by(live, manager)
    }

    fn read_release_id<'a>(&self, live: Value<'a>) -> ReleaseId<'a> {
        ReleaseId { name: RELEASE_NAME.get(live), namespace: RELEASE_NAMESPACE.get(live) }
    }

    fn read_settings_id<'a>(&self, object: Value<'a>, manager: &str) -> Option<ReleaseId<'a>> {
        (manager == HELM_CONTROLLER && get_group_kind(object) == ("helm.toolkit.fluxcd.io", "HelmRelease")).then(|| {
            ReleaseId {
                name: get_text(object, "spec.releaseName").or(get_text(object, "metadata.name")),
                namespace: get_text(object, "spec.targetNamespace").or(get_text(object, "metadata.namespace")),
            }
        })
    }

    fn configure_release<'a>(&self, release: &mut Release<'a>, objects: &[ReleaseObject<'a>]) {
        let manager = release.writer.manager;
        let templates = || objects.iter().filter(|object| !is_in_crds_directory(object) && !is_hook(object.manifest));
        let get_namespace = |object: &ReleaseObject<'a>| get_text(object.manifest, "metadata.namespace");
        // The option is also a default for manifests, so it names the release's namespace only if some manifest is there.
        let flag = release.options.namespace;
        if flag.is_some() && templates().any(|object| get_namespace(object).is_none_or(|own| Some(own) == flag)) {
            release.id.namespace = flag;
        }
        release.id.namespace = release.id.namespace.or(flag).or_else(|| templates().find_map(get_namespace));

        let members = || templates().map(|object| object.live).filter(|live| is_written_for(release, live));
        // helm-controller corrects drift with patches, so its Update entries do not imply client-side apply.
        let is_server_side = manager == HELM_CONTROLLER
            && members().flat_map(list_entries).any(|entry| entry.manager == manager && entry.is_apply);
        let last_mode = if is_server_side { Some(ApplyMode::ServerSide) } else { detect_last_mode(members(), manager) };
        let is_install = !release.has_previous && members().next().is_none() && templates().next().is_some();
        (release.last_mode, release.is_install) = (last_mode, is_install);
    }

    fn configure_client(&self, client: &mut Client<'_>) {
        let Release { options, last_mode, .. } = *client.release;
        let action = get_action_settings(client.release);
        let configured = match action.field("serverSideApply") {
            Json::Bool(true) | Json::Str("enabled") => Some(ApplyMode::ServerSide),
            Json::Bool(false) | Json::Str("disabled") => Some(ApplyMode::ClientSide),
            _ => None,
        };
        let mode = match options.mode().or(configured).or(last_mode).unwrap_or(ApplyMode::ServerSide) {
            ApplyMode::ClientSide if options.force_replace || action.field("force").is_true() => ApplyMode::Replace,
            mode => mode,
        };
        set_mode(self, client, mode);
        let adopts_by_default = client.manager == HELM_CONTROLLER && !action.field("disableTakeOwnership").is_true();
        client.take_ownership = options.take_ownership.unwrap_or(adopts_by_default);
    }

    fn is_forced_by_default(&self, client: &Client<'_>) -> bool {
        client.manager == HELM_CONTROLLER
    }

    fn precheck(&self, client: &Client<'_>) -> Precheck {
        if is_hook(client.object.manifest) {
            return check_hook(client);
        }
        if is_in_crds_directory(&client.object) {
            return check_crd(client);
        }
        if client.release.options.force_replace && client.is_server_side() {
            let message = "Helm rejects `--force-replace` with server-side apply. Add `--server-side=false`.";
            return Precheck::Reject(ToolRejection { message: message.to_owned(), is_adoption: false });
        }
        check_adoption(client)
    }

    fn list_caveats(&self, client: &Client<'_>) -> Vec<Caveat> {
        let message = "Helm's client-side apply deletes what its previous revision set and the manifest omits. That revision is \
                       not in the input, so deletions are estimated from managedFields. Pass the output of \
                       `helm get manifest` as `--previous`.";
        Vec::from_iter(lacks_previous_revision(client).then(|| Caveat::new(CaveatCode::Tool, message)))
    }

    fn prepare<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, manifest: Value<'a>) -> PreparedManifest<'a> {
        let arena = target.server.arena;
        let mut body = add_origin_labels(client, target, manifest);
        if !is_hook(manifest) && !is_in_crds_directory(&client.object) {
            let namespace = client.release.id.namespace.or(get_text(target.live_values(), "metadata.namespace"));
            body = MANAGED_BY.set(arena, body, Some("Helm"));
            body = RELEASE_NAME.set(arena, body, client.release.id.name);
            body = RELEASE_NAMESPACE.set(arena, body, namespace);
        }
        body.into()
    }

    fn send<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a> {
        let send_new = |target: Target<'_, 'a>| match client.mode {
            ApplyMode::ServerSide => apply(client, target, body, send_request),
            _ => create(client, target, body).into(),
        };
        let Some(live) = target.live else { return send_new(target) };
        match client.mode {
            _ if is_hook(body) && is_deleted_before_creation(body) => recreate(target, Recreation::Hook, send_new),
            ApplyMode::Replace => replace(client, target, body).into(),
            ApplyMode::ClientSide => patch_client_side(client, target, live, body).into(),
            ApplyMode::ServerSide => {
                let upgrade = || upgrade_client_side_manager(target.server, live, client.manager, client.manager);
                let upgraded = is_switch_to_server_side(client).then(upgrade).flatten();
                apply(client, target.with_live(upgraded.as_ref().or(target.live)), body, send_request)
            }
        }
    }

    fn takes_over(&self, client: &Client<'_>, entry: &ManagedFieldsEntry<'_>) -> bool {
        is_switch_to_server_side(client)
            && (entry.name, entry.operation, entry.subresource) == (client.manager, Operation::Update, "")
    }

    fn is_member(&self, release: &Release<'_>, live: Value<'_>) -> bool {
        // Helm prunes by the previous revision. The annotations only stand in for one that is not known.
        !release.has_previous && release.id.name.is_some() && self.read_release_id(live) == release.id
    }

    fn create_member_query<'a>(
        &self,
        name: &'a str,
        _release: &Release<'a>,
        live_objects: &[Value<'a>],
    ) -> Option<MemberQuery<'a>> {
        let [owner_name, namespace] =
            ORIGIN_LABELS.map(|(label, _)| live_objects.iter().find_map(|live| label.get(live)));
        let api_version = "helm.toolkit.fluxcd.io/v2";
        Some(MemberQuery {
            tracking_text: RELEASE_NAME.create_query(name).tracking_text,
            settings: owner_name.map(|name| SettingsReference { api_version, kind: "HelmRelease", name, namespace }),
            ..MANAGED_BY.create_query("Helm")
        })
    }

    fn get_prune_policy(&self, release: &Release<'_>, object: &ReleaseObject<'_>) -> Option<PrunePolicy> {
        let current = object.current();
        if release.options.prune == Some(false) || is_hook(current) || is_in_crds_directory(object) {
            None
        } else if RESOURCE_POLICY.get(current) == Some("keep") {
            Some(PrunePolicy::Protected("helm.sh/resource-policy: keep"))
        } else {
            Some(PrunePolicy::Delete)
        }
    }

    fn get_stage(&self, step: DeployStep<'_>) -> i64 {
        match step {
            DeployStep::Precheck(_) => 0,
            DeployStep::Write(hook) if HOOK.split(hook).any(|event| event.starts_with("pre-")) => 1,
            DeployStep::Write(hook) if is_hook(hook) => 4,
            DeployStep::Write(_) => 2,
            DeployStep::Prune(_) => 3,
        }
    }
}

fn has_entry(live: Value<'_>, manager: &str) -> bool {
    list_entries(live).any(|entry| entry.manager == manager)
}

/// Returns true if the writer of `release` has written `live`, and `live` names no other release.
fn is_written_for(release: &Release<'_>, live: Value<'_>) -> bool {
    let is_other_release = RELEASE_NAME.get(live).zip(release.id.name).is_some_and(|(own, name)| own != name);
    has_entry(live, release.writer.manager) && !is_other_release
}

/// Returns `spec.install` or `spec.upgrade` of the HelmRelease, or null.
fn get_action_settings<'a>(release: &Release<'a>) -> Value<'a> {
    release.settings.at(if release.is_install { "spec.install" } else { "spec.upgrade" })
}

/// Returns true if Helm moves its Update entry to its Apply entry before it applies.
fn is_switch_to_server_side(client: &Client<'_>) -> bool {
    let Release { options, last_mode, has_previous, .. } = *client.release;
    // A failed switch leaves some objects applied. An object that is new to the revision was no part of that attempt.
    let may_retry_switch = options.server_side == Some(true)
        && client.manager != HELM_CONTROLLER
        && !(has_previous && client.object.previous.is_null());
    client.is_server_side() && (may_retry_switch || last_mode != Some(ApplyMode::ServerSide))
}

fn is_hook(manifest: Value<'_>) -> bool {
    HOOK.get(manifest).is_some()
}

fn is_deleted_before_creation(hook: Value<'_>) -> bool {
    HOOK_DELETE_POLICY.get(hook).is_none() || HOOK_DELETE_POLICY.split(hook).any(|name| name == "before-hook-creation")
}

/// Returns true for a file in the `crds/` directory of a chart or subchart, as opposed to `templates/crds/`.
fn is_in_crds_directory(object: &ReleaseObject<'_>) -> bool {
    // The path is `CHART/DIRECTORY/...`, with `CHART/charts/` before it for each level of subchart.
    object.template_path.split('/').skip(1).step_by(2).find(|&directory| directory != "charts") == Some("crds")
}

fn check_hook(client: &Client<'_>) -> Precheck {
    let ReleaseObject { manifest, live, .. } = client.object;
    let action = if client.release.is_install { "-install" } else { "-upgrade" };
    if !HOOK.split(manifest).any(|event| event.ends_with(action)) {
        Precheck::Skip("This is a Helm hook for another event, so this deploy does not run it.")
    } else if live.is_null() {
        Precheck::Skip("This is a Helm hook. Helm creates it on each run, and it is not part of the release.")
    } else if !is_deleted_before_creation(manifest) && !client.is_server_side() {
        let message = "Helm cannot create this hook, because it already exists and its `helm.sh/hook-delete-policy` \
                       lacks `before-hook-creation`.";
        Precheck::Reject(ToolRejection { message: message.to_owned(), is_adoption: false })
    } else {
        Precheck::Send
    }
}

fn check_crd(client: &Client<'_>) -> Precheck {
    let (release, exists) = (client.release, !client.object.live.is_null());
    let is_sent = match get_action_settings(release).field("crds").text() {
        "CreateReplace" => true,
        "Create" => !exists,
        "Skip" => false,
        _ => release.is_install && (!exists || (client.is_server_side() && client.manager != HELM_CONTROLLER)),
    };
    match (is_sent, release.is_install) {
        (true, _) => Precheck::Send,
        (false, true) => Precheck::Skip("This install does not send the CRD from the chart's `crds/` directory."),
        (false, false) => Precheck::Skip("An upgrade never sends the files in a chart's `crds/` directory."),
    }
}

/// Returns true if the object exists, and the previous revision does not contain it.
fn is_adopted(client: &Client<'_>) -> bool {
    let ReleaseObject { live, previous, .. } = client.object;
    let is_in_release =
        if client.release.has_previous { !previous.is_null() } else { is_written_for(client.release, live) };
    !live.is_null() && !is_in_release
}

fn check_adoption(client: &Client<'_>) -> Precheck {
    let ReleaseId { name, namespace } = client.release.id;
    if client.take_ownership || !is_adopted(client) {
        return Precheck::Send;
    }
    let required = [(MANAGED_BY, Some("Helm")), (RELEASE_NAME, name), (RELEASE_NAMESPACE, namespace)];
    let describe_mismatch =
        |(key, expected): (MetadataKey<'_>, Option<&str>)| match (key.get(client.object.live), expected) {
            (None, _) => Some(format!("`{}` is missing", key.name())),
            (Some(actual), Some(expected)) if actual != expected => {
                Some(format!("`{}` is `{actual}`, not `{expected}`", key.name()))
            }
            _ => None,
        };
    let mismatches: Vec<_> = required.into_iter().filter_map(describe_mismatch).collect();
    if mismatches.is_empty() {
        return Precheck::Send;
    }
    let message = format!(
        "The object exists and cannot be imported into the current release, because of invalid ownership metadata: {}.",
        mismatches.join("; ")
    );
    Precheck::Reject(ToolRejection { message, is_adoption: true })
}

fn add_origin_labels<'a>(client: &Client<'a>, target: Target<'_, 'a>, manifest: Value<'a>) -> Value<'a> {
    ORIGIN_LABELS.into_iter().fold(manifest, |body, (label, settings_path)| {
        let live_value =
            || label.get(target.live_values()).filter(|_| label.is_owned_by(client.object.live, client.manager));
        let value = get_text(client.release.settings, settings_path).or(label.get(body)).or_else(live_value);
        label.set(target.server.arena, body, value)
    })
}

fn patch_client_side<'a>(
    client: &Client<'a>,
    target: Target<'_, 'a>,
    live: &LiveObject<'a>,
    body: Value<'a>,
) -> Response<'a> {
    let arena = target.server.arena;
    let desired = set_namespace(target, client.namespace, body);
    let previous = match client.object.previous {
        _ if is_adopted(client) => desired,
        Json::Null => estimate_previous_manifest(client, target.server, live),
        previous => set_namespace(target, client.namespace, previous),
    };
    // Helm has Go types for the built-in kinds except APIService. For other kinds it ignores the live object.
    let has_go_type = matches!(live.kind.origin, SchemaSource::Builtin(_)) && live.kind.name != "APIService";
    let patch = match has_go_type || (client.release.is_install && client.take_ownership) {
        true => create_three_way_patch(arena, live, Versions { previous, desired, live: live.values }),
        false => (PatchType::Merge, create_merge_patch(arena, Versions { previous, desired, live: previous })),
    };
    send_patch(client, target, live, patch)
}

/// Returns true if the result depends on a previous revision that is not in the input.
pub fn lacks_previous_revision(client: &Client<'_>) -> bool {
    client.is_client_side() && !client.release.has_previous && is_written_for(client.release, client.object.live)
}
