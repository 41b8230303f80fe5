//! The tree of kustomizations below an overlay, and the resources that each of them transforms.

use crate::render::declaration::Declaration;
use crate::render::paths;
use crate::render::sources::{Node, Sources};
use crate::render::types::RenderTarget;
use std::collections::BTreeSet;

const FILE_NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// Keys whose items are files, or maps with a `path`, that are not applied themselves.
const PATCH_KEYS: [&str; 9] = [
    "patches",
    "patchesStrategicMerge",
    "patchesJson6902",
    "replacements",
    "transformers",
    "generators",
    "validators",
    "configurations",
    "crds",
];
const GENERATORS: [(&str, &str); 2] = [("configMapGenerator", "ConfigMap"), ("secretGenerator", "Secret")];
/// The keys of a kustomization that change no field of its resources but their namespace.
const NEUTRAL_KEYS: [&str; 7] = ["apiVersion", "kind", "metadata", "resources", "bases", "namespace", "sortOptions"];
/// The keys of a Flux `spec` that change its resources.
const FLUX_TRANSFORM_KEYS: [&str; 7] =
    ["patches", "images", "components", "namePrefix", "nameSuffix", "commonMetadata", "postBuild"];
/// Bounds the traversal of kustomizations that include the same bases repeatedly.
const MAX_LAYERS: usize = 10_000;

pub fn is_kustomization(file: &str) -> bool {
    FILE_NAMES.contains(&paths::get_base_name(file))
}

/// Returns the name of the kustomization file in `directory`.
pub fn find_kustomization<'a>(sources: &Sources<'a>, directory: &str) -> Option<&'a str> {
    FILE_NAMES.into_iter().find_map(|name| sources.find_file(directory, name))
}

/// A kustomization, a component, or the Kustomize settings of a declaration.
pub struct Layer<'a> {
    pub settings: Node<'a>,
    /// The directory that its paths are relative to.
    pub directory: String,
    is_flux: bool,
}

impl<'a> Layer<'a> {
    pub fn get_namespace(&self) -> Option<Node<'a>> {
        self.settings.get(if self.is_flux { "targetNamespace" } else { "namespace" })
    }

    pub fn is_component(&self) -> bool {
        self.settings.text_at("kind") == "Component"
    }

    /// Returns true if the layer may change a field other than the namespace.
    pub fn is_transforming(&self) -> bool {
        let mut keys = self.settings.value().entries().iter().map(|(key, _)| key);
        keys.any(|key| if self.is_flux { FLUX_TRANSFORM_KEYS.contains(key) } else { !NEUTRAL_KEYS.contains(key) })
    }

    fn list_paths(&self, keys: &[&str]) -> Vec<String> {
        let items = keys.iter().flat_map(|key| self.settings.value().field(key).items());
        let paths = items.filter_map(|item| item.as_str().or(item.field("path").as_str()));
        paths
            .filter(|path| !path.contains('\n') && !path.contains("://"))
            .map(|path| paths::join(&self.directory, path))
            .collect()
    }
}

/// A resource file or a generator entry.
pub struct Resource<'a> {
    pub source: ResourceSource<'a>,
    /// Indexes into `Overlay::layers`, in the order in which they transform the resource.
    pub layers: Vec<usize>,
}

#[derive(Clone, Copy)]
pub enum ResourceSource<'a> {
    File(&'a str),
    Generator { kind: &'static str, entry: Node<'a> },
}

/// What one target reads.
#[derive(Default)]
pub struct Overlay<'a> {
    pub layers: Vec<Layer<'a>>,
    pub resources: Vec<Resource<'a>>,
    pub patch_files: BTreeSet<String>,
    /// Every path that is referenced, including those that are missing from the sources.
    pub inputs: BTreeSet<String>,
    /// The directories of the kustomizations being loaded, for cycle detection.
    stack: Vec<String>,
}

impl<'a> Overlay<'a> {
    pub fn load(sources: &Sources<'a>, target: &RenderTarget) -> Self {
        let mut overlay = Self::default();
        let declaration = Declaration::from_target(sources, target);
        match declaration {
            Some(declaration) if find_kustomization(sources, &target.path).is_none() => {
                overlay.inputs.insert(paths::join(&target.path, "**"));
                for path in list_implicit_resources(sources, &target.path, declaration) {
                    overlay.add_path(sources, path, 0);
                }
            }
            _ => overlay.add_path(sources, target.path.clone(), 0),
        }
        overlay.inputs.extend(target.declaration.as_ref().map(|declaration| declaration.file.clone()));
        if let Some(declaration) = declaration {
            let settings = declaration.get_kustomize_settings();
            overlay.add_layer(
                sources,
                Layer { settings, directory: target.path.clone(), is_flux: declaration.is_flux },
                0,
            );
        }
        overlay
    }

    /// Adds the resource file or kustomization directory at `path`. A kustomization transforms the resources from
    /// index `first_resource` on: its own or, for a component, also those that its parent has accumulated.
    fn add_path(&mut self, sources: &Sources<'a>, path: String, first_resource: usize) {
        let Some(file) = find_kustomization(sources, &path) else {
            let source = sources.find_file("", &path).map(ResourceSource::File);
            self.resources.extend(source.map(|source| Resource { source, layers: Vec::new() }));
            self.inputs.insert(path);
            return;
        };
        self.inputs.insert(file.to_owned());
        if self.stack.contains(&path) || self.layers.len() >= MAX_LAYERS {
            return;
        }
        let settings = sources.get_documents(file).first().copied().unwrap_or_default();
        self.stack.push(path.clone());
        self.add_layer(sources, Layer { settings, directory: path, is_flux: false }, first_resource);
        self.stack.pop();
    }

    fn add_layer(&mut self, sources: &Sources<'a>, layer: Layer<'a>, first_resource: usize) {
        for path in layer.list_paths(&["resources", "bases"]) {
            self.add_path(sources, path, self.resources.len());
        }
        self.add_generators(&layer);
        for path in layer.list_paths(&["components"]) {
            self.add_path(sources, path, first_resource);
        }
        for path in layer.list_paths(&PATCH_KEYS) {
            // A directory of transformer configurations is a kustomization, whose resources are not applied.
            let resource_count = self.resources.len();
            self.add_path(sources, path, resource_count);
            let files = self.resources.drain(resource_count..).filter_map(|resource| match resource.source {
                ResourceSource::File(file) => Some(file.to_owned()),
                ResourceSource::Generator { .. } => None,
            });
            self.patch_files.extend(files);
        }
        self.inputs
            .extend(layer.settings.value().at("openapi.path").as_str().map(|it| paths::join(&layer.directory, it)));
        for resource in &mut self.resources[first_resource..] {
            resource.layers.push(self.layers.len());
        }
        self.layers.push(layer);
    }

    fn add_generators(&mut self, layer: &Layer<'a>) {
        for (key, kind) in GENERATORS {
            for entry in layer.settings.at(key).children() {
                let files = entry.at("files").children().chain(entry.at("envs").children()).chain(entry.get("env"));
                // An item of `files` may be `key=path`.
                let paths = files.filter_map(|file| file.value().text().rsplit('=').next());
                self.inputs.extend(paths.map(|path| paths::join(&layer.directory, path)));
                self.resources.push(Resource { source: ResourceSource::Generator { kind, entry }, layers: Vec::new() });
            }
        }
    }
}

/// Returns what Flux or Argo CD deploys from a `directory` that has no kustomization: its manifests, and the
/// outermost subdirectories that have one.
pub fn list_implicit_resources(
    sources: &Sources<'_>,
    directory: &str,
    declaration: Declaration<'_>,
) -> BTreeSet<String> {
    let to_resource = |file: &str| {
        let relative = paths::strip_directory(file, directory)?;
        if relative.contains('/') && !declaration.is_recursive() {
            return None;
        }
        let mut subdirectories =
            relative.match_indices('/').map(|(index, _)| paths::join(directory, &relative[..index]));
        subdirectories.find(|it| find_kustomization(sources, it).is_some()).or_else(|| {
            let is_manifest = paths::is_yaml(file) || (!declaration.is_flux && file.ends_with(".json"));
            is_manifest.then(|| file.to_owned())
        })
    };
    sources.list_files(directory).into_iter().filter_map(to_resource).collect()
}
