//! The parsed inputs of a diff, and the live object of each manifest.

use super::options::DiffOptions;
use super::prerequisites::Prerequisites;
use crate::client::WriteKind;
use crate::cluster::{ClusterConfig, ReleaseRange};
use crate::error::{Error, ErrorCode, Input, Result};
use crate::input;
use crate::object_set::{LiveIndex, ObjectKey, ObjectSet, Pairing, SourceFile, add_required_crds};
use crate::plan::PlanInput;
use crate::registry;
use crate::schema::{Catalog, ResourceType, Schemas};
use crate::syntax::SpannedValue;
use crate::value::{Arena, Value};

/// The files that [`diff_files`](crate::diff_files) compares.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiffFiles<'a> {
    /// The live objects, or a snapshot.
    pub live: &'a [SourceFile],
    /// The manifests.
    pub desired: &'a [SourceFile],
    /// The manifests of the previous revision, if they are known.
    pub previous: Option<&'a [SourceFile]>,
}

pub struct Inputs<'a> {
    /// The loaded schemas, then the CRDs of `live`, then those of `desired`. The later wins.
    pub catalog: Catalog<'a>,
    pub options: &'a DiffOptions,
    pub now: &'a str,
    pub live: ObjectSet<'a>,
    pub desired: ObjectSet<'a>,
    pub previous: Option<ObjectSet<'a>>,
    pub live_index: LiveIndex<'a>,
    prerequisites: Prerequisites<'a>,
}

impl<'a> Inputs<'a> {
    pub fn read(
        arena: &'a Arena,
        schemas: &'a Schemas,
        files: DiffFiles<'a>,
        options: &'a DiffOptions,
    ) -> Result<Self> {
        let now = input::parse_write_time(arena, options.now.as_deref())?;
        let live = ObjectSet::parse(arena, files.live, Input::Live)?;
        let desired = match is_patch(options) {
            true => ObjectSet::parse_patches(arena, files.desired)?,
            false => ObjectSet::parse(arena, files.desired, Input::Desired)?,
        };
        let previous = files.previous.map(|files| ObjectSet::parse(arena, files, Input::Previous)).transpose()?;
        let previous = previous.or_else(|| live.find_previous_revision());
        let all_objects = || live.values().chain(desired.values());
        let mut catalog = add_required_crds(
            arena,
            schemas.catalog(),
            live.openapi_documents.iter().copied().chain(all_objects()),
            all_objects(),
        );
        catalog.cluster = arena.alloc(infer_cluster(*catalog.cluster, &live));
        let live_index = LiveIndex::new(&live, options.namespace.as_deref());
        let prerequisites =
            if live.snapshot.is_some() { Prerequisites::new(&desired) } else { Prerequisites::default() };
        Ok(Self { prerequisites, catalog, options, now, live, desired, previous, live_index })
    }

    /// The errors of the named files that could not be used.
    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        [&self.live, &self.desired].into_iter().chain(&self.previous).flat_map(|set| &set.errors)
    }

    /// Returns the message of the 404 for `manifest`, if the cluster is known to lack its `kind` or its namespace.
    pub fn find_missing_prerequisite(&self, kind: &ResourceType<'_>, manifest: Value<'a>) -> Option<String> {
        self.prerequisites.find_missing(&self.live, &self.live_index, kind, manifest)
    }

    pub fn to_plan_input(&'a self) -> PlanInput<'a> {
        let Self { catalog, options, live, desired, previous, .. } = self;
        PlanInput {
            catalog: *catalog,
            options: options.to_client_options(),
            live,
            desired,
            previous: previous.as_ref(),
        }
    }

    /// Finds the live object of `manifest`.
    pub fn pair(&self, manifest: Value<'a>) -> Result<Pairing> {
        self.find_live_object(manifest).map_err(|error| error.with_input(Input::Desired))
    }

    fn find_live_object(&self, manifest: Value<'a>) -> Result<Pairing> {
        let (key, is_patch) = (ObjectKey::from_object(manifest), is_patch(self.options));
        if !is_patch {
            input::require_type("", SpannedValue::from(manifest))?;
        }
        let has_no_name = key.name.is_empty() && manifest.at("metadata.generateName").is_null();
        if key.kind == "Scale" && self.options.subresource.as_deref() == Some("scale") {
            self.live_index.pair_partial(&self.live, ObjectKey { kind: "", ..key })
        } else if (key.group, key.kind) == ("autoscaling", "Scale") {
            let message = "a Scale is not an object of its own: set the subresource to `scale`";
            Err(Error::new(ErrorCode::Option, message))
        } else if key.kind.is_empty() || (has_no_name && (self.live.len() == 1 || is_patch)) {
            self.live_index.pair_partial(&self.live, key)
        } else {
            self.live_index.pair(&self.live, key, manifest.field("apiVersion").text())
        }
    }
}

/// Completes a `cluster` that names no release: with the version in the snapshot, or else by what `live` shows.
fn infer_cluster(cluster: ClusterConfig, live: &ObjectSet<'_>) -> ClusterConfig {
    if cluster.requested_version().is_some() {
        return cluster;
    }
    if let Some(version) = live.snapshot.as_ref().and_then(|snapshot| snapshot.server_version?.parse().ok()) {
        return cluster.with_version(version);
    }
    // Objects that disagree were read from different releases, so each is judged on its own.
    let evidence = live.values().map(registry::infer_releases).try_fold(ReleaseRange::ALL, ReleaseRange::intersect);
    cluster.narrow(evidence.unwrap_or(ReleaseRange::ALL))
}

fn is_patch(options: &DiffOptions) -> bool {
    matches!(options.write, Some(WriteKind::Merge | WriteKind::Json | WriteKind::Strategic))
}
