//! `ObjectMeta`, which every kind and every template contains.

use crate::cluster::{KubernetesVersion, ReleaseRange};
use crate::scheme::{RequestContext, TypeRule};
use crate::value::{Json, Value};

const CREATION_TIMESTAMP: &str = "creationTimestamp";

/// The first release that omits an unset `creationTimestamp`. Earlier ones encode it as null, as in every template.
const OMITS_UNSET_TIMESTAMP: KubernetesVersion = KubernetesVersion::V1_34;

const TEMPLATE_METADATA_PATHS: [&str; 3] = ["spec.template.metadata", "spec.jobTemplate.metadata", "template.metadata"];

pub const TYPE_RULES: &[TypeRule] =
    &[TypeRule::hook(&["ObjectMeta"], omit_unset_creation_timestamp).since(OMITS_UNSET_TIMESTAMP)];

/// A null that the live object has stays: it was read from an older server, and removing it would be a false change.
fn omit_unset_creation_timestamp<'a>(
    context: &RequestContext<'a, '_>,
    metadata: Value<'a>,
    live: Value<'a>,
) -> Value<'a> {
    match (metadata.field(CREATION_TIMESTAMP), live.get(CREATION_TIMESTAMP)) {
        (Json::Null, Some(Json::Null)) => metadata.with(context.arena, CREATION_TIMESTAMP, &Json::Null),
        (Json::Null, _) => metadata.without(context.arena, CREATION_TIMESTAMP),
        _ => metadata,
    }
}

/// The releases that encode the metadata of the template in `live` as it is.
pub fn infer_releases_from_template(live: Value<'_>) -> ReleaseRange {
    let template_metadata = TEMPLATE_METADATA_PATHS.iter().map(|path| live.at(path)).find(|metadata| metadata.is_map());
    match template_metadata.map(|metadata| metadata.get(CREATION_TIMESTAMP)) {
        Some(Some(Json::Null)) => ReleaseRange::until(KubernetesVersion::V1_33),
        Some(None) if is_read_from_server(live) => ReleaseRange::since(OMITS_UNSET_TIMESTAMP),
        _ => ReleaseRange::ALL,
    }
}

/// The releases that can have created `live`, whose kind has a generation since `first_with_generation`.
pub fn infer_releases_from_generation(live: Value<'_>, first_with_generation: KubernetesVersion) -> ReleaseRange {
    if is_read_from_server(live) && live.at("metadata.generation").is_null() {
        ReleaseRange::until(KubernetesVersion::from_minor(first_with_generation.minor() - 1))
    } else {
        ReleaseRange::ALL
    }
}

/// An object that was written by hand or predicted has no uid, and a field that it lacks is no evidence.
pub fn is_read_from_server(live: Value<'_>) -> bool {
    !live.at("metadata.uid").is_null()
}
