//! The `scheduling.k8s.io` API group.

mod priority_class;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[("PriorityClass", &priority_class::PriorityClassStrategy)];
