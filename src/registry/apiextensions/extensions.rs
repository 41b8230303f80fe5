//! Validates the `x-kubernetes-*` keywords of one schema node that declare list types, map types and CEL rules.

use crate::cel::Outline;
use crate::registry::custom_resource::parse_field_path;
use crate::schema::Structural;
use crate::validation::prelude::{
    BTreeSet, ErrorList, ErrorType, ExpectedType, Invalid, NotSupported, Step, Value, check_expression,
};
use crate::value::Arena;

const LIST_TYPE: &str = "x-kubernetes-list-type";
const LIST_MAP_KEYS: &str = "x-kubernetes-list-map-keys";
const MAP_TYPE: &str = "x-kubernetes-map-type";
const VALIDATIONS: &str = "x-kubernetes-validations";
const REASONS: [&str; 4] = ["FieldValueDuplicate", "FieldValueForbidden", "FieldValueInvalid", "FieldValueRequired"];

pub fn validate_list_and_map_types<'a>(schema: Value<'a>, errors: &mut ErrorList<'a>) {
    let keywords: [(_, _, &[&str]); 2] =
        [(LIST_TYPE, "array", &["atomic", "map", "set"]), (MAP_TYPE, "object", &["atomic", "granular"])];
    for (keyword, expected_type, allowed) in keywords {
        let Some(value) = schema.field(keyword).as_str() else { continue };
        require_value(schema, "type", expected_type, keyword, errors);
        if !allowed.contains(&value) {
            errors.add(NotSupported, keyword, format!("must be one of {}", allowed.join(", ")));
        }
    }
    if !schema.field(LIST_MAP_KEYS).items().is_empty() {
        require_value(schema, LIST_TYPE, "map", LIST_MAP_KEYS, errors);
    }

    let (list_type, items) = (schema.field(LIST_TYPE).text(), schema.field("items"));
    if matches!(list_type, "map" | "set") && items.field("nullable").is_true() {
        errors.forbidden("items.nullable", format!("is not allowed in a list of type {list_type}"));
    }
    match (list_type, items.field("type").text()) {
        ("map", _) => validate_list_map(schema, errors),
        ("set", "array") if !matches!(items.field(LIST_TYPE).text(), "" | "atomic") => {
            errors.invalid(("items", LIST_TYPE), "must be atomic for the items of a set");
        }
        ("set", "object") if items.field(MAP_TYPE).text() != "atomic" => {
            errors.invalid(("items", MAP_TYPE), "must be atomic for the items of a set");
        }
        _ => {}
    }
}

/// Requires `keyword` to be `expected`, because the keyword `cause` is set.
fn require_value<'a>(schema: Value<'a>, keyword: &'a str, expected: &str, cause: &str, errors: &mut ErrorList<'a>) {
    let actual = schema.field(keyword).text();
    if actual != expected {
        let error_type = if actual.is_empty() { ErrorType::Required } else { Invalid };
        errors.add(error_type, keyword, format!("must be {expected}, since {cause} is set"));
    }
}

fn validate_list_map<'a>(schema: Value<'a>, errors: &mut ErrorList<'a>) {
    let (keys, items) = (schema.field(LIST_MAP_KEYS).items(), schema.field("items"));
    if keys.is_empty() {
        errors.required(LIST_MAP_KEYS, "is required for a list of type map");
    }
    if items.field("type").text() != "object" {
        if items.is_map() {
            errors.invalid("items.type", "must be object in a list of type map");
        }
        return;
    }
    let required: BTreeSet<_> = items.field("required").items().iter().map(|name| name.text()).collect();
    let mut seen_keys = BTreeSet::new();
    for key in keys.iter().map(|key| key.text()) {
        let Some(property) = items.field("properties").get(key).filter(|_| seen_keys.insert(key)) else {
            errors.invalid(LIST_MAP_KEYS, format!("must list distinct properties of the items, which `{key}` is not"));
            continue;
        };
        errors.within(("items.properties", Step::Key(key)), |errors| {
            if matches!(property.field("type").text(), "array" | "object") {
                errors.invalid("type", "must be a scalar type for a list key");
            }
            if !required.contains(key) && property.field("default").is_null() {
                errors.required("default", "a list key must have a default, or be required");
            }
            if property.field("nullable").is_true() {
                errors.forbidden("nullable", "is not allowed for a list key");
            }
        });
    }
}

/// `compiled` is the compiled form of `schema`. Types and costs of expressions are not checked.
pub fn validate_rules<'a>(
    arena: &'a Arena,
    schema: Value<'a>,
    compiled: &'a Structural<'a>,
    is_uncorrelatable: bool,
    errors: &mut ErrorList<'a>,
) {
    for (index, rule) in schema.field(VALIDATIONS).items().iter().enumerate() {
        errors.within((VALIDATIONS, index), |errors| {
            validate_rule_options(arena, rule, compiled, errors);
            validate_expressions(rule, compiled, is_uncorrelatable, errors);
        });
    }
}

fn validate_rule_options<'a>(
    arena: &'a Arena,
    rule: Value<'a>,
    schema: &'a Structural<'a>,
    errors: &mut ErrorList<'a>,
) {
    let has_line_break = |text: &str| text.trim().contains(['\n', '\r']);
    let message = rule.field("message").text();
    if has_line_break(message) || (!message.is_empty() && message.trim().is_empty()) {
        errors.invalid("message", "must be one line that is not blank");
    } else if message.is_empty() && has_line_break(rule.field("rule").text()) {
        errors.required("message", "is required for a rule with line breaks");
    }
    if rule.field("reason").as_str().is_some_and(|reason| !REASONS.contains(&reason)) {
        errors.add(NotSupported, "reason", format!("must be one of {}", REASONS.join(", ")));
    }
    if parse_field_path(arena, schema, rule.field("fieldPath").text()).is_none() {
        errors.invalid("fieldPath", "must be the JSON path of a declared field");
    }
}

fn validate_expressions<'a>(
    rule: Value<'a>,
    schema: &Structural<'a>,
    is_uncorrelatable: bool,
    errors: &mut ErrorList<'a>,
) {
    // Escaped names are not checked.
    let has_field = |field: &str| {
        field.is_empty()
            || field.contains("__")
            || schema.is_resource
            || schema.properties.is_empty()
            || schema.get_child(field).is_some()
    };
    let is_declared = |variable: &str, field: &str| variable == "oldSelf" || (variable == "self" && has_field(field));
    let source = rule.field("rule").text();
    if source.trim().is_empty() {
        errors.required("rule", "is required");
        return;
    }
    check_expression(source, ExpectedType::Bool, is_declared, "rule", errors);
    if let Some(source) = rule.field("messageExpression").as_str() {
        check_expression(source, ExpectedType::String, is_declared, "messageExpression", errors);
    }

    let has_optional_old_self = !rule.field("optionalOldSelf").is_null();
    if (is_uncorrelatable || has_optional_old_self)
        && let Ok(outline) = Outline::parse(source)
    {
        let uses_old_self = outline.references.iter().any(|(variable, _)| variable == "oldSelf");
        if uses_old_self && is_uncorrelatable {
            errors.invalid("rule", "cannot use oldSelf below a list that is not of type map");
        } else if !uses_old_self && has_optional_old_self {
            errors.invalid("optionalOldSelf", "requires a rule that uses oldSelf");
        }
    }
}
