//! Client-side apply: a patch that the client computes, and that the API server records as an Update.

use super::metadata::LAST_APPLIED_ANNOTATION;
use super::model::Client;
use super::requests::{Response, create, leave_unchanged, set_namespace, write};
use super::tool::Target;
use crate::apiserver::{LAST_APPLIED, LiveObject, Verb};
use crate::patch::{self, PatchType, Versions};
use crate::schema::SchemaSource;
use crate::syntax::parse_json;
use crate::value::{Arena, Escapes, Json, Value, write_json};

/// Applies `body` as `kubectl apply` does, with the last-applied-configuration annotation as the previous manifest.
pub fn apply_with_annotation<'a>(client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> Response<'a> {
    let arena = target.server.arena;
    let desired = add_last_applied(arena, set_namespace(target, client.namespace, body));
    let Some(live) = target.live else { return create(client, target, patch::remove_nulls(arena, desired)) };
    let versions = Versions { previous: read_last_applied(arena, live.values), desired, live: live.values };
    send_patch(client, target, live, create_three_way_patch(arena, live, versions))
}

/// Returns the manifest in the last-applied-configuration annotation of `live`, or null.
pub fn read_last_applied<'a>(arena: &'a Arena, live: Value<'a>) -> Value<'a> {
    LAST_APPLIED_ANNOTATION.get(live).and_then(|text| parse_json(arena, text)).unwrap_or_default()
}

/// Returns `manifest` with a copy of itself in the last-applied-configuration annotation.
pub fn add_last_applied<'a>(arena: &'a Arena, manifest: Value<'a>) -> Value<'a> {
    const ANNOTATIONS: &str = "metadata.annotations";
    let annotations = match manifest.at(ANNOTATIONS) {
        Json::Null => Json::EMPTY_MAP,
        annotations => annotations.edit_entries(arena, &mut |key, value| {
            (key != LAST_APPLIED).then_some(if value.is_null() { &Json::Str("") } else { value })
        }),
    };
    let manifest = manifest.with_at(arena, ANNOTATIONS, annotations);
    let text = write_json(manifest, Escapes::Go, 256) + "\n";
    LAST_APPLIED_ANNOTATION.set(arena, manifest, Some(arena.alloc_str(&text)))
}

/// Creates a strategic merge patch for a built-in kind, and a JSON merge patch for any other.
pub fn create_three_way_patch<'a>(
    arena: &'a Arena,
    live: &LiveObject<'a>,
    versions: Versions<'a>,
) -> (PatchType, Value<'a>) {
    match live.kind.origin {
        SchemaSource::Builtin(kind) => (PatchType::Strategic, patch::create_strategic_patch(arena, kind.id, versions)),
        _ => (PatchType::Merge, patch::create_merge_patch(arena, versions)),
    }
}

/// Sends `patch`, unless it is empty.
pub fn send_patch<'a>(
    client: &Client<'a>,
    target: Target<'_, 'a>,
    live: &LiveObject<'a>,
    (patch_type, patch): (PatchType, Value<'a>),
) -> Response<'a> {
    if patch.entries().is_empty() {
        Ok(leave_unchanged(live))
    } else {
        write(client, target, Verb::Patch(patch_type), patch)
    }
}
