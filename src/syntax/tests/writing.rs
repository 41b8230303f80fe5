use super::*;
use fastrand::Rng;

#[test]
fn formats_yaml_as_kubectl_does() {
    let yaml = r#"a2: []
a10:
- - 1
  - 0.5
- k: {}
  l: null
aB:
  folded: The quick brown fox jumps over the lazy dog, and then it does so again and
    again.
  literal: |
    one

    two
  quoted:
  - ""
  - "on"
  - "0644"
  - "2024-01-02T03:04:05Z"
  - 'a: b'
  - '*'
  - "tab\t\U0001F680"
  - it's é
"#;
    let arena = Arena::new();
    assert_eq!(to_yaml(one_document(&arena, yaml).unwrap()), yaml);
}

fn random_text<'a>(arena: &'a Arena, random: &mut Rng) -> &'a str {
    const PARTS: &str = "a|word|long-word-of-many-letters| | | |\n|\n|\t|\r|:|#|-|?|'|\"|\\|{|]|,|&|*|!|>|%|`|<<|---|...|~|no|0|1|.|e|_|é|\u{a0}|\u{85}|\u{2028}|\u{feff}|\0|🚀";
    let parts: Vec<&str> = PARTS.split('|').chain(["|"]).collect();
    let choices = random.usize(1..=parts.len());
    let length = if random.u8(..4) == 0 { random.usize(..60) } else { random.usize(..4) };
    arena.alloc_str(&(0..length).map(|_| parts[random.usize(..choices)]).collect::<String>())
}

fn random_value<'a>(arena: &'a Arena, random: &mut Rng, depth: u8) -> Value<'a> {
    match random.u8(..if depth == 0 { 7 } else { 12 }) {
        0 => [&Json::Null, &Json::Bool(true), &Json::Bool(false)][random.usize(..3)],
        1 => arena.alloc(Json::Int(random.i64(..) >> random.u8(..64))),
        2 => arena.alloc(through_json((random.f64() - 0.5) * 10f64.powi(random.i32(-30..30)))),
        3..7 => arena.alloc(Json::Str(random_text(arena, random))),
        7..9 => {
            let items: Vec<_> = (0..random.u8(..4)).map(|_| random_value(arena, random, depth - 1)).collect();
            Json::list(arena, &items)
        }
        _ => (0..random.u8(..4)).fold(Json::EMPTY_MAP, |map, _| {
            map.with(arena, random_text(arena, random), random_value(arena, random, depth - 1))
        }),
    }
}

#[test]
fn emitted_yaml_round_trips() {
    let mut random = Rng::with_seed(1);
    for _ in 0..3000 {
        let arena = Arena::new();
        let value = random_value(&arena, &mut random, 3);
        let yaml = to_yaml(value);
        invariants::check_reading(yaml.as_bytes());
        let read = documents(&arena, &yaml, ParseMode::ValuesOnly).unwrap_or_else(|error| panic!("{yaml}\n{error}"));
        let back = read.documents.first().map_or(&Json::Null, |document| document.value);
        assert!(back.strict_eq(value), "{yaml}\n{value:?}\n{back:?}");
    }
}
