//! The validation of HorizontalPodAutoscaler, at `autoscaling/v2`.

use crate::validation::prelude::*;
use crate::validation::resources::{CONTAINER_RESOURCE_NAME, NON_NEGATIVE_QUANTITY, POSITIVE_QUANTITY};

pub const RULES: KindRules = KindRules::new(&[
    Optional("spec", SPEC),
    Optional("status", &[Optional("currentReplicas", NON_NEGATIVE), Optional("desiredReplicas", NON_NEGATIVE)]),
]);

const SPEC: Rules = &[
    Optional("minReplicas", &[UnlessEnabled(FeatureGate::HPAScaleToZero, POSITIVE), Minimum(0)]),
    Optional("maxReplicas", &[If(Since(KubernetesVersion::V1_36), &[NonEmpty]), Minimum(1)]),
    Optional("scaleTargetRef", SCALE_TARGET),
    All(METRICS),
    Optional("behavior", &[Optional("scaleUp", SCALING_RULES), Optional("scaleDown", SCALING_RULES)]),
    Check(check_replica_bounds),
];

pub const METRICS: Rules = &[Optional("metrics", &[Items(METRIC)])];

const REFERENCE: Rules = &[
    Required("kind", &[Format(PATH_SEGMENT)]),
    Required("name", &[Format(PATH_SEGMENT)]),
    If(
        Since(KubernetesVersion::V1_34),
        &[Ratcheted(Ratchet::ApiVersionReference, &[Optional("apiVersion", &[Format(API_VERSION)])])],
    ),
];

const API_VERSION: &StringFormat = &StringFormat {
    description: "a version, or a group, '/' and a version",
    matches: |text| text.matches('/').count() < 2,
};

const SCALE_TARGET: Rules = &[
    All(REFERENCE),
    If(Since(KubernetesVersion::V1_34), &[Ratcheted(Ratchet::ApiVersionReference, &[Check(check_target_group)])]),
];

const SOURCES: &[&str] = &["object", "external", "pods", "resource", "containerResource"];
const SOURCE_TYPES: &[&str] = &["Object", "External", "Pods", "Resource", "ContainerResource"];

const METRIC: Rules = &[
    Required("type", &[Enum(declared::METRIC_SOURCE_TYPE)]),
    Check(check_source_matches_type),
    Optional("object", &[Optional("describedObject", REFERENCE), All(NAMED_METRIC), Optional("target", VALUE_TARGET)]),
    Optional(
        "external",
        &[All(NAMED_METRIC), Optional("target", &[All(VALUE_TARGET), Exclusive(&["averageValue", "value"])])],
    ),
    Optional("pods", &[All(NAMED_METRIC), Optional("target", &[All(TARGET), Required("averageValue", &[])])]),
    Optional("resource", &[Required("name", &[]), Optional("target", RESOURCE_TARGET)]),
    Optional(
        "containerResource",
        &[
            Required("name", &[Format(CONTAINER_RESOURCE_NAME)]),
            Required("container", &[Format(DNS_LABEL)]),
            Optional("target", RESOURCE_TARGET),
        ],
    ),
];

const NAMED_METRIC: Rules = &[Optional("metric", &[Required("name", &[Format(PATH_SEGMENT)])])];

const TARGET: Rules = &[
    Required("type", &[Reason(Invalid, &[Enum(&["Utilization", "Value", "AverageValue"])])]),
    Optional("value", &[Format(POSITIVE_QUANTITY)]),
    Optional("averageValue", &[Format(POSITIVE_QUANTITY)]),
    Optional("averageUtilization", POSITIVE),
];

const VALUE_TARGET: Rules =
    &[All(TARGET), ReportedAs(ErrorType::Required, "averageValue", &[AnyOf(&["value", "averageValue"])])];

const RESOURCE_TARGET: Rules = &[
    All(TARGET),
    ReportedAs(ErrorType::Required, "averageUtilization", &[AnyOf(&["averageUtilization", "averageValue"])]),
    Exclusive(&["averageUtilization", "averageValue"]),
];

const SCALING_RULES: Rules = &[
    Optional("stabilizationWindowSeconds", &[Range(0, 3600)]),
    Optional("selectPolicy", &[Enum(&["Max", "Min", "Disabled"])]),
    Optional("tolerance", &[Format(NON_NEGATIVE_QUANTITY)]),
    Required(
        "policies",
        &[Items(&[
            Optional("type", &[Enum(&["Pods", "Percent"])]),
            Optional("value", POSITIVE),
            Optional("periodSeconds", &[Range(1, 1800)]),
        ])],
    ),
];

fn check_target_group<'a>(target: Value<'a>, errors: &mut ErrorList<'a>) {
    let group = target.field("apiVersion").text().split_once('/').unwrap_or_default().0;
    if group.is_empty() && target.field("kind").text() != "ReplicationController" {
        errors.invalid("apiVersion", "must have an API group, as in apps/v1");
    }
}

fn check_source_matches_type<'a>(metric: Value<'a>, errors: &mut ErrorList<'a>) {
    let metric_type = metric.field("type").text();
    let source_count = SOURCES.iter().filter(|source| is_set(metric, source)).count();
    for (&source, &source_type) in SOURCES.iter().zip(SOURCE_TYPES) {
        match (is_set(metric, source), metric_type == source_type) {
            (false, true) => {
                _ = errors.required(source, format!("is required when type is \"{source_type}\"")).related_to("type")
            }
            (true, false) if source_count > 1 => {
                errors
                    .forbidden(source, format!("must not be set when type is not \"{source_type}\""))
                    .related_to("type");
            }
            _ => {}
        }
    }
}

fn check_replica_bounds<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let Some(minimum) = spec.field("minReplicas").as_int() else { return };
    if get_int(spec, "maxReplicas") < minimum {
        errors.invalid("maxReplicas", "must be at least minReplicas").related_to("minReplicas");
    }
    let needs_no_pods = |metric: &Value| matches!(metric.field("type").text(), "Object" | "External");
    if minimum == 0 && !spec.field("metrics").items().iter().any(needs_no_pods) {
        errors
            .forbidden("metrics", "must have an Object or External metric when minReplicas is 0")
            .related_to("minReplicas");
    }
}
