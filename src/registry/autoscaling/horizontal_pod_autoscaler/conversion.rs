//! Conversion between autoscaling/v2 and autoscaling/v1, which keeps most fields of v2 in annotations.

use super::annotation;
use super::metrics::MetricRole::{self, Current, Target};
use crate::schema::builtin::BuiltinId;
use crate::scheme::{self, RequestContext};
use crate::syntax::parse_json;
use crate::value::{Arena, Json, Value, literal};

pub const V1: &str = "autoscaling/v1";
pub const V2: &str = "autoscaling/v2";

const ANNOTATIONS: &str = "metadata.annotations";
const TARGET_CPU: &str = "spec.targetCPUUtilizationPercentage";
const CURRENT_CPU: &str = "status.currentCPUUtilizationPercentage";

/// A field of v2 that v1 keeps in an annotation.
struct AnnotatedField {
    path: &'static str,
    annotation: &'static str,
    type_expression: &'static str,
}

const METRICS: AnnotatedField = AnnotatedField {
    path: "spec.metrics",
    annotation: "autoscaling.alpha.kubernetes.io/metrics",
    type_expression: "[]MetricSpec",
};
const CURRENT_METRICS: AnnotatedField = AnnotatedField {
    path: "status.currentMetrics",
    annotation: "autoscaling.alpha.kubernetes.io/current-metrics",
    type_expression: "[]MetricStatus",
};
const BEHAVIOR: AnnotatedField = AnnotatedField {
    path: "spec.behavior",
    annotation: "autoscaling.alpha.kubernetes.io/behavior",
    type_expression: "HorizontalPodAutoscalerBehavior",
};
const CONDITIONS: AnnotatedField = AnnotatedField {
    path: "status.conditions",
    annotation: "autoscaling.alpha.kubernetes.io/conditions",
    type_expression: "[]HorizontalPodAutoscalerCondition",
};

impl AnnotatedField {
    /// `value` as the field's Go type encodes it, or null if `value` is null or that type cannot hold it.
    fn normalize<'a>(&self, context: &RequestContext<'a, '_>, value: Value<'a>) -> Value<'a> {
        if value.is_null() {
            return value;
        }
        scheme::try_normalize(context, BuiltinId::from_expression(self.type_expression), value).unwrap_or_default()
    }
}

pub fn drop_v1_annotations<'a>(arena: &'a Arena, object: Value<'a>) -> Value<'a> {
    [METRICS, CURRENT_METRICS, BEHAVIOR, CONDITIONS]
        .iter()
        .fold(object, |object, field| object.without_key_at(arena, ANNOTATIONS, field.annotation))
}

pub fn convert_to_v1<'a>(context: &RequestContext<'a, '_>, v2: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let read_field = |field: AnnotatedField| field.normalize(context, v2.at(field.path));
    let mut v1 = drop_v1_annotations(arena, v2);
    let other_metrics = read_field(METRICS).edit_items(arena, &mut |metric| match Target.get_cpu_utilization(metric) {
        Json::Null => Some(Target.convert_to_v1(arena, metric)),
        percentage => {
            v1 = v1.with_default(arena, TARGET_CPU, percentage);
            None
        }
    });
    let current_metrics = read_field(CURRENT_METRICS).edit_items(arena, &mut |metric| {
        if let percentage @ Json::Int(_) = Current.get_cpu_utilization(metric) {
            v1 = v1.with_at(arena, CURRENT_CPU, percentage);
        }
        Some(Current.convert_to_v1(arena, metric))
    });
    for (field, value) in [
        (METRICS, other_metrics),
        (CURRENT_METRICS, current_metrics),
        (BEHAVIOR, read_field(BEHAVIOR)),
        (CONDITIONS, read_field(CONDITIONS)),
    ] {
        v1 = v1.without_at(arena, field.path);
        let json = match value {
            Json::Map(_) => annotation::format_behavior(context.version(), value, 0),
            Json::List([_, ..]) => annotation::format_structs(value),
            _ => continue,
        };
        v1 = v1.with_key_at(arena, ANNOTATIONS, field.annotation, Json::string(arena, &json));
    }
    scheme::normalize(
        context,
        BuiltinId::from_expression("HorizontalPodAutoscaler"),
        v1.with_text(arena, "apiVersion", V1),
    )
}

/// An annotation that cannot be parsed is dropped. The CPU metric comes last, whatever its index was before.
pub fn convert_to_v2<'a>(context: &RequestContext<'a, '_>, v1: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let parse_annotation = |field: AnnotatedField| {
        parse_json(arena, v1.at(ANNOTATIONS).field(field.annotation).text()).unwrap_or_default()
    };
    let parse_metrics = |field, role: MetricRole| {
        parse_annotation(field).edit_items(arena, &mut |metric| Some(role.convert_to_v2(context, metric)))
    };
    let mut v2 = drop_v1_annotations(arena, v1.without_at(arena, TARGET_CPU).without_at(arena, CURRENT_CPU));
    for (field, value) in [
        (METRICS, parse_metrics(METRICS, Target)),
        (CURRENT_METRICS, parse_metrics(CURRENT_METRICS, Current)),
        (BEHAVIOR, annotation::read_behavior(arena, parse_annotation(BEHAVIOR), 0)),
        (CONDITIONS, parse_annotation(CONDITIONS)),
    ] {
        if !value.entries().is_empty() || !value.items().is_empty() {
            v2 = v2.with_at(arena, field.path, field.normalize(context, value));
        }
    }
    let target_cpu = match v1.at(TARGET_CPU) {
        Json::Null if v2.at(METRICS.path).is_null() => literal!(80),
        percentage => percentage,
    };
    if !target_cpu.is_null() {
        v2 = v2.with_item_at(arena, METRICS.path, Target.create_cpu_metric(arena, target_cpu));
    }
    if !v1.at(CURRENT_CPU).is_null() && v2.at(CURRENT_METRICS.path).is_null() {
        v2 = v2.with_item_at(arena, CURRENT_METRICS.path, Current.create_cpu_metric(arena, v1.at(CURRENT_CPU)));
    }
    scheme::normalize(
        context,
        BuiltinId::from_expression("HorizontalPodAutoscaler@v2"),
        v2.with_text(arena, "apiVersion", V2),
    )
}
