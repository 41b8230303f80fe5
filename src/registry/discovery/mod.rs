//! The `discovery.k8s.io` API group.

mod endpoint_slice;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[("EndpointSlice", &endpoint_slice::EndpointSliceStrategy)];
