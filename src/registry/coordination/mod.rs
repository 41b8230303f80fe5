//! The `coordination.k8s.io` API group.

mod lease;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[("Lease", &lease::LeaseStrategy)];
