//! The rules of MutatingAdmissionPolicy.

use super::matching::{MUTATING_OPERATIONS, POLICY_SPEC};
use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::defaults(&["MutatingAdmissionPolicySpec"], literal!({ "failurePolicy": "Fail" }))];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC)]).allow_unprefixed_finalizers();

const SPEC: Rules = &[
    All(POLICY_SPEC),
    Optional("matchConstraints", MUTATING_OPERATIONS),
    Required("mutations", &[Items(MUTATION)]),
    Required("reinvocationPolicy", &[Enum(declared::REINVOCATION_POLICY_TYPE)]),
];

const PATCH: Rules = &[Required("expression", &[])];

const MUTATION: Rules = &[
    Required("patchType", &[Enum(declared::PATCH_TYPE)]),
    When(
        Is("patchType", &["JSONPatch"]),
        &[Required("jsonPatch", PATCH), Reason(Invalid, &[Forbidden(&["applyConfiguration"])])],
    ),
    When(
        Is("patchType", &["ApplyConfiguration"]),
        &[Required("applyConfiguration", PATCH), Reason(Invalid, &[Forbidden(&["jsonPatch"])])],
    ),
];

pub struct MutatingAdmissionPolicyStrategy;

impl Strategy for MutatingAdmissionPolicyStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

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
