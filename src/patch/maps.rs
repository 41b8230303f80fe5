//! The operations on maps that both merge patch formats share.

use super::error::PatchError;
use crate::value::{Arena, ArenaVec, Json, MapEntry, Value, compare_strings};

/// Sets each key of `patch` in the map `live` to what `merge_value` returns for the key, its live value and its
/// value in `patch`. A result of `None` deletes the key.
pub fn merge_entries<'a>(
    arena: &'a Arena,
    live: Value<'a>,
    patch: &[MapEntry<'a>],
    mut merge_value: impl FnMut(&'a str, Option<Value<'a>>, Value<'a>) -> Result<Option<Value<'a>>, PatchError>,
) -> Result<Value<'a>, PatchError> {
    if patch.is_empty() {
        return Ok(live);
    }
    let (mut rest, mut changed) = (live.entries(), false);
    let mut entries = ArenaVec::with_capacity_in(rest.len() + patch.len(), arena);
    for &(key, value) in patch {
        let before = rest.iter().take_while(|entry| compare_strings(entry.0, key).is_lt()).count();
        entries.extend_from_slice_copy(&rest[..before]);
        let old = rest.get(before).filter(|entry| entry.0 == key).map(|entry| entry.1);
        rest = &rest[before + usize::from(old.is_some())..];
        let new = merge_value(key, old, value)?;
        changed |= old.zip(new).map_or(old.or(new).is_some(), |(old, new)| !old.shallow_eq(new));
        entries.extend(new.map(|new| (key, new)));
    }
    entries.extend_from_slice_copy(rest);
    Ok(if changed { Json::from_entries(arena, entries.into_bump_slice()) } else { live })
}

/// Removes null entries from `value` at every depth. In a patch, null deletes a key and is never stored.
pub fn remove_nulls<'a>(arena: &'a Arena, value: Value<'a>) -> Value<'a> {
    let value = value.edit_entries(arena, &mut |_, child| (!child.is_null()).then(|| remove_nulls(arena, child)));
    value.edit_items(arena, &mut |item| Some(remove_nulls(arena, item)))
}
