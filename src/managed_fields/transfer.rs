//! Moves fields from other entries into an applier's.

use crate::apiserver::LiveObject;
use crate::fieldpath::FieldSet;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::typed;
use crate::value::Arena;

/// Returns the entries of `live` after moving the fields that `select` returns for each to the Apply entry of `applier`.
///
/// `select` receives the index of each entry. The order is preserved, a new Apply entry is appended, and an entry that
/// loses all its fields remains with an empty set.
pub fn transfer_fields<'a>(
    arena: &'a Arena,
    live: &LiveObject<'a>,
    applier: &'a str,
    mut select: impl FnMut(u32, &ManagedFieldsEntry<'a>) -> FieldSet<'a>,
) -> Vec<ManagedFieldsEntry<'a>> {
    let (operation, api_version) = (Operation::Apply, live.kind.api_version);
    let new = ManagedFieldsEntry {
        name: applier,
        operation,
        api_version,
        subresource: "",
        time: "",
        fields: FieldSet::EMPTY,
    };
    let mut entries = live.entries.to_vec();
    let mut taken = Vec::new();
    for (index, entry) in (0..).zip(&mut entries).filter(|(_, entry)| !entry.is(&new)) {
        let mut given = entry.fields.intersection(arena, select(index, entry));
        // A path of another version may mean nothing in this one, and then stays where it is.
        if entry.api_version != api_version && !given.is_empty() {
            let known = typed::ensure_named_fields_are_members(
                arena,
                live.kind.root,
                typed::to_field_set(arena, live.kind.root, live.values),
            );
            given = given.intersection(arena, known);
        }
        entry.fields = entry.fields.difference(arena, given);
        taken.push(given);
    }
    let taken = FieldSet::union_of(arena, &taken);
    match entries.iter_mut().find(|entry| entry.is(&new)) {
        Some(entry) => entry.fields = entry.fields.union(arena, taken),
        None => entries.extend((!taken.is_empty()).then_some(ManagedFieldsEntry { fields: taken, ..new })),
    }
    entries
}
