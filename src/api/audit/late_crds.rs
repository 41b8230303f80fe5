//! Finds entries at removed versions when a CRD is in another piece of the input than its custom resources.

use super::findings::check_object;
use super::types::AuditedObject;
use crate::apiserver::{LiveObject, MANAGED_FIELDS};
use crate::diagnostic::{AuditCode, AuditFinding};
use crate::managed_fields::format_manager_label;
use crate::schema::{Catalog, SchemaSource, is_crd};
use crate::syntax::parse_json;
use crate::value::{Arena, Json, Value, to_json};
use std::collections::BTreeMap;

/// What is kept of the pieces, as JSON, so that they need not be kept themselves.
#[derive(Default)]
pub struct LateCrds {
    /// Each CRD by name, without its schemas.
    crds: BTreeMap<String, String>,
    /// The index in `flagged` and the entries at other versions of each object whose kind was unknown.
    pending: Vec<(usize, String)>,
}

impl LateCrds {
    /// Records `object`, the encoded form of `live`. Returns true if its findings are pending, in which case the caller
    /// must keep its result at `flagged_index`.
    pub fn add<'a>(
        &mut self,
        arena: &'a Arena,
        object: Value<'a>,
        live: &LiveObject<'a>,
        flagged_index: usize,
    ) -> bool {
        if is_crd(object) {
            self.crds.insert(object.at("metadata.name").text().to_owned(), to_json(remove_schemas(arena, object)));
        }
        let is_other_version = |api_version: &str| api_version != live.kind.api_version;
        let is_pending = matches!(live.kind.origin, SchemaSource::Unknown)
            && live.entries.iter().any(|entry| is_other_version(entry.api_version));
        if is_pending {
            let entries = object.at(MANAGED_FIELDS);
            let entries =
                entries.edit_items(arena, &mut |it| is_other_version(it.field("apiVersion").text()).then_some(it));
            let object = keep_fields(arena, object, &["apiVersion", "kind"]).with_at(arena, MANAGED_FIELDS, entries);
            self.pending.push((flagged_index, to_json(object)));
        }
        is_pending
    }

    /// Adds the findings that the recorded CRDs reveal to `flagged`.
    pub fn resolve(self, flagged: &mut [AuditedObject]) {
        let crd_arena = &Arena::new();
        let crds: Vec<_> = self.crds.values().filter_map(|json| parse_json(crd_arena, json)).collect();
        let catalog = Catalog::default().with_crds(crd_arena, &crds);
        for (index, json) in &self.pending {
            flagged[*index]
                .findings
                .splice(..0, find_removed_versions(&Arena::new(), catalog, json).unwrap_or_default());
        }
    }
}

fn find_removed_versions<'a>(arena: &'a Arena, catalog: Catalog<'a>, json: &'a str) -> Option<Vec<AuditFinding>> {
    let live = LiveObject::decode(arena, catalog, parse_json(arena, json)?).ok()?;
    let labels: Vec<_> = live.entries.iter().map(|entry| format_manager_label(entry, live.kind.api_version)).collect();
    let mut findings = check_object(arena, catalog, &live, &labels);
    findings.retain(|finding| finding.code == AuditCode::RemovedVersion);
    Some(findings)
}

fn remove_schemas<'a>(arena: &'a Arena, crd: Value<'a>) -> Value<'a> {
    let schema = Json::map(arena, &[("x-kubernetes-preserve-unknown-fields", Json::bool(true))]);
    let versions = crd.at("spec.versions");
    let versions =
        versions.edit_items(arena, &mut |version| Some(version.with_at(arena, "schema.openAPIV3Schema", schema)));
    keep_fields(arena, crd, &["apiVersion", "kind", "spec"]).with_at(arena, "spec.versions", versions)
}

fn keep_fields<'a>(arena: &'a Arena, object: Value<'a>, names: &[&str]) -> Value<'a> {
    object.edit_entries(arena, &mut |name, value| names.contains(&name).then_some(value))
}
