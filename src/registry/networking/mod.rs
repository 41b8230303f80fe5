//! The `networking.k8s.io` API group.

mod ingress;
mod ingress_class;
mod ip_address;
mod network_policy;
mod service_cidr;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[
    ("IPAddress", &ip_address::IpAddressStrategy),
    ("Ingress", &ingress::IngressStrategy),
    ("IngressClass", &ingress_class::IngressClassStrategy),
    ("NetworkPolicy", &network_policy::NetworkPolicyStrategy),
    ("ServiceCIDR", &service_cidr::ServiceCidrStrategy),
];
