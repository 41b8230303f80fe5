//! The `apps` API group.

mod controller_revision;
mod daemon_set;
mod deployment;
mod replica_set;
mod stateful_set;

use super::strategy::KindStrategies;

pub const KINDS: KindStrategies = &[
    ("ControllerRevision", &controller_revision::ControllerRevisionStrategy),
    ("DaemonSet", &daemon_set::DaemonSetStrategy),
    ("Deployment", &deployment::DeploymentStrategy),
    ("ReplicaSet", &replica_set::ReplicaSetStrategy),
    ("StatefulSet", &stateful_set::StatefulSetStrategy),
];
