//! Applies the defaults of a structural schema.

use crate::schema::Structural;
use crate::syntax::through_json;
use crate::validation::{ErrorType, FieldError};
use crate::value::{Arena, Json, MapEntry, Value, compare_strings};

/// Defaults inside the items of a default multiply, so a small schema can describe an object of exponential size.
const MAX_DEFAULTED_BYTES: usize = 16 << 20;

/// Sets the defaults of absent fields, and of null fields that are not nullable.
pub fn apply_defaults<'a>(
    arena: &'a Arena,
    schema: &Structural<'a>,
    object: Value<'a>,
) -> Result<Value<'a>, FieldError<'a>> {
    let defaulter = Defaulter { arena, max_arena_bytes: arena.allocated_bytes() * 4 + MAX_DEFAULTED_BYTES };
    let defaulted = defaulter.default_value(schema, object);
    if defaulter.exceeds_memory_limit() {
        return Err(FieldError::new(ErrorType::TooLong, &[], "the schema's defaults make it too large to store"));
    }
    Ok(defaulted)
}

struct Defaulter<'a> {
    arena: &'a Arena,
    max_arena_bytes: usize,
}

impl<'a> Defaulter<'a> {
    fn exceeds_memory_limit(&self) -> bool {
        self.arena.allocated_bytes() > self.max_arena_bytes
    }

    fn default_value(&self, schema: &Structural<'a>, value: Value<'a>) -> Value<'a> {
        if !schema.subtree.has_defaults {
            return value;
        }
        match if value.is_null() && schema.rejects_null { schema.default } else { value } {
            value if self.exceeds_memory_limit() => value,
            list @ Json::List(_) => {
                list.edit_items(self.arena, &mut |item| Some(self.default_value(schema.get_item_schema(), item)))
            }
            map @ Json::Map(_) => {
                self.add_missing_properties(schema, map).edit_entries(self.arena, &mut |key, child| {
                    let can_change = matches!(child, Json::Null | Json::List(_) | Json::Map(_));
                    let child_schema = can_change.then(|| schema.get_child(key)).flatten();
                    Some(child_schema.map_or(child, |schema| self.default_value(schema, child)))
                })
            }
            scalar => scalar,
        }
    }

    fn add_missing_properties(&self, schema: &Structural<'a>, map: Value<'a>) -> Value<'a> {
        let mut present = map.entries().iter().peekable();
        let mut entries: Vec<MapEntry> = Vec::new();
        for (name, property) in schema.properties.iter().filter(|(_, property)| !property.default.is_null()) {
            while present.next_if(|entry| compare_strings(entry.0, name).is_lt()).is_some() {}
            if present.peek().is_none_or(|entry| entry.0 != *name) {
                entries.push((name, property.default));
            }
        }
        if entries.is_empty() {
            return map;
        }
        entries.extend(map.entries());
        Json::map(self.arena, &entries)
    }
}

/// Returns `value` as it is after a round trip through JSON, in which `1.0` becomes `1`.
pub fn normalize_numbers<'a>(arena: &'a Arena, value: Value<'a>) -> Value<'a> {
    match value {
        Json::Float(number) => arena.alloc(through_json(*number)),
        Json::List(_) => value.edit_items(arena, &mut |item| Some(normalize_numbers(arena, item))),
        Json::Map(_) => value.edit_entries(arena, &mut |_, child| Some(normalize_numbers(arena, child))),
        _ => value,
    }
}
