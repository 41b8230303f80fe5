//! Formats the differences between two values as lines of a unified diff.

use super::differences::Difference;
use crate::fieldpath::print_path;
use crate::syntax::to_yaml;
use imara_diff::{Algorithm, Diff, InternedInput};
use serde::{Deserialize, Serialize};

const CONTEXT_LINES: usize = 2;
const MAX_HUNKS: usize = 50;
const MAX_LINES_PER_HUNK: usize = 100;
/// A longer line is cut to the part that differs, or to its start.
const MAX_LINE_BYTES: usize = 160;
/// The number of equal bytes that an excerpt keeps on each side of a difference.
const EXCERPT_CONTEXT_BYTES: usize = 20;

/// One part of a value that changes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Hunk {
    /// The path of the part relative to the value, or "" for the value itself.
    pub path: String,
    /// The part as YAML or, for a string, its text.
    pub lines: Vec<DiffLine>,
}

/// One line of a unified diff.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DiffLine {
    /// Which side has the line.
    pub kind: DiffLineKind,
    /// The line without a prefix or a line break. It may contain control characters.
    pub text: String,
}

/// Which side of a diff has a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum DiffLineKind {
    /// Both sides.
    Context,
    /// Only the old side.
    Removed,
    /// Only the new side.
    Added,
    /// Neither: the text says what is left out here.
    Omitted,
}

impl DiffLine {
    fn new(kind: DiffLineKind, text: &str) -> Self {
        let end = text.floor_char_boundary(MAX_LINE_BYTES);
        Self { kind, text: if end < text.len() { format!("{}…", &text[..end]) } else { text.to_owned() } }
    }

    fn omitted(count: usize, description: &str) -> Self {
        Self { kind: DiffLineKind::Omitted, text: format!("… {description}: {count}") }
    }
}

/// Returns one hunk for each of `differences`, whose values must already be redacted.
pub fn compute_hunks(differences: &[Difference<'_, '_>]) -> Vec<Hunk> {
    let mut hunks: Vec<_> = differences.iter().copied().take(MAX_HUNKS).map(create_hunk).collect();
    if differences.len() > MAX_HUNKS {
        let line = DiffLine::omitted(differences.len() - MAX_HUNKS, "further differences");
        hunks.push(Hunk { path: String::new(), lines: vec![line] });
    }
    hunks
}

fn create_hunk(Difference { path, before, after }: Difference<'_, '_>) -> Hunk {
    let is_text = [before, after].iter().flatten().all(|value| value.as_str().is_some());
    let [old, new] = [before, after].map(|value| match value {
        Some(value) if is_text => value.text().to_owned(),
        Some(value) => to_yaml(value),
        None => String::new(),
    });
    Hunk { path: print_path(path), lines: diff_lines(&old, &new) }
}

/// Returns the lines that differ between `old` and `new`, with some context. A final line break is not a line.
pub fn diff_lines(old: &str, new: &str) -> Vec<DiffLine> {
    let [old_lines, new_lines] = [old, new].map(|text| text.split_terminator('\n').collect::<Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(old_lines.iter().copied());
    input.update_after(new_lines.iter().copied());
    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_lines(&input);

    let (mut lines, mut next_index) = (Vec::new(), 0);
    for hunk in diff.hunks() {
        let (start, end) = (hunk.before.start as usize, hunk.before.end as usize);
        let leading_count = if lines.is_empty() { 0 } else { CONTEXT_LINES };
        push_context(&mut lines, &old_lines[next_index..start], leading_count, CONTEXT_LINES);
        push_change(&mut lines, &old_lines[start..end], &new_lines[hunk.after.start as usize..hunk.after.end as usize]);
        next_index = end;
    }
    if !lines.is_empty() {
        push_context(&mut lines, &old_lines[next_index..], CONTEXT_LINES, 0);
    }
    if lines.len() > MAX_LINES_PER_HUNK {
        let omitted_count = lines.drain(MAX_LINES_PER_HUNK..).count();
        lines.push(DiffLine::omitted(omitted_count, "further lines"));
    }
    lines
}

/// Appends the first `leading_count` and the last `trailing_count` of `equal_lines`.
fn push_context(lines: &mut Vec<DiffLine>, equal_lines: &[&str], leading_count: usize, trailing_count: usize) {
    let (leading, rest) = equal_lines.split_at(leading_count.min(equal_lines.len()));
    let (skipped, trailing) = rest.split_at(rest.len().saturating_sub(trailing_count));
    lines.extend(leading.iter().map(|text| DiffLine::new(DiffLineKind::Context, text)));
    if !skipped.is_empty() && leading_count > 0 && trailing_count > 0 {
        lines.push(DiffLine::omitted(skipped.len(), "unchanged lines"));
    }
    lines.extend(trailing.iter().map(|text| DiffLine::new(DiffLineKind::Context, text)));
}

fn push_change(lines: &mut Vec<DiffLine>, removed: &[&str], added: &[&str]) {
    let format_side = |kind, side: &[&str], other_side: &[&str]| -> Vec<DiffLine> {
        let format_line = |(index, text): (usize, &&str)| match other_side.get(index) {
            Some(other) if text.len().max(other.len()) > MAX_LINE_BYTES => {
                DiffLine::new(kind, &extract_differing_text(text, other))
            }
            _ => DiffLine::new(kind, text),
        };
        side.iter().enumerate().map(format_line).collect()
    };
    lines.extend(format_side(DiffLineKind::Removed, removed, added));
    lines.extend(format_side(DiffLineKind::Added, added, removed));
}

/// Returns the part of `text` that differs from `other`, with some context and an ellipsis at each cut.
pub fn extract_differing_text(text: &str, other: &str) -> String {
    let prefix_length = text.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let [rest, other_rest] = [text, other].map(|it| it.as_bytes()[prefix_length..].iter().rev());
    let suffix_length = rest.zip(other_rest).take_while(|(a, b)| a == b).count();
    let start = text.floor_char_boundary(prefix_length.saturating_sub(EXCERPT_CONTEXT_BYTES));
    let end = text.ceil_char_boundary(text.len() - suffix_length.saturating_sub(EXCERPT_CONTEXT_BYTES));
    let [before, after] = [start > 0, end < text.len()].map(|is_cut| if is_cut { "…" } else { "" });
    format!("{before}{}{after}", &text[start..end])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format_diff(old: &str, new: &str) -> Vec<String> {
        diff_lines(old, new).iter().map(|line| format!("{:?} {}", line.kind, line.text)).collect()
    }

    #[test]
    fn line_diff_has_context_and_omits_distant_lines() {
        let old: String = (1..=20).map(|number| format!("{number}\n")).collect();
        let new = old.replace("\n5\n", "\nfive\n").replace("\n20\n", "\n");
        let expected = "Context 3,Context 4,Removed 5,Added five,Context 6,Context 7,\
            Omitted … unchanged lines: 10,Context 18,Context 19,Removed 20";
        assert_eq!(format_diff(&old, &new).join(","), expected);
    }

    #[test]
    fn long_line_is_cut_to_the_difference_at_character_boundaries() {
        let [old, new] = ["ä", "ö"].map(|letter| format!("{0}{letter}{0}", "€".repeat(100)));
        let context = "€".repeat(7);
        let expected = [format!("Removed …{context}ä{context}…"), format!("Added …{context}ö{context}…")];
        assert_eq!(format_diff(&old, &new), expected);
    }
}
