//! Copy-on-write edits. One that changes nothing returns the identical value, and allocates nothing.

use super::compare::same_slice;
use super::{Arena, ArenaVec, Json, Map, MapEntry, Value};

/// What [`rewrite`] does with one element.
pub enum Edit<T> {
    Keep,
    Put(T),
    Drop,
}

/// Edits a slice, copying it only once something changes.
#[inline]
pub fn rewrite<'a, T: Copy>(arena: &'a Arena, items: &'a [T], mut edit: impl FnMut(&'a T) -> Edit<T>) -> &'a [T] {
    let mut copy: Option<&'a mut [T]> = None;
    let mut kept = 0;
    for item in items {
        let decision = edit(item);
        if copy.is_none() && !matches!(decision, Edit::Keep) {
            copy = Some(arena.alloc_slice_copy(items));
        }
        let item = match decision {
            Edit::Keep => *item,
            Edit::Put(new) => new,
            Edit::Drop => continue,
        };
        if let Some(copy) = &mut copy {
            copy[kept] = item;
        }
        kept += 1;
    }
    copy.map_or(items, |copy| &copy[..kept])
}

impl<'a> Json<'a> {
    /// Sets a key. Any value that is not a map counts as an empty one.
    pub fn with(&'a self, arena: &'a Arena, key: &'a str, value: Value<'a>) -> Value<'a> {
        let entries = self.entries();
        let (before, after) = match Map(entries).search(key) {
            Ok(index) if entries[index].1.shallow_eq(value) => return self,
            Ok(index) => (&entries[..index], &entries[index + 1..]),
            Err(index) => entries.split_at(index),
        };
        let mut edited = ArenaVec::with_capacity_in(before.len() + 1 + after.len(), arena);
        edited.extend_from_slice_copy(before);
        edited.push((key, value));
        edited.extend_from_slice_copy(after);
        Self::from_entries(arena, edited.into_bump_slice())
    }

    pub fn without(&'a self, arena: &'a Arena, key: &str) -> Value<'a> {
        if self.get(key).is_none() {
            return self;
        }
        self.edit_entries(arena, &mut |name, value| (name != key).then_some(value))
    }

    /// Sets a dotted path, making the maps on the way. Null removes it instead, and makes none.
    pub fn with_at(&'a self, arena: &'a Arena, dotted: &'a str, value: Value<'a>) -> Value<'a> {
        match dotted.split_once('.') {
            None if value.is_null() => self.without(arena, dotted),
            None => self.with(arena, dotted, value),
            Some((key, _)) if value.is_null() && !self.field(key).is_map() => self,
            Some((key, rest)) => self.with(arena, key, self.field(key).with_at(arena, rest, value)),
        }
    }

    /// [`Json::with_at`] for a string.
    pub fn with_text(&'a self, arena: &'a Arena, dotted: &'a str, text: &'a str) -> Value<'a> {
        self.with_at(arena, dotted, Self::from_str(arena, text))
    }

    /// Replaces each value of a map, or drops it for `None`. Any other value comes back as it is.
    pub fn edit_entries(
        &'a self,
        arena: &'a Arena,
        edit: &mut dyn FnMut(&'a str, Value<'a>) -> Option<Value<'a>>,
    ) -> Value<'a> {
        let entries = rewrite(arena, self.entries(), |&(key, old)| match edit(key, old) {
            Some(new) if new.shallow_eq(old) => Edit::Keep,
            Some(new) => Edit::Put((key, new)),
            None => Edit::Drop,
        });
        self.with_entries(arena, entries)
    }

    /// Replaces each item of a list, or drops it for `None`. Any other value comes back as it is.
    pub fn edit_items(&'a self, arena: &'a Arena, edit: &mut dyn FnMut(Value<'a>) -> Option<Value<'a>>) -> Value<'a> {
        let Self::List(before) = *self else { return self };
        let items = rewrite(arena, before, |&old| match edit(old) {
            Some(new) if new.shallow_eq(old) => Edit::Keep,
            Some(new) => Edit::Put(new),
            None => Edit::Drop,
        });
        if std::ptr::eq(items, before) { self } else { Self::from_items(arena, items) }
    }

    /// The map of what [`rewrite`] made of this value's entries.
    #[inline]
    pub fn with_entries(&'a self, arena: &'a Arena, entries: &'a [MapEntry<'a>]) -> Value<'a> {
        if same_slice(entries, self.entries()) { self } else { Self::from_entries(arena, entries) }
    }
}
