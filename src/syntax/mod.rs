//! YAML or JSON text to values, with their spans, read as kubectl reads it.

mod block_yaml;
mod decode;
mod documents;
mod emit;
mod errors;
mod events;
#[cfg(any(test, fuzzing))]
pub mod invariants;
mod json;
mod key_order;
mod limits;
mod lists;
mod multi_line_scalars;
mod reader;
mod scalar;
mod spans;
mod state;
mod stream;
#[cfg(test)]
mod tests;
mod tree;
mod yaml;
mod yaml11;

pub use decode::decode;
pub use documents::{Line, lines, split_sections};
pub use emit::to_yaml;
pub use errors::DESCRIPTION;
pub use events::EventSplitter;
pub use json::parse_value as parse_json;
pub use limits::MAX_DEPTH;
pub use scalar::through_json;
pub use state::{ParseMode, ParseWarning, Parsed};
pub use stream::{Piece, Splitter};
pub use tree::{SpannedValue, Spans};

use crate::error::{Error, ErrorCode, Result};
use crate::source::Span;
use crate::value::{Arena, Value};
use std::slice;

/// Every document of a text that is not empty.
pub fn documents<'a>(arena: &'a Arena, text: &'a str, mode: ParseMode) -> Result<Parsed<'a>> {
    state::Reader::new(arena, text, mode).documents(slice::from_ref(&(0..text.len())))
}

/// Every object of a text, with Lists opened. Each is a map, and there may be none.
pub fn objects<'a>(arena: &'a Arena, text: &'a str, mode: ParseMode) -> Result<Parsed<'a>> {
    reader::objects(arena, text, slice::from_ref(&(0..text.len())), lists::ItemType::default(), mode)
}

/// As [`objects`], but also reads objects that follow each other without `---`, as appended outputs of kubectl do.
pub fn live_objects<'a>(arena: &'a Arena, text: &'a str, mode: ParseMode) -> Result<Parsed<'a>> {
    let parts: Vec<_> = documents::split_appended_objects(text, 0..text.len()).collect();
    reader::objects(arena, text, &parts, lists::ItemType::default(), mode)
}

/// As [`one_object`], for the output of a server.
pub fn one_live_object<'a>(arena: &'a Arena, text: &'a str, mode: ParseMode) -> Result<SpannedValue<'a>> {
    match live_objects(arena, text, mode)?.documents[..] {
        [object] => Ok(object),
        _ => Err(create_count_error(text, "object", &live_objects(arena, text, ParseMode::WithSpans)?.documents)),
    }
}

/// The one object of a text. It may lack apiVersion or kind: what that means is for the caller to say.
pub fn one_object<'a>(arena: &'a Arena, text: &'a str, mode: ParseMode) -> Result<SpannedValue<'a>> {
    match objects(arena, text, mode)?.documents[..] {
        [object] => Ok(object),
        _ => Err(create_count_error(text, "object", &objects(arena, text, ParseMode::WithSpans)?.documents)),
    }
}

/// The one document of a text, of any shape, such as a patch.
pub fn one_document<'a>(arena: &'a Arena, text: &'a str) -> Result<Value<'a>> {
    match documents(arena, text, ParseMode::ValuesOnly)?.documents[..] {
        [document] => Ok(document.value),
        _ => Err(create_count_error(text, "document", &documents(arena, text, ParseMode::WithSpans)?.documents)),
    }
}

fn create_count_error(text: &str, what: &str, found: &[SpannedValue<'_>]) -> Error {
    let (message, span) = match found {
        [_, second, ..] => {
            (format!("this holds {} {what}s, but one is expected", found.len()), second.span().unwrap_or_default())
        }
        _ => (format!("this holds no {what}: it is empty, only comments, or an empty List"), Span::default()),
    };
    Error::new(ErrorCode::NotAnObject, message).at(text, span)
}
