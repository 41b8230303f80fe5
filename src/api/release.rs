//! Identifies the release of some live objects, so that a front end can read the rest of it from a cluster.

use crate::analysis::DiffOptions;
use crate::client::{MemberQuery, Preset, Release, ReleaseInput, ReleaseObject, list_candidates};
use crate::error::{Input, Result};
use crate::input;
use crate::object_set::{ObjectKey, ObjectRef, ObjectSet, SourceFile, sum_file_sizes};
use crate::schema::Schemas;
use itertools::Itertools;
use serde::Serialize;

/// A Helm release, Argo CD Application, Flux Kustomization or ApplySet, and how to find its members.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReleaseIdentity {
    /// The tool that deploys it.
    pub preset: Preset,
    /// Its name.
    pub name: String,
    /// The namespace of the Helm release or the Kustomization, or the destination of the Application.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The namespaces in which it is known to have objects.
    pub namespaces: Vec<String>,
    /// The Application, Kustomization or HelmRelease that configures it. Its namespace is absent if it is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<ObjectRef>,
    /// A label selector that matches all of its members, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label_selector: Option<String>,
    /// A text that the metadata of each member contains, as compact JSON.
    pub tracking_text: String,
}

/// Returns the release that `options` name or that the `live` objects belong to, if its tool tracks its members.
///
/// # Errors
///
/// Fails if a file without a name cannot be parsed.
pub fn identify_release(
    schemas: &Schemas,
    live: &[SourceFile],
    options: &DiffOptions,
) -> Result<Option<ReleaseIdentity>> {
    let arena = &input::create_arena(sum_file_sizes(live));
    let options = options.to_client_options();
    let live = ObjectSet::parse(arena, live, Input::Live)?;
    let objects: Vec<_> =
        live.values().map(|live| ReleaseObject { manifest: live, live, ..ReleaseObject::default() }).collect();
    let candidates: Vec<_> =
        objects.iter().map(|object| list_candidates(arena, schemas.catalog(), object, &options)).collect();
    let release = Release::new(ReleaseInput {
        options,
        objects: &objects,
        candidates: &candidates,
        other_live_objects: &[],
        has_previous: false,
    });
    let Some(name) = release.id.name else { return Ok(None) };
    let live_objects: Vec<_> = live.values().collect();
    let namespaces = live.values().map(|object| ObjectKey::from_object(object).namespace).chain(options.namespace);
    let to_identity = |MemberQuery { label_selector, tracking_text, settings }| ReleaseIdentity {
        preset: release.writer.preset,
        name: name.to_owned(),
        namespace: release.id.namespace.map(str::to_owned),
        namespaces: namespaces.filter(|namespace| !namespace.is_empty()).unique().map(str::to_owned).collect(),
        settings: settings.map(|reference| ObjectRef {
            api_version: reference.api_version.to_owned(),
            kind: reference.kind.to_owned(),
            name: reference.name.to_owned(),
            namespace: reference.namespace.map(str::to_owned),
            ..ObjectRef::default()
        }),
        label_selector,
        tracking_text,
    };
    Ok(release.tool().create_member_query(name, &release, &live_objects).map(to_identity))
}
