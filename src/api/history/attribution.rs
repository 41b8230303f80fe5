//! Attributes the differences between two revisions to managers, as far as managedFields shows them.

use crate::analysis::Locator;
use crate::apiserver::LiveObject;
use crate::fieldpath::{FieldSet, Path, PathElement};
use crate::managed_fields::OwnerIndex;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::redaction::is_secret;
use crate::syntax::SpannedValue;
use crate::typed;
use crate::value::{Arena, Value};
use itertools::Itertools;

/// A value that differs between two revisions.
pub struct AttributedChange<'a> {
    pub path: Path<'a>,
    pub before: Option<Value<'a>>,
    pub after: Option<Value<'a>>,
    pub writer: Option<&'a ManagedFieldsEntry<'a>>,
    pub lost_by: Vec<&'a ManagedFieldsEntry<'a>>,
}

struct Revision<'a> {
    object: LiveObject<'a>,
    owners: OwnerIndex<'a>,
    locator: Locator<'a>,
}

impl<'a> Revision<'a> {
    fn new(arena: &'a Arena, object: LiveObject<'a>) -> Self {
        let locator = Locator::new(arena, object.kind.root, SpannedValue::from(object.values));
        Self { object, owners: OwnerIndex::new(arena, object.entries), locator }
    }

    fn get_value(&self, path: Path<'_>) -> Option<Value<'a>> {
        self.locator.find(path).map(|node| node.value)
    }

    fn find_owners(&self, path: Path<'_>) -> Vec<&'a ManagedFieldsEntry<'a>> {
        let mut indexes = self.owners.collect_subtree_owners(path);
        if let [PathElement::Field("data"), key] = path
            && is_secret(self.object.values)
        {
            indexes.extend(self.owners.get_owners(&[PathElement::Field("stringData"), *key]));
        }
        indexes.into_iter().unique().map(|index| &self.object.entries[index as usize]).collect()
    }
}

/// Returns the changes from `old` to `new`, which have one API version; only those of `followed_path`, if given.
pub fn attribute_changes<'a>(
    arena: &'a Arena,
    [old, new]: [LiveObject<'a>; 2],
    followed_path: Option<Path<'a>>,
) -> Vec<AttributedChange<'a>> {
    let comparison = typed::compare(arena, new.kind.root, old.values, new.values);
    let counters = ["metadata.generation", "metadata.resourceVersion"].map(|path| FieldSet::from_field(arena, path));
    let changed = comparison.written(arena).union(arena, comparison.removed);
    let changed = changed.difference(arena, FieldSet::union_of(arena, &counters)).outermost_members(arena);
    let (old, new) = (Revision::new(arena, old), Revision::new(arena, new));
    let rewritten = find_rewritten_entries(&old.object, &new.object);
    let newest_time = new.object.entries.iter().map(|entry| entry.time).max().unwrap_or_default();

    let mut changes = Vec::new();
    changed.for_each(&mut |owned_path| {
        let path = match followed_path {
            Some(followed) if followed.starts_with(owned_path) => followed,
            Some(followed) if !owned_path.starts_with(followed) => return,
            _ => arena.alloc_slice_copy(owned_path),
        };
        let (before, after) = (old.get_value(path), new.get_value(path));
        if before == after {
            return;
        }
        let (old_owners, new_owners) = (old.find_owners(owned_path), new.find_owners(owned_path));
        let is_among = |entry: &ManagedFieldsEntry<'_>, entries: &[&ManagedFieldsEntry<'_>]| {
            entries.iter().any(|other| other.is(entry))
        };
        let writer = match (&new_owners[..], &rewritten[..]) {
            // A writer owns what it set. Its time does not advance if it wrote within the same second before,
            // and the server records no time for a write through `scale`.
            (&[owner], _) => (is_among(owner, &rewritten) || [newest_time, ""].contains(&owner.time)).then_some(owner),
            // An update that removes a field leaves no trace, but an apply that does renews the applier's entry.
            ([], &[entry]) => {
                let is_pruned = after.is_none() && entry.operation == Operation::Apply && is_among(entry, &old_owners);
                is_pruned.then_some(entry)
            }
            _ => new_owners.iter().copied().filter(|owner| is_among(owner, &rewritten)).exactly_one().ok(),
        };
        let has_lost = |owner: &&ManagedFieldsEntry<'_>| {
            !is_among(owner, &new_owners) && writer.is_none_or(|writer| !writer.is(owner))
        };
        let lost_by = old_owners.iter().copied().filter(has_lost).collect();
        changes.push(AttributedChange { path, before, after, writer, lost_by });
    });
    changes
}

/// The entries of `new` that `old` lacks, or has with another time.
fn find_rewritten_entries<'a>(old: &LiveObject<'a>, new: &LiveObject<'a>) -> Vec<&'a ManagedFieldsEntry<'a>> {
    let old_entries = old.distinct_entries();
    let is_rewritten = |entry: &&ManagedFieldsEntry<'a>| {
        let index = old_entries.binary_search_by(|old_entry| old_entry.compare_identity(entry));
        index.ok().is_none_or(|index| old_entries[index].time != entry.time)
    };
    new.entries.iter().filter(is_rewritten).collect()
}
