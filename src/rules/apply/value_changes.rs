//! Reports the values that a write deletes, resets, changes or adds.

use crate::analysis::{Change, Effect, WriteAnalysis, is_bookkeeping};
use crate::registry::to_secret_alias_path;

use crate::diagnostic::Diagnostic;
use crate::diagnostic::violation::{DeletionCause, ValueChange, Violation};
use crate::fieldpath::FieldSet;

/// `contested` has the paths that already have a conflict diagnostic. Only their losses are reported again.
pub fn check_changes<'a>(
    analysis: &WriteAnalysis<'a, '_>,
    contested: FieldSet<'a>,
    diagnostics: &mut Vec<Diagnostic<'a>>,
) {
    let context = analysis.context;
    for change in &analysis.changes {
        let is_contested = contested.contains(change.path)
            || (context.has_string_data && contested.contains(&to_secret_alias_path(change.path)));
        if !is_contested || change.is_loss() {
            diagnostics.push(describe_change(analysis, change, is_contested && !analysis.result.conflicts.is_empty()));
        }
    }
}

fn describe_change<'a>(analysis: &WriteAnalysis<'a, '_>, change: &Change<'a>, needs_force: bool) -> Diagnostic<'a> {
    let (context, Change { path, before, after, effect }) = (analysis.context, *change);
    let mut owners = analysis.live_owners().collect_subtree_owners(path);
    let other_owners = analysis.exclude_writer(&owners);
    let is_by_server = || context.tool.apply_mode().is_some() && context.find_sent_value(path).is_none();
    let find_cause = || find_deletion_cause(analysis, change, owners.len() > other_owners.len(), other_owners.clone());
    let value_change = match effect {
        _ if is_bookkeeping(path) => ValueChange::Bookkeeping { is_added: before.is_none() },
        Effect::Deleted => ValueChange::Deleted { cause: find_cause(), needs_force },
        Effect::Reset => ValueChange::Reset { cause: find_cause() },
        Effect::PartlyDeleted(losses) => {
            ValueChange::PartlyDeleted { losses, has_duplicate_key: change.has_duplicate_key(), needs_force }
        }
        Effect::Reordered => ValueChange::Reordered,
        Effect::Added => ValueChange::Added { is_by_server: is_by_server() },
        Effect::Changed if !context.tool.is_server_side() && !other_owners.is_empty() => {
            owners = other_owners;
            ValueChange::Overwritten
        }
        Effect::Changed => ValueChange::Changed { is_by_server: is_by_server() },
    };
    Diagnostic::new(Violation::ValueChange(value_change), path).with_values(before, after).with_owners(owners)
}

/// `managers` are the owners of the deleted value other than the writer.
fn find_deletion_cause<'a>(
    analysis: &WriteAnalysis<'a, '_>,
    change: &Change<'a>,
    is_owned_by_writer: bool,
    managers: Vec<u32>,
) -> DeletionCause<'a> {
    let tool = &analysis.context.tool;
    match analysis.context.find_sent_value(change.path) {
        _ if tool.is_replace() || analysis.result.recreation.is_some() => DeletionCause::OmittedFromUpdate,
        _ if tool.apply_mode().is_none() => DeletionCause::Patch,
        Some(sent) => DeletionCause::EmptyValue(sent),
        None if tool.is_client_side() => {
            DeletionCause::OmittedClientSide { is_estimated: tool.lacks_previous_revision() }
        }
        None if is_owned_by_writer && managers.is_empty() => DeletionCause::OmittedBySoleOwner,
        None if takes_over_managers(analysis, &managers) => {
            DeletionCause::OmittedAfterTakeover { tool: tool.preset.title(), managers }
        }
        None if is_owned_by_writer => DeletionCause::OmittedWithSharedFields { managers },
        None => DeletionCause::Server,
    }
}

/// Returns true if the tool transfers the fields of all of `managers` to its own entry before it applies.
fn takes_over_managers(analysis: &WriteAnalysis<'_, '_>, managers: &[u32]) -> bool {
    let tool = &analysis.context.tool;
    !managers.is_empty() && managers.iter().all(|&index| tool.takes_over(analysis.managers.entry(index)))
}
