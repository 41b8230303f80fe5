//! Reads multi-line scalars in the two layouts that kubectl prints. Any other gives `None`.

use super::documents::{Line, lines};
use crate::value::{Arena, ArenaString};

/// A scalar that ends with its last line.
pub struct MultiLineScalar<'a> {
    pub content: &'a str,
    /// The end of its span.
    pub end: usize,
    /// The start of the line after it.
    pub next_line: usize,
}

fn is_blank(line: &Line<'_>) -> bool {
    matches!(line.rest, "" | "\n")
}

/// Reads the `|` or `|-` scalar whose indicator is at `start`, in a collection that has `parent_indent`.
pub fn read_literal<'a>(
    arena: &'a Arena,
    text: &str,
    start: usize,
    parent_indent: usize,
) -> Option<MultiLineScalar<'a>> {
    let (keeps_line_break, content_start) = match text.as_bytes()[start..] {
        [b'|', b'\n', ..] => (true, start + 2),
        [b'|', b'-', b'\n', ..] => (false, start + 3),
        _ => return None,
    };
    let mut following = lines(text, content_start).peekable();
    let indent = following.peek().filter(|first| first.indent > parent_indent && !is_blank(first))?.indent;
    let (mut content, mut length) = (ArenaString::new_in(arena), 0);
    let (mut end, mut next_line) = (start, content_start);
    for line in following.take_while(|line| line.indent > parent_indent || is_blank(line)) {
        match line.rest.trim_ascii_end() {
            "" if is_blank(&line) && line.indent <= indent => content.push('\n'),
            "" => return None,
            _ if line.indent < indent || !line.rest.ends_with('\n') => return None,
            _ => {
                content.push_str(&text[line.start + indent..line.end]);
                (length, end) = (content.len(), line.end - 1);
            }
        }
        next_line = line.end;
    }
    content.truncate(length - usize::from(!keeps_line_break));
    Some(MultiLineScalar { content: content.into_bump_str(), end, next_line })
}

/// Reads the plain scalar from `start` through the last line that is indented past `parent_indent`.
pub fn read_folded_plain<'a>(
    arena: &'a Arena,
    text: &str,
    start: usize,
    parent_indent: usize,
) -> Option<MultiLineScalar<'a>> {
    let mut content = ArenaString::new_in(arena);
    let (mut end, mut next_line) = (start, start);
    for line in lines(text, start) {
        let words = line.rest.trim_ascii_end();
        // A blank line folds in another way, a `#` may start a comment, and a colon may end a key.
        let is_special =
            |index| !words[index..].starts_with(':') || matches!(words.as_bytes().get(index + 1), None | Some(b' '));
        if !words.is_empty() && line.start > start && line.indent <= parent_indent {
            break;
        }
        if words.is_empty()
            || line.rest.contains('\t')
            || memchr::memchr2_iter(b':', b'#', words.as_bytes()).any(is_special)
        {
            return None;
        }
        content.push_str(if line.start > start { " " } else { "" });
        content.push_str(words);
        (end, next_line) = (line.start + line.indent + words.len(), line.end);
    }
    // A first line alone might be a number or a boolean.
    content.contains(' ').then(|| MultiLineScalar { content: content.into_bump_str(), end, next_line })
}
