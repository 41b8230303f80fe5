//! The expected results are a 1.34 server's.

use super::*;
use crate::schema::Catalog;
use crate::syntax::one_document;
use crate::value::to_json;

/// Each case is a patch and the patched Pod, or the status of the error.
fn assert_patch_results(patch_type: PatchType, live: &str, cases: &[(&str, &str)]) {
    let arena = Arena::new();
    let read = |text: &str| one_document(&arena, arena.alloc_str(text)).unwrap();
    let kind = Catalog::default().find(&arena, "v1", "Pod").unwrap();
    for (patch, expected) in cases {
        let result = apply(&arena, kind, patch_type, read(live), read(patch));
        let result = result.unwrap_or_else(|error| Json::int(&arena, error.code.into()));
        assert_eq!(to_json(result), to_json(read(expected)), "{patch}");
    }
}

#[test]
fn applies_merge_patch() {
    let cases = [
        ("{a: {b: null, d: {e: null}}}", "{a: {c: 2, d: {}}, l: [1]}"),
        ("{l: [{k: null}, null]}", "{a: {b: 1, c: 2}, l: [{}, null]}"),
        ("[1]", "400"),
    ];
    assert_patch_results(PatchType::Merge, "{a: {b: 1, c: 2}, l: [1]}", &cases);
}

#[test]
fn applies_json_patch() {
    let repeat = |operation: &str, times| format!("[{}]", format!("{operation},").repeat(times));
    let doubling = repeat("{op: copy, from: /l, path: /l/-}", 40);
    let sinking = "{op: add, path: /x, value: {}}, {op: move, from: /l, path: /x/l}, {op: move, from: /x, path: /l}";
    let cases = [
        ("[{op: add, path: /l/-, value: 3}, {op: add, path: /l/0, value: 0}]", "{a/b: 1, l: [0, 1, 2, 3]}"),
        ("[{op: remove, path: /l/-1}, {op: replace, path: /new, value: 2}]", "{a/b: 1, l: [1], new: 2}"),
        ("[{op: move, from: /a~1b, path: /l/1}, {op: copy, from: /l, path: /m}]", "{l: [1, 1, 2], m: [1, 1, 2]}"),
        ("[{op: test, path: /none, value: null}, {op: test, path: /l, value: [1, 2]}]", "{a/b: 1, l: [1, 2]}"),
        ("[{op: test, path: /l/0, value: 2}]", "422"),
        ("[{op: remove, path: /none}]", "422"),
        ("[{op: add, path: /none/a, value: 1}]", "422"),
        ("[{op: add, path: /l/3, value: 1}]", "422"),
        ("[{op: move, from: /l, path: /l/0}]", "422"),
        ("{op: remove, path: /l}", "400"),
        (&doubling, "422"),
        (&repeat(sinking, 3000), "422"),
        (&repeat("{}", 10_001), "413"),
    ];
    assert_patch_results(PatchType::Json, "{a/b: 1, l: [1, 2]}", &cases);
}

#[test]
fn strategic_patch_merges_keyed_list() {
    // A capital letter stands for the item of that name.
    let volumes = |text: &str| match text.parse::<u16>() {
        Ok(_) => text.to_owned(),
        Err(_) => {
            let named = |word: &str| {
                if word.len() == 1 && "ABCN".contains(word) { format!("{{name: '{word}'}}") } else { word.into() }
            };
            format!("spec: {{ {} }}", text.split(' ').map(named).collect::<Vec<_>>().join(" "))
        }
    };
    let cases = [
        ("volumes: [ N ]", "volumes: [ N , A , B , C ]"),
        ("volumes: [ C , N , A ]", "volumes: [ B , C , N , A ]"),
        ("volumes: [ {name: B, $patch: delete} ]", "volumes: [ A , C ]"),
        ("volumes: [ N , {$patch: replace} ]", "volumes: [ N ]"),
        ("$setElementOrder/volumes: [ C , A ]", "volumes: [ B , C , A ]"),
        ("$setElementOrder/volumes: [ A , N ], volumes: [ N ]", "volumes: [ A , N , B , C ]"),
        ("$setElementOrder/volumes: [ A , N ], volumes: [ N , {name: B, $patch: delete} ]", "volumes: [ A , C , N ]"),
        ("$setElementOrder/volumes: [ A , N ], volumes: [ N , A ]", "500"),
        ("volumes: [ {emptyDir: {}} ]", "500"),
    ]
    .map(|(patch, expected)| (volumes(patch), volumes(expected)));
    let cases: Vec<(&str, &str)> = cases.iter().map(|(patch, expected)| (&**patch, &**expected)).collect();
    assert_patch_results(PatchType::Strategic, &volumes("volumes: [ A , B , C ]"), &cases);
}

#[test]
fn strategic_patch_merges_maps_and_scalars() {
    let cases = [
        ("metadata: {finalizers: [c, a]}", "metadata: {finalizers: [c, a, b], labels: {k: v}}"),
        ("metadata: {$deleteFromPrimitiveList/finalizers: [a]}", "metadata: {finalizers: [b], labels: {k: v}}"),
        ("metadata: {$retainKeys: [labels], labels: {l: w}}", "metadata: {labels: {k: v, l: w}}"),
        ("metadata: {$retainKeys: [name], labels: {l: w}}", "400"),
        ("metadata: {finalizers: null, labels: {$patch: replace, l: w}}", "metadata: {labels: {l: w}}"),
        ("metadata: {$patch: delete}\nspec: {$patch: replace, a: 1}", "metadata: {}"),
        ("metadata: {$patch: merge}", "500"),
    ];
    assert_patch_results(PatchType::Strategic, "metadata: {finalizers: [a, b], labels: {k: v}}", &cases);
}

#[test]
fn strategic_patch_rejects_live_item_without_merge_key_unless_list_is_replaced() {
    let cases = [
        ("spec: {imagePullSecrets: [{name: a}]}", "500"),
        ("spec: {$deleteFromPrimitiveList/imagePullSecrets: [{name: a}]}", "500"),
        ("spec: {imagePullSecrets: [{name: a}, {$patch: replace}]}", "spec: {imagePullSecrets: [{name: a}]}"),
    ];
    assert_patch_results(PatchType::Strategic, "spec: {imagePullSecrets: [{}]}", &cases);
}
