//! Combines two versions of an atomic value, so that neither loses a part.

use super::pairing::pair_items;
use crate::value::{Arena, Json, Value};

/// Returns `new` with the keys and list items that only `old` has, at any depth. Such items are appended.
pub fn compute_union<'a>(arena: &'a Arena, old: Value<'a>, new: Value<'a>) -> Value<'a> {
    if old.is_list() && new.is_list() {
        let mut items = new.items().to_vec();
        for (&old_item, new_index) in old.items().iter().zip(pair_items(old.items(), new.items())) {
            match new_index {
                Some(index) => items[index] = compute_union(arena, old_item, items[index]),
                None => items.push(old_item),
            }
        }
        Json::list(arena, &items)
    } else if old.is_map() && new.is_map() {
        let shared = new.entries().iter().map(|&(key, value)| (key, compute_union(arena, old.field(key), value)));
        let removed = old.entries().iter().copied().filter(|&(key, _)| new.get(key).is_none());
        Json::map(arena, &shared.chain(removed).collect::<Vec<_>>())
    } else {
        new
    }
}
