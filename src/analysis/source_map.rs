//! Finds the ranges of diagnostics in the manifest and in the live text.

use super::context::ApplyContext;
use super::locator::Locator;
use crate::diagnostic::violation::{Rejection, Violation};
use crate::diagnostic::{Diagnostic, Location, RuleCode};
use crate::fieldpath::PathElement;
use crate::source::Range;

pub struct SourceMap<'a, 'c> {
    context: &'c ApplyContext<'a, 'c>,
    /// The live object as it was read. It has most paths even if the write is at another `apiVersion`.
    live_source: Locator<'a>,
}

impl<'a, 'c> SourceMap<'a, 'c> {
    pub fn new(context: &'c ApplyContext<'a, 'c>) -> Self {
        let node = context.live_document.map(|document| document.node).unwrap_or_default();
        Self { context, live_source: Locator::new(context.arena, context.kind.root, node) }
    }

    pub fn locate(&self, diagnostic: &Diagnostic<'a>) -> Location {
        // A parse warning has a span and no path.
        if diagnostic.code == RuleCode::ParseWarning {
            return diagnostic.location;
        }
        let manifest = self.find_manifest_range(diagnostic.path);
        // A manifest violation names list items by index, which does not identify a live item.
        let has_live_path = !matches!(diagnostic.violation, Violation::Manifest(_));
        Location {
            manifest,
            anchor: manifest.is_none().then(|| self.find_diagnostic_anchor(diagnostic)).flatten(),
            live: has_live_path.then(|| self.find_live_range(diagnostic.path)).flatten(),
            related: (diagnostic.related_path())
                .and_then(|path| self.find_manifest_range(path).or_else(|| self.find_anchor(path))),
        }
    }

    fn find_manifest_range(&self, path: &[PathElement<'a>]) -> Option<Range> {
        let node = self.context.find_with_alias(&self.context.in_manifest, path).filter(|_| !path.is_empty())?;
        self.context.manifest_document.range_of(node)
    }

    fn find_live_range(&self, path: &[PathElement<'a>]) -> Option<Range> {
        let node = self.context.find_with_alias(&self.live_source, path).filter(|_| !path.is_empty())?;
        self.context.live_document?.range_of(node)
    }

    /// A live field that invalidates the object is marked at the manifest field that it is incompatible with.
    fn find_diagnostic_anchor(&self, diagnostic: &Diagnostic<'a>) -> Option<Range> {
        match &diagnostic.violation {
            Violation::Rejection(Rejection::RetainedField(error))
                if let Some(path) = error.paths.iter().find(|path| self.context.is_sent(path)) =>
            {
                self.find_manifest_range(path)
            }
            Violation::Rejection(Rejection::StoredVersion { .. }) => {
                self.find_anchor(&["spec", "versions"].map(PathElement::Field))
            }
            _ => self.find_anchor(diagnostic.path),
        }
    }

    /// Returns the key of the deepest ancestor of `path` in the manifest. For a list item or the document, which have
    /// no key, returns the field that names them.
    fn find_anchor(&self, path: &[PathElement<'a>]) -> Option<Range> {
        let node = self.context.in_manifest.find_nearest(path).0;
        let key = node.spans?.key;
        let find_name = || node.get("kind").or(node.get("name")).or(node.child(0)).unwrap_or(node).span();
        Some(self.context.manifest_document.to_range(if key.is_empty() { find_name()? } else { key }))
    }
}
