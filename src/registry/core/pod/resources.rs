//! Sums of a pod's resource requests and limits.

use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::quantity::Quantity;
use crate::scheme::RequestContext;
use crate::value::{Arena, Json, Value};

pub const CONTAINER_LISTS: [&str; 2] = ["containers", "initContainers"];

const REQUESTS: &str = "resources.requests";
const LIMITS: &str = "resources.limits";
const QOS_RESOURCES: [&str; 2] = ["cpu", "memory"];

fn get_quantity(resources: Value<'_>, name: &str) -> Quantity {
    Quantity::parse(resources.field(name).text()).unwrap_or_default()
}

pub fn list_containers(spec: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    CONTAINER_LISTS.into_iter().flat_map(|list| spec.field(list).items().iter().copied())
}

/// The most of the resource `name` that the containers need at one time. A sidecar runs beside all that start after it.
fn compute_effective_quantity(spec: Value<'_>, path: &str, name: &str) -> Quantity {
    let read_quantity = |container: &Value| get_quantity(container.at(path), name);
    let mut running =
        spec.field("containers").items().iter().map(read_quantity).fold(Quantity::default(), Quantity::add);
    let (mut sidecars, mut initializing) = (Quantity::default(), Quantity::default());
    for container in spec.field("initContainers").items() {
        let mut current = read_quantity(container).add(sidecars);
        if container.field("restartPolicy").text() == "Always" {
            running = running.add(read_quantity(container));
            sidecars = sidecars.add(read_quantity(container));
            current = sidecars;
        }
        if current.nanos() > initializing.nanos() {
            initializing = current;
        }
    }
    if initializing.nanos() > running.nanos() { initializing } else { running }
}

/// Sets each unset pod-level resource at `path` that passes `predicate` and that some container sets.
fn default_from_containers<'a>(
    arena: &'a Arena,
    mut spec: Value<'a>,
    path: &'a str,
    predicate: impl Fn(&str) -> bool,
) -> Value<'a> {
    for &(name, _) in list_containers(spec).flat_map(|container| container.at(path).entries()) {
        if predicate(name) && spec.at(path).get(name).is_none() {
            let total = compute_effective_quantity(spec, path, name).to_text();
            spec = spec.with_key_at(arena, path, name, Json::string(arena, &total));
        }
    }
    spec
}

/// A pod that sets some pod-level resources gets the rest from its containers, or else from its limits.
pub fn default_pod_level_resources<'a>(context: &RequestContext<'a, '_>, mut spec: Value<'a>) -> Value<'a> {
    if !context.is_enabled(FeatureGate::PodLevelResources) || !has_requests_or_limits(spec) {
        return spec;
    }
    let (arena, requests) = (context.arena, spec.at(REQUESTS));
    let has_fixed_defaulting = context.is_enabled(FeatureGate::PodLevelResourcesFixDefaulting);
    if context.version() >= KubernetesVersion::V1_33 {
        let is_unrequested_huge_pages = |name: &str| name.starts_with("hugepages-") && requests.get(name).is_none();
        spec = default_from_containers(arena, spec, LIMITS, is_unrequested_huge_pages);
    }
    let limits = spec.at(LIMITS);
    if has_fixed_defaulting || !limits.is_null() {
        spec = default_from_containers(arena, spec, REQUESTS, |name| QOS_RESOURCES.contains(&name));
        spec = spec.with_at(arena, REQUESTS, spec.at(REQUESTS).with_missing_entries(arena, limits));
    }
    if has_fixed_defaulting { default_limits(arena, spec) } else { spec }
}

fn has_requests_or_limits(spec: Value<'_>) -> bool {
    !spec.at(REQUESTS).is_null() || !spec.at(LIMITS).is_null()
}

/// A requested resource that every container limits gets the containers' total as its limit, or else the request.
fn default_limits<'a>(arena: &'a Arena, mut spec: Value<'a>) -> Value<'a> {
    for &(name, request) in spec.at(REQUESTS).entries() {
        let mut containers = list_containers(spec).chain(spec.field("ephemeralContainers").items().iter().copied());
        if spec.at(LIMITS).get(name).is_none() && containers.all(|container| container.at(LIMITS).get(name).is_some()) {
            let total = compute_effective_quantity(spec, LIMITS, name);
            let exceeds_total = get_quantity(spec.at(REQUESTS), name).nanos() > total.nanos();
            let limit = if exceeds_total { request } else { Json::string(arena, &total.to_text()) };
            spec = spec.with_key_at(arena, LIMITS, name, limit);
        }
    }
    spec
}

/// Whether the pod-level resources decide the QoS class, instead of those of the containers.
fn has_pod_level_qos(context: &RequestContext<'_, '_>, spec: Value<'_>) -> bool {
    let counts_empty_resources = !context.is_enabled(FeatureGate::PodLevelResourcesFixKubeletQOSClass);
    context.is_enabled(FeatureGate::PodLevelResources)
        && (has_requests_or_limits(spec) || counts_empty_resources && !spec.field("resources").is_null())
}

pub fn compute_qos_class(context: &RequestContext<'_, '_>, spec: Value<'_>) -> &'static str {
    let consumers = if has_pod_level_qos(context, spec) { vec![spec] } else { list_containers(spec).collect() };
    let (mut has_resources, mut is_guaranteed) = (false, true);
    for consumer in consumers {
        for name in QOS_RESOURCES {
            let [request, limit] = [REQUESTS, LIMITS].map(|path| get_quantity(consumer.at(path), name).nanos().max(0));
            has_resources |= request > 0 || limit > 0;
            is_guaranteed &= limit > 0 && limit == request;
        }
    }
    match (has_resources, is_guaranteed) {
        (false, _) => "BestEffort",
        (true, true) => "Guaranteed",
        (true, false) => "Burstable",
    }
}
