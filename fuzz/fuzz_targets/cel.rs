#![no_main]

use fieldlens::{CaveatCode, Outcome, Schemas, WriteOptions};
use serde_json::json;

const OBJECT: &str = r#"{"apiVersion": "a.test/v1", "kind": "A", "metadata": {"name": "a", "namespace": "a"}, "spec": {
    "name": "wéb", "count": 3, "port": "http", "timeout": "1h", "since": "2024-02-29T10:00:00+01:00",
    "set": ["a", "b"], "labels": {"a": "x"}, "ports": [{"name": "a", "number": 80}]}}"#;

/// Returns true if `rule` is evaluated on an update of [`OBJECT`], and holds.
fn is_satisfied(rule: &str) -> bool {
    let (text, integer) = (json!({"type": "string"}), json!({"type": "integer"}));
    let port = json!({"type": "object", "properties": {"name": text, "number": integer}});
    let spec = json!({
        "type": "object",
        "properties": {
            "name": text,
            "count": integer,
            "port": {"x-kubernetes-int-or-string": true},
            "timeout": {"type": "string", "format": "duration"},
            "since": {"type": "string", "format": "date-time"},
            "set": {"type": "array", "items": text, "x-kubernetes-list-type": "set"},
            "labels": {"type": "object", "additionalProperties": text},
            "ports": {"type": "array", "items": port, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]},
        },
        "x-kubernetes-validations": [{"rule": rule, "messageExpression": rule}],
    });
    let version =
        json!({"name": "v1", "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}});
    let definition = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {"group": "a.test", "names": {"kind": "A"}, "versions": [version]},
    });
    let Ok(schemas) = Schemas::load(&[&definition.to_string()]) else { return false };
    // The old object differs, so that a failed rule is not ratcheted.
    let old = OBJECT.replace("wéb", "old");
    match fieldlens::update(&schemas, Some(&old), OBJECT, &WriteOptions::default()).expect("the object is readable") {
        Outcome::Stored { caveats, .. } => caveats.iter().all(|caveat| caveat.code != CaveatCode::UncheckedRule),
        _ => false,
    }
}

libfuzzer_sys::fuzz_target!(|rule: &str| {
    assert!(!(is_satisfied(rule) && is_satisfied(&format!("!({rule}\n)"))), "a rule and its negation both hold");
});
