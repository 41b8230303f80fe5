//! Edits a manifest as a value. Unedited subtrees keep their address, which lets a fix find their text.

use super::locator::Locator;
use crate::fieldpath::{FieldSet, Node, PathElement};
use crate::schema::{Shape, Type};
use crate::syntax::SpannedValue;
use crate::typed::{self, item_element};
use crate::value::{Arena, Edit, Json, Value};

/// Supplies the new values of an edit.
#[derive(Clone, Copy)]
pub enum ValueSource<'s, 'a> {
    /// No path has a value.
    Empty,
    /// Every path has this value.
    Constant(Value<'a>),
    /// A path has its value in this node.
    Node(&'s Locator<'a>, SpannedValue<'a>),
}

impl<'s, 'a> ValueSource<'s, 'a> {
    pub fn new(locator: &'s Locator<'a>) -> Self {
        Self::Node(locator, locator.document())
    }

    fn value(self) -> Option<Value<'a>> {
        match self {
            Self::Empty => None,
            Self::Constant(value) => Some(value),
            Self::Node(_, node) => Some(node.value),
        }
    }

    fn find_child(self, ty: Type<'a>, element: PathElement<'a>) -> Self {
        let Self::Node(locator, node) = self else { return self };
        locator.find_child(ty, node, element).map_or(Self::Empty, |child| Self::Node(locator, child))
    }
}

/// Removes `paths` from `value`, and the maps and lists that become empty.
pub fn remove_paths<'a>(arena: &'a Arena, ty: Type<'a>, value: Value<'a>, paths: FieldSet<'a>) -> Value<'a> {
    copy_paths(arena, ty, value, paths, ValueSource::Empty)
}

/// Sets each of `paths` in `value` to its value in `source`, and removes those that `source` lacks. A map or list that
/// becomes empty is removed too, since an empty one claims ownership. A path may name an item by key or by index.
pub fn copy_paths<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    value: Value<'a>,
    paths: FieldSet<'a>,
    source: ValueSource<'_, 'a>,
) -> Value<'a> {
    let edit_child = |node: Option<&Node<'a>>, old: Value<'a>| {
        let Some(node) = node else { return Some(old) };
        let source = source.find_child(ty, node.element);
        if node.member {
            return source.value();
        }
        let new = copy_paths(arena, ty.child(node.element), old, node.children, source);
        (new.entries().len() + new.items().len() > 0 || (new.shallow_eq(old) && !old.is_null())).then_some(new)
    };
    if value.is_list() {
        let mut indexes = 0..;
        return value.edit_items(arena, &mut |item| {
            let by_index = indexes.next().and_then(|index| paths.find(PathElement::Index(index)));
            let find_by_key = || match ty.shape(value) {
                Shape::List(list) => paths.find(item_element(arena, list.identity, item)?),
                _ => None,
            };
            edit_child(by_index.or_else(find_by_key), item)
        });
    }
    let mut remaining = paths;
    let edited =
        value.edit_entries(arena, &mut |key, old| edit_child(remaining.advance_to(&PathElement::Field(key)), old));
    let added = paths.nodes().iter().filter_map(|node| match node.element {
        PathElement::Field(key) if value.get(key).is_none() => Some((key, edit_child(Some(node), &Json::Null)?)),
        _ => None,
    });
    let added: Vec<_> = added.collect();
    if added.is_empty() { edited } else { Json::map(arena, &[edited.entries(), &added].concat()) }
}

/// Sets `path`, which consists of fields and indexes, to `new`. Creates missing maps.
pub fn set_path<'a>(arena: &'a Arena, value: Value<'a>, path: &[PathElement<'a>], new: Value<'a>) -> Value<'a> {
    match *path {
        [PathElement::Field(key), ref rest @ ..] => {
            value.with(arena, key, set_path(arena, value.field(key), rest, new))
        }
        [PathElement::Index(index), ref rest @ ..] => {
            let mut indexes = 0..;
            value.edit_items(arena, &mut |item| {
                Some(if indexes.next() == Some(index) { set_path(arena, item, rest, new) } else { item })
            })
        }
        _ => new,
    }
}

/// Returns those of `paths` that `source` has, with all fields below them.
pub fn expand_subtrees<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    paths: FieldSet<'a>,
    source: ValueSource<'_, 'a>,
) -> FieldSet<'a> {
    paths.rewrite(arena, |node| {
        let (source, ty) = (source.find_child(ty, node.element), ty.child(node.element));
        match source.value() {
            None => Edit::Drop,
            Some(value) if node.member => node.edit_to(true, typed::to_field_set(arena, ty, value)),
            Some(_) => node.edit_to(false, expand_subtrees(arena, ty, node.children, source)),
        }
    })
}
