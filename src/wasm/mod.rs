//! The boundary to JavaScript: each export decodes its arguments, calls one function, and encodes the answer.
//!
//! Documents come in as bytes and go out as text, since JavaScript objects lose large integers and some keys. Reports
//! go out as JSON, which `JSON.parse` turns into objects faster than calls across the boundary can.

mod audit;
mod cluster;
mod diff;
mod dumps;
mod incident;
mod inspect;
mod javascript_objects;
mod object_set;
mod options;
mod output;
mod ownership;
mod render;
mod report_writer;
mod writes;

use crate::error::{Error, Input, Result};
use crate::schema::Schemas;
use crate::value::{Escapes, JsonWriter, Value};
use js_sys::{JsString, Uint8Array};
use report_writer::to_json;
use std::borrow::Cow;
use wasm_bindgen::prelude::*;

#[cfg(feature = "small-allocator")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}

/// The library, with one set of schemas.
#[wasm_bindgen]
pub struct Engine(Schemas);

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(schemas: Vec<Uint8Array>) -> Reply<Engine> {
        let texts = decode_texts(&schemas, Input::Schema)?;
        Ok(Self(Schemas::load(&as_strs(&texts))?))
    }
}

/// An error is thrown as a plain object, which the package turns into an `Error`.
type Reply<T = JsString> = Result<T, JsValue>;

impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        serde_wasm_bindgen::to_value(&error).unwrap_or_else(Self::from)
    }
}

/// How an object is returned as text.
#[derive(Clone, Copy, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
enum Format {
    Json,
    Yaml,
}

impl Format {
    fn encode(self, prefix: &str, value: Value<'_>, size_hint: usize) -> JsString {
        match self {
            Self::Json => {
                let mut writer = JsonWriter::new(Escapes::Minimal, prefix.len() + size_hint);
                writer.write_with_prefix(prefix, value).into()
            }
            Self::Yaml => string(prefix.to_owned() + &crate::syntax::to_yaml(value)),
        }
    }
}

fn json(report: &impl serde::Serialize) -> JsString {
    string(to_json(report))
}

fn string(text: String) -> JsString {
    text.as_str().into()
}

fn text(bytes: &[u8], input: Input) -> Reply<Cow<'_, str>> {
    crate::syntax::decode(bytes).map_err(|error| error.with_input(input).into())
}

/// `bytes` come from `toUtf8` in the package.
fn from_utf8(bytes: &[u8]) -> &str {
    simdutf8::basic::from_utf8(bytes).expect("TextEncoder writes valid UTF-8")
}

fn decode_texts(files: &[Uint8Array], input: Input) -> Reply<Vec<String>> {
    files.iter().map(|file| Ok(text(&file.to_vec(), input)?.into_owned())).collect()
}

fn as_strs(texts: &[String]) -> Vec<&str> {
    texts.iter().map(String::as_str).collect()
}
