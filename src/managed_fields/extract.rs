//! Builds the apply configuration of a field manager from a live object.

use crate::apiserver::LiveObject;
use crate::fieldpath::{FieldSet, PathElement};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::redaction::is_secret;
use crate::registry::{Conversion, Endpoint};
use crate::schema::builtin::{self, GoType};
use crate::schema::{ResourceType, Shape, Type, TypeId};
use crate::scheme::Subresource;
use crate::typed::{self, item_element};
use crate::value::{Arena, Json, Value};
use base64::Engine;

/// Returns the request body for `endpoint` that has the fields of `entries` with their live values.
pub fn extract_configuration<'a>(
    endpoint: &dyn Endpoint<'a>,
    live: &LiveObject<'a>,
    entries: &[ManagedFieldsEntry<'a>],
) -> Value<'a> {
    let arena = endpoint.context().arena;
    let fields = FieldSet::union_of(arena, &entries.iter().map(|entry| entry.fields).collect::<Vec<_>>());
    let mut kind = live.kind;
    let has_apply_entry = entries.iter().any(|entry| entry.operation == Operation::Apply);
    let extract_owned_values = |kind: &'a ResourceType<'a>, object| {
        let fields = typed::reconcile(arena, kind.root, fields);
        let object = if is_secret(object) { restore_string_data(arena, object, fields) } else { object };
        let object = if has_apply_entry { restore_zero_values(arena, kind.root, object, fields) } else { object };
        typed::extract(arena, kind.root, object, fields)
    };
    let mut body = extract_owned_values(kind, live.values);
    if endpoint.context().subresource == Subresource::Scale {
        let paths = endpoint.get_scale_paths(kind.api_version).filter(|_| !entries.is_empty());
        let replicas = paths.map_or(&Json::Null, |paths| live.values.at(paths.spec_replicas));
        body = Json::EMPTY_MAP.with_at(arena, "spec.replicas", replicas);
        kind = arena.alloc(ResourceType { api_version: "autoscaling/v1", name: "Scale", ..*kind });
    } else if let [entry] = entries
        && entry.api_version != kind.api_version
        && let Conversion::Converted(own_kind, values) = endpoint.convert(kind, live.values, entry.api_version)
    {
        // Only where the manager's version has other paths does the configuration need to be at that version.
        let own_body = extract_owned_values(own_kind, values);
        if own_body != body {
            (kind, body) = (own_kind, own_body);
        }
    }
    let body = body.with_text(arena, "apiVersion", kind.api_version).with_text(arena, "kind", kind.name);
    ["metadata.name", "metadata.namespace"]
        .into_iter()
        .fold(body, |body, path| body.with_at(arena, path, live.values.at(path)))
}

/// The API server stores `stringData` in `data`, but the manager owns the path that it sent.
fn restore_string_data<'a>(arena: &'a Arena, secret: Value<'a>, fields: FieldSet<'a>) -> Value<'a> {
    let sent = fields.with_prefix(PathElement::Field("stringData"));
    let texts = secret.field("data").edit_entries(arena, &mut |key, encoded| {
        sent.find(PathElement::Field(key))?;
        let bytes = base64::prelude::BASE64_STANDARD.decode(encoded.text()).ok()?;
        Some(Json::string(arena, std::str::from_utf8(&bytes).ok()?))
    });
    if texts.entries().is_empty() { secret } else { secret.with(arena, "stringData", texts) }
}

/// Adds the fields that are owned but not stored, since an apply that omits them releases their ownership.
fn restore_zero_values<'a>(arena: &'a Arena, ty: Type<'a>, value: Value<'a>, fields: FieldSet<'a>) -> Value<'a> {
    match (ty.shape(value), value) {
        (shape, _) if fields.is_empty() || shape.is_leaf() => value,
        (Shape::List(list), Json::List(_)) => value.edit_items(arena, &mut |item| {
            let inside =
                item_element(arena, list.identity, item).map_or(FieldSet::EMPTY, |element| fields.with_prefix(element));
            Some(restore_zero_values(arena, ty.item(), item, inside))
        }),
        (_, Json::Map(_)) => {
            let mut rest = fields;
            let filled = value.edit_entries(arena, &mut |key, child| match rest.advance_to(&PathElement::Field(key)) {
                Some(node) if !node.children.is_empty() => {
                    Some(restore_zero_values(arena, ty.field(key), child, node.children))
                }
                // Only null claims a keyed list or a set as such, and it leaves the items be.
                Some(_) if !child.items().is_empty() && !ty.field(key).shape(child).is_leaf() => Some(&Json::Null),
                _ => Some(child),
            });
            let absent = fields.nodes().iter().filter_map(|node| match node.element {
                PathElement::Field(name) if node.member && value.get(name).is_none() => {
                    Some((name, get_zero_value(ty, value, name)?))
                }
                _ => None,
            });
            let absent = absent.collect::<Vec<_>>();
            if absent.is_empty() { filled } else { Json::map(arena, &[filled.entries(), &absent].concat()) }
        }
        _ => value,
    }
}

/// Returns the zero value that gives a manager ownership of field `name` and that `omitempty` then drops. A map entry
/// has none, unless pruning has emptied the map of a custom resource.
fn get_zero_value(parent: Type<'_>, siblings: Value<'_>, name: &str) -> Option<Value<'static>> {
    let was_pruned = siblings.entries().is_empty() && !matches!(parent.id(), TypeId::Builtin(_));
    let (ty, _) = parent.lookup(name).filter(|&(_, declared)| declared || was_pruned)?;
    let form = builtin::field(parent.id(), name).filter(|field| !field.pointer).map(|field| field.id.get().form);
    Some(match form {
        Some(GoType::Bool) => &Json::Bool(false),
        Some(GoType::Int32 | GoType::Int64) => &Json::Int(0),
        Some(GoType::String | GoType::Bytes) => &Json::Str(""),
        Some(GoType::Map(_)) => Json::EMPTY_MAP,
        Some(GoType::List(_)) if ty.shape(&Json::Null).is_leaf() => &Json::List(&[]),
        _ => &Json::Null,
    })
}
