//! The `scale` subresource: a write to a small Scale object, whose one field and its owners map back to the parent.

use super::handlers::{self, PendingWrite};
use super::live_object::LiveObject;
use super::metadata::check_name_and_namespace;
use super::request::{Request, Verb};
use super::status_error::{StatusError, reject_request};
use crate::fieldpath::FieldSet;
use crate::merge::ManagedFieldsEntry;
use crate::registry::{Endpoint, create_endpoint};
use crate::schema::SchemaSource;
use crate::scheme::{RequestContext, Source, Subresource};
use crate::value::Json;

const VERSION: &str = "autoscaling/v1";
const REPLICAS: &str = "spec.replicas";
/// What the server puts in the Scale of a custom resource that has no replicas.
const UNSET: i64 = i32::MIN as i64;

pub fn prepare_write<'a>(
    parent: &dyn Endpoint<'a>,
    live: &LiveObject<'a>,
    request: &Request<'a>,
    manager: &'a str,
) -> Result<PendingWrite<'a>, StatusError<'a>> {
    let arena = parent.context().arena;
    let (Some(kind), Some(paths)) = (
        parent.context().catalog.find(parent.context().arena, VERSION, "Scale"),
        parent.get_scale_paths(parent.context().kind.api_version),
    ) else {
        return Err(reject_request(404, format!("{} has no subresource scale", parent.context().kind.name)));
    };
    if let Verb::Patch(patch_type) = request.verb {
        crate::patch::check_supported(parent.context().kind, patch_type)
            .map_err(|error| reject_request(error.code, error.message))?;
    }
    let endpoint = create_endpoint(RequestContext { kind, ..*parent.context() });
    let replicas = live.values.at(paths.spec_replicas).as_int().unwrap_or(UNSET);
    let mut values = endpoint.create_empty_object();
    for path in [
        "metadata.name",
        "metadata.namespace",
        "metadata.uid",
        "metadata.resourceVersion",
        "metadata.creationTimestamp",
    ] {
        values = values.with_at(arena, path, live.values.at(path));
    }
    values = values.with_at(arena, REPLICAS, if replicas == 0 { &Json::Null } else { Json::int(arena, replicas) });
    values = values.with_at(
        arena,
        "status.replicas",
        Json::int(arena, live.values.at(paths.status_replicas).as_int().unwrap_or(0)),
    );

    let (entries, in_scale) = (live.distinct_entries(), FieldSet::from_field(arena, REPLICAS));
    let owners = entries.iter().filter(|entry| find_owned_replicas(parent, entry).is_some_and(|own| !own.is_empty()));
    let owners =
        owners.map(|entry| ManagedFieldsEntry { api_version: VERSION, fields: in_scale, ..*entry }).collect::<Vec<_>>();
    let old = LiveObject::new(arena, kind, values, &owners);

    // The server cannot convert the Scale of a custom resource, so an apply can only share its value.
    let can_only_share =
        matches!(request.verb, Verb::Apply { .. }) && !matches!(parent.context().kind.origin, SchemaSource::Builtin(_));
    let reject_apply =
        || reject_request(500, "an apply to the scale of a custom resource can only share the value; patch it instead");
    if can_only_share && owners.is_empty() {
        return Err(reject_apply());
    }
    let new = handlers::prepare_write(endpoint, Some(&old), request, manager, None)?;
    if can_only_share && new.merged != old.values {
        return Err(reject_apply());
    }
    check_name_and_namespace(parent, old.values.field("metadata"), new.live.values.field("metadata"))?;
    let replicas = match new.live.values.at(REPLICAS).as_int().unwrap_or(0) {
        UNSET => return Err(reject_request(400, format!("the object has no {} to scale", paths.spec_replicas))),
        ..0 => return Err(reject_request(422, "spec.replicas must not be negative")),
        replicas => replicas,
    };

    let mut merged = live.values.with_at(arena, paths.spec_replicas, Json::int(arena, replicas));
    for precondition in ["metadata.resourceVersion", "metadata.uid"] {
        let sent = new.live.values.at(precondition);
        if !sent.is_null() && (request.verb == Verb::Update || precondition != "metadata.uid") {
            merged = merged.with_at(arena, precondition, sent);
        }
    }
    let main_endpoint = create_endpoint(RequestContext { subresource: Subresource::None, ..*parent.context() });
    let values = main_endpoint.decode(merged, live.values, Source::Body).unwrap_or(merged);
    let in_parent = FieldSet::from_field(arena, paths.spec_replicas);
    let owns_replicas = |entry: &&ManagedFieldsEntry<'a>| !in_scale.intersection(arena, entry.fields).is_empty();
    let entries = convert_entries_to_parent(
        parent,
        &entries,
        new.live.entries.iter().filter(owns_replicas).copied().collect(),
        in_parent,
    );
    let taken = new
        .taken
        .iter()
        .filter(owns_replicas)
        .map(|entry| ManagedFieldsEntry { fields: in_parent, ..*entry })
        .collect::<Vec<_>>();
    Ok(PendingWrite {
        live: LiveObject::new(arena, parent.context().kind, values, &entries),
        merged,
        taken,
        overlay: None,
    })
}

/// An entry's share of the replicas. `None` for an entry at a version that the scale handler does not know.
fn find_owned_replicas<'a>(parent: &dyn Endpoint<'a>, entry: &ManagedFieldsEntry<'a>) -> Option<FieldSet<'a>> {
    let paths = parent.get_scale_paths(entry.api_version)?;
    Some(
        FieldSet::from_field(parent.context().arena, paths.spec_replicas)
            .intersection(parent.context().arena, entry.fields),
    )
}

/// An updater's identity includes its version, so the server does not recognize it when it comes back from the Scale.
/// It takes the replicas out of the old entry and adds a second entry, with no time.
fn convert_entries_to_parent<'a>(
    parent: &dyn Endpoint<'a>,
    before: &[ManagedFieldsEntry<'a>],
    mut owners: Vec<ManagedFieldsEntry<'a>>,
    replicas: FieldSet<'a>,
) -> Vec<ManagedFieldsEntry<'a>> {
    let mut entries = Vec::new();
    for entry in before {
        let Some(share) = find_owned_replicas(parent, entry) else { continue };
        match owners.iter().position(|owner| owner.is(entry)) {
            Some(index) if !share.is_empty() => {
                owners.remove(index);
                entries.push(*entry);
            }
            Some(_) => {}
            None => entries
                .push(ManagedFieldsEntry { fields: entry.fields.difference(parent.context().arena, share), ..*entry }),
        }
    }
    entries.retain(|entry| !entry.fields.is_empty());
    for owner in owners {
        let time = before.iter().find(|entry| entry.is(&owner)).map_or("", |entry| entry.time);
        entries.push(ManagedFieldsEntry {
            api_version: parent.context().kind.api_version,
            time,
            fields: replicas,
            ..owner
        });
    }
    entries
}
