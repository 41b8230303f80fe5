//! The field manager: which managedFields entry records a write, and with which time.

use super::conversion::EndpointConverter;
use super::live_object::LiveObject;
use super::releases::{check_declared_in_release, find_schema_errors};
use super::status_error::{StatusError, reject_conflicts, reject_request, reject_schema_mismatch};
use super::untracked_fields::strip_untracked_fields;
use super::{cap_managers, last_applied};
use crate::cluster::KubernetesVersion;
use crate::fieldpath::FieldSet;
use crate::merge::{self, ManagedFieldsEntry, MergedConfig, Operation, VersionedObject};
use crate::registry::Endpoint;
use crate::scheme::RequestContext;
use crate::typed::DuplicateKeys;
use crate::value::Value;

/// The manager that an object's untracked fields go to at its first apply.
pub const BEFORE_FIRST_APPLY: &str = "before-first-apply";

/// An apply's result before defaults.
pub struct ApplyResult<'a> {
    pub merged: Value<'a>,
    pub entries: Vec<ManagedFieldsEntry<'a>>,
    /// The fields that it took from other managers, by force or as kubectl's upgrade from client-side apply.
    pub taken: Vec<ManagedFieldsEntry<'a>>,
    pub overlay: Option<&'a MergedConfig<'a>>,
}

pub fn apply<'a>(
    endpoint: &dyn Endpoint<'a>,
    live: &LiveObject<'a>,
    body: Value<'a>,
    name: &'a str,
    force: bool,
    cached_merge: Option<&'a MergedConfig<'a>>,
) -> Result<ApplyResult<'a>, StatusError<'a>> {
    let RequestContext { arena, kind, now, .. } = *endpoint.context();
    let mut entries = live.distinct_entries();
    if entries.is_empty() {
        entries = record_update(endpoint, endpoint.create_empty_object(), live.values, &[], BEFORE_FIRST_APPLY)?;
    }
    let versioned = VersionedObject { kind, value: live.values };
    let overlay = match cached_merge.filter(|cached| cached.is_of(versioned, body)) {
        Some(cached) => cached,
        None => {
            check_manifest_schema(endpoint, body, live.values)?;
            check_live_schema(endpoint, live.values)?;
            MergedConfig::new(arena, versioned, body)
        }
    };

    let applier = create_entry(endpoint, name, Operation::Apply);
    let result = merge::apply(&EndpointConverter(endpoint), overlay, &entries, applier);
    let merge::Merged { value: merged, others, claimed, conflicts } =
        result.map_err(|message| reject_request(500, message))?;
    if !force && !conflicts.is_empty() {
        let remaining_conflicts =
            last_applied::remove_allowed_conflicts(endpoint.context(), name, live.values, &conflicts);
        if !remaining_conflicts.is_empty() {
            return Err(reject_conflicts(remaining_conflicts));
        }
    }
    let previous = entries.iter().find(|entry| entry.is(&applier));
    if previous.is_some_and(|previous| is_prune_order_undefined(previous, &applier, &others)) {
        let message = "Owners at three API versions: the server prunes in a random order, and may delete other fields.";
        endpoint.context().warn_server_dependent(message);
    }
    // An apply that changes only ownership gets no new time.
    let (merged, time) =
        if merged == live.values { (live.values, previous.map_or("", |entry| entry.time)) } else { (merged, now) };
    let mut entries = others;
    entries.push(ManagedFieldsEntry { time, fields: strip_untracked_fields(arena, claimed), ..applier });
    entries.retain(|entry| !entry.fields.is_empty());
    Ok(ApplyResult { merged, entries, taken: conflicts, overlay: Some(overlay) })
}

/// The entries after a create, an update or a patch.
pub fn update<'a>(
    endpoint: &dyn Endpoint<'a>,
    live: Option<&LiveObject<'a>>,
    new: Value<'a>,
    entries: &[ManagedFieldsEntry<'a>],
    name: &'a str,
) -> Vec<ManagedFieldsEntry<'a>> {
    // Once an object has lost its entries, it stays untracked until somebody applies to it.
    if live.is_some() && entries.is_empty() {
        return Vec::new();
    }
    let old = live.map_or_else(|| endpoint.create_empty_object(), |live| live.values);
    let updated = check_live_schema(endpoint, old).and_then(|()| record_update(endpoint, old, new, entries, name));
    updated.unwrap_or_else(|_| recover_entries(endpoint.context(), live))
}

/// The entries after an update that the field manager fails to record. The write itself goes on.
fn recover_entries<'a>(context: &RequestContext<'a, '_>, live: Option<&LiveObject<'a>>) -> Vec<ManagedFieldsEntry<'a>> {
    const KEEPS_LIVE_ENTRIES: KubernetesVersion = KubernetesVersion::V1_37;
    let Some(live) = live.filter(|_| context.version() >= KEEPS_LIVE_ENTRIES) else { return Vec::new() };
    if context.scheme.cluster.candidates().since < KEEPS_LIVE_ENTRIES {
        context.warn_server_dependent(format!(
            "The server cannot record this write in managedFields. Kubernetes {KEEPS_LIVE_ENTRIES} keeps the old \
             entries, and earlier releases erase all of them."
        ));
    }
    live.entries.to_vec()
}

fn record_update<'a>(
    endpoint: &dyn Endpoint<'a>,
    old: Value<'a>,
    new: Value<'a>,
    entries: &[ManagedFieldsEntry<'a>],
    name: &'a str,
) -> Result<Vec<ManagedFieldsEntry<'a>>, StatusError<'a>> {
    let RequestContext { arena, kind, .. } = *endpoint.context();
    check_stored_schema(endpoint, new)?;
    let result = merge::update(&EndpointConverter(endpoint), VersionedObject { kind, value: old }, entries, new);
    let merge::Merged { others: mut entries, claimed, .. } = result.map_err(|message| reject_request(500, message))?;
    let (updater, claimed) = (create_entry(endpoint, name, Operation::Update), strip_untracked_fields(arena, claimed));
    // An update that only removes fields is not recorded.
    if !claimed.is_empty() {
        let previous = entries.iter().position(|entry| entry.is(&updater)).map(|index| entries.remove(index).fields);
        entries.push(ManagedFieldsEntry { fields: claimed.union(arena, previous.unwrap_or_default()), ..updater });
    }
    Ok(cap_managers::merge_oldest_updaters(arena, entries))
}

fn create_entry<'a>(endpoint: &dyn Endpoint<'a>, name: &'a str, operation: Operation) -> ManagedFieldsEntry<'a> {
    let RequestContext { kind, subresource, now: time, .. } = *endpoint.context();
    let (api_version, subresource) = (kind.api_version, subresource.name());
    ManagedFieldsEntry { name, operation, api_version, subresource, time, fields: FieldSet::EMPTY }
}

fn is_prune_order_undefined(
    previous: &ManagedFieldsEntry<'_>,
    applier: &ManagedFieldsEntry<'_>,
    others: &[ManagedFieldsEntry<'_>],
) -> bool {
    let versions = others.iter().chain([applier]).map(|entry| entry.api_version);
    let mut other_versions = versions.filter(|&version| version != previous.api_version);
    other_versions.next().is_some_and(|first| other_versions.any(|version| version != first))
}

/// Returns a 500 if `body`, which is applied to `live`, does not have the shape that merging needs.
pub fn check_manifest_schema<'a>(
    endpoint: &dyn Endpoint<'a>,
    body: Value<'a>,
    live: Value<'a>,
) -> Result<(), StatusError<'a>> {
    let kind = endpoint.context().kind;
    let errors = find_schema_errors(endpoint.context(), kind.root, body, DuplicateKeys::Rejected);
    if !errors.is_empty() {
        let summary = format!("the manifest does not fit the schema of {}", kind.name);
        return Err(reject_schema_mismatch(&summary, body, &errors));
    }
    check_declared_in_release(endpoint, body, live)
}

fn check_live_schema<'a>(endpoint: &dyn Endpoint<'a>, live: Value<'a>) -> Result<(), StatusError<'a>> {
    if endpoint.can_store_schema_mismatch() { check_stored_schema(endpoint, live) } else { Ok(()) }
}

fn check_stored_schema<'a>(endpoint: &dyn Endpoint<'a>, object: Value<'a>) -> Result<(), StatusError<'a>> {
    let context = endpoint.context();
    let mut errors = find_schema_errors(context, context.kind.root, object, DuplicateKeys::Allowed);
    errors.retain(|error| !error.is_unknown_field());
    if errors.is_empty() {
        Ok(())
    } else {
        Err(reject_schema_mismatch("the server cannot track the stored object", object, &errors))
    }
}
