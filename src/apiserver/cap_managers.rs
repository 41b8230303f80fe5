//! The cap on the number of updaters.

use super::status_error::sort_by_identifier;
use crate::fieldpath::FieldSet;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::value::Arena;

const ANCIENT_CHANGES: &str = "ancient-changes";
const MAX_UPDATERS: usize = 10;

/// The oldest updaters of one version, which become one entry once there are two of them.
struct Bucket<'a> {
    first: ManagedFieldsEntry<'a>,
    merged_entries: Vec<ManagedFieldsEntry<'a>>,
}

/// Beyond ten updaters, the oldest are merged into one `ancient-changes` entry for each version.
pub fn merge_oldest_updaters<'a>(
    arena: &'a Arena,
    entries: Vec<ManagedFieldsEntry<'a>>,
) -> Vec<ManagedFieldsEntry<'a>> {
    let is_updater = |entry: &ManagedFieldsEntry| entry.operation == Operation::Update;
    let Some(mut excess @ 1..) = entries.iter().filter(|entry| is_updater(entry)).count().checked_sub(MAX_UPDATERS)
    else {
        return entries;
    };
    let (updaters, mut kept): (Vec<ManagedFieldsEntry>, Vec<ManagedFieldsEntry>) =
        entries.into_iter().partition(is_updater);
    let mut updaters = sort_by_identifier(&updaters);
    updaters.sort_by(|a, b| a.time.cmp(b.time));

    let mut buckets: Vec<Bucket> = Vec::new();
    for updater in updaters {
        match buckets.iter_mut().find(|bucket| bucket.first.api_version == updater.api_version) {
            _ if excess == 0 => kept.push(updater),
            Some(bucket) => {
                bucket.merged_entries.push(updater);
                excess -= 1;
            }
            None => buckets.push(Bucket { first: updater, merged_entries: Vec::new() }),
        }
    }
    for Bucket { first, merged_entries } in buckets {
        let Some(&newest) = merged_entries.last() else {
            kept.push(first);
            continue;
        };
        let ancient = ManagedFieldsEntry { name: ANCIENT_CHANGES, subresource: "", ..newest };
        // Where the bucket exists already and is not the oldest entry, the server leaves the oldest alone.
        let base = kept
            .iter()
            .position(|entry| entry.is(&ancient))
            .map_or(first, |index| std::mem::replace(&mut kept[index], first));
        let sets = merged_entries.iter().chain([&base]).map(|entry| entry.fields).collect::<Vec<_>>();
        kept.push(ManagedFieldsEntry { fields: FieldSet::union_of(arena, &sets), ..ancient });
    }
    kept
}
