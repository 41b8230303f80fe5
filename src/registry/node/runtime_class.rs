//! The rules of RuntimeClass.

use crate::registry::strategy::Strategy;
use crate::validation::pod::TOLERATION;
use crate::validation::prelude::*;
use crate::validation::resources::OVERHEAD;

const RULES: KindRules = KindRules::new(&[
    Optional("handler", &[DeclaredRequired(&[Format(DNS_LABEL)])]),
    Optional("overhead", &[Renamed("podFixed", "limits", OVERHEAD)]),
    Optional("scheduling", SCHEDULING),
])
.allow_unprefixed_finalizers()
.with_immutable(&[Immutable::at("handler")]);

const SCHEDULING: Rules = &[
    Optional("nodeSelector", LABELS),
    // A valid toleration has a key or an operator.
    Optional(
        "tolerations",
        &[Unique(&["operator", "key", "value", "effect"], ""), Unique(&["key", "operator", "value", "effect"], "")],
    ),
    If(Before(KubernetesVersion::V1_35), &[Renamed("tolerations", "tolerations.tolerations", &[Items(TOLERATION)])]),
    If(Since(KubernetesVersion::V1_35), &[Optional("tolerations", &[Items(TOLERATION)])]),
];

pub struct RuntimeClassStrategy;

impl Strategy for RuntimeClassStrategy {
    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
