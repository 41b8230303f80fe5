//! Reconciles a stored field set with the current schema.

use crate::fieldpath::FieldSet;
use crate::schema::{Shape, Type, TypeId};
use crate::value::{Arena, Edit, Json};

/// Where a map or list has turned atomic, the owner of a part owns the whole. The other way round, nothing changes.
pub fn reconcile<'a>(arena: &'a Arena, ty: Type<'a>, set: FieldSet<'a>) -> FieldSet<'a> {
    set.rewrite(arena, |node| {
        if node.children.is_empty() {
            return Edit::Keep;
        }
        let ty = ty.child(node.element);
        match ty.shape(&Json::Null) {
            _ if ty.id() == TypeId::Unknown => Edit::Keep,
            Shape::Scalar(_) => Edit::Keep,
            Shape::Map(map) if map.fields.is_empty() && map.rest == Some(TypeId::Deduced) => Edit::Keep,
            shape if shape.is_leaf() => node.edit_to(true, FieldSet::EMPTY),
            _ => node.edit_to(node.member, reconcile(arena, ty, node.children)),
        }
    })
}
