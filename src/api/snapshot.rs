//! Writes a snapshot: what a later diff needs from a cluster, as one YAML file.

use crate::error::Result;
use crate::object_set::{SnapshotHeader, to_yaml};
use crate::redaction::hide_secrets;
use crate::syntax::{self, ParseMode};
use crate::value::{Arena, Json};
use serde::Deserialize;

/// What was read from a cluster. Each text is YAML or JSON.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ClusterState {
    /// What the read found out besides the objects.
    pub header: SnapshotHeader,
    /// The live objects.
    pub objects: Vec<String>,
    /// The CRDs or OpenAPI documents of their kinds.
    pub schemas: Vec<String>,
    /// The manifests of the deployed revision, if the deploy tool records them.
    pub previous: Option<String>,
}

/// Returns `state` as a snapshot. Unless `header.redacted` is false, Secret values are replaced with placeholders.
pub fn create_snapshot(state: &ClusterState) -> Result<String> {
    let (arena, is_redacted) = (&Arena::new(), state.header.redacted != Some(false));
    let redact = |text: &str| {
        let yaml = to_yaml(text)?;
        if is_redacted { hide_secrets(&[&yaml]).map(|hidden| hidden.texts.concat()) } else { Ok(yaml) }
    };
    let mut previous = None;
    if let Some(text) = &state.previous {
        let parsed = syntax::objects(arena, arena.alloc_str(&redact(text)?), ParseMode::ValuesOnly)?;
        previous =
            Some(Json::from_items(arena, arena.alloc_slice_fill_iter(parsed.documents.iter().map(|it| it.value))));
    }
    let header = SnapshotHeader { redacted: Some(is_redacted), ..state.header.clone() };
    let mut documents = vec![syntax::to_yaml(header.encode(arena, previous))];
    for object in &state.objects {
        documents.push(redact(object)?);
    }
    for schema in state.schemas.iter().filter(|schema| !state.objects.contains(schema)) {
        documents.push(to_yaml(schema)?);
    }
    Ok(documents.join("---\n"))
}
