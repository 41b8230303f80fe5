//! Takes the paths of a set out of a value, or keeps them alone.

use super::children::{Child, Children, item_element, join};
use super::fields::{ensure_named_fields_are_members, is_in_field_set, lookup};
use crate::fieldpath::{FieldSet, Node, PathElement};
use crate::schema::{ListType, Shape, Type};
use crate::value::compare_keys;
use crate::value::{Arena, Json, Value};
use std::cmp::Ordering;

/// Removes each member with all that is inside it. A container that ends up empty becomes null, as on the server.
pub fn remove<'a>(arena: &'a Arena, ty: Type<'a>, value: Value<'a>, set: FieldSet<'a>) -> Value<'a> {
    if set.is_empty() {
        return value;
    }
    let rest = edit_children(arena, ty, [value, &Json::Null], set, &mut |part| match part.node {
        None => Some(part.value),
        Some(node) if node.member => None,
        Some(node) => Some(remove(arena, ty.child(node.element), part.value, node.children)),
    });
    match ty.shape(value) {
        Shape::Scalar(_) => value,
        shape if shape.is_leaf() => &Json::Null,
        _ => null_if_empty(rest),
    }
}

/// Which side of a set [`remove_missing_fields`] takes out.
#[derive(Clone, Copy, PartialEq)]
pub enum RemovalMode {
    InSet,
    NotInSet,
}

/// Removes from `whole` the fields that are missing from `rest` and that are in `set` (`InSet`) or not in it
/// (`NotInSet`). Named fields count as members on both sides. Subtrees that the two share are not visited.
pub fn remove_missing_fields<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    [whole, rest]: [Value<'a>; 2],
    set: FieldSet<'a>,
    mode: RemovalMode,
) -> Value<'a> {
    let kept = edit_children(arena, ty, [whole, rest], set, &mut |child| remove_if_missing(arena, ty, child, mode));
    if kept.shallow_eq(whole) { whole } else { null_if_empty(kept) }
}

/// [`remove_missing_fields`] for one child of a value of type `ty`.
fn remove_if_missing<'a>(arena: &'a Arena, ty: Type<'a>, child: ChildEdit<'a>, mode: RemovalMode) -> Option<Value<'a>> {
    let ChildEdit { step, value, other, node, repeated } = child;
    if (node.is_none() && mode == RemovalMode::InSet) || other.is_some_and(|other| other.shallow_eq(value)) {
        return Some(value);
    }
    let (member, inside) = node.map_or((false, FieldSet::EMPTY), |node| (node.member, node.children));
    let is_in_field_set = |value| is_in_field_set(arena, lookup(ty, step), value);
    if member == (mode == RemovalMode::InSet) && !other.is_some_and(is_in_field_set) && is_in_field_set(value) {
        return None;
    }
    let has_children = !repeated && (value.is_map() || value.is_list());
    let pair = [value, other.unwrap_or_default()];
    Some(if has_children { remove_missing_fields(arena, ty.child(step), pair, inside, mode) } else { value })
}

/// Removes the members of `prunable` that neither of `owners` has. It equals [`remove`], followed by
/// [`remove_missing_fields`] for the owners' fields and for `prunable`, but visits each container once.
pub fn remove_unowned_fields<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    value: Value<'a>,
    prunable: FieldSet<'a>,
    owners: [FieldSet<'a>; 2],
) -> Value<'a> {
    let kept = edit_children(arena, ty, [value, &Json::Null], prunable, &mut |child| {
        let Some(&Node { element, member, children }) = child.node else { return Some(child.value) };
        let (child_type, declared) = lookup(ty, element);
        let nodes = owners.map(|fields| fields.find(element));
        let owners = nodes.map(|node| node.map_or(FieldSet::EMPTY, |node| node.children));
        if !member {
            return Some(remove_unowned_fields(arena, child_type, child.value, children, owners));
        }
        let owned = arena.alloc(Node {
            element,
            member: nodes.iter().flatten().any(|node| node.member || declared),
            children: ensure_named_fields_are_members(arena, child_type, FieldSet::union_of(arena, &owners)),
        });
        let restored = remove_if_missing(arena, ty, ChildEdit { node: Some(owned), ..child }, RemovalMode::NotInSet);
        // An item that is restored without its key is no longer found.
        let other = restored.filter(|item| match ty.shape(value) {
            Shape::List(list) => item_element(arena, list.identity, item) == Some(element),
            _ => true,
        });
        remove_if_missing(arena, ty, ChildEdit { other, ..child }, RemovalMode::InSet)
    });
    if kept.shallow_eq(value) { value } else { null_if_empty(kept) }
}

fn null_if_empty(container: Value<'_>) -> Value<'_> {
    if container.entries().len() + container.items().len() == 0 { &Json::Null } else { container }
}

/// Keeps what the set names, and the keys of the list items that hold it.
pub fn extract<'a>(arena: &'a Arena, ty: Type<'a>, value: Value<'a>, set: FieldSet<'a>) -> Value<'a> {
    edit_children(arena, ty, [value, &Json::Null], set, &mut |ChildEdit { node, value: child, .. }| {
        let node = node?;
        let child_type = ty.child(node.element);
        let mut part = extract(arena, child_type, child, node.children);
        if let (PathElement::Key(_), Shape::List(list)) = (node.element, ty.shape(value))
            && let ListType::Map(keys) = list.identity
        {
            // A key field at its default is left out unless it is owned, since sending it would claim it. But an item
            // that is sent as `{}` a second time is pruned.
            for &(name, default) in keys {
                if let Some(key) = child.get(name).filter(|&key| key != default || node.children.is_empty()) {
                    part = part.with(arena, name, key);
                }
            }
        }
        let has_content = part.entries().len() + part.items().len() > 0;
        (node.member || has_content).then_some(part)
    })
}

/// An entry or an item, with the counterparts at its path in a set and in another value.
#[derive(Clone, Copy)]
struct ChildEdit<'a> {
    /// Enough to find its type.
    step: PathElement<'a>,
    value: Value<'a>,
    other: Option<Value<'a>>,
    node: Option<&'a Node<'a>>,
    /// Whether another item has its key.
    repeated: bool,
}

/// Edits each part of a granular value in place, in the value's own order. A leaf comes back as it is.
fn edit_children<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    [value, other]: [Value<'a>; 2],
    mut set: FieldSet<'a>,
    edit: &mut dyn FnMut(ChildEdit<'a>) -> Option<Value<'a>>,
) -> Value<'a> {
    match value {
        _ if ty.shape(value).is_leaf() => value,
        Json::List(items) => {
            let mut found = vec![None; items.len()];
            for (element, child, other) in
                join(Children::from_value(arena, ty, value), Children::from_value(arena, ty, other))
            {
                let Some(Child { index, repeats, .. }) = child else { continue };
                // Items that repeat a key are owned as one, with nothing inside.
                let other = other.map(|other| if other.repeats.is_empty() { other.value } else { Json::EMPTY_MAP });
                found[index] = Some((other, set.advance_to(&element), !repeats.is_empty()));
                repeats.iter().for_each(|item| found[item.index] = found[index]);
            }
            let mut found = found.into_iter();
            value.edit_items(arena, &mut |value| {
                // An item that cannot be named is in no set, and is never removed.
                let (other, node, repeated) = found.next().flatten().unwrap_or((Some(value), None, false));
                edit(ChildEdit { step: PathElement::Index(0), value, other, node, repeated })
            })
        }
        _ => {
            let mut others = other.entries();
            value.edit_entries(arena, &mut |key, value| {
                let mut other = None;
                while let [(name, found), later @ ..] = others
                    && other.is_none()
                {
                    match compare_keys(name, key) {
                        Ordering::Greater => break,
                        order => (other, others) = (order.is_eq().then_some(*found), later),
                    }
                }
                let step = PathElement::Field(key);
                edit(ChildEdit { step, value, other, node: set.advance_to(&step), repeated: false })
            })
        }
    }
}
