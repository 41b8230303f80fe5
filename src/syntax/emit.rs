//! Values as YAML, in the layout of `kubectl get -o yaml`.

use super::key_order::key_order;
use super::scalar::{resolve, split_digits, through_json};
use crate::value::{Json, MapEntry, Value, merge_sort, print_float};
use std::fmt::Write;

/// A string is folded at its first space past this column.
const WIDTH: usize = 80;
/// A longer key is written after a `?`.
const LONGEST_KEY: usize = 128;

/// A value as YAML, laid out as kubectl does it, with a final line break.
pub fn to_yaml(value: Value<'_>) -> String {
    let mut writer = Writer { out: String::new(), line_start: 0 };
    writer.value(value, if value.is_map() || value.is_list() { 0 } else { 2 });
    writer.out + "\n"
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Plain,
    Single,
    Double,
    Literal,
}

struct Writer {
    out: String,
    line_start: usize,
}

impl Writer {
    fn new_line(&mut self, indent: usize) {
        const SPACES: &str = "                                ";
        self.out.push('\n');
        self.line_start = self.out.len();
        (0..indent / SPACES.len()).for_each(|_| self.out.push_str(SPACES));
        self.out.push_str(&SPACES[..indent % SPACES.len()]);
    }

    /// Writes from the current position, with any further lines at `indent`.
    fn value(&mut self, value: Value<'_>, indent: usize) {
        match *value {
            Json::Null => self.out.push_str("null"),
            Json::Bool(flag) => self.out.push_str(if flag { "true" } else { "false" }),
            Json::Int(number) => _ = write!(self.out, "{number}"),
            Json::Float(number) => match through_json(number) {
                Json::Float(number) => print_float(number, &mut self.out),
                whole => self.value(&whole, indent),
            },
            Json::Str(text) => self.string(text, Some(indent)),
            Json::List([]) => self.out.push_str("[]"),
            Json::List(items) => {
                for (index, &item) in items.iter().enumerate() {
                    if index > 0 {
                        self.new_line(indent);
                    }
                    self.out.push_str("- ");
                    self.value(item, indent + 2);
                }
            }
            Json::Map(map) if map.entries().is_empty() => self.out.push_str("{}"),
            Json::Map(map) if map.entries().is_sorted_by(|a, b| key_order(a.0, b.0).is_le()) => {
                self.entries(map.entries(), indent);
            }
            Json::Map(map) => {
                let mut entries = map.entries().to_vec();
                merge_sort(&mut entries, |a, b| key_order(a.0, b.0));
                self.entries(&entries, indent);
            }
        }
    }

    fn entries(&mut self, entries: &[MapEntry<'_>], indent: usize) {
        for (index, &(key, value)) in entries.iter().enumerate() {
            if index > 0 {
                self.new_line(indent);
            }
            if key.len() > LONGEST_KEY || key.contains('\n') {
                self.out.push_str("? ");
                self.string(key, Some(indent + 2));
                self.new_line(indent);
                self.out.push_str(": ");
                self.value(value, indent + 2);
                continue;
            }
            self.string(key, None);
            self.out.push(':');
            let inner = if value.is_list() { indent } else { indent + 2 };
            if value.items().is_empty() && value.entries().is_empty() {
                self.out.push(' ')
            } else {
                self.new_line(inner)
            }
            self.value(value, inner);
        }
    }

    /// With no `indent`, the string stays on one line.
    fn string(&mut self, text: &str, indent: Option<usize>) {
        let style = self.choose_style(text);
        match (style, indent) {
            (Style::Literal, _) => self.literal(text, indent.unwrap_or_default()),
            (Style::Plain, None) => self.out.push_str(text),
            (Style::Plain, _) if self.out.len() - self.line_start + text.len() <= WIDTH => self.out.push_str(text),
            _ => self.write_folded(text, style, indent),
        }
    }

    fn choose_style(&self, text: &str) -> Style {
        let (mut multiline, mut space_ends_line, mut has_indicator, mut previous) = (false, false, false, '\0');
        for character in text.chars() {
            match character {
                '\n' => (multiline, space_ends_line) = (true, space_ends_line || previous == ' '),
                ' ' => has_indicator |= previous == ':',
                '#' => has_indicator |= previous == ' ',
                _ if !is_printable(character) => return Style::Double,
                _ => {}
            }
            previous = character;
        }
        if multiline {
            return if space_ends_line || previous == ' ' { Style::Double } else { Style::Literal };
        }
        if !matches!(resolve(text), Json::Str(_)) || text == "<<" || is_time(text) {
            return Style::Double;
        }
        let opens_badly = match text.as_bytes() {
            [b'-' | b'?']
            | [b'-' | b'?', b' ', ..]
            | [b'-', b'-', b'-', ..]
            | [b'.', b'.', b'.', ..]
            | [0xC2, 0xA0, ..] => true,
            [first, ..] => !first.is_ascii_alphanumeric() && b" #,[]{}&*!|>'\"%@`".contains(first),
            [] => true,
        };
        if opens_badly || has_indicator || matches!(previous, ' ' | ':') { Style::Single } else { Style::Plain }
    }

    fn literal(&mut self, text: &str, indent: usize) {
        self.out.push_str(if text.starts_with([' ', '\n']) { "|2" } else { "|" });
        let lines = text.strip_suffix('\n');
        self.out.push_str(lines.map_or("-", |lines| if lines.is_empty() || lines.ends_with('\n') { "+" } else { "" }));
        for line in lines.unwrap_or(text).split('\n') {
            self.new_line(if line.is_empty() { 0 } else { indent });
            self.out.push_str(line);
        }
    }

    fn write_folded(&mut self, text: &str, style: Style, indent: Option<usize>) {
        let quote =
            [(Style::Single, '\''), (Style::Double, '"')].iter().find(|pair| pair.0 == style).map(|pair| pair.1);
        self.out.extend(quote);
        let mut column = self.out[self.line_start..].chars().count();
        for (at, character) in text.char_indices() {
            let length = self.out.len();
            let lone_space = character == ' ' && at > 0 && at + 1 < text.len() && text.as_bytes()[at - 1] != b' ';
            let space_follows = text.as_bytes().get(at + 1) == Some(&b' ');
            if let Some(indent) = indent
                && lone_space
                && column > WIDTH
                && (style == Style::Double || !space_follows)
            {
                self.new_line(indent);
                self.out.extend(space_follows.then_some('\\'));
                column = indent + usize::from(space_follows);
                continue;
            }
            match character {
                '\'' if style == Style::Single => self.out.push_str("''"),
                '"' | '\\' if style == Style::Double => self.out.extend(['\\', character]),
                _ if is_printable(character) => self.out.push(character),
                _ => self.escape(character),
            }
            column += self.out.len() - length - if is_printable(character) { character.len_utf8() - 1 } else { 0 };
        }
        self.out.extend(quote);
    }

    fn escape(&mut self, character: char) {
        let code = character as u32;
        _ = match code {
            0 => write!(self.out, "\\0"),
            7..=13 => write!(self.out, "\\{}", char::from(b"abtnvfr"[code as usize - 7])),
            0x1b => write!(self.out, "\\e"),
            _ if code <= 0xff => write!(self.out, "\\x{code:02X}"),
            _ if code <= 0xffff => write!(self.out, "\\u{code:04X}"),
            _ => write!(self.out, "\\U{code:08X}"),
        };
    }
}

#[inline]
fn is_printable(character: char) -> bool {
    matches!(character as u32, 0x20..=0x7e | 0xa0..=0x2027 | 0x202a..=0xfefe | 0xff00..=0xfffd)
}

/// Dates and base-60 numbers, which other readers of YAML 1.1 would not take for strings.
fn is_time(text: &str) -> bool {
    let (first, rest) = split_digits(text);
    let only = |allowed: &[u8]| rest.bytes().all(|byte| byte.is_ascii_digit() || allowed.contains(&byte));
    let is_short = |part: &str| matches!(split_digits(part).0.as_bytes(), [_] | [b'0'..=b'5', _]);
    match rest.as_bytes().first() {
        Some(b'-') => {
            first.len() == 4
                && rest.split('-').skip(1).take(2).filter(|part| is_short(part)).count() == 2
                && only(b"-:.+ TtZ")
        }
        Some(b':') => !first.is_empty() && rest.split(':').skip(1).all(is_short) && only(b":."),
        _ => false,
    }
}
