//! Questions about objects and manifests as they stand.

use super::dumps::piece;
use super::{Engine, Format, Reply, as_strs, decode_texts, json, options, string, text};
use crate::api::{self, ExtractOptions, FieldQuery};
use crate::error::{Error, ErrorCode, Input};
use crate::fieldpath::Segment;
use crate::merge::Operation;
use crate::source::Position;
use crate::syntax::parse_json;
use crate::value::{Arena, Json, Value};
use js_sys::{JsString, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    pub fn blame(&self, live: &[u8], layout: &str, brief: bool) -> Reply {
        Ok(json(&api::blame(&self.0, &piece(live, layout)?, &api::BlameOptions { brief })?))
    }

    /// `query` is JSON: a path, its segments or a position.
    pub fn why(&self, live: &[u8], query: &str, context: &str, show_secrets: bool) -> Reply {
        let arena = Arena::new();
        let (query, segments) = (parse_json(&arena, query).unwrap_or_default(), &mut Vec::new());
        let number = |name| query.field(name).as_int().and_then(|it| it.try_into().ok()).ok_or_else(no_path);
        let query = match query {
            Json::Str(path) => FieldQuery::Path(path),
            Json::Map(_) => FieldQuery::Position(Position { line: number("line")?, column: number("column")? }),
            _ => {
                *segments = path(query)?;
                FieldQuery::Segments(segments)
            }
        };
        Ok(json(&api::why(
            &self.0,
            text(live, Input::Live)?,
            query,
            &api::WhyOptions { context: Some(context.to_owned()), show_secrets },
        )?))
    }

    pub fn extract(&self, live: &[u8], manager: &str, subresource: &str, applies: Option<bool>, output: &str) -> Reply {
        let operation = applies.map(|applies| if applies { Operation::Apply } else { Operation::Update });
        let options =
            ExtractOptions { manager: manager.to_owned(), subresource: Some(subresource.to_owned()), operation };
        let format: Format = options::parse_variant("output", output)?;
        Ok(api::extract_from_text(&self.0, &text(live, Input::Live)?, &options, |value, size| {
            format.encode("", value, size)
        })?)
    }

    pub fn lint(&self, manifests: &[u8], subresource: &str) -> Reply {
        Ok(json(&api::lint(
            &self.0,
            text(manifests, Input::Desired)?,
            &api::LintOptions { subresource: Some(subresource.to_owned()) },
        )?))
    }
}

#[wasm_bindgen]
pub fn find_secrets(file: &[u8]) -> Reply {
    Ok(json(&crate::find_secrets(&text(file, Input::Live)?)))
}

#[wasm_bindgen]
pub fn hide_secrets(files: Vec<Uint8Array>) -> Reply {
    Ok(json(&crate::hide_secrets(&as_strs(&decode_texts(&files, Input::Live)?))?))
}

#[wasm_bindgen]
pub fn decode_fields_v1(fields: &[u8]) -> Reply {
    Ok(json(&api::decode_fields_v1(&text(fields, Input::Live)?)?))
}

/// `paths` is JSON: a list of lists of segments.
#[wasm_bindgen]
pub fn encode_fields_v1(paths: &str) -> Reply {
    let arena = Arena::new();
    let paths = parse_json(&arena, paths).ok_or_else(no_path)?.items();
    Ok(string(api::encode_fields_v1(&paths.iter().map(|&segments| path(segments)).collect::<Result<Vec<_>, _>>()?)?))
}

#[wasm_bindgen]
pub fn to_yaml(documents: &[u8]) -> Reply {
    Ok(string(crate::to_yaml(&text(documents, Input::Live)?)?))
}

#[wasm_bindgen]
pub fn decode_text(file: &[u8]) -> Reply {
    Ok(crate::syntax::decode(file)?.as_ref().into())
}

#[wasm_bindgen]
pub fn known_managers() -> JsString {
    json(&api::known_managers().collect::<Vec<_>>())
}

fn path(segments: Value<'_>) -> Reply<Vec<Segment>> {
    let segment = |segment: &Value<'_>| match *segment.entries() {
        [("field", &Json::Str(name))] => Ok(Segment::Field(name.to_owned())),
        [("key", &Json::Str(json))] => Ok(Segment::Key(json.to_owned())),
        [("value", &Json::Str(json))] => Ok(Segment::Value(json.to_owned())),
        [("index", &Json::Int(index))] => index.try_into().map(Segment::Index).map_err(|_| no_path()),
        _ => Err(no_path()),
    };
    if segments.is_list() {
        segments.items().iter().map(segment).collect::<Result<Vec<_>, _>>()
    } else {
        Err(no_path())
    }
}

fn no_path() -> JsValue {
    Error::new(ErrorCode::Option, "expected a path, a list of segments such as { field: \"spec\" }, or a position")
        .into()
}
