//! Estimates a manifest of Helm's previous revision from the live object.

use super::model::Client;
use crate::apiserver::{ApiServer, LiveObject};
use crate::caveat::Caveats;
use crate::fieldpath::FieldSet;
use crate::scheme::Source;
use crate::typed;
use crate::value::{Json, Value};

/// Returns the live values of the fields that the previous manifest probably set: those that the client's Update
/// entry owns, except server defaults, and those that the current manifest sets.
///
/// A field that the previous manifest set and that another manager has changed since is missing from the result.
pub fn estimate_previous_manifest<'a>(
    client: &Client<'a>,
    server: &ApiServer<'a, '_>,
    live: &LiveObject<'a>,
) -> Value<'a> {
    let (arena, root, manifest) = (server.arena, live.kind.root, client.object.manifest);
    let list_fields =
        |object| typed::ensure_named_fields_are_members(arena, root, typed::to_field_set(arena, root, object));

    let discarded_caveats = Caveats::discarding();
    let endpoint = ApiServer { caveats: &discarded_caveats, ..*server }.endpoint(live.kind, "");
    let defaulted = endpoint.decode(manifest, &Json::Null, Source::Body).unwrap_or(manifest);
    let changed = typed::compare(arena, root, live.values, defaulted).modified;
    let defaults = list_fields(defaulted).difference(arena, changed);

    let owned: Vec<_> = live.entries.iter().filter(|entry| client.owns_entry(entry)).map(|it| it.fields).collect();
    let fields = FieldSet::union_of(arena, &owned).difference(arena, defaults).union(arena, list_fields(manifest));
    let estimate = typed::extract(arena, root, live.values, fields);

    // The API server stores `stringData` in `data`. A null for all of `data` would delete other managers' keys too.
    let is_string_data_only = manifest.get("stringData").is_some() && manifest.get("data").is_none();
    if is_string_data_only { estimate.without(arena, "data") } else { estimate }
}
