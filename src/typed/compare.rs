//! Which paths differ between two values.

use super::children::{Child, Children, join};
use crate::fieldpath::{FieldSet, Node, PathElement};
use crate::schema::Type;
use crate::value::{Arena, ArenaVec, Value};

/// An added or removed container counts along with all that is inside it.
#[derive(Clone, Copy, Default)]
pub struct Comparison<'a> {
    pub added: FieldSet<'a>,
    pub modified: FieldSet<'a>,
    pub removed: FieldSet<'a>,
    /// Whether an item of a keyed list has lost its whole key, so that no path names it.
    pub has_lost_key: bool,
}

impl<'a> Comparison<'a> {
    /// What a write claims: all that it added or modified.
    pub fn written(&self, arena: &'a Arena) -> FieldSet<'a> {
        self.modified.union(arena, self.added)
    }
}

pub fn compare<'a>(arena: &'a Arena, ty: Type<'a>, old: Value<'a>, new: Value<'a>) -> Comparison<'a> {
    compare_children(arena, ty, Children::from_value(arena, ty, old), Children::from_value(arena, ty, new))
}

fn compare_children<'a>(arena: &'a Arena, ty: Type<'a>, old: Children<'a>, new: Children<'a>) -> Comparison<'a> {
    let mut levels = [(); 3].map(|()| ArenaVec::new_in(arena));
    let mut has_lost_key = false;
    for (element, old, new) in join(old, new) {
        if let (Some(old), Some(new)) = (&old, &new)
            && old.value.shallow_eq(new.value)
            && old.repeats.len() + new.repeats.len() == 0
        {
            continue;
        }
        let nodes = compare_child(arena, ty.child(element), element, old, new, &mut has_lost_key);
        for (level, node) in levels.iter_mut().zip(nodes).filter(|(_, node)| !node.is_empty()) {
            level.push(node);
        }
    }
    let [added, modified, removed] = levels.map(|level| FieldSet::from_sorted(level.into_bump_slice()));
    Comparison { added, modified, removed, has_lost_key }
}

/// The child's nodes in the added, modified and removed sets.
fn compare_child<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    element: PathElement<'a>,
    old: Option<Child<'a>>,
    new: Option<Child<'a>>,
    has_lost_key: &mut bool,
) -> [Node<'a>; 3] {
    // Items that repeat a key are owned as one, with nothing inside.
    let parts = |child: Option<Child<'a>>| match child {
        Some(child) if child.repeats.is_empty() => Children::from_value(arena, ty, child.value),
        _ => Children::default(),
    };
    let (old_children, new_children) = (parts(old), parts(new));
    let (added, modified, removed) = match (old, new) {
        (Some(old), Some(new)) if old.repeats.is_empty() != new.repeats.is_empty() => (true, false, true),
        (Some(old), Some(new)) if !old.repeats.is_empty() => {
            let differ = old.repeats.iter().map(|item| item.value).ne(new.repeats.iter().map(|item| item.value));
            (false, differ, false)
        }
        (Some(old), Some(new)) => {
            let either_is_leaf = ty.shape(old.value).is_leaf() || ty.shape(new.value).is_leaf();
            let whole = either_is_leaf || old_children.max_len() + new_children.max_len() == 0;
            (false, whole && old.value != new.value, false)
        }
        _ => (old.is_none(), false, new.is_none()),
    };
    let has_children = old_children.max_len() + new_children.max_len() > 0;
    let inside =
        if has_children { compare_children(arena, ty, old_children, new_children) } else { Comparison::default() };
    let unnamed = |child: Option<Child<'a>>, parts: Children<'a>| {
        child.map_or(0, |child| child.value.items().len().saturating_sub(parts.max_len()))
    };
    let is_keyed_list =
        old_children.max_len() > 0 && new.is_some_and(|new| new.value.is_list() && !ty.shape(new.value).is_leaf());
    *has_lost_key |= inside.has_lost_key || (is_keyed_list && unnamed(new, new_children) > unnamed(old, old_children));
    [(added, inside.added), (modified, inside.modified), (removed, inside.removed)].map(|(member, children)| Node {
        element,
        member,
        children,
    })
}

/// The sets and keyed lists whose common items come in another order, which [`compare`] does not see.
pub fn find_reordered_lists<'a>(arena: &'a Arena, ty: Type<'a>, old: Value<'a>, new: Value<'a>) -> FieldSet<'a> {
    find_reordered_children(arena, ty, old, new).1
}

fn find_reordered_children<'a>(arena: &'a Arena, ty: Type<'a>, old: Value<'a>, new: Value<'a>) -> (bool, FieldSet<'a>) {
    let mut nodes = ArenaVec::new_in(arena);
    let mut new_indexes = vec![None; old.items().len()];
    for (element, old, new) in join(Children::from_value(arena, ty, old), Children::from_value(arena, ty, new)) {
        let (Some(old), Some(new)) = (old, new) else { continue };
        if let Some(position) = new_indexes.get_mut(old.index) {
            *position = Some(new.index);
        }
        if !old.value.shallow_eq(new.value) {
            let (member, children) = find_reordered_children(arena, ty.child(element), old.value, new.value);
            nodes.extend(Some(Node { element, member, children }).filter(|node| !node.is_empty()));
        }
    }
    (!new_indexes.iter().flatten().is_sorted(), FieldSet::from_sorted(nodes.into_bump_slice()))
}
