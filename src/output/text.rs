//! Renders reports as text for a terminal or a log.

use super::edit_preview::EditPreviewer;
use super::labels::{format_diff_line, format_lint_total, format_location, get_variant_name, locate_finding};
use super::options::OutputOptions;
use super::outline::{DiffOutline, Section, is_release};
use super::terminal::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Terminal, YELLOW};
use crate::api::{Diff, FileLint, LintReport, ObjectDiff};
use crate::diagnostic::{Finding, Fix, LintLevel, Loss, Severity, Verdict, format_count, format_list};
use crate::value_diff::{DiffLine, DiffLineKind, Hunk};
use anstyle::Style;

/// The number of lines of value diffs in a report without the option `all`: in total, and for one value of a release.
const MAX_VALUE_DIFF_LINES: usize = 24;
const MAX_LINES_PER_RELEASE_VALUE: usize = 8;
/// The number of lines in the preview of an edit without the option `all`.
const MAX_PREVIEW_LINES: usize = 12;

pub fn format_diff(report: &Diff, outline: &DiffOutline, options: &OutputOptions) -> String {
    let mut writer = DiffWriter {
        report,
        terminal: Terminal::new(options),
        previewer: EditPreviewer::new(options),
        shows_all: options.all,
        is_brief: is_release(report) && !options.all,
        remaining_diff_lines: MAX_VALUE_DIFF_LINES,
    };
    let (detailed, single_lines): (Vec<_>, Vec<_>) = outline
        .sections
        .iter()
        .partition(|it| !it.findings.is_empty() || it.get_object(report).verdict > Verdict::Change);
    detailed.into_iter().for_each(|section| writer.write_section(section));
    writer.terminal.write_separator();
    for repeated in &outline.repeated {
        let (finding, labels) = (repeated.get_finding(report), repeated.list_labels(report));
        let mut message = finding.message.clone();
        if finding.severity == Severity::Warning {
            message += &format!(" In {}.", format_list(&labels, |&label| label.to_owned()));
        }
        writer.write_finding_line(0, finding, &format_count(labels.len(), "object"), &message);
        writer.write_hunks(finding.hunks.as_deref().unwrap_or_default());
    }
    for object in single_lines.into_iter().map(|section| section.get_object(report)) {
        writer.terminal.write_message(0, &[(BOLD, &object.object.label)], &object.summary);
    }
    let mut terminal = writer.terminal;
    terminal.write_separator();
    outline.notes.iter().for_each(|note| terminal.write_message(0, &[], &format!("Note: {note}")));
    terminal.write_message(0, &[], &outline.headline);
    terminal.finish()
}

pub fn format_lint(report: &LintReport, options: &OutputOptions) -> String {
    let mut terminal = Terminal::new(options);
    for FileLint { file, finding } in &report.findings {
        let position = finding.range.map(|range| format!(":{}:{}", range.start.line, range.start.column));
        let style = if finding.level == LintLevel::Error { RED } else { YELLOW };
        let location = format!("{file}{}:", position.unwrap_or_default());
        terminal.write_message(0, &[(BOLD, &location), (style, &get_variant_name(finding.level))], "");
        let related = finding.related.map(|range| format!(" See line {}.", range.start.line));
        terminal.write_message(2, &[], &format!("{}{}", finding.message, related.unwrap_or_default()));
    }
    terminal.write_line(0, PLAIN, &format_lint_total(report));
    terminal.finish()
}

struct DiffWriter<'r> {
    report: &'r Diff,
    terminal: Terminal,
    previewer: EditPreviewer<'r>,
    shows_all: bool,
    /// True for a release without the option `all`. Fixes are then shown in full only if the write fails.
    is_brief: bool,
    remaining_diff_lines: usize,
}

impl DiffWriter<'_> {
    fn write_section(&mut self, section: &Section) {
        let object = section.get_object(self.report);
        if self.is_brief && object.verdict == Verdict::Unchanged {
            for (finding, _) in section.list_findings(self.report) {
                let subject = format!("{}  {}", object.object.label, format_location(locate_finding(object, finding)));
                self.write_finding_line(0, finding, &subject, &finding.message);
            }
            return;
        }
        let is_compact = self.is_brief && object.verdict < Verdict::Recreate;
        if !is_compact {
            self.terminal.write_separator();
        }
        let (verdict, location) =
            (get_variant_name(object.verdict), format_location((object.file.as_deref(), object.desired_range)));
        let labels =
            [(BOLD, object.object.label.as_str()), (get_verdict_style(object.verdict), &verdict), (DIM, &location)];
        self.terminal.write_message(0, &labels, "");
        if section.needs_summary(self.report) && (!is_compact || section.findings.is_empty()) {
            self.terminal.write_message(2, &[], &object.summary);
        }
        for (finding, hunks) in section.list_findings(self.report) {
            self.write_finding_line(2, finding, &format_location(locate_finding(object, finding)), &finding.message);
            self.write_hunks(hunks);
        }
        if section.omitted_change_count > 0 {
            let count = format_count(section.omitted_change_count as usize, "more change");
            self.terminal.write_line(2, DIM, &format!("… {count}: --all lists them"));
        }
        let fixes = section.fixes.iter().map(|&index| &object.fixes[index as usize]);
        if is_compact {
            fixes.take(1).for_each(|fix| {
                self.terminal.write_message(2, &[(BOLD, "Fix:")], &format!("{} (see `--all`)", fix.title))
            });
        } else {
            (1..).zip(fixes).for_each(|(number, fix)| self.write_fix(object, number, fix));
            self.terminal.write_separator();
        }
    }

    fn write_finding_line(&mut self, indent: usize, finding: &Finding, location: &str, message: &str) {
        let style = match finding.severity {
            Severity::Error => RED,
            Severity::Warning => YELLOW,
            Severity::Info => DIM,
            Severity::Plain => GREEN,
        };
        self.terminal.write_message(indent, &[(style, &get_variant_name(finding.kind)), (DIM, location)], message);
    }

    fn write_hunks(&mut self, hunks: &[Hunk]) {
        let mut lines = Vec::new();
        for hunk in hunks {
            lines.extend((!hunk.path.is_empty()).then(|| (CYAN, format!("@ {}", hunk.path))));
            let is_shown =
                |line: &&DiffLine| !self.is_brief || matches!(line.kind, DiffLineKind::Added | DiffLineKind::Removed);
            lines.extend(hunk.lines.iter().filter(is_shown).map(style_diff_line));
        }
        let limit = if self.is_brief {
            self.remaining_diff_lines.min(MAX_LINES_PER_RELEASE_VALUE)
        } else {
            MAX_VALUE_DIFF_LINES
        };
        if limit > 0 {
            self.remaining_diff_lines = self.remaining_diff_lines.saturating_sub(lines.len().min(limit));
            self.write_limited_lines(&lines, limit);
        }
    }

    fn write_limited_lines(&mut self, lines: &[(Style, String)], limit: usize) {
        let shown_count = if self.shows_all || lines.len() <= limit { lines.len() } else { limit - 1 };
        lines[..shown_count].iter().for_each(|(style, text)| self.terminal.write_line(6, *style, text));
        if shown_count < lines.len() {
            let count = format_count(lines.len() - shown_count, "more line");
            self.terminal.write_line(6, DIM, &format!("… {count}: --all lists them"));
        }
    }

    fn write_fix(&mut self, object: &ObjectDiff, number: usize, fix: &Fix) {
        self.terminal.write_separator();
        self.terminal.write_message(2, &[(BOLD, &format!("Fix {number}:"))], &fix.title);
        self.terminal.write_message(4, &[], &fix.detail);
        if !fix.deletes.is_empty() {
            self.terminal.write_line(4, RED, "Deletes or resets:");
        }
        for Loss { path, before, after } in &fix.deletes {
            let replacement = after.as_ref().map(|after| format!(" → {after}")).unwrap_or_default();
            self.terminal.write_line(6, PLAIN, &format!("{path}: {before}{replacement}"));
        }
        for command in &fix.commands {
            self.terminal.write_line(4, PLAIN, "Run:");
            self.terminal.write_line(6, PLAIN, command);
        }
        for preview in self.previewer.preview_fix(object, fix) {
            self.terminal.write_line(4, PLAIN, &format!("Edit {}", preview.location));
            self.write_limited_lines(&preview.lines.iter().map(style_diff_line).collect::<Vec<_>>(), MAX_PREVIEW_LINES);
        }
    }
}

fn get_verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Skipped | Verdict::Unchanged | Verdict::Ownership => DIM,
        Verdict::Create | Verdict::Change => GREEN,
        Verdict::Delete => YELLOW,
        _ => RED,
    }
}

fn style_diff_line(line: &DiffLine) -> (Style, String) {
    let style = match line.kind {
        DiffLineKind::Removed => RED,
        DiffLineKind::Added => GREEN,
        DiffLineKind::Context | DiffLineKind::Omitted => DIM,
    };
    (style, format_diff_line(line))
}
