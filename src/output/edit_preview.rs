//! Previews the edits of a fix as a diff of the manifest's lines.

use super::labels::format_location;
use super::options::OutputOptions;
use crate::api::ObjectDiff;
use crate::diagnostic::{Fix, TextEdit};
use crate::redaction::find_secrets;
use crate::source::{LineIndex, Position, Range};
use crate::value_diff::{DiffLine, DiffLineKind, diff_lines};
use std::cell::OnceCell;
use std::collections::HashMap;

pub struct EditPreview {
    /// The file and line of the first edit.
    pub location: String,
    /// Empty if the file is not available, or if the edited lines contain a Secret's value.
    pub lines: Vec<DiffLine>,
}

pub struct EditPreviewer<'o> {
    files: HashMap<&'o str, PreviewFile<'o>>,
    shows_secrets: bool,
}

struct PreviewFile<'o> {
    text: &'o str,
    line_index: LineIndex<'o>,
    secret_ranges: OnceCell<Vec<Range>>,
}

impl<'o> EditPreviewer<'o> {
    pub fn new(options: &'o OutputOptions) -> Self {
        let index_file =
            |text: &'o str| PreviewFile { text, line_index: LineIndex::new(text), secret_ranges: OnceCell::new() };
        let files = options.files.iter().map(|file| (file.name.as_str(), index_file(&file.text))).collect();
        Self { files, shows_secrets: options.show_secrets }
    }

    /// Returns one preview for each file that `fix` edits.
    pub fn preview_fix(&self, object: &ObjectDiff, fix: &Fix) -> Vec<EditPreview> {
        let preview_edits = |edits: &[TextEdit]| {
            let name = edits[0].file.as_deref().or(object.file.as_deref());
            let lines = self.files.get(name.unwrap_or_default()).and_then(|file| self.diff_edited_lines(file, edits));
            EditPreview { location: format_location((name, Some(edits[0].range))), lines: lines.unwrap_or_default() }
        };
        fix.edits.chunk_by(|a, b| a.file == b.file).map(preview_edits).collect()
    }

    fn diff_edited_lines(&self, file: &PreviewFile<'_>, edits: &[TextEdit]) -> Option<Vec<DiffLine>> {
        let (first_line, last_line) = (edits.first()?.range.start.line, edits.last()?.range.end.line);
        let overlaps = |range: &Range| range.start.line <= last_line && range.end.line >= first_line;
        if !self.shows_secrets && file.secret_ranges.get_or_init(|| find_secrets(file.text)).iter().any(overlaps) {
            return None;
        }
        let to_offset = |position| file.line_index.offset(position) as usize;
        let [start, end] =
            [first_line, last_line.saturating_add(1)].map(|line| to_offset(Position { line, column: 1 }));
        let (mut edited, mut offset) = (String::new(), start);
        for edit in edits {
            edited.extend([file.text.get(offset..to_offset(edit.range.start))?, &edit.text]);
            offset = to_offset(edit.range.end);
        }
        edited.push_str(file.text.get(offset..end)?);
        let [old, new] =
            [file.text.get(start..end)?, &edited].map(|text| text.replace("\r\n", "\n").replace('\r', "\n"));
        let mut lines = diff_lines(&old, &new);
        lines.retain(|line| line.kind != DiffLineKind::Context);
        Some(lines)
    }
}
