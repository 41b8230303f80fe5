//! The report on one manifest.

use super::object_summary::ObjectSummary;
use super::redacted::RedactedObject;
use super::types::{ObjectDiff, Preview};
use super::writer::{add_alternative, describe_writer};
use super::{dry_run, unknown};
use crate::analysis::{ApplyContext, Inputs, WriteAnalysis, compute_transfers};
use crate::caveat::{Caveat, Caveats};
use crate::client::Precheck;
use crate::diagnostic::{Finding, Verdict};
use crate::error::{Input, Result};
use crate::fix::find_fixes;
use crate::object_set::{Document, ObjectRef, is_kustomize_config};
use crate::plan::ReleasePlan;
use crate::rules::apply::check_write;
use crate::syntax::to_yaml;
use crate::value::{Arena, Json, Value};

/// Works in `arena`, of which the report keeps nothing.
pub fn report<'a>(arena: &'a Arena, inputs: &'a Inputs<'a>, plan: &'a ReleasePlan<'a>, index: usize) -> ObjectDiff {
    let manifest = inputs.desired.get(index);
    let mut report = ObjectDiff {
        object: ObjectRef::from_object(manifest.node.value),
        verdict: Verdict::Skipped,
        file: manifest.file_name(),
        desired_range: manifest.range(),
        ..ObjectDiff::default()
    };
    if is_kustomize_config(manifest.node.value) {
        report.summary = "This is for Kustomize, and is never sent to a cluster.".to_owned();
        return report;
    }
    if plan.is_settings_only(index) {
        report.summary = "This object supplies the settings of the deploy, and is not part of it.".to_owned();
        return report;
    }
    let result = plan.pairings[index].clone().and_then(|pairing| {
        let live = pairing.live_index().map(|index| inputs.live.get(index));
        report.object = ObjectRef::from_object(live.unwrap_or(manifest).node.value);
        report.live_index = pairing.live_index().map(|index| index as u32);
        (report.live_file, report.live_range) = (live.and_then(Document::file_name), live.and_then(Document::range));
        let is_redacted = inputs.live.snapshot.as_ref().is_some_and(|snapshot| snapshot.is_redacted);
        let redacted =
            live.filter(|_| is_redacted).and_then(|live| RedactedObject::new(arena, live, manifest.node.value));
        fill_report(arena, inputs, plan, index, redacted.as_ref().map(|it| it.live).or(live), &mut report)?;
        unknown::mark_unknown(inputs, pairing, manifest, &mut report);
        if let Some(redacted) = redacted {
            unknown::mark_redacted(redacted.assumed_value_count, &mut report);
        }
        Ok(())
    });
    if let Err(error) = result {
        (report.verdict, report.summary) = (Verdict::Error, format!("Cannot be used: {error}."));
        let live_index = report.live_index.filter(|_| error.input == Some(Input::Live));
        report.error = Some(live_index.map_or(manifest, |index| inputs.live.get(index as usize)).locate_error(error));
    }
    report
}

fn fill_report<'a>(
    arena: &'a Arena,
    inputs: &'a Inputs<'a>,
    plan: &'a ReleasePlan<'a>,
    index: usize,
    live: Option<Document<'a>>,
    report: &mut ObjectDiff,
) -> Result<()> {
    let (options, caveats) = (inputs.options, Caveats::default());
    let context =
        &ApplyContext::new(arena, inputs, &caveats, live, inputs.desired.get(index), plan.create_client(index))?;
    let (tool, live) = (context.tool, context.live.as_ref());
    report.writer = Some(describe_writer(&tool, &plan.writers));
    report.partial = context.partial;
    if let Precheck::Skip(reason) = tool.precheck() {
        report.summary = reason.to_owned();
        return Ok(());
    }
    if live.is_some_and(|live| live.entries.is_empty()) && inputs.live.snapshot.is_none() {
        caveats.add(Caveat::no_managed_fields());
    }
    tool.list_caveats().into_iter().for_each(|caveat| caveats.add(caveat));

    let analysis = &WriteAnalysis::new(context);
    let (result, mut diagnostics) = (&analysis.result, check_write(analysis));
    report.verdict = dry_run::adjust_verdict(analysis.compute_verdict(), &diagnostics);
    if let Ok(written) = &result.forced {
        caveats.add(Caveat::admission());
        report.transfers = compute_transfers(analysis);
        report.preview = options.preview.then(|| create_preview(context, written.live.values));
        let includes_stored = options.stored && report.verdict < Verdict::Conflict;
        report.stored = includes_stored.then(|| to_yaml(written.live.encode(arena)));
    }
    report.code = if result.conflicts.is_empty() { result.forced.as_ref().err().map(|it| it.code) } else { Some(409) };
    report.caveats = caveats.take();
    if options.fixes != Some(false) && inputs.find_missing_prerequisite(context.kind, context.manifest.value).is_none()
    {
        report.fixes = find_fixes(analysis, &mut diagnostics);
    }
    report.managers = analysis.managers.entries().iter().map(|entry| entry.manager()).collect();
    report.summary = ObjectSummary { analysis, diagnostics: &diagnostics }.format(report.verdict);
    report.findings = (diagnostics.iter())
        .map(|it| Finding::new(analysis.message_context(), it, context.has_inferred_type(it.path)))
        .collect();
    for client in plan.list_alternatives(arena, index) {
        add_alternative(context, client, report);
    }
    unknown::mark_uncertain(context, report);
    if let Some(response) = analysis.dry_run_response() {
        dry_run::apply_response(response, report);
    }
    Ok(())
}

/// The two sides of a diff view. Redacted values are all equal, so a Secret's changed key gets its own marker.
fn create_preview<'a>(context: &ApplyContext<'a, '_>, stored: Value<'a>) -> Preview {
    let (arena, live) = (context.arena, context.live.map(|live| live.values));
    let mut after = context.formatter.redact_value(&[], stored);
    if let Some(live) = live.filter(|_| context.formatter.is_redacting()) {
        let data = after.field("data").edit_entries(arena, &mut |key, hidden| {
            let differs = live.field("data").get(key).is_some_and(|old| old != stored.field("data").field(key));
            Some(if differs { &Json::Str("(hidden, changed)") } else { hidden })
        });
        after = after.with_at(arena, "data", data);
    }
    Preview {
        before: live.map(|live| to_yaml(context.formatter.redact_value(&[], live))).unwrap_or_default(),
        after: to_yaml(after),
    }
}
