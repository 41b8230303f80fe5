//! Renders reports that come back from JavaScript, where they may have been edited.

use super::options::{parse_options, parse_report};
use super::{Reply, json, string};
use crate::diagnostic::Verdict;
use crate::output;
use serde::Deserialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn format_diff(report: &[u8], options: &str) -> Reply {
    Ok(string(output::format_diff(&parse_report(report)?, &parse_options(options)?)))
}

#[wasm_bindgen]
pub fn format_lint(report: &[u8], options: &str) -> Reply {
    Ok(string(output::format_lint(&parse_report(report)?, &parse_options(options)?)))
}

#[wasm_bindgen]
pub fn outline_diff(report: &[u8], all: bool) -> Reply {
    Ok(json(&output::outline_diff(&parse_report(report)?, all)))
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ExitCodeArguments {
    verdicts: Vec<Verdict>,
    fail_on: Option<Vec<Verdict>>,
}

#[wasm_bindgen]
pub fn get_exit_code(arguments: &str) -> Reply<u8> {
    let ExitCodeArguments { verdicts, fail_on } = parse_options(arguments)?;
    Ok(output::get_exit_code(verdicts, fail_on.as_deref()))
}
