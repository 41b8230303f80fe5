//! Support for documents that the caller passed as JavaScript objects.

use super::{from_utf8, json};
use crate::fieldpath::{PathElement, print_path};
use crate::node_client;
use crate::source::LineIndex;
use crate::syntax::{self, ParseMode};
use crate::value::Arena;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn from_client_json(object: &[u8], is_live: bool) -> Option<String> {
    node_client::from_client_json(&syntax::decode(object).ok()?, is_live)
}

#[wasm_bindgen]
pub fn has_renamed_fields(kind: &str) -> bool {
    node_client::has_renamed_fields(kind)
}

#[wasm_bindgen]
pub fn find_renamed_fields(object: &[u8]) -> JsString {
    json(&node_client::find_renamed_fields(from_utf8(object)))
}

/// Returns `[apiVersion, kind]` or `null`, as JSON.
#[wasm_bindgen]
pub fn find_model_type(class_name: &str) -> JsString {
    json(&node_client::find_model_type(class_name))
}

/// Returns the path of the innermost value at `column` of `object`, which is one line of JSON.
#[wasm_bindgen]
pub fn find_path_at(object: &[u8], column: u32) -> Option<String> {
    let (arena, text) = (&Arena::new(), &syntax::decode(object).ok()?);
    let lines = LineIndex::new(text);
    let mut node = *syntax::documents(arena, text, ParseMode::WithSpans).ok()?.documents.first()?;
    let mut path = Vec::new();
    let contains_column = |node: syntax::SpannedValue<'_>| {
        node.span().map(|span| lines.range(span)).is_some_and(|it| (it.start.column..it.end.column).contains(&column))
    };
    while let Some((index, child)) = (0..).zip(node.children()).find(|&(_, child)| contains_column(child)) {
        let entry = node.value.entries().get(index as usize);
        path.push(entry.map_or(PathElement::Index(index), |entry| PathElement::Field(entry.0)));
        node = child;
    }
    Some(print_path(&path))
}
