//! Converts between Kubernetes' JSON and the objects of `@kubernetes/client-node`, the official JavaScript client.
//!
//! The client renames fields that are not JavaScript identifiers, and parses times into `Date`s, which serialize with
//! milliseconds. Only declared fields of built-in types are converted, so a user's own key is never renamed.

use crate::fieldpath::PathElement;
use crate::schema::builtin::{self, BuiltinId, GoType};
use crate::syntax::parse_json;
use crate::value::{Arena, Json, Value, to_json};
use memchr::memmem;
use serde::Serialize;

/// The kinds that have a renamed field.
const KINDS_WITH_RENAMED_FIELDS: [&str; 4] =
    ["CustomResourceDefinition", "LimitRange", "NetworkPolicy", "ResourceSlice"];
/// The client prefixes these field names with `_`.
const RESERVED_WORDS: [&str; 5] = ["continue", "default", "enum", "from", "int"];
/// JSON that has none of these needs no conversion.
const CLIENT_MARKERS: [&str; 3] = [".000Z\"", "\"_", "x_kubernetes_"];

/// Returns the client's name for the field `name`, if it differs.
fn to_client_name(name: &str) -> Option<String> {
    if RESERVED_WORDS.contains(&name) {
        return Some(format!("_{name}"));
    }
    name.contains(['$', '-']).then(|| name.trim_start_matches('$').replace('-', "_"))
}

/// Returns the type of `object`'s kind, if that is built in.
fn find_root_type(object: Value<'_>) -> Option<BuiltinId> {
    builtin::kind(object.field("apiVersion").text(), object.field("kind").text()).map(|kind| kind.id)
}

/// Returns `json`, an object or a list of objects, with Kubernetes' field names; `None` if it needs no conversion.
///
/// If `is_live`, times also get the format that the server sent. A manifest's times stay as the client would send them.
pub fn from_client_json(json: &str, is_live: bool) -> Option<String> {
    CLIENT_MARKERS.iter().find(|marker| memmem::find(json.as_bytes(), marker.as_bytes()).is_some())?;
    let arena = &Arena::new();
    let original = parse_json(arena, json)?;
    let converted = ClientConverter { arena, is_live }.convert_document(original, original);
    (!converted.shallow_eq(original)).then(|| to_json(converted))
}

#[derive(Clone, Copy)]
struct ClientConverter<'a> {
    arena: &'a Arena,
    is_live: bool,
}

impl<'a> ClientConverter<'a> {
    /// The items of a typed List have no kind, so `list` supplies it.
    fn convert_document(self, document: Value<'a>, list: Value<'a>) -> Value<'a> {
        let Self { arena, .. } = self;
        let convert_items =
            |items: Value<'a>| items.edit_items(arena, &mut |it| Some(self.convert_document(it, document)));
        if document.is_list() {
            return convert_items(document);
        }
        if document.field("kind").text().ends_with("List") && document.field("items").is_list() {
            return document.with(arena, "items", convert_items(document.field("items")));
        }
        let item_kind = list.field("kind").text().trim_end_matches("List");
        let item_type = || builtin::kind(list.field("apiVersion").text(), item_kind).map(|kind| kind.id);
        match (find_root_type(document).or_else(item_type), document.get("metadata")) {
            (Some(id), _) => self.convert_value(id, document),
            (None, Some(metadata)) => {
                document.with(arena, "metadata", self.convert_value(BuiltinId::from_expression("ObjectMeta"), metadata))
            }
            (None, None) => document,
        }
    }

    fn convert_value(self, id: BuiltinId, value: Value<'a>) -> Value<'a> {
        let Self { arena, is_live } = self;
        match (id.get().form, value) {
            (GoType::Time, Json::Str(time)) if is_live && let Some(seconds) = time.strip_suffix(".000Z") => {
                Json::string(arena, &format!("{seconds}Z"))
            }
            (GoType::List(item), _) => value.edit_items(arena, &mut |it| Some(self.convert_value(item, it))),
            (GoType::Map(entry), _) => value.edit_entries(arena, &mut |_, it| Some(self.convert_value(entry, it))),
            (GoType::Schema, Json::Map(_)) => self.convert_struct(builtin::json_schema_props(), value),
            (GoType::Struct, Json::Map(_)) => self.convert_struct(id, value),
            _ => value,
        }
    }

    fn convert_struct(self, id: BuiltinId, value: Value<'a>) -> Value<'a> {
        let (arena, ty) = (self.arena, id.get());
        let mut renamed = value;
        for &(key, child) in value.entries().iter().filter(|entry| ty.field(entry.0).is_none()) {
            if let Some(field) = ty.fields.iter().find(|field| to_client_name(field.name).as_deref() == Some(key)) {
                renamed = renamed.without(arena, key).with(arena, field.name, child);
            }
        }
        renamed.edit_entries(arena, &mut |key, it| {
            Some(ty.field(key).map_or(it, |field| self.convert_value(field.id, it)))
        })
    }
}

/// A field of an object that the client knows by another name.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RenamedField {
    /// The keys and indexes that lead to the map that has the field.
    parent: Vec<String>,
    name: &'static str,
    client_name: String,
}

pub fn has_renamed_fields(kind: &str) -> bool {
    KINDS_WITH_RENAMED_FIELDS.contains(&kind)
}

/// Returns the fields of the object `json` that the client renames, children before their parents.
pub fn find_renamed_fields(json: &str) -> Vec<RenamedField> {
    let (arena, mut fields) = (&Arena::new(), Vec::new());
    if let Some(object) = parse_json(arena, json)
        && let Some(id) = find_root_type(object)
    {
        collect_renamed_fields(id, object, &mut Vec::new(), &mut fields);
    }
    fields
}

/// The client passes the schemas under `items` and `additionalProperties` through, so those keep Kubernetes' names.
fn collect_renamed_fields<'a>(
    id: BuiltinId,
    value: Value<'a>,
    path: &mut Vec<PathElement<'a>>,
    fields: &mut Vec<RenamedField>,
) {
    let mut visit_child = |element, id, child: Value<'a>, fields: &mut Vec<RenamedField>| {
        if child.is_map() || child.is_list() {
            path.push(element);
            collect_renamed_fields(id, child, path, fields);
            path.pop();
        }
    };
    match id.get().form {
        GoType::List(item) => {
            (0..).zip(value.items()).for_each(|(index, it)| visit_child(PathElement::Index(index), item, it, fields))
        }
        GoType::Map(entry) => {
            value.entries().iter().for_each(|&(key, it)| visit_child(PathElement::Field(key), entry, it, fields))
        }
        GoType::Struct => {
            let mut renamed = Vec::new();
            for &(key, child) in value.entries() {
                let Some(field) = id.get().field(key) else { continue };
                visit_child(PathElement::Field(key), field.id, child, fields);
                renamed.extend(to_client_name(key).map(|client_name| (field.name, client_name)));
            }
            let to_key = |element: &PathElement<'_>| match *element {
                PathElement::Index(index) => index.to_string(),
                PathElement::Field(name) => name.to_owned(),
                _ => unreachable!("the path has only fields and indexes"),
            };
            for (name, client_name) in renamed {
                fields.push(RenamedField { parent: path.iter().map(to_key).collect(), name, client_name });
            }
        }
        _ => {}
    }
}

/// Returns the `apiVersion` and kind of the client's model class `class_name`, such as `V1Deployment` or `CoreV1Event`.
pub fn find_model_type(class_name: &str) -> Option<[&'static str; 2]> {
    let is_model = |&(api_version, kind): &(&str, &str)| {
        let Some(prefix) = class_name.strip_suffix(kind).map(str::to_ascii_lowercase) else { return false };
        let (group, version) = api_version.split_once('/').unwrap_or(("core", api_version));
        prefix.strip_suffix(version).is_some_and(|qualifier| group.starts_with(qualifier))
    };
    builtin::list_kinds().find(is_model).map(|(api_version, kind)| [api_version, kind])
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    fn reaches_renamed_field(id: BuiltinId, visited: &mut Vec<BuiltinId>) -> bool {
        if visited.contains(&id) {
            return false;
        }
        visited.push(id);
        match id.get().form {
            GoType::List(inner) | GoType::Map(inner) => reaches_renamed_field(inner, visited),
            _ => id
                .get()
                .fields
                .iter()
                .any(|it| to_client_name(it.name).is_some() || reaches_renamed_field(it.id, visited)),
        }
    }

    #[test]
    fn lists_every_kind_with_a_renamed_field() {
        let has_renamed_field = |&(api_version, kind): &(&str, &str)| {
            reaches_renamed_field(builtin::kind(api_version, kind).unwrap().id, &mut Vec::new())
        };
        let kinds: BTreeSet<_> = builtin::list_kinds().filter(has_renamed_field).map(|(_, kind)| kind).collect();
        assert_eq!(kinds, KINDS_WITH_RENAMED_FIELDS.into());
    }

    #[test]
    fn finds_the_type_of_a_model_class() {
        let classes = ["V1Pod", "V2HorizontalPodAutoscaler", "CoreV1Event", "EventsV1Event", "V1PodSpec", "Object"];
        let api_versions = classes.map(|class| find_model_type(class).map(|[api_version, _]| api_version));
        assert_eq!(
            api_versions,
            [Some("v1"), Some("autoscaling/v2"), Some("v1"), Some("events.k8s.io/v1"), None, None]
        );
    }
}
