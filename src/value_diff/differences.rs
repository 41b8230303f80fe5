//! Finds the innermost values in which two values differ.

use super::pairing::{find_identity, list_added_indexes, pair_items};
use crate::fieldpath::PathElement;
use crate::value::{Arena, Map, Value};

/// One value that was removed, added or replaced. At least one of `before` and `after` is set.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Difference<'p, 'a> {
    /// Relative to the compared values. It names an item by its `name` or `key` if it has one, and otherwise by index.
    pub path: &'p [PathElement<'a>],
    pub before: Option<Value<'a>>,
    pub after: Option<Value<'a>>,
}

/// Visits the differences between `old` and `new`. The order of list items is ignored, and null counts as absent.
pub fn visit_differences<'a>(
    arena: &'a Arena,
    old: Value<'a>,
    new: Value<'a>,
    visit: &mut dyn FnMut(Difference<'_, 'a>),
) {
    DifferenceFinder { arena, path: Vec::new(), visit }.compare(Some(old), Some(new));
}

/// Returns the differences that [`visit_differences`] visits.
pub fn list_differences<'a>(arena: &'a Arena, old: Value<'a>, new: Value<'a>) -> Vec<Difference<'a, 'a>> {
    let mut differences = Vec::new();
    visit_differences(arena, old, new, &mut |Difference { path, before, after }| {
        differences.push(Difference { path: arena.alloc_slice_copy(path), before, after });
    });
    differences
}

struct DifferenceFinder<'v, 'a> {
    arena: &'a Arena,
    path: Vec<PathElement<'a>>,
    visit: &'v mut dyn FnMut(Difference<'_, 'a>),
}

impl<'a> DifferenceFinder<'_, 'a> {
    fn compare(&mut self, before: Option<Value<'a>>, after: Option<Value<'a>>) {
        match [before, after].map(|value| value.filter(|value| !value.is_null())) {
            [Some(old), Some(new)] if old.shallow_eq(new) => {}
            [Some(old), Some(new)] if old.is_map() && new.is_map() => self.compare_maps(old, new),
            [Some(old), Some(new)] if old.is_list() && new.is_list() => self.compare_lists(old.items(), new.items()),
            [before, after] if before != after => (self.visit)(Difference { path: &self.path, before, after }),
            _ => {}
        }
    }

    fn compare_child(&mut self, element: PathElement<'a>, before: Option<Value<'a>>, after: Option<Value<'a>>) {
        self.path.push(element);
        self.compare(before, after);
        self.path.pop();
    }

    fn compare_maps(&mut self, old: Value<'a>, new: Value<'a>) {
        for &(key, value) in old.entries() {
            self.compare_child(PathElement::Field(key), Some(value), new.get(key));
        }
        for &(key, value) in new.entries().iter().filter(|entry| old.get(entry.0).is_none()) {
            self.compare_child(PathElement::Field(key), None, Some(value));
        }
    }

    fn compare_lists(&mut self, old: &[Value<'a>], new: &[Value<'a>]) {
        let pairs = pair_items(old, new);
        for (index, (&item, new_index)) in old.iter().zip(&pairs).enumerate() {
            self.compare_child(self.name_item(item, index), Some(item), new_index.map(|index| new[index]));
        }
        for index in list_added_indexes(&pairs, new.len()) {
            self.compare_child(self.name_item(new[index], index), None, Some(new[index]));
        }
    }

    fn name_item(&self, item: Value<'a>, index: usize) -> PathElement<'a> {
        match find_identity(item) {
            Some(entry) => PathElement::Key(Map::from_sorted(self.arena.alloc([entry]))),
            None => PathElement::Index(index as u32),
        }
    }
}
