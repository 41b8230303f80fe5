//! JSON text to values and spans.
//!
//! serde_json reports no offsets, which findings and edits need for their ranges, so the structure is read
//! here. It still reads floats and `\u` escapes, and words every error. A differential test compares the two.

use super::limits::{Limit, MAX_DEPTH};
use super::tree::{SpannedValue, Spans, TreeBuilder};
use crate::source::Span;
use crate::value::{Arena, ArenaString, Json, Value, count_unescaped_bytes};

/// Why a text is not JSON.
pub enum JsonError {
    Limit(Limit),
    Syntax,
}

/// Parses a text that is one JSON value, such as a list key or an annotation.
pub fn parse_value<'a>(arena: &'a Arena, text: &'a str) -> Option<Value<'a>> {
    let (document, rest) = parse_next(&mut TreeBuilder::new(arena, false), text, 0).ok()?;
    (rest == text.len()).then_some(document.value)
}

/// Parses the value that starts at or after `offset`. Also returns the offset at which the next would start.
pub fn parse_next<'a>(
    tree: &mut TreeBuilder<'a>,
    text: &'a str,
    offset: usize,
) -> Result<(SpannedValue<'a>, usize), JsonError> {
    let mut parser = JsonParser { tree, text, offset, depth: 0, children: &[], exceeded_limit: None };
    let Some((value, spans)) = parser.read_spanned_value() else {
        return Err(parser.exceeded_limit.map_or(JsonError::Syntax, JsonError::Limit));
    };
    parser.peek_token();
    Ok((parser.tree.document(value, spans), parser.offset))
}

struct JsonParser<'t, 'a> {
    tree: &'t mut TreeBuilder<'a>,
    text: &'a str,
    offset: usize,
    depth: usize,
    /// The spans of the children of the collection that was closed last.
    children: &'a [Spans<'a>],
    exceeded_limit: Option<Limit>,
}

impl<'a> JsonParser<'_, 'a> {
    /// Skips white space, and returns the next byte; 0 at the end of the text.
    #[inline(always)]
    fn peek_token(&mut self) -> u8 {
        loop {
            match self.text.as_bytes().get(self.offset).copied().unwrap_or_default() {
                byte @ b'!'.. => return byte,
                b' ' | b'\n' | b'\r' | b'\t' => self.offset += 1,
                byte => return byte,
            }
        }
    }

    #[inline(always)]
    fn skip_token(&mut self, token: u8) -> bool {
        let is_next = self.peek_token() == token;
        self.offset += usize::from(is_next);
        is_next
    }

    #[inline(always)]
    fn read_spanned_value(&mut self) -> Option<(Value<'a>, Spans<'a>)> {
        let (token, start) = (self.peek_token(), self.offset);
        let (value, children) = match token {
            b'"' => (Json::from_str(self.tree.arena, self.read_string()?), &[][..]),
            b'{' => (self.read_map()?, self.children),
            b'[' => (self.read_list()?, self.children),
            _ => (self.read_literal()?, &[][..]),
        };
        Some((value, Spans { value: Span::new(start, self.offset), children, ..Spans::default() }))
    }

    /// Reads the collection that `closing` ends. `read_key` reads what precedes each value.
    #[inline(always)]
    fn read_children(&mut self, closing: u8, read_key: impl Fn(&mut Self) -> Option<(&'a str, Span)>) -> Option<usize> {
        let mark = self.tree.open();
        self.offset += 1;
        if self.depth == MAX_DEPTH {
            return self.fail(Limit::Depth);
        }
        if self.skip_token(closing) {
            return Some(mark);
        }
        self.depth += 1;
        loop {
            let (key, key_span) = read_key(self)?;
            let (value, spans) = self.read_spanned_value()?;
            self.tree.push_spanned(key, value, Spans { key: key_span, ..spans });
            if self.tree.is_full() {
                return self.fail(Limit::Values);
            }
            if !self.skip_token(b',') {
                self.depth -= 1;
                return self.skip_token(closing).then_some(mark);
            }
        }
    }

    #[cold]
    fn fail(&mut self, limit: Limit) -> Option<usize> {
        self.exceeded_limit = Some(limit);
        None
    }

    fn read_map(&mut self) -> Option<Value<'a>> {
        let mark = self.read_children(b'}', Self::read_key)?;
        let map;
        (map, self.children) = self.tree.close_map(mark);
        Some(map)
    }

    fn read_list(&mut self) -> Option<Value<'a>> {
        let mark = self.read_children(b']', |_| Some(("", Span::default())))?;
        let list;
        (list, self.children) = self.tree.close_list(mark);
        Some(list)
    }

    #[inline(always)]
    fn read_key(&mut self) -> Option<(&'a str, Span)> {
        let start = (self.peek_token() == b'"').then_some(self.offset)?;
        let (key, span) = (self.read_string()?, Span::new(start, self.offset));
        self.skip_token(b':').then_some((key, span))
    }

    #[inline(always)]
    fn read_string(&mut self) -> Option<&'a str> {
        let (bytes, start) = (self.text.as_bytes(), self.offset + 1);
        let end = start + count_unescaped_bytes(&bytes[start..]);
        if bytes.get(end) != Some(&b'"') {
            return self.read_escaped_string(start, end);
        }
        self.offset = end + 1;
        self.text.get(start..end)
    }

    /// Reads the string whose content starts at `start`, and has its first special byte at `end`.
    fn read_escaped_string(&mut self, start: usize, mut end: usize) -> Option<&'a str> {
        let (arena, bytes) = (self.tree.arena, self.text.as_bytes());
        let mut content = ArenaString::with_capacity_in(end - start + 48, arena);
        let (mut chunk_start, mut has_rare_escape) = (start, false);
        while *bytes.get(end)? == b'\\' {
            content.push_str(self.text.get(chunk_start..end)?);
            match *bytes.get(end + 1)? {
                b'n' => content.push('\n'),
                byte @ (b'"' | b'\\') => content.push(byte.into()),
                _ => has_rare_escape = true,
            }
            chunk_start = end + 2;
            end = chunk_start + count_unescaped_bytes(&bytes[chunk_start..]);
        }
        self.offset = (bytes[end] == b'"').then_some(end + 1)?;
        if has_rare_escape {
            return Some(arena.alloc_str(&serde_json::from_str::<String>(&self.text[start - 1..=end]).ok()?));
        }
        content.push_str(self.text.get(chunk_start..end)?);
        Some(content.into_bump_str())
    }

    /// Reads a number, a boolean or null.
    fn read_literal(&mut self) -> Option<Value<'a>> {
        let rest = self.text.get(self.offset..)?;
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(byte)).count();
        let (arena, token) = (self.tree.arena, &rest[..length]);
        self.offset += length;
        Some(match token.as_bytes() {
            b"true" => Json::bool(true),
            b"false" => Json::bool(false),
            b"null" => &Json::Null,
            [b'0'] | [b'1'..=b'9', ..] | [b'-', b'1'..=b'9', ..] if let Ok(number) = token.parse() => {
                Json::int(arena, number)
            }
            // Adding zero turns -0 into 0, as the server's round trip does.
            _ => Json::float(arena, serde_json::from_str::<f64>(token).ok()? + 0.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::to_json;

    fn parse_with_serde(text: &str) -> Option<serde_json::Value> {
        let mut document: serde_json::Value = serde_json::from_str(text).ok()?;
        // `1.0` and `1` are one value to Kubernetes.
        let mut pending = vec![&mut document];
        while let Some(value) = pending.pop() {
            match value {
                serde_json::Value::Number(number) => *value = number.as_f64().into(),
                serde_json::Value::Array(items) => pending.extend(items),
                serde_json::Value::Object(entries) => pending.extend(entries.values_mut()),
                _ => {}
            }
        }
        Some(document)
    }

    #[test]
    fn accepts_and_reads_what_serde_json_does() {
        let sample = r#"{"a":[1,-20,0.5,1e21,-1.5E-9,9223372036854775807,true,false,null,[],{}], "b\"\\\n":
            {"long key é😀 with spaces":"\u00e9\ud83d\ude00\t\/", "":"k:{\"name\":\"app\"}"}}"#;
        let alphabet: Vec<char> = "\"\\{}[],:-+.0e \n\t\u{1}éu".chars().collect();
        let (mut random, mut accepted_count) = (fastrand::Rng::with_seed(5), 0);
        for _ in 0..20_000 {
            let mut text = sample.to_owned();
            for _ in 0..random.u8(..3) {
                let offset = text.floor_char_boundary(random.usize(..text.len()));
                match random.choice(&alphabet).filter(|_| random.bool()) {
                    Some(&character) => text.insert(offset, character),
                    None => drop(text.remove(offset)),
                }
            }
            let actual = parse_value(&Arena::new(), &text).map(|value| parse_with_serde(&to_json(value)).unwrap());
            assert_eq!(actual, parse_with_serde(&text), "{text}");
            accepted_count += usize::from(actual.is_some());
        }
        assert!((5000..15_000).contains(&accepted_count), "{accepted_count}");
    }
}
