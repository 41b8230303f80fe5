//! What the server does for the manager `kubectl`, so that people can move between client-side and server-side apply.

use crate::fieldpath::{FieldSet, PathElement};
use crate::merge::ManagedFieldsEntry;
use crate::scheme::RequestContext;
use crate::syntax::parse_json;
use crate::typed::{self, DuplicateKeys};
use crate::value::{Arena, Escapes, Json, Value, write_json};

pub const KUBECTL: &str = "kubectl";
pub const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub const LAST_APPLIED_PATH: [PathElement; 3] =
    [PathElement::Field("metadata"), PathElement::Field("annotations"), PathElement::Field(LAST_APPLIED)];

const ANNOTATIONS: &str = "metadata.annotations";
const MAX_ANNOTATION_BYTES: usize = 256 * 1024;

pub fn get_annotation(object: Value<'_>) -> Value<'_> {
    object.at(ANNOTATIONS).field(LAST_APPLIED)
}

/// Returns `conflicts` without the fields that `manager` may take without force. Only `kubectl` may, and only those
/// whose value in `live` equals their value in the last-applied-configuration annotation.
pub fn remove_allowed_conflicts<'a>(
    context: &RequestContext<'a, '_>,
    manager: &str,
    live: Value<'a>,
    conflicts: &[ManagedFieldsEntry<'a>],
) -> Vec<ManagedFieldsEntry<'a>> {
    let allowed_fields =
        if manager == KUBECTL { find_unchanged_fields(context, live).unwrap_or_default() } else { FieldSet::EMPTY };
    let remaining_conflicts = conflicts
        .iter()
        .map(|entry| ManagedFieldsEntry { fields: entry.fields.difference(context.arena, allowed_fields), ..*entry });
    remaining_conflicts.filter(|entry| !entry.fields.is_empty()).collect()
}

fn find_unchanged_fields<'a>(context: &RequestContext<'a, '_>, live: Value<'a>) -> Option<FieldSet<'a>> {
    let (arena, kind) = (context.arena, context.kind);
    let applied = parse_json(arena, get_annotation(live).text())?;
    let matches_schema = |value| typed::validate(arena, kind.root, value, DuplicateKeys::Rejected).is_empty();
    let names_this_type =
        applied.field("apiVersion").text() == kind.api_version && !applied.field("kind").text().is_empty();
    (names_this_type && matches_schema(applied) && matches_schema(live)).then(|| {
        let comparison = typed::compare(arena, kind.root, applied, live);
        let differing = comparison.written(arena).union(arena, comparison.removed);
        typed::to_field_set(arena, kind.root, applied).difference(arena, differing)
    })
}

/// Rewrites an annotation that is there to what `kubectl` just applied, without changing who owns it.
pub fn update_last_applied<'a>(arena: &'a Arena, manager: &str, object: Value<'a>, body: Value<'a>) -> Value<'a> {
    if manager != KUBECTL || get_annotation(object).text().is_empty() {
        return object;
    }
    let sent = body
        .at(ANNOTATIONS)
        .without(arena, LAST_APPLIED)
        .edit_entries(arena, &mut |_, value| Some(Json::from_str(arena, value.text())));
    let text = write_json(body.with_at(arena, ANNOTATIONS, sent), Escapes::Go, 64) + "\n";
    let annotations = object.at(ANNOTATIONS).with(arena, LAST_APPLIED, Json::string(arena, &text));
    let bytes: usize = annotations.entries().iter().map(|(key, value)| key.len() + value.text().len()).sum();
    let annotations = if bytes > MAX_ANNOTATION_BYTES { annotations.without(arena, LAST_APPLIED) } else { annotations };
    object.with_at(arena, ANNOTATIONS, if annotations.entries().is_empty() { &Json::Null } else { annotations })
}
