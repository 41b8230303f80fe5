//! The state that the JSON and YAML parsers share while they read one text, and their result.

use super::limits::MAX_ALIAS_BYTES;
use super::tree::{SpannedValue, TreeBuilder};
use crate::source::Span;
use crate::value::Arena;

/// What the parser records.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ParseMode {
    ValuesOnly,
    /// Also records spans and parse warnings.
    WithSpans,
}

/// A location where kubectl silently does something that the author may not expect.
pub struct ParseWarning {
    pub span: Span,
    pub message: String,
}

pub struct Parsed<'a> {
    pub documents: Vec<SpannedValue<'a>>,
    pub warnings: Vec<ParseWarning>,
}

const MAX_REWRITE_BYTES: usize = 8 << 20;

pub struct Reader<'a> {
    pub text: &'a str,
    pub tree: TreeBuilder<'a>,
    pub warnings: Vec<ParseWarning>,
    /// The bytes that aliases may still add.
    pub alias_budget: usize,
    /// The bytes that may still be parsed again for [`super::yaml11`].
    pub rewrite_budget: usize,
    pub documents: Vec<SpannedValue<'a>>,
}

/// How much has been found so far, for a second attempt to start from.
#[derive(Clone, Copy)]
pub struct Mark {
    tree: [usize; 3],
    warnings: usize,
    alias_budget: usize,
}

impl<'a> Reader<'a> {
    pub fn new(arena: &'a Arena, text: &'a str, mode: ParseMode) -> Self {
        Self {
            text,
            tree: TreeBuilder::new(arena, mode == ParseMode::WithSpans),
            warnings: Vec::new(),
            alias_budget: MAX_ALIAS_BYTES.saturating_add(text.len()),
            rewrite_budget: MAX_REWRITE_BYTES,
            documents: Vec::new(),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { tree: self.tree.mark(), warnings: self.warnings.len(), alias_budget: self.alias_budget }
    }

    pub fn rewind(&mut self, mark: Mark) {
        self.tree.rewind(mark.tree);
        self.warnings.truncate(mark.warnings);
        self.alias_budget = mark.alias_budget;
    }
}
