//! Reports what the cluster's Kubernetes release rejects or drops, although another release stores it.

use super::create::check_create;
use crate::apiserver::ApiServer;
use crate::cluster::ReleaseRange;
use crate::diagnostic::Diagnostic;
use crate::diagnostic::violation::{ManifestViolation, Rejection, Violation};
use crate::fieldpath::PathElement;
use crate::registry::Endpoint;
use crate::schema::ResourceType;
use crate::scheme::UnsupportedReason;
use crate::value::Value;

/// `live` is null if there is no live object.
pub fn check_release_support<'a>(
    endpoint: &dyn Endpoint<'a>,
    manifest: Value<'a>,
    live: Value<'a>,
) -> Vec<Diagnostic<'a>> {
    let context = endpoint.context();
    if let Some(message) = context.kind.format_unserved_release_message(&context.scheme.cluster) {
        let violation = Violation::Manifest(ManifestViolation::UnknownKind { message });
        return vec![Diagnostic::new(violation, &[PathElement::Field("apiVersion")])];
    }
    let diagnostics = endpoint.find_unsupported_fields(manifest, live).into_iter().map(|field| {
        let violation = match field.reason {
            UnsupportedReason::Absent { release, releases } => {
                ManifestViolation::UnsupportedField { release, releases }
            }
            UnsupportedReason::Disabled(gate) => ManifestViolation::DroppedField { gate },
        };
        Diagnostic::new(Violation::Manifest(violation), field.path)
    });
    diagnostics.collect()
}

/// Reports what the assumed release rejects in `manifest`, which another candidate release accepts.
pub fn check_create_in_assumed_release<'a>(
    server: &ApiServer<'a, '_>,
    kind: &'a ResourceType<'a>,
    manifest: Value<'a>,
) -> Vec<Diagnostic<'a>> {
    let (mut server, release) = (*server, server.catalog.cluster.version());
    server.catalog.cluster = server.arena.alloc(server.catalog.cluster.narrow(ReleaseRange::only(release)));
    let to_warning = |diagnostic: Diagnostic<'a>| {
        let Violation::Rejection(Rejection::InvalidField(error)) = diagnostic.violation else { return None };
        let violation = ManifestViolation::InvalidInRelease { release, detail: error.detail };
        Some(Diagnostic::new(Violation::Manifest(violation), diagnostic.path))
    };
    check_create(&server, kind, manifest).into_iter().filter_map(to_warning).collect()
}
