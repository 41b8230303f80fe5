//! The rules of ResourceClaimTemplate.

use super::devices::{CLAIM_SPEC, HAS_CURRENT_LAYOUT};
use crate::registry::strategy::Strategy;
use crate::validation::metadata::TEMPLATE_META;
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[
    Optional("spec", &[Optional("metadata", TEMPLATE_META)]),
    If(HAS_CURRENT_LAYOUT, &[Optional("spec", &[Optional("spec", CLAIM_SPEC)])]),
])
.include_declared_rules()
.with_immutable(&[Immutable::at("spec")]);

pub struct ResourceClaimTemplateStrategy;

impl Strategy for ResourceClaimTemplateStrategy {
    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
