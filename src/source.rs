//! Byte spans, and their only conversion to lines and UTF-16 columns.

use serde::{Deserialize, Serialize};

/// Byte offsets into one input text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn of(self, text: &str) -> &str {
        text.get(self.start as usize..self.end as usize).unwrap_or_default()
    }
}

/// A position in the text that was passed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Position {
    /// One-based.
    pub line: u32,
    /// One-based, in UTF-16 units.
    pub column: u32,
}

/// A range of the text that was passed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Range {
    /// The first character.
    pub start: Position,
    /// Just past the last character.
    pub end: Position,
}

const BLOCK: usize = 64;

/// Finds positions in logarithmic time, even in megabytes of JSON on one line.
pub struct LineIndex<'a> {
    text: &'a [u8],
    line_starts: Vec<u32>,
    /// UTF-16 units before each block of bytes; empty for ASCII, where units are bytes.
    units_before_block: Vec<u32>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let text = text.as_bytes();
        let mut line_starts = vec![0];
        for at in memchr::memchr2_iter(b'\n', b'\r', text) {
            if text[at] == b'\n' || text.get(at + 1) != Some(&b'\n') {
                line_starts.push(at as u32 + 1);
            }
        }
        let mut units_before_block = Vec::new();
        if !text.is_ascii() {
            let mut total = 0;
            units_before_block.push(total);
            for block in text.chunks(BLOCK) {
                total += utf16_units(block);
                units_before_block.push(total);
            }
        }
        Self { text, line_starts, units_before_block }
    }

    pub fn position(&self, offset: u32) -> Position {
        let offset = offset.min(self.text.len() as u32);
        let line = self.line_starts.partition_point(|&start| start <= offset);
        let column = self.units_before(offset) - self.units_before(self.line_starts[line - 1]) + 1;
        Position { line: line as u32, column }
    }

    /// Returns the byte offset of `position`, or the length of the text if `position` is past its end.
    pub fn offset(&self, position: Position) -> u32 {
        let length = self.text.len() as u32;
        let Some(&start) = self.line_starts.get(position.line.saturating_sub(1) as usize) else { return length };
        let units = self.units_before(start).saturating_add(position.column.saturating_sub(1));
        let is_char_start = |offset: u32| self.text[offset as usize] & 0xC0 != 0x80;
        (start..length).find(|&offset| is_char_start(offset) && self.units_before(offset) >= units).unwrap_or(length)
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    fn units_before(&self, offset: u32) -> u32 {
        let block = offset as usize / BLOCK;
        match self.units_before_block.get(block) {
            Some(before) => before + utf16_units(&self.text[block * BLOCK..offset as usize]),
            None => offset,
        }
    }
}

fn utf16_units(bytes: &[u8]) -> u32 {
    bytes.iter().map(|&byte| u32::from(byte & 0xC0 != 0x80) + u32::from(byte >= 0xF0)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_utf16_units_after_any_line_ending() {
        let text = format!("a\r\nb\r{}😀x\n", "é".repeat(100));
        let index = LineIndex::new(&text);
        assert_eq!(index.position(3), Position { line: 2, column: 1 });
        assert_eq!(index.position(text.find('x').unwrap() as u32), Position { line: 3, column: 103 });
        assert_eq!(index.position(u32::MAX), Position { line: 4, column: 1 });
    }
}
