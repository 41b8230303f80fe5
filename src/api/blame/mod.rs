//! Who owns each line of a text.

mod field_counts;
mod line_owners;
mod types;

pub use types::*;

use super::ownership::list_ownership_caveats;
use crate::apiserver::{LiveObject, strip_untracked_fields};
use crate::caveat::{Caveat, CaveatCode, Caveats};
use crate::error::{Input, Result};
use crate::fieldpath::{FieldSet, PathElement, print_path};
use crate::input;
use crate::managed_fields::{Owner, OwnerIndex, Visit, create_query_server};
use crate::merge::ManagedFieldsEntry;
use crate::object_set::ObjectRef;
use crate::object_set::{ParsedSource, managed_fields};
use crate::redaction::find_sensitive_spans;
use crate::schema::Schemas;
use crate::syntax::{Piece, SpannedValue};
use crate::typed;
use crate::value::Arena;
use field_counts::FieldCounts;
use line_owners::LineOwners;

/// The options of `blame`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BlameOptions {
    /// Omits paths and parts, and joins adjacent lines that have the same owners.
    pub brief: bool,
}

/// Who owns each line of a text, or of a piece of one. Lines count from the piece's start, but for those of errors.
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn blame(schemas: &Schemas, piece: &Piece, options: &BlameOptions) -> Result<Blame> {
    let arena = input::create_arena(piece.text.len() * 2);
    let source = ParsedSource::new(&arena, schemas, piece, Input::Live)?;
    let sensitive_spans = find_sensitive_spans(&piece.text, &source.parsed, false);
    let secrets = sensitive_spans.iter().map(|found| source.lines.range(found.span)).collect();
    let mut blame = Blame { secrets, ..Blame::default() };
    for &document in &source.parsed.documents {
        match source.live(document) {
            Ok(live) => blame.objects.push(blame_object(&source, &live, document, options.brief)),
            Err(error) => blame.errors.push(error),
        }
    }
    Ok(blame)
}

fn blame_object<'a>(
    source: &ParsedSource<'a>,
    live: &LiveObject<'a>,
    document: SpannedValue<'a>,
    brief: bool,
) -> ObjectBlame {
    let (arena, range) = (source.arena, source.range(document));
    let (mut line_owners, mut field_counts) =
        (LineOwners::new(range, brief), FieldCounts::new(live.entries.len(), brief));
    let mut absent = Vec::new();
    build_reconciled_owner_index(arena, live).walk(arena, live.kind.root, document, &mut |visit| {
        let Some(node) = visit.node else {
            if !visit.entries.is_empty() {
                absent.push(AbsentField { path: print_path(visit.path), owners: visit.entries.to_vec() });
            }
            return;
        };
        let Visit { path, entries, is_leaf, .. } = *visit;
        let state = classify_field(arena, path, entries, is_leaf);
        for node in [node].iter().chain(visit.repeats) {
            if let Some(span) = node.span().filter(|span| !span.is_empty()) {
                line_owners.add_field(visit, state, source.lines.range(span));
            }
        }
        field_counts.add_field(visit, state, &|| source.range(node).start.line);
    });

    let mut caveats = list_ownership_caveats(live);
    let mut absent_owners = absent.iter().flat_map(|field| &field.owners).map(|&index| &live.entries[index as usize]);
    caveats.extend(absent_owners.find_map(|entry| warn_about_entry_version(live, entry)));
    let ignored_caveats = Caveats::discarding();
    let endpoint = create_query_server(arena, source.catalog, &ignored_caveats).endpoint(live.kind, "");
    let describe_manager = |(entry, &[fields, shared]): (&ManagedFieldsEntry<'a>, &[u32; 2])| ManagerShare {
        owner: Owner::new(endpoint, live, entry),
        fields,
        shared,
    };
    ObjectBlame {
        object: ObjectRef::from_object(document.value),
        range,
        managers: live.entries.iter().zip(&field_counts.fields_and_shared).map(describe_manager).collect(),
        lines: line_owners.into_lines(),
        managed_fields: managed_fields(document).map(|node| source.range(node)),
        absent,
        unowned: field_counts.unowned,
        parts: field_counts.into_parts(),
        caveats,
    }
}

/// Returns the owners as the next write sees them: if a value has become atomic, the owner of a child owns all of it.
pub fn build_reconciled_owner_index<'a>(arena: &'a Arena, live: &LiveObject<'a>) -> OwnerIndex<'a> {
    let reconcile_entry = |entry: &ManagedFieldsEntry<'a>| ManagedFieldsEntry {
        fields: typed::reconcile(arena, live.kind.root, entry.fields),
        ..*entry
    };
    OwnerIndex::new(arena, &live.entries.iter().map(reconcile_entry).collect::<Vec<_>>())
}

pub fn classify_field<'a>(arena: &'a Arena, path: &[PathElement<'a>], owners: &[u32], is_leaf: bool) -> FieldState {
    if !owners.is_empty() {
        FieldState::Owned
    } else if !is_leaf {
        FieldState::Container
    } else if path.len() <= 2 && strip_untracked_fields(arena, FieldSet::from_path(arena, path)).is_empty() {
        FieldState::Untracked
    } else {
        FieldState::Unowned
    }
}

/// Returns a caveat if `entry`, which has paths that `live` lacks, is at another `apiVersion`.
pub fn warn_about_entry_version(live: &LiveObject<'_>, entry: &ManagedFieldsEntry<'_>) -> Option<Caveat> {
    (entry.api_version != live.kind.api_version).then(|| {
        let message = format!(
            "`{}` wrote at `{}`, whose paths may differ: a field that looks unowned here may be its own.",
            entry.name, entry.api_version
        );
        Caveat::new(CaveatCode::Conversion, message)
    })
}
