//! The rules of StorageClass.

use crate::registry::strategy::{Strategy, Write};
use crate::scheme::TypeRule;
use crate::validation::prelude::*;
use crate::validation::volume_sources::DRIVER_PARAMETERS;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::defaults(&["StorageClass"], literal!({ "reclaimPolicy": "Delete", "volumeBindingMode": "Immediate" }))];

const RULES: KindRules = KindRules::new(&[
    Required("provisioner", &[Format(CASELESS_QUALIFIED_NAME)]),
    Optional("parameters", DRIVER_PARAMETERS),
    If(IsNot("reclaimPolicy", &[""]), &[Optional("reclaimPolicy", &[Enum(&["Delete", "Retain"])])]),
    Optional("volumeBindingMode", &[Enum(declared::VOLUME_BINDING_MODE)]),
    Optional("allowedTopologies", &[Items(TOPOLOGY_TERM), Check(check_distinct_terms)]),
])
.with_immutable(&[
    Immutable::at("parameters").reported_as_forbidden().until(KubernetesVersion::V1_36),
    Immutable::at("provisioner").reported_as_forbidden().until(KubernetesVersion::V1_36),
    Immutable::at("reclaimPolicy").reported_as_forbidden().until(KubernetesVersion::V1_36),
    Immutable::at("volumeBindingMode"),
]);

const TOPOLOGY_TERM: Rules = &[Optional(
    "matchLabelExpressions",
    &[
        Items(&[Optional("key", &[Format(QUALIFIED_NAME)]), Required("values", &[Unique(&[], "")])]),
        Unique(&["key"], "key"),
    ],
)];

pub struct StorageClassStrategy;

impl Strategy for StorageClassStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if write.context.version() < KubernetesVersion::V1_36 {
            write.forbid_empty_map(new, "parameters", errors);
        }
    }
}

fn check_distinct_terms<'a>(terms: Value<'a>, errors: &mut ErrorList<'a>) {
    let collect_labels = |term: &Value<'a>| -> BTreeSet<_> {
        let requirements = term.field("matchLabelExpressions").items().iter();
        requirements
            .flat_map(|it| it.field("values").items().iter().map(|value| (it.field("key").text(), value.text())))
            .collect()
    };
    for (index, _) in terms.items().iter().enumerate().filter(|(_, term)| !is_set(term, "matchLabelExpressions")) {
        errors.duplicate((index, "matchLabelExpressions"), "must not be empty");
    }
    let labels = terms.items().iter().map(collect_labels).enumerate();
    for_each_duplicate(labels, |first, repeat| {
        errors.duplicate((repeat, "matchLabelExpressions"), "another item selects the same labels").related_to(first);
    });
}
