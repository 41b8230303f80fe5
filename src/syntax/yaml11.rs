//! Syntax that kubectl's YAML 1.1 parser takes and our YAML 1.2 parser does not: `[-f, -]`, `"it\'s"`, a comment
//! with no space before it, and Unicode line separators as line breaks.

use granit_parser::{ErrorKind, ScalarStyle, ScanError};

/// Replaces `\'`. Both are two bytes long.
const ESCAPED_QUOTE_PLACEHOLDER: &str = "\u{7ff}";
const SEPARATORS: [char; 2] = ['\u{2028}', '\u{2029}'];

/// The text with the syntax at `error` rewritten. No offset moves, so spans still hold for the original.
pub fn rewrite_syntax(text: &str, error: &ScanError) -> Option<String> {
    let (before, rest) = text.split_at_checked(error.marker().byte_offset()?)?;
    let (length, replacement) = match error.kind() {
        ErrorKind::PlainScalarStartsWithDashFlowIndicator if rest.starts_with('-') => (1, "_".to_owned()),
        ErrorKind::CommentNotSeparated if rest.starts_with('#') => {
            let length = rest.find(['\r', '\n']).unwrap_or(rest.len());
            (length, " ".repeat(length))
        }
        ErrorKind::UnknownQuotedScalarEscape => {
            let (bytes, mut offset) = (rest.as_bytes(), 1);
            while !bytes.get(offset..)?.starts_with(b"\\'") {
                offset += if *bytes.get(offset).filter(|&&byte| byte != b'"')? == b'\\' { 2 } else { 1 };
            }
            (offset + 2, [rest.get(..offset)?, ESCAPED_QUOTE_PLACEHOLDER].concat())
        }
        _ => return None,
    };
    Some([before, &replacement, &rest[length..]].concat())
}

/// Whether any scalar of a text may need [`restore`] though nothing was rewritten.
pub fn has_separators(text: &str) -> bool {
    !text.is_ascii() && text.contains(SEPARATORS)
}

/// What kubectl reads from `source`, where the parser has read `value`.
pub fn restore(value: &str, source: &str, style: &ScalarStyle) -> String {
    if source == "-" {
        return source.to_owned();
    }
    let escapes_quote =
        style.is_double_quoted() && source.contains("\\'") && !source.contains(ESCAPED_QUOTE_PLACEHOLDER);
    let value = if escapes_quote { value.replace(ESCAPED_QUOTE_PLACEHOLDER, "'") } else { value.to_owned() };
    if !has_separators(source) {
        return value;
    }
    // What follows a separator is a new line, and starts with indentation.
    let indent = style.block_syntax().map_or(usize::MAX, |syntax| syntax.content_indent as usize);
    let mut lines = value.split_inclusive(SEPARATORS);
    let first = lines.next().unwrap_or_default().to_owned();
    lines.fold(first, |text, line| text + &line[line.bytes().take(indent).take_while(|&byte| byte == b' ').count()..])
}
