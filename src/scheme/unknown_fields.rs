//! Fields that the bundled types lack in the cluster's release. The server drops unknown fields, but a newer server knows more of them.

use super::context::{RequestContext, Scheme};
use crate::schema::builtin::{self, BuiltinField, BuiltinId, GoType};
use crate::schema::{Type, TypeId};
use crate::value::Value;
use std::cell::OnceCell;
use std::collections::HashSet;

type FieldIds<'a> = HashSet<(BuiltinId, &'a str)>;

/// The unknown fields that the cluster evidently has: those in the live object, and those in a loaded schema.
pub struct PreservedUnknownFields<'a> {
    root_id: BuiltinId,
    schema: Type<'a>,
    scheme: &'static Scheme,
    object: Value<'a>,
    live: Value<'a>,
    /// Computed on demand, since few objects have an unknown field.
    fields: OnceCell<FieldIds<'a>>,
}

impl<'a> PreservedUnknownFields<'a> {
    pub fn new(context: &RequestContext<'a, '_>, root_id: BuiltinId, object: Value<'a>, live: Value<'a>) -> Self {
        Self { root_id, schema: context.kind.root, scheme: context.scheme, object, live, fields: OnceCell::new() }
    }

    pub fn contains(&self, id: BuiltinId, name: &'a str) -> bool {
        let fields = self.fields.get_or_init(|| {
            let mut fields = HashSet::new();
            collect_unknown_fields(self.scheme, self.root_id, None, self.live, &mut fields);
            collect_unknown_fields(self.scheme, self.root_id, Some(self.schema), self.object, &mut fields);
            fields
        });
        fields.contains(&(id, name))
    }
}

/// Adds the fields of `value` that the type `id` lacks and that `schema`, if given, declares.
fn collect_unknown_fields<'a>(
    scheme: &Scheme,
    id: BuiltinId,
    schema: Option<Type<'a>>,
    value: Value<'a>,
    fields: &mut FieldIds<'a>,
) {
    if schema.is_some_and(|schema| matches!(schema.id(), TypeId::Builtin(_))) {
        return;
    }
    let id = if id.get().form == GoType::Schema && value.is_map() { builtin::json_schema_props() } else { id };
    let declaration = id.get();
    if let GoType::List(item_id) = declaration.form {
        for &item in value.items() {
            collect_unknown_fields(scheme, item_id, schema.map(Type::item), item, fields);
        }
    }
    for &(name, value) in value.entries() {
        let is_declared = |schema: Type| schema.definition.map.is_some_and(|map| map.fields.position(name).is_some());
        let field = declaration.field(name).filter(|_| scheme.get_type(id).supports_field(name));
        match (declaration.form, field) {
            (GoType::Map(id), _) | (_, Some(&BuiltinField { id, .. })) => {
                collect_unknown_fields(scheme, id, schema.map(|schema| schema.field(name)), value, fields);
            }
            (GoType::Struct, None) if schema.is_none_or(is_declared) => _ = fields.insert((id, name)),
            _ => {}
        }
    }
}
