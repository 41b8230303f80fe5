//! The `policy` API group.

mod pod_disruption_budget;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[("PodDisruptionBudget", &pod_disruption_budget::PodDisruptionBudgetStrategy)];
