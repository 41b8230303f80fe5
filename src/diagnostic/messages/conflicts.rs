//! Messages for conflicts, and for the fields that a forced apply takes.

use super::arguments::{FormattedDifference, MessageArguments, explain_owner};
use crate::diagnostic::model::{Diagnostic, MAX_PATH_DEPTH};
use crate::diagnostic::text::format_count;
use crate::diagnostic::violation::{Conflict, ValueComparison};
use crate::fieldpath::PathElement::Field;
use crate::value::Json;

pub fn format_message(conflict: &Conflict, arguments: &MessageArguments<'_, '_>) -> String {
    let (diagnostic, path, owners) = (arguments.diagnostic, arguments.path_code(), arguments.format_owners());
    let mut message = if conflict.is_forced {
        format!("Takes {path} from {owners}: ")
    } else {
        format!("{path} conflicts with {owners}: ")
    };
    message += &match conflict.comparison {
        ValueComparison::DuplicateKey => "the live list has several items with that key, owned as one.".to_owned(),
        ValueComparison::Equivalent => explain_equivalent_values(arguments),
        ValueComparison::Different => explain_different_values(conflict, arguments),
    };
    if let Some(count) = count_removed_replicas(diagnostic) {
        let subject = if conflict.is_forced { "That" } else { "Forcing" };
        message += &format!(" {subject} removes {}.", format_count(count, "replica"));
    }
    if has_container_value(diagnostic)
        && conflict.comparison == ValueComparison::Different
        && diagnostic.path.len() < MAX_PATH_DEPTH
    {
        message += " The value is atomic, so it is owned as a whole.";
    }
    message + explain_owner(conflict.owner_note)
}

fn explain_equivalent_values(arguments: &MessageArguments<'_, '_>) -> String {
    let (diagnostic, FormattedDifference { before, after, .. }) = (arguments.diagnostic, arguments.format_difference());
    if let [Field("stringData"), _] = diagnostic.path {
        "the value is equal, but `stringData` is never stored, so every apply counts as adding it.".to_owned()
    } else if diagnostic.before.is_none() {
        format!("it is owned but absent. The API server does not store {after}, so every apply counts as adding it.")
    } else if has_container_value(diagnostic) {
        "the values are equal after defaulting, but conflicts are detected before defaulting.".to_owned()
    } else if diagnostic.after.is_some_and(Json::is_null) {
        format!("`null` selects the default, which is the stored {before}.")
    } else {
        format!("the API server canonicalizes {after} to the stored {before}, but it detects conflicts first.")
    }
}

fn explain_different_values(conflict: &Conflict, arguments: &MessageArguments<'_, '_>) -> String {
    let difference = arguments.format_difference();
    if arguments.is_redacted(&difference) {
        return "the manifest has another value.".to_owned();
    }
    let FormattedDifference { nested_path, before, after, remainder } = difference;
    let subject = nested_path.as_deref().unwrap_or("it");
    if conflict.is_forced {
        format!("{subject} changes from {before} to {after}{remainder}.")
    } else {
        format!("{subject} is {before} in the cluster and {after} in the manifest{remainder}.")
    }
}

fn has_container_value(diagnostic: &Diagnostic<'_>) -> bool {
    diagnostic.before.is_some_and(|value| value.is_list() || value.is_map())
}

fn count_removed_replicas(diagnostic: &Diagnostic<'_>) -> Option<usize> {
    let [Field("spec"), Field("replicas")] = diagnostic.path else { return None };
    let count = diagnostic.before?.as_int()?.checked_sub(diagnostic.after?.as_int()?)?;
    usize::try_from(count).ok().filter(|&count| count > 0)
}
