//! Checks that an edited manifest can be offered as a fix.

use super::text_edits::{SpanEdit, compute_text_edits};
use crate::analysis::{ApplyContext, Locator};
use crate::apiserver::ApiServer;
use crate::caveat::Caveats;
use crate::object_set::is_partial;
use crate::syntax::SpannedValue;
use crate::validation::{ErrorType, FieldError};
use crate::value::Value;

#[derive(Clone)]
pub struct ManifestEdit<'a> {
    pub manifest: Value<'a>,
    /// Empty if the manifest has no source text.
    pub span_edits: Vec<SpanEdit>,
}

impl<'a> ManifestEdit<'a> {
    /// Returns `None` if `manifest` is unchanged, cannot be written as edits to the text, changes how the tool deploys
    /// it, or fails on a fresh install although the original does not. `moved_nodes` are the nodes of the original that
    /// `manifest` has at another path.
    pub fn new(context: &ApplyContext<'a, '_>, manifest: Value<'a>, moved_nodes: &[SpannedValue<'a>]) -> Option<Self> {
        if manifest == context.manifest.value
            || context.tool.is_reconfigured_by(manifest)
            || breaks_fresh_install(context, manifest)
        {
            return None;
        }
        if context.manifest.spans.is_none() {
            return Some(Self { manifest, span_edits: Vec::new() });
        }
        let source = context.manifest_document.source_text();
        let span_edits = compute_text_edits(context.arena, source, context.manifest, manifest, moved_nodes)?;
        // A move copies the value into the fix, which must not happen for a Secret. A renamed key copies no value.
        let is_renamed =
            |node: &SpannedValue| node.spans.is_some_and(|it| span_edits.iter().any(|edit| edit.0 == it.key));
        (!context.formatter.is_redacting() || moved_nodes.iter().all(is_renamed))
            .then_some(Self { manifest, span_edits })
    }
}

/// Returns true if `edited` cannot create the object, and either lacks a required field or the original can create it.
fn breaks_fresh_install<'a>(context: &ApplyContext<'a, '_>, edited: Value<'a>) -> bool {
    let server = ApiServer { caveats: &Caveats::discarding(), tracks_new_objects: false, ..context.server };
    let find_error = |manifest| context.tool.send(&server, None, manifest).forced.err();
    let can_create_original = || find_error(context.manifest.value).is_none();
    if context.partial || is_partial(context.kind, edited) {
        return !context.partial && can_create_original();
    }
    let in_edited = Locator::from_value(context.arena, context.kind.root, edited);
    let lacks_removed_field = |cause: &FieldError<'a>| {
        let path = cause.paths.first().copied().unwrap_or_default();
        cause.error_type == ErrorType::Required
            && in_edited.find(path).is_none()
            && context.in_manifest.find_value(path).is_some_and(|value| !value.text().is_empty())
    };
    find_error(edited).is_some_and(|error| error.causes.iter().any(lacks_removed_field) || can_create_original())
}
