//! Which terminated containers the status of a Pod may report as waiting or running again.

use crate::cluster::FeatureGate;
use crate::registry::strategy::Write;
use crate::validation::prelude::*;

/// The path of each list of statuses, with that of its containers.
const STATUS_LISTS: [(&str, &str); 3] = [
    ("status.containerStatuses", "spec.containers"),
    ("status.initContainerStatuses", "spec.initContainers"),
    ("status.ephemeralContainerStatuses", EPHEMERAL_CONTAINERS),
];
const EPHEMERAL_CONTAINERS: &str = "spec.ephemeralContainers";

pub fn forbid_restarts<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let (pod_policy, has_rules) =
        (write.old.at("spec.restartPolicy").text(), write.context.is_enabled(FeatureGate::ContainerRestartRules));
    let restarts_all = can_restart_all_containers(write.old);
    for (status_path, container_path) in STATUS_LISTS {
        let containers = ListIndex::new(write.old.at(container_path), "name");
        let new_statuses = ListIndex::new(new.at(status_path), "name");
        for (index, status) in write.old.at(status_path).items().iter().enumerate() {
            let (name, terminated) = (status.field("name").text(), status.at("state.terminated"));
            if terminated.is_null() || new_statuses.find(name).is_none_or(|it| !it.at("state.terminated").is_null()) {
                continue;
            }
            let exit_code = get_int(terminated, "exitCode");
            let can_restart = match containers.find(name) {
                _ if container_path == EPHEMERAL_CONTAINERS => false,
                _ if restarts_all => true,
                Some(container) if is_set(container, "restartPolicy") => {
                    has_restart_rule(container, exit_code)
                        || allows_restart(container.field("restartPolicy").text(), exit_code)
                }
                None if has_rules => false,
                _ => allows_restart(pod_policy, exit_code),
            };
            if !can_restart {
                let detail = format!("must stay terminated: the container {} is not restarted", quote(name));
                errors.forbidden((status_path, index, "state"), detail);
            }
        }
    }
}

fn allows_restart(policy: &str, exit_code: i64) -> bool {
    policy == "Always" || policy == "OnFailure" && exit_code != 0
}

/// Every action of a rule restarts the container.
fn has_restart_rule(container: Value<'_>, exit_code: i64) -> bool {
    container.field("restartPolicyRules").items().iter().filter_map(|rule| rule.get("exitCodes")).any(|codes| {
        let is_listed = codes.field("values").items().iter().any(|value| value.as_int() == Some(exit_code));
        is_listed == (codes.field("operator").text() == "In")
    })
}

fn can_restart_all_containers(pod: Value<'_>) -> bool {
    let containers = ["spec.containers", "spec.initContainers"].into_iter().flat_map(|path| pod.at(path).items());
    let mut rules = containers.flat_map(|container| container.field("restartPolicyRules").items());
    rules.any(|rule| rule.field("action").text() == "RestartAllContainers")
}
