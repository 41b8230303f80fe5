//! The rules of ClusterRole and Role.

use crate::fieldpath::PathElement;
use crate::registry::strategy::Strategy;
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[
    Optional("rules", &[Items(POLICY_RULE)]),
    When(Is("kind", &["Role"]), &[Optional("rules", &[Items(&[Reason(Invalid, &[Forbidden(&["nonResourceURLs"])])])])]),
    If(
        Is("kind", &["ClusterRole"]),
        &[Optional("aggregationRule", &[Required("clusterRoleSelectors", &[Items(LABEL_SELECTOR)])])],
    ),
])
.with_name(PATH_SEGMENT);

const POLICY_RULE: Rules = &[
    Required("verbs", &[]),
    If(Unset("nonResourceURLs"), &[Required("apiGroups", &[]), Required("resources", &[])]),
    When(
        Set("nonResourceURLs"),
        &[ReportedAs(Invalid, "nonResourceURLs", &[Forbidden(&["apiGroups", "resources", "resourceNames"])])],
    ),
];

pub struct RoleStrategy;

impl Strategy for RoleStrategy {
    fn is_set_by_cluster(&self, role: Value<'_>, path: &[PathElement<'_>]) -> bool {
        path == [PathElement::Field("rules")] && role.get("aggregationRule").is_some()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
