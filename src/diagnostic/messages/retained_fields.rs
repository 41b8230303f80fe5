//! Messages for live fields whose values an apply does not change.

use super::arguments::{MessageArguments, explain_owner};
use crate::diagnostic::text::{Code, format_count, format_list};
use crate::diagnostic::violation::{RetainedField, RetentionReason};
use crate::fieldpath::print_path;

pub fn format_message(field: &RetainedField<'_>, arguments: &MessageArguments<'_, '_>) -> String {
    if !field.summarized_paths.is_empty() {
        return format_summary(field, arguments);
    }
    let writer = Code(arguments.context.writer);
    let predicate = match field.reason {
        RetentionReason::Claimed if arguments.diagnostic.owners.is_empty() => {
            format!("is unchanged, and {writer} becomes its owner.")
        }
        RetentionReason::Claimed => {
            format!("is unchanged, and {writer} now shares ownership with {}.", arguments.format_owners())
        }
        RetentionReason::SharedOwnership { owner_note, .. } => format!(
            "was removed from the manifest but is not deleted, because {} it.{}",
            arguments.format_owners_clause("also "),
            explain_owner(owner_note)
        ),
        RetentionReason::KeptByServer => {
            "was removed from the manifest but is not deleted: the API server keeps it, with no owner.".to_owned()
        }
        RetentionReason::StringDataKey => "is not in the manifest but is not deleted: a key that is sent in \
             `stringData` is stored in `data`, where it has no owner."
            .to_owned(),
        RetentionReason::StaleEntry { manager } => format!(
            "is not in the manifest but is not deleted: the API server drops the entry of its owner, {}.",
            arguments.context.format_managers(&[manager])
        ),
        RetentionReason::LegacyManager { owner_note, .. } => format!(
            "is not in the manifest but is not deleted, because {} it.{}",
            arguments.format_owners_clause(""),
            explain_owner(owner_note)
        ),
        RetentionReason::ManualEdit { .. } | RetentionReason::OtherManager => format!(
            "is live but not in the manifest. {} it, so even a forced apply does not delete it.",
            arguments.format_owners_clause("")
        ),
    };
    format!("{} {predicate}", arguments.format_live_field())
}

fn format_summary(field: &RetainedField<'_>, arguments: &MessageArguments<'_, '_>) -> String {
    let noun = if field.reason == RetentionReason::OtherManager { "field" } else { "more field" };
    let count = format_count(field.summarized_paths.len(), noun);
    let paths = format_list(&field.summarized_paths, |path| print_path(path));
    match field.reason {
        RetentionReason::Claimed => format!("{} becomes an owner of {count}: {paths}.", Code(arguments.context.writer)),
        _ => format!("{} {count} that the manifest does not set: {paths}.", arguments.format_owners_clause("")),
    }
}
