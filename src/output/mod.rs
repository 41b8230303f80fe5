//! Renders reports for a terminal, a pull-request comment or GitHub Actions.

mod edit_preview;
mod exit_code;
mod github;
mod labels;
mod markdown;
mod options;
mod outline;
mod terminal;
mod text;

pub use exit_code::get_exit_code;
pub use options::{OutputFile, OutputFormat, OutputOptions};
pub use outline::{DiffOutline, RepeatedFinding, Section, outline_diff};

use crate::api::{Diff, LintReport};

/// Renders `report` in `options.format`. The result has no final line break.
pub fn format_diff(report: &Diff, options: &OutputOptions) -> String {
    let outline = outline_diff(report, options.all);
    match options.format {
        OutputFormat::Text => text::format_diff(report, &outline, options),
        OutputFormat::Markdown => markdown::format_diff(report, &outline, options),
        OutputFormat::Github => github::format_diff(report, &outline),
    }
}

/// Renders the findings of `report` in `options.format`. The result has no final line break.
pub fn format_lint(report: &LintReport, options: &OutputOptions) -> String {
    match options.format {
        OutputFormat::Text => text::format_lint(report, options),
        OutputFormat::Markdown => markdown::format_lint(report),
        OutputFormat::Github => github::format_lint(report),
    }
}
