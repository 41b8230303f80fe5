//! Helm charts and Kustomize overlays: which targets a set of files has, and which source line produces a rendered
//! field. The caller reads the files and runs the renderer. File names use `/` as their separator.

mod changes;
mod declaration;
mod deploy_command;
mod failure;
mod field;
mod helm;
mod kustomize;
mod paths;
mod setter;
mod source_map;
mod sources;
mod targets;
#[cfg(test)]
mod tests;
mod types;
mod variables;

pub use deploy_command::{DeployCommandOptions, format_deploy_command};
pub use types::{
    FieldOrigin, IndexedTarget, OriginQuery, PartRole, RenderFailure, RenderPlan, RenderTarget, Renderer, SourceEdit,
    SourceLocation, TargetDeclaration, TargetIndex, TargetPart,
};

use crate::error::Result;
use crate::object_set::SourceFile;
use crate::syntax::{self, ParseMode};
use crate::value::{Arena, Json, Value, to_json};
use declaration::Declaration;
use source_map::SourceMap;
use sources::Sources;

/// Returns the targets below the directory `root`. Only kustomizations, `Chart.yaml` files, Flux Kustomizations and
/// Argo CD Applications need their text; of other files, the name is enough.
pub fn find_targets(files: &[SourceFile], root: &str) -> TargetIndex {
    targets::build_index(&Sources::new(&Arena::new(), files), root)
}

/// Returns the files and kustomization directories that `target` reads, as far as `files` shows them. A path that
/// ends in `**` stands for every file below its directory.
pub fn list_inputs(files: &[SourceFile], target: &RenderTarget) -> Vec<String> {
    source_map::list_inputs(&Sources::new(&Arena::new(), files), target)
}

/// Returns what the declaration of `target` adds to `files` before they are rendered.
pub fn plan_render(files: &[SourceFile], target: &RenderTarget) -> RenderPlan {
    let arena = Arena::new();
    let sources = Sources::new(&arena, files);
    let mut plan = RenderPlan { entry_file: source_map::get_entry_file(&sources, target), ..RenderPlan::default() };
    let Some(declaration) = Declaration::from_target(&sources, target) else { return plan };
    plan.declaration = Some(syntax::to_yaml(declaration.document().value()));
    match target.renderer {
        Renderer::Helm => plan.inline_values = declaration.get_inline_values(&sources).map(|it| to_json(it.value())),
        Renderer::Kustomize => {
            plan.kustomization = kustomize::generate_kustomization(&sources, &target.path, declaration)
        }
    }
    plan
}

/// Returns the renderer's `output` with the `postBuild` variables of the target's Flux Kustomization substituted.
pub fn substitute_variables(files: &[SourceFile], target: &RenderTarget, output: &str) -> String {
    let arena = Arena::new();
    let declaration = Declaration::from_target(&Sources::new(&arena, files), target);
    variables::substitute_variables(output, declaration.map(Declaration::get_post_build).unwrap_or_default())
}

/// Returns the failure that the renderer of `target` printed as `stderr`.
pub fn locate_failure(files: &[SourceFile], target: &RenderTarget, stderr: &str) -> RenderFailure {
    let arena = Arena::new();
    let sources = Sources::new(&arena, files);
    failure::locate_failure(&sources, &target.path, source_map::get_entry_file(&sources, target), stderr)
}

/// Returns the origin of each of `queries`, which are positions in `rendered`.
///
/// # Errors
/// If `rendered` cannot be parsed.
pub fn find_origins(
    files: &[SourceFile],
    target: &RenderTarget,
    rendered: &str,
    queries: &[OriginQuery],
) -> Result<Vec<FieldOrigin>> {
    let arena = Arena::new();
    let sources = Sources::new(&arena, files);
    let source_map = SourceMap::new(&sources, target, rendered)?;
    Ok(queries.iter().map(|query| source_map.find_origin(query)).collect())
}

/// Returns alternative sets of source edits, best first, that may turn the output of `target` from `rendered` into
/// `expected`. None is confirmed until [`is_rendered_as_expected`] accepts a new rendering.
///
/// # Errors
/// If `rendered` or `expected` cannot be parsed.
pub fn propose_edits(
    files: &[SourceFile],
    target: &RenderTarget,
    rendered: &str,
    expected: &str,
) -> Result<Vec<Vec<SourceEdit>>> {
    let arena = Arena::new();
    let sources = Sources::new(&arena, files);
    SourceMap::new(&sources, target, rendered)?.propose_edits(expected)
}

/// Returns true if `actual` has the objects of `expected`. Fields in which the `baselines`, two renderings of the
/// unedited sources, differ from each other are random, and are not compared.
///
/// # Errors
/// If one of the texts cannot be parsed.
pub fn is_rendered_as_expected(expected: &str, actual: &str, baselines: [&str; 2]) -> Result<bool> {
    let arena = &Arena::new();
    let baselines = [parse_as_list(arena, baselines[0])?, parse_as_list(arena, baselines[1])?];
    Ok(changes::is_equal_except_random(parse_as_list(arena, expected)?, parse_as_list(arena, actual)?, baselines))
}

fn parse_as_list<'a>(arena: &'a Arena, text: &'a str) -> Result<Value<'a>> {
    let documents = syntax::documents(arena, text, ParseMode::ValuesOnly)?.documents;
    Ok(Json::from_items(arena, arena.alloc_slice_fill_iter(documents.iter().map(|document| document.value))))
}
