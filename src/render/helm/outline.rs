//! The YAML structure of a template, inferred from its indentation. Every branch of a conditional is included.

use super::actions::{Line, PLACEHOLDER, References, scan_lines};
use crate::source::Span;
use crate::syntax::MAX_DEPTH;
use std::collections::HashMap;
use std::iter::Peekable;

#[derive(PartialEq)]
pub enum EntryKind {
    /// `key: value`, with the pattern of the key.
    Key(String),
    /// `- value`.
    Item,
    /// A line of actions only, such as `{{ toYaml .Values.resources | nindent 12 }}`.
    Expansion,
}

/// A line of a template, with the lines that are indented below it.
pub struct Entry<'a> {
    pub kind: EntryKind,
    pub file: &'a str,
    /// From the key to the end of the line.
    pub span: Span,
    /// The text after the key or dash, unquoted, with a `PLACEHOLDER` for each action.
    pub pattern: String,
    pub references: References<'a>,
    pub children: Vec<Entry<'a>>,
    indent: usize,
}

impl Entry<'_> {
    /// Returns the span of the entry and its children.
    pub fn get_full_span(&self) -> Span {
        Span { end: self.children.last().map_or(self.span, Entry::get_full_span).end, ..self.span }
    }

    fn is_parent_of(&self, next: &Entry<'_>) -> bool {
        // A list may be indented as far as its key.
        let continues_list =
            next.kind == EntryKind::Item || (next.kind == EntryKind::Expansion && self.children.is_empty());
        let is_open_key = matches!(self.kind, EntryKind::Key(_)) && self.pattern.is_empty();
        self.kind != EntryKind::Expansion
            && (next.indent > self.indent || (next.indent == self.indent && is_open_key && continues_list))
    }
}

/// The top-level entries of each document of a template file, and of each of its `define` blocks.
#[derive(Default)]
pub struct Outline<'a> {
    pub documents: Vec<Vec<Entry<'a>>>,
    pub definitions: HashMap<&'a str, Vec<Entry<'a>>>,
}

impl<'a> Outline<'a> {
    pub fn parse(file: &'a str, template: &'a str) -> Self {
        let mut outline = Self::default();
        let lines = scan_lines(template);
        for block in lines.chunk_by(|a, b| a.definition == b.definition && !b.text.starts_with("---")) {
            let mut flat = block.iter().flat_map(|line| parse_line(file, template, line)).peekable();
            let entries = std::iter::from_fn(|| take_entry(&mut flat, 0)).collect();
            match block[0].definition {
                Some(name) => outline.definitions.entry(name).or_default().extend::<Vec<_>>(entries),
                None => outline.documents.push(entries),
            }
        }
        outline
    }
}

/// Takes the next entry of `flat`, and the entries below it as its children.
fn take_entry<'a>(flat: &mut Peekable<impl Iterator<Item = Entry<'a>>>, depth: usize) -> Option<Entry<'a>> {
    let mut entry = flat.next()?;
    while depth < MAX_DEPTH && flat.peek().is_some_and(|next| entry.is_parent_of(next)) {
        entry.children.extend(take_entry(flat, depth + 1));
    }
    Some(entry)
}

/// Returns the entries that start on `line`: an item, a key, both, or an expansion.
fn parse_line<'a>(file: &'a str, template: &str, line: &Line<'a>) -> Vec<Entry<'a>> {
    let text = line.text.split(" #").next().unwrap_or_default().trim_end();
    let content = text.trim_start();
    let source = line.span.of(template);
    let create_entry = |kind, rest: &str, pattern: &str| {
        let indent = text.len() - rest.len();
        let start =
            line.span.start as usize + source.bytes().take(indent).take_while(|byte| b" -".contains(byte)).count();
        let span = Span::new(start, line.span.start as usize + source.trim_end().len());
        let references = if pattern.is_empty() { References::default() } else { line.references.clone() };
        Entry {
            kind,
            file,
            span,
            pattern: unquote(pattern.trim()).to_owned(),
            references,
            children: Vec::new(),
            indent,
        }
    };
    if content.is_empty() || content.starts_with('#') || content.starts_with("---") {
        return Vec::new();
    }
    if content.chars().all(|it| it == PLACEHOLDER || it == ' ') {
        let entry = create_entry(EntryKind::Expansion, content, content);
        return vec![Entry { indent: line.references.indent.unwrap_or(entry.indent), ..entry }];
    }
    let item = content.strip_prefix("- ").map(str::trim_start).or((content == "-").then_some(""));
    let rest = item.unwrap_or(content);
    let key_and_value = rest.split_once(": ").or_else(|| rest.strip_suffix(':').map(|key| (key, "")));
    let key = key_and_value.filter(|_| !rest.starts_with(['{', '[']));
    let item = item.map(|_| create_entry(EntryKind::Item, content, if key.is_some() { "" } else { rest }));
    let key = key.map(|(key, value)| create_entry(EntryKind::Key(unquote(key).to_owned()), rest, value));
    item.into_iter().chain(key).collect()
}

fn unquote(text: &str) -> &str {
    ['"', '\''].into_iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// Returns true if `text` equals `pattern`, where each `PLACEHOLDER` matches any string.
pub fn matches_pattern(pattern: &str, text: &str) -> bool {
    let mut literals = pattern.split(PLACEHOLDER);
    let Some(rest) = literals.next().and_then(|prefix| text.strip_prefix(prefix)) else { return false };
    let Some(suffix) = literals.next_back() else { return rest.is_empty() };
    literals
        .try_fold(rest, |rest, literal| Some(rest.split_once(literal)?.1))
        .is_some_and(|rest| rest.ends_with(suffix))
}
