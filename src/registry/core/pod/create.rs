//! What creating a pod adds to it.

use super::resources::{CONTAINER_LISTS, compute_qos_class, default_pod_level_resources, list_containers};
use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::registry::strategy::Write;
use crate::value::{Arena, Json, Value, literal};
use std::collections::BTreeMap;

const SCHEDULING_GATED_CONDITION: Value = literal!({
    "type": "PodScheduled",
    "status": "False",
    "reason": "SchedulingGated",
    "message": "Scheduling is blocked due to non-empty scheduling gates",
});

pub fn prepare_for_create<'a>(write: &Write<'a, '_>, mut pod: Value<'a>) -> Value<'a> {
    let (context, arena) = (write.context, write.context.arena);
    let mut spec = pod.field("spec");
    if context.is_enabled(FeatureGate::PodLevelResourcesFixDefaulting) {
        spec = default_pod_level_resources(context, spec);
    }
    // Until 1.36, the QoS class is the one part of the status that a create takes from the client.
    let sent_class = write.sent.at("status.qosClass").text();
    let accepts_sent_class = !sent_class.is_empty() && context.version() <= KubernetesVersion::V1_36;
    let qos_class = if accepts_sent_class { sent_class } else { compute_qos_class(context, spec) };
    pod = pod.with_text(arena, "status.phase", "Pending").with_text(arena, "status.qosClass", qos_class);
    if !spec.field("schedulingGates").is_null() {
        let condition = SCHEDULING_GATED_CONDITION.with_text(arena, "lastTransitionTime", write.context.now);
        pod = pod.with_item_at(arena, "status.conditions", condition);
    }
    let expand_term = |term| expand_label_keys(arena, term, pod.at("metadata.labels"));
    if context.is_enabled(FeatureGate::MatchLabelKeysInPodTopologySpreadSelectorMerge) {
        spec = spec.map_items_at(arena, "topologySpreadConstraints", expand_term);
    }
    for path in ["affinity.podAffinity", "affinity.podAntiAffinity"] {
        let affinity = spec
            .at(path)
            .map_items_at(arena, "requiredDuringSchedulingIgnoredDuringExecution", expand_term)
            .map_items_at(arena, "preferredDuringSchedulingIgnoredDuringExecution", |weighted| {
                weighted.with_at(arena, "podAffinityTerm", expand_term(weighted.field("podAffinityTerm")))
            });
        spec = spec.with_at(arena, path, affinity);
    }
    for list in CONTAINER_LISTS {
        spec = spec.map_items_at(arena, list, |container| copy_app_armor_annotation(arena, container, pod));
    }
    pod = pod.with_at(arena, "spec", spec);
    if context.version() <= KubernetesVersion::V1_33 { add_app_armor_annotations(arena, pod) } else { pod }
}

/// Turns `matchLabelKeys` and `mismatchLabelKeys` into expressions on the values that those keys have in `labels`.
fn expand_label_keys<'a>(arena: &'a Arena, term: Value<'a>, labels: Value<'a>) -> Value<'a> {
    let mut expressions = term.at("labelSelector.matchExpressions").items().to_vec();
    for (keys, operator) in [("matchLabelKeys", literal!("In")), ("mismatchLabelKeys", literal!("NotIn"))] {
        for &key in term.field(keys).items() {
            expressions.extend(labels.get(key.text()).map(|value| {
                Json::map(arena, &[("key", key), ("operator", operator), ("values", Json::list(arena, &[value]))])
            }));
        }
    }
    if expressions.is_empty() || term.field("labelSelector").is_null() {
        return term;
    }
    term.with_at(arena, "labelSelector.matchExpressions", Json::list(arena, &expressions))
}

/// Copies the deprecated AppArmor annotation to the container's field, unless the pod has that profile.
fn copy_app_armor_annotation<'a>(arena: &'a Arena, container: Value<'a>, pod: Value<'a>) -> Value<'a> {
    let key = format_app_armor_key(container);
    let annotation = pod.at("metadata.annotations").field(&key).text();
    let profile = match (annotation, annotation.strip_prefix("localhost/")) {
        ("unconfined", _) => literal!({ "type": "Unconfined" }),
        ("runtime/default", _) => literal!({ "type": "RuntimeDefault" }),
        (_, Some(name)) if !name.is_empty() => {
            literal!({ "type": "Localhost" }).with_text(arena, "localhostProfile", name)
        }
        _ => return container,
    };
    if profile == pod.at("spec.securityContext.appArmorProfile") || pod.at("spec.os.name").text() == "windows" {
        return container;
    }
    container.with_default(arena, "securityContext.appArmorProfile", profile)
}

/// Gives each container that has an AppArmor profile the deprecated annotation, for older kubelets.
fn add_app_armor_annotations<'a>(arena: &'a Arena, pod: Value<'a>) -> Value<'a> {
    const PROFILE: &str = "securityContext.appArmorProfile";
    let spec = pod.field("spec");
    let create_annotation = |container: Value<'a>| {
        let profile =
            [container, spec].map(|owner| owner.at(PROFILE)).into_iter().find(|profile| !profile.is_null())?;
        let annotation = match profile.field("type").text() {
            "Unconfined" => "unconfined".to_owned(),
            "RuntimeDefault" => "runtime/default".to_owned(),
            "Localhost" => format!("localhost/{}", profile.get("localhostProfile")?.text()),
            _ => return None,
        };
        Some((&*arena.alloc_str(&format_app_armor_key(container)), Json::string(arena, &annotation)))
    };
    let annotations: BTreeMap<_, _> = list_containers(spec).filter_map(create_annotation).collect();
    if annotations.is_empty() || spec.at("os.name").text() == "windows" {
        return pod;
    }
    let annotations = Json::from_entries(arena, arena.alloc_slice_fill_iter(annotations));
    pod.with_at(arena, "metadata.annotations", pod.at("metadata.annotations").with_missing_entries(arena, annotations))
}

fn format_app_armor_key(container: Value<'_>) -> String {
    format!("container.apparmor.security.beta.kubernetes.io/{}", container.field("name").text())
}
