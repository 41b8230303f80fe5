//! Reports the live fields whose values an apply does not change: those that it omits, and those that it claims.

use super::owner_notes::find_owner_note;
use crate::analysis::{ApplyContext, Locator, WriteAnalysis, collect_changed_paths, visit_leaf_paths};
use crate::apiserver::{LAST_APPLIED_PATH, LiveObject};
use crate::diagnostic::violation::{DeployViolation, RetainedField, RetentionReason, Violation};
use crate::diagnostic::{Diagnostic, MAX_PATH_DEPTH};
use crate::fieldpath::{FieldSet, Path, PathElement};
use crate::managed_fields::{HANDOVER_MANAGER, ManagerRole, OwnerIndex, has_role, is_list_key, is_manual_edit};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::registry::to_secret_alias_path;
use crate::schema::Type;
use crate::scheme::{Source, Subresource};
use crate::syntax::SpannedValue;
use crate::typed;
use crate::value::{Json, Value};
use std::cell::OnceCell;

/// Claimed fields, and the fields of one other manager, are summarized in one diagnostic past this count.
const MAX_INDIVIDUAL_DIAGNOSTICS: usize = 25;

/// A path in the stored object, and its value.
type StoredField<'a> = (Path<'a>, Value<'a>);

struct RetainedFieldRule<'r, 'a, 'c> {
    analysis: &'r WriteAnalysis<'a, 'c>,
    context: &'r ApplyContext<'a, 'c>,
    stored: &'r LiveObject<'a>,
    in_stored: Locator<'a>,
    stored_owners: OnceCell<OwnerIndex<'a>>,
    /// The paths that already have a diagnostic.
    reported_paths: FieldSet<'a>,
    diagnostics: &'r mut Vec<Diagnostic<'a>>,
}

/// `contested` has the paths with a conflict diagnostic. `stale_managers` are the entries that the API server drops.
pub fn check_retained_fields<'a>(
    analysis: &WriteAnalysis<'a, '_>,
    stored: &LiveObject<'a>,
    contested: FieldSet<'a>,
    stale_managers: &[u32],
    diagnostics: &mut Vec<Diagnostic<'a>>,
) {
    let (context, arena) = (analysis.context, analysis.context.arena);
    let changed_paths = collect_changed_paths(arena, &analysis.changes);
    let mut rule = RetainedFieldRule {
        analysis,
        context,
        stored,
        in_stored: Locator::from_value(arena, context.kind.root, stored.values),
        stored_owners: OnceCell::new(),
        reported_paths: changed_paths.union(arena, FieldSet::from_path(arena, &LAST_APPLIED_PATH)),
        diagnostics,
    };
    if context.tool.is_client_side() {
        return rule.check_client_side_apply();
    }
    let [owned_before, owned_after] = [context.entries(), stored.entries].map(|entries| {
        entries.iter().find(|entry| context.tool.owns_entry(entry)).map(|entry| entry.fields).unwrap_or_default()
    });
    let gained = owned_after.difference(arena, owned_before).recursive_difference(arena, contested);
    rule.check_claimed_fields(gained, owned_before.union(arena, changed_paths).union(arena, contested));
    rule.check_dropped_fields(owned_before.difference(arena, owned_after));
    if context.tool.subresource.is_empty() {
        rule.check_string_data_keys();
        stale_managers.iter().for_each(|&manager| rule.check_stale_entry(manager));
        for entry in stored.entries {
            if !context.tool.owns_entry(entry) && Subresource::from_name(entry.subresource).writes_spec() {
                rule.check_other_manager(entry, owned_after);
            }
        }
    }
}

impl<'a> RetainedFieldRule<'_, 'a, '_> {
    /// Reports the other managers' fields that the manifest omits. Ownership does not decide what such an apply deletes.
    fn check_client_side_apply(&mut self) {
        let (analysis, tool) = (self.analysis, &self.context.tool);
        for entry in self
            .stored
            .entries
            .iter()
            .filter(|it| !tool.owns_entry(it) && Subresource::from_name(it.subresource).writes_spec())
        {
            let fields = self.take_unreported_fields(entry.fields);
            let (fields, owners) = (self.exclude_defaults(fields), Vec::from_iter(analysis.managers.find_index(entry)));
            // No chart sets what Kubernetes' controllers or `kubectl rollout restart` add.
            let may_be_in_chart = entry.subresource == Subresource::Scale
                || !(entry.name.starts_with("kube-") || entry.name == "kubectl-rollout");
            if !tool.lacks_previous_revision() || !may_be_in_chart {
                self.report_summary(RetentionReason::OtherManager, &fields, owners);
                continue;
            }
            self.diagnostics.extend(fields.into_iter().map(|(path, value)| {
                let violation = Violation::Deploy(DeployViolation::DependsOnPreviousRevision);
                Diagnostic::new(violation, path).with_values(Some(value), None).with_owners(owners.clone())
            }));
        }
    }

    /// An item that contains one of `excluded` is reported field by field, since it is not claimed unchanged as a whole.
    fn check_claimed_fields(&mut self, gained: FieldSet<'a>, excluded: FieldSet<'a>) {
        let (context, arena) = (self.context, self.context.arena);
        let mut fields = Vec::new();
        visit_leaf_paths(gained.recursive_difference(arena, self.reported_paths), excluded, &mut |path| {
            if !is_list_key(path) {
                fields.extend(context.find_live_value(path).map(|value| (&*arena.alloc_slice_copy(path), value)));
            }
        });
        let (individual, summarized) = fields.split_at(fields.len().min(MAX_INDIVIDUAL_DIAGNOSTICS));
        for &field in individual {
            self.report_field(RetentionReason::Claimed, field, self.find_other_owners(field.0));
        }
        self.report_summary(RetentionReason::Claimed, summarized, Vec::new());
    }

    /// `dropped` has the fields that the applier owned and no longer sends.
    fn check_dropped_fields(&mut self, dropped: FieldSet<'a>) {
        let fields = self.take_unreported_fields(dropped);
        let (mut fields, unowned): (Vec<_>, _) =
            fields.into_iter().partition(|it| !self.find_other_owners(it.0).is_empty());
        fields.extend(self.exclude_defaults(unowned));
        for field in fields {
            let owners = self.find_other_owners(field.0);
            let reason = if owners.is_empty() {
                RetentionReason::KeptByServer
            } else {
                let mut entries = owners.iter().map(|&owner| self.analysis.managers.entry(owner));
                let is_intended = entries.all(is_handover_target);
                RetentionReason::SharedOwnership { is_intended, owner_note: find_owner_note(self.analysis, &owners) }
            };
            self.report_field(reason, field, owners);
        }
    }

    fn check_string_data_keys(&mut self) {
        let ApplyContext { arena, kind, .. } = *self.context;
        if self.context.has_string_data && !self.context.entries().is_empty() {
            let data = Json::map(arena, &[("data", self.stored.values.field("data"))]);
            let fields = self.take_unreported_fields(typed::to_field_set(arena, kind.root, data));
            self.report_unowned_fields(RetentionReason::StringDataKey, fields);
        }
    }

    fn check_stale_entry(&mut self, manager: u32) {
        let fields = self.take_unreported_fields(self.analysis.managers.entry(manager).fields);
        self.report_unowned_fields(RetentionReason::StaleEntry { manager }, self.exclude_defaults(fields));
    }

    /// Reports the fields of `entry` that the manifest omits. `applied` has the applier's fields after the write.
    fn check_other_manager(&mut self, entry: &ManagedFieldsEntry<'a>, applied: FieldSet<'a>) {
        let (analysis, context) = (self.analysis, self.context);
        let unapplied = entry.fields.difference(context.arena, applied);
        let fields = if entry.operation == Operation::Update {
            let fields = self.take_unreported_fields(unapplied);
            self.exclude_defaults(fields)
        } else {
            self.find_omitted_fields(unapplied)
        };
        let Some(manager) = analysis.managers.find_index(entry).filter(|_| !fields.is_empty()) else { return };
        let mut reason = if context.is_predecessor(entry) {
            let shared = analysis.managers.entry(manager).fields.intersection(context.arena, applied);
            let mut shared_count = 0;
            visit_leaf_paths(shared, FieldSet::EMPTY, &mut |_| shared_count += 1);
            // A manifest that omits much of what its predecessor wrote is a patch, and has not dropped those fields.
            let is_patch = context.partial || fields.len() > (shared_count / 2).max(1);
            RetentionReason::LegacyManager { is_patch, owner_note: find_owner_note(analysis, &[manager]) }
        } else if is_manual_edit(entry) {
            RetentionReason::ManualEdit { is_drift: false }
        } else {
            return self.report_summary(RetentionReason::OtherManager, &fields, vec![manager]);
        };
        let (individual, summarized) = fields.split_at(fields.len().min(MAX_INDIVIDUAL_DIAGNOSTICS));
        for &field in individual {
            let owners = self.find_other_owners(field.0);
            if let RetentionReason::ManualEdit { is_drift } = &mut reason {
                *is_drift = !context.partial && owners.iter().all(|&it| is_manual_edit(analysis.managers.entry(it)));
            }
            self.report_field(reason, field, owners);
        }
        self.report_summary(reason, summarized, vec![manager]);
    }

    /// Returns the managers other than the writer that own `path`, or a path below it, after the write.
    fn find_other_owners(&self, path: &[PathElement<'a>]) -> Vec<u32> {
        let owners = *self.stored_owners.get_or_init(|| OwnerIndex::new(self.context.arena, self.stored.entries));
        let mut indexes = owners.collect_subtree_owners(path);
        if self.context.has_string_data && indexes.is_empty() {
            indexes = owners.collect_subtree_owners(&to_secret_alias_path(path));
        }
        let entries = indexes.iter().map(|&index| &self.stored.entries[index as usize]);
        entries
            .filter(|it| !self.context.tool.owns_entry(it))
            .filter_map(|it| self.analysis.managers.find_index(it))
            .collect()
    }

    /// Returns the leaves and list items in `set` that are stored, are not in the request and have no diagnostic yet.
    fn find_omitted_fields(&self, set: FieldSet<'a>) -> Vec<StoredField<'a>> {
        let (context, mut fields) = (self.context, Vec::new());
        let set = set.recursive_difference(context.arena, self.reported_paths);
        let (stored, body) = (self.in_stored.document(), context.in_body.document());
        self.collect_omitted_fields(context.kind.root, set, stored, Some(body), &mut Vec::new(), &mut fields);
        fields.retain(|(path, _)| !context.has_string_data || context.find_sent_value(path).is_none());
        fields
    }

    /// Returns the result of [`Self::find_omitted_fields`], and adds it to `reported_paths`.
    fn take_unreported_fields(&mut self, set: FieldSet<'a>) -> Vec<StoredField<'a>> {
        let (arena, fields) = (self.context.arena, self.find_omitted_fields(set));
        self.reported_paths = self.reported_paths.union(arena, FieldSet::from_paths(arena, &fields, |field| field.0));
        fields
    }

    fn collect_omitted_fields(
        &self,
        ty: Type<'a>,
        set: FieldSet<'a>,
        stored: SpannedValue<'a>,
        body: Option<SpannedValue<'a>>,
        path: &mut Vec<PathElement<'a>>,
        fields: &mut Vec<StoredField<'a>>,
    ) {
        for node in set.nodes() {
            let Some(stored) = self.in_stored.find_child(ty, stored, node.element) else { continue };
            let body = body.and_then(|body| self.context.in_body.find_child(ty, body, node.element));
            let (child_type, is_field) = (ty.child(node.element), matches!(node.element, PathElement::Field(_)));
            path.push(node.element);
            if path.len() == MAX_PATH_DEPTH {
                fields.extend(body.is_none().then(|| (&*self.context.arena.alloc_slice_copy(path), stored.value)));
            } else if body.is_some() || !node.member || (is_field && !node.children.is_empty()) {
                self.collect_omitted_fields(child_type, node.children, stored, body, path, fields);
            } else if !is_field || child_type.shape(stored.value).is_leaf() || stored.value == Json::EMPTY_MAP {
                fields.push((self.context.arena.alloc_slice_copy(path), stored.value));
            }
            path.pop();
        }
    }

    /// Removes from `fields` those that defaulting restores. An Update entry also owns the defaults of its write.
    fn exclude_defaults(&self, mut fields: Vec<StoredField<'a>>) -> Vec<StoredField<'a>> {
        let ApplyContext { arena, kind, .. } = *self.context;
        if fields.is_empty() {
            return fields;
        }
        let paths = FieldSet::from_paths(arena, &fields, |field| field.0);
        let remainder = typed::remove(arena, kind.root, self.stored.values, paths);
        let endpoint = self.context.server.endpoint(kind, "");
        if let Ok(defaulted) = endpoint.decode(remainder, self.stored.values, Source::Apply) {
            let in_defaulted = Locator::from_value(arena, kind.root, defaulted);
            fields.retain(|&(path, value)| in_defaulted.find_value(path) != Some(value));
        }
        fields
    }

    fn report_unowned_fields(&mut self, reason: RetentionReason, fields: Vec<StoredField<'a>>) {
        for field in fields {
            if self.find_other_owners(field.0).is_empty() {
                self.report_field(reason, field, Vec::new());
            }
        }
    }

    fn report_field(&mut self, reason: RetentionReason, (path, value): StoredField<'a>, owners: Vec<u32>) {
        let violation = Violation::Retained(RetainedField { reason, summarized_paths: Vec::new() });
        self.diagnostics
            .push(Diagnostic::new(violation, path).with_values(Some(value), Some(value)).with_owners(owners));
    }

    fn report_summary(&mut self, reason: RetentionReason, fields: &[StoredField<'a>], owners: Vec<u32>) {
        let (path, value) = match *fields {
            [] => return,
            [(path, value)] => (path, Some(value)),
            _ => (&[][..], None),
        };
        let summarized_paths = fields.iter().map(|field| field.0).collect();
        let violation = Violation::Retained(RetainedField { reason, summarized_paths });
        self.diagnostics.push(Diagnostic::new(violation, path).with_values(value, value).with_owners(owners));
    }
}

/// Returns true if removing a field from a manifest is the usual way to leave it to the manager of `entry`.
fn is_handover_target(entry: &ManagedFieldsEntry<'_>) -> bool {
    entry.subresource == Subresource::Scale
        || entry.name.starts_with(HANDOVER_MANAGER)
        || has_role(entry, ManagerRole::Controller)
}
