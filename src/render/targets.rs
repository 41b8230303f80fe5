//! Finds the overlays, charts and declarations of a workspace directory.

use super::declaration::find_declared_targets;
use super::kustomize::{Overlay, ResourceSource, find_kustomization, is_kustomization};
use super::paths;
use super::source_map::list_inputs;
use super::sources::Sources;
use super::types::{IndexedTarget, PartRole, RenderTarget, Renderer, TargetIndex, TargetPart};
use itertools::Itertools;
use std::collections::{BTreeMap, BTreeSet};

pub fn build_index(sources: &Sources<'_>, root: &str) -> TargetIndex {
    let files = sources.list_files(root);
    let create_target = |renderer, file| {
        let directory = paths::get_directory(file);
        let name = paths::strip_directory(directory, root).unwrap_or(".").to_owned();
        RenderTarget { name, ..RenderTarget::new(renderer, directory) }
    };
    let mut targets = find_declared_targets(sources, root);
    targets.extend(
        files.iter().filter(|file| is_kustomization(file)).map(|file| create_target(Renderer::Kustomize, file)),
    );
    let is_overlay = |target: &&RenderTarget| target.renderer == Renderer::Kustomize;
    let overlays: Vec<_> =
        targets.iter().filter(is_overlay).map(|target| (target, Overlay::load(sources, target))).collect();
    let mut parts = list_parts(overlays.iter().map(|(_, overlay)| overlay));

    // A base, a component, and an overlay that Flux or Argo CD deploys are rendered only through what includes them.
    let mut included = BTreeSet::new();
    for (target, overlay) in &overlays {
        let own_file = find_kustomization(sources, &target.path).filter(|_| target.declaration.is_none());
        included.extend(overlay.inputs.iter().filter(|&input| Some(input.as_str()) != own_file).cloned());
    }
    targets.retain(|target| {
        let file = find_kustomization(sources, &target.path).unwrap_or_default();
        let is_component = sources.get_documents(file).iter().any(|it| it.text_at("kind") == "Component");
        target.declaration.is_some() || !(is_component || included.contains(file))
    });

    for file in files.iter().filter(|file| paths::get_base_name(file) == "Chart.yaml") {
        let chart = create_target(Renderer::Helm, file);
        let templates = sources.list_files(&paths::join(&chart.path, "templates")).into_iter();
        parts.extend(templates.map(|file| TargetPart {
            file: file.to_owned(),
            role: PartRole::Template,
            namespace: None,
        }));
        if !is_subchart(sources, &chart.path) {
            targets.extend(list_chart_targets(sources, chart, file));
        }
    }
    let add_inputs = |target| IndexedTarget { inputs: list_inputs(sources, &target), target };
    TargetIndex { targets: targets.into_iter().map(add_inputs).collect(), parts }
}

fn is_subchart(sources: &Sources<'_>, directory: &str) -> bool {
    paths::get_base_name(paths::get_directory(directory)) == "charts"
        && sources.find_file(directory, "../../Chart.yaml").is_some()
}

/// Returns a target for the chart's default values, and one for each of its other values files.
fn list_chart_targets(sources: &Sources<'_>, mut chart: RenderTarget, chart_file: &str) -> Vec<RenderTarget> {
    let metadata = sources.get_documents(chart_file).first().copied().unwrap_or_default();
    if metadata.text_at("type") == "library" {
        return Vec::new();
    }
    chart.release = metadata.value().field("name").as_str().map(str::to_owned);
    let with_values = sources.list_files(&chart.path).into_iter().filter_map(|file| {
        let relative = paths::strip_directory(file, &chart.path)?;
        let is_chart_content =
            relative == "values.yaml" || ["templates/", "charts/", "crds/"].iter().any(|it| relative.starts_with(it));
        (paths::is_yaml(file) && relative.contains("values") && !is_chart_content).then(|| RenderTarget {
            name: format!("{} with {relative}", chart.name),
            values_files: vec![file.to_owned()],
            ..chart.clone()
        })
    });
    [chart.clone()].into_iter().chain(with_values).collect()
}

fn list_parts<'o, 'a: 'o>(overlays: impl Iterator<Item = &'o Overlay<'a>>) -> Vec<TargetPart> {
    let mut uses: BTreeMap<&str, Vec<(PartRole, Option<&str>)>> = BTreeMap::new();
    for overlay in overlays {
        for file in &overlay.patch_files {
            uses.entry(file).or_default().push((PartRole::Patch, None));
        }
        for resource in &overlay.resources {
            let ResourceSource::File(file) = resource.source else { continue };
            let layers = resource.layers.iter().map(|&index| &overlay.layers[index]);
            // A component is never applied alone, and what includes it may be outside the workspace.
            let role = if layers.clone().any(|it| it.is_transforming() || it.is_component()) {
                PartRole::Transformed
            } else {
                PartRole::Unchanged
            };
            let namespace = layers.rev().find_map(|layer| layer.get_namespace()?.value().as_str());
            uses.entry(file).or_default().push((role, namespace));
        }
    }
    let to_part = |(file, uses): (&str, Vec<(PartRole, Option<&str>)>)| {
        let role = uses.iter().map(|&(role, _)| role).max().unwrap_or(PartRole::Unchanged);
        let (role, namespace) = match uses.iter().filter_map(|&(_, namespace)| namespace).unique().at_most_one() {
            Ok(namespace) if role == PartRole::Unchanged => (role, namespace.map(str::to_owned)),
            _ => (role.max(PartRole::Transformed), None),
        };
        TargetPart { file: file.to_owned(), role, namespace }
    };
    uses.into_iter().map(to_part).collect()
}
