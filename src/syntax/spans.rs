//! Exact spans for the nodes whose spans the YAML parser only approximates. Fixes are text edits, so a span must hold its value and no more.

use crate::source::Span;
use granit_parser::ScalarStyle;
use std::ops::Range;

/// From the `|` or `>` to the end of the last line that is part of the value.
pub fn block_scalar(text: &str, span: &granit_parser::Span, style: &ScalarStyle, value: &str) -> Range<usize> {
    let body = span.byte_range().unwrap_or_default();
    let header = style.block_syntax().and_then(|syntax| syntax.header_byte_range(span));
    let header = header.unwrap_or(body.start..body.start);
    let lines = text.get(header.start..body.end).unwrap_or_default();
    let length = if value.ends_with("\n\n") {
        let lines = lines.trim_end_matches(' ');
        let lines = lines.strip_suffix('\n').unwrap_or(lines);
        lines.strip_suffix('\r').unwrap_or(lines).len()
    } else if value.trim_ascii().is_empty() {
        header.len()
    } else {
        let visible = lines.trim_ascii_end().len();
        visible + lines[visible..].bytes().take_while(|&byte| is_blank(byte)).count()
    };
    header.start..header.start + length
}

/// Just past the dash of the next item of a block list.
pub fn skip_dash(text: &str, from: usize) -> usize {
    let (bytes, mut offset) = (text.as_bytes(), from);
    while let Some(&byte) = bytes.get(offset) {
        let rest = bytes[offset..].iter();
        let length = match byte {
            b'#' => rest.take_while(|&&byte| byte != b'\n' && byte != b'\r').count(),
            _ => rest.take_while(|&&byte| byte > b' ').count().max(1),
        };
        offset += length;
        if byte == b'-' && length == 1 {
            return offset;
        }
    }
    from
}

/// Just past the colon of a key that ends at `from`, if it has one.
#[inline]
pub fn skip_colon(text: &str, from: usize) -> usize {
    let offset = skip_blanks(text, from);
    if text.as_bytes().get(offset) == Some(&b':') { offset + 1 } else { from }
}

/// The anchor and tag of an omitted value.
pub fn properties(text: &str, from: usize) -> Span {
    let (bytes, start, mut end) = (text.as_bytes(), skip_blanks(text, from), from);
    while let Some(rest @ [b'&' | b'!', ..]) = bytes.get(skip_blanks(text, end)..) {
        end = skip_blanks(text, end) + rest.iter().take_while(|byte| **byte > b' ' && !b",]}".contains(byte)).count();
    }
    Span::new(start.min(end), end)
}

#[inline]
fn skip_blanks(text: &str, from: usize) -> usize {
    from + text.as_bytes().get(from..).unwrap_or_default().iter().take_while(|&&byte| is_blank(byte)).count()
}

fn is_blank(byte: u8) -> bool {
    byte == b' ' || byte == b'\t'
}
