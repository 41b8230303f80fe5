//! The sources of Helm charts and Kustomize overlays. `target` and `queries` are JSON.

use super::object_set::SourceFiles;
use super::options::parse_options;
use super::{Reply, json};
use crate::render;
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn find_targets(files: SourceFiles, root: &str) -> JsString {
    json(&render::find_targets(&files.0, root))
}

#[wasm_bindgen]
pub fn list_inputs(files: SourceFiles, target: &str) -> Reply<Vec<String>> {
    Ok(render::list_inputs(&files.0, &parse_options(target)?))
}

#[wasm_bindgen]
pub fn plan_render(files: SourceFiles, target: &str) -> Reply {
    Ok(json(&render::plan_render(&files.0, &parse_options(target)?)))
}

#[wasm_bindgen]
pub fn substitute_variables(files: SourceFiles, target: &str, output: &str) -> Reply<String> {
    Ok(render::substitute_variables(&files.0, &parse_options(target)?, output))
}

#[wasm_bindgen]
pub fn locate_failure(files: SourceFiles, target: &str, stderr: &str) -> Reply {
    Ok(json(&render::locate_failure(&files.0, &parse_options(target)?, stderr)))
}

#[wasm_bindgen]
pub fn find_origins(files: SourceFiles, target: &str, rendered: &str, queries: &str) -> Reply {
    Ok(json(&render::find_origins(&files.0, &parse_options(target)?, rendered, &parse_options::<Vec<_>>(queries)?)?))
}

#[wasm_bindgen]
pub fn propose_edits(files: SourceFiles, target: &str, rendered: &str, expected: &str) -> Reply {
    Ok(json(&render::propose_edits(&files.0, &parse_options(target)?, rendered, expected)?))
}

#[wasm_bindgen]
pub fn is_rendered_as_expected(expected: &str, actual: &str, baseline: &str, second_baseline: &str) -> Reply<bool> {
    Ok(render::is_rendered_as_expected(expected, actual, [baseline, second_baseline])?)
}

#[wasm_bindgen]
pub fn format_deploy_command(options: &str) -> Reply<Option<String>> {
    Ok(render::format_deploy_command(&parse_options(options)?))
}
