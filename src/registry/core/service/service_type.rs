//! What a Service's type implies. Each function takes the spec.

use crate::value::Value;

/// A field of the spec that only some Services may have.
#[derive(Clone, Copy)]
pub struct TypeDependentField {
    pub name: &'static str,
    pub is_allowed: fn(Value<'_>) -> bool,
}

pub const CLUSTER_IP: TypeDependentField = TypeDependentField { name: "clusterIP", is_allowed: has_cluster_ip };
pub const CLUSTER_IPS: TypeDependentField = TypeDependentField { name: "clusterIPs", is_allowed: has_cluster_ip };
pub const HEALTH_CHECK_NODE_PORT: TypeDependentField =
    TypeDependentField { name: "healthCheckNodePort", is_allowed: has_health_check };

/// The server drops these fields when an update changes the type and leaves them unchanged.
pub const TYPE_DEPENDENT_FIELDS: [TypeDependentField; 8] = [
    CLUSTER_IP,
    CLUSTER_IPS,
    TypeDependentField { name: "ipFamilies", is_allowed: has_cluster_ip },
    TypeDependentField { name: "ipFamilyPolicy", is_allowed: has_cluster_ip },
    TypeDependentField { name: "allocateLoadBalancerNodePorts", is_allowed: is_load_balancer },
    TypeDependentField { name: "loadBalancerClass", is_allowed: is_load_balancer },
    TypeDependentField { name: "externalTrafficPolicy", is_allowed: is_externally_accessible },
    HEALTH_CHECK_NODE_PORT,
];

fn has_type(spec: Value<'_>, service_type: &str) -> bool {
    spec.field("type").text() == service_type
}

pub fn has_cluster_ip(spec: Value<'_>) -> bool {
    !has_type(spec, "ExternalName")
}

pub fn is_headless(spec: Value<'_>) -> bool {
    spec.field("clusterIP").text() == "None"
}

pub fn is_load_balancer(spec: Value<'_>) -> bool {
    has_type(spec, "LoadBalancer")
}

pub fn allows_node_ports(spec: Value<'_>) -> bool {
    has_type(spec, "NodePort") || is_load_balancer(spec)
}

pub fn allocates_node_ports(spec: Value<'_>) -> bool {
    has_type(spec, "NodePort") || is_load_balancer(spec) && spec.field("allocateLoadBalancerNodePorts").is_true()
}

pub fn is_externally_accessible(spec: Value<'_>) -> bool {
    allows_node_ports(spec) || has_type(spec, "ClusterIP") && !spec.field("externalIPs").is_null()
}

pub fn has_health_check(spec: Value<'_>) -> bool {
    is_load_balancer(spec) && spec.field("externalTrafficPolicy").text() == "Local"
}
