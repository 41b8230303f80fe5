//! Renders reports as workflow commands of GitHub Actions. Each line is one command, so no input can start another.

use super::labels::{escape_controls, format_diff_line, format_lint_total, get_variant_name, locate_finding};
use super::outline::DiffOutline;
use crate::api::{Diff, FileLint, LintReport, ObjectDiff};
use crate::diagnostic::{Finding, LintLevel, Severity, Verdict, format_count};
use crate::source::Range;
use itertools::Itertools;

/// The number of lines of a value diff in one annotation.
const MAX_VALUE_DIFF_LINES: usize = 20;
/// The name that a report has for standard input, which is not a file in the repository.
const STDIN_NAME: &str = "<stdin>";

pub fn format_diff(report: &Diff, outline: &DiffOutline) -> String {
    let mut commands = Vec::new();
    for error in &report.errors {
        commands.push(format_annotation("error", (error.file.as_deref(), error.range), "fieldlens", &[&error.message]));
    }
    for section in &outline.sections {
        let object = section.get_object(report);
        let is_unchecked = matches!(object.verdict, Verdict::Unknown | Verdict::Error);
        if is_unchecked || section.findings.is_empty() {
            let (level, location) =
                (if is_unchecked { "error" } else { "notice" }, (object.file.as_deref(), object.desired_range));
            let title = format!("{}: {}", object.object.label, get_variant_name(object.verdict));
            commands.push(format_annotation(level, location, &title, &[&object.summary]));
        }
        let findings = section.findings.iter().map(|&index| &object.findings[index as usize]);
        commands.extend(findings.map(|finding| format_finding(object, finding, &object.object.label)));
    }
    for repeated in &outline.repeated {
        let object = &report.objects[repeated.occurrences[0].0 as usize];
        let subject =
            format!("{} and {}", object.object.label, format_count(repeated.occurrences.len() - 1, "more object"));
        commands.push(format_finding(object, repeated.get_finding(report), &subject));
    }
    let summary: Vec<_> = std::iter::once(&outline.headline).chain(&outline.notes).collect();
    commands.push(format_annotation("notice", (None, None), "fieldlens", &summary));
    commands.join("\n")
}

pub fn format_lint(report: &LintReport) -> String {
    let format_lint = |FileLint { file, finding }: &FileLint| {
        let level = if finding.level == LintLevel::Error { "error" } else { "warning" };
        format_annotation(level, (Some(file), finding.range), &get_variant_name(finding.code), &[&finding.message])
    };
    let total = format_annotation("notice", (None, None), "fieldlens", &[&format_lint_total(report)]);
    report.findings.iter().map(format_lint).chain([total]).join("\n")
}

fn format_finding(object: &ObjectDiff, finding: &Finding, subject: &str) -> String {
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info | Severity::Plain => "notice",
    };
    let diff_lines = finding.hunks.iter().flatten().flat_map(|hunk| &hunk.lines).take(MAX_VALUE_DIFF_LINES);
    let fixes = finding.fixes.iter().flatten().filter_map(|&index| object.fixes.get(index as usize));
    let details: Vec<_> =
        diff_lines.map(format_diff_line).chain(fixes.map(|fix| format!("Fix: {}", fix.title))).collect();
    let (file, range) = locate_finding(object, finding);
    let title = format!("{subject}: {}", get_variant_name(finding.kind));
    let lines: Vec<_> = std::iter::once(&finding.message).chain(&details).collect();
    format_annotation(level, (file, range.or(object.desired_range)), &title, &lines)
}

fn format_annotation(
    level: &str,
    (file, range): (Option<&str>, Option<Range>),
    title: &str,
    lines: &[&String],
) -> String {
    let mut properties = Vec::new();
    if let Some(file) = file.filter(|&file| !file.is_empty() && file != STDIN_NAME) {
        properties.push(format!("file={}", escape_property(file.strip_prefix("./").unwrap_or(file))));
        properties.extend(range.map(|range| format!("line={},endLine={}", range.start.line, range.end.line)));
    }
    properties.push(format!("title={}", escape_property(title)));
    format!("::{level} {}::{}", properties.join(","), lines.iter().map(|line| escape_data(line)).join("%0A"))
}

fn escape_data(text: &str) -> String {
    escape_controls(text).replace('%', "%25")
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn input_cannot_start_a_command_or_a_property() {
        let command =
            format_annotation("error", (Some("./a,b.yaml"), None), "x::y", &[&"50%\n::stop-commands::z".to_owned()]);
        assert_eq!(command, r"::error file=a%2Cb.yaml,title=x%3A%3Ay::50%25\u000a::stop-commands::z");
    }
}
