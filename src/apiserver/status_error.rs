//! Error responses of the API server: HTTP status code, message and field causes.

use crate::fieldpath::{print_path, quote};
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::typed::ValidationError;
use crate::validation::{ErrorType, FieldError};
use crate::value::{Escapes, Json, Value, write_json};
use itertools::Itertools;

#[derive(Default)]
pub struct StatusDetails<'a> {
    /// The HTTP status.
    pub code: u16,
    pub message: String,
    /// For a 409 over ownership: each other manager, with just the fields in conflict.
    pub conflicts: Vec<ManagedFieldsEntry<'a>>,
    /// For a value that is invalid. The paths lead into `object`.
    pub causes: Vec<FieldError<'a>>,
    /// The rejected object: the body if that does not match the schema, and otherwise the result of the merge.
    pub object: Value<'a>,
}

pub type StatusError<'a> = Box<StatusDetails<'a>>;

pub fn reject_request<'a>(code: u16, message: impl Into<String>) -> StatusError<'a> {
    Box::new(StatusDetails { code, message: message.into(), ..StatusDetails::default() })
}

const MAX_CAUSES_IN_MESSAGE: usize = 10;

pub fn reject_invalid_object<'a>(
    code: u16,
    summary: &str,
    object: Value<'a>,
    causes: Vec<FieldError<'a>>,
) -> StatusError<'a> {
    let mut message =
        format!("{summary}: {}", causes.iter().take(MAX_CAUSES_IN_MESSAGE).map(FieldError::format_message).join("; "));
    if let Some(omitted_count @ 1..) = causes.len().checked_sub(MAX_CAUSES_IN_MESSAGE) {
        message += &format!("; and {omitted_count} more");
    }
    Box::new(StatusDetails { code, message, causes, object, conflicts: Vec::new() })
}

/// The server answers 500 for a value that cannot be merged, although the request is at fault.
pub fn reject_schema_mismatch<'a>(summary: &str, object: Value<'a>, errors: &[ValidationError<'a>]) -> StatusError<'a> {
    let to_cause =
        |error: &ValidationError<'a>| FieldError::new(ErrorType::TypeInvalid, error.path, error.format_detail());
    reject_invalid_object(500, summary, object, errors.iter().map(to_cause).collect())
}

/// The message is the server's own, word for word, since people search for it and tools parse it.
pub fn reject_conflicts(conflicts: Vec<ManagedFieldsEntry<'_>>) -> StatusError<'_> {
    let conflicts = sort_by_identifier(&conflicts);
    let count: usize = conflicts.iter().map(|entry| entry.fields.count()).sum();
    let mut lines = Vec::new();
    for entry in &conflicts {
        let mut manager = quote(entry.name);
        if !entry.subresource.is_empty() {
            manager.extend([" with subresource ", &quote(entry.subresource)]);
        }
        if entry.operation == Operation::Update {
            manager.extend([" using ", entry.api_version]);
        }
        let (heading, bullet) = if count == 1 { ("conflict", " ") } else { ("conflicts", "\n- ") };
        let mut text = format!("{heading} with {manager}:");
        entry.fields.for_each(&mut |path| text.extend([bullet, &print_path(path)]));
        lines.push(text);
    }
    let message =
        format!("Apply failed with {count} conflict{}: {}", if count == 1 { "" } else { "s" }, lines.join("\n"));
    Box::new(StatusDetails { code: 409, message, conflicts, ..StatusDetails::default() })
}

/// The server identifies a manager by a JSON string, and sorts by that string.
pub fn sort_by_identifier<'a>(entries: &[ManagedFieldsEntry<'a>]) -> Vec<ManagedFieldsEntry<'a>> {
    let format_identifier = |entry: &ManagedFieldsEntry| {
        let version = if entry.operation == Operation::Update { entry.api_version } else { "" };
        let parts = [
            ("manager", entry.name),
            ("operation", entry.operation.name()),
            ("apiVersion", version),
            ("subresource", entry.subresource),
        ];
        let format_part =
            |(key, text): &(&str, &str)| format!("{key}:{}", write_json(&Json::Str(text), Escapes::Go, 64));
        parts.iter().filter(|part| !part.1.is_empty()).map(format_part).join(",") + "}"
    };
    entries.iter().copied().sorted_by_cached_key(format_identifier).collect()
}
