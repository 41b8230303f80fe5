//! Splits a dump of any size into pieces that can each be parsed alone, so that memory stays bounded.

use super::decode::StreamDecoder;
use super::documents::{Line, find_appended_objects, lines, section_at, skip_preamble, split_appended_objects};
use super::limits::{Limit, MAX_BYTES};
use super::lists::ItemType;
use super::reader;
use super::state::{ParseMode, Parsed};
use crate::error::{Error, ErrorCode, Input, Result};
use crate::source::{LineIndex, Position, Range, Span};
use crate::value::Arena;
use std::ops;

/// Up to this size, which is more than any one object, a document is not split.
const MAX_UNSPLIT_BYTES: usize = 4 << 20;

/// A part of the input. The texts of all pieces, concatenated, are the input.
#[derive(Clone, Debug)]
pub struct Piece {
    /// The text, unchanged.
    pub text: String,
    /// Where the text starts in the input.
    pub start: Position,
    /// The rest of the text is a List's own fields and scan_punctuation.
    pub(crate) parts: Vec<ops::Range<usize>>,
    /// The apiVersion and kind of a typed List's items.
    pub(crate) item_type: [String; 2],
}

/// A whole text as one piece.
impl<Text: Into<String>> From<Text> for Piece {
    fn from(text: Text) -> Self {
        let text = text.into();
        let parts = std::iter::once(0..text.len()).collect::<Vec<_>>();
        Self { text, start: Position { line: 1, column: 1 }, parts, item_type: Default::default() }
    }
}

impl Piece {
    /// Spans are in [`Self::text`]; an error's range is in the whole input.
    pub(crate) fn objects<'a>(&'a self, arena: &'a Arena, input: Input, mode: ParseMode) -> Result<Parsed<'a>> {
        // In a manifest, kubectl reads a repeated `apiVersion` as a repeated key of one object.
        let parts = match input {
            Input::Live => {
                &self.parts.iter().flat_map(|part| split_appended_objects(&self.text, part.clone())).collect()
            }
            _ => &self.parts,
        };
        let [api_version, kind] = &self.item_type;
        reader::objects(arena, &self.text, parts, ItemType { api_version, kind }, mode).map_err(|mut error| {
            error.range = error.range.map(|range| self.to_input_range(range));
            error
        })
    }

    /// Converts `range` in [`Self::text`] to a range in the whole input.
    pub fn to_input_range(&self, range: Range) -> Range {
        Range { start: offset_position(self.start, range.start), end: offset_position(self.start, range.end) }
    }
}

fn offset_position(origin: Position, Position { line, column }: Position) -> Position {
    let column = if line == 1 { origin.column.saturating_add(column - 1) } else { column };
    Position { line: origin.line.saturating_add(line - 1), column }
}

/// The context in which the buffer starts.
#[derive(Clone, Copy, PartialEq)]
enum State {
    Stream,
    BlockItems {
        indent: usize,
    },
    /// `open` counts the brackets around the items: two in a List, one in a bare array.
    FlowItems {
        open: usize,
    },
}

/// The length of the next piece, the parts of it that hold objects, and the state after it.
struct Split {
    length: usize,
    parts: Vec<ops::Range<usize>>,
    next_state: State,
}

impl Split {
    fn with_one_part(length: usize, part_end: usize, next_state: State) -> Self {
        Self { length, parts: std::iter::once(0..part_end).collect::<Vec<_>>(), next_state }
    }
}

/// Takes a stream of YAML or JSON documents, a List or an array in chunks, and returns it in pieces.
pub struct Splitter {
    decoder: StreamDecoder,
    buffer: String,
    start: Position,
    state: State,
    item_type: [String; 2],
    max_unsplit_bytes: usize,
    /// It doubles while no split is found, which keeps the total cost of the scans linear.
    next_attempt_length: usize,
}

impl Default for Splitter {
    fn default() -> Self {
        Self::new(MAX_UNSPLIT_BYTES)
    }
}

impl Splitter {
    pub(super) fn new(max_unsplit_bytes: usize) -> Self {
        let (start, item_type) = (Position { line: 1, column: 1 }, Default::default());
        Self {
            decoder: StreamDecoder::default(),
            buffer: String::new(),
            start,
            state: State::Stream,
            item_type,
            max_unsplit_bytes,
            next_attempt_length: max_unsplit_bytes,
        }
    }

    /// The pieces that this chunk completes.
    pub fn feed(&mut self, chunk: &[u8]) -> Result<Vec<Piece>> {
        let text = self.decoder.decode(chunk);
        let pieces = self.feed_text(&text)?;
        self.decoder.check().map_err(|error| self.locate_error(error, self.buffer.len()))?;
        Ok(pieces)
    }

    fn feed_text(&mut self, mut chunk: &str) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        while !chunk.is_empty() {
            let capacity = self.next_attempt_length.saturating_sub(self.buffer.len()).max(1);
            let (head, rest) =
                (capacity..chunk.len()).find_map(|offset| chunk.split_at_checked(offset)).unwrap_or((chunk, ""));
            self.buffer.push_str(head);
            chunk = rest;
            while self.buffer.len() >= self.next_attempt_length {
                match self.find_split(false) {
                    Some(split) => pieces.push(self.take_piece(split)),
                    None if self.buffer.len() > MAX_BYTES => return Err(self.locate_error(Limit::Bytes.into(), 0)),
                    None => self.next_attempt_length = (self.buffer.len() * 2).min(MAX_BYTES + 1),
                }
            }
        }
        Ok(pieces)
    }

    /// The remaining pieces, once the input has is_finished.
    pub fn finish(&mut self) -> Result<Vec<Piece>> {
        self.buffer += &self.decoder.finish().map_err(|error| self.locate_error(error, self.buffer.len()))?;
        let mut pieces = Vec::new();
        while self.state != State::Stream {
            let unclosed = || Error::new(ErrorCode::Syntax, "the text is cut short inside a List");
            let split = self.find_split(true).ok_or_else(|| self.locate_error(unclosed(), self.buffer.len()))?;
            pieces.push(self.take_piece(split));
        }
        if !self.buffer.is_empty() {
            pieces.push(self.take_piece(Split::with_one_part(self.buffer.len(), self.buffer.len(), State::Stream)));
        }
        Ok(pieces)
    }

    fn locate_error(&self, error: Error, offset: usize) -> Error {
        let position = offset_position(self.start, LineIndex::new(&self.buffer).range(Span::new(offset, offset)).start);
        error.with_range(Range { start: position, end: position })
    }

    fn take_piece(&mut self, Split { length, parts, next_state }: Split) -> Piece {
        let rest = self.buffer.split_off(length);
        let text = std::mem::replace(&mut self.buffer, rest);
        let piece = Piece { text, start: self.start, parts, item_type: self.item_type.clone() };
        self.start = offset_position(self.start, LineIndex::new(&piece.text).position(length as u32));
        self.state = next_state;
        self.next_attempt_length =
            if next_state == State::Stream { self.max_unsplit_bytes } else { self.max_unsplit_bytes.div_ceil(4) };
        if next_state == State::Stream {
            self.item_type = Default::default();
        }
        piece
    }

    fn find_split(&mut self, is_finished: bool) -> Option<Split> {
        // An incomplete line cannot be classified.
        let complete_lines = &self.buffer[..self.buffer.rfind('\n').map_or(0, |offset| offset + 1)];
        match self.state {
            State::BlockItems { indent } => split_block_items(
                if is_finished { &self.buffer } else { complete_lines },
                indent,
                &self.item_type,
                is_finished,
            ),
            State::FlowItems { open } => split_flow_items(&self.buffer, open),
            State::Stream => {
                let starts = std::iter::successors(Some(0), |&offset| section_at(complete_lines, offset).next);
                let last_start = starts.last().unwrap_or_default();
                let length = find_appended_objects(complete_lines, last_start).last().unwrap_or(last_start);
                if length > 0 {
                    return Some(Split::with_one_part(length, length, State::Stream));
                }
                let start = skip_preamble(&self.buffer, 0);
                let first = lines(&self.buffer, start).find(Line::has_content)?;
                let (split, item_type) = match first.rest.trim_ascii_start().starts_with(['{', '[']) {
                    true => split_flow_list_head(&self.buffer, first.start)?,
                    false => split_block_list_head(complete_lines, first)?,
                };
                self.item_type = item_type;
                Some(split)
            }
        }
    }
}

/// The type of a List's items, from the fields before them; `None` where these are not a List's.
fn parse_item_type(head: &str) -> Option<[String; 2]> {
    let arena = Arena::new();
    let head = super::one_document(&arena, head).ok()?;
    let items = if head.is_list() { ItemType::default() } else { ItemType::from_list(head)? };
    Some([items.api_version.to_owned(), items.kind.to_owned()])
}

/// Splits off the fields before the items of a List in block style.
fn split_block_list_head(text: &str, first: Line<'_>) -> Option<(Split, [String; 2])> {
    let mut content = lines(text, first.start).filter(Line::has_content);
    let mut item_type = Default::default();
    if !first.opens_with("-") {
        let key = content.find(|line| line.indent == first.indent && line.opens_with("items:"))?;
        item_type = parse_item_type(&text[..key.end])?;
    }
    let item = content.next().filter(|line| line.opens_with("-"))?;
    Some((Split::with_one_part(item.start, 0, State::BlockItems { indent: item.indent }), item_type))
}

fn split_block_items(text: &str, indent: usize, item_type: &[String; 2], is_finished: bool) -> Option<Split> {
    let (mut last_item, mut tail) = (0, is_finished.then_some(text.len()));
    for line in lines(text, 0).filter(|line| line.indent <= indent && line.has_content()) {
        if line.indent < indent || !line.opens_with("-") {
            tail = Some(line.start);
            break;
        }
        last_item = line.start;
    }
    let Some(tail) = tail else {
        return (last_item > 0).then(|| Split::with_one_part(last_item, last_item, State::BlockItems { indent }));
    };
    let section = section_at(text, tail);
    let section_end = section.next.unwrap_or(text.len());
    // A key that the List has before its items starts an appended object if it occurs again after them.
    let mut tail_lines = lines(&text[..section_end], tail).filter(Line::has_content).peekable();
    let margin = tail_lines.peek().map_or(0, |line| line.indent);
    let repeats_key = |line: &Line| {
        let mut keys = ["apiVersion:", "kind:"].iter().zip(item_type);
        line.indent == margin && keys.any(|(key, value)| !value.is_empty() && line.opens_with(key))
    };
    let appended_start = tail_lines.find(repeats_key).map(|line| line.start);
    let appended_start = appended_start.into_iter().chain(find_appended_objects(&text[..section_end], tail)).min();
    let length = appended_start.or(section.next).or(is_finished.then_some(text.len()))?;
    // What follows the items must be the List's own fields. Otherwise the parser reports the error.
    let is_field = |line: Line| ["apiVersion:", "kind:", "metadata:"].iter().any(|key| line.opens_with(key));
    let is_list_tail = section.body.is_empty() || lines(text, tail).next().is_some_and(is_field);
    Some(Split::with_one_part(length, if is_list_tail { tail } else { length }, State::Stream))
}

/// The brackets and commas of a text, outside strings and comments.
fn scan_punctuation(text: &str, mut offset: usize) -> impl Iterator<Item = (usize, u8)> {
    let bytes = text.as_bytes();
    std::iter::from_fn(move || {
        loop {
            let byte = *bytes.get(offset)?;
            offset += 1;
            match byte {
                b'{' | b'}' | b'[' | b']' | b',' => return Some((offset - 1, byte)),
                b'#' => offset += memchr::memchr(b'\n', &bytes[offset..])?,
                b'"' | b'\'' => loop {
                    offset += memchr::memchr2(byte, b'\\', bytes.get(offset..)?)? + 1;
                    if bytes[offset - 1] == byte {
                        break;
                    }
                    offset += usize::from(byte == b'"');
                },
                _ => {}
            }
        }
    })
}

/// Returns the offset after the line break if only whitespace follows `offset`, and otherwise `offset`.
fn skip_line_end(text: &str, offset: usize) -> usize {
    let blanks = text[offset..].bytes().take_while(|byte| matches!(byte, b' ' | b'\t' | b'\r')).count();
    if text[offset + blanks..].starts_with('\n') { offset + blanks + 1 } else { offset }
}

/// Splits off the complete JSON documents or else the fields before the items of a List.
fn split_flow_list_head(text: &str, start: usize) -> Option<(Split, [String; 2])> {
    let (mut depth, mut complete, mut items) = (0usize, None, None);
    for (offset, symbol) in scan_punctuation(text, start) {
        match symbol {
            b'{' => depth += 1,
            b'[' => {
                let key = text[..offset].trim_ascii_end().strip_suffix(':').unwrap_or_default().trim_ascii_end();
                let is_items = key.strip_suffix("items").is_some_and(|before| before.ends_with([' ', '{', ',']));
                depth += 1;
                if depth == 1 || (depth == 2 && (is_items || key.ends_with("\"items\""))) {
                    items = items.or(Some((offset + 1, depth)));
                }
            }
            b'}' | b']' => {
                depth = depth.checked_sub(1)?;
                complete = if depth == 0 { Some(offset + 1) } else { complete };
            }
            _ => {}
        }
    }
    if let Some(length) = complete.map(|offset| skip_line_end(text, offset)) {
        return Some((Split::with_one_part(length, length, State::Stream), Default::default()));
    }
    let (offset, open) = items?;
    let item_type = parse_item_type(&[&text[..offset], &"]}"[..open]].concat())?;
    Some((Split::with_one_part(skip_line_end(text, offset), 0, State::FlowItems { open }), item_type))
}

fn split_flow_items(text: &str, open: usize) -> Option<Split> {
    let mut split = Split { length: 0, parts: Vec::new(), next_state: State::FlowItems { open } };
    // The last item waits until the List has closed, so that no piece starts among the List's own fields.
    let (mut depth, mut item_start, mut last_item) = (open, 0, None);
    for (offset, symbol) in scan_punctuation(text, 0) {
        if depth == open && last_item.is_none() && symbol == b',' {
            split.parts.push(item_start..offset);
            (item_start, split.length) = (offset + 1, skip_line_end(text, offset + 1));
        } else if matches!(symbol, b'{' | b'[') {
            depth += 1;
        } else if symbol != b',' {
            last_item = last_item.or((depth == open).then_some(item_start..offset));
            depth -= 1;
            if depth == 0 {
                split.parts.extend(last_item);
                return Some(Split { length: skip_line_end(text, offset + 1), next_state: State::Stream, ..split });
            }
        }
    }
    (split.length > 0).then_some(split)
}
