//! The rules of ReplicationController.

use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::pod::POD_TEMPLATE;
use crate::validation::prelude::*;
use crate::validation::selectors::find_unmatched_label;
use crate::validation::workload::*;
use crate::value::Value;

const TYPE_RULES: &[TypeRule] = &[TypeRule::hook(&["ReplicationController"], default_from_template_labels)];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS)]);

const SPEC: Rules = &[
    Required("selector", &[]),
    Required("template", &[All(POD_TEMPLATE), All(LONG_RUNNING_TEMPLATE)]),
    Optional("replicas", NON_NEGATIVE),
    Optional("minReadySeconds", NON_NEGATIVE),
    Check(|spec, errors| {
        let unmatched = find_unmatched_label(spec.field("selector"), spec.at("template.metadata.labels"));
        if let Some(key) = unmatched.filter(|_| is_set(spec, "template")) {
            report_unmatched_label(key, errors);
        }
    }),
];

const STATUS: Rules = &[All(REPLICA_COUNTS), NotAbove("fullyLabeledReplicas", "replicas")];

pub struct ReplicationControllerStrategy;

impl Strategy for ReplicationControllerStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn default_from_template_labels<'a>(
    context: &RequestContext<'a, '_>,
    controller: Value<'a>,
    _: Value<'a>,
) -> Value<'a> {
    let labels = controller.at("spec.template.metadata.labels");
    controller.with_default(context.arena, "metadata.labels", labels).with_default(
        context.arena,
        "spec.selector",
        labels,
    )
}
