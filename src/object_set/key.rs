//! The identity of an object.

use crate::schema::parse_group;
use crate::value::Value;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fmt;

/// What distinguishes an object from every other in a cluster. The API version does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ObjectKey<'a> {
    /// "" for the core group.
    pub group: &'a str,
    pub kind: &'a str,
    /// "" for a cluster-scoped object, and for a manifest that omits it.
    pub namespace: &'a str,
    pub name: &'a str,
}

impl<'a> ObjectKey<'a> {
    pub fn from_object(object: Value<'a>) -> Self {
        let metadata = object.field("metadata");
        Self {
            group: parse_group(object.field("apiVersion").text()),
            kind: object.field("kind").text(),
            namespace: metadata.field("namespace").text(),
            name: metadata.field("name").text(),
        }
    }

    /// Formats the key for people: `Deployment shop/web`, or `Deployment.apps shop/web` if `with_group` is true.
    fn format_label(self, with_group: bool) -> String {
        let Self { group, kind, namespace, name } = self;
        let kind = if with_group && !group.is_empty() { &format!("{kind}.{group}") } else { kind };
        let separator = if namespace.is_empty() { "" } else { "/" };
        format!("{kind} {namespace}{separator}{name}").trim_end().to_owned()
    }
}

impl fmt::Display for ObjectKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}/{}", self.group, self.kind, self.namespace, self.name)
    }
}

/// The identity of an object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ObjectRef {
    /// As in the object.
    pub api_version: String,
    /// As in the object.
    pub kind: String,
    /// "" if the object has none.
    pub name: String,
    /// Absent if the object has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// For display: `Deployment shop/web`. The kind has its API group if another object of the report needs that.
    #[serde(default)]
    pub label: String,
    /// `group/kind/namespace/name`, which is equal for all copies and API versions of one object.
    #[serde(default)]
    pub key: String,
}

impl ObjectRef {
    pub(crate) fn from_object(object: Value<'_>) -> Self {
        let key = ObjectKey::from_object(object);
        Self {
            api_version: object.field("apiVersion").text().to_owned(),
            kind: key.kind.to_owned(),
            name: key.name.to_owned(),
            namespace: (!key.namespace.is_empty()).then(|| key.namespace.to_owned()),
            label: key.format_label(false),
            key: key.to_string(),
        }
    }

    pub(crate) fn to_key(&self) -> ObjectKey<'_> {
        ObjectKey {
            group: parse_group(&self.api_version),
            kind: &self.kind,
            namespace: self.namespace.as_deref().unwrap_or_default(),
            name: &self.name,
        }
    }
}

/// Adds the API group to each label that objects of different groups share.
pub fn disambiguate_labels<'r>(objects: impl IntoIterator<Item = &'r mut ObjectRef>) {
    let mut by_label: HashMap<String, Vec<&mut ObjectRef>> = HashMap::new();
    for object in objects {
        by_label.entry(object.label.clone()).or_default().push(object);
    }
    for objects in by_label.into_values().filter(|objects| objects.iter().any(|it| it.key != objects[0].key)) {
        for object in objects {
            object.label = object.to_key().format_label(true);
        }
    }
}
