//! Infers the fields that a schema lacks from a live object and its managedFields.

use super::definition::{Definition, ListShape, ListType, MapShape};
use super::fields::Field;
use super::json_schema::with_type_and_metadata;
use super::kind::{InferredSubresources, ResourceType, SchemaSource};
use super::model::{Shape, Type};
use super::type_id::TypeId;
use crate::fieldpath::{FieldSet, Node, PathElement};
use crate::value::compare_strings;
use crate::value::{Arena, Json, MapEntry, Value};

/// Returns all owned fields, and those owned by Apply entries. It is lazy because most objects need no inference.
pub type OwnedFieldsFn<'f, 'a> = &'f dyn Fn() -> (FieldSet<'a>, FieldSet<'a>);

/// Creates a kind that declares only `apiVersion`, `kind` and `metadata`.
pub fn create_unknown_kind<'a>(
    arena: &'a Arena,
    api_version: &'a str,
    name: &'a str,
    crd: Value<'a>,
) -> &'a ResourceType<'a> {
    let map = with_type_and_metadata(arena, MapShape { rest: Some(TypeId::Unknown), ..MapShape::default() });
    let table = Type::table(arena, &[Definition { map: Some(map), ..Definition::default() }]);
    arena.alloc(ResourceType {
        api_version,
        name,
        root: Type::new(TypeId::Local(0), table),
        origin: SchemaSource::Unknown,
        is_inferred: true,
        crd,
        inferred_subresources: InferredSubresources::default(),
    })
}

/// Adds the fields of `live` that `kind` lacks. The server stored them, so its schema declares them.
pub fn add_missing_fields<'a>(
    arena: &'a Arena,
    kind: &'a ResourceType<'a>,
    live: Value<'a>,
    ownership: OwnedFieldsFn<'_, 'a>,
) -> &'a ResourceType<'a> {
    if !lacks_fields(kind.root, live) {
        return kind;
    }
    let (owned, applied) = ownership();
    let mut inferrer = TypeInferrer { arena, table: kind.root.table.to_vec() };
    let root = inferrer.extend_type(kind.root, &TypeSamples { values: vec![live], member: false, owned, applied });
    arena.alloc(ResourceType { root: Type::new(root, Type::table(arena, &inferrer.table)), is_inferred: true, ..*kind })
}

fn lacks_fields(ty: Type<'_>, value: Value<'_>) -> bool {
    match (value, ty.shape(value)) {
        (Json::Map(map), Shape::Map(_)) if ty.id() != TypeId::Deduced && ty.id() != TypeId::Opaque => {
            map.entries().iter().any(|&(key, child)| match ty.find_child_id(key) {
                None | Some(TypeId::Unknown) => true,
                Some(id) => (child.is_map() || child.is_list()) && lacks_fields(ty.with_id(id), child),
            })
        }
        (Json::List(items), Shape::List(_)) => items.iter().any(|&item| lacks_fields(ty.item(), item)),
        _ => false,
    }
}

/// The values of one type in the object, and the fields that are owned inside them.
struct TypeSamples<'a> {
    values: Vec<Value<'a>>,
    /// Whether a manager owns one of the values itself, not only its children.
    member: bool,
    owned: FieldSet<'a>,
    applied: FieldSet<'a>,
}

impl<'a> TypeSamples<'a> {
    fn collect_items(&self, arena: &'a Arena) -> Self {
        let union_children = |set: FieldSet<'a>| {
            FieldSet::union_of(arena, &set.nodes().iter().map(|node| node.children).collect::<Vec<_>>())
        };
        let values = self.values.iter().flat_map(|value| value.items()).copied().collect::<Vec<_>>();
        Self {
            values,
            member: !self.owned.is_empty(),
            owned: union_children(self.owned),
            applied: union_children(self.applied),
        }
    }

    fn group_by_key(&self) -> Vec<(&'a str, Self)> {
        let mut entries = self.values.iter().flat_map(|value| value.entries()).copied().collect::<Vec<_>>();
        entries.sort_by(|a, b| compare_strings(a.0, b.0));
        let to_samples = |occurrences: &[MapEntry<'a>]| {
            let element = PathElement::Field(occurrences[0].0);
            let member = self.owned.find(element).is_some_and(|node| node.member);
            let (owned, applied) = (self.owned.with_prefix(element), self.applied.with_prefix(element));
            (
                occurrences[0].0,
                Self { values: occurrences.iter().map(|entry| entry.1).collect::<Vec<_>>(), member, owned, applied },
            )
        };
        entries.chunk_by(|a, b| a.0 == b.0).map(to_samples).collect()
    }
}

struct TypeInferrer<'a> {
    arena: &'a Arena,
    table: Vec<Definition<'a>>,
}

impl<'a> TypeInferrer<'a> {
    fn extend_type(&mut self, known: Type<'a>, samples: &TypeSamples<'a>) -> TypeId {
        if !samples.values.iter().any(|&value| lacks_fields(known, value) || known.id() == TypeId::Unknown) {
            return known.id();
        }
        let is_unknown = known.id() == TypeId::Unknown;
        let mut definition = *known.definition;
        if let Some(list) = &mut definition.list
            && samples.values.iter().any(|value| value.is_list())
        {
            let item = if is_unknown { known } else { known.item() };
            let identity = if is_unknown { self.infer_list_type(samples.owned) } else { list.identity };
            *list = ListShape { item: self.extend_type(item, &samples.collect_items(self.arena)), identity };
        }
        if let Some(map) = &mut definition.map {
            let keys = samples.group_by_key();
            map.atomic |= is_unknown && samples.member && samples.owned.is_empty() && !keys.is_empty();
            // An applier owns a map's entries themselves, but only the contents of a struct's fields.
            let is_entry = |node: &Node| node.member && !node.children.is_empty();
            if is_unknown && samples.applied.nodes().iter().any(|node| is_entry(node) && is_field(node)) {
                map.rest = Some(self.infer_map_value_type(keys));
            } else {
                let mut fields = Vec::new();
                for (name, samples) in keys {
                    if known.lookup(name).is_none_or(|(_, declared)| declared) {
                        fields.push(Field { name, type_id: self.extend_type(known.field(name), &samples) });
                    }
                }
                *map = map.with_fields(self.arena, &fields);
            }
        }
        self.table.push(definition);
        TypeId::Local(self.table.len() as u32 - 1)
    }

    /// Infers the type that all the values of a map share.
    fn infer_map_value_type(&mut self, keys: Vec<(&str, TypeSamples<'a>)>) -> TypeId {
        let union = |select: fn(&TypeSamples<'a>) -> FieldSet<'a>| {
            FieldSet::union_of(self.arena, &keys.iter().map(|(_, samples)| select(samples)).collect::<Vec<_>>())
        };
        let (owned, applied) = (union(|samples| samples.owned), union(|samples| samples.applied));
        let values = keys.into_iter().flat_map(|(_, samples)| samples.values).collect::<Vec<_>>();
        self.extend_type(Type::bundled(TypeId::Unknown), &TypeSamples { values, member: true, owned, applied })
    }

    fn infer_list_type(&self, owned: FieldSet<'a>) -> ListType<'a> {
        let mut keys = Json::EMPTY_MAP;
        for node in owned.nodes() {
            match node.element {
                PathElement::Value(_) => return ListType::Set,
                PathElement::Key(key) => {
                    for &(name, value) in key.entries() {
                        // A key field that the item's owner does not own was a default.
                        let is_defaulted = node.member
                            && !node.children.is_empty()
                            && node.children.find(PathElement::Field(name)).is_none();
                        keys = keys.with(self.arena, name, if is_defaulted { value } else { keys.field(name) });
                    }
                }
                PathElement::Field(_) | PathElement::Index(_) => {}
            }
        }
        if keys.entries().is_empty() { ListType::Atomic } else { ListType::Map(keys.entries()) }
    }
}

fn is_field(node: &Node<'_>) -> bool {
    matches!(node.element, PathElement::Field(_))
}
