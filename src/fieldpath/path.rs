//! Steps into a value, and how the server prints them.

use crate::value::{Json, Map, Value, print_float};
use crate::value::{compare_strings, strings_equal};
use std::cmp::Ordering;
use std::fmt::Write;

/// One step into a value.
#[derive(Clone, Copy)]
#[cfg_attr(test, derive(Debug))]
pub enum PathElement<'a> {
    /// A field of a struct, or a key of a map.
    Field(&'a str),
    /// The item of a keyed list that has these key fields.
    Key(Map<'a>),
    /// A member of a set.
    Value(Value<'a>),
    /// The item at an index. Current servers never own one, but errors name them.
    Index(u32),
}

pub type Path<'a> = &'a [PathElement<'a>];

impl PathElement<'_> {
    #[inline]
    pub fn compare(&self, other: &PathElement<'_>) -> Ordering {
        match (self, other) {
            (PathElement::Field(a), PathElement::Field(b)) => compare_strings(a, b),
            (PathElement::Key(a), PathElement::Key(b)) => match (a.entries(), b.entries()) {
                // Nearly every key is one string.
                ([(field, Json::Str(a))], [(other, Json::Str(b))]) if strings_equal(field, other) => {
                    compare_strings(a, b)
                }
                _ => a.compare(*b),
            },
            (PathElement::Value(a), PathElement::Value(b)) => a.compare(b),
            (PathElement::Index(a), PathElement::Index(b)) => a.cmp(b),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            PathElement::Field(_) => 0,
            PathElement::Key(_) => 1,
            PathElement::Value(_) => 2,
            PathElement::Index(_) => 3,
        }
    }

    /// Appends the step as the server prints it.
    pub fn print(&self, out: &mut String) {
        match *self {
            PathElement::Field(name) => {
                out.push('.');
                return out.push_str(name);
            }
            PathElement::Key(key) => {
                out.push('[');
                print_entries(key, ",", out);
            }
            PathElement::Value(value) => {
                out.push_str("[=");
                print_value(value, out);
            }
            PathElement::Index(index) => _ = write!(out, "[{index}"),
        }
        out.push(']');
    }
}

impl PartialEq for PathElement<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.compare(other).is_eq()
    }
}

/// A path as the server prints it: `.spec.containers[name="app"].image`.
pub fn print_path(path: &[PathElement<'_>]) -> String {
    let mut out = String::with_capacity(path.len() * 20);
    path.iter().for_each(|element| element.print(&mut out));
    out
}

fn print_entries(map: Map<'_>, separator: &str, out: &mut String) {
    for (index, &(name, value)) in map.entries().iter().enumerate() {
        out.extend([if index == 0 { "" } else { separator }, name, "="]);
        print_value(value, out);
    }
}

fn print_value(value: Value<'_>, out: &mut String) {
    match *value {
        Json::Null => out.push_str("null"),
        Json::Bool(flag) => _ = write!(out, "{flag}"),
        Json::Int(number) => _ = write!(out, "{number}"),
        Json::Float(number) => print_float(number, out),
        Json::Str(text) => print_quoted(text, out),
        Json::Map(map) => print_entries(map, "", out),
        Json::List(items) => {
            out.push('[');
            for (index, &item) in items.iter().enumerate() {
                out.push_str(if index == 0 { "" } else { "," });
                print_value(item, out);
            }
            out.push(']');
        }
    }
}

/// A string as Go's `%q` prints it, which the server uses for names and keys in its messages.
pub fn quote(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    print_quoted(text, &mut out);
    out
}

fn print_quoted(text: &str, out: &mut String) {
    out.push('"');
    let plain = text.bytes().take_while(|byte| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\\')).count();
    let (plain, rest) = text.split_at(plain);
    out.push_str(plain);
    for character in rest.chars() {
        let code = character as u32;
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            ' '..='~' => out.push(character),
            '\x07'..='\r' => out.extend(['\\', char::from(b"abtnvfr"[code as usize - 7])]),
            '\0'..='\x7f' => _ = write!(out, "\\x{code:02x}"),
            _ if is_printable(character) => out.push(character),
            '\0'..='\u{ffff}' => _ = write!(out, "\\u{code:04x}"),
            _ => _ = write!(out, "\\U{code:08x}"),
        }
    }
    out.push('"');
}

/// False for controls, unusual spaces, format characters and private use. Go also counts unassigned code points, which
/// would take a table here.
pub fn is_printable(character: char) -> bool {
    !matches!(character as u32,
        0..0x20 | 0x7F..=0xA0 | 0xAD | 0x600..=0x605 | 0x61C | 0x1680 | 0x180E | 0x2000..=0x200F | 0x2028..=0x202F
        | 0x205F..=0x206F | 0x3000 | 0xE000..=0xF8FF | 0xFEFF | 0xFFF0..=0xFFFB | 0xFFFE..=0xFFFF
        | 0xE0000..=0xE00FF | 0xE01F0..)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_as_the_server_does() {
        let key = [("name", &Json::Str("a\"<é\u{2028}\n")), ("port", &Json::Float(1234567.0))];
        let path = [
            PathElement::Field("a.b"),
            PathElement::Key(Map::from_sorted(&key)),
            PathElement::Value(&Json::Float(80.0)),
        ];
        assert_eq!(print_path(&path), r#".a.b[name="a\"<é\u2028\n",port=1.234567e+06][=80]"#);
    }
}
