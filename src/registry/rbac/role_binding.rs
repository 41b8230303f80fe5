//! The rules of RoleBinding and ClusterRoleBinding.

use crate::registry::strategy::Strategy;
use crate::scheme::TypeRule;
use crate::validation::prelude::*;
use crate::value::{Value, literal};

const RBAC_GROUP: Value = literal!({ "apiGroup": "rbac.authorization.k8s.io" });

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["RoleRef"], RBAC_GROUP),
    TypeRule::defaults_if(&["Subject"], ("kind", "User"), RBAC_GROUP),
    TypeRule::defaults_if(&["Subject"], ("kind", "Group"), RBAC_GROUP),
];

const RULES: KindRules = KindRules::new(&[
    Optional("roleRef", ROLE_REFERENCE),
    Optional("subjects", &[Items(SUBJECT)]),
    When(Is("kind", &["ClusterRoleBinding"]), CLUSTER_SCOPE),
])
.with_name(PATH_SEGMENT)
.with_immutable(&[Immutable::at("roleRef")]);

const API_GROUP: Rules = &[Enum(&["rbac.authorization.k8s.io"])];

const ROLE_REFERENCE: Rules = &[
    Optional("apiGroup", API_GROUP),
    Optional("kind", &[Enum(&["Role", "ClusterRole"])]),
    Required("name", &[Format(PATH_SEGMENT)]),
];

const SUBJECT: Rules = &[
    Optional("kind", &[Enum(&["ServiceAccount", "User", "Group"])]),
    Required("name", &[]),
    When(Is("kind", &["User", "Group"]), &[Optional("apiGroup", API_GROUP)]),
    When(
        Is("kind", &["ServiceAccount"]),
        &[Optional("name", &[Format(EMPTY_OR_DNS_SUBDOMAIN)]), Reason(NotSupported, &[Forbidden(&["apiGroup"])])],
    ),
];

const CLUSTER_SCOPE: Rules = &[
    Optional("roleRef", &[If(Is("kind", &["Role"]), &[Optional("kind", &[Enum(&["ClusterRole"])])])]),
    Optional("subjects", &[Items(&[If(Is("kind", &["ServiceAccount"]), &[Required("namespace", &[])])])]),
];

pub struct RoleBindingStrategy;

impl Strategy for RoleBindingStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
