//! Flux Kustomizations and Argo CD Applications, as far as they decide what is rendered.

use super::field::format_scalar;
use super::paths;
use super::sources::{Node, Sources};
use super::types::{RenderTarget, Renderer, TargetDeclaration};
use crate::client::Preset;

const FLUX_GROUP: &str = "kustomize.toolkit.fluxcd.io/";
const ARGO_CD_GROUP: &str = "argoproj.io/";

/// The part of a Flux Kustomization or Argo CD Application that describes one source directory.
#[derive(Clone, Copy)]
pub struct Declaration<'a> {
    pub is_flux: bool,
    document: Node<'a>,
    /// Flux's `spec`, or Argo CD's `spec.source` or an item of `spec.sources`.
    source: Node<'a>,
}

impl<'a> Declaration<'a> {
    /// Returns the declaration of `target`, if it has one and `sources` contains it.
    pub fn from_target(sources: &Sources<'a>, target: &RenderTarget) -> Option<Self> {
        let TargetDeclaration { file, document_index, source_index, .. } = target.declaration.as_ref()?;
        Self::from_document(*sources.get_documents(file).get(*document_index)?).into_iter().nth(*source_index)
    }

    fn from_document(document: Node<'a>) -> Vec<Self> {
        let declare = |is_flux| move |source| Self { is_flux, document, source };
        let api_version = document.text_at("apiVersion");
        match document.text_at("kind") {
            "Kustomization" if api_version.starts_with(FLUX_GROUP) => {
                document.get("spec").map(declare(true)).into_iter().collect()
            }
            "Application" if api_version.starts_with(ARGO_CD_GROUP) => match document.at("spec").get("sources") {
                Some(list) => list.children().map(declare(false)).collect(),
                None => vec![declare(false)(document.at("spec.source"))],
            },
            _ => Vec::new(),
        }
    }

    pub fn document(self) -> Node<'a> {
        self.document
    }

    /// Returns the map whose keys override or extend those of the kustomization.
    pub fn get_kustomize_settings(self) -> Node<'a> {
        if self.is_flux { self.source } else { self.source.at("kustomize") }
    }

    /// Returns Flux's `spec.postBuild`, or a null node.
    pub fn get_post_build(self) -> Node<'a> {
        self.source.at("postBuild")
    }

    /// Returns Argo CD's inline Helm values: `valuesObject`, or else `values`.
    pub fn get_inline_values(self, sources: &Sources<'a>) -> Option<Node<'a>> {
        let helm = self.source.get("helm")?;
        helm.get("valuesObject").or_else(|| sources.parse_embedded(helm.get("values")?).into_iter().next())
    }

    /// Returns true if manifests in subdirectories count when the directory has no kustomization.
    pub fn is_recursive(self) -> bool {
        self.is_flux || self.source.value().at("directory.recurse").is_true()
    }

    /// Returns the source directory. Its `path` is relative to the repository root, which is assumed to be the
    /// outermost directory between `root` and the declaring file in which that path exists.
    fn find_directory(self, sources: &Sources<'a>, root: &str) -> Option<String> {
        let path = self.source.text_at("path").trim_start_matches('/');
        if path.is_empty() && !self.is_flux {
            return None;
        }
        let file = self.document.file;
        let ancestors = file.match_indices('/').map(|(index, _)| &file[..index]);
        let mut candidates =
            [root].into_iter().chain(ancestors.filter(|it| it.len() > root.len())).map(|it| paths::join(it, path));
        candidates.find(|directory| !sources.list_files(directory).is_empty())
    }

    fn to_target(self, sources: &Sources<'a>, root: &str, declaration: TargetDeclaration) -> Option<RenderTarget> {
        let path = self.find_directory(sources, root)?;
        let is_chart = !self.is_flux && sources.find_file(&path, "Chart.yaml").is_some();
        let name = self.document.text_at("metadata.name");
        let (tool, namespace_path) =
            if self.is_flux { ("Flux", "spec.targetNamespace") } else { ("Argo CD", "spec.destination.namespace") };
        let declared_in = paths::strip_directory(self.document.file, root)?;
        let mut target = RenderTarget {
            name: match declaration.source_index {
                0 => format!("{name} ({tool}, {declared_in})"),
                index => format!("{name} ({tool}, {declared_in}, source {})", index + 1),
            },
            namespace: self.document.value().at(namespace_path).as_str().map(str::to_owned),
            declaration: Some(declaration),
            ..RenderTarget::new(if is_chart { Renderer::Helm } else { Renderer::Kustomize }, &path)
        };
        if is_chart {
            let helm = self.source.at("helm");
            target.release = Some(helm.value().field("releaseName").as_str().unwrap_or(name).to_owned());
            let resolve = |file: Node<'_>| paths::join(&path, file.value().text());
            target.values_files = helm.at("valueFiles").children().map(resolve).collect();
            target.helm_flags = helm.at("parameters").children().map(format_parameter).collect();
        }
        Some(target)
    }
}

fn format_parameter(parameter: Node<'_>) -> String {
    let flag = if parameter.value().field("forceString").is_true() { "set-string" } else { "set" };
    let value = format_scalar(parameter.value().field("value")).unwrap_or_default();
    // Helm splits a value at commas, unless they are escaped or the value is a `{list}`.
    let value = if value.starts_with('{') { value.into_owned() } else { value.replace("\\,", ",").replace(',', "\\,") };
    format!("--{flag}={}={value}", parameter.text_at("name"))
}

/// Returns a target for each declaration in `sources` whose source directory is below `root`.
pub fn find_declared_targets(sources: &Sources<'_>, root: &str) -> Vec<RenderTarget> {
    let mut targets = Vec::new();
    for file in sources.list_files(root) {
        let text = sources.get_text(file);
        if !text.contains(FLUX_GROUP) && !text.contains(ARGO_CD_GROUP) {
            continue;
        }
        for (document_index, &document) in sources.get_documents(file).iter().enumerate() {
            for (source_index, declaration) in Declaration::from_document(document).into_iter().enumerate() {
                let preset = if declaration.is_flux { Preset::Flux } else { Preset::ArgoCd };
                let reference = TargetDeclaration { preset, file: file.to_owned(), document_index, source_index };
                targets.extend(declaration.to_target(sources, root, reference));
            }
        }
    }
    targets
}
