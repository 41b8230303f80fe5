//! A type with the table that resolves its children, which every schema-guided walk passes down.

use super::builtin;
use super::definition::{Definition, ListShape, ListType, MapShape};
use super::fields::Fields;
use super::type_id::{Scalar, TypeId};
use crate::value::{Arena, Json, Value};

pub type Table<'a> = &'a &'a [Definition<'a>];

/// A definition, with the table in which its children are found. As two pointers, it is passed in registers.
#[derive(Clone, Copy)]
pub struct Type<'a> {
    pub definition: &'a Definition<'a>,
    pub table: Table<'a>,
}

/// The alternative of a type that applies to one value.
#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Scalar(Scalar),
    List(&'a ListShape<'a>),
    Map(&'a MapShape<'a>),
}

const fn define_scalar(kind: Scalar) -> Definition<'static> {
    Definition { id: TypeId::Scalar(kind), scalar: Some(kind), list: None, map: None }
}

const fn define_schemaless(rest: TypeId, atomic: bool) -> Definition<'static> {
    Definition {
        id: rest,
        scalar: Some(Scalar::Any),
        list: Some(ListShape { item: TypeId::Opaque, identity: ListType::Atomic }),
        map: Some(MapShape { fields: Fields::NONE, rest: Some(rest), atomic }),
    }
}

static SCALARS: [Definition; 4] = [
    define_scalar(Scalar::String),
    define_scalar(Scalar::Number),
    define_scalar(Scalar::Boolean),
    define_scalar(Scalar::Any),
];
static DEDUCED: Definition = define_schemaless(TypeId::Deduced, false);
static OPAQUE: Definition = define_schemaless(TypeId::Opaque, true);
static UNKNOWN: Definition = define_schemaless(TypeId::Unknown, false);

impl<'a> Type<'a> {
    #[inline(always)]
    pub fn new(id: TypeId, table: Table<'a>) -> Self {
        let definition = match id {
            TypeId::Scalar(kind) => &SCALARS[kind as usize],
            TypeId::Builtin(index) => builtin::definition(index),
            TypeId::Local(index) => table.get(index as usize).unwrap_or(&UNKNOWN),
            TypeId::Deduced => &DEDUCED,
            TypeId::Opaque => &OPAQUE,
            TypeId::Unknown => &UNKNOWN,
        };
        Self { definition, table }
    }

    /// A type that needs no table.
    pub fn bundled(id: TypeId) -> Self {
        const NO_TABLE: &[Definition] = &[];
        Self::new(id, &NO_TABLE)
    }

    /// Allocates a table of `definitions`, which refer to each other by index.
    pub fn table(arena: &'a Arena, definitions: &[Definition<'a>]) -> Table<'a> {
        let definitions = arena.alloc_slice_copy(definitions);
        for (index, definition) in (0..).zip(&mut *definitions) {
            definition.id = TypeId::Local(index);
        }
        arena.alloc(&*definitions)
    }

    #[inline]
    pub fn id(self) -> TypeId {
        self.definition.id
    }

    /// Returns the shape that matches `value`, or else the type's default shape.
    #[inline]
    pub fn shape(self, value: Value<'_>) -> Shape<'a> {
        let Definition { scalar, list, map, .. } = self.definition;
        match (value, scalar, list, map) {
            (Json::List(_), _, Some(list), _) => Shape::List(list),
            (Json::Bool(_) | Json::Int(_) | Json::Float(_) | Json::Str(_), Some(kind), ..) => Shape::Scalar(*kind),
            (.., Some(map)) => Shape::Map(map),
            (_, None, Some(list), _) => Shape::List(list),
            _ => Shape::Scalar(scalar.unwrap_or(Scalar::Any)),
        }
    }

    /// The type under a key, and whether the key is a declared field and not an entry of a map. `None` for a key
    /// that the type rejects.
    pub fn lookup(self, key: &str) -> Option<(Self, bool)> {
        let map = self.definition.map.as_ref()?;
        let (id, declared) = match map.fields.position(key) {
            Some(index) => (map.fields[index].type_id, true),
            None => (map.rest?, matches!(map.rest, Some(TypeId::Unknown))),
        };
        Some((Self::new(id, self.table), declared))
    }

    /// As [`Type::lookup`], for walks that skip scalars, which need no definition.
    #[inline(always)]
    pub fn find_child_id(self, key: &str) -> Option<TypeId> {
        let map = self.definition.map.as_ref()?;
        map.fields.position(key).map_or(map.rest, |index| Some(map.fields[index].type_id))
    }

    /// Another type of the same schema.
    pub fn with_id(self, id: TypeId) -> Self {
        Self::new(id, self.table)
    }

    /// The type under a key. A live object may have keys that its schema lacks.
    pub fn field(self, key: &str) -> Self {
        self.lookup(key).map_or(Self { definition: &UNKNOWN, ..self }, |found| found.0)
    }

    pub fn item(self) -> Self {
        Self::new(self.definition.list.map_or(TypeId::Unknown, |list| list.item), self.table)
    }
}

impl Shape<'_> {
    /// Whether a value of this shape is owned and replaced as a whole.
    #[inline]
    pub fn is_leaf(self) -> bool {
        match self {
            Self::Scalar(_) => true,
            Self::List(list) => matches!(list.identity, ListType::Atomic),
            Self::Map(map) => map.atomic,
        }
    }
}
