//! Plans the fixes that change field ownership in the cluster before the apply.

use super::commands::{Command, create_entries_patch, create_field_patch, create_precondition};
use super::manifest_edit::ManifestEdit;
use super::planner::{Planner, Preference};
use crate::analysis::ApplyContext;
use crate::analysis::value_edits::expand_subtrees;
use crate::apiserver::{LAST_APPLIED_PATH, strip_untracked_fields};
use crate::diagnostic::violation::{Rejection, Violation};
use crate::diagnostic::{Code, Diagnostic, FixKind, RuleCode};
use crate::fieldpath::FieldSet;
use crate::managed_fields::{HANDOVER_MANAGER, extract_configuration, transfer_fields};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::typed;
use crate::value::{Json, Value};

impl<'a> Planner<'_, 'a, '_> {
    pub fn plan_status_fix(&mut self) {
        let ApplyContext { arena, manifest, tool, formatter, .. } = *self.context;
        let group = self.select(|diagnostic| diagnostic.code == RuleCode::IgnoredStatus);
        if group.is_empty() || !self.can_use_kubectl_apply() || formatter.is_redacting() {
            return;
        }
        let body = self.create_apply_body(FieldSet::EMPTY).with(arena, "status", manifest.value.field("status"));
        let Some(edit) = ManifestEdit::new(self.context, manifest.value.without(arena, "status"), &[]) else { return };
        let title = "Apply `status` to its subresource".to_owned();
        let detail = "The subresource has its own managedFields entry, so neither apply prunes the other.".to_owned();
        let candidate = self.add_candidate(FixKind::Subresource, &group, title, detail);
        candidate.command = Some(Command::Apply { manager: tool.manager, subresource: "status", body });
        candidate.edit = Some(edit);
    }

    /// Plans a patch that empties each container for which the apply's own pruning would leave null.
    pub fn plan_pruned_null_fix(&mut self) {
        let ApplyContext { arena, live: Some(live), in_live, .. } = self.context else { return };
        let group = self.select(|it| matches!(it.violation, Violation::Rejection(Rejection::PrunedToNull(_))));
        if group.is_empty() {
            return;
        }
        let mut operations = vec![create_precondition(arena, live)];
        for diagnostic in self.get_members(&group) {
            let empty_value = self.context.find_sent_value(diagnostic.path);
            operations.extend(create_field_patch(arena, in_live, diagnostic.path, empty_value).unwrap_or_default());
        }
        let title = format!("Empty {} with a patch first", self.format_subject(&group));
        let detail = "The apply then has nothing to prune there.".to_owned();
        let command = Command::Patch { subresource: "", operations: Json::list(arena, &operations) };
        self.add_candidate(FixKind::Patch, &group, title, detail).command = Some(command);
    }

    pub fn plan_stale_entry_fix(&mut self) {
        let (api_version, group) = (self.context.kind.api_version, self.select(|it| it.code.is_stale_entry()));
        if group.is_empty() {
            return;
        }
        let mut entries = self.context.entries().to_vec();
        self.collect_owners(&group).iter().for_each(|&owner| entries[owner as usize].api_version = api_version);
        if let Some(command) = self.create_patch_command(&entries) {
            let title = format!("Set the `apiVersion` of {} to {}", self.format_owners(&group), Code(api_version));
            let detail = "This is correct if the fields have the same paths in both versions.".to_owned();
            self.add_candidate(FixKind::Repoint, &group, title, detail).command = Some(command);
        }
    }

    pub fn plan_loss_fixes(&mut self) {
        let context = self.context;
        let is_omitted = |it: &Diagnostic<'a>| it.code.is_loss() && context.find_sent_value(it.path).is_none();
        let omitted = self.select(is_omitted);
        if omitted.is_empty() {
            return;
        }
        let manager = self.find_unused_handover_manager();
        if let Some(command) = self.create_claim_command(manager, &omitted) {
            let title = format!("Keep {} under a placeholder manager", self.format_subject(&omitted));
            let detail = format!("`{manager}` owns the live value until another manager changes it.");
            self.add_candidate(FixKind::HandOver, &omitted, title, detail).command = Some(command);
        }
        let reset = self.select(|it| it.code == RuleCode::Reset && is_omitted(it) && self.can_reveal_value(it));
        self.plan_edit(FixKind::SendStored, &reset, Preference::Revert, |_, _| {
            format!("{} remains the owner.", Code(context.tool.manager))
        });
    }

    /// An apply under a placeholder that is in use would release the fields that it already owns.
    fn find_unused_handover_manager(&self) -> &'a str {
        let context = self.context;
        let is_unused =
            |name: &String| name != context.tool.manager && context.entries().iter().all(|it| it.name != name);
        let numbered = (2..).map(|number| format!("{HANDOVER_MANAGER}-{number}"));
        let name = std::iter::once(HANDOVER_MANAGER.to_owned()).chain(numbered).find(is_unused);
        context.arena.alloc_str(&name.unwrap_or_default())
    }

    /// Plans to delete the live fields that the manifest omits and that the apply alone does not delete.
    pub fn plan_removal_fixes(&mut self) {
        let writer = self.context.tool.manager;
        for group in self.group_by_owners(&self.select(Diagnostic::needs_removal)) {
            let (owners, subject) = (self.collect_owners(&group), self.format_subject(&group));
            if let [owner] = owners[..]
                && let ManagedFieldsEntry { name, operation: Operation::Apply, subresource: "", .. } =
                    *self.analysis.managers.entry(owner)
                && self.can_use_kubectl_apply()
            {
                let body = self.create_apply_body(FieldSet::EMPTY);
                let title = format!("Release the fields of {}, so that the apply deletes {subject}", Code(name));
                let detail = "An empty apply under that field manager removes all of its ownership.".to_owned();
                let command = Command::Apply { manager: name, subresource: "", body };
                self.add_candidate(FixKind::Release, &group, title, detail).command = Some(command);
            }
            if !owners.is_empty() {
                self.plan_transfer(&group, self.collect_live_subtrees(&group), Preference::Alternative);
            } else if let Some(command) = self.create_claim_command(writer, &group) {
                let title = format!(
                    "Take ownership of {subject}, so that the apply deletes {}",
                    if group.len() == 1 { "it" } else { "them" }
                );
                let detail =
                    format!("An apply deletes only fields that its manager owns, so {} claims it first.", Code(writer));
                self.add_candidate(FixKind::ApplyThenDrop, &group, title, detail).command = Some(command);
            }
        }
    }

    /// Plans to transfer `obsolete` from the owners of `group` to the applier. A legacy manager also transfers the fields
    /// in the manifest, or its whole entry if the manifest replaces it.
    pub fn plan_transfer(&mut self, group: &[u32], obsolete: FieldSet<'a>, preference: Preference) {
        let (context, arena, owners) = (self.context, self.context.arena, self.collect_owners(group));
        let Some(live) = context.live.filter(|_| context.tool.subresource.is_empty()) else { return };
        let entries = transfer_fields(arena, &live, context.tool.manager, |index, entry| {
            if owners.binary_search(&index).is_err() {
                FieldSet::EMPTY
            } else if !context.is_predecessor(entry) {
                obsolete
            } else if self.is_replaced_by_manifest(index) {
                entry.fields
            } else {
                context.manifest_fields().union(arena, obsolete)
            }
        });
        let Some(command) = self.create_patch_command(&entries) else { return };
        if let Some(duplicate) = self.candidates.iter_mut().find(|candidate| candidate.command == Some(command)) {
            return duplicate.targets.extend(group);
        }
        let (names, writer, subject) =
            (self.format_owners(group), Code(context.tool.manager), self.format_subject(group));
        let transfers_all = owners.iter().all(|&it| entries.get(it as usize).is_some_and(|it| it.fields.is_empty()));
        let title = match (transfers_all, obsolete.is_empty()) {
            (true, true) => format!("Transfer all fields of {names} to {writer}"),
            (true, false) => format!("Transfer all fields of {names} to {writer}, so that the apply deletes {subject}"),
            (false, true) => format!("Transfer the manifest's fields from {names} to {writer}"),
            (false, false) => format!(
                "Transfer {subject} from {names} to {writer}, so that the apply deletes {}",
                if group.len() == 1 { "it" } else { "them" }
            ),
        };
        let detail = format!(
            "The patch changes only managedFields.{}",
            self.warn_about_controllers(group, "write its value back")
        );
        let candidate = self.add_candidate(FixKind::Fold, group, title, detail);
        (candidate.command, candidate.preference) = (Some(command), preference);
    }

    /// Returns true if the manifest describes the whole object, and each field of `manager` that it omits is obsolete.
    fn is_replaced_by_manifest(&self, manager: u32) -> bool {
        let owned = || self.diagnostics.iter().filter(|diagnostic| diagnostic.owners.contains(&manager));
        !self.context.partial
            && owned().any(|diagnostic| diagnostic.code == RuleCode::Retained && diagnostic.needs_removal())
            && !owned().any(|diagnostic| diagnostic.code == RuleCode::Unmanaged)
    }

    /// Returns a command that adds the live fields of `group` to the Apply entry of `manager`.
    fn create_claim_command(&self, manager: &'a str, group: &[u32]) -> Option<Command<'a>> {
        let (context, arena) = (self.context, self.context.arena);
        let (applier, mut entries) = (self.create_apply_entry(manager, FieldSet::EMPTY), context.entries().to_vec());
        let entry = match entries.iter().position(|entry| entry.is(&applier)) {
            Some(index) => &mut entries[index],
            None => entries.push_mut(applier),
        };
        let subtrees = self.collect_live_subtrees(group);
        if !context.formatter.is_redacting()
            && self.can_use_kubectl_apply()
            && entry.api_version == context.kind.api_version
        {
            let body = self.create_apply_body(entry.fields.union(arena, subtrees));
            return Some(Command::Apply { manager, subresource: "", body });
        }
        // A patch to managedFields has the same effect, and contains no value.
        let claimed = typed::to_field_set(arena, context.kind.root, self.create_apply_body(subtrees));
        entry.fields = entry.fields.union(arena, strip_untracked_fields(arena, claimed));
        self.create_patch_command(&entries)
    }

    /// Returns false for an object with a last-applied-configuration annotation. There `kubectl apply --server-side`
    /// takes over the client-side manager's fields, and then deletes those that its own body omits.
    fn can_use_kubectl_apply(&self) -> bool {
        self.context.find_live_value(&LAST_APPLIED_PATH).is_none()
    }

    /// Returns an apply configuration with the live values of `fields`, and the live `resourceVersion` and `uid`.
    fn create_apply_body(&self, fields: FieldSet<'a>) -> Value<'a> {
        let ApplyContext { arena, kind, live: Some(live), server, .. } = self.context else { return &Json::Null };
        let body = extract_configuration(server.endpoint(kind, ""), live, &[self.create_apply_entry("", fields)]);
        let preconditions = ["metadata.resourceVersion", "metadata.uid"];
        preconditions.into_iter().fold(body, |body, path| body.with_at(arena, path, live.values.at(path)))
    }

    fn create_apply_entry(&self, name: &'a str, fields: FieldSet<'a>) -> ManagedFieldsEntry<'a> {
        let api_version = self.context.kind.api_version;
        ManagedFieldsEntry { name, operation: Operation::Apply, api_version, subresource: "", time: "", fields }
    }

    fn create_patch_command(&self, entries: &[ManagedFieldsEntry<'a>]) -> Option<Command<'a>> {
        let live = self.context.live.as_ref().filter(|live| !live.entries.is_empty() && live.entries != entries)?;
        create_entries_patch(self.context.arena, live, entries)
            .map(|operations| Command::Patch { subresource: "", operations })
    }

    /// Returns the paths of `group`, with all live fields below them.
    fn collect_live_subtrees(&self, group: &[u32]) -> FieldSet<'a> {
        expand_subtrees(self.context.arena, self.context.kind.root, self.collect_paths(group), self.live_source())
    }
}
