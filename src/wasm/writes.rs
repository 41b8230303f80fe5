//! Predicted writes.

use super::options::{parse_options, parse_variant};
use super::{Engine, Format, Reply, json, text, to_json};
use crate::apiserver::Verb;
use crate::client::{SendFn, kubectl, send_request};
use crate::error::Input;
use crate::predict::{WriteOptions, write_texts};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
impl Engine {
    /// `verb` is "apply", "kubectl-apply", "update" or a patch type. The first line of the reply is the outcome. The
    /// stored object follows it, so that it is not escaped and parsed a second time.
    pub fn write(&self, verb: &str, live: Option<Vec<u8>>, body: &[u8], options: &str, output: &str) -> Reply {
        let live = live.as_deref().map(|bytes| text(bytes, Input::Live)).transpose()?;
        let (options, format): (WriteOptions, Format) = (parse_options(options)?, parse_variant("output", output)?);
        let (verb, send): (Verb, SendFn) = match verb {
            "apply" => (Verb::Apply { force: options.force }, send_request),
            "kubectl-apply" => (Verb::Apply { force: options.force }, kubectl::apply_server_side),
            "update" => (Verb::Update, send_request),
            _ => (Verb::Patch(parse_variant("type", verb)?), send_request),
        };
        let body = text(body, Input::Desired)?;
        Ok(write_texts(&self.0, live.as_deref(), &body, verb, &options, send, |outcome, size_hint| {
            let mut stored = None;
            let first_line = to_json(&outcome.map(|object| stored = Some(object))) + "\n";
            match stored {
                Some(object) => format.encode(&first_line, object, size_hint),
                None => first_line.as_str().into(),
            }
        })?)
    }

    pub fn matches(&self, live: Option<Vec<u8>>, desired: &[u8], options: &str) -> Reply {
        let live = live.as_deref().map(|bytes| text(bytes, Input::Live)).transpose()?;
        let desired = text(desired, Input::Desired)?;
        Ok(json(&crate::matches(&self.0, live, desired, &parse_options(options)?)?))
    }
}
