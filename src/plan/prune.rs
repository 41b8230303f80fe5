//! Finds the objects of a release that its manifests no longer contain.

use super::{PlanInput, ReleasePlan, find_template_path};
use crate::client::{PrunePolicy, ReleaseObject};
use crate::object_set::{ObjectIndex, ObjectKey, Pairing};
use crate::value::Value;
use itertools::Itertools;

pub struct PrunedObject<'a> {
    /// The live object or, if the input lacks that, its manifest in the previous revision.
    pub object: Value<'a>,
    pub live_index: Option<usize>,
    pub policy: PrunePolicy,
}

#[derive(Default)]
pub struct Pruning<'a> {
    pub objects: Vec<PrunedObject<'a>>,
    /// How many objects would be deleted but are not listed, because the manifests appear to be a part of the release.
    pub unlisted_count: usize,
}

impl<'a> ReleasePlan<'a> {
    pub fn find_pruned_objects(&self, input: PlanInput<'a>) -> Pruning<'a> {
        let (release, tool) = (&self.release, self.release.tool());
        let namespace = release.options.namespace;
        let current_keys: ObjectIndex = self.objects.iter().map(|object| resolve_key(object, namespace)).collect();
        let has_left = |object: &ReleaseObject<'a>| {
            current_keys.find(resolve_key(object, namespace), None).is_ok_and(<[usize]>::is_empty)
        };
        let members = input.live.values().enumerate().filter(|(_, live)| release.has_member(live));
        let members = members.map(|(index, live)| (Some(index), ReleaseObject { live, ..ReleaseObject::default() }));
        let objects: Vec<_> = (self.list_previous_objects(input).chain(members))
            .filter(|(_, object)| has_left(object))
            .unique_by(|(_, object)| resolve_key(object, namespace))
            .filter_map(|(live_index, object)| {
                let policy = tool.get_prune_policy(release, &object)?;
                Some(PrunedObject { object: object.current(), live_index, policy })
            })
            .collect();

        let is_protected = |object: &&PrunedObject<'a>| matches!(object.policy, PrunePolicy::Protected(_));
        let deleted_count = objects.len() - objects.iter().filter(is_protected).count();
        if release.options.prune.is_none() && self.is_part_of_release(input, deleted_count) {
            let unlisted_count = objects.iter().filter(|object| object.policy.is_deletion()).count();
            return Pruning { objects: Vec::new(), unlisted_count };
        }
        Pruning { objects, unlisted_count: 0 }
    }

    /// Returns the objects of the previous revision that may exist, each with the index of its live object.
    fn list_previous_objects(&self, input: PlanInput<'a>) -> impl Iterator<Item = (Option<usize>, ReleaseObject<'a>)> {
        let pairings = input
            .previous
            .into_iter()
            .flat_map(|set| self.previous_pairings.iter().enumerate().map(move |it| (set, it)));
        pairings.filter_map(move |(set, (index, pairing))| {
            let live_index = match pairing.as_ref()? {
                // Only a snapshot proves absence. Other live input often holds just the objects of the new manifests.
                Pairing::Absent if input.live.snapshot.is_some() => return None,
                pairing => pairing.live_index(),
            };
            let object = ReleaseObject {
                live: live_index.map(|index| input.live.value(index)).unwrap_or_default(),
                previous: set.value(index),
                template_path: find_template_path(set, index),
                ..ReleaseObject::default()
            };
            Some((live_index, object))
        })
    }

    /// Returns true if the manifests are evidently not the whole release, from which `missing_count` objects are missing.
    fn is_part_of_release(&self, input: PlanInput<'a>, missing_count: usize) -> bool {
        let has_unresolved_name =
            |object: &ReleaseObject<'a>| object.manifest.at("metadata.name").text().contains("${");
        if !input.desired.errors.is_empty() || self.objects.iter().any(has_unresolved_name) {
            return true;
        }
        let has_settings = (0..self.objects.len()).any(|index| self.is_settings_only(index));
        let has_several_templates = !self.objects.iter().map(|object| object.template_path).all_equal();
        if self.release.has_previous || has_settings || has_several_templates {
            return false;
        }
        let is_single_file = matches!(self.objects[..], [only] if only.template_path.is_empty());
        missing_count > self.objects.len()
            || self.objects.iter().all(|object| object.is_partial)
            || (is_single_file && self.release.is_writer_assumed())
    }
}

/// Returns the key of the object that `object` refers to, with `default_namespace` if it names none.
fn resolve_key<'a>(object: &ReleaseObject<'a>, default_namespace: Option<&'a str>) -> ObjectKey<'a> {
    let key = ObjectKey::from_object(if object.current().is_null() { object.manifest } else { object.current() });
    let uses_default = object.live.is_null() && key.namespace.is_empty();
    ObjectKey { namespace: default_namespace.filter(|_| uses_default).unwrap_or(key.namespace), ..key }
}
