//! Selects the field whose owners each line shows.

use super::types::{BlameLine, FieldState};
use crate::fieldpath::print_path;
use crate::managed_fields::Visit;
use crate::source::Range;
use itertools::Itertools;

/// A field and its lines: all lines of a leaf, or the first line of a container.
#[derive(Clone, Copy)]
struct FieldSpan<'a> {
    range: Range,
    is_leaf: bool,
    state: FieldState,
    owners: &'a [u32],
    /// Its index in [`LineOwners::paths`].
    path: usize,
}

pub struct LineOwners<'a> {
    spans: Vec<FieldSpan<'a>>,
    paths: Vec<String>,
    brief: bool,
}

impl<'a> LineOwners<'a> {
    pub fn new(object: Range, brief: bool) -> Self {
        let lines = (object.end.line - object.start.line) as usize;
        Self { spans: Vec::with_capacity(lines), paths: Vec::new(), brief }
    }

    pub fn add_field(&mut self, visit: &Visit<'_, 'a>, state: FieldState, mut range: Range) {
        if !visit.is_leaf {
            range.end = range.start;
        }
        self.spans.push(FieldSpan {
            range,
            is_leaf: visit.is_leaf,
            state,
            owners: visit.entries,
            path: self.paths.len(),
        });
        if !self.brief {
            self.paths.push(print_path(visit.path));
        }
    }

    pub fn into_lines(mut self) -> Vec<BlameLine> {
        // The sort is stable, so a parent precedes a child that starts at the same position.
        self.spans.sort_by_key(|a| a.range.start);
        let mut lines: Vec<BlameLine> = Vec::new();
        let mut rest = &self.spans[..];
        while let [first, ..] = rest {
            let (line, mut last_line) = (first.range.start.line, first.range.end.line);
            let count = (rest.iter())
                .take_while(|span| {
                    let touches = span.range.start.line <= last_line;
                    last_line = if touches { last_line.max(span.range.end.line) } else { last_line };
                    touches
                })
                .count();
            let (same_line, later) = rest.split_at(count);
            rest = later;
            let (chosen, owners, mixed) = select_line_field(same_line, first);
            let path = self.paths.get_mut(chosen.path).map(std::mem::take);
            let next = BlameLine { line, last_line, state: chosen.state, owners, path, mixed: mixed.then_some(true) };
            match lines.last_mut() {
                Some(last) if self.brief && is_continuation(last, &next) => last.last_line = last_line,
                _ => lines.push(next),
            }
        }
        lines
    }
}

/// Returns the field that represents a line, the owners to show, and true if the line's values have different owners.
fn select_line_field<'m, 'a>(
    spans: &'m [FieldSpan<'a>],
    first: &'m FieldSpan<'a>,
) -> (&'m FieldSpan<'a>, Vec<u32>, bool) {
    let values = || spans.iter().filter(|span| span.is_leaf && span.state != FieldState::Untracked);
    let owned = |span: &&FieldSpan<'_>| !span.owners.is_empty();
    let Some(value) = values().find(owned).or_else(|| values().next()) else {
        let chosen = spans.iter().rfind(owned).or(spans.last()).unwrap_or(first);
        return (chosen, chosen.owners.to_vec(), false);
    };
    if values().all(|span| span.owners == value.owners) {
        return (value, value.owners.to_vec(), false);
    }
    (value, values().flat_map(|span| span.owners).copied().sorted_unstable().dedup().collect(), true)
}

fn is_continuation(last: &BlameLine, next: &BlameLine) -> bool {
    last.last_line + 1 == next.line && (last.state, &last.owners, last.mixed) == (next.state, &next.owners, next.mixed)
}
