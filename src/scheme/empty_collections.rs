//! Lists and maps that a request sets to empty. Go tells them from unset ones in memory, and storage does not.

use crate::schema::builtin::{BuiltinField, BuiltinId, GoType};
use crate::value::Value;

/// Whether some non-pointer list or map field inside `value`, which has the type `id`, is present and empty.
pub fn contains_empty_collection(id: BuiltinId, value: Value<'_>) -> bool {
    let declaration = id.get();
    match declaration.form {
        GoType::List(item_id) => value.items().iter().any(|item| contains_empty_collection(item_id, item)),
        GoType::Map(item_id) => value.entries().iter().any(|entry| contains_empty_collection(item_id, entry.1)),
        _ => value.entries().iter().any(|&(name, value)| {
            declaration
                .field(name)
                .is_some_and(|field| is_empty_collection(field, value) || contains_empty_collection(field.id, value))
        }),
    }
}

fn is_empty_collection(field: &BuiltinField, value: Value<'_>) -> bool {
    !field.pointer
        && match field.id.get().form {
            GoType::List(_) => value.is_list() && value.items().is_empty(),
            GoType::Map(_) => value.is_map() && value.entries().is_empty(),
            _ => false,
        }
}
