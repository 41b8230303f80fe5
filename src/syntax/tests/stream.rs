use super::*;
use crate::source::LineIndex;

fn split(input: impl AsRef<[u8]>, whole_bytes: usize, chunk: usize) -> crate::Result<Vec<Piece>> {
    let (mut splitter, mut pieces) = (Splitter::new(whole_bytes), Vec::new());
    for bytes in input.as_ref().chunks(chunk) {
        pieces.extend(splitter.feed(bytes)?);
    }
    pieces.extend(splitter.finish()?);
    Ok(pieces)
}

fn repeat(item: &str, separator: &str) -> String {
    (0..60).map(|index| item.replace('N', &index.to_string())).collect::<Vec<_>>().join(separator)
}

#[test]
fn pieces_hold_the_same_objects_at_the_same_positions() {
    let block = repeat("- name: éN\n  text: |\n    - a\n    ---\n# note\n  items:\n  - 1\n", "");
    let json = r#"{"name": "éN", "text": "}],\"\\", "items": [1, 2]}"#;
    let list = format!("apiVersion: v1\nitems:\n{block}kind: List\nmetadata:\n  resourceVersion: \"\"\n");
    for text in [
        repeat("name: N\ntext: |\n  ---\n", "---\n"),
        format!("\u{feff}{}", list.replace('\n', "\r\n")),
        format!("a: 1\n---\n{list}---\n{list}---\nb: 2"),
        format!("kind: PodList\napiVersion: v1\nitems:\n{}", repeat("  - name: N\n", "")),
        block.clone(),
        repeat(json, ""),
        format!("[{}]", repeat(json, ",")),
        format!("{{\"kind\":\"PodList\",\"apiVersion\":\"v1\",\"items\":[{}]}}{{\"a\":1}}", repeat(json, ",")),
        format!(
            "{{\n \"items\": [\n{}\n ],\n \"kind\": \"List\", \"metadata\": {{\"a\": 1, \"b\": 2}}\n}}\n",
            repeat(json, ",\n")
        ),
        format!("---\n{{\n  items: [{}],\n  kind: \"List\",\n}}\n", repeat("{\n    name: \"N\", # ]\n  }", ", ")),
    ] {
        let arena = Arena::new();
        let lines = LineIndex::new(&text);
        let whole = objects(&arena, &text, ParseMode::WithSpans).unwrap().documents;
        let expected: Vec<_> = whole.iter().map(|it| (to_json(it.value), lines.range(it.span().unwrap()))).collect();
        for (whole_bytes, chunk) in [(150, 1), (199, 7), (256, 100_000)] {
            let pieces = split(&text, whole_bytes, chunk).unwrap();
            assert_eq!(pieces.iter().map(|piece| piece.text.as_str()).collect::<String>(), text);
            assert!(pieces.iter().all(|piece| piece.text.len() < 400), "{text}");
            let mut found = Vec::new();
            for piece in &pieces {
                for object in piece.objects(&arena, crate::Input::Live, ParseMode::WithSpans).unwrap().documents {
                    let range = LineIndex::new(&piece.text).range(object.span().unwrap());
                    found.push((to_json(object.value), piece.to_input_range(range)));
                }
            }
            assert_eq!(found, expected);
        }
    }
}

#[test]
fn errors_are_located_in_the_whole_input() {
    let text = format!("items:\n{}- a: [\n", repeat("- a: N\n", "")).replace("- a: 40", "- a:\n\tb: 1");
    let pieces = split(&text, 64, 5).unwrap();
    let error = pieces
        .iter()
        .find_map(|piece| piece.objects(&Arena::new(), crate::Input::Live, ParseMode::ValuesOnly).err())
        .unwrap();
    assert_eq!(error.range.unwrap().start.line, 43);

    let error = split(format!("[{}", repeat("{\"a\": N}", ",\n")), 64, 5).err().unwrap();
    assert_eq!((error.message.contains("cut short"), error.range.unwrap().start.line), (true, 60));
}

#[test]
fn decodes_alike_whole_and_in_chunks() {
    let text = "\u{feff}a: é🚀\r\n";
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes: Vec<u8> = text.encode_utf16().flat_map(unit).collect();
        assert_eq!(decode(&bytes).unwrap(), text);
        assert_eq!(split(&bytes, 64, 1).unwrap()[0].text, text);
    }
    for bytes in [&b"a: 1\nb: caf\xE9 au lait\n"[..], b"a: 1\nb: caf\xC3"] {
        for error in [decode(bytes).err(), split(bytes, 64, 3).err()].map(Option::unwrap) {
            assert_eq!(
                (error.code, error.range.unwrap().start),
                (ErrorCode::Encoding, crate::Position { line: 2, column: 7 })
            );
        }
    }
}

#[test]
fn reads_every_object_of_appended_outputs() {
    let object = "apiVersion: v1\ndata:\n  kind: x\nkind: ConfigMap\nmetadata:\n  name: cN\n";
    let items = repeat("- apiVersion: v1\n  kind: Pod\n  metadata:\n    name: pN\n", "");
    let list = format!("apiVersion: v1\nitems:\n{items}kind: List\nmetadata:\n  resourceVersion: \"\"\n");
    let text = format!("{list}{list}{}{list}", repeat(object, ""));
    for whole_bytes in [150, 199, usize::MAX] {
        let count_objects = |piece: &Piece| {
            piece.objects(&Arena::new(), crate::Input::Live, ParseMode::ValuesOnly).unwrap().documents.len()
        };
        assert_eq!(split(&text, whole_bytes, 7).unwrap().iter().map(count_objects).sum::<usize>(), 240);
    }
}
