//! Which Kubernetes release a write is predicted for, and the caveats that come with that choice.

use super::live_object::LiveObject;
use super::status_error::{StatusError, reject_invalid_object, reject_request};
use super::untracked_fields::strip_untracked_fields;
use crate::cluster::{ClusterConfig, KubernetesVersion, ReleaseRange};
use crate::fieldpath::FieldSet;
use crate::registry::{self, Endpoint};
use crate::schema::{SchemaSource, Type};
use crate::scheme::{RequestContext, Subresource, UnsupportedField, UnsupportedReason};
use crate::typed::{self, DuplicateKeys, ValidationError};
use crate::validation::{ErrorType, FieldError};
use crate::value::{Arena, Value};

/// Narrows the candidate releases of `cluster` to those that can have returned `live`.
pub fn infer_cluster<'a>(arena: &'a Arena, cluster: &'a ClusterConfig, live: &LiveObject<'a>) -> &'a ClusterConfig {
    if cluster.requested_version().is_some() {
        return cluster;
    }
    let evidence = match live.kind.origin {
        SchemaSource::Builtin(_) => registry::infer_releases(live.values),
        _ if owns_metadata_through_status(arena, live) => ReleaseRange::until(KubernetesVersion::V1_35),
        _ => return cluster,
    };
    arena.alloc(cluster.narrow(evidence))
}

/// Since 1.36, the status subresource of a custom resource gives nobody ownership of metadata.
fn owns_metadata_through_status<'a>(arena: &'a Arena, live: &LiveObject<'a>) -> bool {
    let mut status_entries = live.entries.iter().filter(|entry| entry.subresource == Subresource::Status.name());
    status_entries
        .any(|entry| entry.fields.recursive_difference(arena, FieldSet::from_field(arena, "metadata")) != entry.fields)
}

/// Returns a 404 if the requested release does not serve the kind at the API version of the request.
pub fn check_served<'a>(context: &RequestContext<'a, '_>) -> Result<(), StatusError<'a>> {
    let (cluster, kind) = (&context.scheme.cluster, context.kind);
    if let Some(requested) = cluster.requested_version().filter(|&requested| requested != cluster.version()) {
        let nearest = cluster.version();
        context.warn_server_dependent(format!(
            "Kubernetes {requested} is not modeled. This prediction follows {nearest}, the nearest release that is."
        ));
    }
    if let Some(message) = kind.format_unserved_release_message(cluster) {
        return Err(reject_request(404, message));
    }
    let (name, api_version, releases) = (kind.name, kind.api_version, kind.served_releases());
    if cluster.api_release().is_none() && !releases.covers(cluster.candidates()) {
        context.warn_server_dependent(format!(
            "This assumes Kubernetes {releases}. Other releases do not serve {name} at {api_version}."
        ));
    }
    Ok(())
}

/// Returns a 500, as for any unknown field, if the applied `manifest` has a field that the requested release lacks.
pub fn check_declared_in_release<'a>(
    endpoint: &dyn Endpoint<'a>,
    manifest: Value<'a>,
    live: Value<'a>,
) -> Result<(), StatusError<'a>> {
    let RequestContext { arena, kind, scheme, .. } = *endpoint.context();
    if scheme.cluster.api_release().is_none() {
        return Ok(());
    }
    let to_error = |field: UnsupportedField<'a>| {
        let UnsupportedReason::Absent { release, releases } = field.reason else { return None };
        let detail = format!("field not declared in schema of Kubernetes {release}: it needs {releases}");
        Some(FieldError::new(ErrorType::TypeInvalid, field.path, detail).with_item_keys(arena, kind.root, manifest))
    };
    let errors: Vec<_> = endpoint.find_unsupported_fields(manifest, live).into_iter().filter_map(to_error).collect();
    if errors.is_empty() {
        return Ok(());
    }
    Err(reject_invalid_object(500, &format!("the manifest does not fit the schema of {}", kind.name), manifest, errors))
}

/// Returns the errors for which the field manager of the release in `context` cannot track `value`, of type `root`.
pub fn find_schema_errors<'a>(
    context: &RequestContext<'a, '_>,
    root: Type<'a>,
    value: Value<'a>,
    duplicates: DuplicateKeys,
) -> Vec<ValidationError<'a>> {
    const ACCEPTS_PARTIAL_KEYS: KubernetesVersion = KubernetesVersion::V1_34;
    let mut errors = typed::validate_with_complete_keys(context.arena, root, value, duplicates);
    if context.version() < ACCEPTS_PARTIAL_KEYS {
        return errors;
    }
    if context.scheme.cluster.candidates().since < ACCEPTS_PARTIAL_KEYS
        && let Some(error) = errors.iter().find(|error| error.is_missing_key_field())
    {
        context.warn_server_dependent(format!("This assumes Kubernetes {}. {}", context.version(), error.message()));
    }
    errors.retain(|error| !error.is_missing_key_field());
    errors
}

/// Adds a caveat if the candidate releases disagree on which fields of `manifest` its applier can own.
pub fn warn_ownable_fields_differ<'a>(endpoint: &dyn Endpoint<'a>, manifest: Value<'a>) {
    let context = endpoint.context();
    let RequestContext { arena, kind, scheme, .. } = *context;
    let ReleaseRange { since: oldest, until: newest } = scheme.cluster.candidates();
    if oldest == newest || context.subresource != Subresource::Status {
        return;
    }
    let scheme = registry::get_scheme(&scheme.cluster.narrow(ReleaseRange::only(oldest)));
    let fields = strip_untracked_fields(arena, typed::to_field_set(arena, kind.root, manifest));
    let [ownable, ownable_in_oldest] = [endpoint, registry::create_endpoint(RequestContext { scheme, ..*context })]
        .map(|endpoint| fields.recursive_difference(arena, endpoint.get_reset_fields(kind.api_version)));
    if ownable != ownable_in_oldest {
        context.warn_server_dependent(format!(
            "This assumes Kubernetes {newest}. In {oldest}, an apply to the status subresource owns other fields, so \
             its conflicts may differ."
        ));
    }
}
