//! Finds the API server's conflict and validation errors in a log.
//!
//! Only identifiers are extracted: names, paths and error types. A log may hold credentials, and the server quotes
//! invalid values, so no other text is retained.

use super::context::{LoggedObject, find_applier, find_object, find_tool};
use super::normalize::normalize_log;
use super::types::ReportingTool;
use crate::validation::ErrorType;
use regex_lite::{Captures, Regex};
use std::collections::HashMap;
use std::sync::LazyLock;

/// The text before an error that is searched for the object and the tool.
const MAX_CONTEXT_BYTES: usize = 1500;
const CONFLICT_MARKER: &str = "Apply failed with ";
const INVALID_MARKER: &str = "\" is invalid:";

/// The error types as the server prints them.
const ERROR_TYPES: [(&str, ErrorType); 9] = [
    ("Invalid value", ErrorType::Invalid),
    ("Required value", ErrorType::Required),
    ("Forbidden", ErrorType::Forbidden),
    ("Duplicate value", ErrorType::Duplicate),
    ("Unsupported value", ErrorType::NotSupported),
    ("Not found", ErrorType::NotFound),
    ("Too long", ErrorType::TooLong),
    ("Too many", ErrorType::TooMany),
    ("Too few", ErrorType::Invalid),
];
/// How the server says that a field cannot change after creation.
const IMMUTABILITY_PHRASES: [&str; 6] = [
    "is immutable",
    "may not change",
    "cannot change roleRef",
    "updates to statefulset spec",
    "updates to parameters are forbidden",
    "may not be changed",
];

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoggedManager {
    pub name: String,
    pub subresource: Option<String>,
    /// The server prints it only for an Update entry.
    pub api_version: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum LoggedCause {
    Conflict(LoggedManager),
    Invalid(ErrorType),
    Immutable(ErrorType),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LoggedField {
    pub path: String,
    pub cause: LoggedCause,
}

pub struct LoggedError {
    /// For a conflict, the number of fields that the server counted.
    pub conflict_count: Option<usize>,
    pub fields: Vec<LoggedField>,
    pub object: Option<LoggedObject>,
    pub tool: Option<ReportingTool>,
    /// The field manager of the failed apply, if the log names it.
    pub applier: Option<String>,
}

/// Returns the errors of `log` in order. An error that a tool prints several times is returned once.
pub fn find_errors(log: &str) -> Vec<LoggedError> {
    let text = normalize_log(log);
    let markers = [CONFLICT_MARKER, INVALID_MARKER].into_iter().flat_map(|marker| text.match_indices(marker));
    let mut markers: Vec<_> = markers.collect();
    markers.sort_unstable();

    let mut errors: Vec<LoggedError> = Vec::new();
    let mut indexes_by_identity = HashMap::new();
    for (index, &(offset, marker)) in markers.iter().enumerate() {
        let previous_end = index.checked_sub(1).map_or(0, |index| markers[index].0 + markers[index].1.len());
        let start = text.ceil_char_boundary(previous_end.max(offset.saturating_sub(MAX_CONTEXT_BYTES)));
        let end = markers.get(index + 1).map_or(text.len(), |next| next.0);
        let (before, after) = (&text[start..offset], &text[offset + marker.len()..end]);
        let parsed =
            if marker == CONFLICT_MARKER { parse_conflict(before, after) } else { parse_invalid(before, after) };
        let Some(error) = parsed else { continue };

        let identity = (error.fields.clone(), error.object.as_ref().map(|object| object.name.clone()));
        let candidates: &mut Vec<usize> = indexes_by_identity.entry(identity).or_default();
        match candidates.iter().copied().find(|&index| errors[index].is_repeated_by(&error)) {
            Some(index) => errors[index].complete_from(error),
            None => {
                candidates.push(errors.len());
                errors.push(error);
            }
        }
    }
    errors
}

impl LoggedError {
    fn is_repeated_by(&self, other: &Self) -> bool {
        self.object.as_ref().zip(other.object.as_ref()).is_none_or(|(object, other)| object.may_equal(other))
    }

    fn complete_from(&mut self, other: Self) {
        self.tool = self.tool.or(other.tool);
        if let (Some(object), Some(other)) = (&mut self.object, other.object) {
            object.namespace = object.namespace.take().or(other.namespace);
        }
    }
}

fn get_group(captures: &Captures<'_>, name: &str) -> Option<String> {
    captures.name(name).map(|group| group.as_str().to_owned())
}

/// `after` follows "Apply failed with ".
fn parse_conflict(before: &str, after: &str) -> Option<LoggedError> {
    const PATH: &str = r#"(?:\.(?:[^\s"',\[]|\[(?:[^\]"\n]|"[^"\n]*")*\])+)"#;
    static HEADING: LazyLock<Regex> = LazyLock::new(|| {
        let manager =
            r#"conflicts?\s+with\s+"(?<name>[^"\n]{0,128})"(?:\s+with\s+subresource\s+"(?<subresource>\w+)")?"#;
        let version = r"(?:\s+using\s+(?<version>[\w./-]+))?(?:\s+at\s+[\d-]+T[\d:]+Z)?";
        Regex::new(&format!(r"^{manager}{version}:(?:\s+(?<path>{PATH}))?")).expect("the pattern is valid")
    });
    static ITEM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!(r"^-\s+(?<path>{PATH})")).expect("the pattern is valid"));

    let (count, rest) = after.split_once(' ')?;
    let conflict_count = count.parse().ok()?;
    let mut rest = rest.strip_prefix("conflict")?.trim_start_matches('s').strip_prefix(':')?;
    let (mut fields, mut manager) = (Vec::new(), None);
    while fields.len() < conflict_count
        && let Some((captures, remainder)) = match_next_line(rest, &[&HEADING, &ITEM])
    {
        if let Some(name) = get_group(&captures, "name") {
            let (subresource, api_version) = (get_group(&captures, "subresource"), get_group(&captures, "version"));
            manager = Some(LoggedManager { name, subresource, api_version });
        }
        if let Some(path) = captures.name("path") {
            let path = path.as_str().trim_end_matches(['.', ':', ';']).to_owned();
            fields.push(LoggedField { path, cause: LoggedCause::Conflict(manager.clone()?) });
        }
        rest = remainder;
    }
    let (object, tool, applier) = (find_object(before), find_tool(before, rest), find_applier(before));
    (!fields.is_empty()).then_some(LoggedError { conflict_count: Some(conflict_count), fields, object, tool, applier })
}

/// Matches one of `patterns` at the start of `text`, or after a logger's prefix on the next line.
fn match_next_line<'t>(text: &'t str, patterns: &[&Regex]) -> Option<(Captures<'t>, &'t str)> {
    const MAX_PREFIX_WORDS: usize = 12;
    let is_at_line_end = text.starts_with('\n');
    let text = text.trim_start();
    let line = text.split('\n').next().filter(|_| is_at_line_end).unwrap_or_default();
    let word_starts = line.match_indices(' ').take(MAX_PREFIX_WORDS).map(|(index, _)| index + 1);
    std::iter::once(0).chain(word_starts).find_map(|start| {
        let captures = patterns.iter().find_map(|pattern| pattern.captures(&text[start..]))?;
        let end = start + captures[0].len();
        Some((captures, &text[end..]))
    })
}

/// `before` ends with `Kind.group "name`, and `after` follows `" is invalid:`.
fn parse_invalid(before: &str, after: &str) -> Option<LoggedError> {
    let (head, name) = before.rsplit_once(" \"").filter(|(_, name)| name.len() <= 253 && !name.contains('\n'))?;
    let resource = head.rsplit(|it: char| !(it.is_ascii_alphanumeric() || ".-".contains(it))).next()?;
    let (kind, group) = resource.split_once('.').unwrap_or((resource, ""));
    if !kind.starts_with(|first: char| first.is_ascii_uppercase()) {
        return None;
    }
    let namespace = find_object(head).filter(|object| object.name == name).and_then(|object| object.namespace);
    let object =
        LoggedObject { kind: Some(kind.to_owned()), group: group.to_owned(), namespace, name: name.to_owned() };
    let (fields, tool) = (parse_causes(after), find_tool(head, ""));
    Some(LoggedError { conflict_count: None, fields, object: Some(object), tool, applier: None })
}

/// Reads one cause, a list of causes in brackets, or kubectl's list with one `* cause` per line.
fn parse_causes(after: &str) -> Vec<LoggedField> {
    static CAUSE: LazyLock<Regex> = LazyLock::new(|| {
        let types = ERROR_TYPES.map(|(label, _)| label).join("|");
        let pattern = format!(r"^(?:\* |\[)?(?<path><nil>|(?:[\w.$/-]|\[[^\]\s]*\])+): (?<type>{types})\b");
        Regex::new(&pattern).expect("the pattern is valid")
    });
    let parts: Vec<&str> = if after.starts_with('\n') {
        after.lines().skip(1).map_while(|line| line.find("* ").map(|index| &line[index..])).collect()
    } else {
        let line = after.lines().next().unwrap_or_default().trim_start();
        line.split(if line.starts_with('[') { ", " } else { " * " }).collect()
    };
    // A part that does not start a cause continues the detail of the cause before it.
    let mut fields: Vec<LoggedField> = Vec::new();
    for part in parts {
        if let Some(captures) = CAUSE.captures(part) {
            let error_type = ERROR_TYPES.iter().find(|(label, _)| *label == &captures["type"]).map(|row| row.1);
            let cause = LoggedCause::Invalid(error_type.unwrap_or(ErrorType::Invalid));
            fields.push(LoggedField { path: captures["path"].to_owned(), cause });
        }
        if let Some(field) = fields.last_mut()
            && let LoggedCause::Invalid(error_type) = field.cause
            && IMMUTABILITY_PHRASES.iter().any(|phrase| part.contains(phrase))
        {
            field.cause = LoggedCause::Immutable(error_type);
        }
    }
    fields
}
