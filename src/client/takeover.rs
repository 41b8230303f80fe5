//! The two ways in which tools move other managedFields entries into their Apply entry.

use crate::apiserver::{ApiServer, BEFORE_FIRST_APPLY, KUBECTL, LiveObject, Request, Verb};
use crate::fieldpath::FieldSet;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::value::Value;

/// Moves the Update entries of `from` to the Apply entry of `to`, as client-go's `csaupgrade` does. Fields that `from`
/// owns at another API version than that entry's are released. Returns `None` if nothing is written.
pub fn upgrade_client_side_manager<'a>(
    server: &ApiServer<'a, '_>,
    live: &LiveObject<'a>,
    from: &str,
    to: &'a str,
) -> Option<LiveObject<'a>> {
    let is_source = |entry: &ManagedFieldsEntry<'_>| is_main_entry(entry, Operation::Update) && entry.name == from;
    move_entries(server, live, live.values, to, is_source, |entry, applier| entry.api_version == applier.api_version)
}

/// Returns true if Flux or Pulumi, writing as `manager`, takes over `entry`. Both match names by prefix.
pub fn is_manual_or_legacy_entry(entry: &ManagedFieldsEntry<'_>, manager: &str) -> bool {
    let is_legacy = [manager, BEFORE_FIRST_APPLY].iter().any(|prefix| entry.name.starts_with(prefix));
    entry.subresource.is_empty()
        && (entry.name.starts_with(KUBECTL) || (is_legacy && entry.operation == Operation::Update))
}

/// Moves the entries that `is_source` selects to the Apply entry of `to`, at any API version, and stores `values` in
/// the same request. Returns `None` if nothing is written.
pub fn replace_managers<'a>(
    server: &ApiServer<'a, '_>,
    live: &LiveObject<'a>,
    values: Value<'a>,
    to: &'a str,
    is_source: impl Fn(&ManagedFieldsEntry<'a>) -> bool,
) -> Option<LiveObject<'a>> {
    move_entries(server, live, values, to, is_source, |_, _| true)
}

fn move_entries<'a>(
    server: &ApiServer<'a, '_>,
    live: &LiveObject<'a>,
    values: Value<'a>,
    to: &'a str,
    is_source: impl Fn(&ManagedFieldsEntry<'a>) -> bool,
    keeps_fields: impl Fn(&ManagedFieldsEntry<'a>, &ManagedFieldsEntry<'a>) -> bool,
) -> Option<LiveObject<'a>> {
    let arena = server.arena;
    let is_applier = |entry: &ManagedFieldsEntry<'a>| is_main_entry(entry, Operation::Apply) && entry.name == to;
    let (sources, mut entries): (Vec<_>, Vec<_>) =
        live.entries.iter().partition(|entry| is_source(entry) && !is_applier(entry));
    if let Some(&first) = sources.first() {
        let existing = entries.extract_if(.., |entry| is_applier(entry)).last();
        let mut applier = existing.unwrap_or(ManagedFieldsEntry { name: to, operation: Operation::Apply, ..first });
        let moved: Vec<_> = sources.iter().filter(|entry| keeps_fields(entry, &applier)).map(|it| it.fields).collect();
        applier.fields = applier.fields.union(arena, FieldSet::union_of(arena, &moved));
        entries.push(applier);
    } else if values == live.values {
        return None;
    }
    let body = LiveObject::new(arena, live.kind, values, &entries).encode(arena);
    server.write(Some(live), &Request::new(Verb::Update, to, body)).ok().map(|written| written.live)
}

fn is_main_entry(entry: &ManagedFieldsEntry<'_>, operation: Operation) -> bool {
    entry.operation == operation && entry.subresource.is_empty()
}
