//! Describes the writer, and reports what other plausible writers would do.

use super::types::{ObjectDiff, Writer, WriterCandidate};
use crate::analysis::{ApplyContext, WriteAnalysis};
use crate::apiserver::ApiServer;
use crate::caveat::Caveats;
use crate::client::{ApplyMode, Client, ManagerSource, Precheck, Preset, WriterId};
use crate::diagnostic::{Code, Finding, FindingKind, Verdict};
use crate::rules::apply::check_write;
use std::collections::HashSet;

pub fn describe_writer(client: &Client<'_>, candidates: &[WriterId<'_>]) -> Writer {
    let is_other =
        |candidate: &&WriterId<'_>| candidate.manager != client.manager && **candidate != client.release.writer;
    let to_candidate = |it: &WriterId<'_>| WriterCandidate { manager: it.manager.to_owned(), preset: it.preset };
    let assumed = client.release.is_writer_assumed();
    Writer {
        manager: client.manager.to_owned(),
        reason: client.release.manager_source.map(|source| explain_manager(client, source)),
        preset: client.preset,
        force: client.force,
        mode: client.apply_mode(),
        assumed,
        description: format!("{}{}", format_client(client), if assumed { " (assumed)" } else { "" }),
        candidates: candidates.iter().filter(is_other).map(to_candidate).collect(),
    }
}

/// Formats the tool, the mode and the field manager, as in "Helm, client-side apply as `helm`".
fn format_client(client: &Client<'_>) -> String {
    let tool = if client.preset == Preset::None { String::new() } else { format!("{}, ", client.preset.title()) };
    let request = client.apply_mode().map_or(if client.is_replace() { "update" } else { "patch" }, ApplyMode::title);
    format!("{tool}{}{request} as {}", if client.force { "forced " } else { "" }, Code(client.manager))
}

fn explain_manager(client: &Client<'_>, source: ManagerSource) -> String {
    let tool = client.preset.title();
    match source {
        ManagerSource::Default if client.apply_mode().is_some() => format!("It is the field manager of {tool}."),
        ManagerSource::Default if client.is_replace() => "It is the field manager of `kubectl replace`.".to_owned(),
        ManagerSource::Default => "It is the field manager of `kubectl patch`.".to_owned(),
        ManagerSource::TrackingMetadata => format!("The live objects show that {tool} deploys them."),
        ManagerSource::OwnedFields => {
            "Of the live appliers, it owns most of the fields that the manifests set.".to_owned()
        }
        ManagerSource::ClientSideEntry => "It last wrote the live objects, without server-side apply.".to_owned(),
        ManagerSource::PreviousRevision => {
            "A previous revision is given, and the live objects name no writer.".to_owned()
        }
        ManagerSource::Fallback => "It is kubectl's default, and the live objects name no writer.".to_owned(),
    }
}

/// Adds to `report` the conflicts and losses that `client` would cause instead of the writer of `context`.
pub fn add_alternative<'a>(context: &ApplyContext<'a, '_>, client: Client<'a>, report: &mut ObjectDiff) {
    if matches!(client.precheck(), Precheck::Skip(_)) {
        return;
    }
    let discarded_caveats = Caveats::discarding();
    let context = &context.with_client(ApiServer { caveats: &discarded_caveats, ..context.server }, client);
    let analysis = WriteAnalysis::new(context);
    let is_loss = |kind| matches!(kind, FindingKind::Deleted | FindingKind::Reset);
    let is_conflict = |kind| matches!(kind, FindingKind::Conflict | FindingKind::Spelling);
    let relevant = report.findings.iter().filter(|finding| is_loss(finding.kind) || is_conflict(finding.kind));
    let reported: HashSet<_> = relevant.map(|finding| (finding.path.as_str(), is_loss(finding.kind))).collect();

    let writer = match client.is_client_side() && client.preset == Preset::Kubectl {
        true => "`kubectl apply` without `--server-side`".to_owned(),
        false => format_client(&client),
    };
    let findings: Vec<_> = (check_write(&analysis).iter())
        .filter(|diagnostic| diagnostic.code.is_conflict() || diagnostic.code.is_loss())
        .map(|it| Finding::new(analysis.message_context(), it, context.has_inferred_type(it.path)))
        .filter(|finding| !reported.contains(&(finding.path.as_str(), is_loss(finding.kind))))
        .map(|it| Finding {
            message: format!("With {writer}: {}", it.message),
            writer: Some(client.manager.to_owned()),
            ..it
        })
        .collect();
    if findings.is_empty() {
        return;
    }
    let (verdict, outcome) = match findings.iter().any(|finding| is_conflict(finding.kind)) {
        true => (Verdict::Conflict, "is rejected for a conflict"),
        false => (Verdict::Delete, "deletes or resets other values"),
    };
    report.summary += &format!(" With {writer}, which is as plausible, it {outcome}.");
    let index = if verdict > report.verdict { 0 } else { report.findings.len() };
    let shifted = report.fixes.iter_mut().flat_map(|fix| &mut fix.findings).filter(|it| **it as usize >= index);
    shifted.for_each(|finding_index| *finding_index += findings.len() as u32);
    report.findings.splice(index..index, findings);
    report.verdict = report.verdict.max(verdict);
}
