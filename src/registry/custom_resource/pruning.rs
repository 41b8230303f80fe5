//! Removes the fields that a structural schema does not declare, and the nulls that it does not allow.

use crate::schema::Structural;
use crate::scheme::{RequestContext, Source, decode_object_meta};
use crate::validation::{ErrorType, FieldError};
use crate::value::{Json, Value};

/// Prunes `object` and normalizes the `metadata` of every resource in it.
///
/// `keeps_unknown_fields` is for a schema that is known to be incomplete. The error is that of the first
/// `apiVersion`, `kind` or `metadata` that cannot be decoded.
pub fn prune<'a>(
    context: &RequestContext<'a, '_>,
    schema: &Structural<'a>,
    object: Value<'a>,
    keeps_unknown_fields: bool,
) -> Result<Value<'a>, FieldError<'a>> {
    let mut pruner = Pruner { context, keeps_unknown_fields, error: None };
    let pruned = pruner.prune_value(schema, object, false);
    pruner.error.map_or(Ok(pruned), Err)
}

struct Pruner<'a, 'c> {
    context: &'c RequestContext<'a, 'c>,
    keeps_unknown_fields: bool,
    error: Option<FieldError<'a>>,
}

impl<'a> Pruner<'a, '_> {
    /// `is_in_preserving_list` is true for an item of a list that preserves unknown fields.
    fn prune_value(&mut self, schema: &Structural<'a>, value: Value<'a>, is_in_preserving_list: bool) -> Value<'a> {
        let arena = self.context.arena;
        let preserves_unknown_fields = schema.preserves_unknown_fields || is_in_preserving_list;
        match value {
            Json::List(_) => {
                let item_schema = schema.get_item_schema();
                value.edit_items(arena, &mut |item| Some(self.prune_value(item_schema, item, preserves_unknown_fields)))
            }
            Json::Map(_) => value.edit_entries(arena, &mut |key, child| match schema.get_child(key) {
                Some(schema) if child.is_null() && schema.rejects_null && schema.default.is_null() => None,
                _ if schema.is_resource && matches!(key, "apiVersion" | "kind" | "metadata") => {
                    Some(self.decode_resource_field(key, child))
                }
                Some(schema) => Some(self.prune_value(schema, child, false)),
                None => (preserves_unknown_fields || self.keeps_unknown_fields).then_some(child),
            }),
            _ => value,
        }
    }

    fn decode_resource_field(&mut self, key: &str, value: Value<'a>) -> Value<'a> {
        let decoded = match (key, value) {
            ("metadata", _) => decode_object_meta(self.context, value, Source::Body),
            (_, Json::Str(_)) => Ok(value),
            _ => {
                let detail = format!("the {key} of an embedded resource must be a string");
                Err(FieldError::new(ErrorType::TypeInvalid, &[], detail))
            }
        };
        decoded.unwrap_or_else(|error| {
            self.error.get_or_insert(error);
            value
        })
    }
}
