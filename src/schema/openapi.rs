//! The kinds that a cluster's OpenAPI v2 or v3 document describes.

use super::json_schema::TableBuilder;
use super::kind::CustomKind;
use super::model::Type;
use super::structural::Structural;
use super::type_id::TypeId;
use crate::value::{Arena, Json, Value};

const GROUP_VERSION_KIND: &str = "x-kubernetes-group-version-kind";

fn get_named_schemas(document: Value<'_>) -> Value<'_> {
    document.get("definitions").unwrap_or(document.at("components.schemas"))
}

pub fn is_openapi(document: Value<'_>) -> bool {
    get_named_schemas(document).is_map()
}

pub fn load<'a>(arena: &'a Arena, document: Value<'a>, kinds: &mut Vec<CustomKind<'a>>) {
    let named = get_named_schemas(document).entries();
    let table = TableBuilder::new(arena, named).finish();
    let paths = document.field("paths");
    // The endpoint of a single object shows the kind's scope and its subresources.
    let endpoints = (paths.entries().iter())
        .filter(|(path, _)| path.ends_with("/{name}"))
        .map(|&(path, operations)| (operations.field("patch").field(GROUP_VERSION_KIND), path))
        .collect::<Vec<_>>();
    for (index, &(_, schema)) in named.iter().enumerate() {
        for &group_version_kind in schema.field(GROUP_VERSION_KIND).items() {
            let endpoint =
                endpoints.iter().find(|endpoint| endpoint.0 == group_version_kind).map(|endpoint| endpoint.1);
            let api_version =
                format!("{}/{}", group_version_kind.field("group").text(), group_version_kind.field("version").text());
            let has_status = match endpoint {
                Some(path) => paths.get(&format!("{path}/status")).is_some(),
                None => schema.at("properties.status").is_map(),
            };
            kinds.push(CustomKind {
                api_version: arena.alloc_str(api_version.trim_start_matches('/')),
                name: group_version_kind.field("kind").text(),
                root: Type::new(TypeId::Local(index as u32), table),
                schema,
                structural: Structural::compile(arena, schema),
                namespaced: endpoint.is_none_or(|path| path.contains("{namespace}")),
                has_status,
                scale: &Json::Null,
                crd: &Json::Null,
            });
        }
    }
}
