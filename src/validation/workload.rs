//! What the kinds that keep pods running share: a selector, a pod template and replica counts.

use super::prelude::*;
use super::selectors::{find_unmatched_key, is_empty_selector};

/// For a spec with a `selector` and a `template`.
pub const WORKLOAD_SPEC: Rules = &[
    Optional("selector", LABEL_SELECTOR),
    Optional("selector", &[Check(check_selector_not_empty)]),
    Check(check_selector_matches_template),
    Optional("template", LONG_RUNNING_TEMPLATE),
    Optional("minReadySeconds", NON_NEGATIVE),
];

pub const LONG_RUNNING_TEMPLATE: Rules =
    &[Optional("spec", &[Optional("restartPolicy", &[Enum(&["Always"])]), Forbidden(&["activeDeadlineSeconds"])])];

/// For a status whose fields are all counts, conditions or names.
pub const NON_NEGATIVE_COUNTS: Rules = &[Check(|status, errors| {
    for &(name, _) in status.entries().iter().filter(|entry| entry.1.as_int().is_some_and(|count| count < 0)) {
        errors.invalid(name, "must be at least 0");
    }
})];

pub const REPLICA_COUNTS: Rules = &[
    All(NON_NEGATIVE_COUNTS),
    NotAbove("readyReplicas", "replicas"),
    NotAbove("availableReplicas", "replicas"),
    NotAbove("availableReplicas", "readyReplicas"),
];

pub fn check_selector_matches_template<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let labels = spec.field("template").field("metadata").field("labels");
    if let Some(key) = find_unmatched_key(spec.field("selector"), labels) {
        report_unmatched_label(key, errors);
    }
}

/// Adds the error for a template whose label `key` does not satisfy the selector of the spec.
pub fn report_unmatched_label<'a>(key: &'a str, errors: &mut ErrorList<'a>) {
    errors
        .invalid(("template.metadata.labels", Step::UnprintedField(key)), "must match the selector")
        .related_to("selector");
}

pub fn forbid_collision_count_decrease<'a>(old: Value<'a>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let [before, after] = [old, new].map(|object| object.field("status").field("collisionCount").as_int());
    if after < before {
        errors.invalid("status.collisionCount", "must not decrease");
    }
}

fn check_selector_not_empty<'a>(selector: Value<'a>, errors: &mut ErrorList<'a>) {
    if is_empty_selector(selector) {
        errors.invalid("", "must not be empty");
    }
}
