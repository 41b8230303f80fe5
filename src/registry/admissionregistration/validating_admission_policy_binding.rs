//! The rules of ValidatingAdmissionPolicyBinding.

use super::matching::BINDING_SPEC;
use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::RequestContext;
use crate::validation::prelude::*;

const RULES: KindRules =
    KindRules::new(&[Optional("spec", &[All(BINDING_SPEC), Required("validationActions", ACTIONS)])])
        .allow_unprefixed_finalizers();

const ACTIONS: Rules = &[
    Items(&[Enum(declared::VALIDATION_ACTION)]),
    Unique(&[], ""),
    Check(|actions, errors| {
        if has_item(actions, "Deny") && has_item(actions, "Warn") {
            errors.invalid("", "must not have both \"Deny\" and \"Warn\"");
        }
    }),
];

pub struct ValidatingAdmissionPolicyBindingStrategy;

impl Strategy for ValidatingAdmissionPolicyBindingStrategy {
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
