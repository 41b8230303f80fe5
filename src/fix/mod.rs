//! Plans fixes for the diagnostics of an apply. Each fix is simulated before it is offered.

mod client_side_fixes;
mod cluster_fixes;
mod commands;
mod conflict_fixes;
mod manifest_edit;
mod manifest_fixes;
mod planner;
mod shell;
mod simulate;
mod text_edits;
mod tool_settings;

pub use commands::{Command, create_entries_patch, create_field_patch};
pub use shell::CommandStyle;

use crate::analysis::WriteAnalysis;
use crate::diagnostic::{Diagnostic, Fix, FixKind, Severity};
use planner::{Planner, Preference};

/// The number of fixes for one object without the option `allFixes`.
const MAX_DEFAULT_FIXES: usize = 3;

/// Returns the fixes that work, best first, and records in each of `diagnostics` which of them resolve it.
pub fn find_fixes<'a>(analysis: &WriteAnalysis<'a, '_>, diagnostics: &mut [Diagnostic<'a>]) -> Vec<Fix> {
    let has_final_rejection = analysis.tool_rejection.as_ref().is_some_and(|rejection| !rejection.is_adoption);
    if analysis.context.tool.apply_mode().is_none() || analysis.result.recreation.is_some() || has_final_rejection {
        return Vec::new();
    }
    let mut fixes = rank_fixes(analysis, diagnostics);
    if !analysis.context.inputs.options.all_fixes {
        keep_best_fixes(&mut fixes);
    }
    for (fix_index, fix) in (0..).zip(&fixes) {
        fix.findings.iter().for_each(|&index| diagnostics[index as usize].fixes.push(fix_index));
    }
    fixes
}

/// The sort key of a fix. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    remaining_error_count: usize,
    preference: Preference,
    /// The index of the candidate.
    index: usize,
}

fn rank_fixes<'a>(analysis: &WriteAnalysis<'a, '_>, diagnostics: &[Diagnostic<'a>]) -> Vec<Fix> {
    let mut planner =
        Planner { analysis, context: analysis.context, diagnostics, candidates: Vec::new(), reverts: Vec::new() };
    plan_fixes(&mut planner);
    let is_error = |diagnostic: &&Diagnostic| diagnostic.severity == Severity::Error;
    let error_count = diagnostics.iter().filter(is_error).count();
    let simulate = |planner: &Planner<'_, 'a, '_>, index: usize| {
        let candidate = &planner.candidates[index];
        let fix = simulate::simulate_fix(analysis, diagnostics, candidate)?;
        let resolved_count = fix.findings.iter().map(|&index| &diagnostics[index as usize]).filter(is_error).count();
        Some((
            Rank { remaining_error_count: error_count - resolved_count, preference: candidate.preference, index },
            fix,
        ))
    };
    let has_enough = |fixes: &[(Rank, Fix)]| {
        let complete_count = fixes.iter().filter(|(rank, _)| rank.remaining_error_count == 0).count();
        complete_count >= MAX_DEFAULT_FIXES && !analysis.context.inputs.options.all_fixes
    };
    // A handover resolves no conflict, so it is simulated only if too few other fixes do.
    let is_deferred =
        |&index: &usize| planner.candidates[index].kind == FixKind::HandOver && !analysis.result.conflicts.is_empty();
    let (deferred, immediate): (Vec<_>, Vec<_>) = (0..planner.candidates.len()).partition(is_deferred);
    let mut fixes: Vec<_> = immediate.into_iter().filter_map(|index| simulate(&planner, index)).collect();
    for (kind, group) in std::mem::take(&mut planner.reverts) {
        if has_enough(&fixes) {
            break;
        }
        let start = planner.candidates.len();
        planner.plan_revert(kind, &group);
        fixes.extend((start..planner.candidates.len()).filter_map(|index| simulate(&planner, index)));
    }
    if !has_enough(&fixes) {
        fixes.extend(deferred.into_iter().filter_map(|index| simulate(&planner, index)));
    }
    fixes.sort_by_key(|&(rank, _)| rank);
    fixes.into_iter().map(|(_, fix)| fix).collect()
}

fn plan_fixes(planner: &mut Planner<'_, '_, '_>) {
    let context = planner.context;
    if planner.analysis.tool_rejection.is_some() {
        return planner.plan_adoption();
    }
    planner.plan_manifest_fixes();
    if context.tool.is_client_side() {
        planner.plan_client_side_fixes();
    }
    if !context.tool.is_server_side() {
        return;
    }
    planner.plan_conflict_fixes();
    // Fixes that patch managedFields need a non-empty managedFields list and a request without a subresource.
    if !context.entries().is_empty() && context.tool.subresource.is_empty() {
        planner.plan_status_fix();
        planner.plan_loss_fixes();
        planner.plan_removal_fixes();
        planner.plan_pruned_null_fix();
        planner.plan_stale_entry_fix();
    }
}

/// A plain forced apply is always kept, since users try it anyway and need to know what it deletes.
fn keep_best_fixes(fixes: &mut Vec<Fix>) {
    let is_plain_force = |fix: &Fix| fix.kind == FixKind::Force && fix.edits.is_empty() && fix.manifest.is_none();
    if let Some(index) = fixes.iter().position(is_plain_force).filter(|&index| index >= MAX_DEFAULT_FIXES) {
        fixes.swap(index, MAX_DEFAULT_FIXES - 1);
    }
    fixes.truncate(MAX_DEFAULT_FIXES);
}
