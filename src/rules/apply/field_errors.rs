//! Attributes each field error of a rejected write to its cause: the manifest, or the merge with the live object.

use crate::analysis::value_edits::{ValueSource, copy_paths};
use crate::analysis::{ApplyContext, Locator, WriteAnalysis};
use crate::apiserver::{ApiServer, StatusError};
use crate::caveat::Caveats;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::violation::{Rejection, Violation};
use crate::fieldpath::{FieldSet, Path, PathElement};
use crate::typed;
use crate::validation::FieldError;
use crate::value::{Json, Value};

/// Returns at least one diagnostic for each cause of `status`.
pub fn describe_field_errors<'a>(analysis: &WriteAnalysis<'a, '_>, status: &StatusError<'a>) -> Vec<Diagnostic<'a>> {
    let context = analysis.context;
    let in_result = Locator::from_value(context.arena, context.kind.root, status.object);
    let attribution = Attribution { analysis, context, in_result };
    let is_merge = context.live.is_some() && context.tool.apply_mode().is_some();
    let omissions = is_merge.then(|| attribution.simulate_without_omissions(status)).flatten();
    let mut diagnostics = Vec::new();
    for error in &status.causes {
        let path = error.paths.first().copied().unwrap_or_default();
        if let Some(diagnostic) = is_merge.then(|| attribution.find_merge_cause(error, path)).flatten() {
            diagnostics.push(diagnostic);
        } else if let Some(omitted) = omissions.as_ref().and_then(|omissions| omissions.find_causes(error)) {
            let describe = |path| attribution.create_diagnostic(Rejection::OmittedField(error.clone()), path);
            diagnostics.extend(omitted.into_iter().map(describe));
        } else {
            diagnostics.push(attribution.create_diagnostic(Rejection::InvalidField(error.clone()), path));
        }
    }
    diagnostics
}

struct Attribution<'r, 'a, 'c> {
    analysis: &'r WriteAnalysis<'a, 'c>,
    context: &'r ApplyContext<'a, 'c>,
    /// The rejected object.
    in_result: Locator<'a>,
}

/// The live fields that a manifest omits and its apply changes, and the errors that remain if it sets them.
struct Omissions<'a> {
    paths: Vec<Path<'a>>,
    remaining_error_paths: FieldSet<'a>,
}

impl<'a> Attribution<'_, 'a, '_> {
    fn create_diagnostic(&self, rejection: Rejection<'a>, path: Path<'a>) -> Diagnostic<'a> {
        let diagnostic = Diagnostic::new(Violation::Rejection(rejection), path);
        match path {
            [] => diagnostic,
            _ => diagnostic.with_values(self.context.find_live_value(path), self.in_result.find_value(path)),
        }
    }

    /// Returns a diagnostic if live state that the manifest does not mention causes `error`, which is at `path`.
    fn find_merge_cause(&self, error: &FieldError<'a>, path: Path<'a>) -> Option<Diagnostic<'a>> {
        if let [PathElement::Field("status"), PathElement::Field("storedVersions"), _] = path {
            let version = self.context.find_live_value(path)?.as_str()?;
            return Some(self.create_diagnostic(Rejection::StoredVersion { version }, path));
        }
        if self.context.find_sent_value(path).is_some_and(is_empty_container)
            && self.in_result.find_value(path).is_some_and(Json::is_null)
        {
            return Some(self.create_diagnostic(Rejection::PrunedToNull(error.clone()), path));
        }
        let path = error.paths.iter().find_map(|path| self.find_retained_ancestor(path))?;
        let diagnostic = self.create_diagnostic(Rejection::RetainedField(error.clone()), path);
        Some(diagnostic.with_owners(self.find_other_owners(path)))
    }

    /// Returns the shortest prefix of `path` that the manifest omits, if the merge retains it: either with the live value
    /// at `path`, or as a remnant that other managers own.
    fn find_retained_ancestor(&self, path: Path<'a>) -> Option<Path<'a>> {
        let omitted = (1..=path.len()).map(|length| &path[..length]).find(|prefix| !self.context.is_sent(prefix))?;
        let live_value = self.context.find_live_value(path);
        let has_live_value = live_value.is_some() && self.in_result.find_value(path) == live_value;
        let is_remnant = || {
            omitted.len() < path.len()
                && self.in_result.find(omitted).is_some()
                && !self.find_other_owners(omitted).is_empty()
        };
        (has_live_value || is_remnant()).then_some(omitted)
    }

    fn find_other_owners(&self, path: Path<'a>) -> Vec<u32> {
        self.analysis.exclude_writer(&self.analysis.live_owners().collect_subtree_owners(path))
    }

    /// Repeats the write with the live values of the omitted fields that overlap an error. Returns `None` without any.
    fn simulate_without_omissions(&self, status: &StatusError<'a>) -> Option<Omissions<'a>> {
        let ApplyContext { arena, kind, manifest, .. } = *self.context;
        let live = self.context.live.as_ref().filter(|_| status.code == 422 && status.object.is_map())?;
        let comparison = typed::compare(arena, kind.root, live.values, status.object);
        let (error_paths, mut paths) = (collect_error_paths(self.context, &status.causes), Vec::new());
        comparison.removed.union(arena, comparison.modified).outermost_members(arena).for_each(&mut |path| {
            let is_owned = || !self.analysis.live_owners().collect_subtree_owners(path).is_empty();
            if error_paths.overlaps(path) && self.context.find_sent_value(path).is_none() && is_owned() {
                paths.push(&*arena.alloc_slice_copy(path));
            }
        });
        if paths.is_empty() {
            return None;
        }
        let (set, source) =
            (FieldSet::from_paths(arena, &paths, |&path| path), ValueSource::new(&self.context.in_live));
        let restored = copy_paths(arena, kind.root, manifest.value, set, source);
        let server = ApiServer { caveats: &Caveats::discarding(), ..self.context.server };
        let remaining_errors = self.context.tool.send(&server, Some(live), restored).forced.err().map(|it| it.causes);
        let remaining_error_paths = collect_error_paths(self.context, &remaining_errors.unwrap_or_default());
        Some(Omissions { paths, remaining_error_paths })
    }
}

impl<'a> Omissions<'a> {
    /// Returns the omitted paths that cause `error`, or `None` if setting them does not resolve it.
    fn find_causes(&self, error: &FieldError<'a>) -> Option<Vec<Path<'a>>> {
        let overlaps = |path: &Path<'a>| error.paths.iter().any(|it| it.starts_with(path) || path.starts_with(it));
        let causes: Vec<_> = self.paths.iter().copied().filter(overlaps).collect();
        (!causes.is_empty() && !self.remaining_error_paths.contains(error.paths.first()?)).then_some(causes)
    }
}

fn collect_error_paths<'a>(context: &ApplyContext<'a, '_>, errors: &[FieldError<'a>]) -> FieldSet<'a> {
    let paths: Vec<_> = errors.iter().flat_map(|error| &error.paths).copied().collect();
    FieldSet::from_paths(context.arena, &paths, |&path| path)
}

fn is_empty_container(value: Value<'_>) -> bool {
    (value.is_map() || value.is_list()) && value.entries().is_empty() && value.items().is_empty()
}
