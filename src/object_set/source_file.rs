//! An input file, before and after parsing.

use crate::error::{Error, ErrorCode, Input, Result};
use crate::source::{LineIndex, Range, Span};
use crate::syntax::{self, ParseMode, ParseWarning, Parsed, Piece, SpannedValue};
use crate::value::{Arena, Value};

/// The content of a file, or of a chunk of one, with the name under which results refer to it.
///
/// A call reports a named file that it cannot parse, and continues with the others. For a file without a name, it
/// returns the error.
#[derive(Clone, Debug)]
pub struct SourceFile {
    name: Option<String>,
    content: Result<Piece>,
    parse_mode: ParseMode,
}

impl SourceFile {
    /// Creates a file from its text, or from a [`Piece`] of it.
    pub fn new(name: impl Into<String>, content: impl Into<Piece>) -> Self {
        Self::from_content(Some(name.into()), Ok(content.into()))
    }

    /// Creates a file without a name.
    pub fn unnamed(content: impl Into<Piece>) -> Self {
        Self::from_content(None, Ok(content.into()))
    }

    /// Creates a file that could not be read, for `reason`. An object that it may hold is then unknown, not absent.
    pub fn unreadable(name: impl Into<String>, reason: impl Into<String>) -> Self {
        Self::from_content(Some(name.into()), Err(Error::new(ErrorCode::Unreadable, reason)))
    }

    pub(crate) fn from_content(name: Option<String>, content: Result<Piece>) -> Self {
        Self { name, content, parse_mode: ParseMode::WithSpans }
    }

    /// Omits ranges from the results for this file, which suits text that the user has never seen.
    #[must_use]
    pub fn without_ranges(self) -> Self {
        Self { parse_mode: ParseMode::ValuesOnly, ..self }
    }

    /// Returns false after [`Self::without_ranges`].
    pub fn has_ranges(&self) -> bool {
        self.parse_mode == ParseMode::WithSpans
    }

    /// The name, if the file has one.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// The text, which is empty for an unreadable file.
    pub fn text(&self) -> &str {
        self.content.as_ref().map_or("", |piece| &piece.text)
    }

    pub(crate) fn piece(&self) -> Result<&Piece> {
        self.content.as_ref().map_err(Error::clone)
    }

    /// Parses the objects of the file, with Lists flattened. `input` is the argument that the file belongs to.
    pub(crate) fn parse_objects<'a>(&'a self, arena: &'a Arena, input: Input) -> Result<ParsedFile<'a>> {
        self.parse_with(input, |piece| piece.objects(arena, input, self.parse_mode))
    }

    /// Parses documents of any type, such as JSON patches.
    pub(crate) fn parse_documents<'a>(&'a self, arena: &'a Arena, input: Input) -> Result<ParsedFile<'a>> {
        self.parse_with(input, |piece| syntax::documents(arena, &piece.text, self.parse_mode))
    }

    fn parse_with<'a>(
        &'a self,
        input: Input,
        parse: impl FnOnce(&'a Piece) -> Result<Parsed<'a>>,
    ) -> Result<ParsedFile<'a>> {
        let add_origin = |error: Error| error.with_input(input).with_file(self.name());
        let piece = self.piece().map_err(add_origin)?;
        let Parsed { documents, warnings } = parse(piece).map_err(add_origin)?;
        let lines = LineIndex::new(if self.has_ranges() { &piece.text } else { "" });
        Ok(ParsedFile { name: self.name(), piece, nodes: documents, warnings, lines })
    }
}

/// The total size of `files`, in bytes.
pub fn sum_file_sizes(files: &[SourceFile]) -> usize {
    files.iter().map(|file| file.text().len()).sum()
}

pub struct ParsedFile<'a> {
    pub name: Option<&'a str>,
    pub piece: &'a Piece,
    pub nodes: Vec<SpannedValue<'a>>,
    /// Sorted by position.
    warnings: Vec<ParseWarning>,
    lines: LineIndex<'a>,
}

impl<'a> ParsedFile<'a> {
    /// Returns a file whose documents are the items of `list`, a node of this file.
    pub fn with_items(&self, list: SpannedValue<'a>) -> Self {
        let lines = LineIndex::new(&self.piece.text);
        Self { nodes: list.children().collect(), warnings: Vec::new(), lines, ..*self }
    }

    pub fn documents(&self) -> impl Iterator<Item = Document<'_>> {
        (0..self.nodes.len()).map(|index| self.document(index))
    }

    pub fn document(&self, index: usize) -> Document<'_> {
        Document { node: self.nodes[index], file: self, index }
    }
}

/// An object or another document, with the file that it is in.
#[derive(Clone, Copy)]
pub struct Document<'a> {
    pub node: SpannedValue<'a>,
    pub file: &'a ParsedFile<'a>,
    /// The index of `node` in the file.
    index: usize,
}

impl<'a> Document<'a> {
    /// Returns a document with `value`, which has no spans, in place of the parsed node.
    pub fn with_value(self, value: Value<'a>) -> Self {
        Self { node: SpannedValue::from(value), ..self }
    }

    pub fn file_name(self) -> Option<String> {
        self.file.name.map(str::to_owned)
    }

    /// The text that the spans of `node` refer to.
    pub fn source_text(self) -> &'a str {
        &self.file.piece.text
    }

    /// Converts `span` to lines and columns of the whole file.
    pub fn to_range(self, span: Span) -> Range {
        self.file.piece.to_input_range(self.file.lines.range(span))
    }

    /// Returns the range of `node`, a part of this document, if it has a span.
    pub fn range_of(self, node: SpannedValue<'_>) -> Option<Range> {
        node.span().map(|span| self.to_range(span))
    }

    pub fn range(self) -> Option<Range> {
        self.range_of(self.node)
    }

    /// The parse warnings from the start of this document to the start of the next.
    pub fn warnings(self) -> &'a [ParseWarning] {
        let ParsedFile { nodes, warnings, .. } = self.file;
        let count_before = |index: usize| match nodes.get(index).and_then(|node| node.span()) {
            _ if index == 0 => 0,
            Some(span) => warnings.partition_point(|warning| warning.span.start < span.start),
            None => warnings.len(),
        };
        warnings.get(count_before(self.index)..count_before(self.index + 1)).unwrap_or_default()
    }

    /// Formats the start of the document for a message: `live.yaml:12`, `line 12` or `document 2`.
    pub fn format_location(self) -> String {
        match (self.file.name, self.range()) {
            (Some(name), Some(range)) => format!("`{name}:{}`", range.start.line),
            (Some(name), None) => format!("`{name}`"),
            (None, Some(range)) => format!("line {}", range.start.line),
            (None, None) => format!("document {}", self.index + 1),
        }
    }

    /// Sets the file and the range of `error` to those of this document.
    pub fn locate_error(self, error: Error) -> Error {
        Error { range: self.range(), ..error }.with_file(self.file.name)
    }
}
