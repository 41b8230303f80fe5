//! The options of rendering.

use serde::Deserialize;

/// How a report is rendered.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "OutputSettings"))]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct OutputOptions {
    /// By default, text.
    #[cfg_attr(test, ts(as = "Option<OutputFormat>"))]
    pub format: OutputFormat,
    /// Lists every object and finding. By default only those that need attention are listed.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub all: bool,
    /// Colors text with ANSI escape sequences.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub color: bool,
    /// The column at which sentences in text are wrapped. By default they are not wrapped.
    pub width: Option<u32>,
    /// Previews the edits of a fix even in lines that contain a Secret's values.
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub show_secrets: bool,
    /// The manifests, from which the edits of fixes are previewed.
    #[cfg_attr(test, ts(as = "Option<Vec<OutputFile>>"))]
    pub files: Vec<OutputFile>,
}

/// The format of a rendered report.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum OutputFormat {
    /// For a terminal or a log.
    #[default]
    Text,
    /// GitHub Flavored Markdown that fits into one pull-request comment.
    Markdown,
    /// Workflow commands of GitHub Actions, which annotate files.
    Github,
}

/// A file that a report refers to.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct OutputFile {
    /// The name in the report, or "" for a manifest without one.
    pub name: String,
    /// Its content.
    pub text: String,
}
