//! Finds the CRDs in a set of files.

use super::key::ObjectKey;
use super::listing::to_standalone_text;
use super::source_file::SourceFile;
use crate::error::Input;
use crate::input::create_arena;
use crate::schema::{CRD_KIND, Catalog, Schemas, builtin, is_crd, is_openapi};
use crate::syntax::ParseMode;
use crate::value::{Arena, Value};
use std::collections::HashSet;

/// Returns `catalog` with the CRDs among `candidates` that define a kind of `objects`, and with the OpenAPI
/// documents. A later schema replaces an earlier one, and an invalid CRD is ignored.
pub fn add_required_crds<'a>(
    arena: &'a Arena,
    catalog: Catalog<'a>,
    candidates: impl Iterator<Item = Value<'a>>,
    objects: impl Iterator<Item = Value<'a>>,
) -> Catalog<'a> {
    let mut crds: Vec<_> = candidates.filter(|&object| is_crd(object) || is_openapi(object)).collect();
    if crds.is_empty() {
        return catalog;
    }
    let kinds: HashSet<_> = objects.map(ObjectKey::from_object).map(|key| (key.group, key.kind)).collect();
    crds.retain(|crd| is_openapi(crd) || kinds.contains(&get_defined_kind(crd)));
    catalog.with_crds(arena, &crds)
}

/// Returns `catalog` with the valid CRDs in `files`. Only the files that may have one are parsed.
pub fn add_crds_of_files<'a>(arena: &'a Arena, catalog: Catalog<'a>, files: &'a [SourceFile]) -> Catalog<'a> {
    let pieces = files.iter().filter(|file| may_contain_crd(file)).filter_map(|file| file.piece().ok());
    let parsed = pieces.filter_map(|piece| piece.objects(arena, Input::Schema, ParseMode::ValuesOnly).ok());
    let objects: Vec<_> = parsed.flat_map(|parsed| parsed.documents).map(|document| document.value).collect();
    catalog.with_crds(arena, &objects)
}

/// Returns the group and the kind that `crd` defines.
pub fn get_defined_kind<'a>(crd: Value<'a>) -> (&'a str, &'a str) {
    (crd.at("spec.group").text(), crd.at("spec.names.kind").text())
}

/// Returns false if `file` certainly has no CRD, without parsing it.
fn may_contain_crd(file: &SourceFile) -> bool {
    let piece = file.piece();
    file.text().contains(CRD_KIND) || piece.is_ok_and(|it| it.item_type[1] == CRD_KIND)
}

/// Returns the text of each valid CRD in `files`, for [`Schemas::load`]. Invalid CRDs and files are ignored.
pub fn find_crds(files: &[SourceFile]) -> Vec<String> {
    let mut texts = Vec::new();
    for file in files.iter().filter(|file| may_contain_crd(file)) {
        let arena = create_arena(file.text().len());
        let Ok(parsed) = file.parse_objects(&arena, Input::Live) else { continue };
        let crds = parsed.documents().filter(|document| is_crd(document.node.value)).map(to_standalone_text);
        texts.extend(crds.filter(|text| Schemas::load(&[text]).is_ok()));
    }
    texts
}

/// Returns true if the bundled schemas describe `kind` at `api_version`, so that it needs no CRD.
pub fn is_built_in_kind(api_version: &str, kind: &str) -> bool {
    builtin::kind(api_version, kind).is_some()
}
