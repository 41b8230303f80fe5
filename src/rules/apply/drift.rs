//! Reports the parts of a manifest that are never stored as they are written.

use crate::analysis::{ApplyContext, WriteAnalysis};
use crate::client::Preset;
use crate::diagnostic::violation::{Drift, ManifestViolation, Violation};
use crate::diagnostic::{Diagnostic, Severity};
use crate::fieldpath::PathElement;
use crate::schema::{SchemaSource, Type, is_crd};
use crate::typed::{Children, join};
use crate::value::{Arena, Json, Value};

const MAX_DRIFT_DIAGNOSTICS: usize = 25;

/// Reports the labels and annotations for which the tool sends another value than the manifest has.
pub fn check_overridden_metadata<'a>(context: &ApplyContext<'a, '_>, diagnostics: &mut Vec<Diagnostic<'a>>) {
    let [written, sent] = [context.manifest, context.in_body.document()].map(|it| it.value.field("metadata"));
    for section in ["labels", "annotations"] {
        for &(key, written_value) in written.field(section).entries() {
            if let Some(sent_value) = sent.field(section).get(key).filter(|&value| value != written_value) {
                let violation = ManifestViolation::OverriddenByTool { tool: context.tool.preset.title() };
                let path = context.arena.alloc(["metadata", section, key].map(PathElement::Field));
                let diagnostic = Diagnostic::new(Violation::Manifest(violation), path);
                diagnostics.push(diagnostic.with_values(Some(sent_value), Some(written_value)));
            }
        }
    }
}

/// If the apply changes no value, reports where `stored` differs from the request: defaults inside atomic values,
/// canonical forms, and empty values that the API server omits.
pub fn check_drift<'a>(analysis: &WriteAnalysis<'a, '_>, stored: Value<'a>, diagnostics: &mut Vec<Diagnostic<'a>>) {
    let context = analysis.context;
    if analysis.changes.is_empty() && analysis.contested_entries.is_empty() && context.tool.subresource.is_empty() {
        let severity = select_severity(context);
        let mut finder = DriftFinder { arena: context.arena, severity, path: Vec::new(), diagnostics: Vec::new() };
        finder.compare_children(context.kind.root, context.in_body.document().value, stored);
        diagnostics.append(&mut finder.diagnostics);
    }
}

/// Only Argo CD compares manifests with stored objects, and it normalizes the built-in kinds other than CRDs.
fn select_severity(context: &ApplyContext<'_, '_>) -> Severity {
    let is_normalized = matches!(context.kind.origin, SchemaSource::Builtin(_)) && !is_crd(context.manifest.value);
    if context.tool.preset != Preset::ArgoCd && context.tool.manager != "argocd-controller" {
        Severity::Plain
    } else if is_normalized {
        Severity::Info
    } else {
        Severity::Warning
    }
}

struct DriftFinder<'a> {
    arena: &'a Arena,
    severity: Severity,
    path: Vec<PathElement<'a>>,
    diagnostics: Vec<Diagnostic<'a>>,
}

impl<'a> DriftFinder<'a> {
    fn compare_children(&mut self, ty: Type<'a>, sent: Value<'a>, stored: Value<'a>) {
        for (element, sent, stored) in
            join(Children::from_value(self.arena, ty, sent), Children::from_value(self.arena, ty, stored))
        {
            let Some(sent) = sent.map(|child| child.value).filter(|value| !value.is_null()) else { continue };
            if self.path.is_empty() && matches!(element, PathElement::Field("status" | "stringData")) {
                continue;
            }
            self.path.push(element);
            self.compare(ty.child(element), sent, stored.map(|child| child.value));
            self.path.pop();
        }
    }

    fn compare(&mut self, ty: Type<'a>, sent: Value<'a>, stored: Option<Value<'a>>) {
        let is_drift = match stored {
            None => is_zero_value(sent),
            Some(stored) if ty.shape(sent).is_leaf() => stored != sent,
            Some(stored) => return self.compare_children(ty, sent, stored),
        };
        if is_drift && self.diagnostics.len() < MAX_DRIFT_DIAGNOSTICS {
            let violation = Violation::Drift(Drift { severity: self.severity });
            let diagnostic = Diagnostic::new(violation, self.arena.alloc_slice_copy(&self.path));
            self.diagnostics.push(diagnostic.with_values(stored, Some(sent)));
        }
    }
}

fn is_zero_value(value: Value<'_>) -> bool {
    matches!(value, Json::Bool(false) | Json::Int(0) | Json::Str("") | Json::List([])) || value == Json::EMPTY_MAP
}
