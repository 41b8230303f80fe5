//! The validation of a write to the `resize` subresource of a Pod.

use super::resources::compute_qos_class;
use super::validation::{forbid_container_count_change, immutable_in_spec};
use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::registry::strategy::Write;
use crate::validation::prelude::*;
use crate::validation::resources::to_nanos;

const QUANTITY_MAPS: [&str; 2] = ["resources.requests", "resources.limits"];

const RESIZED_SPEC: Immutable = immutable_in_spec("spec").except(&[
    "containers.resizePolicy",
    "containers.resources.limits.cpu",
    "containers.resources.limits.memory",
    "containers.resources.requests.cpu",
    "containers.resources.requests.memory",
    "initContainers.resizePolicy",
    "initContainers.resources.limits.cpu",
    "initContainers.resources.limits.memory",
    "initContainers.resources.requests.cpu",
    "initContainers.resources.requests.memory",
    "resources",
    "volumes.emptyDir.sizeLimit",
]);

pub fn validate_resize<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let (old_spec, spec) = (write.old.field("spec"), new.field("spec"));
    if let Some(detail) = explain_unresizable_pod(write, new) {
        errors.forbidden("spec", detail).reported_as("[]");
        return;
    }
    if forbid_container_count_change(write.old, new, errors) {
        return;
    }
    write.forbid_change(new, &RESIZED_SPEC, errors);
    let running = write.old.at("status.containerStatuses").items().iter().find(|it| !it.at("state.running").is_null());
    if running.is_some_and(|status| status.get("resources").is_none()) {
        errors.forbidden("spec", "the pod runs on a node that does not support a resize");
    }
    if compute_qos_class(write.context, old_spec) != compute_qos_class(write.context, spec) {
        errors.invalid("spec", "a resize cannot change the pod's QoS class");
    }
    for list in ["containers", "initContainers"] {
        for (index, (old, new)) in old_spec.field(list).items().iter().zip(spec.field(list).items()).enumerate() {
            if old.field("name") != new.field("name") {
                errors.forbidden(("spec", list, index, "name"), "field is immutable").with_origin(Origin::Immutable);
            }
            let path = ("spec", list, index);
            if write.context.version() >= KubernetesVersion::V1_33
                && old.field("resizePolicy") != new.field("resizePolicy")
            {
                errors
                    .forbidden((path, "resizePolicy"), "field is immutable")
                    .reported_as("spec")
                    .with_origin(Origin::Immutable);
            }
            let is_resizable = list == "containers"
                || old.field("restartPolicy").text() == "Always"
                || write.context.is_enabled(FeatureGate::InPlacePodVerticalScalingInitContainers);
            if !is_resizable && has_other_quantities(old, new) {
                let detail = "field is immutable in an init container that is no sidecar";
                errors.forbidden((path, "resources"), detail).reported_as("spec").with_origin(Origin::Immutable);
            }
            for field in QUANTITY_MAPS {
                if old.at(field).entries().iter().any(|entry| new.at(field).get(entry.0).is_none()) {
                    errors.forbidden((path, field), "a resize cannot remove a resource");
                }
            }
        }
    }
}

fn has_other_quantities<'a>(old_container: Value<'a>, new_container: Value<'a>) -> bool {
    let list_quantities =
        |map: Value<'a>| map.entries().iter().map(|&(name, quantity)| (name, to_nanos(quantity.text())));
    QUANTITY_MAPS
        .into_iter()
        .any(|path| !list_quantities(old_container.at(path)).eq(list_quantities(new_container.at(path))))
}

/// Returns the reason if no resize of the pod is accepted.
fn explain_unresizable_pod<'a>(write: &Write<'a, '_>, new: Value<'a>) -> Option<&'static str> {
    let has_pod_level_resources = |pod: Value<'a>| {
        ["requests", "limits"].iter().any(|name| !pod.at("spec.resources").field(name).entries().is_empty())
    };
    if write.old.at("metadata.annotations").get("kubernetes.io/config.mirror").is_some() {
        Some("a static pod cannot be resized")
    } else if write.old.at("spec.os.name").text() == "windows" {
        Some("a Windows pod cannot be resized")
    } else if [write.old, new].into_iter().any(has_pod_level_resources)
        && !write.context.is_enabled(FeatureGate::InPlacePodLevelResourcesVerticalScaling)
    {
        Some("a pod with pod-level resources cannot be resized")
    } else {
        None
    }
}
