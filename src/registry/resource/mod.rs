//! The `resource.k8s.io` API group.

mod device_class;
mod device_taint_rule;
mod devices;
mod resource_claim;
mod resource_claim_template;
mod resource_slice;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[
    ("DeviceClass", &device_class::DeviceClassStrategy),
    ("DeviceTaintRule", &device_taint_rule::DeviceTaintRuleStrategy),
    ("ResourceClaim", &resource_claim::ResourceClaimStrategy),
    ("ResourceClaimTemplate", &resource_claim_template::ResourceClaimTemplateStrategy),
    ("ResourceSlice", &resource_slice::ResourceSliceStrategy),
];
