//! The rules of ConfigMap.

use crate::registry::strategy::{Strategy, Write};
use crate::validation::prelude::*;
use crate::value::Value;

const RULES: KindRules = KindRules::new(&[
    Optional("data", &[Keys(CONFIG_MAP_KEY)]),
    Optional("binaryData", &[Keys(CONFIG_MAP_KEY)]),
    Check(check_distinct_keys),
    Check(check_total_size),
])
.with_immutable(&[
    Immutable::at("data").when(is_marked_immutable).reported_as_forbidden(),
    Immutable::at("binaryData").when(is_marked_immutable).reported_as_forbidden(),
    Immutable::at("immutable").when(is_marked_immutable).reported_as_forbidden(),
]);

pub struct ConfigMapStrategy;

impl Strategy for ConfigMapStrategy {
    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if is_marked_immutable(write.old, new) {
            write.forbid_empty_map(new, "binaryData", errors);
        }
    }
}

fn check_distinct_keys<'a>(config_map: Value<'a>, errors: &mut ErrorList<'a>) {
    let binary_keys = config_map.field("binaryData").entries().iter().map(|entry| entry.0);
    for key in binary_keys.filter(|key| config_map.field("data").get(key).is_some()) {
        errors
            .invalid(("data", Step::Key(key)), "binaryData has the same key")
            .related_to(("binaryData", Step::Key(key)));
    }
}

fn check_total_size<'a>(config_map: Value<'a>, errors: &mut ErrorList<'a>) {
    let text_size: usize = config_map.field("data").entries().iter().map(|entry| entry.1.text().len()).sum();
    if text_size + get_decoded_size(config_map.field("binaryData")) > MAX_DATA_SIZE {
        errors.add(TooLong, "data", format!("must have at most {MAX_DATA_SIZE} bytes of values")).reported_as("[]");
    }
}
