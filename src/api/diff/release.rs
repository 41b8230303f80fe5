//! Reports what concerns the release as a whole: pruned objects, an aborted deploy, and the headline.

use super::types::{AbortedRelease, ObjectDiff, Writer};
use super::writer::describe_writer;
use crate::analysis::Inputs;
use crate::apiserver::LiveObject;
use crate::client::{Client, DeployStep, Precheck, Preset, PrunePolicy, ReleaseObject};
use crate::diagnostic::violation::{DeployViolation, Violation};
use crate::diagnostic::{Diagnostic, Finding, MessageContext, Verdict, format_count};
use crate::object_set::{Document, ObjectRef};
use crate::plan::{PrunedObject, ReleasePlan, StepOutcome, find_abort};
use crate::registry::find_dependents;
use crate::value::Arena;
use itertools::Itertools;

pub fn report_pruned_object(
    arena: &Arena,
    inputs: &Inputs<'_>,
    plan: &ReleasePlan<'_>,
    pruned: &PrunedObject<'_>,
) -> ObjectDiff {
    let PrunedObject { object, live_index, policy } = *pruned;
    let live = live_index.map(|index| inputs.live.get(index));
    let violation = DeployViolation::Pruned {
        tool: plan.release.writer.preset.title(),
        policy,
        is_live_known: live.is_some(),
        dependents: find_dependents(object),
    };
    let mut diagnostic = Diagnostic::new(Violation::Deploy(violation), &[]);
    diagnostic.location.live = live.and_then(Document::range);
    let finding = Finding::new(MessageContext::without_write(arena, &[]), &diagnostic, false);
    let entries = LiveObject::decode(arena, inputs.catalog, object).map_or(&[][..], |live| live.entries);
    let client = Client::new(&plan.release, ReleaseObject { live: object, ..ReleaseObject::default() });
    ObjectDiff {
        object: ObjectRef::from_object(object),
        verdict: if policy.is_deletion() { Verdict::Prune } else { Verdict::Skipped },
        summary: finding.message.clone(),
        live_file: live.and_then(Document::file_name),
        live_index: live_index.map(|index| index as u32),
        live_range: finding.live_range,
        writer: Some(describe_writer(&client, &plan.writers)),
        managers: entries.iter().map(|entry| entry.manager()).collect(),
        findings: if matches!(policy, PrunePolicy::Protected(_) | PrunePolicy::Disabled) {
            Vec::new()
        } else {
            vec![finding]
        },
        ..ObjectDiff::default()
    }
}

/// `reports` has the report of each manifest of `plan`, followed by that of each of `pruned`.
pub fn report_abort(
    plan: &ReleasePlan<'_>,
    pruned: &[PrunedObject<'_>],
    reports: &[ObjectDiff],
) -> Option<AbortedRelease> {
    let manifest_count = plan.pairings.len();
    let to_outcome = |(index, report): (usize, &ObjectDiff)| {
        // A conflict of an alternative writer has no status code, and does not stop this one.
        let has_failed = report.verdict == Verdict::Refused || report.code.is_some();
        let step = match index.checked_sub(manifest_count) {
            Some(pruned_index) => DeployStep::Prune(pruned[pruned_index].object),
            None => {
                let client = plan.create_client(index);
                let is_rejected = has_failed && matches!(client.precheck(), Precheck::Reject(_));
                (if is_rejected { DeployStep::Precheck } else { DeployStep::Write })(client.object.manifest)
            }
        };
        StepOutcome { index, step, has_failed }
    };
    reports.iter().find(|report| matches!(report.verdict, Verdict::Refused | Verdict::Conflict))?;
    let steps: Vec<_> =
        reports.iter().enumerate().filter(|(_, it)| it.verdict > Verdict::Unchanged).map(to_outcome).collect();
    let abort = find_abort(&plan.release, &steps)?;
    let consequence = match abort.blocked.len() {
        0 => String::new(),
        count => format!(", and does not get to {}", format_count(count, "other object")),
    };
    let (tool, cause) = (plan.release.writer.preset.title(), &reports[abort.cause].object.label);
    Some(AbortedRelease {
        cause: abort.cause as u32,
        blocked: abort.blocked.into_iter().map(|index| index as u32).collect(),
        message: format!("The deploy is aborted: {tool} fails on {cause}{consequence}."),
    })
}

/// Returns the writer of most objects.
pub fn find_main_writer(reports: &[ObjectDiff]) -> Option<Writer> {
    let writers = || reports.iter().filter_map(|report| report.writer.as_ref());
    let counts = writers().counts_by(|writer| (writer.mode, writer.force));
    writers().rev().max_by_key(|writer| counts[&(writer.mode, writer.force)]).cloned()
}

/// Returns the sentences of the headline that follow the count of verdicts.
pub fn list_headline_notes(
    writer: Option<&Writer>,
    aborted: Option<&AbortedRelease>,
    unlisted_count: usize,
) -> Vec<String> {
    let is_plain_request = |writer: &&Writer| writer.preset == Preset::None && !writer.assumed;
    let writer = writer.filter(|it| !is_plain_request(it)).map(|writer| format!("Writer: {}.", writer.description));
    let unlisted = (unlisted_count > 0).then(|| {
        format!(
            "The release has {} with no manifest here: if these are all of its manifests, set `--prune`.",
            format_count(unlisted_count, "more object")
        )
    });
    [aborted.map(|aborted| aborted.message.clone()), writer, unlisted].into_iter().flatten().collect()
}
