//! The validation of the types that the kinds of dynamic resource allocation share. Their list sizes come from the
//! `+k8s:` tags, through `validation::declared`.

use crate::validation::prelude::*;

/// `v1beta1` nests requests and devices differently, and has only the declared rules.
pub const HAS_CURRENT_LAYOUT: Condition = IsNot("apiVersion", &["resource.k8s.io/v1beta1"]);

pub const SELECTORS: Rules =
    &[Items(&[Required("cel", &[Optional("expression", &[MaxLength(10 * 1024), Check(check_selector)])])])];

pub const CONFIGURATION: Rules =
    &[Required("opaque", &[Required("driver", CSI_DRIVER_NAME), Required("parameters", JSON_OBJECT)])];

pub const POOL_NAME: Rules = &[
    MaxLength(253),
    Format(&StringFormat {
        description: "DNS subdomains separated by '/'",
        matches: |name| name.split('/').all(is_dns_subdomain),
    }),
];

pub const TAINT: Rules = &[
    Optional("key", &[Format(QUALIFIED_NAME)]),
    Optional("value", &[Format(LABEL_VALUE)]),
    Required("effect", &[Enum(declared::DEVICE_TAINT_EFFECT)]),
];

pub const CLAIM_SPEC: Rules = &[Optional("devices", DEVICE_CLAIM)];

const DEVICE_CLAIM: Rules = &[
    Optional("requests", &[Items(REQUEST), All(UNIQUE_NAMES)]),
    Optional("constraints", &[Items(CONSTRAINT)]),
    Optional("config", &[Items(CONFIGURATION)]),
    Check(|claim, errors| {
        let requests = ListIndex::new(claim.field("requests"), "name");
        for list in ["constraints", "config"] {
            errors.within(list, |errors| check_request_references(&requests, claim.field(list), errors));
        }
    }),
];

const REQUEST: Rules = &[
    Optional("name", &[Format(DNS_LABEL)]),
    AnyOf(&["exactly", "firstAvailable"]),
    ReportedAs(Invalid, "", &[Exclusive(&["exactly", "firstAvailable"])]),
    Optional("exactly", DEVICE_SELECTION),
    Optional(
        "firstAvailable",
        &[Items(&[Optional("name", &[Format(DNS_LABEL)]), All(DEVICE_SELECTION)]), All(UNIQUE_NAMES)],
    ),
];

const DEVICE_SELECTION: Rules = &[
    Required("deviceClassName", &[Format(DNS_SUBDOMAIN)]),
    Optional("selectors", SELECTORS),
    Optional("allocationMode", &[Enum(declared::DEVICE_ALLOCATION_MODE)]),
    When(Is("allocationMode", &["All"]), &[Reason(Invalid, &[Forbidden(&["count"])])]),
    If(Is("allocationMode", &["ExactCount"]), &[Optional("count", POSITIVE)]),
    Optional("tolerations", &[Items(TOLERATION)]),
];

const TOLERATION: Rules = &[
    Optional("operator", &[Enum(declared::DEVICE_TOLERATION_OPERATOR)]),
    Optional("value", &[Format(LABEL_VALUE)]),
    When(Is("operator", &["Exists"]), &[Reason(Invalid, &[Forbidden(&["value"])])]),
    Optional("effect", &[Enum(declared::DEVICE_TAINT_EFFECT)]),
];

const CONSTRAINT: Rules = &[
    If(Enabled(FeatureGate::DRAConsumableCapacity), &[AnyOf(&["matchAttribute", "distinctAttribute"])]),
    If(
        Disabled(FeatureGate::DRAConsumableCapacity),
        &[If(Unset("distinctAttribute"), &[NonNull("matchAttribute", &[])])],
    ),
    Optional("matchAttribute", ATTRIBUTE_REFERENCE),
    If(Unset("matchAttribute"), &[Optional("distinctAttribute", ATTRIBUTE_REFERENCE)]),
];

const ATTRIBUTE_REFERENCE: Rules = &[Check(|name, errors| {
    check_attribute_name(name.text(), errors);
    if !name.text().is_empty() && !name.text().contains('/') {
        errors.invalid("", "must have a domain, as in example.com/model");
    }
})];

fn check_selector<'a>(expression: Value<'a>, errors: &mut ErrorList<'a>) {
    check_expression(expression.text(), ExpectedType::Bool, |name, _| name == "device", "", errors);
}

/// Validates the name of an attribute or a capacity, at the position of `errors`.
pub fn check_attribute_name(name: &str, errors: &mut ErrorList<'_>) {
    let (domain, identifier) = name.split_once('/').map_or((None, name), |(domain, rest)| (Some(domain), rest));
    if identifier.contains('/') {
        // The server does not validate a name with several slashes.
    } else if identifier.is_empty() || domain == Some("") {
        errors.required("", "must have no empty part");
    } else if identifier.len() > 32 || domain.is_some_and(|domain| domain.len() > 63) {
        errors.add(TooLong, "", "must have at most 63 bytes of domain and 32 bytes of identifier");
    } else if !(C_IDENTIFIER.matches)(identifier) || !domain.is_none_or(is_caseless_dns_subdomain) {
        errors.invalid("", "must be an identifier, optionally after a domain and '/'");
    }
}

/// Validates that `name` is `request` or `request/subrequest`, at the position of `errors`.
pub fn check_request_reference<'a>(requests: &ListIndex<'a>, name: &str, errors: &mut ErrorList<'a>) {
    let exists = match name.split_once('/') {
        Some((request, subrequest)) => requests
            .find(request)
            .is_some_and(|it| ListIndex::new(it.field("firstAvailable"), "name").contains(subrequest)),
        None => requests.contains(name),
    };
    if !exists {
        errors.invalid("", format!("no request is named {}", quote(name)));
    }
}

/// Validates the `requests` of each of `items`.
pub fn check_request_references<'a>(requests: &ListIndex<'a>, items: Value<'a>, errors: &mut ErrorList<'a>) {
    for (item_index, item) in items.items().iter().enumerate() {
        for (index, name) in item.field("requests").items().iter().enumerate() {
            errors.within((item_index, "requests", index), |errors| {
                check_request_reference(requests, name.text(), errors)
            });
        }
    }
}
