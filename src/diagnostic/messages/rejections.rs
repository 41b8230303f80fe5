//! Messages for a write that the API server rejects for a reason other than a conflict.

use super::arguments::MessageArguments;
use crate::diagnostic::text::Code;
use crate::diagnostic::violation::Rejection;
use crate::fieldpath::print_path;
use crate::validation::{FieldError, Origin};

pub fn format_message(rejection: &Rejection<'_>, arguments: &MessageArguments<'_, '_>) -> String {
    let path = arguments.path_code();
    match rejection {
        Rejection::Request { message } => format!("The API server responds: {message}."),
        Rejection::InvalidField(error) if error.origin == Origin::Immutable => {
            format!("{}. Keep the live value, or delete and recreate the object.", format_field_error(error))
        }
        Rejection::InvalidField(error) => format!("{}.", format_field_error(error)),
        Rejection::OmittedField(error) => {
            let effect = if arguments.after.is_some() { "resets" } else { "deletes" };
            let (field, error) = (arguments.format_live_field(), format_field_error(error));
            format!("The manifest omits {field}, so the apply {effect} it. {error}.")
        }
        Rejection::PrunedToNull(error) => format!(
            "The manifest has an empty {path}, but the apply prunes the last field in it, which leaves null. {}.",
            format_field_error(error)
        ),
        Rejection::StoredVersion { version } => format!(
            "{} is missing from `.spec.versions` but is in the live `.status.storedVersions`. Keep the version, or \
             first migrate the stored objects and remove it from `.status.storedVersions`.",
            Code(version)
        ),
        Rejection::RetainedField(error) => {
            let reason = match arguments.diagnostic.owners[..] {
                [] => "which has no owner, like a default".to_owned(),
                _ => format!("because {} it", arguments.format_owners_clause("")),
            };
            format!("The merge retains {path}, {reason}. {}.", format_field_error(error))
        }
    }
}

fn format_field_error(error: &FieldError<'_>) -> String {
    let detail = error.detail.trim_end_matches('.');
    match error.paths.first().filter(|path| !path.is_empty()) {
        Some(path) => format!("Validation fails at {}: {detail}", Code(&print_path(path))),
        None => format!("Validation fails: {detail}"),
    }
}
