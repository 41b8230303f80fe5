use super::*;

/// The text of the value at a path of keys and indexes.
fn text_at<'a>(text: &'a str, path: &str) -> &'a str {
    let arena = Arena::new();
    let root = one_object(&arena, text, ParseMode::WithSpans).unwrap();
    let found = path.split('.').fold(root, |at, key| key.parse().map_or(at.get(key), |index| at.child(index)).unwrap());
    found.span().unwrap().of(text)
}

#[test]
fn spans_cover_exactly_their_values() {
    let text = "# top\nmap:  # why\n  é: 'x'   # note\n  none:  # gone\n\n# next\nlist: &l # a - b\n- a   \n-\n# c\n- - b\n  -  k: 1\n\n\
        block: |  # head\n  one\n  two \n\n # tail\nkept: |+\n  one\n\nvoid: >-\n\nflow: {a: [1, b: 2 ] , c }  # end\n\
        alias: *l\nbase: &b {k: 1}\nmerged:\n  <<: *b\ntagged: !!null  # no\nquoted: \"a\n  b\"  # c\nlast: |\n  end";
    for text in [text.to_owned(), text.replace('\n', "\r\n"), format!("\u{feff}---\n{text}")] {
        invariants::check_reading(text.replace("*", "").as_bytes());
        for (path, expected) in [
            ("map", "map:  # why\n  é: 'x'   # note\n  none:"),
            ("map.é", "é: 'x'"),
            ("list", "list: &l # a - b\n- a   \n-\n# c\n- - b\n  -  k: 1"),
            ("list.0", "a"),
            ("list.1", ""),
            ("list.2", "- b\n  -  k: 1"),
            ("list.2.1", "k: 1"),
            ("block", "block: |  # head\n  one\n  two "),
            ("kept", "kept: |+\n  one\n"),
            ("void", "void: >-"),
            ("flow", "flow: {a: [1, b: 2 ] , c }"),
            ("flow.a", "a: [1, b: 2 ]"),
            ("flow.a.1", "b: 2"),
            ("alias", "alias: *l"),
            ("alias.2.1.k", "*l"),
            ("merged", "merged:\n  <<: *b"),
            ("merged.k", "*b"),
            ("tagged", "tagged: !!null"),
            ("quoted", "quoted: \"a\n  b\""),
            ("last", "last: |\n  end"),
        ] {
            assert_eq!(text_at(&text, path).replace("\r\n", "\n"), expected, "{path}");
        }
    }
    assert_eq!(text_at("{apiVersion: v1, kind: PodList, items: [{b: 1, spec: 2}]}", "spec"), "spec: 2");
}

#[test]
fn parse_warnings_have_correct_spans() {
    let text =
        "a: &a {k: 1}\nb: {<<: *a, k: 2}\nc: {k: 2, <<: *a}\nb: 3\non: 1\n...\nlost: 1\n---\n{\"j\": 1, \"j\": 2,}";
    let arena = Arena::new();
    let warnings = documents(&arena, text, ParseMode::WithSpans).unwrap().warnings;
    let lines = crate::source::LineIndex::new(text);
    let found: Vec<_> = warnings.iter().map(|it| (lines.position(it.span.start).line, it.span.of(text))).collect();
    assert_eq!(found, [(3, "*a"), (4, "b"), (5, "on"), (7, "lost: 1"), (9, "\"j\"")]);
}

#[test]
fn an_empty_first_child_does_not_take_its_parents_tag() {
    for text in ["!a\n!b : !c", "&a\n!b :", "k: !a {!b : 1}", "k: !a [!b ]", "k: !a\n- !b"] {
        invariants::check_reading(text.as_bytes());
    }
}

#[test]
fn the_last_of_a_repeated_key_wins_in_a_map_of_any_size() {
    let mut random = fastrand::Rng::with_seed(5);
    for size in [5, 60, 70, 900] {
        let entries: Vec<_> = (0..size).map(|at| (format!("a-long-key-{}", random.usize(..size)), at)).collect();
        let members: Vec<_> = entries.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
        let text = format!("{{{}}}", members.join(","));
        let expected: std::collections::BTreeMap<_, _> = entries.into_iter().collect();
        for detail in [ParseMode::ValuesOnly, ParseMode::WithSpans] {
            let arena = Arena::new();
            let value = one_object(&arena, &text, detail).unwrap().value;
            assert_eq!(crate::value::to_json(value), serde_json::to_string(&expected).unwrap());
        }
        for (key, value) in expected.iter().take(5) {
            assert_eq!(text_at(&text, key), format!("\"{key}\":{value}"));
        }
    }
}
