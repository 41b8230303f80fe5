//! The validation of the types that say which requests a webhook or a policy applies to.

use crate::validation::prelude::*;

pub const RULE_WITH_OPERATIONS: Rules = &[
    Required("operations", &[All(LONE_WILDCARD), Items(&[Enum(declared::OPERATION_TYPE)])]),
    Required("apiGroups", LONE_WILDCARD),
    Required("apiVersions", &[All(LONE_WILDCARD), Items(&[NonEmpty])]),
    Required("resources", &[Items(&[NonEmpty]), Check(check_resource_wildcards)]),
    Optional("scope", &[Enum(declared::SCOPE_TYPE)]),
];

pub const NOT_BLANK: Rules = &[Reason(
    ErrorType::Required,
    &[Format(&StringFormat { description: "more than whitespace", matches: |text| !text.trim().is_empty() })],
)];

pub const SELECTORS: Rules = &[
    Optional("matchPolicy", &[Enum(declared::MATCH_POLICY_TYPE)]),
    Optional("namespaceSelector", LABEL_SELECTOR),
    Optional("objectSelector", LABEL_SELECTOR),
];

pub const MATCH_CONDITIONS: Rules = &[
    MaxItems(64),
    Items(&[Required("name", &[Format(QUALIFIED_NAME)]), Required("expression", NOT_BLANK)]),
    All(UNIQUE_NAMES),
];

const NAMED_RULES: Rules = &[Items(&[
    All(RULE_WITH_OPERATIONS),
    Optional("resourceNames", &[Items(&[Format(PATH_SEGMENT)]), Unique(&[], "")]),
])];

pub const MATCH_RESOURCES: Rules =
    &[All(SELECTORS), Optional("resourceRules", NAMED_RULES), Optional("excludeResourceRules", NAMED_RULES)];

/// What both kinds of policy have in their spec.
pub const POLICY_SPEC: Rules = &[
    Optional("failurePolicy", &[Enum(declared::FAILURE_POLICY_TYPE)]),
    Optional("paramKind", PARAM_KIND),
    Required("matchConstraints", &[All(MATCH_RESOURCES), Required("resourceRules", &[])]),
    Optional("matchConditions", MATCH_CONDITIONS),
    Optional("variables", &[Items(&[Required("name", &[Format(C_IDENTIFIER)]), Required("expression", NOT_BLANK)])]),
    Check(check_expressions),
];

/// Each list of a policy's spec or of a webhook that has CEL expressions, with their field and type.
const EXPRESSION_FIELDS: [(&str, &str, ExpectedType); 5] = [
    ("matchConditions", "expression", ExpectedType::Bool),
    ("variables", "expression", ExpectedType::Any),
    ("validations", "expression", ExpectedType::Bool),
    ("validations", "messageExpression", ExpectedType::String),
    ("auditAnnotations", "valueExpression", ExpectedType::StringOrNull),
];

const GROUP_VERSION: &StringFormat = &StringFormat {
    description: "a version, or a group, '/' and a version",
    matches: |text| {
        let (group, version) = text.split_once('/').unwrap_or(("", text));
        (group.is_empty() || is_dns_subdomain(group)) && is_dns_1035_label(version)
    },
};

const KIND: &StringFormat = &StringFormat {
    description: "at most 63 letters, digits and '-', starting with a letter",
    matches: |kind| is_dns_1035_label(&kind.to_lowercase()),
};

const PARAM_KIND: Rules = &[Required("apiVersion", &[Format(GROUP_VERSION)]), Required("kind", &[Format(KIND)])];

/// What both kinds of binding have in their spec.
pub const BINDING_SPEC: Rules = &[
    Required("policyName", &[Format(DNS_SUBDOMAIN)]),
    Optional("paramRef", PARAM_REFERENCE),
    Optional("matchResources", MATCH_RESOURCES),
];

const PARAM_REFERENCE: Rules = &[
    AnyOf(&["name", "selector"]),
    Exclusive(&["name", "selector"]),
    Optional("name", &[Format(PATH_SEGMENT)]),
    Optional("selector", LABEL_SELECTOR),
    Required("parameterNotFoundAction", &[Enum(&["Allow", "Deny"])]),
];

/// A `MatchResources` of a mutating policy or its binding, which cannot match a deletion.
pub const MUTATING_OPERATIONS: Rules = &[Optional(
    "resourceRules",
    &[UnindexedItems(&[Optional("operations", &[UnindexedItems(&[Enum(&["*", "CREATE", "UPDATE", "CONNECT"])])])])],
)];

/// Validates the expressions of a policy's spec or of a webhook.
pub fn check_expressions<'a>(parent: Value<'a>, errors: &mut ErrorList<'a>) {
    let variables = ListIndex::new(parent.field("variables"), "name");
    let is_declared = |name: &str, field: &str| match name {
        "params" => is_set(parent, "paramKind"),
        "variables" => field.is_empty() || variables.contains(field),
        _ => matches!(name, "authorizer" | "namespaceObject" | "object" | "oldObject" | "request"),
    };
    for (list, field, expected) in EXPRESSION_FIELDS {
        for (index, item) in parent.field(list).items().iter().enumerate() {
            if let Some(source) = item.field(field).as_str().filter(|source| !source.trim().is_empty()) {
                check_expression(source, expected, is_declared, (list, index, field), errors);
            }
        }
    }
}

/// A wildcard makes the resources that follow it redundant, which the server refuses.
fn check_resource_wildcards<'a>(resources: Value<'a>, errors: &mut ErrorList<'a>) {
    let names = resources.items().iter().map(|resource| resource.text());
    let mut earlier = BTreeSet::new();
    for (index, (resource, subresource)) in
        names.clone().enumerate().filter_map(|(index, name)| Some((index, name.split_once('/')?)))
    {
        if earlier.contains(&(resource, "*")) || earlier.contains(&("*", subresource)) {
            errors.invalid(index, "an earlier item with a wildcard already matches it");
        }
        earlier.insert((resource, subresource));
    }
    let last_main_resource = names.clone().rfind(|name| !name.is_empty() && !name.contains('/'));
    if has_item(resources, "*/*") && names.len() > 1 || has_item(resources, "*") && last_main_resource != Some("*") {
        errors.invalid("", "must have no item that a wildcard in the list already matches");
    }
}
