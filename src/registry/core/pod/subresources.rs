//! What each subresource of a pod takes from an update.

use super::feature_gates::drop_stored_status_fields;
use super::resources::{CONTAINER_LISTS, default_pod_level_resources};
use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::registry::strategy::{ResetFields, Write};
use crate::scheme::{RequestContext, Subresource};
use crate::value::{Arena, Value};

pub fn prepare_for_update<'a>(write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
    let (context, arena, old) = (write.context, write.context.arena, write.old);
    let (old_spec, new_spec) = (old.field("spec"), new.field("spec"));
    let replace_spec = |spec| {
        let restored = new.with_fields_of(arena, old, ResetFields::SPEC_AND_METADATA);
        restored.with_fields_of(arena, old, &["status"]).with(arena, "spec", spec)
    };
    let pod = match context.subresource {
        Subresource::Status => return preserve_status_fields(context, old, new),
        Subresource::EphemeralContainers => {
            replace_spec(old_spec.with_fields_of(arena, new_spec, &["ephemeralContainers"]))
        }
        Subresource::Resize => replace_spec(resize_pod(context, old_spec, new_spec)),
        _ => new.with_at(arena, "spec", preserve_pod_level_resources(context, old_spec, new_spec)),
    };
    drop_stored_status_fields(context, pod)
}

/// A client that does not know the pod-level resources must not erase them.
fn preserve_pod_level_resources<'a>(
    context: &RequestContext<'a, '_>,
    old_spec: Value<'a>,
    spec: Value<'a>,
) -> Value<'a> {
    if context.is_enabled(FeatureGate::PodLevelResourcesFixDefaulting) {
        spec.with_default(context.arena, "resources", old_spec.field("resources"))
    } else {
        spec
    }
}

fn resize_pod<'a>(context: &RequestContext<'a, '_>, old_spec: Value<'a>, new_spec: Value<'a>) -> Value<'a> {
    let mut spec = resize_containers(context.arena, old_spec, new_spec);
    for (gate, name) in [
        (FeatureGate::InPlacePodLevelResourcesVerticalScaling, "resources"),
        (FeatureGate::InPlacePodVerticalScalingMemoryBackedVolumes, "volumes"),
    ] {
        if context.is_enabled(gate) {
            spec = spec.with_fields_of(context.arena, new_spec, &[name]);
        }
    }
    if context.is_enabled(FeatureGate::PodLevelResourcesFixDefaulting) {
        spec = default_pod_level_resources(context, preserve_pod_level_resources(context, old_spec, spec));
    }
    spec
}

/// A list with other container names passes unchanged, so that validation rejects it.
fn resize_containers<'a>(arena: &'a Arena, old_spec: Value<'a>, new_spec: Value<'a>) -> Value<'a> {
    CONTAINER_LISTS.into_iter().fold(old_spec, |spec, list| {
        let list_names = |spec: Value<'a>| spec.field(list).items().iter().map(|container| container.field("name"));
        if !list_names(old_spec).eq(list_names(new_spec)) {
            return spec.with_fields_of(arena, new_spec, &[list]);
        }
        let mut sent = new_spec.field(list).items().iter().copied();
        spec.map_items_at(arena, list, |container| {
            container.with_fields_of(arena, sent.next().unwrap_or(container), &["resources", "resizePolicy"])
        })
    })
}

/// A kubelet that does not know these fields must not erase them.
fn preserve_status_fields<'a>(context: &RequestContext<'a, '_>, old: Value<'a>, mut new: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let mut paths = vec!["status.qosClass", "status.observedGeneration"];
    if context.version() >= KubernetesVersion::V1_37 {
        paths.extend([
            "status.resourceClaimStatuses",
            "status.extendedResourceClaimStatus",
            "status.nodeAllocatableResourceClaimStatuses",
        ]);
    }
    for path in paths {
        new = new.with_default(arena, path, old.at(path));
    }
    let mut old_conditions = old.at("status.conditions").items().to_vec();
    new.map_items_at(arena, "status.conditions", |condition| {
        let index = old_conditions.iter().position(|old| old.field("type") == condition.field("type"));
        let old_condition = index.map(|index| old_conditions.remove(index)).unwrap_or_default();
        condition.with_default(arena, "observedGeneration", old_condition.field("observedGeneration"))
    })
}
