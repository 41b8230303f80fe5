//! The rules of LimitRange.

use crate::registry::strategy::Strategy;
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::validation::resources::*;
use crate::value::Value;

const TYPE_RULES: &[TypeRule] = &[TypeRule::hook(&["LimitRangeItem"], default_container_limits)];

const RULES: KindRules =
    KindRules::new(&[Optional("spec", &[Optional("limits", &[Items(LIMIT), Unique(&["type"], "type")])])]);

const LIMIT_TYPE: &StringFormat = &StringFormat {
    description: "Pod, Container, PersistentVolumeClaim or a name with a domain prefix",
    matches: |name| {
        matches!(name, "Pod" | "Container" | "PersistentVolumeClaim") || name.contains('/') && is_qualified_name(name)
    },
};

const LIMIT: Rules = &[
    Optional("type", &[Format(LIMIT_TYPE)]),
    When(Is("type", &["Pod"]), &[Forbidden(&["default", "defaultRequest"])]),
    Check(check_resource_names),
    Check(check_bounds),
];

/// The lower and the upper of two quantities, and the one that the server blames.
const ORDERED_BOUNDS: [[&str; 3]; 6] = [
    ["min", "max", "min"],
    ["min", "defaultRequest", "defaultRequest"],
    ["defaultRequest", "max", "defaultRequest"],
    ["defaultRequest", "default", "defaultRequest"],
    ["min", "default", "default"],
    ["default", "max", "default"],
];

pub struct LimitRangeStrategy;

impl Strategy for LimitRangeStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn default_container_limits<'a>(context: &RequestContext<'a, '_>, item: Value<'a>, _: Value<'a>) -> Value<'a> {
    if item.field("type").text() != "Container" {
        return item;
    }
    let arena = context.arena;
    [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")].iter().fold(
        item,
        |item, (target, source)| {
            item.with_at(arena, target, item.field(target).with_missing_entries(arena, item.field(source)))
        },
    )
}

fn check_resource_names<'a>(limit: Value<'a>, errors: &mut ErrorList<'a>) {
    let limit_type = limit.field("type").text();
    let format = if matches!(limit_type, "Pod" | "Container") { CONTAINER_RESOURCE_NAME } else { RESOURCE_NAME };
    for &(bound, quantities) in limit.entries() {
        for &(name, _) in quantities.entries() {
            format.check((bound, Step::Key(name)), name, errors);
        }
    }
    if limit_type == "PersistentVolumeClaim" && limit.at("min.storage").is_null() && limit.at("max.storage").is_null() {
        errors.required(Step::Internal("limits"), "must set min.storage or max.storage");
    }
}

fn check_bounds<'a>(limit: Value<'a>, errors: &mut ErrorList<'a>) {
    let find_quantity =
        |bound: &str, name: &str| limit.field(bound).get(name).map(|quantity| to_nanos(quantity.text()));
    for [lower, upper, blamed] in ORDERED_BOUNDS {
        for &(name, quantity) in limit.field(lower).entries() {
            let must_equal = [lower, upper] == ["defaultRequest", "default"] && !allows_overcommit(name);
            let order = find_quantity(upper, name).map(|bound| to_nanos(quantity.text()).cmp(&bound));
            if order.is_some_and(|order| order.is_gt() || must_equal && order.is_ne()) {
                let relation = if must_equal { "equal" } else { "not exceed" };
                let other = if blamed == lower { upper } else { lower };
                errors
                    .invalid((blamed, Step::Key(name)), format!("{lower} must {relation} {upper}"))
                    .related_to((other, Step::Key(name)));
            }
        }
    }
    for &(name, ratio) in limit.field("maxLimitRequestRatio").entries() {
        let ratio = to_nanos(ratio.text()) as f64 / NANOS_PER_UNIT as f64;
        let bounds = find_quantity("min", name).zip(find_quantity("max", name));
        if ratio < 1.0 || bounds.is_some_and(|(minimum, maximum)| ratio > maximum as f64 / minimum as f64) {
            errors.invalid(("maxLimitRequestRatio", Step::Key(name)), "must be from 1 to max divided by min");
        }
    }
}
