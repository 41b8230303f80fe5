//! The `apiregistration.k8s.io` API group.

mod api_service;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[("APIService", &api_service::ApiServiceStrategy)];
