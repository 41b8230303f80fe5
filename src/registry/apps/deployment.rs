//! The rules of Deployment.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{Generation, ResetFields, Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::pod::POD_TEMPLATE;
use crate::validation::prelude::*;
use crate::validation::workload::*;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(
        &["DeploymentSpec"],
        literal!({ "replicas": 1, "revisionHistoryLimit": 10, "progressDeadlineSeconds": 600 }),
    ),
    TypeRule::defaults(&["DeploymentStrategy"], literal!({ "type": "RollingUpdate" })),
    TypeRule::defaults_if(
        &["DeploymentStrategy"],
        ("type", "RollingUpdate"),
        literal!({ "rollingUpdate": { "maxSurge": "25%", "maxUnavailable": "25%" } }),
    ),
    TypeRule::gated(
        &["DeploymentStatus"],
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
    Optional("revisionHistoryLimit", NON_NEGATIVE),
    Optional("strategy", STRATEGY),
    Check(check_progress_deadline),
];

const STRATEGY: Rules = &[
    Renamed("type", "", &[Enum(declared::DEPLOYMENT_STRATEGY_TYPE)]),
    When(Is("type", &["Recreate"]), &[Forbidden(&["rollingUpdate"])]),
    If(Is("type", &["RollingUpdate"]), &[Optional("rollingUpdate", ROLLING_UPDATE)]),
];

const ROLLING_UPDATE: Rules = &[
    Optional("maxSurge", COUNT_OR_PERCENTAGE),
    Optional("maxUnavailable", COUNT_OR_PERCENTAGE_UP_TO_100),
    Check(|bounds, errors| {
        if is_zero_count(bounds.field("maxSurge")) && is_zero_count(bounds.field("maxUnavailable")) {
            errors.invalid("maxUnavailable", "must not be 0 when maxSurge is 0").related_to("maxSurge");
        }
    }),
];

const STATUS: Rules = &[All(REPLICA_COUNTS), NotAbove("updatedReplicas", "replicas")];

pub struct DeploymentStrategy;

impl Strategy for DeploymentStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status => ResetFields::new(&["spec", "metadata.labels"]),
            other => ResetFields::from_subresource(other),
        }
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::Tracks(&["spec", "metadata.annotations"])
    }

    fn legacy_scale_versions(&self) -> &'static [&'static str] {
        &["apps/v1beta1", "apps/v1beta2"]
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        manifest.at("spec.selector").is_null()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        forbid_collision_count_decrease(write.old, new, errors);
    }
}

fn check_progress_deadline<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let deadline = spec.field("progressDeadlineSeconds").as_int();
    if deadline.is_some_and(|deadline| deadline <= get_int(spec, "minReadySeconds")) {
        errors.invalid("progressDeadlineSeconds", "must be greater than minReadySeconds").related_to("minReadySeconds");
    }
}
