//! From a request to the object that it asks the server to store, with its new entries.

use super::field_manager::ApplyResult;
use super::live_object::{LiveObject, MANAGED_FIELDS};
use super::request::{Request, Verb, check_manager_name};
use super::status_error::{StatusError, reject_invalid_object, reject_request};
use super::{field_manager, last_applied, metadata};
use crate::merge::{ManagedFieldsEntry, MergedConfig};
use crate::patch::{self, PatchType};
use crate::registry::Endpoint;
use crate::schema::SchemaSource;
use crate::scheme::{RequestContext, Source};
use crate::typed;
use crate::value::{Json, Value};

pub struct PendingWrite<'a> {
    pub live: LiveObject<'a>,
    /// The object before it was decoded and defaulted.
    pub merged: Value<'a>,
    pub taken: Vec<ManagedFieldsEntry<'a>>,
    pub overlay: Option<&'a MergedConfig<'a>>,
}

pub fn prepare_write<'a>(
    endpoint: &dyn Endpoint<'a>,
    live: Option<&LiveObject<'a>>,
    request: &Request<'a>,
    manager: &'a str,
    cached_merge: Option<&'a MergedConfig<'a>>,
) -> Result<PendingWrite<'a>, StatusError<'a>> {
    let RequestContext { arena, kind, .. } = *endpoint.context();
    let create_empty = || LiveObject::new(arena, kind, endpoint.create_empty_object(), &[]);
    let base = live.copied().unwrap_or_else(create_empty);
    match request.verb {
        Verb::Apply { force } => {
            check_apply_body(endpoint, request.body)?;
            let applied = field_manager::apply(endpoint, &base, request.body, manager, force, cached_merge)?;
            finish_apply(endpoint, live, applied, request.body, manager)
        }
        Verb::Update => handle_body(
            endpoint,
            live,
            &base,
            metadata::deduplicate_owner_references(arena, request.body),
            manager,
            Source::Body,
            400,
        ),
        Verb::Patch(patch_type) => {
            let patched = patch::apply(arena, kind, patch_type, base.encode(arena), request.body);
            let patched = patched.map_err(|error| reject_request(error.code, error.message))?;
            let source = if matches!(patch_type, PatchType::Strategic) { Source::StrategicPatch } else { Source::Body };
            handle_body(endpoint, live, &base, patched, manager, source, 422)
        }
    }
}

/// As [`prepare_write`] for an apply of `body` that creates an object, but without managedFields.
pub fn prepare_untracked_create<'a>(
    endpoint: &dyn Endpoint<'a>,
    body: Value<'a>,
    manager: &'a str,
) -> Result<PendingWrite<'a>, StatusError<'a>> {
    let RequestContext { arena, kind, .. } = *endpoint.context();
    check_apply_body(endpoint, body)?;
    field_manager::check_manifest_schema(endpoint, body, &Json::Null)?;
    let merged = typed::merge(arena, kind.root, endpoint.create_empty_object(), body);
    finish_apply(
        endpoint,
        None,
        ApplyResult { merged, entries: Vec::new(), taken: Vec::new(), overlay: None },
        body,
        manager,
    )
}

fn check_apply_body<'a>(endpoint: &dyn Endpoint<'a>, body: Value<'a>) -> Result<(), StatusError<'a>> {
    check_type(endpoint, body, 400)?;
    if body.at(MANAGED_FIELDS).is_list() {
        return Err(reject_request(
            400,
            "metadata.managedFields must be nil: an applied manifest may not carry managedFields",
        ));
    }
    Ok(())
}

/// Decodes the result of merging `body` into `live`.
fn finish_apply<'a>(
    endpoint: &dyn Endpoint<'a>,
    live: Option<&LiveObject<'a>>,
    ApplyResult { merged, entries, taken, overlay }: ApplyResult<'a>,
    body: Value<'a>,
    manager: &'a str,
) -> Result<PendingWrite<'a>, StatusError<'a>> {
    let RequestContext { arena, kind, .. } = *endpoint.context();
    let old = live.map_or(&Json::Null, |live| live.values);
    let merged = merged.with_at(arena, MANAGED_FIELDS, &Json::Null);
    let values = if merged.shallow_eq(old) {
        merged
    } else {
        let decoded = endpoint.decode(merged, old, Source::Apply);
        decoded
            .map_err(|cause| reject_invalid_object(500, "the merged object cannot be decoded", merged, vec![cause]))?
    };
    let values = last_applied::update_last_applied(arena, manager, values, body);
    Ok(PendingWrite { live: LiveObject::new(arena, kind, values, &entries), merged, taken, overlay })
}

/// `decode_error_code` is the status for a body that is not an object of this kind.
fn handle_body<'a>(
    endpoint: &dyn Endpoint<'a>,
    live: Option<&LiveObject<'a>>,
    base: &LiveObject<'a>,
    body: Value<'a>,
    manager: &'a str,
    source: Source,
    decode_error_code: u16,
) -> Result<PendingWrite<'a>, StatusError<'a>> {
    let RequestContext { arena, kind, .. } = *endpoint.context();
    if !body.is_map() {
        return Err(reject_request(decode_error_code, format!("the result is {}, not an object", body.describe())));
    }
    let mut merged = body.with_at(arena, MANAGED_FIELDS, &Json::Null);
    if matches!(kind.origin, SchemaSource::Builtin(_)) {
        for (key, implied) in [("apiVersion", kind.api_version), ("kind", kind.name)] {
            if merged.field(key).text().is_empty() {
                merged = merged.with_text(arena, key, implied);
            }
        }
    }
    check_type(endpoint, merged, decode_error_code)?;
    if live.is_none() {
        merged = metadata::remove_system_fields(arena, merged);
    }
    let decoded = endpoint.decode(merged, live.map_or(&Json::Null, |live| live.values), source);
    let values = decoded.map_err(|cause| {
        reject_invalid_object(decode_error_code, "the object cannot be decoded", merged, vec![cause])
    })?;

    let sent = match body.at(MANAGED_FIELDS) {
        _ if !endpoint.context().subresource.is_none() => &Json::Null,
        // Decoding a custom resource drops an empty list, so there only `[{}]` clears the entries.
        Json::List([]) if !matches!(kind.origin, SchemaSource::Builtin(_)) => &Json::Null,
        sent => sent,
    };
    let entries = field_manager::update(endpoint, live, values, &base.select_entries_for_update(arena, sent), manager);
    entries.iter().try_for_each(|entry| check_manager_name(entry.name))?;
    Ok(PendingWrite { live: LiveObject::new(arena, kind, values, &entries), merged, taken: Vec::new(), overlay: None })
}

fn check_type<'a>(endpoint: &dyn Endpoint<'a>, body: Value<'a>, code: u16) -> Result<(), StatusError<'a>> {
    let kind = endpoint.context().kind;
    for (key, expected) in [("apiVersion", kind.api_version), ("kind", kind.name)] {
        match body.field(key).text() {
            found if found == expected => {}
            "" => return Err(reject_request(code, format!("the body has no {key}; this endpoint takes {expected}"))),
            found => {
                return Err(reject_request(
                    code,
                    format!("the body has {key} {found}, but this endpoint takes {expected}"),
                ));
            }
        }
    }
    Ok(())
}
