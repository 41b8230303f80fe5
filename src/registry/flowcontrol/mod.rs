//! The `flowcontrol.apiserver.k8s.io` API group.

mod flow_schema;
mod priority_level_configuration;
mod status;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[
    ("FlowSchema", &flow_schema::FlowSchemaStrategy),
    ("PriorityLevelConfiguration", &priority_level_configuration::PriorityLevelConfigurationStrategy),
];
