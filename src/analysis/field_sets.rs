//! Reduces field sets to the paths that a report names.

use crate::diagnostic::MAX_PATH_DEPTH;
use crate::fieldpath::{FieldSet, PathElement};
use crate::value::Arena;

/// Replaces each member of `set` that is deeper than `depth` with its ancestor at that depth.
pub fn limit_depth<'a>(arena: &'a Arena, set: FieldSet<'a>, depth: usize) -> FieldSet<'a> {
    set.rewrite(arena, |node| match depth {
        1 => node.edit_to(true, FieldSet::EMPTY),
        _ => node.edit_to(node.member, limit_depth(arena, node.children, depth - 1)),
    })
}

/// Visits the leaves of `set`, and its list items instead of their fields. An item or a map is visited field by field
/// if `excluded` has a path below it. No path is longer than [`MAX_PATH_DEPTH`].
pub fn visit_leaf_paths<'a>(set: FieldSet<'a>, excluded: FieldSet<'a>, visit: &mut dyn FnMut(&[PathElement<'a>])) {
    fn visit_level<'a>(
        set: FieldSet<'a>,
        excluded: FieldSet<'a>,
        path: &mut Vec<PathElement<'a>>,
        visit: &mut dyn FnMut(&[PathElement<'a>]),
    ) {
        for node in set.nodes() {
            let excluded = excluded.with_prefix(node.element);
            let is_leaf_or_item = node.children.is_empty() || !matches!(node.element, PathElement::Field(_));
            path.push(node.element);
            if (node.member && is_leaf_or_item && excluded.is_empty()) || path.len() == MAX_PATH_DEPTH {
                visit(path)
            } else {
                visit_level(node.children, excluded, path, visit)
            }
            path.pop();
        }
    }
    visit_level(set, excluded, &mut Vec::new(), visit);
}
