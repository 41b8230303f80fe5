//! What the reports need to know about a kind. Each answer comes from the kind's strategy.

use super::kinds::find_strategy;
use super::strategy::Dependents;
use crate::fieldpath::PathElement;
use crate::schema::{ResourceType, parse_group};
use crate::value::Value;

/// Returns true if `manifest` lacks what every object of the built-in `kind` has.
pub fn is_partial(kind: &ResourceType<'_>, manifest: Value<'_>) -> bool {
    find_strategy(kind.group(), kind.name).is_partial(manifest)
}

/// Returns what is deleted together with `object`, if that loses data or other objects.
pub fn find_dependents(object: Value<'_>) -> Option<Dependents<'_>> {
    find_strategy(parse_group(object.field("apiVersion").text()), object.field("kind").text()).find_dependents(object)
}

/// Returns true if an allocator or a controller sets the field at `path` of `object`, which is of `kind`.
pub fn is_set_by_cluster(kind: &ResourceType<'_>, object: Value<'_>, path: &[PathElement<'_>]) -> bool {
    find_strategy(kind.group(), kind.name).is_set_by_cluster(object, path)
}

/// Returns true if the API server merges `stringData` into `data` for `kind`.
pub fn has_string_data(kind: &ResourceType<'_>) -> bool {
    find_strategy(kind.group(), kind.name).has_string_data()
}
