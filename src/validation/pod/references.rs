//! The rules that relate a container to the rest of its pod spec.

use super::containers::{for_each_container, list_containers};
use crate::validation::prelude::*;
use crate::validation::resources::{is_huge_pages, to_nanos};
use std::collections::BTreeMap;

pub const CONTAINER_REFERENCES: Rules = &[
    Check(check_container_names),
    Check(check_host_ports),
    Check(check_resource_claims),
    Check(check_sleep_actions),
    If(Is("restartPolicy", &["Never"]), &[Check(check_resize_without_restart)]),
    If(Set("resources"), &[Check(check_pod_resources)]),
    If(Enabled(FeatureGate::EnvFiles), &[Check(check_env_file_volumes)]),
    If(Enabled(FeatureGate::ContainerStopSignals), &[Check(check_stop_signals)]),
];

/// Checks that mounts and devices name a volume of `spec`, or a claim for which `is_added_claim` holds.
pub fn check_volume_references<'a>(spec: Value<'a>, is_added_claim: impl Fn(&str) -> bool, errors: &mut ErrorList<'a>) {
    let volumes = ListIndex::new(spec.field("volumes"), "name");
    for (path, container) in list_containers(spec) {
        for list in ["volumeMounts", "volumeDevices"] {
            for (index, item) in container.field(list).items().iter().enumerate() {
                let (name, path) = (item.field("name").text(), (path, list, index, "name"));
                let is_claim = |volume| is_set(volume, "persistentVolumeClaim") || is_set(volume, "ephemeral");
                match volumes.find(name) {
                    _ if name.is_empty() || is_added_claim(name) => {}
                    None => _ = errors.add(NotFound, path, format!("no volume is named {}", quote(name))),
                    Some(volume) if list == "volumeDevices" && !is_claim(volume) => {
                        errors.invalid(path, "must name a persistentVolumeClaim or ephemeral volume");
                    }
                    Some(_) => {}
                }
            }
        }
    }
}

fn check_container_names<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let names = list_containers(spec).map(|(path, container)| ((path, "name"), container.field("name").text()));
    for_each_duplicate(names, |first, repeat| {
        errors.duplicate(repeat, "another container has the same name").related_to(first);
    });
    let targets = ["containers", "initContainers"].map(|list| ListIndex::new(spec.field(list), "name"));
    for (index, container) in spec.field("ephemeralContainers").items().iter().enumerate() {
        let target = container.field("targetContainerName").text();
        if !target.is_empty() && !targets.iter().any(|names| names.contains(target)) {
            let path = ("ephemeralContainers", index, "targetContainerName");
            errors.add(NotFound, path, format!("no container is named {}", quote(target)));
        }
    }
}

/// The ports of the containers in `list` that have a `hostPort`, each with the path of that field.
fn list_host_ports<'a>(
    spec: Value<'a>,
    list: &'a str,
) -> impl Iterator<Item = ((&'a str, usize, &'a str, usize, &'a str), Value<'a>)> + Clone {
    spec.field(list).items().iter().enumerate().flat_map(move |(container_index, container)| {
        let ports = container.field("ports").items().iter().enumerate().filter(|(_, port)| is_set(port, "hostPort"));
        ports.map(move |(index, &port)| ((list, container_index, "ports", index, "hostPort"), port))
    })
}

fn check_host_ports<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    // Init containers run one at a time, so their ports conflict only within one container.
    for (list, is_concurrent) in [("containers", true), ("initContainers", false)] {
        let keys = list_host_ports(spec, list).map(|(path, port)| {
            let scope = if is_concurrent { 0 } else { path.1 };
            (path, (scope, get_int(port, "hostPort"), port.field("protocol").text(), port.field("hostIP").text()))
        });
        for_each_duplicate(keys, |first, repeat| {
            let reported = (list, if is_concurrent { repeat.1 } else { 0 }, "ports", repeat.3, "hostPort");
            let detail = "another port has the same hostPort, protocol and hostIP";
            errors.duplicate(repeat, detail).related_to(first).reported_at(reported);
        });
    }
    if spec.field("hostNetwork").is_true() {
        for (path, port) in list_host_ports(spec, "containers") {
            if port.field("hostPort") != port.field("containerPort") {
                errors.invalid(path, "must equal containerPort when hostNetwork is true").related_to("hostNetwork");
            }
        }
    }
}

fn check_resource_claims<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let claims = ListIndex::new(spec.field("resourceClaims"), "name");
    for (path, container) in list_containers(spec) {
        for (index, claim) in container.field("resources").field("claims").items().iter().enumerate() {
            let name = claim.field("name").text();
            if !name.is_empty() && !claims.contains(name) {
                let detail = format!("no item of resourceClaims is named {}", quote(name));
                errors.add(NotFound, (path, "resources.claims", index), detail);
            }
        }
    }
}

fn check_sleep_actions<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    const GRACE_PERIOD: &str = "terminationGracePeriodSeconds";
    let Some(grace_period) = spec.field(GRACE_PERIOD).as_int() else { return };
    for (path, container) in list_containers(spec) {
        for &(hook, handler) in container.field("lifecycle").entries() {
            if handler.field("sleep").field("seconds").as_int().is_some_and(|seconds| seconds > grace_period) {
                let path = (path, "lifecycle", hook, "sleep", Step::UnprintedField("seconds"));
                errors
                    .invalid(path, format!("must not exceed {GRACE_PERIOD}, which is {grace_period}"))
                    .related_to(GRACE_PERIOD);
            }
        }
    }
}

fn check_resize_without_restart<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    for (path, container) in list_containers(spec) {
        for (index, policy) in container.field("resizePolicy").items().iter().enumerate() {
            if policy.field("restartPolicy").text() != "NotRequired" {
                let path = (path, "resizePolicy", Step::UnprintedIndex(index), Step::UnprintedField("restartPolicy"));
                let detail = "must be \"NotRequired\" when the pod's restartPolicy is \"Never\"";
                errors.invalid(path, detail).related_to("restartPolicy");
            }
        }
    }
}

/// The peak of each resource in the containers' `requests` or `limits`, in billionths.
fn aggregate_resources<'a>(spec: Value<'a>, bound: &str) -> BTreeMap<&'a str, i128> {
    let list_quantities = |container: Value<'a>| {
        container.field("resources").field(bound).entries().iter().map(|&(name, it)| (name, to_nanos(it.text())))
    };
    let (mut running, mut peak) = (BTreeMap::<_, i128>::new(), BTreeMap::new());
    for (list, are_long_running) in [("initContainers", false), ("containers", true)] {
        for container in spec.field(list).items() {
            for (name, quantity) in list_quantities(container) {
                let total = running.get(name).unwrap_or(&0).saturating_add(quantity);
                if are_long_running || container.field("restartPolicy").text() == "Always" {
                    running.insert(name, total);
                }
                peak.insert(name, total.max(peak.get(name).copied().unwrap_or(0)));
            }
        }
    }
    peak
}

fn check_pod_resources<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let resources = spec.field("resources");
    for bound in ["requests", "limits"] {
        for (name, total) in aggregate_resources(spec, bound) {
            let is_summed = bound == "requests" || is_huge_pages(name);
            if is_summed && resources.field(bound).get(name).is_some_and(|pod| to_nanos(pod.text()) < total) {
                errors.invalid(("resources", bound, Step::Key(name)), "must be at least the total of the containers");
            }
        }
    }
    for (index, container) in spec.field("containers").items().iter().enumerate() {
        for &(name, limit) in container.at("resources.limits").entries() {
            if resources.field("limits").get(name).is_some_and(|pod| to_nanos(pod.text()) < to_nanos(limit.text())) {
                errors
                    .invalid(
                        ("containers", index, "resources.limits", Step::Key(name)),
                        "must not exceed the pod's limit",
                    )
                    .related_to(("resources.limits", Step::Key(name)))
                    .reported_at(("resources.containers", index, Step::Key(name), "limits"));
            }
        }
    }
}

fn check_env_file_volumes<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let volumes = ListIndex::new(spec.field("volumes"), "name");
    for_each_container(spec, errors, |container, errors| {
        for (index, variable) in container.field("env").items().iter().enumerate() {
            let Some(selector) = variable.field("valueFrom").get("fileKeyRef") else { continue };
            let (name, path) = (selector.field("volumeName").text(), ("env", index, "valueFrom.fileKeyRef.volumeName"));
            match volumes.find(name) {
                None => _ = errors.add(NotFound, path, format!("no volume is named {}", quote(name))),
                Some(volume) if !is_set(volume, "emptyDir") => _ = errors.invalid(path, "must name an emptyDir volume"),
                Some(_) => {}
            }
        }
    });
}

fn check_stop_signals<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    for_each_container(spec, errors, |container, errors| {
        const PATH: &str = "lifecycle.stopSignal";
        let Some(signal) = container.at(PATH).as_str() else { return };
        match spec.at("os.name").text() {
            "" => _ = errors.forbidden(PATH, "must not be set when the pod's os.name is unset"),
            "windows" if !matches!(signal, "SIGKILL" | "SIGTERM") => {
                _ = errors.not_supported(PATH, &["SIGKILL", "SIGTERM"])
            }
            "linux" if !declared::SIGNAL.contains(&signal) => _ = errors.not_supported(PATH, declared::SIGNAL),
            _ => {}
        }
    });
}
