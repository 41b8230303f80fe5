mod block_yaml;
mod input_formats;
mod spans;
mod stream;
mod writing;

use super::*;
use crate::value::{Json, to_json};

/// The objects of a text as JSON, one a line. Recording spans must change no value.
fn read(text: &str) -> String {
    invariants::check_reading(text.as_bytes());
    let arena = Arena::new();
    let [plain, with_spans] = [ParseMode::ValuesOnly, ParseMode::WithSpans].map(|detail| {
        let parsed = objects(&arena, text, detail).unwrap_or_else(|error| panic!("{text:?}: {error}"));
        parsed.documents.iter().map(|object| to_json(object.value)).collect::<Vec<_>>().join("\n")
    });
    assert_eq!(plain, with_spans);
    plain
}
