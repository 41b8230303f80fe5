//! Computes how a write changes the values of an object, and which changes lose data.

use super::locator::Locator;
use crate::apiserver::{LAST_APPLIED, LiveObject, WriteResult};
use crate::diagnostic::{Loss, MAX_PATH_DEPTH, NestedLoss, format_nested_losses};
use crate::fieldpath::{FieldSet, Path, PathElement};
use crate::redaction::ValueFormatter;
use crate::registry::to_secret_alias_path;
use crate::schema::{Shape, Type};
use crate::typed::{Child, Children, join};
use crate::value::{Arena, Json, Value};
use crate::value_diff::{Difference, visit_differences};
use std::cell::LazyCell;

#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub path: Path<'a>,
    pub before: Option<Value<'a>>,
    pub after: Option<Value<'a>>,
    pub effect: Effect<'a>,
}

#[derive(Clone, Copy)]
pub enum Effect<'a> {
    Added,
    Changed,
    Reordered,
    Deleted,
    Reset,
    /// A value that is replaced as a whole loses these parts.
    PartlyDeleted(&'a [NestedLoss<'a>]),
}

impl<'a> Change<'a> {
    pub fn is_loss(&self) -> bool {
        matches!(self.effect, Effect::Deleted | Effect::Reset | Effect::PartlyDeleted(_)) && !is_bookkeeping(self.path)
    }

    /// Returns true if the live list has several items with the key in `path`. `before` is then a list of them.
    pub fn has_duplicate_key(&self) -> bool {
        matches!(self.path.last(), Some(PathElement::Key(_) | PathElement::Value(_)))
            && self.before.is_some_and(Json::is_list)
    }

    pub fn format_losses(&self, arena: &'a Arena, formatter: ValueFormatter<'a>) -> Vec<Loss> {
        match (self.effect, self.before) {
            (Effect::PartlyDeleted(losses), _) => format_nested_losses(arena, formatter, self.path, losses),
            (_, Some(before)) if self.is_loss() => vec![Loss::new(formatter, self.path, before, self.after)],
            _ => Vec::new(),
        }
    }
}

/// Returns true for the annotations that kubectl and the API server maintain.
pub fn is_bookkeeping(path: &[PathElement<'_>]) -> bool {
    use PathElement::Field;
    matches!(
        path,
        [Field("metadata"), Field("annotations"), Field(LAST_APPLIED | "deprecated.daemonset.template.generation")]
    )
}

/// An added or removed struct or list item is one change. Each entry of a map is a change of its own.
pub fn compute_changes<'a>(arena: &'a Arena, live: &LiveObject<'a>, written: &WriteResult<'a>) -> Vec<Change<'a>> {
    let root = live.kind.root;
    let in_merged = Locator::from_value(arena, root, written.merged);
    let mut collector = ChangeCollector { arena, in_merged, path: Vec::new(), changes: Vec::new() };
    collector.compare_children(root, live.values, written.live.values);
    collector.changes
}

struct ChangeCollector<'a> {
    arena: &'a Arena,
    /// The result of the write before defaulting.
    in_merged: Locator<'a>,
    path: Vec<PathElement<'a>>,
    changes: Vec<Change<'a>>,
}

impl<'a> ChangeCollector<'a> {
    fn compare_children(&mut self, ty: Type<'a>, old: Value<'a>, new: Value<'a>) {
        let mut new_indexes = vec![None; old.items().len()];
        for (element, before, after) in
            join(Children::from_value(self.arena, ty, old), Children::from_value(self.arena, ty, new))
        {
            if let (Some(before), Some(after)) = (&before, &after) {
                if let Some(new_index) = new_indexes.get_mut(before.index) {
                    *new_index = Some(after.index);
                }
                if before.value.shallow_eq(after.value) && before.repeats.len() + after.repeats.len() == 0 {
                    continue;
                }
            }
            self.path.push(element);
            self.compare_child(ty.child(element), before, after);
            self.path.pop();
        }
        if !new_indexes.iter().flatten().is_sorted() {
            self.record(Some(old), Some(new), Effect::Reordered);
        }
    }

    fn compare_child(&mut self, ty: Type<'a>, old: Option<Child<'a>>, new: Option<Child<'a>>) {
        if let [PathElement::Field("metadata"), PathElement::Field("generation")] = self.path[..] {
            return;
        }
        let has_duplicate_key = [old, new].iter().flatten().any(|child| !child.repeats.is_empty());
        // Items with the same key count as one list, which is replaced as a whole.
        let [before, after] = [old, new].map(|child| match child? {
            Child { value, repeats: [], .. } if has_duplicate_key => Some(Json::list(self.arena, &[value])),
            Child { value, repeats: [], .. } => (!value.is_null()).then_some(value),
            Child { repeats, .. } => {
                Some(Json::from_items(self.arena, self.arena.alloc_slice_fill_iter(repeats.iter().map(|it| it.value))))
            }
        });
        if !has_duplicate_key && self.path.len() < MAX_PATH_DEPTH && self.is_compared_by_child(ty, before, after) {
            self.compare_children(ty, before.unwrap_or_default(), after.unwrap_or_default());
        } else if before != after {
            self.record_difference(before, after);
        }
    }

    fn is_compared_by_child(&self, ty: Type<'a>, before: Option<Value<'a>>, after: Option<Value<'a>>) -> bool {
        let is_granular = |value: Value<'a>| match ty.shape(value) {
            shape if shape.is_leaf() => false,
            Shape::Map(_) => value.is_map(),
            _ => value.is_list(),
        };
        match (before, after) {
            (Some(before), Some(after)) => {
                is_granular(before) && is_granular(after) && before.is_map() == after.is_map()
            }
            (Some(only), None) | (None, Some(only)) => {
                let is_struct = matches!(ty.shape(only), Shape::Map(map) if !map.fields.is_empty());
                let is_item = !matches!(self.path.last(), Some(PathElement::Field(_)));
                is_granular(only) && !is_struct && !is_item && only.entries().len() + only.items().len() > 0
            }
            (None, None) => false,
        }
    }

    fn record_difference(&mut self, before: Option<Value<'a>>, after: Option<Value<'a>>) {
        let Some(old) = before else { return self.record(before, after, Effect::Added) };
        let merged = self.in_merged.find_value(&self.path);
        let merged = merged.or_else(|| self.in_merged.find_value(&to_secret_alias_path(&self.path)));
        match (after, merged.unwrap_or_default()) {
            // The API server omits `false` and 0, but the manifest sets them.
            (None, zero @ (Json::Bool(false) | Json::Int(0))) => self.record(before, Some(zero), Effect::Changed),
            (None, _) => self.record(before, after, Effect::Deleted),
            (Some(_), Json::Null) => self.record(before, after, Effect::Reset),
            // A client that decodes into Go types sends an omitted `targetPort` as 0, which the server defaults.
            (Some(new), Json::Int(0)) if !matches!(new, Json::Int(0)) => self.record(before, after, Effect::Reset),
            (Some(new), merged) => match find_nested_losses(self.arena, old, merged, new) {
                [] => self.record(before, after, Effect::Changed),
                losses => self.record(before, after, Effect::PartlyDeleted(losses)),
            },
        }
    }

    fn record(&mut self, before: Option<Value<'a>>, after: Option<Value<'a>>, effect: Effect<'a>) {
        self.changes.push(Change { path: self.arena.alloc_slice_copy(&self.path), before, after, effect });
    }
}

/// Returns the paths of `changes`, except those of reordered lists.
pub fn collect_changed_paths<'a>(arena: &'a Arena, changes: &[Change<'a>]) -> FieldSet<'a> {
    FieldSet::from_paths(arena, changes, |it| if matches!(it.effect, Effect::Reordered) { &[] } else { it.path })
}

/// Returns the parts of `old` that `stored` lacks, at any depth, and those that it has with their default instead.
/// `merged` is `stored` before defaulting.
fn find_nested_losses<'a>(
    arena: &'a Arena,
    old: Value<'a>,
    merged: Value<'a>,
    stored: Value<'a>,
) -> &'a [NestedLoss<'a>] {
    let omitted_paths = LazyCell::new(|| {
        let mut paths: Vec<Path<'a>> = Vec::new();
        visit_differences(arena, old, merged, &mut |difference| {
            paths.extend(difference.after.is_none().then(|| &*arena.alloc_slice_copy(difference.path)));
        });
        FieldSet::from_paths(arena, &paths, |&path| path)
    });
    let mut losses = Vec::new();
    visit_differences(arena, old, stored, &mut |Difference { path, before, after }| {
        let Some(lost) = before else { return };
        // The children of a map or a list are also lost if a value of another type replaces it.
        let after = after.filter(|_| lost.entries().is_empty() && lost.items().is_empty());
        if after.is_none() || (!merged.shallow_eq(stored) && omitted_paths.contains(path)) {
            losses.push(NestedLoss { path: arena.alloc_slice_copy(path), before, after });
        }
    });
    arena.alloc_slice_copy(&losses)
}
