//! Values as JSON text, formatted as the server formats them.
//!
//! Writing is a quarter of an apply, and serde_json copies each short string with an instruction that V8 runs as a call
//! out of the wasm. With the server's three ways of escaping on top, a writer of our own is both shorter and faster.

use super::float::{format_plain_float, format_scientific};
use super::{Json, Value};

/// Which characters of a string are escaped.
#[derive(Clone, Copy, PartialEq)]
pub enum Escapes {
    /// Those that JSON requires.
    Minimal,
    /// Also `<`, `>`, `&` and the Unicode line separators, as in JSON that the server keeps inside a string.
    Go,
    /// As `Go`, from the other encoder that writes the keys of FieldsV1: no `\b` or `\f`, and `1e-07` for `1e-7`.
    FieldsV1,
}

/// Compact JSON.
pub fn to_json(value: Value<'_>) -> String {
    write_json(value, Escapes::Minimal, 64)
}

/// Compact JSON, of about `size` bytes.
pub fn write_json(value: Value<'_>, escapes: Escapes, size: usize) -> String {
    let mut writer = JsonWriter::new(escapes, size);
    writer.write_value(value);
    writer.finish()
}

pub struct JsonWriter {
    escapes: Escapes,
    /// The output, followed by spare capacity.
    out: Vec<u8>,
    length: usize,
}

impl JsonWriter {
    pub fn new(escapes: Escapes, size: usize) -> Self {
        Self { escapes, out: vec![0; size], length: 0 }
    }

    /// A prefix and a value. The text lasts until the next call.
    pub fn write_with_prefix(&mut self, prefix: &str, value: Value<'_>) -> &str {
        self.length = 0;
        self.write_raw(prefix.as_bytes());
        self.write_value(value);
        simdutf8::basic::from_utf8(&self.out[..self.length]).unwrap_or_default()
    }

    pub fn finish(mut self) -> String {
        self.out.truncate(self.length);
        String::from_utf8(self.out).unwrap_or_default()
    }

    pub fn write_value(&mut self, value: Value<'_>) {
        match *value {
            Json::Str(text) => self.write_string(text),
            Json::Map(map) => {
                self.write_byte(b'{');
                let mut entries = map.entries();
                while let [(key, value), rest @ ..] = entries {
                    self.write_string(key);
                    self.write_byte(b':');
                    self.write_value(value);
                    if !rest.is_empty() {
                        self.write_byte(b',');
                    }
                    entries = rest;
                }
                self.write_byte(b'}');
            }
            Json::List(mut items) => {
                self.write_byte(b'[');
                while let [item, rest @ ..] = items {
                    self.write_value(item);
                    if !rest.is_empty() {
                        self.write_byte(b',');
                    }
                    items = rest;
                }
                self.write_byte(b']');
            }
            Json::Null => self.write_raw(b"null"),
            Json::Bool(flag) => self.write_raw(if flag { b"true" } else { b"false" }),
            Json::Int(number) => self.write_integer(number),
            Json::Float(number) => self.write_float(number),
        }
    }

    pub fn write_integer(&mut self, number: i64) {
        if let digit @ 0..10 = number {
            return self.write_byte(b'0' + digit as u8);
        }
        self.write_raw(itoa::Buffer::new().format(number).as_bytes());
    }

    fn write_float(&mut self, number: f64) {
        let text = match number.abs() {
            ..1e15 if number as i64 as f64 == number => return self.write_integer(number as i64),
            1e21.. => format_scientific(number, 1),
            1e-6.. => format_plain_float(number),
            _ => format_scientific(number, if self.escapes == Escapes::FieldsV1 { 2 } else { 1 }),
        };
        self.write_raw(text.as_bytes());
    }

    pub fn write_string(&mut self, text: &str) {
        self.write_byte(b'"');
        let mut rest = text.as_bytes();
        loop {
            self.reserve(rest.len());
            let copied = copy_plain(rest, &mut self.out[self.length..], self.escapes != Escapes::Minimal);
            self.length += copied;
            if copied == rest.len() {
                return self.write_byte(b'"');
            }
            rest = self.write_escape(&rest[copied..]);
        }
    }

    /// Writes the character at which [`copy_plain`] stopped, and gives what follows it.
    fn write_escape<'t>(&mut self, text: &'t [u8]) -> &'t [u8] {
        let (escaped, rest): (&[u8], _) = match text {
            [b'"', rest @ ..] => (b"\\\"", rest),
            [b'\\', rest @ ..] => (b"\\\\", rest),
            [b'\n', rest @ ..] => (b"\\n", rest),
            [b'\r', rest @ ..] => (b"\\r", rest),
            [b'\t', rest @ ..] => (b"\\t", rest),
            [0x08, rest @ ..] if self.escapes != Escapes::FieldsV1 => (b"\\b", rest),
            [0x0c, rest @ ..] if self.escapes != Escapes::FieldsV1 => (b"\\f", rest),
            [0xe2, 0x80, 0xa8, rest @ ..] => (b"\\u2028", rest),
            [0xe2, 0x80, 0xa9, rest @ ..] => (b"\\u2029", rest),
            [0xe2, rest @ ..] => (&[0xe2], rest),
            [byte, rest @ ..] => {
                let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit & 15)];
                (&[b'\\', b'u', b'0', b'0', hex(byte >> 4), hex(*byte)], rest)
            }
            [] => (b"", text),
        };
        self.write_raw(escaped);
        rest
    }

    fn write_raw(&mut self, mut bytes: &[u8]) {
        while let [byte, rest @ ..] = bytes {
            self.write_byte(*byte);
            bytes = rest;
        }
    }

    #[inline(always)]
    fn write_byte(&mut self, byte: u8) {
        self.reserve(1);
        self.out.as_mut_slice()[self.length] = byte;
        self.length += 1;
    }

    #[inline(always)]
    fn reserve(&mut self, bytes: usize) {
        if self.out.len() - self.length < bytes {
            self.grow(bytes);
        }
    }

    #[cold]
    fn grow(&mut self, bytes: usize) {
        self.out.resize((self.length + bytes) * 2, 0);
    }
}

/// Copies up to the first byte that may need an escape, eight at a time where it can, and says how many that was.
#[inline(always)]
fn copy_plain(from: &[u8], to: &mut [u8], as_go: bool) -> usize {
    let (mut offset, to) = (0, &mut to[..from.len()]);
    if !as_go && from.len() >= 8 {
        // The last word overlaps the one before, so that no bytes are left to copy one by one.
        let last = from.len() - 8;
        while let (Some(bytes), Some(slot)) = (from[offset..].first_chunk::<8>(), to[offset..].first_chunk_mut::<8>())
            && mask_special_bytes(u64::from_le_bytes(*bytes)) == 0
        {
            *slot = *bytes;
            if offset == last {
                return from.len();
            }
            offset = last.min(offset + 8);
        }
    }
    while offset < from.len() {
        match from[offset] {
            ..0x20 | b'"' | b'\\' => break,
            b'<' | b'>' | b'&' | 0xe2 if as_go => break,
            byte => to[offset] = byte,
        }
        offset += 1;
    }
    offset
}

/// Returns the length of the longest prefix of `bytes` that a JSON string holds without an escape.
#[inline(always)]
pub fn count_unescaped_bytes(bytes: &[u8]) -> usize {
    let mut count = 0;
    while let Some(word) = bytes[count..].first_chunk() {
        match mask_special_bytes(u64::from_le_bytes(*word)) {
            0 => count += 8,
            mask => return count + mask.trailing_zeros() as usize / 8,
        }
    }
    count + bytes[count..].iter().take_while(|byte| !matches!(byte, ..0x20 | b'"' | b'\\')).count()
}

/// Sets the top bit of the first byte of `word` that is a control character, a quote or a backslash. Such a byte
/// borrows in a subtraction, which may also set the bits of later bytes.
#[inline(always)]
fn mask_special_bytes(word: u64) -> u64 {
    const ONE_PER_BYTE: u64 = u64::MAX / 255;
    let (quotes, backslashes) = (word ^ (ONE_PER_BYTE * 0x22), word ^ (ONE_PER_BYTE * 0x5c));
    let borrows = word.wrapping_sub(ONE_PER_BYTE * 0x20)
        | quotes.wrapping_sub(ONE_PER_BYTE)
        | backslashes.wrapping_sub(ONE_PER_BYTE);
    borrows & !word & (ONE_PER_BYTE * 0x80)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_numbers_and_escapes_as_go_does() {
        let numbers = [1.0, 0.5, 1e-7, 1e21, 9223372036854775808.0].map(Json::Float);
        assert_eq!(to_json(&Json::List(&numbers.each_ref())), "[1,0.5,1e-7,1e+21,9223372036854776000]");
        let key = [&Json::Float(1e-7), &Json::Str("\x08")];
        assert_eq!(write_json(&Json::List(&key), Escapes::FieldsV1, 0), r#"[1e-07,"\u0008"]"#);
        assert_eq!(write_json(&Json::Str("a<é€>\n\u{2028}"), Escapes::Go, 0), r#""a\u003cé€\u003e\n\u2028""#);
    }

    #[test]
    fn writes_strings_as_serde_json_does() {
        let mut random = fastrand::Rng::with_seed(3);
        for length in (0..40).cycle().take(4000) {
            let mut character = || match random.u8(..12) {
                0 => char::from(random.u8(..128)),
                1 => random.char(..),
                _ => random.alphanumeric(),
            };
            let text: String = (0..length).map(|_| character()).collect();
            assert_eq!(write_json(&Json::Str(&text), Escapes::Minimal, 0), serde_json::to_string(&text).unwrap());
        }
    }
}
