//! Locates the sensitive parts of a text that cannot be parsed, line by line.

use super::detection::{declares_data, declares_kind, is_data_key};
use super::policy::SecretPolicy;
use crate::fieldpath::PathElement;
use crate::source::Span;
use crate::syntax::{self, Line};

/// Returns true if the unparsed `text` may contain a Secret or a fragment of one.
pub fn may_contain_secret(text: &str) -> bool {
    let is_describe_output = text.contains("\n====") && text.contains("\nType:");
    let has_only_config_map_data = declares_kind(text, "ConfigMap") && text.matches("apiVersion").count() <= 1;
    declares_kind(text, "Secret")
        || text.contains("stringData")
        || is_describe_output
        || (declares_data(text) && !has_only_config_map_data)
}

/// Returns the sensitive spans of `text`, sorted and disjoint. Each is within one line.
pub fn scan_unparsed_text(text: &str) -> Vec<Span> {
    let lines: Vec<_> = syntax::lines(text, 0).collect();
    let mut spans = Vec::new();
    for document in lines.split(|line| line.indent == 0 && line.rest.trim_end() == "---") {
        if let (Some(first), Some(last)) = (document.first(), document.last())
            && may_contain_secret(&text[first.start..last.end])
        {
            let mut scanner = LineScanner::default();
            spans.extend(document.iter().filter_map(|line| scanner.scan_line(line)));
        }
    }
    spans
}

/// Tracks the path of each line from its indentation.
#[derive(Default)]
struct LineScanner<'a> {
    /// The open keys and list items, each with its column.
    ancestors: Vec<(usize, PathElement<'a>)>,
    /// The column of a key that has a scalar value. Lines that are indented further continue that value.
    scalar_column: Option<usize>,
    policy: SecretPolicy,
}

impl<'a> LineScanner<'a> {
    fn scan_line(&mut self, line: &Line<'a>) -> Option<Span> {
        let content = line.rest.trim_end();
        let end = line.start + line.indent + content.len();
        let span_of_suffix = |suffix: &str| Some(Span::new(end - suffix.len(), end));
        if content.is_empty() {
            return None;
        }
        if self.scalar_column.is_some_and(|column| line.indent > column) {
            return span_of_suffix(content);
        }
        self.scalar_column = None;
        let entry = content.trim_start_matches("- ");
        let column = line.indent + content.len() - entry.len();
        if entry.len() < content.len() || entry == "{" {
            self.open_node(line.indent + usize::from(entry != "{"), PathElement::Index(0));
        }
        if entry.starts_with(['}', ']']) {
            self.close_nodes(column);
        }
        if is_punctuation(entry) {
            return None;
        }
        let Some((key, value)) = split_entry(entry) else { return span_of_suffix(entry) };
        self.open_node(column, PathElement::Field(key));
        let path = self.get_relative_path();
        self.policy.hides_labels |= is_data_key(key) && path.len() > 1;
        if is_punctuation(value) {
            return None;
        }
        self.scalar_column = Some(column);
        let is_sensitive = value.contains(char::is_whitespace) || self.policy.is_sensitive(&path, value);
        if is_sensitive { span_of_suffix(value) } else { None }
    }

    /// Closes the nodes that start at or after `column`.
    fn close_nodes(&mut self, column: usize) {
        let depth = self.ancestors.partition_point(|&(ancestor_column, _)| ancestor_column < column);
        self.ancestors.truncate(depth);
    }

    fn open_node(&mut self, column: usize, element: PathElement<'a>) {
        self.close_nodes(column);
        self.ancestors.push((column, element));
    }

    /// Returns the current path without the List or watch event around the object.
    fn get_relative_path(&self) -> Vec<PathElement<'a>> {
        let is_envelope = |element: &PathElement<'_>| {
            matches!(element, PathElement::Index(_) | PathElement::Field("items" | "object"))
        };
        self.ancestors.iter().map(|&(_, element)| element).skip_while(is_envelope).collect()
    }
}

fn is_punctuation(text: &str) -> bool {
    text.chars().all(|character| "{}[],".contains(character)) || text == "..."
}

/// Splits `key: value`, where the key may be quoted. Returns `None` if `entry` does not start with a plain key.
fn split_entry(entry: &str) -> Option<(&str, &str)> {
    let (key, value) = entry.split_once(": ").or_else(|| Some((entry.strip_suffix(':')?, "")))?;
    let key = key.trim_matches('"');
    let name = key.strip_prefix("f:").unwrap_or(key);
    let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
    is_plain.then_some((key, value.trim_start()))
}
