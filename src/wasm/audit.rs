//! An audit that takes its objects a piece at a time.

use super::object_set::SourceFiles;
use super::{Engine, json};
use crate::api;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Auditor(api::Auditor);

#[wasm_bindgen]
impl Auditor {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, engine: &Engine, files: SourceFiles) -> JsString {
        json(&files.0.iter().flat_map(|file| self.0.add(&engine.0, file)).collect::<Vec<_>>())
    }

    pub fn error_count(&self) -> usize {
        self.0.error_count()
    }

    pub fn finish(self) -> JsString {
        json(&self.0.finish())
    }
}
