//! The core API group.

mod config_map;
mod endpoints;
mod event;
mod limit_range;
mod namespace;
mod node;
mod persistent_volume;
mod persistent_volume_claim;
mod pod;
mod pod_template;
mod replication_controller;
mod resource_quota;
mod secret;
mod service;
mod service_account;

pub use namespace::{NAMESPACE_KIND, is_namespace};
pub use secret::{merge_string_data, to_secret_alias_path};

use super::strategy::KindStrategies;

/// The `events.k8s.io` group is another view of the core group's events.
pub const EVENT_KINDS: KindStrategies = &[("Event", &event::EventStrategy)];

pub const KINDS: KindStrategies = &[
    ("ConfigMap", &config_map::ConfigMapStrategy),
    ("Endpoints", &endpoints::EndpointsStrategy),
    ("Event", &event::CoreEventStrategy),
    ("LimitRange", &limit_range::LimitRangeStrategy),
    (NAMESPACE_KIND, &namespace::NamespaceStrategy),
    ("Node", &node::NodeStrategy),
    ("PersistentVolume", &persistent_volume::PersistentVolumeStrategy),
    ("PersistentVolumeClaim", &persistent_volume_claim::PersistentVolumeClaimStrategy),
    ("Pod", &pod::PodStrategy),
    ("PodTemplate", &pod_template::PodTemplateStrategy),
    ("ReplicationController", &replication_controller::ReplicationControllerStrategy),
    ("ResourceQuota", &resource_quota::ResourceQuotaStrategy),
    ("Secret", &secret::SecretStrategy),
    ("Service", &service::ServiceStrategy),
    ("ServiceAccount", &service_account::ServiceAccountStrategy),
];
