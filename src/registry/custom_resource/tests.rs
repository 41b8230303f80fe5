//! tests/live/custom-resources.test.mjs compares the same behavior with a real server.

use crate::validation::ErrorType::{self, Duplicate, Forbidden, Invalid, NotSupported, Required, TooLong, TypeInvalid};
use crate::{CaveatCode, ClusterConfig, Outcome, Schemas, WriteOptions, update};

/// A kind with the served version v1 and the unserved version v2. `spec` holds the keywords of its `spec`.
fn load_schemas(spec: &str) -> Schemas {
    let schema = format!("{{openAPIV3Schema: {{type: object, properties: {{spec: {{type: object, {spec} }} }} }} }}");
    let crd = format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {{group: a.test, names: {{kind: A}},
          versions: [{{name: v1, served: true, storage: true, schema: {schema} }}, {{name: v2, served: false, schema: {schema} }}] }} }}"
    );
    Schemas::load(&[&crd]).unwrap()
}

fn format_object(version: &str, spec: &str) -> String {
    format!("{{apiVersion: a.test/{version}, kind: A, metadata: {{name: a, namespace: a}}, spec: {spec} }}")
}

fn put(schemas: &Schemas, old: Option<String>, new: &str) -> Outcome {
    let options = WriteOptions { manager: Some("test".into()), ..WriteOptions::default() };
    update(schemas, old.as_deref(), new, &options).unwrap()
}

fn put_spec(schema: &str, old: Option<&str>, new: &str) -> Outcome {
    put(&load_schemas(schema), old.map(|old| format_object("v1", old)), &format_object("v1", new))
}

#[track_caller]
fn assert_causes(schema: &str, old: Option<&str>, new: &str, expected: &[(&str, ErrorType)]) {
    let causes = match put_spec(schema, old, new) {
        Outcome::Refused { causes, .. } => causes,
        Outcome::Stored { .. } => Vec::new(),
    };
    assert_eq!(Vec::from_iter(causes.iter().map(|cause| (cause.field.as_str(), cause.reason))), expected);
}

fn get_stored_spec(schema: &str, new: &str) -> String {
    let Outcome::Stored { object, .. } = put_spec(schema, None, new) else { panic!("{new} is refused") };
    object.deserialize::<serde_json::Value>().unwrap()["spec"].to_string()
}

#[test]
fn schemas_are_send_and_sync() {
    let schemas = load_schemas("x-kubernetes-validations: [{rule: 'false'}]");
    let create = || put(&schemas, None, &format_object("v1", "{}"));
    let outcomes =
        std::thread::scope(|scope| [scope.spawn(create), scope.spawn(create)].map(|thread| thread.join().unwrap()));
    assert!(outcomes.iter().all(|outcome| matches!(outcome, Outcome::Refused { code: 422, .. })));
    std::thread::spawn(move || drop(schemas)).join().unwrap();
}

#[test]
fn prunes_unknown_fields_and_applies_defaults() {
    let schema =
        "properties: {a: {type: string}, b: {type: integer, default: 1}, c: {type: string, nullable: true, default: c},
        d: {type: object, default: {}, properties: {e: {type: boolean, default: true}}},
        open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {closed: {type: object}}}}";
    assert_eq!(
        get_stored_spec(schema, "{a: null, b: null, c: null, z: 1, open: {z: null, closed: {z: 1}}}"),
        r#"{"b":1,"c":null,"d":{"e":true},"open":{"closed":{},"z":null}}"#
    );
}

#[test]
fn rejects_exponential_defaults() {
    let default = "{},".repeat(20);
    let nest = |inner, _| {
        format!("properties: {{l: {{type: array, default: [{default}], items: {{type: object, {inner} }} }} }}")
    };
    assert_causes(&(0..12).fold("properties: {}".to_owned(), nest), None, "{}", &[("", TooLong)]);
}

#[test]
fn unserved_and_missing_versions_are_not_found() {
    for version in ["v2", "v3"] {
        let outcome = put(&load_schemas("properties: {}"), None, &format_object(version, "{}"));
        assert!(matches!(outcome, Outcome::Refused { code: 404, .. }), "{version}");
    }
}

#[test]
fn keywords_report_field_and_reason() {
    let schema = "required: [r], properties: {e: {type: integer, enum: [1, 2]}, f: {type: string, format: uuid},
        m: {type: object, additionalProperties: {type: string, pattern: '^a'}}, s: {type: string, maxLength: 1, pattern: '^a'}}";
    assert_causes(
        schema,
        None,
        "{e: 3, f: x, m: {k: b}, s: bb}",
        &[
            ("spec.r", Required),
            ("spec.e", NotSupported),
            ("spec.f", TypeInvalid),
            ("spec.m.k", Invalid),
            ("spec.s", TooLong),
        ],
    );
}

#[test]
fn int32_range_is_checked_only_in_releases_that_check_it() {
    let schemas = load_schemas("properties: {a: {type: integer, format: int32}}");
    let is_accepted = |schemas: &Schemas| {
        matches!(put(schemas, None, &format_object("v1", "{a: 2147483648}")), Outcome::Stored { .. })
    };
    let in_release =
        |version: &str| schemas.with_cluster(ClusterConfig::default().with_version(version.parse().unwrap()));
    assert_eq!([&schemas, &in_release("1.35"), &in_release("1.36")].map(is_accepted), [true, true, false]);
}

#[test]
fn one_of_requires_exactly_one_branch() {
    let schema = "oneOf: [{required: [a]}, {required: [b]}], properties: {a: {type: string}, b: {type: string}}";
    assert_causes(schema, None, "{b: b}", &[]);
    assert_causes(schema, None, "{a: a, b: b}", &[("<nil>", Invalid)]);
    assert_causes(schema, None, "{}", &[("<nil>", Invalid), ("spec.a", Required)]);
}

#[test]
fn validation_ratchets_unchanged_fields() {
    let schema = "properties: {l: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k],
        items: {type: object, required: [k, r], properties: {k: {type: string}, r: {type: integer, maximum: 5}, o: {type: integer}}}}}";
    let old = Some("{l: [{k: a}, {k: b, r: 9}]}");
    assert_causes(schema, old, "{l: [{k: b, r: 9, o: 1}, {k: a}]}", &[]);
    assert_causes(
        schema,
        old,
        "{l: [{k: a, o: 1}, {k: b, r: 8}]}",
        &[("spec.l[0].r", Required), ("spec.l[1].r", Invalid)],
    );

    let duplicates = "{l: [{k: a, r: 1}, {k: a, r: 2}, {k: a, r: 3}]}";
    assert_causes(schema, old, duplicates, &[("spec.l[1]", Duplicate)]);
    assert_causes(schema, Some("{l: [{k: z, r: 1}, {k: z, r: 1}]}"), duplicates, &[]);
}

#[test]
fn embedded_resources_do_not_ratchet() {
    let schema = "properties: {e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}";
    let untyped = "{e: {apiVersion: v1}}";
    assert_causes(schema, Some(untyped), untyped, &[("spec.e.kind", Required)]);
    assert_eq!(
        get_stored_spec(schema, "{e: {apiVersion: v1, kind: A, metadata: {labels: {}, name: a, z: 1}}}"),
        r#"{"e":{"apiVersion":"v1","kind":"A","metadata":{"name":"a"}}}"#
    );
}

#[test]
fn rules_set_reason_path_and_message() {
    let schema = r#"properties: {n: {type: integer}, a.b: {type: integer}}, x-kubernetes-validations: [
        {rule: self.n < 3, reason: FieldValueForbidden, fieldPath: "['a.b']", messageExpression: "'n is ' + string(self.n)"}]"#
        .replace("{n:", "{'n':");
    let Outcome::Refused { causes, .. } = put_spec(&schema, None, "{'n': 3}") else { panic!("expected a refusal") };
    assert_eq!(
        (causes[0].field.as_str(), causes[0].reason, causes[0].message.as_str()),
        ("spec.a.b", Forbidden, "n is 3")
    );
}

#[test]
fn only_rules_without_old_self_ratchet() {
    let create_schema = |rule| format!("properties: {{a: {{type: integer, x-kubernetes-validations: [{rule}] }} }}");
    let violation = [("spec.a", Invalid)];

    let plain = create_schema("{rule: self < 3}");
    assert_causes(&plain, Some("{a: 5}"), "{a: 5}", &[]);
    assert_causes(&plain, Some("{a: 5}"), "{a: 4}", &violation);

    let transition = create_schema("{rule: self > oldSelf}");
    assert_causes(&transition, None, "{a: 5}", &[]);
    assert_causes(&transition, Some("{a: 5}"), "{a: 5}", &violation);

    let optional = create_schema("{rule: self > oldSelf.orValue(9), optionalOldSelf: true}");
    assert_causes(&optional, None, "{a: 5}", &violation);
    assert_causes(&optional, Some("{a: 4}"), "{a: 5}", &[]);
}

#[test]
fn unsupported_rules_and_patterns_are_caveats() {
    let schema = r"x-kubernetes-validations: [{rule: futureFunction(self)}],
        properties: {a: {type: string, not: {pattern: '\p{Greek}'}}}";
    let Outcome::Stored { caveats, .. } = put_spec(schema, None, "{a: a}") else { panic!("expected success") };
    let unchecked = Vec::from_iter(caveats.iter().filter(|caveat| caveat.code == CaveatCode::UncheckedRule));
    assert!(
        matches!(unchecked[..], [pattern, rule] if pattern.message.contains("Greek") && rule.message.contains("futureFunction(self)"))
    );
}
