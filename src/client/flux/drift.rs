//! Flux's drift detection, and the `spec.ignore` rules of a Kustomization.

use crate::apiserver::LiveObject;
use crate::client::ignored_fields::FieldSelector;
use crate::client::metadata::get_group_kind;
use crate::client::model::Client;
use crate::merge::Operation;
use crate::typed;
use crate::value::{Arena, Json, Value};

/// The fields of one object whose drift does not trigger an apply.
pub struct IgnoredFields(Vec<FieldSelector>);

impl IgnoredFields {
    pub fn for_object(settings: Value<'_>, live: Value<'_>) -> Self {
        let rules = settings.at("spec.ignore").items().iter().filter(|rule| is_selected(rule.field("target"), live));
        let pointers = rules.flat_map(|rule| rule.field("paths").items());
        Self(pointers.map(|pointer| FieldSelector::from_json_pointer(pointer.text())).collect())
    }

    /// Returns true if `predicted`, the result of the dry run, differs from `live` in a field that Flux compares.
    pub fn has_drifted<'a>(&self, arena: &'a Arena, live: Value<'a>, predicted: Value<'a>) -> bool {
        let select_compared = |object: Value<'a>| {
            let object = self.0.iter().fold(object, |object, selector| selector.remove_values(arena, object));
            let content = object.without(arena, "metadata").without(arena, "status");
            (content, object.at("metadata.labels").entries(), object.at("metadata.annotations").entries())
        };
        select_compared(live) != select_compared(predicted)
    }

    /// Edits `body` so that it changes no ignored field: it omits one that another applier owns, and otherwise sends
    /// the live value.
    pub fn preserve_live_values<'a>(
        &self,
        client: &Client<'a>,
        arena: &'a Arena,
        live: &LiveObject<'a>,
        predicted: Value<'a>,
        body: Value<'a>,
    ) -> Value<'a> {
        let drifted = self.0.iter().filter(|it| it.copy_values(arena, live.values, predicted) != predicted);
        drifted.fold(body, |body, selector| {
            let without_field = selector.remove_values(arena, body);
            let remaining = selector.remove_values(arena, live.values);
            let fields = typed::compare(arena, live.kind.root, live.values, remaining).removed;
            let has_other_applier = live.entries.iter().any(|entry| {
                (entry.operation, entry.subresource) == (Operation::Apply, "")
                    && entry.name != client.manager
                    && !entry.fields.intersection(arena, fields).is_empty()
            });
            if has_other_applier || without_field == body {
                without_field
            } else {
                selector.copy_values(arena, live.values, body)
            }
        })
    }
}

/// Returns true if the Kustomize selector `target` matches `object`. Of regular expressions, only a trailing `.*` and
/// alternatives are supported; of label selectors, only `key=value` terms.
fn is_selected(target: Value<'_>, object: Value<'_>) -> bool {
    let ((group, kind), metadata) = (get_group_kind(object), object.field("metadata"));
    let version = object.field("apiVersion").text().rsplit('/').next().unwrap_or_default();
    let (name, namespace) = (metadata.field("name").text(), metadata.field("namespace").text());
    let matches_pattern = |(key, actual): (&str, &str)| match target.field(key) {
        Json::Null | Json::Str("") => true,
        pattern => pattern.text().trim_matches(['(', ')']).split('|').any(|alternative| {
            alternative.strip_suffix(".*").map_or(alternative == actual, |prefix| actual.starts_with(prefix))
        }),
    };
    let matches_terms = |(key, section): (&str, &str)| {
        let mut terms = target.field(key).text().split(',').filter(|term| !term.is_empty());
        terms.all(|term| {
            term.split_once('=')
                .is_some_and(|(key, value)| metadata.field(section).field(key.trim()).text() == value.trim())
        })
    };
    [("group", group), ("version", version), ("kind", kind), ("name", name), ("namespace", namespace)]
        .into_iter()
        .all(matches_pattern)
        && [("labelSelector", "labels"), ("annotationSelector", "annotations")].into_iter().all(matches_terms)
}
