//! Seeded property tests: the algebra against a plain set of printed paths, and the codec's round trip.

use super::{FieldSet, PathElement, fields_v1, print_path};
use crate::syntax::parse_json;
use crate::value::{Arena, Json, Map, to_json};
use std::collections::BTreeSet;

fn random_element<'a>(arena: &'a Arena, random: &mut fastrand::Rng) -> PathElement<'a> {
    let text = ["a", "b", "", "f:x", "<é>", "q\"\\", "__proto__"][random.usize(..7)];
    let scalars = [Json::Str(text), Json::Int(random.i64(..3).max(0)), Json::Float(0.5), Json::Bool(true)];
    let scalar = &arena.alloc(scalars)[random.usize(..4)];
    match random.usize(..6) {
        0 => PathElement::Key(Map::from_sorted(arena.alloc_slice_copy(&[("name", scalar), ("port", &Json::Int(80))]))),
        1 => PathElement::Value(scalar),
        2 => PathElement::Index(random.u32(..12)),
        _ => PathElement::Field(text),
    }
}

fn random_set<'a>(arena: &'a Arena, random: &mut fastrand::Rng) -> FieldSet<'a> {
    let mut random_path = || {
        let path: Vec<PathElement> = (0..random.usize(1..4)).map(|_| random_element(arena, random)).collect();
        FieldSet::from_path(arena, &path)
    };
    let paths: Vec<FieldSet> = (0..60).map(|_| random_path()).collect();
    FieldSet::union_of(arena, &paths[..random.usize(..60)])
}

fn model(set: FieldSet<'_>) -> BTreeSet<Vec<String>> {
    let mut paths = BTreeSet::new();
    set.for_each(&mut |path| assert!(paths.insert(path.iter().map(|&element| print_path(&[element])).collect())));
    assert_eq!(paths.len(), set.count());
    paths
}

#[test]
fn set_operations_match_standard_sets() {
    let mut random = fastrand::Rng::with_seed(7);
    for _ in 0..300 {
        let arena = &Arena::new();
        let (a, b) = (random_set(arena, &mut random), random_set(arena, &mut random));
        let (left, right) = (model(a), model(b));
        assert_eq!(model(a.union(arena, b)), &left | &right);
        assert_eq!(model(a.intersection(arena, b)), &left & &right);
        assert_eq!(model(a.difference(arena, b)), &left - &right);
        let outside = left.iter().filter(|path| !right.iter().any(|top| path.starts_with(top)));
        assert_eq!(model(a.recursive_difference(arena, b)), outside.cloned().collect());
        assert_eq!(a.difference(arena, b).union(arena, a.intersection(arena, b)), a);
        a.for_each(&mut |path| assert!(a.contains(path)));
    }
}

#[test]
fn the_codec_round_trips_through_text() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..300 {
        let arena = &Arena::new();
        let set = random_set(arena, &mut random);
        let text = to_json(fields_v1::encode(arena, set));
        let decoded = fields_v1::decode(arena, parse_json(arena, &text).unwrap()).unwrap();
        assert_eq!(decoded, set);
        assert_eq!(to_json(fields_v1::encode(arena, decoded)), text);
    }
}
