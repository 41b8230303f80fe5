//! Copy-on-write edits at dotted paths such as `spec.replicas`.

use super::{Arena, Json, Value};

impl<'a> Json<'a> {
    pub fn without_at(&'a self, arena: &'a Arena, path: &'a str) -> Value<'a> {
        self.with_at(arena, path, &Json::Null)
    }

    /// Sets `path` to `value` if it is null or absent.
    pub fn with_default(&'a self, arena: &'a Arena, path: &'a str, value: Value<'a>) -> Value<'a> {
        if self.at(path).is_null() { self.with_at(arena, path, value) } else { self }
    }

    /// Adds the map entries of `defaults` that are null or absent here, at every depth.
    pub fn with_defaults(&'a self, arena: &'a Arena, defaults: Value<'a>) -> Value<'a> {
        if self.is_null() {
            return defaults;
        }
        let add_default = |value: Value<'a>, &(key, default): &(&'a str, Value<'a>)| {
            value.with(arena, key, value.field(key).with_defaults(arena, default))
        };
        defaults.entries().iter().fold(self, add_default)
    }

    /// Sets each of `paths` to its value in `source`, and removes those that `source` lacks.
    pub fn with_fields_of(&'a self, arena: &'a Arena, source: Value<'a>, paths: &[&'a str]) -> Value<'a> {
        paths.iter().fold(self, |object, path| object.with_at(arena, path, source.at(path)))
    }

    /// Replaces each item of the list at `path`, if there is one.
    pub fn map_items_at(
        &'a self,
        arena: &'a Arena,
        path: &'a str,
        mut edit: impl FnMut(Value<'a>) -> Value<'a>,
    ) -> Value<'a> {
        match self.at(path) {
            list @ Json::List(_) => self.with_at(arena, path, list.edit_items(arena, &mut |item| Some(edit(item)))),
            _ => self,
        }
    }

    /// Appends `item` to the list at `path`, which it creates if necessary.
    pub fn with_item_at(&'a self, arena: &'a Arena, path: &'a str, item: Value<'a>) -> Value<'a> {
        let items: Vec<_> = self.at(path).items().iter().copied().chain([item]).collect();
        self.with_at(arena, path, Json::list(arena, &items))
    }

    /// Sets `key`, which may contain dots, in the map at `path`.
    pub fn with_key_at(&'a self, arena: &'a Arena, path: &'a str, key: &'a str, value: Value<'a>) -> Value<'a> {
        self.with_at(arena, path, self.at(path).with(arena, key, value))
    }

    /// Removes `key` from the map at `path`, and the map too if that was its only key.
    pub fn without_key_at(&'a self, arena: &'a Arena, path: &'a str, key: &str) -> Value<'a> {
        let map = self.at(path);
        match (map.get(key), map.entries().len()) {
            (None, _) => self,
            (_, 1) => self.without_at(arena, path),
            _ => self.with_at(arena, path, map.without(arena, key)),
        }
    }

    /// Adds the entries of the map `other` whose keys this map lacks. Returns null if both are empty.
    pub fn with_missing_entries(&'a self, arena: &'a Arena, other: Value<'a>) -> Value<'a> {
        let mut missing = other.entries().iter().filter(|entry| self.get(entry.0).is_none()).peekable();
        match (self.entries(), missing.peek()) {
            ([], None) => &Json::Null,
            (_, None) => self,
            (entries, _) => Json::map(arena, &entries.iter().chain(missing).copied().collect::<Vec<_>>()),
        }
    }
}
