//! JSON merge patch (RFC 7386). The server also drops nulls from the maps inside a new list, which the RFC keeps.

use super::error::PatchError;
use super::maps::{merge_entries, remove_nulls};
use crate::value::{Arena, Json, Value};

pub fn apply<'a>(arena: &'a Arena, live: Value<'a>, patch: Value<'a>) -> Result<Value<'a>, PatchError> {
    merge_entries(arena, live, patch.entries(), |_, old, new| {
        Ok(match (old, new) {
            (_, Json::Null) => None,
            (Some(old @ Json::Map(_)), Json::Map(_)) => Some(apply(arena, old, new)?),
            (Some(Json::Map(_)), _) => Some(new),
            _ => Some(remove_nulls(arena, new)),
        })
    })
}
