//! The only conversion of bytes to text: UTF-8, or UTF-16 with a byte order mark, as PowerShell writes it.

use crate::error::{Error, ErrorCode, Result};
use crate::source::Span;
use std::borrow::Cow;

const NOT_TEXT: &str = "these bytes are not UTF-8 text: the file is binary, or in another encoding. Save it as UTF-8";

/// A file's text, from UTF-8, or from UTF-16 with a byte order mark.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    match Encoding::detect(bytes).decode(bytes) {
        (text, length) if length == bytes.len() => Ok(text),
        (text, _) => Err(create_encoding_error().at(&text, Span::new(text.len(), text.len()))),
    }
}

fn create_encoding_error() -> Error {
    Error::new(ErrorCode::Encoding, NOT_TEXT)
}

/// Decodes a file that arrives in chunks, which may end inside a character.
#[derive(Clone, Debug, Default)]
pub struct StreamDecoder {
    /// Known once there are two bytes.
    encoding: Option<Encoding>,
    undecoded: Vec<u8>,
}

impl StreamDecoder {
    /// Returns the characters that `chunk` completes, up to any invalid bytes. [`Self::check`] reports those.
    pub fn decode(&mut self, chunk: &[u8]) -> String {
        let bytes = [&self.undecoded, chunk].concat();
        self.encoding = self.encoding.or((bytes.len() >= 2).then(|| Encoding::detect(&bytes)));
        let (text, length) = self.encoding.map(|encoding| encoding.decode(&bytes)).unwrap_or_default();
        self.undecoded = bytes[length..].to_vec();
        text.into_owned()
    }

    /// Fails if more bytes are undecoded than an incomplete character has.
    pub fn check(&self) -> Result<()> {
        if self.undecoded.len() < 4 { Ok(()) } else { Err(create_encoding_error()) }
    }

    /// Returns the text of a one-byte input, and fails for any other undecoded bytes.
    pub fn finish(&self) -> Result<String> {
        match self.undecoded[..] {
            [] => Ok(String::new()),
            [only] if self.encoding.is_none() && only.is_ascii() => Ok(char::from(only).into()),
            _ => Err(create_encoding_error()),
        }
    }
}

#[derive(Clone, Copy, Debug)]
enum Encoding {
    Utf8,
    Utf16 { big_endian: bool },
}

impl Encoding {
    fn detect(start: &[u8]) -> Self {
        match start {
            [0xFF, 0xFE, ..] => Self::Utf16 { big_endian: false },
            [0xFE, 0xFF, ..] => Self::Utf16 { big_endian: true },
            _ => Self::Utf8,
        }
    }

    /// The text up to the first bytes that are no whole character, and how many bytes it took.
    #[inline]
    fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, usize) {
        let Self::Utf16 { big_endian } = self else {
            let valid = |error: simdutf8::compat::Utf8Error| std::str::from_utf8(&bytes[..error.valid_up_to()]);
            let text = simdutf8::compat::from_utf8(bytes).or_else(valid).unwrap_or_default();
            return (text.into(), text.len());
        };
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        let text: String = char::decode_utf16(units).map_while(|character| character.ok()).collect();
        let length = text.encode_utf16().count() * 2;
        (text.into(), length)
    }
}
