//! What one text may hold. `docs/input.md` states the same figures.

use crate::error::{Error, ErrorCode};
use crate::value::{Json, Value};

/// How deep maps and lists may nest. Every later walk recurses, and relies on this bound.
pub const MAX_DEPTH: usize = 256;
/// The length of a text in UTF-8.
pub const MAX_BYTES: usize = 128 << 20;
/// The entries and items of a text, since a value costs far more memory than its shortest source text.
pub const MAX_VALUES: usize = 4_000_000;
/// What aliases may add to a text beyond its own length.
pub const MAX_ALIAS_BYTES: usize = 16 << 20;
/// What each value counts towards [`MAX_ALIAS_BYTES`], besides its text.
pub const BYTES_PER_VALUE: usize = 32;
/// The length of the paths of all values together, beyond [`PATH_BYTES_PER_BYTE`] times the text's own.
const MAX_PATH_BYTES: u64 = 32 << 20;
const PATH_BYTES_PER_BYTE: u64 = 16;

#[derive(Clone, Copy)]
pub enum Limit {
    Depth,
    Bytes,
    Values,
    Aliases,
    Paths,
}

impl From<Limit> for Error {
    fn from(limit: Limit) -> Self {
        let message = match limit {
            Limit::Depth => format!("maps and lists are nested deeper than the limit of {MAX_DEPTH} levels"),
            Limit::Bytes => format!("the text is larger than the limit of {} MiB", MAX_BYTES >> 20),
            Limit::Values => format!("the text holds more than the limit of {MAX_VALUES} values"),
            Limit::Aliases => {
                format!("aliases expand the text by more than the limit of {} MiB", MAX_ALIAS_BYTES >> 20)
            }
            Limit::Paths => {
                format!("the paths of the values are together past the limit of {} MiB", MAX_PATH_BYTES >> 20)
            }
        };
        Error::new(ErrorCode::Limit, message)
    }
}

/// Reports print full paths, and one long key above many values would repeat in each of them.
pub fn check_paths<'a>(documents: impl Iterator<Item = Value<'a>>, text_length: usize) -> Result<(), Limit> {
    let total: u64 = documents.map(|document| path_bytes(document, 0)).sum();
    if total > MAX_PATH_BYTES + PATH_BYTES_PER_BYTE * text_length as u64 { Err(Limit::Paths) } else { Ok(()) }
}

fn path_bytes(container: Value<'_>, above: u64) -> u64 {
    let of_child = |child: Value<'_>, step: usize| {
        let path = above + step as u64 + 1;
        path + if child.is_map() || child.is_list() { path_bytes(child, path) } else { 0 }
    };
    match container {
        // An item's step holds its key, which is nearly always its name.
        Json::List(items) => items.iter().map(|&item| of_child(item, item.field("name").text().len())).sum(),
        _ => container.entries().iter().map(|&(key, value)| of_child(value, key.len())).sum(),
    }
}
