//! The rules of ControllerRevision.

use crate::registry::strategy::Strategy;
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[
    Optional("revision", NON_NEGATIVE),
    Required("data", &[Reason(ErrorType::Required, JSON_OBJECT)]),
])
.with_immutable(&[Immutable::at("data")]);

pub struct ControllerRevisionStrategy;

impl Strategy for ControllerRevisionStrategy {
    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
