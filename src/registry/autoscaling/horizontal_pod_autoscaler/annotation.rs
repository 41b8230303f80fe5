//! The JSON in the annotations of autoscaling/v1. It is compared as a string, so key order and case matter.

use crate::cluster::KubernetesVersion;
use crate::value::{Arena, Escapes, Json, Value, write_json};
use itertools::Itertools;

/// One order of keys that agrees with every Go struct involved.
const KEY_ORDER: &[&str] = &[
    "type",
    "status",
    "lastTransitionTime",
    "reason",
    "message",
    "observedGeneration",
    "object",
    "pods",
    "resource",
    "containerResource",
    "external",
    "kind",
    "name",
    "apiVersion",
    "target",
    "metricName",
    "metricSelector",
    "targetValue",
    "currentValue",
    "targetAverageUtilization",
    "currentAverageUtilization",
    "targetAverageValue",
    "currentAverageValue",
    "selector",
    "averageValue",
    "container",
    "matchLabels",
    "matchExpressions",
    "key",
    "operator",
    "values",
];

/// The fields of `behavior` at each depth. Its Go structs have no JSON tags, so all keys are present and capitalized.
const BEHAVIOR_FIELDS: [&[&str]; 3] = [
    &["scaleUp", "scaleDown"],
    &["stabilizationWindowSeconds", "selectPolicy", "policies", "tolerance"],
    &["type", "value", "periodSeconds"],
];

/// Formats metrics or conditions, with the fields of each struct in Go's order.
pub fn format_structs(value: Value<'_>) -> String {
    let get_rank = |key: &str| KEY_ORDER.iter().position(|known| *known == key).unwrap_or(usize::MAX);
    let format_entry = |&(key, value): &(&str, Value)| {
        let value = if key == "matchLabels" { format_json(value) } else { format_structs(value) };
        format!("{}:{value}", format_json(&Json::Str(key)))
    };
    match value {
        Json::Map(map) => {
            format!("{{{}}}", map.entries().iter().sorted_by_key(|entry| get_rank(entry.0)).map(format_entry).join(","))
        }
        Json::List(items) => format!("[{}]", items.iter().map(|item| format_structs(item)).join(",")),
        _ => format_json(value),
    }
}

/// `depth` is the number of structs that enclose `value`.
pub fn format_behavior(version: KubernetesVersion, value: Value<'_>, depth: usize) -> String {
    let is_in_release = |name: &&&str| **name != "tolerance" || version >= KubernetesVersion::V1_33;
    let format_field = |name: &&str| {
        let (initial, rest) = name.split_at(1);
        format!("\"{}{rest}\":{}", initial.to_ascii_uppercase(), format_behavior(version, value.field(name), depth + 1))
    };
    match (value, BEHAVIOR_FIELDS.get(depth)) {
        (Json::Map(_), Some(names)) => {
            format!("{{{}}}", names.iter().filter(is_in_release).map(format_field).join(","))
        }
        (Json::List(items), _) => {
            format!("[{}]", items.iter().map(|item| format_behavior(version, item, depth)).join(","))
        }
        _ => format_json(value),
    }
}

/// Go matches keys case-insensitively.
pub fn read_behavior<'a>(arena: &'a Arena, value: Value<'a>, depth: usize) -> Value<'a> {
    let (Json::Map(map), Some(names)) = (value, BEHAVIOR_FIELDS.get(depth)) else {
        return value.edit_items(arena, &mut |item| Some(read_behavior(arena, item, depth)));
    };
    names.iter().fold(Json::EMPTY_MAP, |behavior, name| {
        let entry = map.entries().iter().find(|entry| entry.0.eq_ignore_ascii_case(name));
        entry.map_or(behavior, |entry| behavior.with_at(arena, name, read_behavior(arena, entry.1, depth + 1)))
    })
}

fn format_json(value: Value<'_>) -> String {
    write_json(value, Escapes::Go, 64)
}
