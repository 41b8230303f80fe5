//! Formats the parts of a message. In a message, code is enclosed in backticks.

use crate::fieldpath::PathElement;
use crate::redaction::HIDDEN;
use crate::value::{MapEntry, to_json};
use itertools::Itertools;
use std::fmt::{self, Display};

/// The maximum number of characters of a value that a message quotes.
pub const MAX_QUOTED_CHARACTERS: usize = 60;
const MAX_LISTED_ITEMS: usize = 3;
const MAX_LISTED_NAMES: usize = 8;

/// Displays text between backticks. A backtick in the text is escaped, so that it cannot end the code span.
pub struct Code<'t>(pub &'t str);

impl Display for Code<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "`{}`", self.0.split('`').format(r"\x60"))
    }
}

/// Returns "1 field" or "2 fields".
pub fn format_count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Returns "a", "a and b" or "a, b and c".
pub fn join_with_and(parts: &[String]) -> String {
    match parts {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => parts.concat(),
    }
}

/// Lists the first few of `items` as code: "`a`, `b`, `c` and 4 more".
pub fn format_list<T>(items: &[T], format_item: impl Fn(&T) -> String) -> String {
    format_list_with_limit(items, MAX_LISTED_ITEMS, format_item)
}

/// [`format_list`] for short names, of which a sentence can hold more.
pub fn format_names(names: &[impl AsRef<str>]) -> String {
    format_list_with_limit(names, MAX_LISTED_NAMES, |name| name.as_ref().to_owned())
}

fn format_list_with_limit<T>(items: &[T], limit: usize, format_item: impl Fn(&T) -> String) -> String {
    let mut parts: Vec<_> = items.iter().take(limit).map(|item| Code(&format_item(item)).to_string()).collect();
    if items.len() > limit {
        parts.push(format!("{} more", items.len() - limit));
    }
    join_with_and(&parts)
}

/// Returns a formatted value as code that is short enough for a sentence, or "unset" for `None`.
pub fn truncate_value(formatted: Option<&str>) -> String {
    let Some(formatted) = formatted else { return "unset".to_owned() };
    match formatted.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => Code(&format!("{}…", &formatted[..end])).to_string(),
        None => Code(formatted).to_string(),
    }
}

/// Returns the end of `path` as code: `replicas`, or from the innermost list on, `env[MODE].value`.
pub fn format_short_path(path: &[PathElement<'_>]) -> String {
    let is_field = |element: &PathElement<'_>| matches!(element, PathElement::Field(_));
    let end = path.iter().rposition(|element| !is_field(element)).unwrap_or(path.len());
    let start = path[..end].iter().rposition(is_field).unwrap_or_default();
    let mut printed = String::new();
    path[start..].iter().for_each(|element| push_short_element(&mut printed, element));
    Code(printed.strip_prefix('.').unwrap_or(&printed)).to_string()
}

/// Appends `element` as the API server prints it, but names a list item by its key values alone: `[app]`, `[80,TCP]`.
pub fn push_short_element(output: &mut String, element: &PathElement<'_>) {
    let PathElement::Key(key) = element else { return element.print(output) };
    let format_value = |&(_, value): &MapEntry<'_>| match value.as_str() {
        Some(text) if text.bytes().all(|byte| byte.is_ascii_graphic()) => text.to_owned(),
        _ => to_json(value),
    };
    *output += &format!("[{}]", key.entries().iter().map(format_value).format(","));
}

/// Returns true if [`truncate_value`] cuts `formatted`.
pub fn is_truncated(formatted: &str) -> bool {
    formatted.chars().nth(MAX_QUOTED_CHARACTERS).is_some()
}

/// Returns `subject` followed by its formatted value in parentheses, unless redaction hides the whole value.
pub fn append_value(subject: impl Display, formatted: Option<&str>) -> String {
    match formatted {
        None | Some(HIDDEN) => subject.to_string(),
        Some(_) => format!("{subject} ({})", truncate_value(formatted)),
    }
}
