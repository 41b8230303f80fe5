//! Converts JSON schemas with Kubernetes' extensions to merge types.

use super::builtin;
use super::definition::{Definition, ListShape, ListType, MapShape};
use super::fields::{Field, Fields};
use super::model::{Table, Type};
use super::type_id::{Scalar, TypeId};
use crate::value::{Arena, Json, Map, MapEntry, Value};

const PRESERVE_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";

/// Converts schemas to one table of definitions.
pub struct TableBuilder<'a> {
    arena: &'a Arena,
    /// The targets of `$ref`. Each has the same index in `table`, which allows recursive types.
    named: Map<'a>,
    table: Vec<Definition<'a>>,
    /// An index in `table`, the index of the named type that `finish` copies there, and whether the copy is atomic.
    overrides: Vec<(usize, usize, bool)>,
}

impl<'a> TableBuilder<'a> {
    pub fn new(arena: &'a Arena, named: &'a [MapEntry<'a>]) -> Self {
        let table = vec![Definition::default(); named.len()];
        let mut builder = Self { arena, named: Map::from_sorted(named), table, overrides: Vec::new() };
        for (index, &(name, schema)) in named.iter().enumerate() {
            builder.table[index] = match name {
                // Published as strings, though the server takes numbers too.
                "io.k8s.apimachinery.pkg.api.resource.Quantity" | "io.k8s.apimachinery.pkg.util.intstr.IntOrString" => {
                    Definition { scalar: Some(Scalar::Any), ..Definition::default() }
                }
                "io.k8s.apimachinery.pkg.runtime.RawExtension" => builder.convert_definition(Json::EMPTY_MAP, true),
                _ => builder.convert_definition(schema, false),
            };
        }
        builder
    }

    /// Adds the schema of a whole object.
    pub fn add_resource(&mut self, schema: Value<'a>) -> TypeId {
        let mut definition = self.convert_definition(schema, false);
        definition.map = definition.map.map(|map| with_type_and_metadata(self.arena, map));
        self.add_definition(definition)
    }

    pub fn finish(mut self) -> Table<'a> {
        for (index, original, atomic) in self.overrides {
            let original = self.table[original];
            self.table[index] = Definition { map: original.map.map(|map| MapShape { atomic, ..map }), ..original };
        }
        Type::table(self.arena, &self.table)
    }

    fn add_definition(&mut self, definition: Definition<'a>) -> TypeId {
        self.table.push(definition);
        TypeId::Local(self.table.len() as u32 - 1)
    }

    fn resolve_reference(&self, schema: Value<'a>) -> Option<usize> {
        let wrapper = schema.field("allOf").items().first().filter(|_| schema.get("type").is_none());
        let reference = schema.get("$ref").or_else(|| wrapper?.get("$ref"))?;
        self.named.position(reference.text().rsplit('/').next()?)
    }

    /// `preserves_unknown` is true if an enclosing schema preserves unknown fields, which the server passes down.
    fn convert_to_id(&mut self, schema: Value<'a>, preserves_unknown: bool) -> TypeId {
        if let Some(index) = self.resolve_reference(schema) {
            let Some(map_type) = schema.field("x-kubernetes-map-type").as_str() else {
                return TypeId::Local(index as u32);
            };
            self.overrides.push((self.table.len(), index, map_type == "atomic"));
            return self.add_definition(Definition::default());
        }
        match self.convert_definition(schema, preserves_unknown) {
            Definition { scalar: Some(kind), list: None, map: None, .. } => TypeId::Scalar(kind),
            definition => self.add_definition(definition),
        }
    }

    fn convert_definition(&mut self, schema: Value<'a>, preserves_unknown: bool) -> Definition<'a> {
        let preserves_unknown = preserves_unknown || schema.field(PRESERVE_UNKNOWN_FIELDS).is_true();
        let scalar = |kind| Definition { scalar: Some(kind), ..Definition::default() };
        match schema.field("type").text() {
            "object" => Definition { map: Some(self.convert_map(schema, preserves_unknown)), ..Definition::default() },
            "array" => Definition { list: Some(self.convert_list(schema, preserves_unknown)), ..Definition::default() },
            "integer" | "number" => scalar(Scalar::Number),
            "boolean" => scalar(Scalar::Boolean),
            "string" if matches!(schema.field("format").text(), "" | "byte") => scalar(Scalar::String),
            "" => Definition {
                scalar: Some(Scalar::Any),
                list: Some(self.convert_list(schema, preserves_unknown)),
                map: Some(self.convert_map(schema, preserves_unknown)),
                ..Definition::default()
            },
            _ => scalar(Scalar::Any),
        }
    }

    fn convert_map(&mut self, schema: Value<'a>, preserves_unknown: bool) -> MapShape<'a> {
        let properties = schema.field("properties").entries();
        let fields = properties
            .iter()
            .map(|&(name, schema)| Field { name, type_id: self.convert_to_id(schema, preserves_unknown) })
            .collect::<Vec<_>>();
        let rest = match schema.field("additionalProperties") {
            Json::Null => (preserves_unknown || fields.is_empty()).then_some(TypeId::Deduced),
            Json::Bool(allowed) => allowed.then_some(TypeId::Deduced),
            rest => Some(self.convert_to_id(rest, preserves_unknown)),
        };
        let atomic = schema.field("x-kubernetes-map-type").text() == "atomic";
        let map = MapShape { fields: Fields::from_sorted(self.arena, &fields), rest, atomic };
        let embedded = schema.field("x-kubernetes-embedded-resource").is_true();
        if embedded { with_type_and_metadata(self.arena, map) } else { map }
    }

    fn convert_list(&mut self, schema: Value<'a>, preserves_unknown: bool) -> ListShape<'a> {
        let items = schema.field("items");
        let item = if items.is_map() { self.convert_to_id(items, preserves_unknown) } else { TypeId::Opaque };
        let has_merge_strategy = schema.field("x-kubernetes-patch-strategy").text().contains("merge");
        let identity = match (schema.field("x-kubernetes-list-type").text(), schema.get("x-kubernetes-patch-merge-key"))
        {
            ("map", _) => self.convert_list_keys(schema.field("x-kubernetes-list-map-keys").items(), items),
            ("", Some(key)) if has_merge_strategy => self.convert_list_keys(&[key], items),
            ("", None) if has_merge_strategy => ListType::Set,
            ("set", _) => ListType::Set,
            _ => ListType::Atomic,
        };
        ListShape { item, identity }
    }

    fn convert_list_keys(&self, names: &[Value<'a>], items: Value<'a>) -> ListType<'a> {
        let items = self.resolve_reference(items).map_or(items, |index| self.named.entries()[index].1);
        let default = |name| items.field("properties").field(name).field("default");
        let keys =
            names.iter().fold(Json::EMPTY_MAP, |keys, name| keys.with(self.arena, name.text(), default(name.text())));
        if names.is_empty() { ListType::Set } else { ListType::Map(keys.entries()) }
    }
}

/// Every object has these three fields, even if its schema does not declare them.
pub fn with_type_and_metadata<'a>(arena: &'a Arena, map: MapShape<'a>) -> MapShape<'a> {
    let string = TypeId::Scalar(Scalar::String);
    let common = [("apiVersion", string), ("kind", string), ("metadata", builtin::object_meta())];
    map.with_fields(arena, &common.map(|(name, type_id)| Field { name, type_id }))
}
