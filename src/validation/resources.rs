//! Resource names and quantities, and requests against limits.

use super::duplicates::for_each_duplicate;
use super::error_list::ErrorList;
use super::formats::*;
use super::path::Step;
use super::rule::{Ratchet, Rule::*, Rules};
use crate::quantity::Quantity;
use crate::value::Value;

pub const NANOS_PER_UNIT: i128 = 1_000_000_000;

const COMPUTE_RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
const COUNTED_RESOURCES: [&str; 9] = [
    "configmaps",
    "persistentvolumeclaims",
    "pods",
    "replicationcontrollers",
    "resourcequotas",
    "secrets",
    "services",
    "services.loadbalancers",
    "services.nodeports",
];

pub const NON_NEGATIVE_QUANTITY: &StringFormat =
    &StringFormat { description: "at least 0", matches: |text| !text.starts_with('-') || to_nanos(text) == 0 };

pub const POSITIVE_QUANTITY: &StringFormat =
    &StringFormat { description: "greater than 0", matches: |text| to_nanos(text) > 0 };

pub const CONTAINER_RESOURCE_NAME: &StringFormat = &StringFormat {
    description: "cpu, memory, ephemeral-storage, hugepages-<size> or a name with a domain prefix",
    matches: |name| {
        COMPUTE_RESOURCES.contains(&name)
            || is_qualified_name(name)
                && (is_huge_pages(name) || name.contains("kubernetes.io/") || is_extended_resource(name))
    },
};

pub const QUOTA_RESOURCE_NAME: &StringFormat = &StringFormat {
    description: "a standard quota resource, such as requests.cpu or pods, or a name with a prefix and '/'",
    matches: |name| is_qualified_name(name) && (name.contains('/') || is_standard_quota_resource(name)),
};

pub const RESOURCE_NAME: &StringFormat = &StringFormat {
    description: "a standard resource, or a name with a prefix and '/'",
    matches: |name| name == "storage" || (QUOTA_RESOURCE_NAME.matches)(name),
};

/// The values of a `ResourceList`.
pub const RESOURCE_QUANTITIES: Rules = &[Check(check_quantities)];

const COMPUTE_QUANTITIES: Rules =
    &[All(RESOURCE_QUANTITIES), Ratcheted(Ratchet::HugePageMultiple, &[Check(check_huge_page_multiples)])];

const CONTAINER_RESOURCE_LIST: Rules = &[Keys(CONTAINER_RESOURCE_NAME), All(COMPUTE_QUANTITIES)];

/// The `ResourceRequirements` of a container.
pub const CONTAINER_RESOURCES: Rules = &[
    Optional("limits", CONTAINER_RESOURCE_LIST),
    Optional("requests", CONTAINER_RESOURCE_LIST),
    Optional("claims", &[Items(RESOURCE_CLAIM), Check(check_overlapping_claims)]),
    Check(check_requests_against_limits),
];

/// The `ResourceRequirements` of a whole pod.
pub const POD_RESOURCES: Rules = &[
    Optional("limits", &[Check(check_pod_resource_names), All(COMPUTE_QUANTITIES)]),
    Optional("requests", &[Check(check_pod_resource_names), All(COMPUTE_QUANTITIES)]),
    Forbidden(&["claims"]),
    Check(check_requests_against_limits),
];

/// A pod's overhead, which the server validates as limits.
pub const OVERHEAD: Rules = CONTAINER_RESOURCE_LIST;

const RESOURCE_CLAIM: Rules = &[Renamed("name", "", &[NonEmpty]), Optional("request", &[Format(DNS_LABEL)])];

/// A quantity in billionths, or 0 if `text` is none.
pub fn to_nanos(text: &str) -> i128 {
    Quantity::parse(text).map_or(0, Quantity::nanos)
}

pub fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

fn is_native_resource(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

pub fn is_extended_resource(name: &str) -> bool {
    const QUOTA_PREFIX: &str = "requests.";
    !is_native_resource(name)
        && !name.starts_with(QUOTA_PREFIX)
        && is_qualified_name(name)
        && name.find('/').is_some_and(|domain_length| QUOTA_PREFIX.len() + domain_length <= 253)
}

/// Whether a request may be less than its limit.
pub fn allows_overcommit(name: &str) -> bool {
    is_native_resource(name) && !is_huge_pages(name)
}

pub fn is_standard_quota_resource(name: &str) -> bool {
    let requested = name.strip_prefix("requests.").unwrap_or(name);
    COUNTED_RESOURCES.contains(&name)
        || COMPUTE_RESOURCES.contains(&name.strip_prefix("limits.").unwrap_or(requested))
        || name == "requests.storage"
        || is_huge_pages(requested)
}

/// What is wrong with `quantity` as an amount of the resource `name`.
pub fn find_quantity_violation(name: &str, quantity: &str) -> Option<&'static str> {
    if !(NON_NEGATIVE_QUANTITY.matches)(quantity) {
        return Some("must be at least 0");
    }
    let is_counted = COUNTED_RESOURCES.contains(&name) || is_extended_resource(name);
    // The server rounds up to thousandths first.
    (is_counted && (1..=999_000_000).contains(&(to_nanos(quantity) % NANOS_PER_UNIT))).then_some("must be an integer")
}

fn check_quantities<'a>(list: Value<'a>, errors: &mut ErrorList<'a>) {
    for &(name, quantity) in list.entries() {
        if let Some(detail) = find_quantity_violation(name, quantity.text()) {
            errors.invalid(Step::Key(name), detail);
        }
    }
}

fn check_huge_page_multiples<'a>(list: Value<'a>, errors: &mut ErrorList<'a>) {
    for &(name, quantity) in list.entries() {
        let Some(page_size) = name.strip_prefix("hugepages-").map(to_nanos) else { continue };
        let byte_count = to_nanos(quantity.text()).unsigned_abs().div_ceil(NANOS_PER_UNIT as u128) as i128;
        if page_size <= 0 || page_size % NANOS_PER_UNIT != 0 || byte_count % (page_size / NANOS_PER_UNIT) != 0 {
            errors.invalid(Step::Key(name), "must be a multiple of the page size in its name");
        }
    }
}

fn check_pod_resource_names<'a>(list: Value<'a>, errors: &mut ErrorList<'a>) {
    for &(name, _) in list.entries() {
        if !(RESOURCE_NAME.matches)(name) {
            RESOURCE_NAME.check(Step::Key(name), name, errors);
        } else if !matches!(name, "cpu" | "memory") && !is_huge_pages(name) {
            errors.not_supported(Step::Key(name), &["cpu", "memory", "hugepages-<size>"]);
        }
    }
}

fn check_requests_against_limits<'a>(resources: Value<'a>, errors: &mut ErrorList<'a>) {
    let (requests, limits) = (resources.field("requests"), resources.field("limits"));
    for &(name, request) in requests.entries() {
        let (request_path, limit_path) =
            (("requests", Step::UnprintedField(name)), ("limits", Step::UnprintedField(name)));
        match limits.get(name).map(|limit| (limit.text(), to_nanos(request.text()).cmp(&to_nanos(limit.text())))) {
            None if !allows_overcommit(name) => {
                errors
                    .required(limit_path, "is required, since the resource cannot be overcommitted")
                    .related_to(request_path);
            }
            Some((limit, order)) if order.is_ne() && !allows_overcommit(name) => {
                errors.invalid(request_path, format!("must equal the limit of {limit}")).related_to(limit_path);
            }
            Some((limit, order)) if order.is_gt() => {
                errors.invalid(request_path, format!("must not exceed the limit of {limit}")).related_to(limit_path);
            }
            _ => {}
        }
    }
    let mut names = requests.entries().iter().chain(limits.entries()).map(|entry| entry.0);
    if names.clone().any(is_huge_pages) && !names.any(|name| matches!(name, "cpu" | "memory")) {
        errors.forbidden("", "huge pages need a request or a limit for cpu or memory");
    }
}

/// A claim without a `request` covers all of its requests.
fn check_overlapping_claims<'a>(claims: Value<'a>, errors: &mut ErrorList<'a>) {
    let items = claims.items();
    let names = items.iter().enumerate().map(|(index, claim)| (index, claim.field("name").text()));
    for_each_duplicate(names, |first, repeat| {
        let [earlier, later] = [first, repeat].map(|index| items[index].field("request").text());
        if earlier == later || earlier.is_empty() || later.is_empty() {
            errors.duplicate(repeat, "another item refers to the same claim").related_to(first);
        }
    });
}
