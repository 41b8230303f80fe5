//! Seeded property tests: the walks against their definitions by sets of paths.

use super::{
    RemovalMode, ensure_named_fields_are_members, find_prunable_fields, merge, remove, remove_missing_fields,
    remove_unowned_fields, to_field_set,
};
use crate::fieldpath::{FieldSet, PathElement};
use crate::schema::Catalog;
use crate::syntax::one_document;
use crate::value::{Arena, to_json};
use fastrand::Rng;

/// Lists are long and short, repeat keys, and hold empty values of every sort.
fn random_pod(random: &mut Rng) -> String {
    let mut list = |most: usize, item: &dyn Fn(u8) -> String| {
        (0..random.usize(..most)).map(|_| item(random.u8(..30))).collect::<Vec<_>>().join(", ")
    };
    let source = ["value: v", "valueFrom: {}", "valueFrom: {fieldRef: {fieldPath: p}}", "valueFrom: null"];
    let env = list(40, &|n| format!("{{name: e{n}, {}}}", source[usize::from(n % 4)]));
    let ports =
        list(40, &|n| format!("{{containerPort: {}, protocol: {}}}", n / 2, ["TCP", "UDP"][usize::from(n % 2)]));
    let claims = list(3, &|n| format!("{{name: c{n}}}"));
    let (finalizers, limits) = (list(20, &|n| format!("f{n}")), list(3, &|n| format!("r{n}: '1'")));
    format!(
        "{{metadata: {{finalizers: [{finalizers}]}}, spec: {{containers: [{{name: a, args: [x], env: [{env}],
          ports: [{ports}], resources: {{claims: [{claims}], limits: {{ {limits} }} }} }}] }} }}"
    )
}

fn random_subset<'a>(
    arena: &'a Arena,
    set: FieldSet<'a>,
    keep: &mut dyn FnMut(&[PathElement]) -> bool,
) -> FieldSet<'a> {
    let mut paths = Vec::new();
    set.for_each(&mut |path| paths.extend(keep(path).then(|| FieldSet::from_path(arena, path))));
    FieldSet::union_of(arena, &paths)
}

#[test]
fn remove_missing_fields_matches_set_difference() {
    let (mut random, mut changed) = (Rng::with_seed(9), 0);
    for _ in 0..400 {
        let arena = &Arena::new();
        let ty = Catalog::default().find(arena, "v1", "Pod").unwrap().root;
        let paths = |value| ensure_named_fields_are_members(arena, ty, to_field_set(arena, ty, value));
        let whole = one_document(arena, arena.alloc_str(&random_pod(&mut random))).unwrap();
        // An item that loses its key is in no set here, though on the server it still keeps its list.
        let is_key = |path: &[PathElement]| matches!(path, [.., PathElement::Field("name" | "containerPort")]);
        let dropped = random_subset(arena, paths(whole), &mut |path| !is_key(path) && random.u8(..8) == 0);
        let rest = remove(arena, ty, whole, dropped);
        let set = random_subset(arena, paths(whole), &mut |_| random.u8(..3) > 0);
        let vanished = paths(whole).difference(arena, paths(rest));
        let sides = [
            (RemovalMode::InSet, vanished.intersection(arena, set)),
            (RemovalMode::NotInSet, vanished.difference(arena, set)),
        ];
        for (removed, paths) in sides {
            let result = remove_missing_fields(arena, ty, [whole, rest], set, removed);
            assert_eq!(to_json(result), to_json(remove(arena, ty, whole, paths)));
            changed += usize::from(result != whole);
        }
    }
    assert!(changed > 600);
}

#[test]
fn pruning_only_released_fields_matches_pruning_all_previous_fields() {
    let (mut random, mut pruned_count) = (Rng::with_seed(10), 0);
    for _ in 0..600 {
        let arena = &Arena::new();
        let ty = Catalog::default().find(arena, "v1", "Pod").unwrap().root;
        let list_paths = |value| to_field_set(arena, ty, value);
        let live = one_document(arena, arena.alloc_str(&random_pod(&mut random))).unwrap();
        let resources = ["{}", "null", "{claims: []}", "{limits: {}}", "{limits: {r1: '1'}}"][random.usize(..5)];
        let index = random.u8(..30);
        let env =
            ["", &format!("{{name: e{index}}}"), &format!("{{name: e{index}, valueFrom: {{}} }}")].map(str::to_owned);
        let text = format!(
            "{{spec: {{containers: [{{name: a, env: [{}], resources: {resources} }}] }} }}",
            env[random.usize(..3)]
        );
        let applied = one_document(arena, arena.alloc_str(&text)).unwrap();
        let (merged, claimed) = (merge(arena, ty, live, applied), list_paths(applied));
        let previous = random_subset(arena, list_paths(live).union(arena, claimed), &mut |_| random.bool());
        let owned_share = random.u8(1..6);
        let others = random_subset(arena, list_paths(live), &mut |_| random.u8(..6) < owned_share);
        let owned = ensure_named_fields_are_members(arena, ty, others.union(arena, claimed));
        let sent_before = ensure_named_fields_are_members(arena, ty, previous);
        let rest = remove(arena, ty, merged, sent_before);
        let rest = remove_missing_fields(arena, ty, [merged, rest], owned, RemovalMode::NotInSet);
        let expected = remove_missing_fields(arena, ty, [merged, rest], sent_before, RemovalMode::InSet);

        let prunable = find_prunable_fields(arena, ty, previous, claimed);
        let pruned = remove_unowned_fields(arena, ty, merged, prunable, [others, claimed]);

        assert_eq!(to_json(pruned), to_json(expected));
        pruned_count += usize::from(expected != merged);
    }
    assert!(pruned_count > 500);
}
