//! The expected values are what kubectl 1.34 sends.

use super::*;

#[test]
fn reads_scalars_as_yaml_1_1() {
    for (yaml, json) in [
        (
            "[yes, no, on, off, y, N, NO, TRUE, tRue, yEs]",
            r#"[true,false,true,false,true,false,false,true,"tRue","yEs"]"#,
        ),
        ("[0644, 0o644, 0x10, 0b11, 1_000, +1, -0, 089, -0x1F]", "[420,420,16,3,1000,1,0,89,-31]"),
        ("[1e3, 12e03, 1.0, 1., 1.10, .5, 1_0.5, -.5e-1]", "[1000,12000,1,1,1.1,0.5,10.5,-0.05]"),
        ("[1:30, =, 1e400, 1e, ., 0x, +-1, 1.2.3, 100m]", r#"["1:30","=","1e400","1e",".","0x","+-1","1.2.3","100m"]"#),
        ("[2024-01-02, 2024-01-02T03:04:05Z]", r#"["2024-01-02","2024-01-02T03:04:05Z"]"#),
        ("[~, null, Null, NULL, 'null']", r#"[null,null,null,null,"null"]"#),
        ("[!!str 1, !!float 1, !!binary aGk=, !custom 2, !!int '3', ! 4]", r#"["1",1,"hi","2",3,"4"]"#),
        ("[9007199254740993, 9223372036854775808]", "[9007199254740993,9223372036854776000]"),
        ("-9223372036854775808", "-9223372036854775808"),
        ("{80: a, 0644: b, 1.10: c, 1e3: d}", r#"{"1.1":"c","1000":"d","420":"b","80":"a"}"#),
        ("{3.14159265358979: a, 1e6: b, yes: c, on: d}", r#"{"1e+06":"b","3.1415927":"a","true":"d"}"#),
        (r#"[-f, -, {a: -}, "it\'s \\'",-]#note"#, r#"["-f","-",{"a":"-"},"it's \\'","-"]"#),
        ("|#note\n  a\u{2028}   b", "\"a\u{2028} b\\n\""),
        ("'a\u{2028}  b'", "\"a\u{2028}b\""),
        ("|\r\n  a\r\n  b", r#""a\nb\n""#),
    ] {
        assert_eq!(read(&format!("v: {yaml}")), format!(r#"{{"v":{json}}}"#));
    }
}

#[test]
fn merge_key_applies_at_its_position() {
    let anchors = "a: &a {k: 1}\nb: &b {k: 2, l: 2}\n";
    for (map, json) in [
        ("{<<: *a, k: 3}", r#"{"k":3}"#),
        ("{k: 3, <<: *a}", r#"{"k":1}"#),
        ("{<<: [*a, *b]}", r#"{"k":1,"l":2}"#),
        ("{'<<': *a}", r#"{"<<":{"k":1}}"#),
    ] {
        assert!(read(&format!("{anchors}c: {map}")).ends_with(&format!(r#""c":{json}}}"#)), "{map}");
    }
}

#[test]
fn finds_the_same_objects_in_every_container_format() {
    for text in [
        "k: 1\n---\nk: 2",
        "\u{feff}--- # one\r\nk: 1\r\n---\r\n\u{feff}k: 2\r\n\u{feff}---\n",
        "# note\rk: 1\r---\rk: 2\r",
        "---\n# Source: a\n---\nnull\n---\nk: 1\n...\n---\n{}\n---\n\n---\nk: 2\n...\nk: 3\n",
        "%YAML 1.1\n---\nk: 1\n...\n%YAML 1.1\n--- {k: 2}\n",
        "--- {k: 1}\n--- {k: 2,}",
        "Pulled: example.test/chart:1.0\nDigest: sha256:00\n---\nk: 1\n---\nk: 2\n",
        "Warning: v1 Endpoints is deprecated in v1.33+\nk: 1\n---\nk: 2",
        "    ---\n    k: 1\n    ---\n    k: 2\n",
        "\u{feff}{\"k\":1}{\n\t\"k\": 2}\n",
        "{\"k\":1}\n---\nk: 2",
        "[{\"k\":1},{\"k\":2}]",
        "- k: 1\n- k: 2\n",
        "apiVersion: v1\nitems:\n- k: 1\n- k: 2\nkind: List\n",
    ] {
        assert_eq!(read(text), "{\"k\":1}\n{\"k\":2}", "{text:?}");
    }
}

#[test]
fn distinguishes_list_kinds_and_document_markers() {
    assert_eq!(read("{apiVersion: v1, kind: PodList, items: [{k: 1}]}"), r#"{"apiVersion":"v1","k":1,"kind":"Pod"}"#);
    assert_eq!(read("{kind: List, items: []}"), "");
    assert_eq!(read("Pulled: a\nk: 1"), r#"{"Pulled":"a","k":1}"#);
    assert_eq!(read("Warning: |-\n  ---\n  a"), r#"{"Warning":"---\na"}"#);
    assert!(read("{kind: AllowList, metadata: {name: a}, items: [1]}").contains("AllowList"));
    assert_eq!(read("k: |\n  ---\n  ...\n"), r#"{"k":"---\n...\n"}"#);
}

#[test]
fn names_the_cause_and_the_line_but_never_a_value() {
    let laughs: String = (1..12).map(|n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9))).collect();
    let tower: String = (1..300).map(|n| format!("a{n}: &a{n} [*a{}]\n", n - 1)).collect();
    for (text, line, cause) in [
        ("a:\n\tb: hunter2\n", 2, "tab"),
        ("a:\n  b: 1\n\tc: hunter2\n", 3, "tab"),
        ("a: 1\nb: {{ .Values.hunter2 }}\n", 2, "template"),
        ("a: 1\nb: {{ .Release.Name }}-hunter2\n", 2, "template"),
        ("{{- if .Values.on }}\na: 1\n{{- end }}\n", 1, "template"),
        ("a:\n  b: 1\n  {{- include \"x\" . | nindent 2 }}\nc: 1\n", 3, "template"),
        ("a:\n  b: 1\n c: hunter2\n", 3, "indentation"),
        ("  a: 1\nb: hunter2\n", 2, "indentation"),
        ("a: 1\n  b: hunter2\n", 2, "indentation"),
        ("a:\n\u{a0}\u{a0}b: hunter2\n", 2, "no-break"),
        ("a\0:\0 \0b\0\n\0", 1, "UTF-16"),
        ("a: 1\nb: x\0y\nc: 2\n", 2, "not text"),
        ("a: 1\nb: \u{1b}[0mx\n", 2, "color"),
        ("a:\u{a0}hunter2\nb: 1\n", 1, "no-break"),
        ("// note\n{\n\"a\": 1}", 1, "comments"),
        ("```yaml\na: 1\n```\n", 1, "Markdown"),
        ("a: &x 1\n---\nb: *hunter2\n", 3, "anchor"),
        ("a: &x [*x]\n", 1, "inside"),
        ("a: 1\nb: .inf\n", 2, "infinity"),
        ("~: hunter2\n", 1, "key"),
        ("9223372036854775808: 1\n", 1, "key"),
        ("a: !!int hunter2\n", 1, "tag"),
        ("<<: hunter2\n", 1, "takes a map"),
        ("%YAML 1.2\n---\na: 1\n", 2, "1.1"),
        ("{\n\"a\": \"hunter2\"\n\"b\": 1}", 3, "JSON"),
        ("{\n\"a\": \"hunter2\",\n\"b\": [", 3, "unexpected end"),
        ("a: 1\n---\nhunter2\n", 3, "not a Kubernetes object"),
        ("a: 1\n---\nb: 2\n", 3, "2 objects"),
        ("# nothing\n", 1, "no object"),
        (&"[".repeat(100_000), 1, "256 levels"),
        (&format!("a: {}", "[".repeat(100_000)), 1, "256 levels"),
        (&"- ".repeat(100_000), 1, "256 levels"),
        (&format!("a0: &a0 x\n{laughs}"), 7, "aliases expand"),
        (&format!("a0: &a0 x\n{tower}"), 257, "256 levels"),
    ] {
        for detail in [ParseMode::ValuesOnly, ParseMode::WithSpans] {
            let shown = &text[..text.len().min(80)];
            let error = one_object(&Arena::new(), text, detail).err().unwrap_or_else(|| panic!("read {shown:?}"));
            assert!(error.message.contains(cause) && !error.message.contains("hunter2"), "{shown:?}: {error}");
            assert_eq!(error.range.unwrap().start.line, line, "{shown:?}: {error}");
        }
    }
}
