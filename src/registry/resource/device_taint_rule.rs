//! The rules of DeviceTaintRule.

use super::devices::{POOL_NAME, TAINT};
use crate::cluster::KubernetesVersion;
use crate::registry::strategy::{Generation, ResetFields, Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;
use crate::value::{Json, Value};

const TYPE_RULES: &[TypeRule] = &[TypeRule::hook(&["DeviceTaint"], default_time_added)];

const RULES: KindRules =
    KindRules::new(&[Optional("spec", &[Optional("taint", TAINT), Optional("deviceSelector", DEVICE_SELECTOR)])])
        .include_declared_rules();

const DEVICE_SELECTOR: Rules =
    &[Optional("driver", CSI_DRIVER_NAME), Optional("pool", POOL_NAME), Optional("device", &[Format(DNS_LABEL)])];

pub struct DeviceTaintRuleStrategy;

impl Strategy for DeviceTaintRuleStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status => {
                ResetFields { restored: ResetFields::SPEC_AND_METADATA, unowned: &["spec", "metadata"] }
            }
            other => ResetFields::from_subresource(other),
        }
    }

    /// A new effect restarts the taint's time, unless the update sets that too.
    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        const TIME: &str = "spec.taint.timeAdded";
        let restarts_time = write.context.version() >= KubernetesVersion::V1_36
            && !write.is_create()
            && write.has_changed(new, "spec.taint.effect")
            && !write.has_changed(new, TIME);
        if restarts_time { new.with_text(write.context.arena, TIME, write.context.now) } else { new }
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn default_time_added<'a>(context: &RequestContext<'a, '_>, taint: Value<'a>, _: Value<'a>) -> Value<'a> {
    taint.with_default(context.arena, "timeAdded", Json::from_str(context.arena, context.now))
}
