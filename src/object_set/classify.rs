//! Distinguishes manifests from live objects, patches, templates, schemas and other YAML.

use super::snapshot::is_snapshot_header;
use super::source_file::{Document, SourceFile};
use crate::error::{Error, ErrorCode, Input};
use crate::input::create_arena;
use crate::registry;
use crate::schema::{Catalog, ResourceType, SchemaSource, Schemas, is_crd, is_openapi};
use crate::value::{Arena, MapEntry, Value};
use serde::Serialize;

/// The longest template action that is searched for Helm's built-in objects.
const MAX_ACTION_BYTES: usize = 200;

/// What a document is. A file has the first type in this list that one of its documents has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DocumentType {
    /// The header that `fieldlens snapshot` writes before the live objects.
    Snapshot,
    /// An object that was read from a cluster: it has managedFields, or both a UID and a resource version.
    LiveObject,
    /// An unrendered template, such as a file of a Helm chart.
    Template,
    /// An object to apply.
    Manifest,
    /// A part of an object: it has a strategic merge patch directive, or lacks a field that its kind requires.
    Patch,
    /// A CustomResourceDefinition, whether live or not.
    Crd,
    /// An OpenAPI document of a cluster.
    OpenApi,
    /// Text that mentions `apiVersion` and `kind`, and cannot be parsed.
    Invalid,
    /// Anything that is never sent to a cluster, such as `Chart.yaml`, a values file or a Kustomization.
    Other,
}

/// Returns the type of `file`, which need not be valid YAML.
pub fn classify(schemas: &Schemas, file: &SourceFile) -> DocumentType {
    let (arena, text) = (&create_arena(file.text().len()), file.text());
    match file.parse_objects(arena, Input::Desired) {
        Ok(parsed) => {
            let types = parsed.documents().map(|document| classify_document(arena, schemas.catalog(), document));
            types.min().unwrap_or(DocumentType::Other)
        }
        Err(error) if error.code == ErrorCode::Syntax && is_template(text) => DocumentType::Template,
        Err(_) if mentions_object_type(text) => DocumentType::Invalid,
        Err(_) => DocumentType::Other,
    }
}

/// Returns true if `text`, which cannot be parsed, has template syntax and is not the output of a server.
fn is_template(text: &str) -> bool {
    (text.contains("{{") || text.contains("{%")) && !text.contains("managedFields")
}

/// Returns true if parsing `file` failed with `error` only because it is other YAML, such as a list of strings.
pub fn is_other_yaml_error(file: &SourceFile, error: &Error) -> bool {
    error.code == ErrorCode::NotAnObject && !mentions_object_type(file.text())
}

fn mentions_object_type(text: &str) -> bool {
    text.contains("apiVersion") && text.contains("kind")
}

pub fn classify_document<'a>(arena: &'a Arena, catalog: Catalog<'a>, document: Document<'a>) -> DocumentType {
    let value = document.node.value;
    if is_snapshot_header(value) {
        DocumentType::Snapshot
    } else if is_crd(value) {
        DocumentType::Crd
    } else if is_openapi(value) {
        DocumentType::OpenApi
    } else if !resembles_object(value) || is_kustomize_config(value) {
        DocumentType::Other
    } else if is_live_object(value) {
        DocumentType::LiveObject
    } else if has_helm_action(document.node.span().unwrap_or_default().of(document.source_text())) {
        DocumentType::Template
    } else if is_partial(catalog.resolve_manifest_kind(arena, value), value) {
        DocumentType::Patch
    } else {
        DocumentType::Manifest
    }
}

/// Returns true if `value` has at least two of `apiVersion`, `kind` and `metadata`, or has `metadata.name`.
pub fn resembles_object(value: Value<'_>) -> bool {
    let field_count = ["apiVersion", "kind", "metadata"].iter().filter(|key| value.get(key).is_some()).count();
    field_count >= 2 || !value.at("metadata.name").is_null()
}

pub fn is_kustomize_config(value: Value<'_>) -> bool {
    value.field("apiVersion").text().starts_with("kustomize.config.k8s.io/")
}

fn is_live_object(value: Value<'_>) -> bool {
    let metadata = value.field("metadata");
    let has_field = |key| !metadata.field(key).is_null();
    has_field("managedFields") || (has_field("uid") && has_field("resourceVersion"))
}

/// Returns true if `text` uses Helm's objects or functions. Other `{{ }}` are common in values, as in alerting rules.
fn has_helm_action(text: &str) -> bool {
    text.split("{{").skip(1).any(|rest| {
        let rest = &rest[..rest.floor_char_boundary(MAX_ACTION_BYTES)];
        let action = rest.split(['}', '\n']).next().unwrap_or_default().trim_start_matches(['-', ' ']);
        action.starts_with("include ")
            || (action.starts_with("template ") && action.contains(['|', '-']))
            || [".Values", ".Release", ".Chart"].iter().any(|object| action.contains(object))
    })
}

/// Returns true if `manifest` has a strategic merge patch directive, or lacks what every object of `kind` has.
pub fn is_partial(kind: &ResourceType<'_>, manifest: Value<'_>) -> bool {
    let lacks_required_fields = match kind.origin {
        SchemaSource::Builtin(_) => registry::is_partial(kind, manifest),
        SchemaSource::Custom(custom) => {
            lacks_required_field(custom.schema, manifest)
                || lacks_required_field(custom.schema.at("properties.spec"), manifest.field("spec"))
        }
        SchemaSource::Unknown => false,
    };
    lacks_required_fields || has_patch_directive(manifest)
}

/// Returns true if `key` is a directive of a strategic merge patch.
pub fn is_patch_directive(key: &str) -> bool {
    matches!(key, "$patch" | "$retainKeys")
        || key.starts_with("$setElementOrder/")
        || key.starts_with("$deleteFromPrimitiveList/")
}

/// The keys inside a schema are names of properties, which are no directives.
fn has_patch_directive(value: Value<'_>) -> bool {
    let is_or_has_directive =
        |&(key, child): &MapEntry| is_patch_directive(key) || key != "openAPIV3Schema" && has_patch_directive(child);
    value.entries().iter().any(is_or_has_directive) || value.items().iter().any(|&item| has_patch_directive(item))
}

fn lacks_required_field(schema: Value<'_>, value: Value<'_>) -> bool {
    let has_default = |name| schema.field("properties").field(name).get("default").is_some();
    schema.field("required").items().iter().any(|name| value.get(name.text()).is_none() && !has_default(name.text()))
}
