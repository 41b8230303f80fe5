//! Sets of paths, as sorted tries that share structure.

use super::path::{Path, PathElement};
use crate::value::{Arena, ArenaVec, Edit, merge_sort, rewrite};
use std::cmp::Ordering;

/// A set of paths. Owning a node differs from owning what is inside it.
#[derive(Clone, Copy, Default)]
#[cfg_attr(test, derive(Debug))]
pub struct FieldSet<'a>(&'a [Node<'a>]);

/// The paths of a set that start with one element. It is a member, or has children, or both.
#[derive(Clone, Copy, PartialEq)]
#[cfg_attr(test, derive(Debug))]
pub struct Node<'a> {
    pub element: PathElement<'a>,
    pub member: bool,
    pub children: FieldSet<'a>,
}

impl<'a> Node<'a> {
    pub const fn leaf(element: PathElement<'a>) -> Self {
        Self { element, member: true, children: FieldSet::EMPTY }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.member && self.children.is_empty()
    }

    /// The edit that gives this node other contents.
    #[inline]
    pub fn edit_to(&self, member: bool, children: FieldSet<'a>) -> Edit<Self> {
        match (Self { member, children, ..*self }) {
            _ if member == self.member && children.shallow_eq(self.children) => Edit::Keep,
            new if new.is_empty() => Edit::Drop,
            new => Edit::Put(new),
        }
    }
}

impl<'a> FieldSet<'a> {
    pub const EMPTY: Self = Self(&[]);

    /// From nodes that are sorted, distinct and not empty.
    pub const fn from_sorted(nodes: &'a [Node<'a>]) -> Self {
        Self(nodes)
    }

    /// From nodes that are not empty, in any order. Nodes of one element are joined.
    pub fn from_nodes(arena: &'a Arena, nodes: &'a mut [Node<'a>]) -> Self {
        if nodes.is_sorted_by(|a, b| a.element.compare(&b.element).is_lt()) {
            return Self(nodes);
        }
        merge_sort(nodes, |a, b| a.element.compare(&b.element));
        let mut joined = ArenaVec::with_capacity_in(nodes.len(), arena);
        for copies in nodes.chunk_by(|a, b| a.element == b.element) {
            joined.push(if let [only] = copies {
                *only
            } else {
                let children = Self::union_of(arena, &copies.iter().map(|node| node.children).collect::<Vec<_>>());
                Node { element: copies[0].element, member: copies.iter().any(|node| node.member), children }
            });
        }
        Self(joined.into_bump_slice())
    }

    /// The set of one path.
    pub fn from_path(arena: &'a Arena, path: &[PathElement<'a>]) -> Self {
        path.iter().rev().fold(Self::EMPTY, |children, &element| {
            Self(arena.alloc_slice_copy(&[Node { element, member: children.is_empty(), children }]))
        })
    }

    /// The set of a path for each item. An empty path adds nothing.
    pub fn from_paths<T>(arena: &'a Arena, items: &[T], path: impl Fn(&T) -> Path<'a>) -> Self {
        Self::union_of(arena, arena.alloc_slice_fill_with(items.len(), |at| Self::from_path(arena, path(&items[at]))))
    }

    /// The set of several dotted paths.
    pub fn from_fields(arena: &'a Arena, paths: &[&'a str]) -> Self {
        paths.iter().fold(Self::EMPTY, |set, path| set.union(arena, Self::from_field(arena, path)))
    }

    /// The set of one dotted path, such as `metadata.name`.
    pub fn from_field(arena: &'a Arena, dotted: &'a str) -> Self {
        Self::from_path(arena, &dotted.split('.').map(PathElement::Field).collect::<Vec<_>>())
    }

    #[inline]
    pub fn nodes(self) -> &'a [Node<'a>] {
        self.0
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }

    /// Whether two sets are one allocation. An operation that changes nothing returns the same set.
    #[inline]
    pub fn shallow_eq(self, other: Self) -> bool {
        std::ptr::eq(self.0, other.0) || (self.is_empty() && other.is_empty())
    }

    /// How many paths it holds.
    pub fn count(self) -> usize {
        self.0.iter().map(|node| usize::from(node.member) + node.children.count()).sum()
    }

    pub fn find(self, element: PathElement<'_>) -> Option<&'a Node<'a>> {
        self.0.binary_search_by(|node| node.element.compare(&element)).ok().map(|index| &self.0[index])
    }

    /// The paths below an element.
    pub fn with_prefix(self, element: PathElement<'_>) -> Self {
        self.find(element).map_or(Self::EMPTY, |node| node.children)
    }

    /// The node at the end of a path.
    pub fn node_at(self, path: &[PathElement<'_>]) -> Option<&'a Node<'a>> {
        let (&last, parents) = path.split_last()?;
        parents.iter().fold(self, |set, &element| set.with_prefix(element)).find(last)
    }

    pub fn contains(self, path: &[PathElement<'_>]) -> bool {
        self.node_at(path).is_some_and(|node| node.member)
    }

    /// Whether a member is the path, is inside it, or holds it.
    pub fn overlaps(self, path: &[PathElement<'_>]) -> bool {
        let Some((&first, rest)) = path.split_first() else { return !self.is_empty() };
        self.find(first).is_some_and(|node| node.member || node.children.overlaps(rest))
    }

    /// As [`FieldSet::find`] for elements that come in ascending order: it drops the nodes passed, so that a whole pass
    /// costs no more than the smaller side allows.
    #[inline]
    pub fn advance_to(&mut self, element: &PathElement<'_>) -> Option<&'a Node<'a>> {
        let mut step = 1;
        loop {
            let reach = step.min(self.0.len()).checked_sub(1)?;
            let (node, rest) = (&self.0[reach], &self.0[reach + 1..]);
            match node.element.compare(element) {
                Ordering::Equal => {
                    self.0 = rest;
                    return Some(node);
                }
                Ordering::Less => (self.0, step) = (rest, step * 2),
                Ordering::Greater if reach == 0 => return None,
                Ordering::Greater => step = 1,
            }
        }
    }

    /// Edits each node, keeping the order.
    #[inline]
    pub fn rewrite(self, arena: &'a Arena, edit: impl FnMut(&'a Node<'a>) -> Edit<Node<'a>>) -> Self {
        Self(rewrite(arena, self.0, edit))
    }

    pub fn union(self, arena: &'a Arena, other: Self) -> Self {
        if other.is_empty() || self.shallow_eq(other) {
            return self;
        }
        if self.is_empty() {
            return other;
        }
        let (mut left, mut right) = (self.0, other.0);
        let mut nodes = ArenaVec::with_capacity_in(left.len() + right.len(), arena);
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left, right) {
            let node;
            (node, left, right) = match a.element.compare(&b.element) {
                Ordering::Less => (*a, left_rest, right),
                Ordering::Greater => (*b, left, right_rest),
                Ordering::Equal => {
                    let children = a.children.union(arena, b.children);
                    (Node { member: a.member || b.member, children, ..*a }, left_rest, right_rest)
                }
            };
            nodes.push(node);
        }
        nodes.extend_from_slice_copy(left);
        nodes.extend_from_slice_copy(right);
        Self(nodes.into_bump_slice())
    }

    /// A few sets are merged in turn. Many are sorted together, which copies each node once however many they are.
    pub fn union_of(arena: &'a Arena, sets: &[Self]) -> Self {
        if sets.len() <= 6 {
            return sets.iter().fold(Self::EMPTY, |all, &set| all.union(arena, set));
        }
        let mut nodes = ArenaVec::with_capacity_in(sets.iter().map(|set| set.0.len()).sum(), arena);
        sets.iter().for_each(|set| nodes.extend_from_slice_copy(set.0));
        Self::from_nodes(arena, nodes.into_bump_slice_mut())
    }

    pub fn intersection(self, arena: &'a Arena, mut other: Self) -> Self {
        if other.is_empty() {
            return other;
        }
        let mut nodes = ArenaVec::new_in(arena);
        for node in self.0 {
            let Some(found) = other.advance_to(&node.element) else { continue };
            let children = node.children.intersection(arena, found.children);
            let common = Node { member: node.member && found.member, children, ..*node };
            if !common.is_empty() {
                nodes.push(common);
            }
        }
        Self(nodes.into_bump_slice())
    }

    pub fn difference(self, arena: &'a Arena, other: Self) -> Self {
        self.subtract(arena, other, false)
    }

    /// Leaves out the members of `other` and all that is below them.
    pub fn recursive_difference(self, arena: &'a Arena, other: Self) -> Self {
        self.subtract(arena, other, true)
    }

    fn subtract(self, arena: &'a Arena, mut other: Self, subtrees: bool) -> Self {
        if other.is_empty() {
            return self;
        }
        self.rewrite(arena, |node| match other.advance_to(&node.element) {
            None => Edit::Keep,
            Some(found) if found.member && subtrees => Edit::Drop,
            Some(found) => {
                node.edit_to(node.member && !found.member, node.children.subtract(arena, found.children, subtrees))
            }
        })
    }

    /// The members that are inside no other member.
    pub fn outermost_members(self, arena: &'a Arena) -> Self {
        self.rewrite(arena, |node| {
            node.edit_to(node.member, if node.member { Self::EMPTY } else { node.children.outermost_members(arena) })
        })
    }

    /// Visits each path in the server's order: a level's own members come before anything nested.
    pub fn for_each(self, visit: &mut dyn FnMut(&[PathElement<'a>])) {
        self.visit_below(&mut Vec::new(), visit);
    }

    fn visit_below(self, path: &mut Vec<PathElement<'a>>, visit: &mut dyn FnMut(&[PathElement<'a>])) {
        for node in self.0.iter().filter(|node| node.member) {
            path.push(node.element);
            visit(path);
            path.pop();
        }
        for node in self.0 {
            path.push(node.element);
            node.children.visit_below(path, visit);
            path.pop();
        }
    }
}

impl PartialEq for FieldSet<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.shallow_eq(*other) || self.0 == other.0
    }
}
