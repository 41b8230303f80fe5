//! Argo CD.

mod hooks;
mod ignore_differences;
mod rbac;
mod tracking;

use super::client_side::{add_last_applied, apply_with_annotation};
use super::kubectl::{apply_server_side, owns_last_applied};
use super::metadata::{LAST_APPLIED_ANNOTATION, MetadataKey, detect_last_mode, get_group_kind, get_text};
use super::model::{
    ApplyResult, CLIENT_SIDE_APPLY, Client, DeployStep, MemberQuery, Precheck, PreparedManifest, PrunePolicy,
    Recreation, Release, ReleaseId, ReleaseObject, SettingsReference,
};
use super::options::ApplyMode;
use super::requests::{apply, create, is_invalid_or_conflict, leave_unchanged, recreate, replace};
use super::takeover::upgrade_client_side_manager;
use super::tool::{DeployTool, Target, set_mode};
use crate::caveat::Caveat;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::registry::is_namespace;
use crate::schema::is_crd;
use crate::value::Value;

const MANAGER: &str = "argocd-controller";
/// The API server derives this name from the User-Agent, for the requests in which Argo CD sets no field manager.
const USER_AGENT_MANAGER: &str = "argocd-application-controller";

const SYNC_OPTIONS: MetadataKey = MetadataKey::annotation("argocd.argoproj.io/sync-options");
const MIGRATION_MANAGER: MetadataKey =
    MetadataKey::annotation("argocd.argoproj.io/client-side-apply-migration-manager");

pub struct ArgoCd;

impl DeployTool for ArgoCd {
    fn default_manager(&self) -> &'static str {
        MANAGER
    }

    fn is_own_manager(&self, manager: &str) -> bool {
        [MANAGER, USER_AGENT_MANAGER].contains(&manager)
    }

    fn has_tracking_metadata(&self, live: Value<'_>, manager: &str) -> bool {
        tracking::has_tracking_metadata(live, manager) || LAST_APPLIED_ANNOTATION.is_owned_by(live, manager)
    }

    fn read_release_id<'a>(&self, live: Value<'a>) -> ReleaseId<'a> {
        tracking::read_release_id(live)
    }

    fn read_settings_id<'a>(&self, object: Value<'a>, _manager: &str) -> Option<ReleaseId<'a>> {
        (get_group_kind(object) == ("argoproj.io", "Application")).then(|| ReleaseId {
            name: get_text(object, "metadata.name"),
            namespace: get_text(object, "spec.destination.namespace"),
        })
    }

    fn configure_release<'a>(&self, release: &mut Release<'a>, objects: &[ReleaseObject<'a>]) {
        if release.options.manager.is_none() {
            release.writer.manager = MANAGER;
        }
        let live_objects = objects.iter().map(|object| object.live).filter(|live| follows_application_mode(live));
        release.last_mode = detect_last_mode(live_objects, release.writer.manager);
        let destination = get_text(release.settings, "spec.destination.namespace");
        release.options.namespace = release.options.namespace.or(destination);
        release.id.namespace = destination.or(release.id.namespace).or(release.options.namespace);
    }

    fn configure_client(&self, client: &mut Client<'_>) {
        let (release, ReleaseObject { manifest, live, .. }) = (client.release, client.object);
        if is_option_set(client, "Replace=true") {
            client.manager = release.options.manager.unwrap_or(USER_AGENT_MANAGER);
            return set_mode(self, client, ApplyMode::Replace);
        }
        let from_annotation =
            [("ServerSideApply=false", ApplyMode::ClientSide), ("ServerSideApply=true", ApplyMode::ServerSide)]
                .into_iter()
                .find_map(|(option, mode)| has_sync_option(manifest, option).then_some(mode));
        let from_application = (!release.settings.is_null())
            .then(|| ApplyMode::from_server_side(has_application_option(release, "ServerSideApply=true")));
        let from_live = detect_last_mode(follows_application_mode(live).then_some(live), client.manager);
        let mode = release.options.mode().or(from_annotation).or(from_application).or(from_live).or(release.last_mode);
        set_mode(self, client, mode.unwrap_or(ApplyMode::ClientSide));
    }

    fn is_forced_by_default(&self, _client: &Client<'_>) -> bool {
        true
    }

    fn precheck(&self, client: &Client<'_>) -> Precheck {
        hooks::find_skip_reason(client.object.manifest).map_or(Precheck::Send, Precheck::Skip)
    }

    fn list_caveats(&self, client: &Client<'_>) -> Vec<Caveat> {
        let uses_rules = ["RespectIgnoreDifferences=true", "ApplyOutOfSyncOnly=true"]
            .iter()
            .any(|option| has_application_option(client.release, option));
        if uses_rules { ignore_differences::list_unsupported_expressions(client) } else { Vec::new() }
    }

    fn prepare<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, manifest: Value<'a>) -> PreparedManifest<'a> {
        let body = tracking::add_tracking_metadata(client, target, manifest);
        match target.live {
            Some(live) if has_application_option(client.release, "RespectIgnoreDifferences=true") => {
                ignore_differences::copy_live_values(client, target.server.arena, live, body).into()
            }
            _ => body.into(),
        }
    }

    fn send<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a> {
        if hooks::is_hook(body) && get_text(body, "metadata.name").is_none() {
            return create(client, target, body).into();
        }
        if hooks::is_hook(body) && hooks::is_deleted_before_creation(body) {
            return recreate(target, Recreation::Hook, |target| sync_object(client, target, body));
        }
        let result = sync_object(client, target, body);
        match (target.live, &result.forced) {
            (Some(live), Ok(written))
                if has_application_option(client.release, "ApplyOutOfSyncOnly=true")
                    && ignore_differences::is_in_sync(client, target.server.arena, live, written.live.values) =>
            {
                Ok(leave_unchanged(live)).into()
            }
            _ => result,
        }
    }

    fn takes_over(&self, client: &Client<'_>, entry: &ManagedFieldsEntry<'_>) -> bool {
        let is_migrated =
            entry.operation == Operation::Update && Some(entry.name) == get_migration_manager(client.release);
        is_migrated || owns_last_applied(entry, Operation::Update)
    }

    fn is_member(&self, release: &Release<'_>, live: Value<'_>) -> bool {
        tracking::is_tracked_by(release, live)
    }

    fn create_member_query<'a>(
        &self,
        name: &'a str,
        _release: &Release<'a>,
        _live_objects: &[Value<'a>],
    ) -> Option<MemberQuery<'a>> {
        let settings =
            SettingsReference { api_version: "argoproj.io/v1alpha1", kind: "Application", name, namespace: None };
        Some(MemberQuery { label_selector: None, tracking_text: name.to_owned(), settings: Some(settings) })
    }

    fn get_prune_policy(&self, release: &Release<'_>, object: &ReleaseObject<'_>) -> Option<PrunePolicy> {
        let current = object.current();
        if release.options.prune == Some(false) || hooks::is_hook(current) {
            return None;
        }
        let automated = release.settings.at("spec.syncPolicy.automated");
        let is_enabled = release.options.prune.or(automated.is_map().then(|| automated.field("prune").is_true()));
        let own_option = SYNC_OPTIONS.split(current).find(|option| option.starts_with("Prune="));
        let has_option =
            |option| own_option.map_or_else(|| has_application_option(release, option), |own| own == option);
        Some(match is_enabled {
            _ if has_option("Prune=false") => PrunePolicy::Protected("Prune=false"),
            Some(true) if has_option("Prune=confirm") => PrunePolicy::DeleteAfterConfirmation,
            Some(true) => PrunePolicy::Delete,
            Some(false) => PrunePolicy::Disabled,
            None => PrunePolicy::DisabledByDefault,
        })
    }

    fn get_stage(&self, step: DeployStep<'_>) -> i64 {
        let (DeployStep::Precheck(object) | DeployStep::Write(object) | DeployStep::Prune(object)) = step;
        hooks::get_stage(object)
    }
}

/// Returns the destination namespace of `object`, if it is an Application that creates that namespace.
pub fn find_created_namespace(object: Value<'_>) -> Option<&str> {
    let options = object.at("spec.syncPolicy.syncOptions").items();
    ArgoCd
        .read_settings_id(object, MANAGER)?
        .namespace
        .filter(|_| options.iter().any(|it| it.text() == "CreateNamespace=true"))
}

fn has_sync_option(object: Value<'_>, option: &str) -> bool {
    SYNC_OPTIONS.split(object).any(|own| own == option)
}

fn has_application_option(release: &Release<'_>, option: &str) -> bool {
    release.settings.at("spec.syncPolicy.syncOptions").items().iter().any(|own| own.text() == option)
}

/// Returns true if the Application, the manifest or the live object has the sync option `option`.
fn is_option_set(client: &Client<'_>, option: &str) -> bool {
    has_application_option(client.release, option)
        || [client.object.manifest, client.object.live].iter().any(|object| has_sync_option(object, option))
}

/// Returns true if the managedFields of `live` show the mode of the Application, and not that of an annotation.
fn follows_application_mode(live: Value<'_>) -> bool {
    !SYNC_OPTIONS.split(live).any(|option| option.starts_with("ServerSideApply="))
}

/// Returns the field manager whose Update entry Argo CD takes over before a server-side apply.
fn get_migration_manager<'a>(release: &Release<'a>) -> Option<&'a str> {
    let is_enabled = !has_application_option(release, "ClientSideApplyMigration=false");
    is_enabled.then(|| MIGRATION_MANAGER.get(release.settings).unwrap_or(CLIENT_SIDE_APPLY))
}

fn sync_object<'a>(client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a> {
    let is_forced = is_option_set(client, "Force=true");
    match client.mode {
        ApplyMode::ServerSide => {
            let source = target.live.zip(get_migration_manager(client.release));
            let migrated =
                source.and_then(|(live, from)| upgrade_client_side_manager(target.server, live, from, client.manager));
            apply(client, target.with_live(migrated.as_ref().or(target.live)), body, apply_server_side)
        }
        ApplyMode::Replace => {
            let has_annotation = LAST_APPLIED_ANNOTATION.get(body).is_some();
            let body = if has_annotation { add_last_applied(target.server.arena, body) } else { body };
            if is_forced && !is_crd(body) && !is_namespace(body) {
                recreate(target, Recreation::ForcedReplace, |target| create(client, target, body).into())
            } else {
                replace(client, target, body).into()
            }
        }
        ApplyMode::ClientSide => sync_client_side(client, target, body, is_forced),
    }
}

fn sync_client_side<'a>(
    client: &Client<'a>,
    target: Target<'_, 'a>,
    body: Value<'a>,
    is_forced: bool,
) -> ApplyResult<'a> {
    let reconciler = Client { manager: USER_AGENT_MANAGER, ..*client };
    let reconcile_and_apply = |target: Target<'_, 'a>| {
        let reconciled = rbac::reconcile(&reconciler, target, body).transpose()?;
        let live = reconciled.as_ref().map(|written| &written.live).or(target.live);
        apply_with_annotation(client, target.with_live(live), body)
    };
    if rbac::has_new_role_ref(target.live_values(), body) {
        return recreate(target, Recreation::RoleRefChanged, |target| reconcile_and_apply(target).into());
    }
    match reconcile_and_apply(target) {
        Err(error) if is_forced && target.live.is_some() && is_invalid_or_conflict(&error) => {
            let created = apply_with_annotation(client, target.with_live(None), body);
            // If the create fails too, kubectl creates the old object again.
            ApplyResult {
                recreation: created.is_ok().then_some(Recreation::Rejected(error.causes.first().cloned())),
                ..created.into()
            }
        }
        response => response.into(),
    }
}
