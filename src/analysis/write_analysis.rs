//! The simulated write of one manifest, with the changes and managers that rules and fixes refer to.

use super::changes::{Change, compute_changes, is_bookkeeping};
use super::context::ApplyContext;
use super::dry_run::DryRunResponse;
use super::field_sets::visit_leaf_paths;
use super::ignored_paths::IgnoredPaths;
use super::manager_table::ManagerTable;
use super::verdict::compute_verdict;
use crate::apiserver::reject_request;
use crate::client::{ApplyResult, Precheck, ToolRejection};
use crate::diagnostic::{MessageContext, Verdict};
use crate::fieldpath::{FieldSet, PathElement};
use crate::managed_fields::OwnerIndex;
use crate::merge::ManagedFieldsEntry;
use crate::object_set::ObjectKey;
use crate::scheme::Subresource;
use std::cell::OnceCell;

pub struct WriteAnalysis<'a, 'c> {
    pub context: &'c ApplyContext<'a, 'c>,
    pub result: ApplyResult<'a>,
    /// Present if the tool sends nothing. `result` is then what it would do without this error.
    pub tool_rejection: Option<ToolRejection>,
    /// The changes of the write, forced if it has conflicts.
    pub changes: Vec<Change<'a>>,
    /// The other managers' fields that the write conflicts on or, if it is forced, takes.
    pub contested_entries: Vec<ManagedFieldsEntry<'a>>,
    pub managers: ManagerTable<'a>,
    pub ignored_paths: IgnoredPaths,
    live_owners: OnceCell<OwnerIndex<'a>>,
}

impl<'a, 'c> WriteAnalysis<'a, 'c> {
    pub fn new(context: &'c ApplyContext<'a, 'c>) -> Self {
        let (tool, live, api_version) = (&context.tool, context.live.as_ref(), context.kind.api_version);
        let result = match context.inputs.find_missing_prerequisite(context.kind, context.manifest.value) {
            Some(message) => Err(reject_request(404, message)).into(),
            None => tool.send(&context.server, live, context.manifest.value),
        };
        let written = result.forced.as_ref().ok();
        let changes = live.zip(written).map(|(live, written)| compute_changes(context.arena, live, written));
        let mut contested_entries = written.filter(|_| tool.force).map_or(&result.conflicts, |it| &it.taken).clone();
        // A conflict through the scale subresource has the Scale's `apiVersion`, and the entries have the parent's.
        if tool.subresource == Subresource::Scale {
            contested_entries.iter_mut().for_each(|entry| entry.api_version = api_version);
        }
        let stored_entries = written.map_or(&[][..], |written| written.live.entries);
        let other_entries = contested_entries.iter().chain(stored_entries).copied();
        let managers = ManagerTable::new(context.entries(), other_entries, api_version);
        let (mut changes, live_owners) = (changes.unwrap_or_default(), OnceCell::new());
        if result.recreation.is_some() {
            changes.retain(|change| !is_set_by_server(change.path));
        }
        let tool_rejection = if let Precheck::Reject(rejection) = tool.precheck() { Some(rejection) } else { None };
        let ignored_paths = IgnoredPaths::new(context.inputs.options.ignore.as_deref().unwrap_or_default());
        Self { context, ignored_paths, result, tool_rejection, changes, contested_entries, managers, live_owners }
    }

    /// The API server's response to a dry run of this write, if the options have one.
    pub fn dry_run_response(&self) -> Option<&'a DryRunResponse> {
        let responses = self.context.inputs.options.dry_run.as_ref()?;
        let document = self.context.live_document.unwrap_or(self.context.manifest_document);
        responses.get(&ObjectKey::from_object(document.node.value).to_string())
    }

    /// Returns the verdict of the write without its changes to ignored paths.
    pub fn compute_verdict(&self) -> Verdict {
        match self.compute_write_verdict() {
            _ if self.tool_rejection.is_some() => Verdict::Refused,
            verdict if self.result.recreation.is_some() => verdict.max(Verdict::Recreate),
            verdict => verdict,
        }
    }

    fn compute_write_verdict(&self) -> Verdict {
        let (live, has_conflicts) = (self.context.live.as_ref(), !self.result.conflicts.is_empty());
        if self.ignored_paths.is_empty() {
            return compute_verdict(live, has_conflicts, &self.result.forced, &self.changes);
        }
        let mut changes = self.changes.clone();
        changes.retain(|change| !self.ignored_paths.contains(change.path) && !is_bookkeeping(change.path));
        match compute_verdict(live, has_conflicts, &self.result.forced, &changes) {
            Verdict::Ownership if self.transfers_only_ignored_paths() => Verdict::Unchanged,
            verdict => verdict,
        }
    }

    fn transfers_only_ignored_paths(&self) -> bool {
        let mut is_ignored = true;
        for [before, after] in self.list_field_sets() {
            for (set, other) in [(before, after), (after, before)] {
                let difference = set.difference(self.context.arena, other);
                visit_leaf_paths(difference, other, &mut |path| is_ignored &= self.ignored_paths.contains(path));
            }
        }
        is_ignored
    }

    /// Returns the fields of each of `managers` before and after the forced write.
    pub fn list_field_sets(&self) -> Vec<[FieldSet<'a>; 2]> {
        let stored_entries = self.result.forced.as_ref().map_or(self.context.entries(), |written| written.live.entries);
        let mut sets = vec![[FieldSet::EMPTY; 2]; self.managers.entries().len()];
        for (side, entries) in [self.context.entries(), stored_entries].into_iter().enumerate() {
            for entry in entries {
                if let Some(index) = self.managers.find_index(entry) {
                    let set = &mut sets[index as usize][side];
                    *set = set.union(self.context.arena, entry.fields);
                }
            }
        }
        sets
    }

    /// The owners of the live object's fields, as indexes into `managers`.
    pub fn live_owners(&self) -> OwnerIndex<'a> {
        *self.live_owners.get_or_init(|| OwnerIndex::new(self.context.arena, self.context.entries()))
    }

    /// Returns `indexes` without the writer's own entry.
    pub fn exclude_writer(&self, indexes: &[u32]) -> Vec<u32> {
        indexes.iter().copied().filter(|&index| !self.context.tool.owns_entry(self.managers.entry(index))).collect()
    }

    pub fn message_context(&self) -> MessageContext<'_, 'a> {
        let ApplyContext { arena, formatter, tool, .. } = self.context;
        MessageContext { arena, formatter: *formatter, manager_labels: self.managers.labels(), writer: tool.manager }
    }
}

/// Returns true if `path` is in the status or the system metadata, which differ in every new object.
fn is_set_by_server(path: &[PathElement<'_>]) -> bool {
    use PathElement::Field;
    matches!(path, [Field("status"), ..] | [Field("metadata"), Field("uid" | "resourceVersion" | "creationTimestamp")])
}
