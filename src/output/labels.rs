//! The names and locations that all formats print.

use crate::api::{LintReport, ObjectDiff};
use crate::diagnostic::{Finding, format_count};
use crate::source::Range;
use crate::value_diff::{DiffLine, DiffLineKind};
use serde::Serialize;

/// Returns the JSON value of an enum variant, which is also its name in the documentation.
pub fn get_variant_name(variant: impl Serialize) -> String {
    serde_json::to_value(variant).ok().and_then(|value| Some(value.as_str()?.to_owned())).unwrap_or_default()
}

/// Returns the file and the range to mark for `finding`.
pub fn locate_finding<'d>(object: &'d ObjectDiff, finding: &'d Finding) -> (Option<&'d str>, Option<Range>) {
    (finding.file.as_deref().or(object.file.as_deref()), finding.desired_range.or(finding.anchor))
}

/// Returns `file:line`, or as much of it as is known.
pub fn format_location((file, range): (Option<&str>, Option<Range>)) -> String {
    match (file, range) {
        (Some(file), Some(range)) => format!("{file}:{}", range.start.line),
        (None, Some(range)) => format!("line {}", range.start.line),
        (file, None) => file.unwrap_or_default().to_owned(),
    }
}

/// Returns `line` with the prefix that it has in a unified diff.
pub fn format_diff_line(line: &DiffLine) -> String {
    let prefix = match line.kind {
        DiffLineKind::Removed => '-',
        DiffLineKind::Added => '+',
        DiffLineKind::Context | DiffLineKind::Omitted => ' ',
    };
    format!("{prefix} {}", line.text)
}

pub fn format_lint_total(report: &LintReport) -> String {
    let findings = match report.findings.len() {
        0 => "No findings".to_owned(),
        count => format_count(count, "finding"),
    };
    format!("{findings} in {}.", format_count(report.object_count as usize, "object"))
}

/// Escapes the characters that could move the cursor, start another line or reorder text.
pub fn escape_controls(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if (character.is_control() && character != '\t')
            || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
