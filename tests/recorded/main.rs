//! Replays writes recorded from a real API server (see `docs/accuracy.md`), so that no server is needed.
//!
//! A line of `cases/*.jsonl` is one write. One with no `live` key acts on what the line before left.

use fieldlens::{ClusterConfig, Outcome, PatchType, Schemas, WriteOptions};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const ALWAYS_ALLOCATED: [&str; 3] = ["/metadata/uid", "/metadata/resourceVersion", "/metadata/creationTimestamp"];

fn read_fixture(directory: &str, name: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded").join(directory).join(name)).unwrap()
}

fn simulate_write(case: &Value, live: &Value) -> fieldlens::Result<Outcome> {
    let crd = case["crd"].as_str().map(|name| read_fixture("crds", name));
    let version = case["kubernetesVersion"].as_str().unwrap_or("1.34").parse()?;
    let schemas =
        Schemas::load(crd.as_deref().as_slice())?.with_cluster(ClusterConfig::default().with_version(version));
    let option_names = ["manager", "userAgent", "subresource", "namespace", "now", "force"];
    let recorded_options = option_names.into_iter().filter_map(|name| Some((name, case.get(name)?.clone())));
    let options: WriteOptions = serde_json::from_value(recorded_options.collect()).unwrap();
    let (live, body) = ((!live.is_null()).then(|| live.to_string()), case["body"].to_string());
    let live = live.as_deref();
    let patch = |patch_type| fieldlens::patch(&schemas, live, &body, patch_type, &options);
    match case["patchType"].as_str().or(case["verb"].as_str()).unwrap() {
        "apply" => fieldlens::apply(&schemas, live, &body, &options),
        "kubectl-apply" => fieldlens::kubectl_apply(&schemas, live, &body, &options),
        "update" => fieldlens::update(&schemas, live, &body, &options),
        "merge" => patch(PatchType::Merge),
        "json" => patch(PatchType::Json),
        "strategic" => patch(PatchType::Strategic),
        other => panic!("unknown verb {other}"),
    }
}

fn remove_allocated(case: &Value, mut object: Value) -> Value {
    let ignored = case["ignore"].as_array().into_iter().flatten().filter_map(Value::as_str);
    for pointer in ignored.chain(ALWAYS_ALLOCATED) {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        if let Some(Value::Object(parent)) = object.pointer_mut(parent) {
            parent.remove(&key.replace("~1", "/").replace("~0", "~"));
        }
    }
    object
}

/// Only a conflict's message is the server's own. `causes` are compared by field and reason, in any order.
fn describe_refusal(code: &Value, message: &str, causes: &Value) -> Value {
    if message.starts_with("Apply failed with") {
        return json!({ "code": code, "conflict": message });
    }
    let format_cause = |cause: &Value| format!("{} {}", cause["field"], cause["reason"]);
    let causes: BTreeSet<_> = causes.as_array().into_iter().flatten().map(format_cause).collect();
    json!({ "code": code, "causes": causes })
}

fn describe_expected(case: &Value, live: &Value) -> Value {
    let expect = &case["expect"];
    let Some(object) = expect.get("object") else {
        return describe_refusal(&expect["code"], expect["message"].as_str().unwrap_or_default(), &expect["causes"]);
    };
    let object = remove_allocated(case, object.clone());
    json!({ "changed": object != remove_allocated(case, live.clone()), "object": object })
}

fn describe_actual(case: &Value, live: &Value) -> Value {
    match simulate_write(case, live) {
        Ok(Outcome::Stored { object, changed, .. }) => {
            json!({ "changed": changed, "object": remove_allocated(case, object.deserialize().unwrap()) })
        }
        Ok(Outcome::Refused { code, message, causes, .. }) => {
            let recorded_causes = case["expect"].get("causes").map(|_| causes);
            describe_refusal(&json!(code), &message, &json!(recorded_causes))
        }
        Ok(other) => panic!("unexpected outcome {other:?}"),
        Err(error) => json!({ "error": error.to_string() }),
    }
}

fn replay_file(file: &str) {
    let cases: Vec<Value> =
        read_fixture("cases", file).lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(!cases.is_empty());
    let (mut state, mut mismatches) = (&Value::Null, Vec::new());
    for case in &cases {
        let live = case.get("live").unwrap_or(state);
        let (actual, expected) = (describe_actual(case, live), describe_expected(case, live));
        if actual != expected {
            mismatches.push(format!("{}\n    actual {actual}\n  expected {expected}", case["id"]));
        }
        state = case["expect"].get("object").unwrap_or(live);
    }
    assert!(mismatches.is_empty(), "{} of {} writes differ:\n{}", mismatches.len(), cases.len(), mismatches.join("\n"));
}

#[test]
fn random_histories_end_as_on_the_server() {
    replay_file("histories.jsonl");
}

#[test]
fn mismatches_once_found_stay_fixed() {
    replay_file("regressions.jsonl");
}

#[test]
fn written_histories_end_as_on_the_server() {
    replay_file("scripts.jsonl");
}

#[test]
fn invalid_writes_have_the_causes_of_the_server() {
    replay_file("invalid.jsonl");
}
