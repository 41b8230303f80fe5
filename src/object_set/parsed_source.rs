//! The objects of one piece, for the reports that process a dump piece by piece.

use super::crds::add_required_crds;
use super::key::ObjectRef;
use super::snapshot::is_snapshot_header;
use crate::apiserver::LiveObject;
use crate::error::{Input, Result};
use crate::input;
use crate::schema::{Catalog, Schemas, is_openapi};
use crate::source::{LineIndex, Range};
use crate::syntax::{ParseMode, Parsed, Piece, SpannedValue};
use crate::value::Arena;

/// The objects of a piece, with their spans, and the schemas that the CRDs among them add.
pub struct ParsedSource<'a> {
    pub arena: &'a Arena,
    pub catalog: Catalog<'a>,
    pub piece: &'a Piece,
    pub parsed: Parsed<'a>,
    pub lines: LineIndex<'a>,
    /// Whether the piece has a snapshot header, which is left out of `parsed`.
    pub is_snapshot: bool,
}

impl<'a> ParsedSource<'a> {
    pub fn new(arena: &'a Arena, schemas: &'a Schemas, piece: &'a Piece, input: Input) -> Result<Self> {
        let mut source = Self::with_catalog(arena, schemas.catalog(), piece, input)?;
        let objects = || source.parsed.documents.iter().map(|document| document.value);
        source.catalog = add_required_crds(arena, source.catalog, objects(), objects());
        source.parsed.documents.retain(|document| !is_openapi(document.value));
        Ok(source)
    }

    /// As [`Self::new`], but does not add the CRDs of `piece` to `catalog`.
    pub fn with_catalog(arena: &'a Arena, catalog: Catalog<'a>, piece: &'a Piece, input: Input) -> Result<Self> {
        let mut parsed = piece.objects(arena, input, ParseMode::WithSpans).map_err(|error| error.with_input(input))?;
        let is_snapshot = parsed.documents.extract_if(.., |document| is_snapshot_header(document.value)).count() > 0;
        Ok(Self { arena, catalog, piece, parsed, lines: LineIndex::new(&piece.text), is_snapshot })
    }

    /// In the piece's own text.
    pub fn range(&self, node: SpannedValue<'_>) -> Range {
        self.lines.range(node.span().unwrap_or_default())
    }

    /// An error names the object, and has its range in the whole input.
    pub fn live(&self, document: SpannedValue<'a>) -> Result<LiveObject<'a>> {
        input::decode_live(self.arena, self.catalog, "", SpannedValue::from(document.value)).map_err(|mut error| {
            let label = ObjectRef::from_object(document.value).label;
            if !label.is_empty() {
                error.message = format!("{label}: {}", error.message);
            }
            error.with_range(self.piece.to_input_range(self.range(managed_fields(document).unwrap_or(document))))
        })
    }
}

pub fn managed_fields(document: SpannedValue<'_>) -> Option<SpannedValue<'_>> {
    document.get("metadata")?.get("managedFields")
}
