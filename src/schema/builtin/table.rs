//! Binary search in a text of sorted lines.

use crate::value::compare_strings;
use std::cmp::Ordering;

pub static KINDS: &str = include_str!("kinds.txt");
pub static TYPES: &str = include_str!("types.txt");

/// The rest of the line that starts with the word `name`.
pub fn find_row(mut table: &'static str, name: &str) -> Option<&'static str> {
    while !table.is_empty() {
        let before_middle = &table.as_bytes()[..table.len() / 2];
        let start = memchr::memrchr(b'\n', before_middle).map_or(0, |end| end + 1);
        let (before, from_start) = table.split_at(start);
        let (line, after) = split_once(from_start, b'\n');
        let (word, rest) = split_once(line, b' ');
        match compare_strings(name, word) {
            Ordering::Equal => return Some(rest.trim_ascii_end()),
            Ordering::Less => table = before,
            Ordering::Greater => table = after,
        }
    }
    None
}

/// The text before and after the first `separator`, or all of it and nothing.
pub fn split_once(text: &'static str, separator: u8) -> (&'static str, &'static str) {
    memchr::memchr(separator, text.as_bytes()).map_or((text, ""), |index| (&text[..index], &text[index + 1..]))
}
