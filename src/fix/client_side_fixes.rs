//! Plans the fixes for a client-side apply, where ownership protects no field.

use super::commands::{Command, create_precondition};
use super::manifest_edit::ManifestEdit;
use super::planner::{Planner, Preference};
use super::tool_settings::explain_server_side;
use crate::analysis::ApplyContext;
use crate::analysis::value_edits::remove_paths;
use crate::apiserver::LAST_APPLIED;
use crate::client::{Preset, read_last_applied};
use crate::diagnostic::{FixKind, RuleCode};
use crate::patch::json_operation;
use crate::value::{Json, to_json};

impl<'a> Planner<'_, 'a, '_> {
    pub fn plan_client_side_fixes(&mut self) {
        let (context, analysis) = (self.context, self.analysis);
        let taken = self.select(|diagnostic| diagnostic.code == RuleCode::Taken);
        for group in self.group_by_owners(&taken) {
            let is_controlled = self.collect_owners(&group).iter().any(|&owner| analysis.managers.is_controller(owner));
            let preference = if is_controlled { Preference::Recommended } else { Preference::Revert };
            // Without a change to the previous manifest or to the mode, the apply deletes a field that is removed.
            self.plan_yield(&group, preference);
            self.plan_last_applied_edit(&group, true, preference);
            self.plan_server_side(&group, true, preference);
            self.plan_alignment(&group, Preference::Revert);
        }
        let omitted =
            self.select(|it| (it.code.is_loss() || it.code == RuleCode::Uncertain) && !context.is_sent(it.path));
        let foreign: Vec<_> = omitted
            .iter()
            .copied()
            .filter(|&it| !analysis.exclude_writer(&self.diagnostic(it).owners).is_empty())
            .collect();
        self.plan_last_applied_edit(
            if foreign.is_empty() { &omitted } else { &foreign },
            false,
            Preference::Alternative,
        );
        self.plan_server_side(&foreign, false, Preference::Alternative);
    }

    /// Plans to remove the fields of `group` from the last-applied-configuration annotation, so that the apply does
    /// not delete them, and from the manifest if `edits_manifest` is true.
    fn plan_last_applied_edit(&mut self, group: &[u32], edits_manifest: bool, preference: Preference) {
        let ApplyContext { arena, kind, live: Some(live), tool, formatter, .. } = self.context else { return };
        let previous = read_last_applied(arena, live.values);
        let edited = remove_paths(arena, kind.root, previous, self.collect_paths(group));
        if tool.preset == Preset::Helm || formatter.is_redacting() || group.is_empty() || edited == previous {
            return;
        }
        // The text lacks kubectl's final newline, so the next apply rewrites the annotation and owns it again.
        let pointer = format!("/metadata/annotations/{}", LAST_APPLIED.replace('/', "~1"));
        let replacement = json_operation(arena, "replace", &pointer, Json::string(arena, &to_json(edited)));
        let operations = Json::list(arena, &[create_precondition(arena, live), replacement]);
        let (subject, also) = (self.format_subject(group), if edits_manifest { "the manifest and " } else { "" });
        let title = format!("Remove {subject} from {also}the last-applied-configuration annotation");
        let detail = "Client-side apply deletes only what the annotation lists, so the live value is kept.".to_owned();
        let Some(edit) = self.create_removal(group, edits_manifest) else { return };
        let candidate = self.add_candidate(FixKind::HandOver, group, title, detail);
        candidate.command = Some(Command::Patch { subresource: "", operations });
        (candidate.edit, candidate.preference) = (edit, preference);
    }

    /// Plans to switch to server-side apply, and to remove `group` from the manifest if `edits_manifest` is true.
    fn plan_server_side(&mut self, group: &[u32], edits_manifest: bool, preference: Preference) {
        let Some(edit) = self.create_removal(group, edits_manifest).filter(|_| !group.is_empty()) else { return };
        let (tool, subject) = (self.context.tool, self.format_subject(group));
        let title = match edits_manifest {
            true => format!("Switch to server-side apply, and remove {subject} from the manifest"),
            false => format!("Switch to server-side apply, which keeps {subject}"),
        };
        let detail = format!(
            "{} Server-side apply keeps the fields of {}. `--server-side` predicts the switch for the whole release.",
            explain_server_side(&tool),
            self.format_owners(group)
        );
        let candidate = self.add_candidate(FixKind::ServerSide, group, title, detail);
        (candidate.tool, candidate.edit, candidate.preference) = (tool.to_server_side(), edit, preference);
    }

    /// Returns `None` if an edit is needed and cannot be made.
    fn create_removal(&self, group: &[u32], is_needed: bool) -> Option<Option<ManifestEdit<'a>>> {
        if is_needed { ManifestEdit::new(self.context, self.remove_fields(group), &[]).map(Some) } else { Some(None) }
    }

    /// Plans to let Helm adopt an object that belongs to no release, or to another.
    pub fn plan_adoption(&mut self) {
        let group = self.select(|diagnostic| diagnostic.code == RuleCode::ToolRejection);
        let needs_force = !self.analysis.result.conflicts.is_empty();
        let flags = if needs_force { "`--take-ownership` and `--force-conflicts`" } else { "`--take-ownership`" };
        let detail = format!("Run `helm upgrade` with {flags}. Uninstalling the release then deletes the object.");
        let candidate =
            self.add_candidate(FixKind::TakeOwnership, &group, "Adopt the object into the release".to_owned(), detail);
        candidate.tool.take_ownership = true;
        candidate.tool.force |= needs_force;
    }
}
