//! The field managers of one report, addressed by index.

use crate::diagnostic::format_list;
use crate::managed_fields::{format_manager_label, is_controller};
use crate::merge::ManagedFieldsEntry;
use crate::scheme::Subresource;
use itertools::Itertools;
use std::collections::BTreeSet;

/// The entries of the live object in their order, followed by those that a write adds.
pub struct ManagerTable<'a> {
    entries: Vec<ManagedFieldsEntry<'a>>,
    labels: Vec<String>,
    /// Indexes into `entries`, sorted by manager identity.
    sorted_indexes: Vec<u32>,
    /// The names of the managers that write the status subresource.
    status_writers: BTreeSet<&'a str>,
}

impl<'a> ManagerTable<'a> {
    /// Appends each of `other_entries` whose manager is not in the table yet. `api_version` is the object's.
    pub fn new(
        live_entries: &[ManagedFieldsEntry<'a>],
        other_entries: impl IntoIterator<Item = ManagedFieldsEntry<'a>>,
        api_version: &str,
    ) -> Self {
        let compare = |&a: &u32, &b: &u32| live_entries[a as usize].compare_identity(&live_entries[b as usize]);
        let sorted_indexes = (0..live_entries.len() as u32).sorted_by(compare).collect();
        let status_writers =
            live_entries.iter().filter(|it| it.subresource == Subresource::Status).map(|it| it.name).collect();
        let mut table = Self { status_writers, entries: live_entries.to_vec(), labels: Vec::new(), sorted_indexes };
        for entry in other_entries {
            if let Err(insertion_index) = table.search(&entry) {
                table.sorted_indexes.insert(insertion_index, table.entries.len() as u32);
                table.entries.push(entry);
            }
        }
        table.labels = table.entries.iter().map(|entry| format_manager_label(entry, api_version)).collect();
        table
    }

    pub fn entries(&self) -> &[ManagedFieldsEntry<'a>] {
        &self.entries
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }

    pub fn entry(&self, index: u32) -> &ManagedFieldsEntry<'a> {
        &self.entries[index as usize]
    }

    /// Returns the index of the manager of `entry`, if it is in the table.
    pub fn find_index(&self, entry: &ManagedFieldsEntry<'a>) -> Option<u32> {
        self.search(entry).ok().map(|found| self.sorted_indexes[found])
    }

    /// Returns true if the manager at `index` probably writes its fields again.
    pub fn is_controller(&self, index: u32) -> bool {
        let entry = self.entry(index);
        is_controller(entry, self.status_writers.contains(entry.name))
    }

    /// Lists the managers at `indexes` for a sentence.
    pub fn format_labels(&self, indexes: &[u32]) -> String {
        format_list(indexes, |&index| self.labels[index as usize].clone())
    }

    fn search(&self, entry: &ManagedFieldsEntry<'a>) -> Result<usize, usize> {
        self.sorted_indexes.binary_search_by(|&index| self.entry(index).compare_identity(entry))
    }
}
