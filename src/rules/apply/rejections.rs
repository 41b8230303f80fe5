//! Reports why the API server rejects or ignores a write, other than for a conflict.

use super::field_errors::describe_field_errors;
use crate::analysis::{ApplyContext, WriteAnalysis};
use crate::apiserver::{StatusError, WriteResult};
use crate::client::Preset;
use crate::diagnostic::violation::{
    EntryProblem, EntryViolation, FieldSample, ManifestViolation, Rejection, Violation,
};
use crate::diagnostic::{Diagnostic, RuleCode, Severity};
use crate::fieldpath::{FieldSet, PathElement};
use crate::managed_fields::{StaleVersion, check_entry_version};
use crate::rules::manifest;
use crate::scheme::Subresource;
use crate::typed;
use crate::value::Value;

/// Runs the manifest rules on `manifest` if the write is an apply. A patch or an update is checked by its result.
pub fn check_manifest<'a>(context: &ApplyContext<'a, '_>, manifest: Value<'a>) -> Vec<Diagnostic<'a>> {
    if context.tool.apply_mode().is_none() || manifest.field("kind").text() != context.kind.name {
        return Vec::new();
    }
    let mut diagnostics = manifest::check_object(context.arena, context.kind, manifest, context.tool.subresource);
    let (endpoint, live) =
        (context.server.endpoint(context.kind, context.tool.subresource), context.live.map(|live| live.values));
    diagnostics.extend(manifest::check_release_support(endpoint, manifest, live.unwrap_or_default()));
    for diagnostic in &mut diagnostics {
        diagnostic.after = context.find_sent_value(diagnostic.path);
    }
    diagnostics
}

/// Reports each live entry whose `apiVersion` the API server cannot use, and returns the indexes of those whose
/// fields lose their owner for good.
pub fn check_entry_versions<'a>(analysis: &WriteAnalysis<'a, '_>, diagnostics: &mut Vec<Diagnostic<'a>>) -> Vec<u32> {
    let context = analysis.context;
    let Some(live) = &context.live else { return Vec::new() };
    let (endpoint, mut stale_managers) = (context.server.endpoint(context.kind, ""), Vec::new());
    for (index, &entry) in (0..).zip(live.entries) {
        let Some(version) = check_entry_version(endpoint, live, &entry) else { continue };
        let rejects_write = version.fails_apply() && context.tool.is_server_side() && analysis.result.forced.is_err();
        let problem = EntryProblem::StaleVersion { version, entry, rejects_write };
        let violation = Violation::Entry(EntryViolation { problem, fields: FieldSample::default() });
        let path = [PathElement::Field("metadata"), PathElement::Field("managedFields"), PathElement::Index(index)];
        diagnostics.push(Diagnostic::new(violation, context.arena.alloc(path)).with_owners(vec![index]));
        stale_managers.extend((!matches!(version, StaleVersion::OtherGroup)).then_some(index));
    }
    stale_managers
}

/// Reports each cause of `error`, unless it is a decoding error that `diagnostics` already explains.
pub fn check_status_error<'a>(
    analysis: &WriteAnalysis<'a, '_>,
    error: &StatusError<'a>,
    diagnostics: &mut Vec<Diagnostic<'a>>,
) {
    let explains_error = |diagnostic: &Diagnostic<'_>| match error.code {
        400 | 500 => diagnostic.severity == Severity::Error,
        // kubectl's strict field validation rejects a patch for its unknown fields.
        422 if analysis.context.tool.preset == Preset::Kubectl && analysis.context.tool.is_client_side() => {
            matches!(diagnostic.code, RuleCode::UnknownField | RuleCode::MisplacedField)
                && diagnostic.severity == Severity::Error
        }
        404 => diagnostic.code == RuleCode::UnknownKind,
        _ => false,
    };
    if diagnostics.iter().any(explains_error) {
        return;
    }
    if error.causes.is_empty() {
        let rejection = Rejection::Request { message: error.message.clone() };
        diagnostics.push(Diagnostic::new(Violation::Rejection(rejection), &[]));
    }
    diagnostics.extend(describe_field_errors(analysis, error));
}

/// Reports the changes in a write to a subresource that are outside that subresource.
pub fn check_subresource_scope<'a>(
    context: &ApplyContext<'a, '_>,
    written: &WriteResult<'a>,
    diagnostics: &mut Vec<Diagnostic<'a>>,
) {
    let (arena, root, subresource) = (context.arena, context.kind.root, context.tool.subresource);
    let Some(live) = context.live.filter(|_| !Subresource::from_name(subresource).writes_spec()) else { return };
    let requested = typed::compare(arena, root, live.values, written.merged).written(arena);
    let stored = typed::compare(arena, root, live.values, written.live.values).written(arena);
    let ignored =
        requested.difference(arena, stored).recursive_difference(arena, FieldSet::from_field(arena, "status"));
    ignored.outermost_members(arena).for_each(&mut |path| {
        let violation = Violation::Manifest(ManifestViolation::IgnoredBySubresource { subresource });
        let diagnostic = Diagnostic::new(violation, arena.alloc_slice_copy(path));
        diagnostics.push(diagnostic.with_values(context.find_live_value(path), context.find_sent_value(path)));
    });
}
