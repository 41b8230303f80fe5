//! Runs a fix candidate on the simulated API server, and keeps it only if it resolves one of its targets.

use super::planner::FixCandidate;
use super::shell::CommandStyle;
use crate::analysis::{
    ApplyContext, Change, Effect, Locator, WriteAnalysis, collect_changed_paths, compute_changes, compute_verdict,
};
use crate::apiserver::{ApiServer, LiveObject, WriteResult};
use crate::caveat::Caveats;
use crate::diagnostic::violation::Violation;
use crate::diagnostic::{
    Diagnostic, Fix, FixKind, RuleCode, Severity, TextEdit, Verdict, explain_schema_losses, format_count, format_list,
};
use crate::fieldpath::{FieldSet, print_path};
use crate::managed_fields::check_entry_version;
use crate::registry::to_secret_alias_path;
use crate::rules::apply::check_manifest;
use crate::syntax::to_yaml;
use crate::value::{Value, to_json};
use std::cell::LazyCell;

/// The outcome of a candidate.
struct FixSimulation<'s, 'a, 'c> {
    context: &'s ApplyContext<'a, 'c>,
    /// The live object after the candidate's command.
    prepared_live: Option<&'s LiveObject<'a>>,
    manifest: Value<'a>,
    remaining_conflicts: FieldSet<'a>,
    /// The result of the apply, forced if conflicts remain.
    stored: Option<&'s WriteResult<'a>>,
    /// The changes from the current live object to `stored`.
    changes: &'s [Change<'a>],
}

pub fn simulate_fix<'a>(
    analysis: &WriteAnalysis<'a, '_>,
    diagnostics: &[Diagnostic<'a>],
    candidate: &FixCandidate<'a>,
) -> Option<Fix> {
    let (context, original, ignored_caveats) = (analysis.context, &analysis.result, Caveats::discarding());
    let (arena, options, live) = (context.arena, context.inputs.options, context.live.as_ref());
    let cached_merge = original.forced.as_ref().ok().and_then(|written| written.overlay);
    let server = ApiServer { caveats: &ignored_caveats, cached_merge, ..context.server };
    let manifest = candidate.edit.as_ref().map_or(context.manifest.value, |edit| edit.manifest);
    let prepared = match candidate.command {
        Some(command) => Some(command.run(&server, live?).ok()?),
        None => None,
    };
    let prepared_live = prepared.as_ref().map(|written| &written.live).or(live);
    let tool = candidate.tool.with_manifest(manifest);
    let is_plain_force = candidate.kind == FixKind::Force && candidate.edit.is_none();
    let result = (!is_plain_force).then(|| tool.send(&server, prepared_live, manifest));
    let forced = &result.as_ref().unwrap_or(original).forced;
    // The correction of one schema error may leave others in the manifest. No other fix may end in a rejection.
    let corrects_manifest = candidate.targets.iter().any(|&index| {
        let diagnostic = &diagnostics[index as usize];
        diagnostic.severity == Severity::Error && matches!(diagnostic.violation, Violation::Manifest(_))
    });
    let is_recreated = result.as_ref().is_some_and(|result| result.recreation.is_some());
    if (forced.is_err() && !corrects_manifest) || is_recreated {
        return None;
    }
    let conflicts: Vec<_> = result.iter().flat_map(|result| &result.conflicts).map(|entry| entry.fields).collect();
    let compute_changes_to = |written: Option<&WriteResult<'a>>| {
        live.zip(written).map(|(live, written)| compute_changes(arena, live, written)).unwrap_or_default()
    };
    let (remaining_conflicts, stored) = (FieldSet::union_of(arena, &conflicts), forced.as_ref().ok());
    let new_changes = result.is_some().then(|| compute_changes_to(stored));
    let changes = new_changes.as_deref().unwrap_or(&analysis.changes);
    let simulation = FixSimulation { context, prepared_live, manifest, remaining_conflicts, stored, changes };
    let findings = simulation.find_resolved_diagnostics(diagnostics, candidate)?;

    if candidate.edit.is_some() && loses_targets_client_side(context, &server, diagnostics, candidate, changes) {
        return None;
    }

    // A value that the command deletes is lost for a time, even if the apply restores it.
    let mut losses: Vec<_> = changes.iter().copied().filter(Change::is_loss).collect();
    if prepared.is_some() {
        let listed_paths = collect_changed_paths(arena, &losses);
        let command_changes = compute_changes_to(prepared.as_ref());
        losses.extend(command_changes.iter().filter(|it| it.is_loss() && !listed_paths.contains(it.path)));
    }
    let verdict = compute_verdict(live, !remaining_conflicts.is_empty(), forced, changes);
    let style = CommandStyle {
        shell: options.shell.unwrap_or_default(),
        context: options.context.as_deref().unwrap_or_default(),
    };
    let has_no_text = candidate.edit.is_some() && context.manifest.spans.is_none();
    let to_text_edit = |(span, text)| TextEdit { range: context.manifest_document.to_range(span), text, file: None };
    let outcome = format_outcome(verdict, remaining_conflicts, &losses);
    let expiry =
        if prepared.is_some() { " The command fails once the object changes; run `diff` again then." } else { "" };
    Some(Fix {
        kind: candidate.kind,
        title: candidate.title.clone(),
        detail: format!("{} {outcome}{expiry}", candidate.detail),
        findings,
        commands: candidate.command.iter().zip(live).map(|(command, live)| command.format(live, style)).collect(),
        edits: candidate.edit.iter().flat_map(|edit| edit.span_edits.clone()).map(to_text_edit).collect(),
        manifest: (has_no_text && !context.formatter.is_redacting()).then(|| to_json(manifest)),
        force: candidate.tool.force && !context.tool.force,
        manager: (candidate.tool.manager != context.tool.manager).then(|| candidate.tool.manager.to_owned()),
        server_side: (candidate.tool.mode != context.tool.mode).then_some(true),
        take_ownership: (candidate.tool.take_ownership != context.tool.take_ownership).then_some(true),
        deletes: losses.iter().flat_map(|change| change.format_losses(arena, context.formatter)).collect(),
        verdict,
        live: prepared.as_ref().filter(|_| options.stored).map(|it| to_yaml(it.live.encode(arena))),
    })
}

/// Returns true if the edit of `candidate` loses a value that it is meant to leave to another manager, in the apply
/// with `changes` or in a plain `kubectl apply` that the user may still be running.
fn loses_targets_client_side<'a>(
    context: &ApplyContext<'a, '_>,
    server: &ApiServer<'a, '_>,
    diagnostics: &[Diagnostic<'a>],
    candidate: &FixCandidate<'a>,
    changes: &[Change<'a>],
) -> bool {
    let arena = context.arena;
    let (Some(live), Some(edit)) = (&context.live, &candidate.edit) else { return false };
    let changes = match context.tool.find_client_side_alternative(arena) {
        Some(client) => {
            let result = client.send(server, Some(live), edit.manifest).forced;
            &result.map(|written| compute_changes(arena, live, &written)).unwrap_or_default()
        }
        None if context.tool.is_client_side() => changes,
        None => return false,
    };
    let lost_paths = FieldSet::from_paths(arena, changes, |change| if change.is_loss() { change.path } else { &[] });
    let mut targets = candidate.targets.iter().map(|&index| &diagnostics[index as usize]);
    targets.any(|it| (it.code.is_conflict() || it.code == RuleCode::Taken) && lost_paths.overlaps(it.path))
}

impl<'a> FixSimulation<'_, 'a, '_> {
    /// Returns the indexes of the diagnostics that no longer apply, or `None` if none is a target of `candidate`.
    fn find_resolved_diagnostics(
        &self,
        diagnostics: &[Diagnostic<'a>],
        candidate: &FixCandidate<'a>,
    ) -> Option<Vec<u32>> {
        let Self { context, manifest, remaining_conflicts, stored, .. } = *self;
        let (arena, endpoint) = (context.arena, context.server.endpoint(context.kind, ""));
        let in_stored = stored.map(|it| Locator::from_value(arena, context.kind.root, it.live.values));
        let changed_paths = collect_changed_paths(arena, self.changes);
        let keeps_live_value = |path| {
            stored.is_some()
                && !changed_paths.overlaps(path)
                && !(context.has_string_data && changed_paths.overlaps(&to_secret_alias_path(path)))
        };
        let lost_paths =
            LazyCell::new(|| FieldSet::from_paths(arena, self.changes, |it| if it.is_loss() { it.path } else { &[] }));
        let promises_live_values = matches!(
            candidate.kind,
            FixKind::Drop | FixKind::SendStored | FixKind::Move | FixKind::HandOver | FixKind::ServerSide
        );
        let remaining_violations = LazyCell::new(|| {
            let code = candidate.targets.first().map(|&index| diagnostics[index as usize].code);
            let violations = check_manifest(context, manifest);
            FieldSet::from_paths(arena, &violations, |it| if Some(it.code) == code { it.path } else { &[] })
        });
        let has_stale_entries = LazyCell::new(|| {
            let is_stale = |live, entry| check_entry_version(endpoint, live, entry).is_some();
            self.prepared_live.is_none_or(|live| live.entries.iter().any(|entry| is_stale(live, entry)))
        });
        let mut is_target = vec![false; diagnostics.len()];
        candidate.targets.iter().for_each(|&index| is_target[index as usize] = true);
        let is_resolved = |diagnostic: &Diagnostic<'a>, is_target: bool| match (diagnostic.code, diagnostic.path) {
            (_, path) if diagnostic.needs_removal() => {
                in_stored.as_ref().is_some_and(|stored| context.find_with_alias(stored, path).is_none())
            }
            (code, path) if code.is_conflict() => match stored {
                _ if remaining_conflicts.contains(path) => false,
                None => is_target,
                Some(_) => !promises_live_values || keeps_live_value(path),
            },
            (code, path) if code.is_loss() => {
                keeps_live_value(path) || (candidate.kind == FixKind::Union && !lost_paths.overlaps(path))
            }
            _ if !is_target => false,
            (RuleCode::Taken, path) => !promises_live_values || keeps_live_value(path),
            (RuleCode::Drift | RuleCode::Uncertain, path) => keeps_live_value(path),
            (RuleCode::Invalid | RuleCode::ToolRejection, _) => stored.is_some(),
            (code, _) if code.is_stale_entry() => !*has_stale_entries,
            // The next item takes the index of a removed one, so paths cannot be compared.
            (RuleCode::DuplicateItem, _) => remaining_violations.is_empty(),
            (_, path) => !remaining_violations.contains(path),
        };
        let indexed = (0..).zip(diagnostics);
        let resolved: Vec<u32> =
            indexed.filter(|&(index, it)| is_resolved(it, is_target[index as usize])).map(|(index, _)| index).collect();
        resolved.iter().any(|&index| is_target[index as usize]).then_some(resolved)
    }
}

fn format_outcome(verdict: Verdict, remaining_conflicts: FieldSet<'_>, losses: &[Change<'_>]) -> String {
    let get_verb = |loss: &Change| match loss.effect {
        Effect::PartlyDeleted(_) => "deletes part of",
        Effect::Reset => "resets",
        _ => "deletes",
    };
    let format_clause = |verb| {
        let losses: Vec<_> = losses.iter().filter(|loss| get_verb(loss) == verb).collect();
        (!losses.is_empty()).then(|| format!("{verb} {}", format_list(&losses, |loss| print_path(loss.path))))
    };
    match verdict {
        Verdict::Refused => "The apply is still rejected, for another reason.".to_owned(),
        Verdict::Conflict => format!("The apply then has {}.", format_count(remaining_conflicts.count(), "conflict")),
        _ if losses.is_empty() => "Nothing is deleted.".to_owned(),
        _ => {
            let clauses: Vec<_> =
                ["deletes", "deletes part of", "resets"].into_iter().filter_map(format_clause).collect();
            let schema_losses = losses.iter().map(|loss| match loss.effect {
                Effect::PartlyDeleted(parts) => explain_schema_losses(parts),
                _ => String::new(),
            });
            format!("In total, this {}.{}", clauses.join(", and "), schema_losses.collect::<String>())
        }
    }
}
