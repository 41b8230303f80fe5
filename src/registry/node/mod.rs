//! The `node.k8s.io` API group.

mod runtime_class;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[("RuntimeClass", &runtime_class::RuntimeClassStrategy)];
