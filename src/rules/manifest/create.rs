//! Reports why the API server would reject the creation of an object from a manifest.

use crate::analysis::Locator;
use crate::apiserver::{ApiServer, Request, Verb};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::violation::{Rejection, Violation};
use crate::fieldpath::PathElement;
use crate::object_set::{is_partial, is_patch_directive};
use crate::schema::{ResourceType, SchemaSource};
use crate::validation::FieldError;
use crate::value::Value;

/// Simulates an apply of `manifest` that creates the object. For a patch, reports only the values that cannot be
/// decoded, since the patched object may supply what validation requires.
pub fn check_create<'a>(
    server: &ApiServer<'a, '_>,
    kind: &'a ResourceType<'a>,
    manifest: Value<'a>,
) -> Vec<Diagnostic<'a>> {
    // A Kustomize patch with a target needs no `metadata`, and the configuration files of many tools have no name.
    let is_configuration = matches!(kind.origin, SchemaSource::Unknown) && manifest.at("metadata.name").is_null();
    if is_configuration || manifest.get("metadata").is_none() {
        return Vec::new();
    }
    // These preconditions fail on a create, and have a rule of their own.
    let body = ["metadata.resourceVersion", "metadata.uid"]
        .into_iter()
        .fold(manifest, |body, path| body.with_at(server.arena, path, Value::default()));
    let server = ApiServer { tracks_new_objects: false, ..*server };
    let Err(status) = server.write(None, &Request::new(Verb::Apply { force: false }, "fieldlens", body)) else {
        return Vec::new();
    };
    if (status.code == 422 || status.causes.is_empty()) && is_partial(kind, manifest) {
        return Vec::new();
    }
    if status.causes.is_empty() {
        return vec![Diagnostic::new(Violation::Rejection(Rejection::Request { message: status.message }), &[])];
    }
    let locator = Locator::from_value(server.arena, kind.root, manifest);
    let describe = |error: FieldError<'a>| {
        let path = error.paths.first().copied().unwrap_or_default();
        let is_substituted = locator.find_value(path).is_some_and(|value| has_variable(value.text()));
        let is_directive = matches!(path, [.., PathElement::Field(name)] if is_patch_directive(name));
        (!is_substituted && !is_directive)
            .then(|| Diagnostic::new(Violation::Rejection(Rejection::InvalidField(error)), path))
    };
    status.causes.into_iter().filter_map(describe).collect()
}

/// Returns true if `text` has a placeholder that Flux, envsubst or a template engine replaces before the apply.
fn has_variable(text: &str) -> bool {
    text.contains("${") || text.contains("{{")
}
