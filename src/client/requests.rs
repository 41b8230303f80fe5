//! The requests that several deploy tools make.

use super::model::{ApplyResult, Client, Recreation};
use super::tool::Target;
use crate::apiserver::{ApiServer, KUBECTL, LiveObject, Request, StatusError, Verb, WriteResult};
use crate::schema::ResourceType;
use crate::scheme::Subresource;
use crate::value::{Json, Value};

pub type Response<'a> = Result<WriteResult<'a>, StatusError<'a>>;

/// Sends a request, with any further requests that a client makes around it.
pub type SendFn = for<'a> fn(&ApiServer<'a, '_>, Option<&LiveObject<'a>>, &Request<'a>) -> Response<'a>;

/// The [`SendFn`] that sends `request` and nothing else.
pub fn send_request<'a>(
    server: &ApiServer<'a, '_>,
    live: Option<&LiveObject<'a>>,
    request: &Request<'a>,
) -> Response<'a> {
    server.write(live, request)
}

fn create_request<'a>(client: &Client<'a>, verb: Verb, body: Value<'a>) -> Request<'a> {
    let Client { subresource, namespace, .. } = *client;
    Request { subresource, namespace, ..Request::new(verb, client.manager, body) }
}

pub fn write<'a>(client: &Client<'a>, target: Target<'_, 'a>, verb: Verb, body: Value<'a>) -> Response<'a> {
    target.server.write(target.live, &create_request(client, verb, body))
}

/// Applies `body` server-side through `send`.
pub fn apply<'a>(client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>, send: SendFn) -> ApplyResult<'a> {
    let send_apply = |force| send(target.server, target.live, &create_request(client, Verb::Apply { force }, body));
    let forced = send_apply(true);
    // The fields that a forced apply takes are the conflicts of an unforced one, except that the API server allows
    // `kubectl` some conflicts and reports those of `scale` under other paths.
    let conflicts = match &forced {
        _ if client.force || target.live.is_none() => Vec::new(),
        Ok(written)
            if client.subresource != Subresource::Scale && (written.taken.is_empty() || client.manager != KUBECTL) =>
        {
            written.taken.clone()
        }
        _ => send_apply(false).err().map(|error| error.conflicts).unwrap_or_default(),
    };
    ApplyResult { conflicts, forced, recreation: None }
}

/// Creates the object with a POST.
pub fn create<'a>(client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> Response<'a> {
    let body = body.with_at(target.server.arena, "metadata.resourceVersion", &Json::Null);
    write(client, target.with_live(None), Verb::Update, body)
}

/// Replaces the object with a PUT at its current resourceVersion, or creates it.
pub fn replace<'a>(client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> Response<'a> {
    const RESOURCE_VERSION: &str = "metadata.resourceVersion";
    let Some(live) = target.live else { return create(client, target, body) };
    let versioned = body.with_at(target.server.arena, RESOURCE_VERSION, live.values.at(RESOURCE_VERSION));
    write(client, target, Verb::Update, if body.at(RESOURCE_VERSION).is_null() { versioned } else { body })
}

/// Deletes the object for `cause`, if it exists, and then calls `create` with a target that has no live object.
pub fn recreate<'a>(
    target: Target<'_, 'a>,
    cause: Recreation<'a>,
    create: impl FnOnce(Target<'_, 'a>) -> ApplyResult<'a>,
) -> ApplyResult<'a> {
    ApplyResult { recreation: target.live.map(|_| cause), ..create(target.with_live(None)) }
}

/// The result of sending no request.
pub fn leave_unchanged<'a>(live: &LiveObject<'a>) -> WriteResult<'a> {
    WriteResult { live: *live, merged: live.values, taken: Vec::new(), overlay: None, changed: false }
}

/// Returns true for status 409 (Conflict) and 422 (Invalid), after which a forced deploy recreates the object.
pub fn is_invalid_or_conflict(error: &StatusError<'_>) -> bool {
    matches!(error.code, 409 | 422)
}

pub fn get_resource_type<'a>(target: Target<'_, 'a>, body: Value<'a>) -> &'a ResourceType<'a> {
    target.live.map_or_else(|| target.server.catalog.resolve_manifest_kind(target.server.arena, body), |live| live.kind)
}

/// Sets `metadata.namespace` of `body` as kubectl's resource builder does, and removes it from a cluster-scoped kind.
pub fn set_namespace<'a>(target: Target<'_, 'a>, default_namespace: &'a str, body: Value<'a>) -> Value<'a> {
    const NAMESPACE: &str = "metadata.namespace";
    let arena = target.server.arena;
    let default = target.live.map_or(Json::from_str(arena, default_namespace), |live| live.values.at(NAMESPACE));
    let is_namespaced = get_resource_type(target, body).namespaced() != Some(false);
    let namespace = [body.at(NAMESPACE), default].into_iter().find(|name| is_namespaced && !name.text().is_empty());
    body.with_at(arena, NAMESPACE, namespace.unwrap_or_default())
}
