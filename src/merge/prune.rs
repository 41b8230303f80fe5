//! Deletes what an applier sent last time, no longer sends, and shares with nobody.

use super::entry::ManagedFieldsEntry;
use super::versions::{Converter, VersionedObject, list_api_versions};
use crate::fieldpath::{FieldSet, PathElement};
use crate::typed::{
    RemovalMode, ensure_named_fields_are_members, find_prunable_fields, remove, remove_missing_fields,
    remove_unowned_fields,
};
use crate::value::{Json, Value};

/// `applier` has the applier's new set, `previous` its old one, and `others` every other entry.
///
/// Owners at different versions name one field by different paths, so their sets cannot be subtracted from each other.
/// The server goes through the object instead: it takes out all that was sent before, puts back what is owned at each
/// version in turn, and last puts back what was never the applier's, such as a default inside a struct that stays.
/// With a single version, the same result needs only the paths that the applier no longer sends.
pub fn prune<'a>(
    converter: &dyn Converter<'a>,
    merged: VersionedObject<'a>,
    others: &[ManagedFieldsEntry<'a>],
    [previous, applier]: [ManagedFieldsEntry<'a>; 2],
) -> Result<Value<'a>, String> {
    let arena = converter.arena();
    let convert = |object, version| converter.convert(object, version).map(|converted| converted.unwrap_or(object));
    let remove_missing = |original: VersionedObject<'a>, pruned: VersionedObject<'a>, set, mode| VersionedObject {
        value: remove_missing_fields(arena, original.kind.root, [original.value, pruned.value], set, mode),
        ..original
    };

    let owners = [others, &[applier]].concat();
    let versions = list_api_versions(previous.api_version, &owners);
    if versions.len() == 1 && !has_ambiguous_key(previous.fields) {
        let prunable = find_prunable_fields(arena, merged.kind.root, previous.fields, applier.fields);
        let other_sets: Vec<_> = others.iter().map(|owner| owner.fields).collect();
        let owned = [FieldSet::union_of(arena, &other_sets), applier.fields];
        return Ok(remove_unowned_fields(arena, merged.kind.root, merged.value, prunable, owned));
    }
    let original = convert(merged, previous.api_version)?;
    let sent_before = ensure_named_fields_are_members(arena, original.kind.root, previous.fields);
    let mut converted = original;
    let mut pruned =
        VersionedObject { value: remove(arena, original.kind.root, original.value, sent_before), ..original };
    for version in versions {
        let sets =
            owners.iter().filter(|owner| owner.api_version == version).map(|owner| owner.fields).collect::<Vec<_>>();
        if !sets.is_empty() {
            (converted, pruned) = (convert(converted, version)?, convert(pruned, version)?);
            let owned = ensure_named_fields_are_members(arena, converted.kind.root, FieldSet::union_of(arena, &sets));
            pruned = remove_missing(converted, pruned, owned, RemovalMode::NotInSet);
        }
    }
    let pruned = remove_missing(original, convert(pruned, previous.api_version)?, sent_before, RemovalMode::InSet);
    Ok(convert(pruned, merged.kind.api_version)?.value)
}

/// Beyond 2^53, a number that was decoded from managedFields equals several integers, so that a key which an apply
/// claims again may also name an item that it releases.
fn has_ambiguous_key(set: FieldSet<'_>) -> bool {
    const MAX_EXACT_INTEGER: u64 = (1 << f64::MANTISSA_DIGITS) - 1;
    let is_ambiguous = |value: Value<'_>| match *value {
        Json::Int(number) => number.unsigned_abs() > MAX_EXACT_INTEGER,
        Json::Float(number) => number.abs() > MAX_EXACT_INTEGER as f64,
        _ => false,
    };
    set.nodes().iter().any(|node| match node.element {
        PathElement::Key(key) if key.entries().iter().any(|&(_, value)| is_ambiguous(value)) => true,
        PathElement::Value(value) => is_ambiguous(value),
        _ => !node.children.is_empty() && has_ambiguous_key(node.children),
    })
}
