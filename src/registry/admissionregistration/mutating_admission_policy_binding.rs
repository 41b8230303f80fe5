//! The rules of MutatingAdmissionPolicyBinding.

use super::matching::{BINDING_SPEC, MUTATING_OPERATIONS};
use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::RequestContext;
use crate::validation::prelude::*;

const RULES: KindRules =
    KindRules::new(&[Optional("spec", &[All(BINDING_SPEC), Optional("matchResources", MUTATING_OPERATIONS)])])
        .allow_unprefixed_finalizers();

pub struct MutatingAdmissionPolicyBindingStrategy;

impl Strategy for MutatingAdmissionPolicyBindingStrategy {
    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
