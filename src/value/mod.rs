//! The JSON-like tree: immutable, and allocated in an arena that lives for one call.
//!
//! Strings borrow from the input, maps are sorted by key, and an edit shares every unchanged subtree. So "did this
//! subtree change?" is usually one pointer comparison: see [`Json::shallow_eq`].

mod arena;
mod compare;
mod edit;
mod float;
mod json;
mod key_index;
mod literal;
mod merge_sort;
mod path_edit;
mod radix_sort;
mod strings;
mod structural_sharing;

pub use arena::{Arena, ArenaString, ArenaVec};
pub use edit::{Edit, rewrite};
pub use float::{format_plain_float, print_float};
pub use json::{Escapes, JsonWriter, count_unescaped_bytes, to_json, write_json};
pub use key_index::KeyIndex;
pub(crate) use literal::literal;
pub use literal::{ScalarLiteral, sort_literal_entries};
pub use merge_sort::merge_sort;
pub use radix_sort::{Cell, sort_rows};
pub use strings::{compare_keys, compare_strings, search, strings_equal};

/// One pointer, which wasm passes in a register. Anything wider is copied through memory at every call.
pub type Value<'a> = &'a Json<'a>;
pub type MapEntry<'a> = (&'a str, Value<'a>);

#[cfg_attr(test, derive(Debug))]
pub enum Json<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Str(&'a str),
    List(&'a [Value<'a>]),
    Map(Map<'a>),
}

impl Default for Value<'_> {
    fn default() -> Self {
        &Json::Null
    }
}

/// Entries sorted by key, each key once.
#[derive(Clone, Copy, Default)]
#[cfg_attr(test, derive(Debug))]
pub struct Map<'a>(&'a [MapEntry<'a>]);

impl<'a> Map<'a> {
    pub const fn from_sorted(entries: &'a [MapEntry<'a>]) -> Self {
        Self(entries)
    }

    #[inline]
    pub fn entries(self) -> &'a [MapEntry<'a>] {
        self.0
    }

    /// The index of a key, or where it would go.
    pub fn search(self, key: &str) -> Result<usize, usize> {
        crate::value::search(self.0, key, |entry| entry.0)
    }

    pub fn position(self, key: &str) -> Option<usize> {
        // Most maps are small, and most of their keys differ in length.
        if self.0.len() <= 16 {
            self.0.iter().position(|entry| strings_equal(entry.0, key))
        } else {
            self.search(key).ok()
        }
    }
}

impl<'a> Json<'a> {
    pub const EMPTY_MAP: Value<'static> = &Json::Map(Map(&[]));

    /// A map of distinct keys given in any order.
    pub fn map(arena: &'a Arena, entries: &[MapEntry<'a>]) -> Value<'a> {
        Self::from_unsorted_entries(arena, arena.alloc_slice_copy(entries))
    }

    /// As [`Json::map`], for entries that are in the arena already.
    pub fn from_unsorted_entries(arena: &'a Arena, entries: &'a mut [MapEntry<'a>]) -> Value<'a> {
        entries.sort_by(|a, b| compare_strings(a.0, b.0));
        Self::from_entries(arena, entries)
    }

    /// As [`Json::from_unsorted_entries`], for entries that are sorted too.
    pub fn from_entries(arena: &'a Arena, entries: &'a [MapEntry<'a>]) -> Value<'a> {
        arena.alloc(Self::Map(Map(entries)))
    }

    pub fn list(arena: &'a Arena, items: &[Value<'a>]) -> Value<'a> {
        Self::from_items(arena, arena.alloc_slice_copy(items))
    }

    /// As [`Json::list`], for items that are in the arena already.
    pub fn from_items(arena: &'a Arena, items: &'a [Value<'a>]) -> Value<'a> {
        arena.alloc(Self::List(items))
    }

    pub fn string(arena: &'a Arena, text: &str) -> Value<'a> {
        Self::from_str(arena, arena.alloc_str(text))
    }

    /// As [`Json::string`], for a text that needs no copy.
    pub fn from_str(arena: &'a Arena, text: &'a str) -> Value<'a> {
        arena.alloc(Self::Str(text))
    }

    pub fn int(arena: &'a Arena, number: i64) -> Value<'a> {
        arena.alloc(Self::Int(number))
    }

    pub fn float(arena: &'a Arena, number: f64) -> Value<'a> {
        arena.alloc(Self::Float(number))
    }

    pub fn bool(flag: bool) -> Value<'static> {
        if flag { &Json::Bool(true) } else { &Json::Bool(false) }
    }

    /// A map's entries; nothing for any other value.
    #[inline]
    pub fn entries(&self) -> &'a [MapEntry<'a>] {
        if let Self::Map(map) = *self { map.0 } else { &[] }
    }

    /// A list's items; nothing for any other value.
    #[inline]
    pub fn items(&self) -> &'a [Value<'a>] {
        if let Self::List(items) = *self { items } else { &[] }
    }

    pub fn get(&self, key: &str) -> Option<Value<'a>> {
        let entries = self.entries();
        Map(entries).position(key).map(|index| entries[index].1)
    }

    /// The value under a key, or null.
    pub fn field(&self, key: &str) -> Value<'a> {
        self.get(key).unwrap_or_default()
    }

    /// The value under a dotted path such as `metadata.name`, or null.
    pub fn at(&'a self, dotted: &str) -> Value<'a> {
        dotted.split('.').fold(self, Self::field)
    }

    /// A string's text; "" for any other value, as Go would have it.
    pub fn text(&self) -> &'a str {
        self.as_str().unwrap_or_default()
    }

    pub fn as_str(&self) -> Option<&'a str> {
        if let Self::Str(text) = *self { Some(text) } else { None }
    }

    /// An integer, whether it was written as `1` or `1.0`.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(number) => Some(number),
            Self::Float(number) if number as i64 as f64 == number && number < i64::MAX as f64 => Some(number as i64),
            _ => None,
        }
    }

    pub fn is_true(&self) -> bool {
        matches!(self, Self::Bool(true))
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub fn is_map(&self) -> bool {
        matches!(self, Self::Map(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self, Self::List(_))
    }

    /// The type of the value, for messages.
    pub fn describe(&self) -> &'static str {
        match *self {
            Self::Null => "null",
            Self::Bool(_) => "a boolean",
            Self::Int(_) | Self::Float(_) => "a number",
            Self::Str(_) => "a string",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
        }
    }
}
