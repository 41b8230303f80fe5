//! The rules of HorizontalPodAutoscaler, the one built-in kind with two stable versions.

mod annotation;
mod conversion;
mod metrics;
mod validation;

use crate::cluster::{FeatureGate, KubernetesVersion, ReleaseRange};
use crate::registry::object_meta;
use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::{ErrorList, KindRules};
use crate::value::{Json, Value, literal};

const DEFAULT_METRICS: Value = literal!({
    "metrics": [{
        "type": "Resource",
        "resource": { "name": "cpu", "target": { "type": "Utilization", "averageUtilization": 80 } },
    }],
});

const DEFAULT_BEHAVIOR: Value = literal!({
    "scaleUp": {
        "stabilizationWindowSeconds": 0,
        "selectPolicy": "Max",
        "policies": [
            { "type": "Pods", "value": 4, "periodSeconds": 15 },
            { "type": "Percent", "value": 100, "periodSeconds": 15 },
        ],
    },
    "scaleDown": { "selectPolicy": "Max", "policies": [{ "type": "Percent", "value": 100, "periodSeconds": 15 }] },
});

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["HorizontalPodAutoscalerSpec"], literal!({ "minReplicas": 1 })),
    TypeRule::defaults(&["HorizontalPodAutoscalerSpec@v2"], DEFAULT_METRICS),
    TypeRule::hook(&["HorizontalPodAutoscalerBehavior"], |context, behavior, _| {
        behavior.with_defaults(context.arena, DEFAULT_BEHAVIOR)
    }),
    TypeRule::hook(&["HorizontalPodAutoscaler@v2"], |context, object, _| {
        conversion::drop_v1_annotations(context.arena, object)
    }),
    TypeRule::gated(&["HPAScalingRules"], FeatureGate::HPAConfigurableTolerance, &["tolerance"]),
];

pub struct HorizontalPodAutoscalerStrategy;

impl Strategy for HorizontalPodAutoscalerStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    /// In v1, parts of the spec and the status are annotations, so only v2 tells them apart.
    fn hub_version(&self) -> Option<&'static str> {
        Some(conversion::V2)
    }

    fn convert<'a>(&self, context: &RequestContext<'a, '_>, object: Value<'a>, api_version: &str) -> Option<Value<'a>> {
        match api_version {
            conversion::V1 => Some(conversion::convert_to_v1(context, object)),
            conversion::V2 => Some(conversion::convert_to_v2(context, object)),
            _ => None,
        }
    }

    fn generation(&self, context: &RequestContext<'_, '_>) -> Generation {
        if context.is_enabled(FeatureGate::HPAGeneration) { Generation::SPEC } else { Generation::Untracked }
    }

    fn infer_releases(&self, live: Value<'_>) -> ReleaseRange {
        object_meta::infer_releases_from_generation(live, KubernetesVersion::V1_37)
    }

    fn validation_rules(&self) -> &'static KindRules {
        &validation::RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let context = write.context;
        if context.kind.api_version != conversion::V1 || !write.is_to_main_resource() || write.is_no_op_apply {
            return;
        }
        // The conversion from v1 can make an unchanged metric invalid, so the old value does not excuse it.
        errors.within("spec", |errors| write.apply_rules(validation::METRICS, new.field("spec"), errors));
        if context.is_enabled(FeatureGate::HPAGeneration)
            && new.at("spec.metrics").items().len() > 1
            && !write.has_changed(new, "spec")
        {
            context.warn_server_dependent(
                "autoscaling/v1 hides the order of the metrics. The generation increments if this write changes it.",
            );
        }
    }

    /// The default replaces an omitted list of policies, but not an empty one.
    fn validate<'a>(&self, write: &Write<'a, '_>, _: Value<'a>, errors: &mut ErrorList<'a>) {
        for path in ["spec.behavior.scaleUp.policies", "spec.behavior.scaleDown.policies"] {
            if matches!(write.sent.at(path), Json::List([])) && write.context.subresource == Subresource::None {
                errors.required(path, "must have at least one policy");
            }
        }
    }
}
