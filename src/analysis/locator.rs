//! Resolves paths in an object.

use crate::fieldpath::PathElement;
use crate::schema::Type;
use crate::syntax::SpannedValue;
use crate::typed::{Child, Children};
use crate::value::{Arena, Json, Value};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Indexes each keyed list once, however many of its items are looked up.
pub struct Locator<'a> {
    arena: &'a Arena,
    root: Type<'a>,
    document: SpannedValue<'a>,
    /// The items of each list, sorted by key, by the address of the list.
    sorted_items: RefCell<BTreeMap<*const Value<'a>, &'a [Child<'a>]>>,
}

impl<'a> Locator<'a> {
    pub fn new(arena: &'a Arena, root: Type<'a>, document: SpannedValue<'a>) -> Self {
        Self { arena, root, document, sorted_items: RefCell::default() }
    }

    /// Creates a locator for an object that has no source text.
    pub fn from_value(arena: &'a Arena, root: Type<'a>, object: Value<'a>) -> Self {
        Self::new(arena, root, SpannedValue::from(object))
    }

    pub fn document(&self) -> SpannedValue<'a> {
        self.document
    }

    /// Returns the node at `path`. For a duplicate key, returns the first item.
    pub fn find(&self, path: &[PathElement<'_>]) -> Option<SpannedValue<'a>> {
        let (node, depth) = self.find_nearest(path);
        (depth == path.len()).then_some(node)
    }

    pub fn find_value(&self, path: &[PathElement<'_>]) -> Option<Value<'a>> {
        self.find(path).map(|node| node.value)
    }

    /// Returns the node at the longest prefix of `path` that exists, and the length of that prefix.
    pub fn find_nearest(&self, path: &[PathElement<'_>]) -> (SpannedValue<'a>, usize) {
        // Only a list item needs a type to be found, so types are resolved no deeper than the last item.
        let typed_depth = path.iter().rposition(|it| !matches!(it, PathElement::Field(_))).unwrap_or_default();
        let (mut node, mut ty) = (self.document, self.root);
        for (depth, &element) in path.iter().enumerate() {
            let Some(child) = self.find_child(ty, node, element) else { return (node, depth) };
            (node, ty) = (child, if depth < typed_depth { ty.child(element) } else { ty });
        }
        (node, path.len())
    }

    /// Returns the child of `node` at `element`. `ty` is the type of `node`.
    pub fn find_child(
        &self,
        ty: Type<'a>,
        node: SpannedValue<'a>,
        element: PathElement<'_>,
    ) -> Option<SpannedValue<'a>> {
        match (element, node.value, &ty.definition.list) {
            (PathElement::Field(name), ..) => node.get(name),
            (PathElement::Index(index), Json::List(_), _) => node.child(index as usize),
            (_, Json::List(items), Some(shape)) => {
                let children = *self.sorted_items.borrow_mut().entry(items.as_ptr()).or_insert_with(|| {
                    let children: Vec<_> = Children::from_list(self.arena, shape.identity, items).collect();
                    self.arena.alloc_slice_copy(&children)
                });
                node.child(children[children.binary_search_by(|child| child.element.compare(&element)).ok()?].index)
            }
            _ => None,
        }
    }
}
