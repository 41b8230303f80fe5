//! JSON patch, JSON merge patch and strategic merge patch: applies them as the API server does, and computes the
//! three-way patches of client-side apply.

mod error;
mod json;
mod maps;
mod merge;
mod order;
mod strategic;
#[cfg(test)]
mod tests;
mod three_way;

pub use error::PatchError;
pub use maps::remove_nulls;
pub use three_way::{Versions, create_merge_patch, create_strategic_patch};

use crate::schema::{ResourceType, SchemaSource};
use crate::value::{Arena, Json, Value};
use serde::Deserialize;

/// The format of a patch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PatchType {
    /// RFC 7386.
    Merge,
    /// RFC 6902.
    Json,
    /// Kubernetes' strategic merge patch, for built-in kinds.
    Strategic,
}

/// Fails with status 415 if `kind` does not support `patch_type`.
pub fn check_supported(kind: &ResourceType<'_>, patch_type: PatchType) -> Result<(), PatchError> {
    if patch_type == PatchType::Strategic && !matches!(kind.origin, SchemaSource::Builtin(_)) {
        return Err(PatchError::new(
            415,
            "custom resources do not support strategic merge patch; use a merge or JSON patch",
        ));
    }
    Ok(())
}

/// Applies `patch` to `live`, which includes `metadata.managedFields`.
pub fn apply<'a>(
    arena: &'a Arena,
    kind: &'a ResourceType<'a>,
    patch_type: PatchType,
    live: Value<'a>,
    patch: Value<'a>,
) -> Result<Value<'a>, PatchError> {
    check_supported(kind, patch_type)?;
    match (patch_type, kind.origin) {
        (PatchType::Json, _) => json::apply(arena, live, patch),
        _ if !patch.is_map() => {
            Err(PatchError::new(400, format!("a merge patch must be a map, not {}", patch.describe())))
        }
        (PatchType::Strategic, SchemaSource::Builtin(kind)) => strategic::apply(arena, kind.id, live, patch),
        _ => merge::apply(arena, live, patch),
    }
}

/// Creates one JSON patch operation. A null `value` is omitted.
pub fn json_operation<'a>(arena: &'a Arena, name: &'a str, pointer: &str, value: Value<'a>) -> Value<'a> {
    let operation = Json::map(arena, &[("op", Json::from_str(arena, name)), ("path", Json::string(arena, pointer))]);
    operation.with_at(arena, "value", value)
}
