//! Apply and update over managers' sets: pruning, conflicts, and the transfer of ownership.

mod entry;
mod merged_config;
mod prune;
mod versions;

pub use entry::{ManagedFieldsEntry, Manager, Operation};
pub use merged_config::MergedConfig;
pub use versions::{Converter, VersionedObject};

use crate::fieldpath::FieldSet;
use crate::typed;
use crate::value::Value;
use versions::list_api_versions;

/// The state after a write, were it forced.
pub struct Merged<'a> {
    pub value: Value<'a>,
    /// Every entry but the writer's.
    pub others: Vec<ManagedFieldsEntry<'a>>,
    /// All that the writer owns now.
    pub claimed: FieldSet<'a>,
    /// For each manager that the write takes fields from, those fields.
    pub conflicts: Vec<ManagedFieldsEntry<'a>>,
}

/// `entries` are of distinct managers.
pub fn apply<'a>(
    converter: &dyn Converter<'a>,
    config: &MergedConfig<'a>,
    entries: &[ManagedFieldsEntry<'a>],
    applier: ManagedFieldsEntry<'a>,
) -> Result<Merged<'a>, String> {
    let (live, mut value) = (config.live, config.merged);
    let mut others = reconcile_entries(converter, live, entries)?;
    let previous = others.iter().position(|entry| entry.is(&applier)).map(|index| others.remove(index));
    let claimed = converter.filter_ownable(applier.api_version, config.fields);
    if let Some(previous) = previous.filter(|previous| !previous.fields.is_empty()) {
        let applier_entries = [previous, ManagedFieldsEntry { fields: claimed, ..applier }];
        value = prune::prune(converter, VersionedObject { value, ..live }, &others, applier_entries)?;
    }
    Ok(Merged { claimed, ..transfer_ownership(converter, live, value, others)? })
}

/// An updater takes all that it changes, and gives up nothing that it leaves alone.
pub fn update<'a>(
    converter: &dyn Converter<'a>,
    live: VersionedObject<'a>,
    entries: &[ManagedFieldsEntry<'a>],
    new: Value<'a>,
) -> Result<Merged<'a>, String> {
    transfer_ownership(converter, live, new, reconcile_entries(converter, live, entries)?)
}

/// Returns `entries` reconciled with the current schema, without those at versions that the server no longer has.
fn reconcile_entries<'a>(
    converter: &dyn Converter<'a>,
    live: VersionedObject<'a>,
    entries: &[ManagedFieldsEntry<'a>],
) -> Result<Vec<ManagedFieldsEntry<'a>>, String> {
    let mut kept = Vec::with_capacity(entries.len());
    for version in list_api_versions(live.kind.api_version, entries) {
        let Some(live) = converter.convert(live, version)? else { continue };
        for entry in entries.iter().filter(|entry| entry.api_version == version) {
            kept.push(ManagedFieldsEntry {
                fields: typed::reconcile(converter.arena(), live.kind.root, entry.fields),
                ..*entry
            });
        }
    }
    Ok(kept)
}

/// Takes what a write changed or removed from its owners. Each is compared at its own API version.
fn transfer_ownership<'a>(
    converter: &dyn Converter<'a>,
    live: VersionedObject<'a>,
    value: Value<'a>,
    mut others: Vec<ManagedFieldsEntry<'a>>,
) -> Result<Merged<'a>, String> {
    let arena = converter.arena();
    let (mut claimed, mut conflicts) = (FieldSet::EMPTY, Vec::new());
    for version in list_api_versions(live.kind.api_version, &others) {
        let (old, new) =
            (converter.convert(live, version)?, converter.convert(VersionedObject { value, ..live }, version)?);
        let (Some(old), Some(new)) = (old, new) else { continue };
        let comparison = typed::compare(arena, old.kind.root, old.value, new.value);
        if comparison.has_lost_key {
            return Err(
                "pruning leaves a list item without its key, since a manager owns the item but not the key".into()
            );
        }
        let written = converter.filter_ownable(version, comparison.written(arena));
        let lost = written.union(arena, converter.filter_ownable(version, comparison.removed));
        for entry in others.iter_mut().filter(|entry| entry.api_version == version) {
            let taken = entry.fields.intersection(arena, written);
            if !taken.is_empty() {
                conflicts.push(ManagedFieldsEntry { fields: taken, ..*entry });
            }
            entry.fields = entry.fields.difference(arena, lost);
        }
        if version == live.kind.api_version {
            claimed = written;
        }
    }
    others.retain(|entry| !entry.fields.is_empty());
    Ok(Merged { value, others, claimed, conflicts })
}
