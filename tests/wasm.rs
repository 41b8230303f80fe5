//! The engine where it ships: on a 32-bit target, with a fixed stack, and with no unwinding.
#![cfg(target_arch = "wasm32")]

use fieldlens::{ErrorCode, Outcome, Schemas, WriteOptions, apply, ownership};
use wasm_bindgen_test::wasm_bindgen_test;

fn apply_as(manager: &str, live: Option<&str>, manifest: &str) -> fieldlens::Result<Outcome> {
    apply(&Schemas::default(), live, manifest, &WriteOptions::new(manager))
}

fn unwrap_stored(outcome: fieldlens::Result<Outcome>) -> String {
    match outcome.unwrap() {
        Outcome::Stored { object, .. } => object.as_json().to_owned(),
        other => panic!("{other:?}"),
    }
}

fn create_widget(spec: &str) -> String {
    format!(r#"{{"apiVersion":"example.com/v1","kind":"Widget","metadata":{{"name":"w"}},"spec":{spec}}}"#)
}

#[wasm_bindgen_test]
fn keeps_int64_and_finds_a_conflict() {
    let live = unwrap_stored(apply_as("first", None, &create_widget(r#"{"size":9007199254740993}"#)));
    assert!(live.contains("9007199254740993"));
    let Ok(Outcome::Refused { code, message, .. }) =
        apply_as("second", Some(&live), &create_widget(r#"{"size":9007199254740992}"#))
    else {
        panic!("the apply succeeded");
    };
    assert_eq!((code, &*message), (409, r#"Apply failed with 1 conflict: conflict with "first": .spec.size"#));
}

#[wasm_bindgen_test]
fn the_deepest_input_fits_the_stack_and_a_deeper_one_is_refused() {
    let nested = |depth: usize| create_widget(&format!("{}1{}", r#"{"a":"#.repeat(depth), "}".repeat(depth)));
    let live = unwrap_stored(apply_as("first", None, &nested(245)));
    let owned =
        ownership(&Schemas::default(), &live).unwrap().fields.into_iter().rfind(|field| !field.owners.is_empty());
    assert_eq!(owned.unwrap().segments.len(), 246);
    assert!(unwrap_stored(apply_as("first", Some(&live), &nested(244))).len() < live.len());
    assert_eq!(apply_as("first", None, &nested(100_000)).unwrap_err().code, ErrorCode::Limit);
}
