//! The kinds that a CustomResourceDefinition declares.

use super::json_schema::TableBuilder;
use super::kind::CustomKind;
use super::model::Type;
use super::structural::Structural;
use crate::error::{Error, ErrorCode, Result};
use crate::syntax::MAX_DEPTH;
use crate::value::{Arena, MapEntry, Value};

pub const CRD_KIND: &str = "CustomResourceDefinition";

pub fn is_crd(object: Value<'_>) -> bool {
    object.field("kind").text() == CRD_KIND && object.field("apiVersion").text().starts_with("apiextensions.k8s.io/")
}

pub fn load<'a>(arena: &'a Arena, crd: Value<'a>, kinds: &mut Vec<CustomKind<'a>>) -> Result<()> {
    let spec = crd.field("spec");
    let (group, name, versions) = (spec.field("group").text(), spec.at("names.kind").text(), spec.field("versions"));
    let create_error = |missing_field: &str| {
        let message = format!("the CustomResourceDefinition {} has no {missing_field}", crd.at("metadata.name").text());
        Err(Error::new(ErrorCode::Schema, message))
    };
    if group.is_empty() || name.is_empty() || versions.items().is_empty() {
        return create_error("spec.group, spec.names.kind or spec.versions");
    }
    if !versions.items().iter().all(|version| version.at("schema.openAPIV3Schema").is_map()) {
        return create_error("schema.openAPIV3Schema in each version, as apiextensions.k8s.io/v1 requires");
    }
    // A write to `scale` creates a nested map for each segment of these paths.
    let is_too_deep = |(_, path): &MapEntry| path.text().bytes().filter(|&byte| byte == b'.').count() > MAX_DEPTH;
    if versions.items().iter().any(|version| version.at("subresources.scale").entries().iter().any(is_too_deep)) {
        return Err(Error::new(ErrorCode::Limit, "a path of the scale subresource exceeds the maximum nesting depth"));
    }
    // A newer copy of the CRD may have fewer versions.
    kinds.retain(|kind| kind.name != name || super::parse_group(kind.api_version) != group);
    for version in versions.items() {
        let schema = version.at("schema.openAPIV3Schema");
        let mut builder = TableBuilder::new(arena, &[]);
        let root = builder.add_resource(schema);
        kinds.push(CustomKind {
            api_version: arena.alloc_str(&format!("{group}/{}", version.field("name").text())),
            name,
            root: Type::new(root, builder.finish()),
            schema,
            structural: Structural::compile(arena, schema),
            namespaced: spec.field("scope").text() != "Cluster",
            has_status: version.at("subresources.status").is_map(),
            scale: version.at("subresources.scale"),
            crd,
        });
    }
    Ok(())
}
