//! `kubectl apply`.

use super::client_side::apply_with_annotation;
use super::metadata::{LAST_APPLIED_ANNOTATION, MetadataKey, get_text, list_entries};
use super::model::{
    ApplyResult, CLIENT_SIDE_APPLY, Client, MemberQuery, Precheck, PreparedManifest, PrunePolicy, Release, ReleaseId,
    ReleaseObject, ToolRejection,
};
use super::options::ApplyMode;
use super::requests::{Response, apply, get_resource_type, set_namespace};
use super::takeover::upgrade_client_side_manager;
use super::tool::{DeployTool, Target, set_mode};
use crate::apiserver::{
    ApiServer, KUBECTL, LAST_APPLIED_PATH, LiveObject, Request, Verb, WriteResult, reject_schema_mismatch,
};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::typed::{self, DuplicateKeys, ValidationError};
use crate::value::{Json, Value};

/// The field manager that retains the last-applied-configuration annotation after a server-side apply.
pub const KUBECTL_LAST_APPLIED: &str = "kubectl-last-applied";

const APPLY_SET: MetadataKey = MetadataKey::label("applyset.kubernetes.io/part-of");

pub struct Kubectl;

impl DeployTool for Kubectl {
    fn default_manager(&self) -> &'static str {
        KUBECTL
    }

    fn is_own_manager(&self, manager: &str) -> bool {
        [KUBECTL, CLIENT_SIDE_APPLY].contains(&manager)
    }

    fn has_tracking_metadata(&self, live: Value<'_>, manager: &str) -> bool {
        APPLY_SET.is_owned_by(live, manager)
    }

    fn read_release_id<'a>(&self, live: Value<'a>) -> ReleaseId<'a> {
        ReleaseId { name: APPLY_SET.get(live), namespace: None }
    }

    fn configure_release<'a>(&self, release: &mut Release<'a>, objects: &[ReleaseObject<'a>]) {
        // The label holds a hash that identifies the ApplySet, which the `release` option does not give.
        release.id.name = objects.iter().find_map(|object| APPLY_SET.get(object.live));
        let manager = release.writer.manager;
        let is_client_side = manager == CLIENT_SIDE_APPLY
            || objects.iter().any(|object| find_client_side_manager(object.live) == Some(manager));
        release.last_mode = Some(ApplyMode::from_server_side(!is_client_side));
    }

    fn configure_client(&self, client: &mut Client<'_>) {
        let Release { options, last_mode, .. } = client.release;
        let implies_server_side = options.force == Some(true)
            || !options.subresource.is_empty()
            || (options.preset.is_some() && client.manager != CLIENT_SIDE_APPLY);
        let mode = options.mode().or(last_mode.filter(|_| !implies_server_side)).unwrap_or(ApplyMode::ServerSide);
        set_mode(self, client, mode);
        if options.manager.is_none() && self.is_own_manager(client.manager) {
            client.manager = if client.is_server_side() { KUBECTL } else { CLIENT_SIDE_APPLY };
        }
    }

    fn get_server_side_manager<'a>(&self, client: &Client<'a>) -> &'a str {
        if client.manager == CLIENT_SIDE_APPLY { KUBECTL } else { client.manager }
    }

    fn precheck(&self, client: &Client<'_>) -> Precheck {
        let options = client.release.options;
        let is_enforced = options.enforce_namespace && options.preset.is_some();
        match get_text(client.object.manifest, "metadata.namespace").zip(options.namespace) {
            Some((own, flag)) if is_enforced && own != flag => Precheck::Reject(ToolRejection {
                message: format!(
                    "kubectl rejects the manifest: its namespace `{own}` does not match `--namespace={flag}`."
                ),
                is_adoption: false,
            }),
            _ => Precheck::Send,
        }
    }

    fn prepare<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, manifest: Value<'a>) -> PreparedManifest<'a> {
        let apply_set = client.release.id.name.filter(|_| client.release.options.prune != Some(false));
        APPLY_SET.set(target.server.arena, manifest, apply_set).into()
    }

    fn send<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a> {
        if client.is_server_side() {
            return apply(client, target, body, apply_server_side);
        }
        // kubectl requests strict field validation, so the API server rejects the fields that it would otherwise drop.
        let mut errors =
            typed::validate(target.server.arena, get_resource_type(target, body).root, body, DuplicateKeys::Allowed);
        errors.retain(ValidationError::is_unknown_field);
        if errors.is_empty() {
            return apply_with_annotation(client, target, body).into();
        }
        let mut error = reject_schema_mismatch("strict decoding error", body, &errors);
        error.code = if target.live.is_some() { 422 } else { 400 };
        Err(error).into()
    }

    fn takes_over(&self, _client: &Client<'_>, entry: &ManagedFieldsEntry<'_>) -> bool {
        owns_last_applied(entry, Operation::Update)
    }

    fn create_member_query<'a>(
        &self,
        name: &'a str,
        _release: &Release<'a>,
        _live_objects: &[Value<'a>],
    ) -> Option<MemberQuery<'a>> {
        Some(APPLY_SET.create_query(name))
    }

    fn get_prune_policy(&self, release: &Release<'_>, _object: &ReleaseObject<'_>) -> Option<PrunePolicy> {
        // `--applyset` requires `--prune`.
        release.options.prune.unwrap_or(release.id.name.is_some()).then_some(PrunePolicy::Delete)
    }
}

/// Returns the field manager that last applied `live` client-side, if it has not applied it server-side.
pub fn find_client_side_manager(live: Value<'_>) -> Option<&str> {
    let mut entries = list_entries(live);
    entries.find(|entry| !entry.is_apply && entry.owns(LAST_APPLIED_ANNOTATION)).map(|entry| entry.manager)
}

pub fn owns_last_applied(entry: &ManagedFieldsEntry<'_>, operation: Operation) -> bool {
    entry.operation == operation && entry.fields.contains(&LAST_APPLIED_PATH)
}

/// Sends `request` as `kubectl apply --server-side` does: it then migrates the object from client-side apply, and
/// applies again. kubectl only warns if a request after the first fails.
pub fn apply_server_side<'a>(
    server: &ApiServer<'a, '_>,
    live: Option<&LiveObject<'a>>,
    request: &Request<'a>,
) -> Response<'a> {
    let manager = if request.manager.is_empty() { KUBECTL } else { request.manager };
    let body = set_namespace(Target { server, live }, request.namespace, request.body);
    let request = Request { manager, body, ..*request };
    let mut written = server.write(live, &request)?;

    if manager == KUBECTL {
        let Some(saved) = save_last_applied(server, &written.live) else { return Ok(written) };
        written.live = saved;
    }
    let mut is_migrated = false;
    for entry in written.live.entries.iter().filter(|entry| owns_last_applied(entry, Operation::Update)) {
        if let Some(migrated) = upgrade_client_side_manager(server, &written.live, entry.name, manager) {
            (written.live, is_migrated) = (migrated, true);
        }
    }
    if is_migrated && let Ok(again) = server.write(Some(&written.live), &Request { subresource: "", ..request }) {
        (written.live, written.merged) = (again.live, again.merged);
    }
    Ok(WriteResult { changed: live.is_none_or(|live| live.differs_from(&written.live)), ..written })
}

/// Applies the last-applied-configuration annotation as [`KUBECTL_LAST_APPLIED`], unless it is absent or an applier
/// owns it. Returns `None` if that request fails.
fn save_last_applied<'a>(server: &ApiServer<'a, '_>, live: &LiveObject<'a>) -> Option<LiveObject<'a>> {
    let annotation = LAST_APPLIED_ANNOTATION.get(live.values);
    if annotation.is_none() || live.entries.iter().any(|entry| owns_last_applied(entry, Operation::Apply)) {
        return Some(*live);
    }
    let identity = ["apiVersion", "kind", "metadata.name", "metadata.namespace"]
        .iter()
        .fold(Json::EMPTY_MAP, |body, path| body.with_at(server.arena, path, live.values.at(path)));
    let body = LAST_APPLIED_ANNOTATION.set(server.arena, identity, annotation);
    let request = Request::new(Verb::Apply { force: false }, KUBECTL_LAST_APPLIED, body);
    server.write(Some(live), &request).ok().map(|written| written.live)
}
