//! The rules of ReplicaSet.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::pod::POD_TEMPLATE;
use crate::validation::prelude::*;
use crate::validation::workload::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["ReplicaSetSpec"], literal!({ "replicas": 1 })),
    TypeRule::gated(
        &["ReplicaSetStatus"],
        FeatureGate::DeploymentReplicaSetTerminatingReplicas,
        &["terminatingReplicas"],
    ),
];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS)])
    .with_immutable(&[Immutable::at("spec.selector")]);

const SPEC: Rules = &[
    Required("selector", &[]),
    All(WORKLOAD_SPEC),
    Optional("template", POD_TEMPLATE),
    Optional("replicas", NON_NEGATIVE),
];

const STATUS: Rules = &[All(REPLICA_COUNTS), NotAbove("fullyLabeledReplicas", "replicas")];

pub struct ReplicaSetStrategy;

impl Strategy for ReplicaSetStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn legacy_scale_versions(&self) -> &'static [&'static str] {
        &["apps/v1beta2"]
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        manifest.at("spec.selector").is_null()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
