//! The source text that sets a rendered field, and edits of that text.

use super::field::format_scalar;
use super::sources::{Node, Sources};
use super::types::{SourceEdit, SourceLocation};
use crate::source::Span;
use crate::syntax::to_yaml;
use crate::value::{Json, Value, to_json};

const UNCERTAIN_LINE: &str = "The source line is uncertain, so this is reported on the file.";

#[derive(Clone, Copy, PartialEq)]
pub enum SetterSyntax {
    Yaml,
    /// A strategic merge patch, in which `null` deletes the field.
    MergePatch,
    Template,
}

/// A YAML entry or template line that contributes to a rendered field.
#[derive(Clone)]
pub struct Setter<'a> {
    pub file: &'a str,
    /// The entry or item, from its key to the end of its value.
    pub span: Span,
    /// The value and its span. `None` for a template line whose value is computed.
    pub value: Option<(Value<'a>, Span)>,
    pub syntax: SetterSyntax,
    pub description: String,
}

impl<'a> Setter<'a> {
    pub fn from_node(node: Node<'a>, description: impl Into<String>) -> Self {
        let value = Some((node.value(), node.value_span()));
        Self { file: node.file, span: node.span(), value, syntax: SetterSyntax::Yaml, description: description.into() }
    }

    pub fn locate(&self, sources: &Sources<'_>) -> SourceLocation {
        SourceLocation {
            file: self.file.to_owned(),
            range: sources.to_first_line_range(self.file, self.span),
            description: self.description.clone(),
            is_template: self.syntax == SetterSyntax::Template,
        }
    }

    /// Returns the edit that should change the rendered value from `old` to `new`.
    pub fn replace_value(&self, sources: &Sources<'_>, old: Value<'_>, new: Value<'_>) -> Option<SourceEdit> {
        let (current, span) = self.value?;
        let written = span.of(sources.get_text(self.file));
        let text = if current == old {
            format_value(new, written)
        } else {
            let part = derive_part(&format_scalar(current)?, &format_scalar(old)?, &format_scalar(new)?)?;
            let keeps_type = current.as_int().is_some() && part.parse::<i64>().is_ok();
            if keeps_type { part } else { format_value(&Json::Str(&part), written) }
        };
        sources.create_edit(self.file, span, if span.is_empty() { format!(" {text}") } else { text })
    }

    /// Returns the edit that deletes the lines of the entry, unless it shares a line with another entry.
    pub fn delete_lines(&self, sources: &Sources<'_>) -> Option<SourceEdit> {
        let text = sources.get_text(self.file);
        let (before, after) = (text.get(..self.span.start as usize)?, text.get(self.span.end as usize..)?);
        let start = before.rfind('\n').map_or(0, |index| index + 1);
        let trailing = after.split_inclusive('\n').next().unwrap_or_default();
        let is_alone = matches!(before[start..].trim(), "" | "-")
            && (trailing.trim().is_empty() || trailing.trim_start().starts_with('#'));
        let span = Span::new(start, self.span.end as usize + trailing.len());
        sources.create_edit(self.file, span, String::new()).filter(|_| is_alone && !self.span.is_empty())
    }

    /// Returns the edit that makes a strategic merge patch delete the field.
    pub fn set_null(&self, sources: &Sources<'_>) -> Option<SourceEdit> {
        let (_, span) = self.value.filter(|_| self.syntax == SetterSyntax::MergePatch)?;
        sources.create_edit(self.file, span, "null".to_owned())
    }
}

/// The result of tracing a rendered field to its sources.
pub enum Trace<'a> {
    /// At least one setter. The first is the one to edit.
    Setters(Vec<Setter<'a>>),
    /// Only the file is known.
    File(String),
}

pub fn locate_file(file: String) -> SourceLocation {
    SourceLocation { file, range: None, description: UNCERTAIN_LINE.to_owned(), is_template: false }
}

/// Returns `value` on one line, double-quoted if the `previous` source text was.
fn format_value(value: Value<'_>, previous: &str) -> String {
    let yaml = to_yaml(value);
    let yaml = yaml.trim_end();
    let needs_json = value.is_map() || value.is_list() || yaml.contains(['\n', ',']);
    if needs_json || previous.starts_with('"') { to_json(value) } else { yaml.to_owned() }
}

/// Returns what `part` of the string `old` must become to produce `new`, as the tag of an image does. An empty `part`
/// stands for a default, which is taken to be the last component of `old`.
fn derive_part(part: &str, old: &str, new: &str) -> Option<String> {
    if !old.is_empty()
        && let Some(key) = part.strip_suffix(old)
    {
        // The rendered value is the tail of the source, as in a generator's `key=value`.
        return Some(format!("{key}{new}"));
    }
    let (prefix, suffix) = if part.is_empty() {
        (old.rfind([':', '@']).map_or("", |index| &old[..=index]), "")
    } else {
        old.rsplit_once(part)?
    };
    Some(new.strip_prefix(prefix)?.strip_suffix(suffix)?.to_owned())
}
