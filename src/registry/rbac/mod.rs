//! The `rbac.authorization.k8s.io` API group.

mod role;
mod role_binding;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[
    ("ClusterRole", &role::RoleStrategy),
    ("ClusterRoleBinding", &role_binding::RoleBindingStrategy),
    ("Role", &role::RoleStrategy),
    ("RoleBinding", &role_binding::RoleBindingStrategy),
];
