//! Reduces a dump to the objects that a diff of some manifests depends on, so that the dump can be streamed.

use super::crds::get_defined_kind;
use super::key::{ObjectKey, ObjectRef};
use super::listing::{depends_on_enclosing_document, get_indentation};
use super::snapshot::is_snapshot_header;
use super::source_file::{Document, SourceFile};
use crate::error::{Input, Result};
use crate::input::create_arena;
use crate::schema::is_crd;
use crate::source::Position;
use crate::syntax::Piece;
use crate::value::{Arena, Json, Value, to_json};
use std::collections::HashSet;

/// The labels and annotations by which deploy tools recognize the members of a release.
const TRACKING_KEYS: [&str; 5] = [
    "meta.helm.sh/release-name",
    "argocd.argoproj.io/tracking-id",
    "app.kubernetes.io/instance",
    "kustomize.toolkit.fluxcd.io/name",
    "applyset.kubernetes.io/part-of",
];
/// A longer annotation is data, such as the last applied configuration, and not a tracking annotation or a policy.
const MAX_ANNOTATION_BYTES: usize = 1024;

/// Returns the parts of the live `file` that [`diff_files`](crate::diff_files) needs for `manifests`.
///
/// These are the objects with the kind and name of a manifest, the CRDs of those kinds, and the metadata of objects
/// that may be other members of the release. Ranges in the returned files are those of `file`.
pub fn select_objects(file: &SourceFile, manifests: &[ObjectRef]) -> Result<Vec<SourceFile>> {
    let arena = &create_arena(file.text().len());
    let keys = || manifests.iter().map(ObjectRef::to_key);
    let names: HashSet<_> = keys().map(|key| (key.kind, key.name)).collect();
    let kinds: HashSet<_> = keys().map(|key| (key.group, key.kind)).collect();
    // The subject of a Scale has another kind.
    let is_requested = |key: ObjectKey| names.contains(&(key.kind, key.name)) || names.contains(&("Scale", key.name));

    let (mut selected, mut member_metadata) = (Vec::new(), String::new());
    let create_file = |piece| SourceFile::from_content(file.name().map(str::to_owned), Ok(piece));
    let parsed = file.parse_objects(arena, Input::Live)?;
    for document in parsed.documents() {
        let (value, key) = (document.node.value, ObjectKey::from_object(document.node.value));
        let is_schema = is_crd(value) && kinds.contains(&get_defined_kind(value));
        if is_requested(key) || is_schema || is_snapshot_header(value) || key.kind.is_empty() {
            selected.push(match cut_out(document) {
                Some(piece) => create_file(piece),
                None => create_file(to_json(value).into()).without_ranges(),
            });
        } else if may_be_release_member(value) {
            member_metadata += &to_json(to_partial_metadata(arena, value));
        }
    }
    selected.extend((!member_metadata.is_empty()).then(|| create_file(member_metadata.into()).without_ranges()));
    Ok(selected)
}

/// Returns the text of `document` at its position in the file, unless it cannot be parsed alone.
fn cut_out(document: Document<'_>) -> Option<Piece> {
    let span = document.node.span().filter(|_| !depends_on_enclosing_document(document))?;
    let (start, indentation) = (document.to_range(span).start, get_indentation(document, span));
    let text = format!("{}{}\n", " ".repeat(indentation), span.of(document.source_text()));
    let column = start.column.saturating_sub(indentation as u32).max(1);
    Some(Piece { start: Position { column, ..start }, ..text.into() })
}

fn may_be_release_member(object: Value<'_>) -> bool {
    let metadata = object.field("metadata");
    let has_key = |key| metadata.field("labels").get(key).or(metadata.field("annotations").get(key)).is_some();
    let has_controller = metadata.field("ownerReferences").items().iter().any(|it| it.field("controller").is_true());
    !has_controller && TRACKING_KEYS.into_iter().any(has_key)
}

/// Returns the type and the metadata of `object`, without long annotations or the ownership of other fields.
fn to_partial_metadata<'a>(arena: &'a Arena, object: Value<'a>) -> Value<'a> {
    let annotations = object.at("metadata.annotations");
    let annotations =
        annotations.edit_entries(arena, &mut |_, value| (value.text().len() <= MAX_ANNOTATION_BYTES).then_some(value));
    let entries = object.at("metadata.managedFields").edit_items(arena, &mut |entry| {
        let metadata_fields = entry.field("fieldsV1").get("f:metadata")?;
        Some(entry.with(arena, "fieldsV1", Json::map(arena, &[("f:metadata", metadata_fields)])))
    });
    let metadata =
        object.field("metadata").with(arena, "annotations", annotations).with(arena, "managedFields", entries);
    Json::map(
        arena,
        &[("apiVersion", object.field("apiVersion")), ("kind", object.field("kind")), ("metadata", metadata)],
    )
}
