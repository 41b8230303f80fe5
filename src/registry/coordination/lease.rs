//! The rules of Lease.

use crate::cluster::FeatureGate;
use crate::registry::strategy::Strategy;
use crate::scheme::TypeRule;
use crate::validation::prelude::*;

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::gated(&["LeaseSpec"], FeatureGate::CoordinatedLeaderElection, &["preferredHolder", "strategy"])];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC)]).allow_unprefixed_finalizers();

const SPEC: Rules = &[
    Optional("leaseDurationSeconds", POSITIVE),
    Optional("leaseTransitions", NON_NEGATIVE),
    If(
        Enabled(FeatureGate::CoordinatedLeaderElection),
        &[When(Unset("strategy"), &[If(IsNot("preferredHolder", &[""]), &[Forbidden(&["preferredHolder"])])])],
    ),
];

pub struct LeaseStrategy;

impl Strategy for LeaseStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
