//! The `spec.ignoreDifferences` rules of an Application.

use crate::apiserver::LiveObject;
use crate::caveat::{Caveat, CaveatCode};
use crate::client::ignored_fields::FieldSelector;
use crate::client::metadata::{LAST_APPLIED_ANNOTATION, get_group_kind};
use crate::client::model::Client;
use crate::fieldpath::FieldSet;
use crate::scheme::Subresource;
use crate::typed;
use crate::value::{Arena, Json, Value};

/// Returns the strings in the list `field` of each rule that selects the client's object.
fn list_rule_values<'a>(client: &Client<'a>, field: &'static str) -> impl Iterator<Item = &'a str> {
    let live = client.object.live;
    let (group, kind) = get_group_kind(live);
    let selects_object = move |rule: &&Value<'a>| {
        let matches = |key, actual| [actual, "*"].contains(&rule.field(key).text());
        let matches_if_set = |key| ["", live.field("metadata").field(key).text()].contains(&rule.field(key).text());
        matches("group", group) && matches("kind", kind) && matches_if_set("name") && matches_if_set("namespace")
    };
    let rules = client.release.settings.at("spec.ignoreDifferences").items().iter().filter(selects_object);
    rules.flat_map(move |rule| rule.field(field).items()).map(|value| value.text())
}

pub fn list_unsupported_expressions(client: &Client<'_>) -> Vec<Caveat> {
    let unsupported =
        list_rule_values(client, "jqPathExpressions").filter(|it| FieldSelector::from_jq_path(it).is_none());
    let to_caveat = |expression| {
        let message =
            format!("The jq expression `{expression}` is not evaluated, so Argo CD may ignore some of these changes.");
        Caveat::new(CaveatCode::Tool, message)
    };
    unsupported.map(to_caveat).collect()
}

/// Returns `body` with the live values of the ignored fields.
pub fn copy_live_values<'a>(
    client: &Client<'a>,
    arena: &'a Arena,
    live: &LiveObject<'a>,
    body: Value<'a>,
) -> Value<'a> {
    let selectors = list_rule_values(client, "jsonPointers")
        .map(FieldSelector::from_json_pointer)
        .chain(list_rule_values(client, "jqPathExpressions").filter_map(FieldSelector::from_jq_path));
    let body = selectors.fold(body, |body, selector| selector.copy_values(arena, live.values, body));

    let is_ignored = |name| list_rule_values(client, "managedFieldsManagers").any(|manager| manager == name);
    let entries =
        live.entries.iter().filter(|entry| entry.subresource != Subresource::Status && is_ignored(entry.name));
    let fields = FieldSet::union_of(arena, &entries.map(|entry| entry.fields).collect::<Vec<_>>());
    if fields.is_empty() {
        return body;
    }
    typed::merge(arena, live.kind.root, body, typed::extract(arena, live.kind.root, live.values, fields))
}

/// Returns true if `synced`, the object after a sync, differs from `live` only in fields that Argo CD's diff ignores.
pub fn is_in_sync<'a>(client: &Client<'a>, arena: &'a Arena, live: &LiveObject<'a>, synced: Value<'a>) -> bool {
    let normalize =
        |object| LAST_APPLIED_ANNOTATION.remove(arena, object).with_at(arena, "metadata.generation", &Json::Null);
    normalize(copy_live_values(client, arena, live, synced)) == normalize(live.values)
}
