//! The FieldsV1 codec, for programs.

use crate::error::{Error, ErrorCode, Result};
use crate::fieldpath::Segment;
use crate::fieldpath::{FieldSet, PathElement, fields_v1, print_path};
use crate::value::{Arena, to_json};
use crate::{input, syntax};
use serde::Serialize;

/// A member of a FieldsV1 set.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct FieldPath {
    /// As the server prints it.
    pub path: String,
    /// The same path, step by step.
    pub segments: Vec<Segment>,
}

/// The paths of a `fieldsV1` value, given as YAML or JSON, in the server's order.
pub fn decode_fields_v1(text: &str) -> Result<Vec<FieldPath>> {
    let arena = input::create_arena(text.len());
    let value = syntax::one_document(&arena, text)?;
    let set = fields_v1::decode(&arena, value).map_err(|reason| Error::new(ErrorCode::ManagedFields, reason))?;
    let mut paths = Vec::new();
    set.for_each(&mut |path| paths.push(FieldPath { path: print_path(path), segments: Segment::from_path(path) }));
    Ok(paths)
}

/// The `fieldsV1` value of some paths, as JSON.
pub fn encode_fields_v1(paths: &[Vec<Segment>]) -> Result<String> {
    let arena = Arena::new();
    let mut sets = Vec::new();
    for path in paths {
        sets.push(FieldSet::from_path(&arena, &parse_segments(&arena, path)?));
    }
    Ok(to_json(fields_v1::encode(&arena, FieldSet::union_of(&arena, &sets))))
}

pub fn parse_segments<'a>(arena: &'a Arena, segments: &'a [Segment]) -> Result<Vec<PathElement<'a>>> {
    if segments.len() > syntax::MAX_DEPTH {
        return Err(Error::new(ErrorCode::Limit, "the path is deeper than any object can be"));
    }
    let create_error =
        || Error::new(ErrorCode::Option, "a segment's `key` must be a JSON object, and its `value` JSON");
    segments.iter().map(|segment| segment.element(arena).ok_or_else(create_error)).collect::<Result<Vec<_>, _>>()
}
