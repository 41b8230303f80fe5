//! A metric in the nested form of autoscaling/v2, and in the flat form of v1's annotations.

use crate::cluster::KubernetesVersion;
use crate::quantity::Quantity;
use crate::scheme::RequestContext;
use crate::value::{Arena, Json, Value, literal};

/// Whether a metric is a target in the spec, or a measurement in the status.
#[derive(Clone, Copy, PartialEq)]
pub enum MetricRole {
    Target,
    Current,
}

/// A field's name in v1, and its path in v2.
type FieldMapping = (&'static str, &'static str);

/// One member of the union of metric sources.
struct MetricSource {
    name: &'static str,
    /// The fields that identify the metric.
    identity: &'static [FieldMapping],
    /// The fields that hold its value.
    values: &'static [FieldMapping],
    /// The v1 field that is encoded as `"0"` when it is unset.
    required_value: Option<&'static str>,
}

const METRIC_NAME: FieldMapping = ("metricName", "metric.name");
const OBJECT: &[FieldMapping] = &[("target", "describedObject"), METRIC_NAME, ("selector", "metric.selector")];
const PODS: &[FieldMapping] = &[METRIC_NAME, ("selector", "metric.selector")];
const RESOURCE: &[FieldMapping] = &[("name", "name"), ("container", "container")];
const EXTERNAL: &[FieldMapping] = &[METRIC_NAME, ("metricSelector", "metric.selector")];

const TARGET_VALUE: FieldMapping = ("targetValue", "target.value");
const TARGET_AVERAGE: FieldMapping = ("targetAverageValue", "target.averageValue");
const TARGET_RESOURCE: &[FieldMapping] = &[("targetAverageUtilization", "target.averageUtilization"), TARGET_AVERAGE];

const TARGET_SOURCES: &[MetricSource] = &[
    MetricSource {
        name: "object",
        identity: OBJECT,
        values: &[TARGET_VALUE, ("averageValue", "target.averageValue")],
        required_value: Some(TARGET_VALUE.0),
    },
    MetricSource { name: "pods", identity: PODS, values: &[TARGET_AVERAGE], required_value: Some(TARGET_AVERAGE.0) },
    MetricSource { name: "resource", identity: RESOURCE, values: TARGET_RESOURCE, required_value: None },
    MetricSource { name: "containerResource", identity: RESOURCE, values: TARGET_RESOURCE, required_value: None },
    MetricSource {
        name: "external",
        identity: EXTERNAL,
        values: &[TARGET_VALUE, TARGET_AVERAGE],
        required_value: None,
    },
];

const CURRENT_VALUE: FieldMapping = ("currentValue", "current.value");
const CURRENT_AVERAGE: FieldMapping = ("currentAverageValue", "current.averageValue");
const CURRENT_RESOURCE: &[FieldMapping] =
    &[("currentAverageUtilization", "current.averageUtilization"), CURRENT_AVERAGE];

const CURRENT_SOURCES: &[MetricSource] = &[
    MetricSource {
        name: "object",
        identity: OBJECT,
        values: &[CURRENT_VALUE, ("averageValue", "current.averageValue")],
        required_value: Some(CURRENT_VALUE.0),
    },
    MetricSource { name: "pods", identity: PODS, values: &[CURRENT_AVERAGE], required_value: Some(CURRENT_AVERAGE.0) },
    MetricSource {
        name: "resource",
        identity: RESOURCE,
        values: CURRENT_RESOURCE,
        required_value: Some(CURRENT_AVERAGE.0),
    },
    MetricSource {
        name: "containerResource",
        identity: RESOURCE,
        values: CURRENT_RESOURCE,
        required_value: Some(CURRENT_AVERAGE.0),
    },
    MetricSource {
        name: "external",
        identity: EXTERNAL,
        values: &[CURRENT_VALUE, CURRENT_AVERAGE],
        required_value: Some(CURRENT_VALUE.0),
    },
];

impl MetricSource {
    fn list_mappings(&self) -> impl Iterator<Item = &FieldMapping> {
        self.identity.iter().chain(self.values)
    }

    fn default_required_value<'a>(&self, arena: &'a Arena, flat: Value<'a>) -> Value<'a> {
        self.required_value.map_or(flat, |name| flat.with_default(arena, name, literal!("0")))
    }

    /// Whether the `value` of an object metric's target is only the zero that v1 requires beside `averageValue`.
    fn has_placeholder_value(&self, target: Value<'_>) -> bool {
        let is_zero = Quantity::parse(target.field("value").text()).is_some_and(|value| value.nanos() == 0);
        self.name == "object" && target.get("averageValue").is_some() && is_zero
    }

    /// v1 has no target type, so it follows from the values that `target` has.
    fn infer_target_type(&self, target: Value<'_>) -> &'static str {
        let is_set = |name| target.get(name).is_some();
        if is_set("averageUtilization") {
            "Utilization"
        } else if is_set("value") && (self.name == "external" || !is_set("averageValue")) {
            "Value"
        } else {
            "AverageValue"
        }
    }
}

impl MetricRole {
    fn sources(self) -> &'static [MetricSource] {
        match self {
            Self::Target => TARGET_SOURCES,
            Self::Current => CURRENT_SOURCES,
        }
    }

    fn utilization_path(self) -> &'static str {
        match self {
            Self::Target => "resource.target.averageUtilization",
            Self::Current => "resource.current.averageUtilization",
        }
    }

    pub fn convert_to_v1<'a>(self, arena: &'a Arena, mut metric: Value<'a>) -> Value<'a> {
        for source in self.sources() {
            let Some(nested) = metric.get(source.name) else { continue };
            let flat =
                source.list_mappings().fold(Json::EMPTY_MAP, |flat, (v1, v2)| flat.with_at(arena, v1, nested.at(v2)));
            metric = metric.with(arena, source.name, source.default_required_value(arena, flat));
        }
        metric
    }

    pub fn convert_to_v2<'a>(self, context: &RequestContext<'a, '_>, mut metric: Value<'a>) -> Value<'a> {
        let arena = context.arena;
        for source in self.sources() {
            let flat @ Json::Map(_) = metric.field(source.name) else { continue };
            let flat = source.default_required_value(arena, flat);
            let mut nested = source
                .list_mappings()
                .fold(Json::EMPTY_MAP, |nested, (v1, v2)| nested.with_at(arena, v2, flat.field(v1)));
            if self == Self::Target {
                nested = nested.with_text(arena, "target.type", source.infer_target_type(nested.field("target")));
                if context.version() >= KubernetesVersion::V1_36 && source.has_placeholder_value(nested.field("target"))
                {
                    nested = nested.without_at(arena, "target.value");
                }
            }
            metric = metric.with(arena, source.name, nested);
        }
        metric
    }

    /// The percentage of a CPU utilization metric, the only metric that v1 has a field for. Null for any other.
    pub fn get_cpu_utilization(self, metric: Value<'_>) -> Value<'_> {
        let is_cpu = metric.field("type").text() == "Resource" && metric.at("resource.name").text() == "cpu";
        if is_cpu { metric.at(self.utilization_path()) } else { &Json::Null }
    }

    pub fn create_cpu_metric<'a>(self, arena: &'a Arena, percentage: Value<'a>) -> Value<'a> {
        let metric = literal!({ "type": "Resource", "resource": { "name": "cpu" } }).with_at(
            arena,
            self.utilization_path(),
            percentage,
        );
        if self == Self::Target { metric.with_text(arena, "resource.target.type", "Utilization") } else { metric }
    }
}
