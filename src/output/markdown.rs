//! Renders reports as GitHub Flavored Markdown. Text from the input is always escaped or inside code.

use super::edit_preview::EditPreviewer;
use super::labels::{
    escape_controls, format_diff_line, format_lint_total, format_location, get_variant_name, locate_finding,
};
use super::options::OutputOptions;
use super::outline::{DiffOutline, Section};
use crate::api::{Diff, FileLint, LintReport, ObjectDiff};
use crate::diagnostic::{Code, Finding, Fix, Loss, Verdict, format_count, format_list};
use crate::value_diff::Hunk;
use itertools::Itertools;

/// GitHub rejects a comment of more than 65,536 characters. This leaves room for the note on omitted blocks.
const MAX_DOCUMENT_BYTES: usize = 64_000;
/// A code block is cut at this size, so that one value cannot fill the comment.
const MAX_CODE_BLOCK_BYTES: usize = 4000;

pub fn format_diff(report: &Diff, outline: &DiffOutline, options: &OutputOptions) -> String {
    let previewer = EditPreviewer::new(options);
    let mut blocks = vec![format!("**fieldlens:** {}", format_message(&outline.headline))];
    for error in &report.errors {
        let location = format_location((error.file.as_deref(), error.range));
        blocks.push(format!("- **error** {}: {}", format_code(&location), format_message(&error.message)));
    }
    let (detailed, single_lines): (Vec<_>, Vec<_>) = outline
        .sections
        .iter()
        .partition(|it| !it.findings.is_empty() || it.get_object(report).verdict > Verdict::Change);
    for section in detailed {
        push_section(&mut blocks, report, section, &previewer);
    }
    blocks.extend((!outline.repeated.is_empty()).then(|| "#### In several objects".to_owned()));
    for repeated in &outline.repeated {
        let (finding, labels) = (repeated.get_finding(report), repeated.list_labels(report));
        let suffix = format_message(&format!("In {}.", format_list(&labels, |&label| label.to_owned())));
        blocks.push(format_finding(finding, &suffix, finding.hunks.as_deref().unwrap_or_default()));
    }
    blocks.extend((!single_lines.is_empty()).then(|| "#### Other objects".to_owned()));
    for object in single_lines.into_iter().map(|section| section.get_object(report)) {
        blocks.push(format!("- {}: {}", format_code(&object.object.label), format_message(&object.summary)));
    }
    blocks.extend(outline.notes.iter().map(|note| format!("> Note: {}", format_message(note))));
    join_blocks(&blocks)
}

pub fn format_lint(report: &LintReport) -> String {
    let format_lint = |FileLint { file, finding }: &FileLint| {
        let location = format_code(&format_location((Some(file), finding.range)));
        format!("- **{}** {} ({location})", get_variant_name(finding.level), format_message(&finding.message))
    };
    let headline = format!("**fieldlens:** {}", format_lint_total(report));
    join_blocks(&std::iter::once(headline).chain(report.findings.iter().map(format_lint)).collect::<Vec<_>>())
}

fn push_section(blocks: &mut Vec<String>, report: &Diff, section: &Section, previewer: &EditPreviewer<'_>) {
    let object = section.get_object(report);
    blocks.push(format!("#### {}: {}", format_code(&object.object.label), get_variant_name(object.verdict)));
    blocks.extend(section.needs_summary(report).then(|| format_message(&object.summary)));
    for (finding, hunks) in section.list_findings(report) {
        let location = format_location(locate_finding(object, finding));
        let suffix = if location.is_empty() { location } else { format!("({})", format_code(&location)) };
        blocks.push(format_finding(finding, &suffix, hunks));
    }
    if section.omitted_change_count > 0 {
        blocks.push(format!("- … {}", format_count(section.omitted_change_count as usize, "more change")));
    }
    let fixes = (1..).zip(&section.fixes);
    blocks.extend(fixes.map(|(number, &index)| format_fix(object, number, &object.fixes[index as usize], previewer)));
}

/// Returns a list item. `suffix` is Markdown.
fn format_finding(finding: &Finding, suffix: &str, hunks: &[Hunk]) -> String {
    let item = format!("- **{}** {} {suffix}", get_variant_name(finding.kind), format_message(&finding.message));
    if hunks.is_empty() {
        return item.trim_end().to_owned();
    }
    let lines = hunks.iter().flat_map(|hunk| {
        let heading = (!hunk.path.is_empty()).then(|| format!("@@ {} @@", hunk.path));
        heading.into_iter().chain(hunk.lines.iter().map(format_diff_line))
    });
    format!("{item}\n  {}", format_code_block("diff", lines).replace('\n', "\n  "))
}

fn format_fix(object: &ObjectDiff, number: usize, fix: &Fix, previewer: &EditPreviewer<'_>) -> String {
    let mut parts = vec![format_message(&fix.detail)];
    if !fix.deletes.is_empty() {
        let format_loss = |Loss { path, before, after }: &Loss| match after {
            Some(after) => format!("{path}: {before} → {after}"),
            None => format!("{path}: {before}"),
        };
        parts.extend(["Deletes or resets:".to_owned(), format_code_block("text", fix.deletes.iter().map(format_loss))]);
    }
    parts.extend(fix.commands.iter().map(|command| format_code_block("sh", [command.clone()])));
    for preview in previewer.preview_fix(object, fix) {
        parts.push(format!("Edit {}", format_code(&preview.location)));
        parts.extend(
            (!preview.lines.is_empty()).then(|| format_code_block("diff", preview.lines.iter().map(format_diff_line))),
        );
    }
    let title = format_html(&fix.title);
    format!("<details><summary>Fix {number}: {title}</summary>\n\n{}\n\n</details>", parts.join("\n\n"))
}

/// Joins as many of `blocks` as fit into a comment. They are ordered worst first, so the least important are omitted.
fn join_blocks(blocks: &[String]) -> String {
    let (mut document, mut is_in_list) = (String::new(), false);
    for (index, block) in blocks.iter().enumerate() {
        if document.len() + block.len() > MAX_DOCUMENT_BYTES {
            let count = format_count(blocks.len() - index, "more item");
            return format!("{document}\n\n**{count} did not fit into a comment.** The text output has them all.");
        }
        let is_item = block.starts_with("- ");
        if index > 0 {
            document += if is_item && is_in_list { "\n" } else { "\n\n" };
        }
        document += block;
        is_in_list = is_item;
    }
    document
}

/// Converts a message: its code spans stay code, and all other text is escaped.
fn format_message(message: &str) -> String {
    let message = escape_controls(message);
    let format_part = |(index, text): (usize, &str)| match (index % 2, text) {
        (_, "") => String::new(),
        (0, _) => escape_text(text),
        _ => format_code(text),
    };
    // Two adjacent code spans would merge their backticks.
    message.replace("``", "").split('`').enumerate().map(format_part).collect()
}

/// Escapes markup, and breaks up what GitHub would turn into a link, a mention or an issue reference.
fn escape_text(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (character, next) in text.chars().chain([' ']).tuple_windows() {
        match character {
            '@' | '#' => escaped.extend(['\\', character, '\u{200b}']),
            ':' | '.' if next == '/' || next.is_alphabetic() => escaped.extend([character, '\u{200b}']),
            '\\' | '*' | '_' | '[' | ']' | '<' | '>' | '&' | '|' | '~' | '$' | '!' => escaped.extend(['\\', character]),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn format_code(text: &str) -> String {
    if text.is_empty() { String::new() } else { Code(&escape_controls(text)).to_string() }
}

/// Converts a message for an HTML element, in which Markdown is not parsed.
fn format_html(message: &str) -> String {
    let message = escape_controls(message).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let format_part =
        |(index, text): (usize, &str)| if index % 2 == 0 { text.to_owned() } else { format!("<code>{text}</code>") };
    message.split('`').enumerate().map(format_part).collect()
}

/// The fence is longer than any run of backticks in `lines`.
fn format_code_block(language: &str, lines: impl IntoIterator<Item = String>) -> String {
    let mut content = String::new();
    for line in lines.into_iter().map(|line| escape_controls(&line)) {
        if content.len() + line.len() > MAX_CODE_BLOCK_BYTES {
            content += "# Too long for a comment. The text output has the rest.\n";
            break;
        }
        content.extend([&line, "\n"]);
    }
    let longest_run = content.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{content}{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_outside_code_spans_is_escaped() {
        let formatted = format_message("<b>@team</b> [x](http://a) `<i>@me` *y*\n# z");
        let expected =
            "\\<b\\>\\@\u{200b}team\\</b\\> \\[x\\](http:\u{200b}//a) `<i>@me` \\*y\\*\\\\u000a\\#\u{200b} z";
        assert_eq!(formatted, expected);
    }

    #[test]
    fn code_block_cannot_be_closed_by_its_content() {
        assert_eq!(format_code_block("sh", ["````\nx".to_owned()]), "`````sh\n````\\u000ax\n`````");
    }

    #[test]
    fn document_is_cut_at_a_block_boundary() {
        let document = join_blocks(&vec![format!("- {}", "x".repeat(997)); 100]);
        assert!(document.len() < 65_536 && document.contains("x\n\n**36 more items"));
    }
}
