//! Who owns each field of a live object.

use crate::apiserver::{LiveObject, create_guessed_schema_caveat};
use crate::caveat::Caveat;
use crate::document::to_text;
use crate::error::{Input, Result};
use crate::fieldpath::Segment;
use crate::fieldpath::{PathElement, print_path};
use crate::input;
use crate::managed_fields::{OwnerIndex, Visit};
use crate::merge::{ManagedFieldsEntry, Manager};
use crate::schema::Schemas;
use crate::source::{LineIndex, Range};
use crate::syntax::{ParseMode, SpannedValue};
use serde::Serialize;

/// Who owns each field of an object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ownership {
    /// One for each entry of `managedFields`, in its order.
    pub managers: Vec<Manager>,
    /// Every path that some manager owns, and every value that none does. Parents come before their children.
    pub fields: Vec<Field>,
    /// What could not be known.
    pub caveats: Vec<Caveat>,
}

/// A path and its owners. An atomic value is one field, whose owners own all that is inside its range.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Field {
    /// As the API server prints it: `.spec.containers[name="app"].image`.
    pub path: String,
    /// The same path, step by step.
    pub segments: Vec<Segment>,
    /// Indexes into [`Ownership::managers`]: several where ownership is shared, none for a value that nobody owns.
    pub owners: Vec<usize>,
    /// From the key to the end of the value. `None` for an owned path that the object does not have.
    pub range: Option<Range>,
}

/// Every path that some manager owns, and every value that none does.
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn ownership(schemas: &Schemas, live: impl Serialize) -> Result<Ownership> {
    let live = &to_text(live, Input::Live)?;
    let mut fields = Vec::new();
    let summary = visit_ownership(schemas, live, ParseMode::WithSpans, &mut |row| {
        if row.is_field {
            let (path, segments) = (print_path(row.path), Segment::from_path(row.path));
            fields.push(Field {
                path,
                segments,
                owners: row.owners.iter().map(|&index| index as usize).collect(),
                range: row.range,
            });
        }
    })?;
    Ok(Ownership { fields, ..summary })
}

/// A path on the way through an object. Those that are no [`Field`] only lead to others.
pub struct Row<'r> {
    pub path: &'r [PathElement<'r>],
    pub is_field: bool,
    #[cfg_attr(not(target_arch = "wasm32"), expect(dead_code, reason = "here an absent field is one without a range"))]
    pub is_absent: bool,
    pub owners: &'r [u32],
    pub range: Option<Range>,
}

/// [`ownership`] with its fields streamed, for a caller that has a cheaper form for them.
pub fn visit_ownership(
    schemas: &Schemas,
    text: &str,
    detail: ParseMode,
    row: &mut dyn FnMut(&Row<'_>),
) -> Result<Ownership> {
    let arena = input::create_arena(text.len() * 2);
    let (live, document) = input::read_live(&arena, schemas.catalog(), text, detail)?;
    let lines = LineIndex::new(text);
    OwnerIndex::new(&arena, live.entries).walk(&arena, live.kind.root, document, &mut |visit| {
        let Visit { path, entries: owners, node, is_leaf, .. } = *visit;
        let is_field = is_leaf || !owners.is_empty();
        let range = node.filter(|_| is_field).and_then(SpannedValue::span).map(|span| lines.range(span));
        row(&Row { path, is_field, is_absent: node.is_none(), owners, range });
    });
    Ok(Ownership {
        managers: live.entries.iter().map(ManagedFieldsEntry::manager).collect(),
        fields: Vec::new(),
        caveats: list_ownership_caveats(&live),
    })
}

/// What cannot be known of a live object's ownership.
pub fn list_ownership_caveats(live: &LiveObject<'_>) -> Vec<Caveat> {
    let mut caveats = Vec::new();
    if live.entries.is_empty() {
        caveats.push(Caveat::no_managed_fields());
    }
    if live.kind.is_inferred {
        caveats.push(create_guessed_schema_caveat(live.kind));
    }
    caveats
}
