//! The fields that no manager can own.

use crate::fieldpath::{FieldSet, Node, PathElement};
use crate::value::Arena;

const fn create_leaf(name: &'static str) -> Node<'static> {
    Node::leaf(PathElement::Field(name))
}

static UNTRACKED_FIELDS: FieldSet = FieldSet::from_sorted(&[
    create_leaf("apiVersion"),
    create_leaf("kind"),
    Node {
        children: FieldSet::from_sorted(&[
            create_leaf("clusterName"),
            create_leaf("creationTimestamp"),
            create_leaf("generation"),
            create_leaf("managedFields"),
            create_leaf("name"),
            create_leaf("namespace"),
            create_leaf("resourceVersion"),
            create_leaf("selfLink"),
            create_leaf("uid"),
        ]),
        ..create_leaf("metadata")
    },
]);

/// Returns the part of `set` that a managedFields entry can hold.
pub fn strip_untracked_fields<'a>(arena: &'a Arena, set: FieldSet<'a>) -> FieldSet<'a> {
    set.difference(arena, UNTRACKED_FIELDS)
}
