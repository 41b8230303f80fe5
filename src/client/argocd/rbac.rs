//! `kubectl auth reconcile`, which Argo CD runs on an RBAC object before a client-side apply.

use crate::client::model::Client;
use crate::client::requests::{Response, create, replace};
use crate::client::tool::Target;
use crate::value::{Arena, Json, Value};
use itertools::iproduct;

const RBAC_V1: &str = "rbac.authorization.k8s.io/v1";

/// Above this many permissions in one rule, the rule is appended whole. The apply that follows replaces it anyway.
const MAX_EXPANDED_PERMISSIONS: usize = 1024;

pub fn has_new_role_ref(live: Value<'_>, body: Value<'_>) -> bool {
    let differs = |path| live.at(path) != body.at(path);
    body.field("apiVersion").text() == RBAC_V1
        && live.get("roleRef").is_some()
        && ["roleRef.kind", "roleRef.name"].into_iter().any(differs)
}

/// Creates the object, or adds the labels, annotations, permissions and subjects of `body` that it lacks. Returns
/// `None` if no request is sent.
pub fn reconcile<'a>(client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> Option<Response<'a>> {
    if body.field("apiVersion").text() != RBAC_V1 {
        return None;
    }
    let Some(live) = target.live.map(|live| live.values) else { return Some(create(client, target, body)) };
    let arena = target.server.arena;
    let mut reconciled = live;
    for path in ["metadata.labels", "metadata.annotations"] {
        // For a key that both have, the live value wins.
        let added = body.at(path).entries().iter().filter(|(key, _)| live.at(path).get(key).is_none());
        let section = added.fold(live.at(path), |section, &(key, value)| section.with(arena, key, value));
        reconciled = reconciled.with_at(arena, path, section);
    }
    let is_granted = |permission: &Value<'a>| live.field("rules").items().iter().any(|rule| covers(rule, permission));
    let permissions = body.field("rules").items().iter().flat_map(|rule| expand_rule(arena, rule));
    reconciled = append_items(arena, reconciled, "rules", permissions.filter(|permission| !is_granted(permission)));

    let is_bound = |subject: &Value<'a>| live.field("subjects").items().contains(subject);
    let subjects = body.field("subjects").items().iter().copied().filter(|subject| !is_bound(subject));
    reconciled = append_items(arena, reconciled, "subjects", subjects);
    (reconciled != live).then(|| replace(client, target, reconciled))
}

fn append_items<'a>(
    arena: &'a Arena,
    object: Value<'a>,
    key: &'a str,
    added: impl Iterator<Item = Value<'a>>,
) -> Value<'a> {
    let items: Vec<_> = object.field(key).items().iter().copied().chain(added).collect();
    if items.is_empty() { object } else { object.with(arena, key, Json::list(arena, &items)) }
}

/// Splits `rule` into rules that each have one API group, resource, verb and resource name.
fn expand_rule<'a>(arena: &'a Arena, rule: Value<'a>) -> Vec<Value<'a>> {
    let mut permissions = vec![Json::EMPTY_MAP];
    for &(key, values) in rule.entries().iter().filter(|(_, values)| !values.items().is_empty()) {
        if permissions.len() * values.items().len() > MAX_EXPANDED_PERMISSIONS {
            return vec![rule];
        }
        let combinations = iproduct!(permissions, values.items());
        permissions =
            combinations.map(|(partial, &value)| partial.with(arena, key, Json::list(arena, &[value]))).collect();
    }
    permissions
}

fn covers<'a>(rule: Value<'a>, permission: Value<'a>) -> bool {
    let is_unrestricted = rule.field("resourceNames").items().is_empty();
    let allows = |key: &str, value: Value<'a>| match rule.field(key).items() {
        _ if key == "resourceNames" && is_unrestricted => true,
        allowed => allowed.iter().any(|&own| own == value || own.text() == "*"),
    };
    (is_unrestricted || permission.get("resourceNames").is_some())
        && permission.entries().iter().all(|(key, values)| values.items().iter().all(|value| allows(key, value)))
}
