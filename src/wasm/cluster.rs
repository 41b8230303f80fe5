//! The Kubernetes release and feature gates of an engine.

use super::{Engine, Reply, options};
use crate::{ClusterConfig, KubernetesVersion};
use serde::Deserialize;
use std::collections::BTreeMap;
use wasm_bindgen::prelude::*;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ClusterOptions {
    kubernetes_version: Option<String>,
    feature_gates: Option<BTreeMap<String, bool>>,
}

#[wasm_bindgen]
impl Engine {
    /// Configures the cluster for the following calls.
    pub fn set_cluster(&mut self, options: &str) -> Reply<()> {
        let options: ClusterOptions = options::parse_options(options)?;
        let mut cluster = ClusterConfig::default();
        if let Some(version) = options.kubernetes_version {
            cluster = cluster.with_version(version.parse()?);
        }
        for (name, is_enabled) in options.feature_gates.unwrap_or_default() {
            cluster = cluster.with_feature_gate(&name, is_enabled)?;
        }
        self.0 = self.0.with_cluster(cluster);
        Ok(())
    }
}

#[wasm_bindgen]
pub fn list_kubernetes_versions() -> Vec<String> {
    KubernetesVersion::MODELED.iter().map(ToString::to_string).collect()
}
