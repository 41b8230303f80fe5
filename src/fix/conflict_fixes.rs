//! Plans the fixes for conflicts and taken fields, and recommends the one that fits the user's probable intent.

use super::manifest_edit::ManifestEdit;
use super::planner::{Group, Planner, Preference};
use super::tool_settings::{explain_field_manager, explain_force};
use crate::analysis::value_edits::{ValueSource, copy_paths, remove_paths};
use crate::analysis::{ApplyContext, Effect};
use crate::diagnostic::violation::{ValueComparison, Violation};
use crate::diagnostic::{Code, Diagnostic, FixKind, RuleCode, join_with_and};
use crate::fieldpath::{FieldSet, PathElement};
use crate::managed_fields::{ManagerRole, has_role};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::value::{Json, Value};
use crate::value_diff::{compute_union, visit_differences};

/// How one conflict is best resolved.
#[derive(Clone, Copy, PartialEq)]
enum Resolution {
    /// Write the live value, which is equivalent or contains the manifest's.
    Align,
    /// Remove the field from the manifest, which leaves it to a controller.
    Yield,
    /// Add the other manager's items to the manifest's atomic value, and force.
    Merge,
    /// Force the manifest's value.
    Take,
}

impl<'a> Planner<'_, 'a, '_> {
    pub fn plan_conflict_fixes(&mut self) {
        let (context, managers) = (self.context, &self.analysis.managers);
        let all = self.select(|diagnostic| diagnostic.code.is_conflict() || diagnostic.code == RuleCode::Taken);
        if all.is_empty() {
            return;
        }
        let groups = self.group_by_owners(&all);
        for group in groups.iter().filter(|_| !context.tool.force) {
            if self.collect_owners(group).iter().all(|&owner| context.tool.is_legacy_entry(managers.entry(owner))) {
                self.plan_transfer(group, FieldSet::EMPTY, Preference::Recommended);
            }
        }
        self.plan_recommended_fix(&all);
        if !context.tool.force {
            self.plan_other_manager(&all);
            self.plan_force(&all, Preference::Alternative);
        }
        for group in (groups.len() > 1).then_some(&all).into_iter().chain(&groups) {
            self.reverts.extend([FixKind::SendStored, FixKind::Drop].map(|kind| (kind, group.clone())));
        }
    }

    pub fn plan_revert(&mut self, kind: FixKind, group: &[u32]) {
        match kind {
            FixKind::SendStored => self.plan_alignment(group, Preference::Revert),
            _ => self.plan_yield(group, Preference::Revert),
        }
    }

    /// Plans one fix that gives each conflict its own resolution.
    fn plan_recommended_fix(&mut self, all: &[u32]) {
        let partly_deleted = FieldSet::from_paths(self.context.arena, &self.analysis.changes, |change| {
            if matches!(change.effect, Effect::PartlyDeleted(_)) && !change.has_duplicate_key() {
                change.path
            } else {
                &[]
            }
        });
        let resolutions: Vec<_> =
            all.iter().map(|&it| self.choose_resolution(self.diagnostic(it), partly_deleted)).collect();
        let select = |resolution| -> Group {
            all.iter().zip(&resolutions).filter(|&(_, &it)| it == resolution).map(|(&index, _)| index).collect()
        };
        let aligned = self.find_editable(&select(Resolution::Align), |group| self.copy_live_values(group)).0;
        let yielded = self.find_editable(&select(Resolution::Yield), |group| self.remove_fields(group)).0;
        let merged =
            self.find_editable(&select(Resolution::Merge), |it| self.merge_values(self.context.manifest.value, it)).0;
        let is_edited =
            |index: &u32| [&aligned, &yielded, &merged].iter().any(|group| group.binary_search(index).is_ok());
        let taken: Group = all.iter().copied().filter(|index| !is_edited(index)).collect();
        match all.len() {
            count if aligned.len() == count => self.plan_alignment(all, Preference::Recommended),
            count if yielded.len() == count => self.plan_yield(all, Preference::Recommended),
            count if taken.len() == count => self.plan_force(all, Preference::Recommended),
            _ => self.plan_combined_fix([&aligned, &yielded, &merged, &taken]),
        }
    }

    /// `partly_deleted` has the atomic values that lose a part if the apply is forced.
    fn choose_resolution(&self, diagnostic: &Diagnostic<'a>, partly_deleted: FieldSet<'a>) -> Resolution {
        let (context, path, managers) = (self.context, diagnostic.path, &self.analysis.managers);
        let (live, sent) = (context.find_live_value(path), context.find_sent_value(path).unwrap_or_default());
        let is_equivalent =
            matches!(&diagnostic.violation, Violation::Conflict(it) if it.comparison == ValueComparison::Equivalent);
        let can_copy = self.can_reveal_value(diagnostic);
        let is_replaced = |&owner: &u32| {
            let entry = managers.entry(owner);
            context.is_predecessor(entry) || has_role(entry, ManagerRole::Deployer)
        };
        match live {
            None if is_equivalent && is_empty(sent) => Resolution::Yield,
            None => Resolution::Take,
            Some(live) if can_copy && (is_equivalent || self.differs_only_in_empty_values(live, sent)) => {
                Resolution::Align
            }
            Some(_) if diagnostic.owners.iter().all(is_replaced) => Resolution::Take,
            Some(live) if can_copy && !is_empty(sent) && partly_deleted.contains(path) && is_mergeable(path) => {
                let mut has_own_parts = false;
                let union = compute_union(context.arena, live, sent);
                visit_differences(context.arena, live, union, &mut |_| has_own_parts = true);
                if has_own_parts { Resolution::Merge } else { Resolution::Align }
            }
            Some(_) if is_empty(sent) || diagnostic.owners.iter().any(|&owner| managers.is_controller(owner)) => {
                if self.is_last_spec_field(path) { Resolution::Take } else { Resolution::Yield }
            }
            Some(_) => Resolution::Take,
        }
    }

    /// A controller that decodes and encodes an object adds such values, as in `resources: {}`.
    fn differs_only_in_empty_values(&self, live: Value<'a>, sent: Value<'a>) -> bool {
        let mut is_equal = !sent.is_null();
        visit_differences(self.context.arena, live, sent, &mut |difference| {
            is_equal &= difference.after.is_none() && difference.before.is_some_and(is_empty);
        });
        is_equal
    }

    /// Returns true if removing `path` leaves a manifest of a whole object without a `spec`.
    fn is_last_spec_field(&self, path: &[PathElement<'a>]) -> bool {
        let spec = self.context.manifest.value.field("spec");
        !self.context.partial && matches!(path, [PathElement::Field("spec"), _]) && spec.entries().len() == 1
    }

    /// Returns `manifest` with each field of `group` set to the union of its value and the live one.
    fn merge_values(&self, manifest: Value<'a>, group: &[u32]) -> Value<'a> {
        let ApplyContext { arena, kind, .. } = *self.context;
        self.get_members(group).iter().fold(manifest, |manifest, diagnostic| {
            let (live, sent) = (diagnostic.before.unwrap_or_default(), diagnostic.after.unwrap_or_default());
            let (paths, union) = (FieldSet::from_path(arena, diagnostic.path), compute_union(arena, live, sent));
            copy_paths(arena, kind.root, manifest, paths, ValueSource::Constant(union))
        })
    }

    fn plan_combined_fix(&mut self, [aligned, yielded, merged, taken]: [&Group; 4]) {
        let ApplyContext { arena, kind, tool, .. } = *self.context;
        let manifest = remove_paths(arena, kind.root, self.copy_live_values(aligned), self.collect_paths(yielded));
        let Some(edit) = ManifestEdit::new(self.context, self.merge_values(manifest, merged), &[]) else { return };
        let needs_force = !tool.force && merged.len() + taken.len() > 0;
        let actions = [
            (FixKind::Force, if tool.force { &Vec::new() } else { taken }, "force", ""),
            (FixKind::Union, merged, "add the live items of", " to the manifest"),
            (FixKind::Drop, yielded, "remove", " from the manifest"),
            (FixKind::SendStored, aligned, "use the live value of", ""),
        ];
        let actions: Vec<_> = actions.into_iter().filter(|(_, group, ..)| !group.is_empty()).collect();
        let phrases =
            actions.iter().rev().map(|(_, group, verb, rest)| format!("{verb} {}{rest}", self.format_subject(group)));
        let mut title = join_with_and(&phrases.collect::<Vec<_>>());
        title[..1].make_ascii_uppercase();
        let forced: Group = merged.iter().chain(taken).copied().collect();
        let detail = match &forced[..] {
            [] => "The live values are kept.".to_owned(),
            _ => self.explain_takeover(&forced, needs_force),
        };
        let targets: Group = actions.iter().flat_map(|(_, group, ..)| group.iter().copied()).collect();
        let candidate = self.add_candidate(actions[0].0, &targets, title, detail);
        (candidate.edit, candidate.preference) = (Some(edit), Preference::Recommended);
        candidate.tool.force |= needs_force;
    }

    fn plan_force(&mut self, all: &[u32], preference: Preference) {
        let is_planned = self.candidates.iter().any(|it| it.kind == FixKind::Force && it.edit.is_none());
        if !is_planned && !self.context.tool.force {
            let detail = self.explain_takeover(all, true);
            let candidate = self.add_candidate(FixKind::Force, all, "Force the apply".to_owned(), detail);
            (candidate.tool.force, candidate.preference) = (true, preference);
        }
    }

    fn explain_takeover(&self, group: &[u32], needs_force: bool) -> String {
        let setting = if needs_force { format!("{} ", explain_force(&self.context.tool)) } else { String::new() };
        let (subject, owners) = (self.format_subject(group), self.format_owners(group));
        format!(
            "{setting}This takes {subject} from {owners}.{}",
            self.warn_about_controllers(group, "write its value back")
        )
    }

    pub fn plan_alignment(&mut self, group: &[u32], preference: Preference) {
        let mut group = group.to_vec();
        group.retain(|&index| {
            let diagnostic = self.diagnostic(index);
            self.context.find_live_value(diagnostic.path).is_some() && self.can_reveal_value(diagnostic)
        });
        self.plan_edit(FixKind::SendStored, &group, preference, |planner, group| {
            let warning = planner.warn_about_controllers(group, "change it again");
            let ownership = if planner.context.tool.is_server_side() { "is shared" } else { "stays" };
            format!("The live value is kept, and ownership {ownership} with {}.{warning}", planner.format_owners(group))
        });
    }

    pub fn plan_yield(&mut self, group: &[u32], preference: Preference) {
        self.plan_edit(FixKind::Drop, group, preference, |planner, group| {
            format!("The live value is kept, and ownership is left to {}.", planner.format_owners(group))
        });
    }

    fn plan_other_manager(&mut self, all: &[u32]) {
        let tool = self.context.tool;
        if let [owner] = self.collect_owners(all)[..]
            && let ManagedFieldsEntry { name, operation: Operation::Apply, subresource, .. } =
                *self.analysis.managers.entry(owner)
            && subresource == tool.subresource
            && self.get_members(all).iter().all(|it| it.code == RuleCode::EquivalentValueConflict)
            && let Some(setting) = explain_field_manager(&tool)
        {
            let detail = format!("A field manager never conflicts with itself. {setting}");
            self.add_candidate(FixKind::OtherManager, all, format!("Apply as {}", Code(name)), detail).tool.manager =
                name;
        }
    }
}

fn is_empty(value: Value<'_>) -> bool {
    matches!(value, Json::Null | Json::Bool(false) | Json::Int(0) | Json::Str("") | Json::List([]))
        || value == Json::EMPTY_MAP
}

/// Returns false for a command line and for the versions of a CRD, whose items cannot be combined.
fn is_mergeable(path: &[PathElement<'_>]) -> bool {
    use PathElement::Field;
    !matches!(path, [.., Field("args" | "command")] | [Field("spec"), Field("versions")])
}
