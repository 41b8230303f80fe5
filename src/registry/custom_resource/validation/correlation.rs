//! Pairs the values of a new object with those of the old one, for ratcheting and for transition rules.

use crate::schema::{ListSemantics, Structural};
use crate::validation::Step;
use crate::value::{Arena, Json, KeyIndex, Value};
use std::cell::OnceCell;

/// A new value with its counterpart in the old object.
pub struct Correlation<'a> {
    arena: &'a Arena,
    schema: &'a Structural<'a>,
    pub old: Value<'a>,
    new: Value<'a>,
    old_item_index: OnceCell<KeyIndex<'a>>,
    is_unchanged: OnceCell<bool>,
}

impl<'a> Correlation<'a> {
    pub fn new(arena: &'a Arena, schema: &'a Structural<'a>, old: Value<'a>, new: Value<'a>) -> Self {
        Self { arena, schema, old, new, old_item_index: OnceCell::new(), is_unchanged: OnceCell::new() }
    }

    /// Correlates `child`, which is at `step` in the new value. List items have counterparts only in a list map.
    pub fn correlate_child(&self, step: Step<'a>, child: Value<'a>) -> Option<Self> {
        let (schema, old_child) = match step {
            Step::Field(key) | Step::Key(key) => (self.schema.get_child(key)?, self.old.get(key)?),
            _ => (self.schema.items?, self.find_old_item(child)?),
        };
        Some(Self::new(self.arena, schema, old_child, child))
    }

    /// A quick test that implies [`Self::is_unchanged`].
    pub fn is_identical(&self) -> bool {
        !self.schema.subtree.has_undeclared_fields && self.old.shallow_eq(self.new)
    }

    /// Whether the server ratchets the errors of this value, which means that it ignores them.
    ///
    /// The order of a list map does not count. A map with an undeclared field always counts as changed.
    pub fn is_unchanged(&self) -> bool {
        let is_child_unchanged =
            |step, child| self.correlate_child(step, child).is_some_and(|child| child.is_unchanged());
        *self.is_unchanged.get_or_init(|| match (self.old, self.new) {
            _ if self.is_identical() => true,
            (Json::List(old), Json::List(new)) if matches!(self.schema.list_semantics, ListSemantics::Map(_)) => {
                old.len() == new.len()
                    && new.iter().enumerate().all(|(index, &item)| is_child_unchanged(Step::Index(index), item))
            }
            (Json::Map(old), Json::Map(new)) => {
                old.entries().len() == new.entries().len()
                    && new.entries().iter().all(|&(key, child)| is_child_unchanged(Step::Field(key), child))
            }
            (old, new) => old == new,
        })
    }

    fn find_old_item(&self, item: Value<'a>) -> Option<Value<'a>> {
        if !matches!(self.schema.list_semantics, ListSemantics::Map(_)) {
            return None;
        }
        let old_items = self.old.items();
        let index = self.old_item_index.get_or_init(|| index_items(self.arena, self.schema, old_items));
        index.first(get_item_key(self.arena, self.schema, item)).map(|index| old_items[index])
    }
}

/// Indexes the `items` of a set or list map by their identity.
pub fn index_items<'a>(arena: &'a Arena, schema: &Structural<'a>, items: &[Value<'a>]) -> KeyIndex<'a> {
    KeyIndex::new(items.iter().map(|&item| get_item_key(arena, schema, item)).collect())
}

/// Unlike a merge, validation can identify any item: a set may hold maps, and an item may lack all its keys.
fn get_item_key<'a>(arena: &'a Arena, schema: &Structural<'a>, item: Value<'a>) -> Value<'a> {
    match schema.list_semantics {
        ListSemantics::Map([name]) => item.field(name.text()),
        ListSemantics::Map(names @ [_, ..]) => {
            Json::from_items(arena, arena.alloc_slice_fill_iter(names.iter().map(|name| item.field(name.text()))))
        }
        _ => item,
    }
}
