//! Defaults and feature gates of the types in a pod.

use super::feature_gates;
use super::image::default_pull_policy;
use super::resources::{CONTAINER_LISTS, default_pod_level_resources};
use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::scheme::{RequestContext, TypeRule};
use crate::value::{Json, Value, literal};

const CONTAINER_TYPES: &[&str] = &["Container", "EphemeralContainer"];

/// Before 1.8, these annotations held the init containers.
const INIT_CONTAINER_ANNOTATIONS: [&str; 4] = [
    "pod.alpha.kubernetes.io/init-containers",
    "pod.alpha.kubernetes.io/init-container-statuses",
    "pod.beta.kubernetes.io/init-containers",
    "pod.beta.kubernetes.io/init-container-statuses",
];

pub const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(
        &["PodSpec"],
        literal!({
            "dnsPolicy": "ClusterFirst",
            "restartPolicy": "Always",
            "schedulerName": "default-scheduler",
            "securityContext": {},
            "terminationGracePeriodSeconds": 30,
        }),
    ),
    TypeRule::defaults(
        CONTAINER_TYPES,
        literal!({ "terminationMessagePath": "/dev/termination-log", "terminationMessagePolicy": "File" }),
    ),
    TypeRule::defaults(
        &["Probe"],
        literal!({ "timeoutSeconds": 1, "periodSeconds": 10, "successThreshold": 1, "failureThreshold": 3 }),
    ),
    TypeRule::defaults(&["HTTPGetAction"], literal!({ "path": "/", "scheme": "HTTP" })),
    TypeRule::defaults(&["ObjectFieldSelector"], literal!({ "apiVersion": "v1" })),
    TypeRule::defaults(
        &["ConfigMapVolumeSource", "DownwardAPIVolumeSource", "ProjectedVolumeSource", "SecretVolumeSource"],
        literal!({ "defaultMode": 0o644 }),
    ),
    TypeRule::defaults(&["HostPathVolumeSource"], literal!({ "type": "" })),
    TypeRule::defaults(&["ServiceAccountTokenProjection"], literal!({ "expirationSeconds": 3600 })),
    TypeRule::hook(&["Pod"], default_pod),
    TypeRule::hook(&["Pod", "PodTemplateSpec"], drop_init_container_annotations).until(KubernetesVersion::V1_36),
    TypeRule::storage_hook(&["Pod", "PodTemplateSpec"], drop_init_container_annotations)
        .since(KubernetesVersion::V1_37),
    TypeRule::hook(&["PodSpec"], synchronize_service_account),
    TypeRule::hook(&["PodStatus"], synchronize_pod_ips),
    TypeRule::hook(CONTAINER_TYPES, |context, container, _| {
        default_pull_policy(context.arena, container, "image", "imagePullPolicy")
    }),
    TypeRule::hook(&["ImageVolumeSource"], |context, source, _| {
        default_pull_policy(context.arena, source, "reference", "pullPolicy")
    })
    .if_enabled(FeatureGate::ImageVolume),
    TypeRule::hook(&["Volume"], default_volume_source),
    TypeRule::include(feature_gates::SPEC_RULES),
    TypeRule::include(feature_gates::STATUS_RULES),
];

/// The defaults that a Pod gets and a template does not.
fn default_pod<'a>(context: &RequestContext<'a, '_>, pod: Value<'a>, _: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let mut spec = pod.field("spec").with_default(arena, "enableServiceLinks", literal!(true));
    let uses_host_network = spec.field("hostNetwork").is_true();
    let default_host_port = |port: Value<'a>| port.with_default(arena, "hostPort", port.field("containerPort"));
    for list in CONTAINER_LISTS {
        spec = spec.map_items_at(arena, list, |container| {
            let requests =
                container.at("resources.requests").with_missing_entries(arena, container.at("resources.limits"));
            let container = container.with_at(arena, "resources.requests", requests);
            if uses_host_network { container.map_items_at(arena, "ports", default_host_port) } else { container }
        });
    }
    if spec.field("terminationGracePeriodSeconds").as_int().is_some_and(i64::is_negative) {
        spec = spec.with(arena, "terminationGracePeriodSeconds", literal!(1));
    }
    if !context.is_enabled(FeatureGate::PodLevelResourcesFixDefaulting) {
        spec = default_pod_level_resources(context, spec);
    }
    pod.with(arena, "spec", spec)
}

fn drop_init_container_annotations<'a>(context: &RequestContext<'a, '_>, object: Value<'a>, _: Value<'a>) -> Value<'a> {
    let drop_annotation = |object: Value<'a>, key| object.without_key_at(context.arena, "metadata.annotations", key);
    INIT_CONTAINER_ANNOTATIONS.into_iter().fold(object, drop_annotation)
}

/// `serviceAccount` is a deprecated alias of `serviceAccountName`.
fn synchronize_service_account<'a>(context: &RequestContext<'a, '_>, spec: Value<'a>, _: Value<'a>) -> Value<'a> {
    let spec = spec.with_default(context.arena, "serviceAccountName", spec.field("serviceAccount"));
    spec.with_at(context.arena, "serviceAccount", spec.field("serviceAccountName"))
}

/// If `podIP` and the first of `podIPs` disagree, `podIP` takes precedence.
fn synchronize_pod_ips<'a>(context: &RequestContext<'a, '_>, status: Value<'a>, _: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let first = status.field("podIPs").items().first().map(|entry| entry.field("ip"));
    match (status.field("podIP"), first) {
        (Json::Null, Some(first)) if !first.text().is_empty() => status.with(arena, "podIP", first),
        (single @ Json::Str(_), first) if first != Some(single) => {
            status.with(arena, "podIPs", Json::list(arena, &[Json::map(arena, &[("ip", single)])]))
        }
        _ => status,
    }
}

fn default_volume_source<'a>(context: &RequestContext<'a, '_>, volume: Value<'a>, _: Value<'a>) -> Value<'a> {
    let has_source = volume.entries().len() > 1;
    if has_source { volume } else { volume.with(context.arena, "emptyDir", Json::EMPTY_MAP) }
}
