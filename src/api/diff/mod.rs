//! What a write would do, for people.

mod dry_run;
mod object;
mod object_summary;
mod redacted;
mod release;
mod summary;
mod types;
mod unknown;
mod writer;

pub use summary::format_verdict_counts;
pub use types::*;

use crate::analysis::{DiffFiles, DiffOptions, Inputs};
use crate::diagnostic::Verdict;
use crate::document::{to_optional_text, to_text};
use crate::error::{Input, Result};
use crate::input;
use crate::object_set::{ObjectRef, SourceFile, disambiguate_labels, sum_file_sizes};
use crate::plan::ReleasePlan;
use crate::schema::Schemas;
use serde::Serialize;

/// What sending each manifest of `desired` would do to its object in `live`, worst first, with simulated fixes.
///
/// Objects are paired by API group, kind, namespace and name, and a manifest with no live object is a create. CRDs on
/// either side supply schemas. Only text that cannot be parsed is an error: an object that cannot be used gets
/// [`Verdict::Error`].
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn diff(schemas: &Schemas, live: impl Serialize, desired: impl Serialize, options: &DiffOptions) -> Result<Diff> {
    let (live, desired) = (to_optional_text(live, Input::Live)?, to_text(desired, Input::Desired)?);
    let (live, desired) = (live.map(SourceFile::unnamed), SourceFile::unnamed(desired));
    diff_files(schemas, DiffFiles { live: live.as_slice(), desired: &[desired], previous: None }, options)
}

/// As [`diff`], for sets of files. A named file that cannot be parsed goes to [`Diff::errors`].
pub fn diff_files(schemas: &Schemas, files: DiffFiles<'_>, options: &DiffOptions) -> Result<Diff> {
    let size = sum_file_sizes(files.live) + sum_file_sizes(files.desired);
    let arena = &input::create_arena(size * 2);
    let inputs = Inputs::read(arena, schemas, files, options)?;
    let mut scratch = input::create_arena(size * 4 / inputs.live.len().max(inputs.desired.len()).max(1));
    let plan = ReleasePlan::new(arena, inputs.to_plan_input(), |manifest| inputs.pair(manifest));
    let report = |index| {
        scratch.reset();
        object::report(&scratch, &inputs, &plan, index)
    };
    let mut objects: Vec<_> = (0..inputs.desired.len()).map(report).collect();
    let pruning = plan.find_pruned_objects(inputs.to_plan_input());
    objects.extend(pruning.objects.iter().map(|pruned| release::report_pruned_object(arena, &inputs, &plan, pruned)));
    let (writer, aborted) =
        (release::find_main_writer(&objects), release::report_abort(&plan, &pruning.objects, &objects));
    objects.extend(inputs.desired.skipped_files.iter().map(|name| report_skipped_file(name)));
    disambiguate_labels(objects.iter_mut().map(|report| &mut report.object));
    let errors: Vec<_> = inputs.errors().cloned().collect();
    let verdicts = objects.iter().map(|object| object.verdict).chain(errors.first().map(|_| Verdict::Error));
    let notes = release::list_headline_notes(writer.as_ref(), aborted.as_ref(), pruning.unlisted_count);
    let summary = notes.iter().fold(summary::summarize_objects(&objects), |summary, note| summary + " " + note);
    Ok(Diff { verdict: verdicts.max().unwrap_or_default(), summary, notes, objects, writer, aborted, errors })
}

fn report_skipped_file(name: &str) -> ObjectDiff {
    ObjectDiff {
        object: ObjectRef { label: name.to_owned(), ..ObjectRef::default() },
        verdict: Verdict::Skipped,
        summary: "This file holds no Kubernetes object.".to_owned(),
        file: Some(name.to_owned()),
        ..ObjectDiff::default()
    }
}
