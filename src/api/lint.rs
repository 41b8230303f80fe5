//! Checks manifests without a live object.

use crate::analysis::Locator;
use crate::caveat::{CaveatCode, Caveats};
use crate::diagnostic::{Diagnostic, Lint, Location, MessageContext, Severity};
use crate::document::to_text;
use crate::error::{Input, Result};
use crate::fieldpath::Path;
use crate::input;
use crate::managed_fields::create_query_server;
use crate::object_set::ParsedSource;
use crate::rules::manifest::{
    check_create, check_create_in_assumed_release, check_kind, check_object, check_release_support,
    describe_parse_warnings,
};
use crate::schema::Schemas;
use crate::source::{Range, Span};
use crate::syntax::{Piece, SpannedValue};
use crate::value::Json;
use serde::Serialize;

/// The options of `lint`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LintOptions {
    /// The subresource that the manifests will be applied to.
    pub subresource: Option<String>,
}

/// Returns the findings in `manifests`, in the order of the text. Documents that are not
/// Kubernetes objects are skipped.
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn lint(schemas: &Schemas, manifests: impl Serialize, options: &LintOptions) -> Result<Vec<Lint>> {
    let (manifests, subresource) =
        (to_text(manifests, Input::Desired)?, options.subresource.as_deref().unwrap_or_default());
    let (arena, piece) = (&input::create_arena(manifests.len() * 2), Piece::from(manifests));
    Ok(lint_source(&ParsedSource::new(arena, schemas, &piece, Input::Desired)?, subresource))
}

pub fn lint_source(source: &ParsedSource<'_>, subresource: &str) -> Vec<Lint> {
    let arena = source.arena;
    let mut objects = source.parsed.documents.clone();
    objects.retain(|document| input::require_type("", SpannedValue::from(document.value)).is_ok());
    let to_range = |span| source.lines.range(span);
    let mut diagnostics = Vec::new();
    if !objects.is_empty() {
        diagnostics = describe_parse_warnings(&source.parsed.warnings, to_range);
    }
    let caveats = Caveats::default();
    let server = create_query_server(arena, source.catalog, &caveats);
    for document in objects {
        let kind = source.catalog.resolve_manifest_kind(arena, document.value);
        let locator = Locator::new(arena, kind.root, document);
        let mut found = check_object(arena, kind, document.value, subresource);
        found.extend(check_kind(kind));
        found.extend(check_release_support(server.endpoint(kind, subresource), document.value, &Json::Null));
        if subresource.is_empty() && found.iter().all(|diagnostic| diagnostic.severity != Severity::Error) {
            let rejections = check_create(&server, kind, document.value);
            // A write that only some releases reject succeeds with a caveat, and `lint` returns no caveats.
            let depends_on_release = caveats.take().iter().any(|caveat| caveat.code == CaveatCode::ServerDependent);
            if rejections.is_empty() && depends_on_release {
                found.extend(check_create_in_assumed_release(&server, kind, document.value));
            }
            found.extend(rejections);
        }
        diagnostics.extend(found.into_iter().map(|diagnostic| locate_diagnostic(diagnostic, &locator, to_range)));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.location.manifest.map(|range| range.start));
    let context = MessageContext::without_write(arena, &[]);
    diagnostics.iter().filter_map(|diagnostic| Lint::new(context, diagnostic)).collect()
}

/// A block is marked at its key only, so that the mark does not cover its content.
fn locate_diagnostic<'a>(
    diagnostic: Diagnostic<'a>,
    locator: &Locator<'a>,
    to_range: impl Fn(Span) -> Range,
) -> Diagnostic<'a> {
    let find_range = |path: Path<'_>| {
        let spans = locator.find_nearest(path).0.spans?;
        Some(to_range(if spans.children.is_empty() || spans.key.is_empty() { spans.whole() } else { spans.key }))
    };
    let (manifest, related) = (find_range(diagnostic.path), diagnostic.related_path().and_then(find_range));
    Diagnostic { location: Location { manifest, related, ..Location::default() }, ..diagnostic }
}
