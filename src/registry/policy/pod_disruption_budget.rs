//! The rules of PodDisruptionBudget.

use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::RequestContext;
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS)])
    .with_name(PATH_SEGMENT)
    .allow_unprefixed_finalizers();

const SPEC: Rules = &[
    ReportedAs(Invalid, "", &[Exclusive(&["minAvailable", "maxUnavailable"])]),
    Optional("minAvailable", COUNT_OR_PERCENTAGE_UP_TO_100),
    Optional("maxUnavailable", COUNT_OR_PERCENTAGE_UP_TO_100),
    Optional("selector", LABEL_SELECTOR),
    Optional("unhealthyPodEvictionPolicy", &[Enum(declared::UNHEALTHY_POD_EVICTION_POLICY_TYPE)]),
];

const STATUS: Rules = &[
    Optional("conditions", CONDITIONS),
    Optional("disruptionsAllowed", NON_NEGATIVE),
    Optional("currentHealthy", NON_NEGATIVE),
    Optional("desiredHealthy", NON_NEGATIVE),
    Optional("expectedPods", NON_NEGATIVE),
];

pub struct PodDisruptionBudgetStrategy;

impl Strategy for PodDisruptionBudgetStrategy {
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
