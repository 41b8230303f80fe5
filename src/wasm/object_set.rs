//! Sets of named files, and queries about the objects in them.

use super::dumps::{apply_layout, format_layout};
use super::options::parse_options;
use super::{Engine, Reply, from_utf8, json};
use crate::error::{Error, ErrorCode};
use crate::object_set::{self, ObjectRef, SourceFile};
use crate::source::{Position, Range};
use crate::syntax::{self, Piece};
use js_sys::JsString;
use std::borrow::Cow;
use wasm_bindgen::prelude::*;

/// The files of one argument. A call takes it by value, which frees it.
#[wasm_bindgen]
#[derive(Default)]
pub struct SourceFiles(pub(super) Vec<SourceFile>);

#[wasm_bindgen]
impl SourceFiles {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// `layout` is that of a piece, or "" for a whole file.
    pub fn add(&mut self, name: Option<String>, bytes: Vec<u8>, layout: &str, has_ranges: bool) {
        // UTF-8 keeps its buffer. A copy would leave a gap beside each file, which doubles the memory.
        let text = String::from_utf8(bytes).or_else(|error| syntax::decode(error.as_bytes()).map(Cow::into_owned));
        let content = text.and_then(|text| apply_layout(Piece::from(text), layout));
        let file = SourceFile::from_content(name, content);
        self.0.push(if has_ranges { file } else { file.without_ranges() });
    }

    /// `line` and `column` locate the error, or are 0.
    pub fn add_unreadable(&mut self, name: String, reason: String, line: u32, column: u32) {
        let position = Position { line, column };
        let range = (line > 0).then_some(Range { start: position, end: position });
        let error = Error { range, ..Error::new(ErrorCode::Unreadable, reason) };
        self.0.push(SourceFile::from_content(Some(name), Err(error)));
    }
}

#[wasm_bindgen]
impl Engine {
    pub fn lint_files(&self, files: SourceFiles, subresource: &str) -> JsString {
        json(&crate::lint_files(&self.0, &files.0, &crate::LintOptions { subresource: Some(subresource.to_owned()) }))
    }

    /// Returns the type of each file.
    pub fn classify(&self, files: SourceFiles) -> JsString {
        json(&files.0.iter().map(|file| object_set::classify(&self.0, file)).collect::<Vec<_>>())
    }
}

#[wasm_bindgen]
pub fn list_objects(files: SourceFiles) -> Reply {
    Ok(json(&object_set::list_objects(&files.0)?))
}

/// `manifests` is a JSON list of `ObjectRef`.
#[wasm_bindgen]
pub fn select_objects(files: SourceFiles, manifests: &str) -> Reply {
    let manifests: Vec<ObjectRef> = parse_options(manifests)?;
    let mut selected = Vec::new();
    for file in &files.0 {
        for part in object_set::select_objects(file, &manifests)? {
            let (layout, has_ranges) = (format_layout(part.piece()?), part.has_ranges());
            let name = part.name().unwrap_or_default();
            selected.push(
                serde_json::json!({ "name": name, "text": part.text(), "layout": layout, "hasRanges": has_ranges }),
            );
        }
    }
    Ok(json(&selected))
}

#[wasm_bindgen]
pub fn find_crds(files: SourceFiles) -> Vec<String> {
    object_set::find_crds(&files.0)
}

/// `state` is a `ClusterState` as JSON.
#[wasm_bindgen]
pub fn create_snapshot(state: &str) -> Reply<String> {
    Ok(crate::create_snapshot(&parse_options(state)?)?)
}

/// Returns the length of each document of `text` in UTF-16 code units.
#[wasm_bindgen]
pub fn measure_documents(text: &[u8]) -> Vec<usize> {
    let count_units = |text: &str| if text.is_ascii() { text.len() } else { text.encode_utf16().count() };
    object_set::split_documents(from_utf8(text)).into_iter().map(count_units).collect()
}

#[wasm_bindgen]
pub fn is_built_in_kind(api_version: &str, kind: &str) -> bool {
    object_set::is_built_in_kind(api_version, kind)
}

/// `live` and `manifests` are JSON lists of `ObjectRef`.
#[wasm_bindgen]
pub fn pair_objects(live: &str, manifests: &str, namespace: Option<String>) -> Reply {
    let (live, manifests): (Vec<ObjectRef>, Vec<ObjectRef>) = (parse_options(live)?, parse_options(manifests)?);
    Ok(json(&object_set::pair_objects(&live, &manifests, namespace.as_deref())))
}
