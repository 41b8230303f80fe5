//! What must hold for any input at all. The `read` fuzz target looks for exceptions.

use super::state::Reader;
use super::{ParseMode, SpannedValue, Splitter, block_yaml, decode, documents, one_document, to_yaml, yaml};
use crate::source::Span;
use crate::value::Arena;

/// Panics where reading `bytes` breaks an invariant.
pub fn check_reading(bytes: &[u8]) {
    let arena = Arena::new();
    let Ok(text) = decode(bytes) else { return };

    let mut splitter = Splitter::new(24);
    let fed: Result<Vec<_>, _> = bytes.chunks(5).map(|chunk| splitter.feed(chunk)).collect();
    if let (Ok(fed), Ok(last)) = (fed, splitter.finish()) {
        let pieces: Vec<_> = fed.into_iter().flatten().chain(last).collect();
        assert_eq!(pieces.iter().map(|piece| piece.text.as_str()).collect::<String>(), text);
        pieces.iter().for_each(|piece| drop(piece.objects(&arena, crate::Input::Live, ParseMode::WithSpans)));
    }

    check_block_parser(&text);
    let [plain, with_spans] = [ParseMode::ValuesOnly, ParseMode::WithSpans].map(|mode| documents(&arena, &text, mode));
    assert_eq!(plain.is_ok(), with_spans.is_ok(), "{text:?}");
    let (Ok(plain), Ok(with_spans)) = (plain, with_spans) else { return };

    assert_eq!(plain.documents.len(), with_spans.documents.len(), "{text:?}");
    for (plain, with_spans) in plain.documents.into_iter().zip(with_spans.documents) {
        assert!(plain.value.strict_eq(with_spans.value), "{text:?}");
        check_spans(&text, with_spans, Span::new(0, text.len()));
        let yaml = to_yaml(plain.value);
        assert!(one_document(&arena, &yaml).is_ok_and(|back| back == plain.value), "{yaml}");
    }
}

/// Panics if the block parser accepts `text` and the general parser disagrees. Returns whether it was accepted.
pub fn check_block_parser(text: &str) -> bool {
    let arena = Arena::new();
    let [mut block_reader, mut general_reader] = [(); 2].map(|()| Reader::new(&arena, text, ParseMode::WithSpans));
    let Some(actual) = block_yaml::read_document(&mut block_reader, 0..text.len()) else { return false };
    let documents = yaml::read_documents(&mut general_reader, 0..text.len());
    let Ok(&[expected]) = documents.as_deref() else { panic!("only the block parser accepts {text:?}") };
    assert!(actual.value.strict_eq(expected.value), "the values differ for {text:?}");
    assert_eq!(actual.spans, expected.spans, "{text:?}");
    assert_eq!(block_reader.warnings.len(), general_reader.warnings.len(), "{text:?}");
    true
}

fn check_spans(text: &str, node: SpannedValue<'_>, parent: Span) {
    let span = node.span().expect("every value has a span");
    assert!(text.get(span.start as usize..span.end as usize).is_some(), "{span:?} is not in {text:?}");
    assert!(parent.start <= span.start && span.end <= parent.end, "{span:?} is outside {parent:?} in {text:?}");
    node.children().for_each(|child| check_spans(text, child, span));
}
