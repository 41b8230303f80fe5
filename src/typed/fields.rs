//! The paths that a value sets.

use super::children::{Child, Children};
use crate::fieldpath::{FieldSet, Node, PathElement};
use crate::schema::{Type, TypeId};
use crate::value::{Arena, ArenaVec, Edit, Json, Value};

/// What an applier of this value owns.
pub fn to_field_set<'a>(arena: &'a Arena, ty: Type<'a>, value: Value<'a>) -> FieldSet<'a> {
    let children = Children::from_value(arena, ty, value);
    if children.max_len() == 0 {
        return FieldSet::EMPTY;
    }
    let item_sets = to_item_field_sets(arena, ty, value.items());
    let mut nodes = ArenaVec::with_capacity_in(children.max_len(), arena);
    for Child { element, value, index, repeats } in children {
        let (child_type, declared) = lookup(ty, element);
        let children = match item_sets.get(index) {
            Some(&inside) if repeats.is_empty() => inside,
            None if value.is_map() || value.is_list() => to_field_set(arena, child_type, value),
            _ => FieldSet::EMPTY,
        };
        let member = is_member(child_type, declared, value);
        if member || !children.is_empty() {
            nodes.push(Node { element, member, children });
        }
    }
    FieldSet::from_sorted(nodes.into_bump_slice())
}

/// Goes in the list's own order, which is that of memory. Adjacent items that set the same fields share one set, so
/// later passes in key order also have good cache locality.
fn to_item_field_sets<'a>(arena: &'a Arena, ty: Type<'a>, items: &'a [Value<'a>]) -> &'a [FieldSet<'a>] {
    if items.is_empty() {
        return &[];
    }
    let (sets, mut last) = (arena.alloc_slice_fill_copy(items.len(), FieldSet::EMPTY), FieldSet::EMPTY);
    for (set, item) in sets.iter_mut().zip(items) {
        let own = to_field_set(arena, ty.item(), item);
        last = if own == last { last } else { own };
        *set = last;
    }
    sets
}

/// Entries and items are owned themselves. A declared struct or list is owned only through its contents, unless it is
/// atomic, null or an empty map.
fn is_member(ty: Type<'_>, declared: bool, value: Value<'_>) -> bool {
    !declared || value.is_null() || value.shallow_eq(Json::EMPTY_MAP) || ty.shape(value).is_leaf()
}

/// The type one step down, and whether a struct declares that step.
pub(super) fn lookup<'a>(ty: Type<'a>, element: PathElement<'_>) -> (Type<'a>, bool) {
    match element {
        PathElement::Field(name) => ty.lookup(name).unwrap_or_else(|| (ty.field(name), true)),
        _ => (ty.item(), false),
    }
}

/// Makes every declared field that leads to a member a member too.
pub fn ensure_named_fields_are_members<'a>(arena: &'a Arena, ty: Type<'a>, set: FieldSet<'a>) -> FieldSet<'a> {
    set.rewrite(arena, |node| {
        if node.children.is_empty() {
            return Edit::Keep;
        }
        let (child_type, declared) = lookup(ty, node.element);
        node.edit_to(node.member || declared, ensure_named_fields_are_members(arena, child_type, node.children))
    })
}

/// As [`ensure_named_fields_are_members`] for `previous`, but without the paths that cannot be pruned because an apply
/// claims them again.
pub fn find_prunable_fields<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    previous: FieldSet<'a>,
    mut claimed: FieldSet<'a>,
) -> FieldSet<'a> {
    previous.rewrite(arena, |node| {
        let claim = claimed.advance_to(&node.element);
        if let PathElement::Field(name) = node.element
            && claim.is_some_and(|claim| claim.member)
            && matches!(ty.find_child_id(name), Some(TypeId::Scalar(_)))
        {
            return Edit::Drop;
        }
        let (child_type, declared) = lookup(ty, node.element);
        let is_member = node.member || declared;
        // Whether the fields of an item that is no member are pruned depends on the removal of the item's parent.
        let has_only_members =
            || node.children.nodes().iter().all(|child| child.member || lookup(child_type, child.element).1);
        match claim {
            Some(claim) if is_member && survives_pruning(child_type, declared, claim) && has_only_members() => {
                node.edit_to(false, find_prunable_fields(arena, child_type, node.children, claim.children))
            }
            _ => node.edit_to(is_member, ensure_named_fields_are_members(arena, child_type, node.children)),
        }
    })
}

/// A struct that is claimed only as `{}` may not survive: it is pruned if nothing but empty lists remains in it.
fn survives_pruning(ty: Type<'_>, declared: bool, claim: &Node<'_>) -> bool {
    if !declared || claim.children.is_empty() {
        return claim.member && (!declared || ty.shape(Json::EMPTY_MAP).is_leaf());
    }
    claim.children.nodes().iter().any(|child| {
        let (child_type, declared) = lookup(ty, child.element);
        survives_pruning(child_type, declared, child)
    })
}

/// Whether a value is in the set of its parent, where named fields count: it is a member, or leads to one.
pub(super) fn is_in_field_set<'a>(arena: &'a Arena, (ty, declared): (Type<'a>, bool), value: Value<'a>) -> bool {
    is_member(ty, declared, value)
        || !value.items().is_empty()
        || Children::from_value(arena, ty, value)
            .any(|inner| is_in_field_set(arena, lookup(ty, inner.element), inner.value))
}
