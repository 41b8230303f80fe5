//! The rules of PriorityClass.

use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::defaults(&["PriorityClass"], literal!({ "preemptionPolicy": "PreemptLowerPriority" }))];

const MAX_USER_PRIORITY: i64 = 1_000_000_000;
const SYSTEM_CLASSES: [(&str, i64); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

const RULES: KindRules =
    KindRules::new(&[Optional("preemptionPolicy", &[NonEmpty, Enum(declared::PREEMPTION_POLICY)])])
        .with_immutable(&[Immutable::at("value").reported_as_forbidden(), Immutable::at("preemptionPolicy")]);

pub struct PriorityClassStrategy;

impl Strategy for PriorityClassStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::Tracks(&[])
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let (name, value) = (new.at("metadata.name").text(), get_int(new, "value"));
        let is_system_class = SYSTEM_CLASSES.contains(&(name, value)) && !new.field("globalDefault").is_true();
        if !write.is_create() || is_system_class {
            return;
        }
        if name.starts_with("system-") {
            errors.forbidden("metadata.name", "must not start with \"system-\", which is reserved");
        } else if value > MAX_USER_PRIORITY {
            errors.forbidden("value", format!("must be at most {MAX_USER_PRIORITY}"));
        }
    }
}
