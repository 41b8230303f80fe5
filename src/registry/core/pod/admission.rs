//! The default admission plugins that change a Pod on update: DefaultTolerationSeconds and Priority.
//!
//! The other default plugins act on create only. What they added has no owner, so an apply keeps it.

use crate::value::{Arena, Value, literal};

const DEFAULT_TOLERATIONS: [Value; 2] = [
    literal!({ "effect": "NoExecute", "key": "node.kubernetes.io/not-ready", "operator": "Exists", "tolerationSeconds": 300 }),
    literal!({ "effect": "NoExecute", "key": "node.kubernetes.io/unreachable", "operator": "Exists", "tolerationSeconds": 300 }),
];
/// The ServiceAccount plugin names its token volume with this prefix.
const TOKEN_VOLUME_PREFIX: &str = "kube-api-access-";

/// Applies the plugins to `new` if `old` shows that the cluster runs its default plugins.
pub fn admit_update<'a>(arena: &'a Arena, old: Value<'a>, new: Value<'a>) -> Value<'a> {
    if !shows_default_admission(old) {
        return new;
    }
    let restore_if_unset =
        |pod: Value<'a>, path| if pod.at(path).is_null() { pod.with_at(arena, path, old.at(path)) } else { pod };
    let new = ["spec.priority", "spec.preemptionPolicy"].into_iter().fold(new, restore_if_unset);
    DEFAULT_TOLERATIONS.into_iter().fold(new, |pod, default| add_toleration(arena, old, pod, default))
}

fn shows_default_admission(pod: Value<'_>) -> bool {
    let is_token_volume = |volume: &Value<'_>| volume.field("name").text().starts_with(TOKEN_VOLUME_PREFIX);
    pod.at("spec.tolerations").items().ends_with(&DEFAULT_TOLERATIONS)
        || pod.at("spec.volumes").items().iter().any(is_token_volume)
}

/// The cluster configures the duration, so it is taken from `old`. Without such a toleration there, the plugin is off.
fn add_toleration<'a>(arena: &'a Arena, old: Value<'a>, new: Value<'a>, default: Value<'a>) -> Value<'a> {
    let find_covering = |pod: Value<'a>| {
        let covers =
            |toleration: Value<'a>, key| toleration.field(key).is_null() || toleration.field(key) == default.field(key);
        pod.at("spec.tolerations")
            .items()
            .iter()
            .find(|toleration| covers(toleration, "key") && covers(toleration, "effect"))
    };
    match (find_covering(old), find_covering(new)) {
        (Some(previous), None) => {
            let seconds = previous.get("tolerationSeconds").unwrap_or(default.field("tolerationSeconds"));
            new.with_item_at(arena, "spec.tolerations", default.with(arena, "tolerationSeconds", seconds))
        }
        _ => new,
    }
}
