//! The rules of DaemonSet.

use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{self, RequestContext, TypeRule};
use crate::validation::pod::POD_TEMPLATE;
use crate::validation::prelude::*;
use crate::validation::workload::*;
use crate::value::{Arena, Json, Value, literal};

/// The server counts template changes in an internal field, which apps/v1 shows as this annotation.
const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["DaemonSetSpec"], literal!({ "revisionHistoryLimit": 10 })),
    TypeRule::defaults(&["DaemonSetUpdateStrategy"], literal!({ "type": "RollingUpdate" })),
    TypeRule::defaults_if(
        &["DaemonSetUpdateStrategy"],
        ("type", "RollingUpdate"),
        literal!({ "rollingUpdate": { "maxSurge": 0, "maxUnavailable": 1 } }),
    ),
    TypeRule::hook(&["DaemonSetUpdateStrategy"], convert_rolling_update),
    TypeRule::hook(&["DaemonSet"], |context, set, _| {
        set_template_generation(context.arena, set, get_template_generation(set))
    }),
];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", NON_NEGATIVE_COUNTS)])
    .with_immutable(&[Immutable::at("spec.selector")]);

const SPEC: Rules = &[
    ReportedAs(Invalid, "template.metadata.labels", &[Required("selector", &[])]),
    All(WORKLOAD_SPEC),
    Optional("template", POD_TEMPLATE),
    Optional("revisionHistoryLimit", NON_NEGATIVE),
    Optional("updateStrategy", UPDATE_STRATEGY),
];

const UPDATE_STRATEGY: Rules = &[
    Renamed("type", "", &[Enum(declared::DAEMON_SET_UPDATE_STRATEGY_TYPE)]),
    If(Is("type", &["RollingUpdate"]), &[Optional("rollingUpdate", ROLLING_UPDATE)]),
];

const ROLLING_UPDATE: Rules = &[
    Optional("maxSurge", COUNT_OR_PERCENTAGE_UP_TO_100),
    Optional("maxUnavailable", COUNT_OR_PERCENTAGE_UP_TO_100),
    Check(|bounds, errors| match ["maxSurge", "maxUnavailable"].map(|name| is_zero_count(bounds.field(name))) {
        [true, true] => {
            _ = errors.required("maxUnavailable", "must not be 0 when maxSurge is 0").related_to("maxSurge")
        }
        [false, false] => {
            _ = errors.invalid("maxSurge", "must be 0 when maxUnavailable is not").related_to("maxUnavailable")
        }
        _ => {}
    }),
];

pub struct DaemonSetStrategy;

impl Strategy for DaemonSetStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        let generation = if write.is_create() {
            get_template_generation(new).max(1)
        } else {
            let stored = scheme::encode_for_storage(write.context, write.root, new, write.old);
            get_template_generation(write.old).wrapping_add(write.has_changed(stored, "spec.template").into())
        };
        set_template_generation(write.context.arena, new, generation)
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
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

fn get_template_generation(set: Value<'_>) -> i64 {
    set.at("metadata.annotations").field(TEMPLATE_GENERATION).text().parse().unwrap_or_default()
}

fn set_template_generation<'a>(arena: &'a Arena, set: Value<'a>, generation: i64) -> Value<'a> {
    set.with_key_at(arena, "metadata.annotations", TEMPLATE_GENERATION, Json::string(arena, &generation.to_string()))
}

/// The server's internal type cannot leave these fields unset, so without a default they come back as zero.
fn convert_rolling_update<'a>(context: &RequestContext<'a, '_>, strategy: Value<'a>, _: Value<'a>) -> Value<'a> {
    match strategy.field("rollingUpdate") {
        Json::Null => strategy,
        _ => {
            strategy.with_defaults(context.arena, literal!({ "rollingUpdate": { "maxSurge": 0, "maxUnavailable": 0 } }))
        }
    }
}
