//! The configuration of the cluster that a prediction is for: its Kubernetes release and its feature gates.

mod config;
mod feature_gate;
mod release_range;
mod version;

pub use config::ClusterConfig;
pub use feature_gate::FeatureGate;
pub use release_range::ReleaseRange;
pub use version::KubernetesVersion;
