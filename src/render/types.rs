//! The data that crosses the API of this module.

use crate::client::Preset;
use crate::source::{Position, Range};
use serde::{Deserialize, Serialize};

/// The program that renders a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Renderer {
    /// `kubectl kustomize` or `kustomize build`.
    Kustomize,
    /// `helm`.
    Helm,
}

/// A Kustomize overlay, or a Helm chart with its values: sources that render to the manifests of one release.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct RenderTarget {
    /// The display name, which is unique among the targets of a workspace directory.
    pub name: String,
    /// The program that renders it.
    pub renderer: Renderer,
    /// The directory of the overlay or chart, or a chart reference such as `oci://…`.
    pub path: String,
    /// Helm's `--values` files, lowest precedence first.
    pub values_files: Vec<String>,
    /// Further Helm flags, each as one argument such as `--set=image.tag=2`.
    pub helm_flags: Vec<String>,
    /// The name of the Helm release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub release: Option<String>,
    /// The namespace of rendered objects that name none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The Flux Kustomization or Argo CD Application that deploys it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<TargetDeclaration>,
}

impl RenderTarget {
    /// Returns a target for the overlay or chart at `path`, with no values files or flags.
    pub fn new(renderer: Renderer, path: &str) -> Self {
        Self {
            name: path.to_owned(),
            renderer,
            path: path.to_owned(),
            values_files: Vec::new(),
            helm_flags: Vec::new(),
            release: None,
            namespace: None,
            declaration: None,
        }
    }
}

/// Identifies a Flux Kustomization or an Argo CD Application.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct TargetDeclaration {
    /// "flux" or "argocd".
    pub preset: Preset,
    /// The file that contains it.
    pub file: String,
    /// Its index among the non-empty documents of `file`.
    pub document_index: usize,
    /// Its index in an Application's `spec.sources`, or 0.
    pub source_index: usize,
}

/// The targets of a workspace directory.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TargetIndex {
    /// Declared targets first, then overlays, then charts.
    pub targets: Vec<IndexedTarget>,
    /// The resources and patches of kustomizations, and the templates of charts.
    pub parts: Vec<TargetPart>,
}

/// A target, and the paths that it reads.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct IndexedTarget {
    /// The target.
    pub target: RenderTarget,
    /// File names, and `directory/**` for every file below a directory.
    pub inputs: Vec<String>,
}

/// A file that is applied through Kustomize or Helm.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct TargetPart {
    /// The name of the file.
    pub file: String,
    /// How its text relates to what is applied.
    pub role: PartRole,
    /// For an unchanged resource, the namespace that its kustomization sets.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
}

/// How the text of a file relates to what is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum PartRole {
    /// Its objects are applied as written, apart from their namespace.
    Unchanged,
    /// Its objects are transformed before they are applied.
    Transformed,
    /// It is a patch or a plugin configuration, and is never applied itself.
    Patch,
    /// It is a template of a chart.
    Template,
}

/// A field of the rendered text to find the origin of.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct OriginQuery {
    /// The start of the field's key, or of the list item or object.
    pub position: Position,
    /// The field's live value. If several Helm values feed the field, the one that differs from it comes first.
    pub live_value: Option<String>,
}

/// A range of a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct SourceLocation {
    /// The name of the file.
    pub file: String,
    /// One line of the file. Absent if only the file is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// What the location contributes to the rendered output.
    pub description: String,
    /// Whether it is a line of a Helm template.
    pub is_template: bool,
}

/// The sources of one rendered field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FieldOrigin {
    /// The location to edit.
    pub location: SourceLocation,
    /// Other locations that produce the field, such as the template line that reads a value.
    pub related: Vec<SourceLocation>,
}

/// Replaces a range of a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct SourceEdit {
    /// The name of the file.
    pub file: String,
    /// The range to replace.
    pub range: Range,
    /// The replacement.
    pub text: String,
}

/// The failure of a renderer, located in the sources.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct RenderFailure {
    /// The renderer's message on one line, without the source text that it quotes.
    pub message: String,
    /// The file that the message names, or else the file that stands for the whole target.
    pub file: String,
    /// The one-based line that the message names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
}

/// What is needed to render a target besides its files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct RenderPlan {
    /// The file that stands for the whole target: its declaration, or else its kustomization or `Chart.yaml`.
    pub entry_file: String,
    /// The file name and text of the kustomization to build instead of the directory's own.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kustomization: Option<(String, String)>,
    /// Helm values that take precedence over the values files.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inline_values: Option<String>,
    /// The declaring object as YAML, which supplies its settings to `diff`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub declaration: Option<String>,
}
