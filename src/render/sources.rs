//! The source files of a target, each parsed at most once.

use super::paths;
use super::types::SourceEdit;
use crate::object_set::SourceFile;
use crate::source::{LineIndex, Range, Span};
use crate::syntax::{self, ParseMode, SpannedValue};
use crate::value::{Arena, Value};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::ops::Bound;

/// A YAML value in a source file.
#[derive(Clone, Copy, Default)]
pub struct Node<'a> {
    pub file: &'a str,
    spanned: SpannedValue<'a>,
    /// The offset in `file` of the text that `spanned` was parsed from. It is nonzero for an inline patch.
    offset: u32,
}

impl<'a> Node<'a> {
    pub fn value(self) -> Value<'a> {
        self.spanned.value
    }

    pub fn get(self, key: &str) -> Option<Self> {
        Some(Self { spanned: self.spanned.get(key)?, ..self })
    }

    /// Returns the node at the dotted `path`, or a null node.
    pub fn at(self, path: &str) -> Self {
        path.split('.').try_fold(self, Self::get).unwrap_or_default()
    }

    /// Returns the string at the dotted `path`, or "".
    pub fn text_at(self, path: &str) -> &'a str {
        self.value().at(path).text()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.spanned.children().map(move |spanned| Self { spanned, ..self })
    }

    /// Returns the span from the key, if there is one, to the end of the value.
    pub fn span(self) -> Span {
        self.add_offset(self.spanned.span().unwrap_or_default())
    }

    pub fn value_span(self) -> Span {
        self.add_offset(self.spanned.spans.map(|spans| spans.value).unwrap_or_default())
    }

    fn add_offset(self, span: Span) -> Span {
        Span { start: span.start + self.offset, end: span.end + self.offset }
    }
}

struct File<'a> {
    text: &'a str,
    documents: OnceCell<Vec<Node<'a>>>,
    lines: OnceCell<LineIndex<'a>>,
}

/// Source files by name.
pub struct Sources<'a> {
    pub arena: &'a Arena,
    files: BTreeMap<&'a str, File<'a>>,
}

impl<'a> Sources<'a> {
    pub fn new(arena: &'a Arena, files: &'a [SourceFile]) -> Self {
        let to_entry = |file: &'a SourceFile| {
            Some((file.name()?, File { text: file.text(), documents: OnceCell::new(), lines: OnceCell::new() }))
        };
        Self { arena, files: files.iter().filter_map(to_entry).collect() }
    }

    /// Returns the text of `file`, or "" if it is not among the sources.
    pub fn get_text(&self, file: &str) -> &'a str {
        self.files.get(file).map_or("", |file| file.text)
    }

    /// Returns the name of the file at `path` relative to `directory`, if it is among the sources.
    pub fn find_file(&self, directory: &str, path: &str) -> Option<&'a str> {
        self.files.get_key_value(paths::join(directory, path).as_str()).map(|(&name, _)| name)
    }

    /// Returns the names of the files at any depth below `directory`, sorted. "" selects all files.
    pub fn list_files(&self, directory: &str) -> Vec<&'a str> {
        let prefix = if directory.is_empty() { String::new() } else { format!("{directory}/") };
        let names = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        names.map(|(&name, _)| name).take_while(|name| name.starts_with(&prefix)).collect()
    }

    /// Returns the documents of `file`, or none if it is missing or is not valid YAML.
    pub fn get_documents(&self, file: &str) -> &[Node<'a>] {
        let Some((&name, file)) = self.files.get_key_value(file) else { return &[] };
        file.documents.get_or_init(|| self.parse_documents(name, file.text, 0))
    }

    /// Returns the documents inside the string `node`. Only a literal block scalar keeps its source text, so the
    /// nodes of any other string have no span of their own and are located at `node`.
    pub fn parse_embedded(&self, node: Node<'a>) -> Vec<Node<'a>> {
        let span = node.value_span();
        match span.of(self.get_text(node.file)).split_once('\n') {
            Some((header, body)) if header.starts_with('|') => {
                self.parse_documents(node.file, body, span.end - body.len() as u32)
            }
            _ => {
                let documents = self.parse_documents(node.file, node.value().text(), span.start);
                documents.into_iter().map(|it| Node { spanned: SpannedValue::from(it.value()), ..it }).collect()
            }
        }
    }

    /// Returns the range of the first line of `span`.
    pub fn to_first_line_range(&self, file: &str, span: Span) -> Option<Range> {
        let first_line = span.of(self.get_text(file)).lines().next().unwrap_or_default();
        self.to_range(file, Span { end: span.start + first_line.trim_end().len() as u32, ..span })
    }

    pub fn create_edit(&self, file: &str, span: Span, text: String) -> Option<SourceEdit> {
        Some(SourceEdit { file: file.to_owned(), range: self.to_range(file, span)?, text })
    }

    fn to_range(&self, file: &str, span: Span) -> Option<Range> {
        let file = self.files.get(file)?;
        Some(file.lines.get_or_init(|| LineIndex::new(file.text)).range(span))
    }

    fn parse_documents(&self, file: &'a str, text: &'a str, offset: u32) -> Vec<Node<'a>> {
        let documents = syntax::documents(self.arena, text, ParseMode::WithSpans).map(|parsed| parsed.documents);
        documents.unwrap_or_default().into_iter().map(|spanned| Node { file, spanned, offset }).collect()
    }
}
