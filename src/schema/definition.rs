//! The definition of a type: which values it admits, and how they merge.

use super::fields::{Field, Fields};
use super::type_id::{Scalar, TypeId};
use crate::value::{Arena, Value, compare_strings};

/// One type. It may admit a scalar, a list and a map at once; the value then decides.
#[derive(Clone, Copy, Default)]
pub struct Definition<'a> {
    pub id: TypeId,
    pub scalar: Option<Scalar>,
    pub list: Option<ListShape<'a>>,
    pub map: Option<MapShape<'a>>,
}

#[derive(Clone, Copy)]
pub struct ListShape<'a> {
    pub item: TypeId,
    pub identity: ListType<'a>,
}

/// How the items of a list are identified: `x-kubernetes-list-type`.
#[derive(Clone, Copy)]
pub enum ListType<'a> {
    /// Nothing: the list is one value.
    Atomic,
    /// The item itself: the list is a set.
    Set,
    /// These fields, sorted by name, each with the value it counts as where an item omits it (null for none).
    Map(&'a [(&'a str, Value<'a>)]),
}

#[derive(Clone, Copy, Default)]
pub struct MapShape<'a> {
    pub fields: Fields<'a>,
    /// The type of every other key; none where other keys are rejected.
    pub rest: Option<TypeId>,
    pub atomic: bool,
}

impl<'a> MapShape<'a> {
    /// Adds fields, which replace those of the same name.
    pub fn with_fields(self, arena: &'a Arena, added: &[Field<'a>]) -> Self {
        let mut fields = [added, &self.fields].concat();
        fields.sort_by(|a, b| compare_strings(a.name, b.name));
        fields.dedup_by_key(|field| field.name);
        Self { fields: Fields::from_sorted(arena, &fields), ..self }
    }
}
