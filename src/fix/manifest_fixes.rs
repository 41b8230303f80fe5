//! Plans the fixes that edit the manifest, other than for conflicts.

use super::manifest_edit::ManifestEdit;
use super::planner::{Group, Planner, Preference};
use crate::analysis::ApplyContext;
use crate::analysis::value_edits::{copy_paths, remove_paths, set_path};
use crate::diagnostic::violation::{Rejection, Violation};
use crate::diagnostic::{Code, FixKind, RuleCode, Severity, format_list};
use crate::fieldpath::PathElement;
use crate::value::{Json, Value};

/// If the fields of a group cannot be edited together, up to this many are tried one by one.
const MAX_SINGLE_FIELD_EDITS: usize = 50;

/// The diagnostics that removing their field resolves, each with the detail of that fix.
const REMOVABLE_FIELDS: [(RuleCode, &str); 6] = [
    (RuleCode::DuplicateItem, "The first item with that key is kept."),
    (RuleCode::UnknownField, "The schema has no such field."),
    (RuleCode::ServerField, "The API server maintains it."),
    (RuleCode::EmptyClaim, "The component that sets the field becomes its only owner."),
    (RuleCode::IgnoredStatus, "This write does not store it."),
    (RuleCode::Ignored, "This write does not store it."),
];

impl<'a> Planner<'_, 'a, '_> {
    pub fn plan_manifest_fixes(&mut self) {
        self.plan_move();
        for (code, detail) in REMOVABLE_FIELDS {
            let group = self.select(|diagnostic| diagnostic.code == code && diagnostic.expected_path().is_none());
            self.plan_edit(FixKind::Drop, &group, Preference::Recommended, |_, _| detail.to_owned());
        }
        let omitted = self.select(|it| {
            matches!(it.violation, Violation::Rejection(Rejection::OmittedField(_))) && self.can_reveal_value(it)
        });
        self.plan_edit(FixKind::SendStored, &omitted, Preference::Recommended, |_, _| {
            "The field does not change.".to_owned()
        });
        self.plan_stored_versions();
        self.plan_drift_fix();
    }

    /// Plans to keep the versions of a CRD that still have stored objects.
    fn plan_stored_versions(&mut self) {
        let ApplyContext { arena, manifest, .. } = *self.context;
        let (group, names): (Group, Vec<_>) = (0..)
            .zip(self.diagnostics)
            .filter_map(|(index, diagnostic)| match diagnostic.violation {
                Violation::Rejection(Rejection::StoredVersion { version }) => Some((index, version)),
                _ => None,
            })
            .unzip();
        if group.is_empty() {
            return;
        }
        let live_versions = self.context.in_live.document().value.at("spec.versions").items().iter();
        let kept = live_versions.filter(|version| names.contains(&version.field("name").text()));
        let kept = kept.map(|version| version.with(arena, "storage", Json::bool(false)));
        let versions: Vec<_> = manifest.value.at("spec.versions").items().iter().copied().chain(kept).collect();
        let edited = manifest.value.with_at(arena, "spec.versions", Json::list(arena, &versions));
        if let Some(edit) = ManifestEdit::new(self.context, edited, &[]) {
            let title = format!("Keep {} in `spec.versions`", format_list(&names, |&name| name.to_owned()));
            let detail = "Objects that are stored at that version remain readable.".to_owned();
            self.add_candidate(FixKind::Union, &group, title, detail).edit = Some(edit);
        }
    }

    fn plan_drift_fix(&mut self) {
        let includes_plain = self.context.inputs.options.all_fixes;
        let group = self.select(|it| {
            it.code == RuleCode::Drift
                && (includes_plain || it.severity != Severity::Plain)
                && self.can_reveal_value(it)
        });
        let kind = if self.get_members(&group).iter().all(|it| it.before.is_none()) {
            FixKind::Drop
        } else {
            FixKind::SendStored
        };
        self.plan_edit(kind, &group, Preference::Recommended, |_, _| {
            "The manifest then matches the stored object.".to_owned()
        });
    }

    fn plan_move(&mut self) {
        let (context, group) = (self.context, self.select(|diagnostic| diagnostic.expected_path().is_some()));
        let title = match self.get_members(&group)[..] {
            [] => return,
            [only]
                if only.code == RuleCode::UnknownField
                    && let Some([.., PathElement::Field(name)]) = only.expected_path() =>
            {
                format!("Rename {} to {}", self.format_subject(&group), Code(name))
            }
            _ => format!("Move {} to the path in the schema", self.format_subject(&group)),
        };
        let (mut manifest, mut moved_nodes) = (context.manifest.value, Vec::new());
        for diagnostic in self.get_members(&group) {
            if let Some((node, path)) = context.in_manifest.find(diagnostic.path).zip(diagnostic.expected_path()) {
                manifest = set_path(context.arena, manifest, path, node.value);
                moved_nodes.push(node);
            }
        }
        let manifest = remove_paths(context.arena, context.kind.root, manifest, self.collect_paths(&group));
        if let Some(edit) = ManifestEdit::new(context, manifest, &moved_nodes) {
            let candidate = self.add_candidate(FixKind::Move, &group, title, "The value is unchanged.".to_owned());
            (candidate.edit, candidate.preference) = (Some(edit), Preference::Recommended);
        }
    }

    /// Plans to remove the fields of `group` from the manifest or, for [`FixKind::SendStored`], to set their live values.
    /// `format_detail` receives the part of `group` that can be edited.
    pub fn plan_edit(
        &mut self,
        kind: FixKind,
        group: &[u32],
        preference: Preference,
        format_detail: impl Fn(&Self, &[u32]) -> String,
    ) {
        let edit_fields = |group: &[u32]| match kind {
            FixKind::SendStored => self.copy_live_values(group),
            _ => self.remove_fields(group),
        };
        if group.is_empty() {
            return;
        }
        let manifest = edit_fields(group);
        let has_same_edit = |edit: &ManifestEdit<'a>| edit.manifest == manifest;
        if let Some(index) = self.candidates.iter().position(|it| it.edit.as_ref().is_some_and(has_same_edit)) {
            return self.candidates[index].targets.extend(group);
        }
        let (group, Some(edit)) = self.find_editable(group, edit_fields) else { return };
        let (subject, detail) = (self.format_subject(&group), format_detail(self, &group));
        let title = match (kind, group.len()) {
            (FixKind::SendStored, 1) => format!("Use the live value of {subject}"),
            (FixKind::SendStored, _) => format!("Use the live values of {subject}"),
            _ => format!("Remove {subject} from the manifest"),
        };
        let candidate = self.add_candidate(kind, &group, title, detail);
        (candidate.edit, candidate.preference) = (Some(edit), preference);
    }

    /// Returns the part of `group` for which `edit_fields` gives a usable manifest, with that edit. A field that has a
    /// YAML anchor, or that a fresh install needs, is left out.
    pub fn find_editable(
        &self,
        group: &[u32],
        edit_fields: impl Fn(&[u32]) -> Value<'a>,
    ) -> (Group, Option<ManifestEdit<'a>>) {
        let try_edit =
            |group: &[u32]| Some((group.to_vec(), Some(ManifestEdit::new(self.context, edit_fields(group), &[])?)));
        let try_editable_fields = || {
            let indexes = group.iter().copied().take(MAX_SINGLE_FIELD_EDITS);
            try_edit(&indexes.filter(|&index| try_edit(&[index]).is_some()).collect::<Group>())
        };
        try_edit(group).or_else(|| (group.len() > 1).then(try_editable_fields)?).unwrap_or_default()
    }

    /// Returns the manifest with the live values of the fields of `group`.
    pub fn copy_live_values(&self, group: &[u32]) -> Value<'a> {
        let ApplyContext { arena, manifest, kind, .. } = *self.context;
        copy_paths(arena, kind.root, manifest.value, self.collect_paths(group), self.live_source())
    }

    /// Returns the manifest without the fields of `group`.
    pub fn remove_fields(&self, group: &[u32]) -> Value<'a> {
        let ApplyContext { arena, manifest, kind, .. } = *self.context;
        remove_paths(arena, kind.root, manifest.value, self.collect_paths(group))
    }
}
