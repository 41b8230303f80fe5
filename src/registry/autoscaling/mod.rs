//! The `autoscaling` API group.

mod horizontal_pod_autoscaler;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies =
    &[("HorizontalPodAutoscaler", &horizontal_pod_autoscaler::HorizontalPodAutoscalerStrategy)];
