//! Messages for values that a write deletes, resets, changes or adds.

use super::arguments::{FormattedDifference, MessageArguments};
use crate::diagnostic::loss::{NestedLoss, explain_schema_losses};
use crate::diagnostic::text::{Code, append_value, format_count, truncate_value};
use crate::diagnostic::violation::{DeletionCause, ValueChange};
use crate::fieldpath::PathElement;

pub fn format_message<'a>(change: &ValueChange<'a>, arguments: &MessageArguments<'_, 'a>) -> String {
    let difference = arguments.format_difference();
    let is_redacted = arguments.is_redacted(&difference);
    let FormattedDifference { nested_path, before, after, remainder } = difference;
    let path = arguments.path_code();
    let subject = nested_path.unwrap_or_else(|| path.to_string());
    match *change {
        ValueChange::Bookkeeping { .. } => {
            let verb = if arguments.after.is_some() { "Updates" } else { "Removes" };
            format!("{verb} {path}, which is only bookkeeping.")
        }
        ValueChange::Deleted { ref cause, needs_force } => {
            let verb = if needs_force { "Forcing deletes" } else { "Deletes" };
            format!("{verb} {}{}.", arguments.format_live_field(), explain_deletion(cause, arguments))
        }
        ValueChange::Reset { ref cause } => {
            let [before, after] = [&arguments.before, &arguments.after].map(|value| truncate_value(value.as_deref()));
            format!("Resets {path} from {before} to its default, {after}{}.", explain_deletion(cause, arguments))
        }
        ValueChange::PartlyDeleted { losses, has_duplicate_key, needs_force } => {
            let cause = if has_duplicate_key {
                "the items with that key are merged"
            } else {
                "the value is replaced as a whole"
            };
            let first = format_first_loss(arguments, losses, needs_force);
            format!("{first}: {cause}.{}", explain_schema_losses(losses))
        }
        ValueChange::Overwritten => {
            format!(
                "Changes {subject} from {before} to {after}{remainder}, which takes it from {}.",
                arguments.format_owners()
            )
        }
        ValueChange::Reordered => format!("Reorders the items of {path}."),
        ValueChange::Added { is_by_server: true } => format!("The API server adds {path}: {after}."),
        ValueChange::Added { .. } => format!("Adds {path}: {after}."),
        ValueChange::Changed { is_by_server: true } => {
            format!("The API server changes {subject} from {before} to {after}{remainder}.")
        }
        ValueChange::Changed { .. } if is_redacted => format!("Changes {subject}; the values are hidden."),
        ValueChange::Changed { .. } => format!("Changes {subject} from {before} to {after}{remainder}."),
    }
}

/// Describes the first of `losses`, which are inside the atomic value at the diagnostic's path, and counts the others.
fn format_first_loss<'a>(arguments: &MessageArguments<'_, 'a>, losses: &[NestedLoss<'a>], needs_force: bool) -> String {
    let (formatter, path) = (arguments.context.formatter, arguments.path_code());
    let [first, others @ ..] = losses else { return format!("Deletes part of {path}") };
    let nested_path = [arguments.diagnostic.path, first.path].concat();
    let value = first.before.map(|value| formatter.format_value(&nested_path, value));
    let verb = match (first.after, needs_force) {
        (None, false) => "Deletes",
        (None, true) => "Forcing deletes",
        (Some(_), false) => "Resets",
        (Some(_), true) => "Forcing resets",
    };
    let subject = match first.path.last() {
        Some(PathElement::Field(name)) => append_value(Code(name), value.as_deref()),
        _ => truncate_value(value.as_deref()),
    };
    match others.len() {
        0 => format!("{verb} {subject} in {path}"),
        count => format!("{verb} {subject} and {} in {path}", format_count(count, "more value")),
    }
}

/// Returns the end of a sentence, or "" if the request itself is the explanation.
fn explain_deletion<'a>(cause: &DeletionCause<'a>, arguments: &MessageArguments<'_, 'a>) -> String {
    let context = arguments.context;
    match cause {
        DeletionCause::Patch => String::new(),
        DeletionCause::OmittedClientSide { is_estimated: false } => {
            ": the manifest omits it, and client-side apply deletes it whichever manager owns it".to_owned()
        }
        DeletionCause::OmittedClientSide { .. } => {
            " if the previous revision set it, which managedFields suggest".to_owned()
        }
        DeletionCause::OmittedFromUpdate => ": the request body omits it".to_owned(),
        DeletionCause::EmptyValue(value) => format!(": the manifest sets it to {}", arguments.format_value(value)),
        DeletionCause::OmittedBySoleOwner => {
            format!(": only {} owns it, and the manifest omits it", Code(context.writer))
        }
        DeletionCause::OmittedAfterTakeover { tool, managers } => {
            format!(
                ": {tool} takes over the fields of {}, and the manifest omits it",
                context.format_managers(managers)
            )
        }
        DeletionCause::OmittedWithSharedFields { managers } => {
            format!(": the manifest omits it, which also removes the fields of {}", context.format_managers(managers))
        }
        DeletionCause::Server => ": the API server drops it as a result of this apply".to_owned(),
    }
}
