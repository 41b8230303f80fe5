//! Errors from a log, and watch streams.

use super::object_set::SourceFiles;
use super::options::parse_options;
use super::{Engine, Reply, json, text};
use crate::api;
use crate::error::Input;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    /// A log may have bytes that are not text, anywhere outside the messages that matter.
    pub fn explain_error(&self, log: &[u8], live: SourceFiles, options: &str) -> Reply {
        let log = crate::syntax::decode(log).unwrap_or_else(|_| String::from_utf8_lossy(log));
        Ok(json(&api::explain_error(&self.0, &log, &live.0, &parse_options(options)?)?))
    }
}

#[wasm_bindgen]
pub fn is_watch_stream(file: &[u8]) -> bool {
    text(file, Input::Live).is_ok_and(|text| api::is_watch_stream(&text))
}

#[wasm_bindgen]
pub struct History(api::History);

#[wasm_bindgen]
impl History {
    #[wasm_bindgen(constructor)]
    pub fn new(options: &str) -> Reply<History> {
        Ok(Self(api::History::new(parse_options(options)?)))
    }

    pub fn add(&mut self, engine: &Engine, chunk: &[u8]) -> Reply {
        Ok(json(&self.0.add(&engine.0, chunk)?))
    }

    pub fn flush(&mut self, engine: &Engine) -> JsString {
        json(&self.0.flush(&engine.0))
    }

    pub fn finish(self, engine: &Engine) -> Reply {
        Ok(json(&self.0.finish(&engine.0)?))
    }
}
