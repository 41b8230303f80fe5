//! Dumps, a piece at a time. A piece crosses as its text and its layout, so that JavaScript has nothing to free.

use super::{Reply, text};
use crate::error::{Error, ErrorCode, Input};
use crate::source::Position;
use crate::syntax::{self, Piece, parse_json};
use crate::value::{Arena, Json, Value, to_json};
use js_sys::Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Splitter(syntax::Splitter);

#[wasm_bindgen]
impl Splitter {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes bytes, or nothing once the input has ended. Gives the text and the layout of each finished piece in turn.
    #[wasm_bindgen(unchecked_return_type = "string[]")]
    pub fn feed(&mut self, chunk: Option<Vec<u8>>) -> Reply<Array> {
        let pieces = match chunk {
            Some(chunk) => self.0.feed(&chunk),
            None => self.0.finish(),
        };
        let out = Array::new();
        for piece in pieces.map_err(|error| error.with_input(Input::Live))? {
            out.push(&piece.text.as_str().into());
            out.push(&format_layout(&piece).into());
        }
        Ok(out)
    }
}

/// The inverse of [`apply_layout`].
pub fn format_layout(Piece { start, parts, item_type, .. }: &Piece) -> String {
    let arena = &Arena::new();
    let bounds = parts.iter().flat_map(|part| [part.start as u32, part.end as u32]);
    let numbers = [start.line, start.column].into_iter().chain(bounds).map(|it| Json::int(arena, it.into()));
    let layout: Vec<_> = item_type.iter().map(|it| Json::string(arena, it)).chain(numbers).collect();
    to_json(&Json::List(&layout))
}

pub fn piece(bytes: &[u8], layout: &str) -> Reply<Piece> {
    Ok(apply_layout(Piece::from(text(bytes, Input::Live)?), layout)?)
}

/// A layout is a JSON list: the items' apiVersion and kind, the line and column, and the bounds of each part. A whole
/// text has none.
pub fn apply_layout(mut piece: Piece, layout: &str) -> Result<Piece, Error> {
    if layout.is_empty() {
        return Ok(piece);
    }
    let arena = Arena::new();
    if let [api_version, kind, line, column, bounds @ ..] = parse_json(&arena, layout).unwrap_or_default().items() {
        let number = |value: &Value<'_>| value.as_int().unwrap_or_default() as u32;
        piece.item_type = [api_version, kind].map(|it| it.text().to_owned());
        piece.start = Position { line: number(line), column: number(column) };
        let part = |[start, end]: &[Value<'_>; 2]| number(start) as usize..number(end) as usize;
        piece.parts = bounds.as_chunks().0.iter().map(part).collect();
    }
    let is_sound = piece.parts.iter().all(|part| piece.text.get(part.clone()).is_some());
    if is_sound { Ok(piece) } else { Err(Error::new(ErrorCode::Option, "a piece must be passed as split() gave it")) }
}
