//! The metadata that the server sets, and the preconditions that a request body can put on it.

use super::request::{Request, Verb};
use super::status_error::{StatusError, reject_request};
use crate::fieldpath::quote;
use crate::registry::Endpoint;
use crate::schema::ListType;
use crate::typed::Children;
use crate::value::{Arena, Json, Value};

const SYSTEM_FIELDS: [&str; 5] =
    ["uid", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "selfLink"];

/// Checks that `new` names the object at the endpoint, and gives it the server's metadata.
pub fn prepare_metadata<'a>(
    endpoint: &dyn Endpoint<'a>,
    old: Option<Value<'a>>,
    new: Value<'a>,
    request: &Request<'a>,
) -> Result<Value<'a>, StatusError<'a>> {
    let arena = endpoint.context().arena;
    let new = deduplicate_owner_references(arena, new);
    let metadata = match old {
        Some(old) => prepare_for_update(endpoint, old.field("metadata"), new.field("metadata"), request.verb)?,
        None => prepare_for_create(endpoint, new, request)?,
    };
    Ok(new.with(arena, "metadata", metadata))
}

fn prepare_for_update<'a>(
    endpoint: &dyn Endpoint<'a>,
    old: Value<'a>,
    new: Value<'a>,
    verb: Verb,
) -> Result<Value<'a>, StatusError<'a>> {
    let arena = endpoint.context().arena;
    check_name_and_namespace(endpoint, old, new)?;
    // A live object that was written by hand may lack these, and then sets no condition.
    let differs =
        |key| !new.field(key).text().is_empty() && !old.field(key).is_null() && new.field(key) != old.field(key);
    let describe_difference = |key| {
        let [sent, live] = [new, old].map(|metadata| quote(metadata.field(key).text()));
        format!("metadata.{key} is {sent} in the request and {live} in the live object")
    };
    if differs("uid") && verb == Verb::Update {
        return Err(reject_request(409, format!("precondition failed: {}", describe_difference("uid"))));
    }
    if differs("resourceVersion") {
        return Err(reject_request(
            409,
            format!("the object has been modified: {}", describe_difference("resourceVersion")),
        ));
    }
    if new.field("resourceVersion").is_null()
        && !old.field("resourceVersion").is_null()
        && !endpoint.allows_unconditional_update()
    {
        return Err(reject_request(422, "metadata.resourceVersion must be given to update an object of this kind"));
    }
    if differs("uid") {
        return Err(reject_request(422, format!("field is immutable: {}", describe_difference("uid"))));
    }
    if old.field("deletionTimestamp").is_null()
        && !new.field("deletionTimestamp").is_null()
        && endpoint.context().subresource.is_none()
    {
        return Err(reject_request(422, "metadata.deletionTimestamp is set only by a delete"));
    }
    let kept = SYSTEM_FIELDS.iter().chain(&["namespace", "resourceVersion", "generation"]);
    Ok(kept.fold(new, |metadata, key| metadata.with_at(arena, key, old.field(key))))
}

/// The live object names the endpoint, so the metadata that is sent must name the same object.
pub fn check_name_and_namespace<'a>(
    endpoint: &dyn Endpoint<'a>,
    old: Value<'a>,
    new: Value<'a>,
) -> Result<(), StatusError<'a>> {
    let [name, namespace] = ["name", "namespace"].map(|key| (new.field(key).text(), old.field(key).text()));
    let namespaces_differ = !namespace.0.is_empty() && !namespace.1.is_empty() && namespace.0 != namespace.1;
    let (key, (sent, live)) = match () {
        () if namespaces_differ && endpoint.context().kind.namespaced() != Some(false) => ("namespace", namespace),
        () if name.0 != name.1 => ("name", name),
        () => return Ok(()),
    };
    Err(reject_request(400, format!("the body has metadata.{key} \"{sent}\", but the live object has \"{live}\"")))
}

fn prepare_for_create<'a>(
    endpoint: &dyn Endpoint<'a>,
    object: Value<'a>,
    request: &Request<'a>,
) -> Result<Value<'a>, StatusError<'a>> {
    let arena = endpoint.context().arena;
    let is_set = |key| !object.field("metadata").field(key).text().is_empty();
    match request.verb {
        Verb::Update if !is_set("name") && !is_set("generateName") => {
            return Err(reject_request(422, "metadata.name or generateName is required"));
        }
        Verb::Update if is_set("resourceVersion") => {
            return Err(reject_request(
                500,
                "metadata.resourceVersion may not be set on an object that is being created",
            ));
        }
        Verb::Update if !is_set("name") => {
            endpoint.context().warn_allocated("The server generates a name from generateName.");
        }
        Verb::Update => {}
        _ if !is_set("name") => return Err(reject_request(400, "an applied manifest needs metadata.name")),
        _ if is_set("uid") => {
            return Err(reject_request(409, "the manifest has a metadata.uid, and no such object exists"));
        }
        _ => {}
    }
    let metadata = remove_system_fields(arena, object).field("metadata").without(arena, "resourceVersion");
    let namespace = match metadata.field("namespace") {
        _ if endpoint.context().kind.namespaced() == Some(false) => &Json::Null,
        Json::Null | Json::Str("") if !request.namespace.is_empty() => Json::from_str(arena, request.namespace),
        named => named,
    };
    Ok(metadata.with_at(arena, "namespace", namespace).with_text(arena, "creationTimestamp", endpoint.context().now))
}

pub fn remove_system_fields<'a>(arena: &'a Arena, object: Value<'a>) -> Value<'a> {
    let metadata = object
        .field("metadata")
        .edit_entries(arena, &mut |key, value| (!SYSTEM_FIELDS.contains(&key)).then_some(value));
    object.with_at(arena, "metadata", metadata)
}

/// An owner reference that repeats the first one of its uid exactly is dropped.
pub fn deduplicate_owner_references<'a>(arena: &'a Arena, object: Value<'a>) -> Value<'a> {
    let owners = object.at("metadata.ownerReferences");
    if owners.items().len() < 2 {
        return object;
    }
    let mut is_duplicate = vec![false; owners.items().len()];
    for owner in Children::from_list(arena, ListType::Map(&[("uid", &Json::Null)]), owners.items()) {
        owner.repeats.iter().skip(1).for_each(|copy| is_duplicate[copy.index] = copy.value == owner.value);
    }
    let mut is_duplicate = is_duplicate.into_iter();
    let distinct = owners.edit_items(arena, &mut |owner| (is_duplicate.next() != Some(true)).then_some(owner));
    object.with_at(arena, "metadata.ownerReferences", distinct)
}
