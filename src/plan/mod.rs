//! The plan of one deploy: its writer, the objects that it prunes, and where it aborts.

mod abort;
mod prune;

pub use abort::{StepOutcome, find_abort};
pub use prune::PrunedObject;

use crate::client::{
    Candidate, Client, ClientOptions, Release, ReleaseInput, ReleaseObject, WriterId, list_candidates, list_writers,
};
use crate::error::Result;
use crate::object_set::{Document, ObjectSet, Pairing, is_partial};
use crate::schema::Catalog;
use crate::value::{Arena, Value};

/// The objects of a deploy.
#[derive(Clone, Copy)]
pub struct PlanInput<'a> {
    pub catalog: Catalog<'a>,
    pub options: ClientOptions<'a>,
    pub live: &'a ObjectSet<'a>,
    pub desired: &'a ObjectSet<'a>,
    pub previous: Option<&'a ObjectSet<'a>>,
}

pub struct ReleasePlan<'a> {
    pub release: Release<'a>,
    /// The writers that the live objects suggest, the most likely first, and kubectl.
    pub writers: Vec<WriterId<'a>>,
    /// For each manifest, its live object.
    pub pairings: Vec<Result<Pairing>>,
    /// For each manifest of the previous revision, its live object.
    previous_pairings: Vec<Option<Pairing>>,
    objects: Vec<ReleaseObject<'a>>,
    candidates: Vec<Vec<Candidate<'a>>>,
}

impl<'a> ReleasePlan<'a> {
    /// `pair` finds the live object of a manifest.
    pub fn new(arena: &'a Arena, input: PlanInput<'a>, pair: impl Fn(Value<'a>) -> Result<Pairing>) -> Self {
        let PlanInput { catalog, options, live, desired, previous } = input;
        let previous_manifests = || previous.into_iter().flat_map(ObjectSet::values);
        let previous_pairings: Vec<_> = previous_manifests().map(|manifest| pair(manifest).ok()).collect();
        let mut previous_by_live_index = vec![Value::default(); live.len()];
        for (manifest, pairing) in previous_manifests().zip(&previous_pairings) {
            if let Some(Pairing::Found(index)) = *pairing {
                previous_by_live_index[index] = manifest;
            }
        }

        let pairings: Vec<_> = desired.values().map(pair).collect();
        let mut is_paired = vec![false; live.len()];
        let mut objects = Vec::with_capacity(desired.len());
        for (index, pairing) in pairings.iter().enumerate() {
            let manifest = desired.value(index);
            let mut object = ReleaseObject {
                manifest,
                template_path: find_template_path(desired, index),
                is_partial: is_partial(catalog.resolve_manifest_kind(arena, manifest), manifest),
                ..ReleaseObject::default()
            };
            if let Ok(Pairing::Found(live_index)) = *pairing {
                (object.live, object.previous) = (live.value(live_index), previous_by_live_index[live_index]);
                is_paired[live_index] = true;
            }
            objects.push(object);
        }

        let mut scratch = Arena::new();
        let list_object_candidates = |object| {
            scratch.reset();
            list_candidates(&scratch, catalog, object, &options)
        };
        let candidates: Vec<_> = objects.iter().map(list_object_candidates).collect();
        let unpaired: Vec<_> =
            live.values().zip(is_paired).filter_map(|(it, is_paired)| (!is_paired).then_some(it)).collect();
        let release_input = ReleaseInput {
            options,
            objects: &objects,
            candidates: &candidates,
            other_live_objects: &unpaired,
            has_previous: previous.is_some(),
        };
        let (release, writers) = (Release::new(release_input), list_writers(release_input));
        Self { release, writers, pairings, previous_pairings, objects, candidates }
    }

    /// Returns the client that writes the manifest at `index`.
    pub fn create_client(&self, index: usize) -> Client<'_> {
        Client::new(&self.release, self.objects[index])
    }

    /// Returns the other clients that may plausibly write the manifest at `index`.
    pub fn list_alternatives<'p>(&'p self, arena: &'p Arena, index: usize) -> Vec<Client<'p>> {
        self.release.list_alternatives(arena, &self.create_client(index), &self.candidates[index])
    }

    /// Returns true if the manifest at `index` configures the deploy, and is not deployed by it.
    pub fn is_settings_only(&self, index: usize) -> bool {
        let ReleaseObject { manifest, live, .. } = self.objects[index];
        std::ptr::eq(manifest, self.release.settings) && !self.release.tool().is_member(&self.release, live)
    }
}

/// Returns the path in the `# Source:` comment that `helm template` writes above the document at `index`, or "".
fn find_template_path<'s>(set: &'s ObjectSet<'_>, index: usize) -> &'s str {
    let document: Document<'s> = set.get(index);
    let Some(span) = document.node.span() else { return "" };
    // The bound keeps the search linear for a List on a single line.
    const MAX_COMMENT_BYTES: usize = 8192;
    let (text, end) = (document.source_text(), span.start as usize);
    let preceding_lines =
        text[text.floor_char_boundary(end.saturating_sub(MAX_COMMENT_BYTES))..end].lines().rev().map(str::trim);
    let mut comments = preceding_lines.take_while(|line| line.is_empty() || line.starts_with('#') || *line == "---");
    comments.find_map(|line| line.strip_prefix("# Source: ")).unwrap_or_default()
}
