//! Validates an `openAPIV3Schema`: that it is structural, its Kubernetes extensions, its rules and its defaults.

use super::extensions::{validate_list_and_map_types, validate_rules};
use crate::formats::has_invalid_re2_syntax;
use crate::registry::custom_resource::validate_default;
use crate::schema::Structural;
use crate::scheme::RequestContext;
use crate::validation::prelude::{ErrorList, Json, NotSupported, Step, Value};
use crate::value::literal;
use std::cell::LazyCell;

const EMBEDDED_RESOURCE: &str = "x-kubernetes-embedded-resource";
const LIST_TYPE: &str = "x-kubernetes-list-type";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const PRESERVE_UNKNOWN_FIELDS: &str = "x-kubernetes-preserve-unknown-fields";

const TYPES: [&str; 6] = ["array", "boolean", "integer", "number", "object", "string"];
const UNSUPPORTED_KEYWORDS: [&str; 7] =
    ["$ref", "additionalItems", "definitions", "dependencies", "id", "patternProperties", "uniqueItems"];
/// The keywords that are not allowed inside `allOf`, `anyOf`, `oneOf` and `not`.
const STRUCTURAL_KEYWORDS: [&str; 13] = [
    "additionalProperties",
    "default",
    "description",
    "nullable",
    "title",
    "type",
    EMBEDDED_RESOURCE,
    INT_OR_STRING,
    "x-kubernetes-list-map-keys",
    LIST_TYPE,
    "x-kubernetes-map-type",
    PRESERVE_UNKNOWN_FIELDS,
    "x-kubernetes-validations",
];
/// The keywords that are not allowed at the root of a version with the status subresource.
const STATUS_ROOT_KEYWORDS: [&str; 10] = [
    "additionalProperties",
    "allOf",
    "anyOf",
    "default",
    "enum",
    "maxProperties",
    "minProperties",
    "not",
    "oneOf",
    EMBEDDED_RESOURCE,
];
/// The one `anyOf` whose branches may have a type.
const INTEGER_OR_STRING_BRANCHES: Value = literal!([{ "type": "integer" }, { "type": "string" }]);

/// What the ancestors of a node imply for it.
#[derive(Clone, Copy, Default)]
struct Position {
    is_root: bool,
    /// Whether the node is, or is below, the `apiVersion`, `kind` or `metadata` of the root.
    is_in_root_metadata: bool,
    /// Whether the node is below a list whose items have no keys, where transition rules cannot apply.
    is_uncorrelatable: bool,
}

/// `old` is the stored schema, or null. An error in a part that equals it would be exempt, so such parts are skipped.
pub fn validate_root_schema<'a>(
    context: &RequestContext<'a, '_>,
    root: Value<'a>,
    old: Value<'a>,
    has_status: bool,
    errors: &mut ErrorList<'a>,
) {
    if has_status && let Some(keyword) = STATUS_ROOT_KEYWORDS.into_iter().find(|keyword| is_set(root, keyword)) {
        errors.invalid(
            Step::UnprintedField(keyword),
            "is not allowed at the root of a version with the status subresource",
        );
    }
    for keyword in ["nullable", "additionalProperties"].into_iter().filter(|keyword| is_set(root, keyword)) {
        errors.forbidden(keyword, "is not allowed at the root");
    }
    if !matches!(root.field("type").text(), "" | "object") {
        errors.invalid("type", "must be object at the root");
    }
    validate_root_metadata(root.at("properties.metadata"), errors);
    validate_branch_properties(root, root, errors);

    let error_count = errors.len();
    let compiled = LazyCell::new(|| Structural::compile(context.arena, root));
    let position = Position { is_root: true, ..Position::default() };
    let has_changed_defaults = validate_node(context, [root, old], &|| *compiled, position, errors);
    if has_changed_defaults && errors.len() == error_count {
        validate_defaults(context, *compiled, errors);
    }
}

/// A false flag and an empty list or map mean the same as an absent keyword.
fn is_set(schema: Value<'_>, keyword: &str) -> bool {
    match schema.field(keyword) {
        Json::Null => false,
        _ if matches!(keyword, "additionalItems" | "default" | "not") => true,
        Json::Bool(false) | Json::Str("") | Json::List([]) => false,
        Json::Map(map) => !map.entries().is_empty() || keyword == "additionalProperties",
        _ => true,
    }
}

fn validate_root_metadata<'a>(metadata: Value<'a>, errors: &mut ErrorList<'a>) {
    let is_extra_keyword = |&(keyword, _): &(&str, _)| {
        !matches!(keyword, "default" | "example" | "externalDocs" | "properties" | "type") && is_set(metadata, keyword)
    };
    let is_extra_property = |&(name, _): &(&str, _)| !matches!(name, "generateName" | "name");
    if metadata.entries().iter().any(is_extra_keyword)
        || metadata.field("properties").entries().iter().any(is_extra_property)
    {
        errors.forbidden(("properties", Step::Key("metadata")), "can restrict only name and generateName");
    }
}

/// Returns whether a node that differs from `old` has a default. Only a node with rules calls `compile`.
fn validate_node<'a>(
    context: &RequestContext<'a, '_>,
    [schema, old]: [Value<'a>; 2],
    compile: &dyn Fn() -> &'a Structural<'a>,
    position: Position,
    errors: &mut ErrorList<'a>,
) -> bool {
    if schema == old {
        return false;
    }
    validate_type(schema, position, errors);
    validate_keywords(schema, errors);
    validate_branches(schema, true, errors);
    validate_list_and_map_types(schema, errors);
    if is_set(schema, "x-kubernetes-validations") {
        validate_rules(context.arena, schema, compile(), position.is_uncorrelatable, errors);
    }
    let mut has_defaults = is_set(schema, "default");
    if position.is_in_root_metadata && has_defaults {
        errors.forbidden("default", "is not allowed in the apiVersion, kind or metadata of the root");
    }

    // These keywords change what is valid in the descendants.
    let is_comparable = [LIST_TYPE, EMBEDDED_RESOURCE].iter().all(|it| schema.field(it) == old.field(it));
    let old = if is_comparable { old } else { &Json::Null };
    let child_position = Position { is_root: false, ..position };
    let mut validate_child =
        |path: &[Step<'a>], pair: [Value<'a>; 2], compile: &dyn Fn() -> Option<&'a Structural<'a>>, position| {
            if pair[0].is_map() {
                errors.within(path, |errors| {
                    has_defaults |=
                        validate_node(context, pair, &|| compile().unwrap_or(Structural::OPEN), position, errors);
                });
            }
        };
    for &(name, child) in schema.field("properties").entries() {
        let is_in_root_metadata =
            position.is_in_root_metadata || (position.is_root && matches!(name, "apiVersion" | "kind" | "metadata"));
        let path = [Step::Field("properties"), Step::Key(name)];
        let pair = [child, old.field("properties").field(name)];
        validate_child(
            &path,
            pair,
            &|| compile().get_property(name),
            Position { is_in_root_metadata, ..child_position },
        );
    }
    let get_pair = |keyword| [schema.field(keyword), old.field(keyword)];
    let path = [Step::Field("additionalProperties")];
    validate_child(&path, get_pair("additionalProperties"), &|| compile().additional_properties, child_position);
    let is_uncorrelatable = position.is_uncorrelatable || schema.field(LIST_TYPE).text() != "map";
    validate_child(
        &[Step::Field("items")],
        get_pair("items"),
        &|| compile().items,
        Position { is_uncorrelatable, ..child_position },
    );
    has_defaults
}

fn validate_type<'a>(schema: Value<'a>, position: Position, errors: &mut ErrorList<'a>) {
    let [is_embedded, is_int_or_string, is_preserving] =
        [EMBEDDED_RESOURCE, INT_OR_STRING, PRESERVE_UNKNOWN_FIELDS].map(|keyword| is_set(schema, keyword));
    match schema.field("type").text() {
        "" if is_embedded || !(is_int_or_string || is_preserving) => {
            _ = errors.required("type", "is required in a structural schema")
        }
        "" | "object" => {}
        name if !TYPES.contains(&name) => {
            _ = errors.add(NotSupported, "type", format!("must be one of {}", TYPES.join(", ")))
        }
        _ if is_embedded => _ = errors.invalid("type", "must be object for an embedded resource"),
        "array" if schema.field("items").is_null() => _ = errors.required("items", "is required for an array"),
        _ => {}
    }
    for keyword in [EMBEDDED_RESOURCE, PRESERVE_UNKNOWN_FIELDS]
        .into_iter()
        .filter(|keyword| is_int_or_string && is_set(schema, keyword))
    {
        errors.invalid(keyword, format!("cannot be combined with {INT_OR_STRING}"));
    }
    if is_embedded && !schema.field("additionalProperties").is_null() {
        errors.forbidden("additionalProperties", "is not allowed in an embedded resource");
    }
    if is_embedded && !is_preserving && !is_set(schema, "properties") {
        errors.required("properties", format!("is required in an embedded resource without {PRESERVE_UNKNOWN_FIELDS}"));
    }
    if is_embedded || position.is_root {
        for (name, expected) in [("apiVersion", "string"), ("kind", "string"), ("metadata", "object")] {
            if schema.field("properties").get(name).is_some_and(|property| property.field("type").text() != expected) {
                errors.invalid(("properties", Step::Key(name), "type"), format!("must be {expected}"));
            }
        }
    }
}

/// Validates what applies to every node, also inside a branch.
fn validate_keywords<'a>(schema: Value<'a>, errors: &mut ErrorList<'a>) {
    for keyword in UNSUPPORTED_KEYWORDS.into_iter().filter(|keyword| is_set(schema, keyword)) {
        errors.forbidden(keyword, "is not supported in a CRD");
    }
    if !schema.field("items").items().is_empty() {
        errors.forbidden("items", "must be a schema, not a list of schemas");
    }
    if is_set(schema, "properties") && !matches!(schema.field("additionalProperties"), Json::Null | Json::Bool(true)) {
        errors.forbidden("additionalProperties", "cannot be combined with properties");
    }
    if matches!(schema.field(PRESERVE_UNKNOWN_FIELDS), Json::Bool(false)) {
        errors.invalid(PRESERVE_UNKNOWN_FIELDS, "must be true or absent");
    }
    if has_invalid_re2_syntax(schema.field("pattern").text()) {
        errors.invalid("pattern", "must be a valid RE2 regular expression, which has no lookaround");
    }
}

/// Returns the branches of `allOf`, `anyOf`, `oneOf` and `not`, each with its keyword and index.
fn iterate_branches<'a>(schema: Value<'a>) -> impl Iterator<Item = (&'a str, Option<usize>, Value<'a>)> {
    let list = move |keyword| {
        schema.field(keyword).items().iter().enumerate().map(move |(index, &branch)| (keyword, Some(index), branch))
    };
    ["allOf", "anyOf", "oneOf"].into_iter().flat_map(list).chain(schema.get("not").map(|branch| ("not", None, branch)))
}

/// `allows_int_or_string` admits [`INTEGER_OR_STRING_BRANCHES`] here, and in the first branch of `allOf`.
fn validate_branches<'a>(schema: Value<'a>, allows_int_or_string: bool, errors: &mut ErrorList<'a>) {
    let is_int_or_string = allows_int_or_string && schema.field("anyOf") == INTEGER_OR_STRING_BRANCHES;
    for (keyword, index, branch) in
        iterate_branches(schema).filter(|&(keyword, ..)| keyword != "anyOf" || !is_int_or_string)
    {
        let allows_int_or_string = allows_int_or_string && (keyword, index) == ("allOf", Some(0));
        errors.within((keyword, index.map(Step::Index).as_slice()), |errors| {
            validate_branch(branch, allows_int_or_string, errors)
        });
    }
}

fn validate_branch<'a>(branch: Value<'a>, allows_int_or_string: bool, errors: &mut ErrorList<'a>) {
    validate_keywords(branch, errors);
    validate_branches(branch, allows_int_or_string, errors);
    for keyword in STRUCTURAL_KEYWORDS.into_iter().filter(|keyword| is_set(branch, keyword)) {
        errors.forbidden(keyword, "is not allowed inside allOf, anyOf, oneOf or not");
    }
    for &(name, child) in branch.field("properties").entries() {
        errors.within(("properties", Step::Key(name)), |errors| {
            if name == "metadata" {
                errors.forbidden("", "is not allowed inside allOf, anyOf, oneOf or not");
            }
            validate_branch(child, false, errors);
        });
    }
    if let Some(items) = branch.get("items").filter(|items| items.is_map()) {
        errors.within("items", |errors| validate_branch(items, false, errors));
    }
}

/// Every property that a branch of `owner` restricts must be declared in `schema`. The server checks this from the
/// branches of the root only.
fn validate_branch_properties<'a>(owner: Value<'a>, schema: Value<'a>, errors: &mut ErrorList<'a>) {
    for (.., branch) in iterate_branches(owner) {
        require_declarations(branch, schema, errors);
    }
}

fn require_declarations<'a>(branch: Value<'a>, schema: Value<'a>, errors: &mut ErrorList<'a>) {
    if schema.is_null() {
        errors.required("", "must be declared, since a branch of allOf, anyOf, oneOf or not restricts it");
        return;
    }
    validate_branch_properties(branch, schema, errors);
    for &(name, child) in branch.field("properties").entries() {
        errors.within(("properties", Step::Key(name)), |errors| {
            require_declarations(child, schema.field("properties").field(name), errors)
        });
    }
    if let Some(items) = branch.get("items") {
        errors.within("items", |errors| require_declarations(items, schema.field("items"), errors));
    }
}

/// The server does not validate the defaults below `additionalProperties`.
fn validate_defaults<'a>(context: &RequestContext<'a, '_>, schema: &'a Structural<'a>, errors: &mut ErrorList<'a>) {
    if !schema.subtree.has_defaults {
        return;
    }
    if !schema.default.is_null() {
        errors.within("default", |errors| validate_default(context, schema, errors));
    }
    for (name, property) in schema.properties.iter().filter(|(name, _)| !schema.is_resource || *name != "metadata") {
        errors.within(("properties", Step::Key(name)), |errors| validate_defaults(context, property, errors));
    }
    if let Some(items) = schema.items {
        errors.within("items", |errors| validate_defaults(context, items, errors));
    }
}
