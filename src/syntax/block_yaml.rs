//! Reads the structure of block-style YAML line by line, several times faster than the general parser.
//!
//! kubectl, Helm and Kustomize print this style. Only indentation, keys and common scalars are read here. A flow
//! collection or any other scalar goes to [`super::yaml`] by itself, and a document with anything else (an anchor,
//! a tag, a syntax error) goes there whole. A differential test checks that both give the same values and spans.

use super::multi_line_scalars::{MultiLineScalar, read_folded_plain, read_literal};
use super::state::Reader;
use super::tree::{SpannedValue, Spans};
use super::{scalar, yaml};
use crate::source::Span;
use crate::value::{Json, Value};
use std::ops::Range;

/// Deeper documents go to the general parser, which enforces the depth limit.
const MAX_BLOCK_DEPTH: usize = 64;
/// YAML limits a key without `?` to 1,024 characters.
const MAX_KEY_BYTES: usize = 1000;

/// Returns the document in `body`, or `None` if it needs the general parser. `reader` must then be rewound.
pub fn read_document<'a>(reader: &mut Reader<'a>, body: Range<usize>) -> Option<SpannedValue<'a>> {
    let text = &reader.text[..body.end];
    if !has_only_ordinary_characters(&text[body.start..]) {
        return None;
    }
    let mut parser = BlockParser { reader, text, offset: body.start, indent: None, depth: 0 };
    parser.find_content(body.start)?;
    let first_key = parser.scan_token().filter(|token| token.is_key)?;
    let (value, spans) = parser.read_map(parser.indent?, first_key)?;
    parser.indent.is_none().then(|| parser.reader.tree.document(value, spans))
}

/// False if `text` has a control character other than a line feed or a tab, or a Unicode line break, no-break space or
/// byte order mark.
fn has_only_ordinary_characters(text: &str) -> bool {
    let (words, rest) = text.as_bytes().as_chunks();
    let is_plain_word = |&word| is_printable_or_line_feed(u64::from_le_bytes(word));
    words.iter().all(is_plain_word) && rest.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n'))
        || text.chars().all(|character| {
            matches!(character, '\t' | '\n' | ' '..='~' | '\u{a1}'..='\u{2027}' | '\u{202a}'..='\u{fefe}' | '\u{10000}'..)
        })
}

/// Tests the eight bytes of `word` at once. Among ASCII bytes no sum carries, and its top bit is a comparison.
#[inline]
fn is_printable_or_line_feed(word: u64) -> bool {
    const ONE_PER_BYTE: u64 = u64::MAX / 255;
    let is_at_least = |word: u64, minimum: u64| word.wrapping_add(ONE_PER_BYTE * (0x80 - minimum));
    let is_control = !is_at_least(word, 0x20) & is_at_least(word ^ (ONE_PER_BYTE * u64::from(b'\n')), 1);
    (word | is_at_least(word, 0x7f) | is_control) & (ONE_PER_BYTE * 0x80) == 0
}

type Node<'a> = (Value<'a>, Spans<'a>);

/// A scalar within one line.
#[derive(Clone, Copy)]
struct Token<'a> {
    /// Without quotes.
    content: &'a str,
    span: Span,
    is_plain: bool,
    /// Whether a colon follows.
    is_key: bool,
}

struct BlockParser<'r, 'a> {
    reader: &'r mut Reader<'a>,
    text: &'a str,
    offset: usize,
    /// The indentation of the current line; `None` at the end of the document.
    indent: Option<usize>,
    depth: usize,
}

impl<'a> BlockParser<'_, 'a> {
    /// The end of the text reads as a line feed.
    fn byte_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(b'\n')
    }

    fn is_separator(&self, offset: usize) -> bool {
        matches!(self.byte_at(offset), b' ' | b'\n')
    }

    fn is_at_dash(&self) -> bool {
        self.byte_at(self.offset) == b'-' && self.is_separator(self.offset + 1)
    }

    fn skip_spaces(&self, mut offset: usize) -> usize {
        while self.byte_at(offset) == b' ' {
            offset += 1;
        }
        offset
    }

    fn find_line_end(&self, offset: usize) -> usize {
        memchr::memchr(b'\n', &self.text.as_bytes()[offset..]).map_or(self.text.len(), |index| offset + index)
    }

    /// Moves to the first content at or after `line_start`, past blank lines and comments.
    fn find_content(&mut self, mut line_start: usize) -> Option<()> {
        while line_start < self.text.len() {
            self.offset = self.skip_spaces(line_start);
            line_start = match self.byte_at(self.offset) {
                b'\n' => self.offset + 1,
                b'#' => self.find_line_end(self.offset) + 1,
                b'\t' => return None,
                _ => {
                    self.indent = Some(self.offset - line_start);
                    return Some(());
                }
            };
        }
        self.indent = None;
        Some(())
    }

    /// Moves to the next line's content. `None` unless only spaces and a comment follow `offset` on its line.
    fn finish_line(&mut self, offset: usize) -> Option<()> {
        let rest = self.skip_spaces(offset);
        match self.byte_at(rest) {
            b'\n' => self.find_content(rest + 1),
            b'#' if rest > offset => self.find_content(self.find_line_end(rest) + 1),
            _ => None,
        }
    }

    /// The plain scalar, or the quoted scalar without escapes, that starts at `self.offset`.
    fn scan_token(&self) -> Option<Token<'a>> {
        let (start, bytes) = (self.offset, self.text.as_bytes());
        let (content, end) = match self.byte_at(start) {
            quote @ (b'"' | b'\'') => {
                let closing = start + 1 + memchr::memchr3(quote, b'\\', b'\n', &bytes[start + 1..])?;
                if bytes[closing] != quote || self.byte_at(closing + 1) == quote {
                    return None;
                }
                (start + 1..closing, closing + 1)
            }
            b',' | b'[' | b']' | b'{' | b'}' | b'&' | b'*' | b'!' | b'|' | b'>' | b'%' | b'@' | b'`' | b'?' => {
                return None;
            }
            b'-' | b':' if self.is_separator(start + 1) => return None,
            b'-' | b'.' if bytes[start..].starts_with(b"---") || bytes[start..].starts_with(b"...") => return None,
            _ => {
                let end = self.find_plain_end(start)?;
                (start..end, end)
            }
        };
        let is_key = self.byte_at(end) == b':' && self.is_separator(end + 1);
        Some(Token {
            is_plain: content.start == start,
            content: &self.text[content],
            span: Span::new(start, end),
            is_key,
        })
    }

    fn find_plain_end(&self, start: usize) -> Option<usize> {
        let mut end = start;
        loop {
            let rest = &self.text.as_bytes()[end..];
            end += rest.iter().position(|&byte| byte <= b' ' || byte == b':').unwrap_or(rest.len());
            end = match self.byte_at(end) {
                b'\t' => return None,
                b':' if !self.is_separator(end + 1) => end + 1,
                b' ' => match self.skip_spaces(end) {
                    next if matches!(self.byte_at(next), b'\n' | b'#') => return Some(end),
                    next if self.byte_at(next) == b':' && self.is_separator(next + 1) => return None,
                    next => next,
                },
                _ => return Some(end),
            };
        }
    }

    fn open_collection(&mut self) -> Option<usize> {
        self.depth += 1;
        (self.depth <= MAX_BLOCK_DEPTH && !self.reader.tree.is_full()).then(|| self.reader.tree.open())
    }

    /// Reads the map whose keys have `indent`. `key` is the first.
    fn read_map(&mut self, indent: usize, mut key: Token<'a>) -> Option<Node<'a>> {
        let (mark, start) = (self.open_collection()?, key.span.start);
        loop {
            let is_string = !key.is_plain || matches!(scalar::resolve(key.content), Json::Str(_));
            if !is_string || key.content == "<<" || key.content.len() > MAX_KEY_BYTES {
                return None;
            }
            let (value, spans) = self.read_value(key.span.end as usize + 1, indent, None)?;
            self.reader.tree.push_spanned(key.content, value, Spans { key: key.span, ..spans });
            if self.indent != Some(indent) || self.reader.tree.is_full() {
                let (map, children) = self.reader.tree.close_map(mark);
                return self.close_collection(indent, map, Span { start, end: spans.value.end }, children);
            }
            key = self.scan_token().filter(|token| token.is_key)?;
        }
    }

    /// Reads the list whose dashes have `indent`.
    fn read_list(&mut self, indent: usize) -> Option<Node<'a>> {
        let (mark, start) = (self.open_collection()?, self.offset as u32);
        loop {
            let (item, spans) = self.read_value(self.offset + 1, indent, Some(self.offset))?;
            self.reader.tree.push_spanned("", item, spans);
            if self.indent != Some(indent) || !self.is_at_dash() || self.reader.tree.is_full() {
                let (list, children) = self.reader.tree.close_list(mark);
                return self.close_collection(indent, list, Span { start, end: spans.value.end }, children);
            }
        }
    }

    fn close_collection(
        &mut self,
        indent: usize,
        value: Value<'a>,
        span: Span,
        children: &'a [Spans<'a>],
    ) -> Option<Node<'a>> {
        self.depth -= 1;
        let is_complete = self.indent <= Some(indent) && !self.reader.tree.is_full();
        is_complete.then_some((value, Spans { value: span, children, ..Spans::default() }))
    }

    /// Reads the value that follows the colon or dash ending at `from`, in a collection that has `parent_indent`.
    /// `dash` is the offset of a list item's dash.
    fn read_value(&mut self, from: usize, parent_indent: usize, dash: Option<usize>) -> Option<Node<'a>> {
        self.offset = self.skip_spaces(from);
        if !matches!(self.byte_at(self.offset), b'\n' | b'#') {
            // Only a list item can start a block collection on the same line.
            let column = dash.map(|dash| parent_indent + self.offset - dash);
            return self.read_node(parent_indent, column);
        }
        self.finish_line(from)?;
        match self.indent {
            Some(indent) if indent > parent_indent => self.read_node(parent_indent, Some(indent)),
            Some(indent) if indent == parent_indent && dash.is_none() && self.is_at_dash() => self.read_list(indent),
            _ => Some(create_leaf(&Json::Null, Span::new(from, from))),
        }
    }

    /// Reads the node at `self.offset`. `column` is its indentation if it may be a block collection.
    fn read_node(&mut self, parent_indent: usize, column: Option<usize>) -> Option<Node<'a>> {
        let start = self.offset;
        if self.is_at_dash() {
            return self.read_list(column?);
        }
        // Half of managedFields is `{}`.
        if self.text.as_bytes()[start..].starts_with(b"{}\n") {
            self.find_content(start + 3)?;
            return Some(create_leaf(Json::EMPTY_MAP, Span::new(start, start + 2)));
        }
        let (arena, text) = (self.reader.tree.arena, self.text);
        let Some(token) = self.scan_token() else {
            return self.finish_multi_line(read_literal(arena, text, start, parent_indent), start, parent_indent);
        };
        if token.is_key {
            return self.read_map(column?, token);
        }
        self.finish_line(token.span.end as usize)?;
        if token.is_plain && self.indent > Some(parent_indent) {
            return self.finish_multi_line(read_folded_plain(arena, text, start, parent_indent), start, parent_indent);
        }
        let value = match if token.is_plain { scalar::resolve(token.content) } else { Json::Str(token.content) } {
            Json::Float(number) => number.is_finite().then(|| scalar::through_json(number))?,
            value => value,
        };
        Some(create_leaf(arena.alloc(value), token.span))
    }

    /// Moves past `scalar`, which begins at `start`. Without one, the node there goes to the general parser.
    fn finish_multi_line(
        &mut self,
        scalar: Option<MultiLineScalar<'a>>,
        start: usize,
        parent_indent: usize,
    ) -> Option<Node<'a>> {
        let Some(MultiLineScalar { content, end, next_line }) = scalar else {
            return self.read_with_general_parser(start, parent_indent);
        };
        self.find_content(next_line)?;
        Some(create_leaf(Json::from_str(self.reader.tree.arena, content), Span::new(start, end)))
    }

    /// Parses the scalar or flow collection from `start` through the last line that is indented past `parent_indent`.
    fn read_with_general_parser(&mut self, start: usize, parent_indent: usize) -> Option<Node<'a>> {
        let mut end = self.find_line_end(start);
        let first_line = &self.text[start..end];
        let is_context_free = match first_line.as_bytes()[0] {
            // An indentation indicator counts from the parent.
            b'|' | b'>' => !first_line.contains(|character: char| character.is_ascii_digit()),
            b'&' | b'*' | b'!' | b'%' | b'?' | b':' | b'\t' => false,
            _ => !first_line.starts_with("---") && !first_line.starts_with("..."),
        };
        if !is_context_free {
            return None;
        }
        while end < self.text.len() {
            let content = self.skip_spaces(end + 1);
            if content - (end + 1) <= parent_indent && self.byte_at(content) != b'\n' {
                break;
            }
            end = self.find_line_end(content);
        }
        end = self.text.len().min(end + 1);
        let (value, spans) = yaml::read_node(self.reader, start..end, self.depth)?;
        self.find_content(end)?;
        let is_flow = first_line.starts_with(['{', '[']);
        (is_flow || !(value.is_map() || value.is_list())).then_some((value, spans))
    }
}

fn create_leaf<'a>(value: Value<'a>, span: Span) -> Node<'a> {
    (value, Spans { value: span, ..Spans::default() })
}
