//! The field sets of all managers as one trie, which finds the owners of a path in one lookup.

use crate::fieldpath::{FieldSet, Node, PathElement};
use crate::merge::ManagedFieldsEntry;
use crate::schema::Type;
use crate::syntax::SpannedValue;
use crate::typed::{Child, Children};
use crate::value::{Arena, ArenaVec, merge_sort};
use itertools::Itertools;

#[derive(Clone, Copy, Default)]
pub struct OwnerIndex<'a>(&'a [OwnerNode<'a>]);

#[derive(Clone, Copy)]
pub struct OwnerNode<'a> {
    pub element: PathElement<'a>,
    /// Indexes of the entries that own exactly this path, in ascending order.
    pub entries: &'a [u32],
    pub inside: OwnerIndex<'a>,
}

/// One path of an object: a path that it has, that a manager owns, or both.
pub struct Visit<'v, 'a> {
    pub path: &'v [PathElement<'a>],
    /// Indexes of the entries that own exactly this path. An atomic value's owners own all that is inside it.
    pub entries: &'a [u32],
    /// `None` where the object does not have it.
    pub node: Option<SpannedValue<'a>>,
    /// Further items with the same key, where a list repeats it. They are owned as one.
    pub repeats: &'v [SpannedValue<'a>],
    /// True if it has no children that can be owned separately.
    pub is_leaf: bool,
}

impl<'a> OwnerIndex<'a> {
    pub fn new(arena: &'a Arena, entries: &[ManagedFieldsEntry<'a>]) -> Self {
        let sets: Vec<(u32, FieldSet)> = (0..).zip(entries.iter().map(|entry| entry.fields)).collect();
        Self::from_sets(arena, &sets)
    }

    fn from_sets(arena: &'a Arena, sets: &[(u32, FieldSet<'a>)]) -> Self {
        if let [(entry, set)] = *sets {
            return Self::from_single_set(arena, arena.alloc_slice_copy(&[entry]), set);
        }
        let mut nodes: Vec<(u32, &Node)> = Vec::new();
        sets.iter().for_each(|&(entry, set)| nodes.extend(set.nodes().iter().map(|node| (entry, node))));
        merge_sort(&mut nodes, |a, b| a.1.element.compare(&b.1.element));
        let mut level = ArenaVec::with_capacity_in(nodes.len(), arena);
        let mut inside = Vec::new();
        for same_element in nodes.chunk_by(|a, b| a.1.element == b.1.element) {
            let entries =
                ArenaVec::from_iter_in(same_element.iter().filter(|copy| copy.1.member).map(|copy| copy.0), arena);
            inside.clear();
            inside.extend(
                same_element.iter().map(|&(entry, node)| (entry, node.children)).filter(|set| !set.1.is_empty()),
            );
            let inside = if inside.is_empty() { Self::default() } else { Self::from_sets(arena, &inside) };
            level.push(OwnerNode { element: same_element[0].1.element, entries: entries.into_bump_slice(), inside });
        }
        Self(level.into_bump_slice())
    }

    fn from_single_set(arena: &'a Arena, entry: &'a [u32], set: FieldSet<'a>) -> Self {
        Self(arena.alloc_slice_fill_iter(set.nodes().iter().map(|node| OwnerNode {
            element: node.element,
            entries: if node.member { entry } else { &[] },
            inside: if node.children.is_empty() {
                Self::default()
            } else {
                Self::from_single_set(arena, entry, node.children)
            },
        })))
    }

    pub fn find(self, path: &[PathElement<'_>]) -> Option<&'a OwnerNode<'a>> {
        let (first, rest) = path.split_first()?;
        let owned = &self.0[self.0.binary_search_by(|owned| owned.element.compare(first)).ok()?];
        if rest.is_empty() { Some(owned) } else { owned.inside.find(rest) }
    }

    /// The entries that own exactly this path.
    pub fn get_owners(self, path: &[PathElement<'_>]) -> &'a [u32] {
        self.find(path).map_or(&[], |owned| owned.entries)
    }

    /// The entries that own this path or anything inside it, in ascending order.
    pub fn collect_subtree_owners(self, path: &[PathElement<'_>]) -> Vec<u32> {
        fn collect(owned: &OwnerNode<'_>, entries: &mut Vec<u32>) {
            entries.extend(owned.entries);
            owned.inside.0.iter().for_each(|inner| collect(inner, entries));
        }
        let mut entries = Vec::new();
        self.find(path).into_iter().for_each(|owned| collect(owned, &mut entries));
        entries.into_iter().sorted_unstable().dedup().collect()
    }

    /// Visits every path of an object but its `managedFields`, and every owned path, parents first.
    pub fn walk(
        self,
        arena: &'a Arena,
        root: Type<'a>,
        document: SpannedValue<'a>,
        visit: &mut dyn FnMut(&Visit<'_, 'a>),
    ) {
        OwnershipWalker { arena, path: Vec::new(), visit }.visit_children(
            self,
            root,
            document,
            Children::from_value(arena, root, document.value),
        );
    }
}

struct OwnershipWalker<'v, 'a> {
    arena: &'a Arena,
    path: Vec<PathElement<'a>>,
    visit: &'v mut dyn FnMut(&Visit<'_, 'a>),
}

impl<'a> OwnershipWalker<'_, 'a> {
    fn visit_children(
        &mut self,
        owners: OwnerIndex<'a>,
        ty: Type<'a>,
        parent: SpannedValue<'a>,
        children: Children<'a>,
    ) {
        let mut owners = owners.0;
        for child in children {
            let mut own = None;
            while let [owned, rest @ ..] = owners {
                let order = owned.element.compare(&child.element);
                if order.is_gt() {
                    break;
                }
                owners = rest;
                if order.is_eq() {
                    own = Some(owned);
                    break;
                }
                self.node(owned.element, Some(owned), ty, parent, None);
            }
            let is_managed_fields = child.value.is_list()
                && matches!(
                    (&self.path[..], child.element),
                    ([PathElement::Field("metadata")], PathElement::Field("managedFields"))
                );
            if !is_managed_fields {
                self.node(child.element, own, ty, parent, Some(child));
            }
        }
        for owned in owners {
            self.node(owned.element, Some(owned), ty, parent, None);
        }
    }

    fn node(
        &mut self,
        element: PathElement<'a>,
        owned: Option<&OwnerNode<'a>>,
        ty: Type<'a>,
        parent: SpannedValue<'a>,
        child: Option<Child<'a>>,
    ) {
        let node = match (child, element) {
            (Some(child), _) => parent.child(child.index),
            // An entry may name the children of a value that has since become atomic.
            (None, PathElement::Field(name)) => parent.get(name),
            (None, PathElement::Index(index)) if parent.value.is_list() => parent.child(index as usize),
            _ => None,
        };
        let repeats = child.iter().flat_map(|child| child.repeats.iter().skip(1));
        let repeats = repeats.filter_map(|item| parent.child(item.index)).collect::<Vec<_>>();
        let (entries, inside) = owned.map_or_else(Default::default, |owned| (owned.entries, owned.inside));
        let value = node.unwrap_or_default().value;
        let ty = if value.is_map() || value.is_list() { ty.child(element) } else { ty };
        let children = if child.is_some() && repeats.is_empty() {
            Children::from_value(self.arena, ty, value)
        } else {
            Children::default()
        };

        self.path.push(element);
        (self.visit)(&Visit {
            path: &self.path,
            entries,
            node,
            repeats: &repeats,
            is_leaf: child.is_some() && children.max_len() == 0,
        });
        if children.max_len() > 0 || !inside.0.is_empty() {
            self.visit_children(inside, ty, node.unwrap_or_default(), children);
        }
        self.path.pop();
    }
}

/// Returns true if `path` is a key field of its list item. Every manager of a part of the item also owns that field.
pub fn is_list_key(path: &[PathElement<'_>]) -> bool {
    matches!(path, [.., PathElement::Key(key), PathElement::Field(name)] if key.position(name).is_some())
}
