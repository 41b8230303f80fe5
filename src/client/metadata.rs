//! Reads and edits the labels, annotations and undecoded managedFields of an object.

use super::model::MemberQuery;
use super::options::ApplyMode;
use crate::apiserver::{LAST_APPLIED, MANAGED_FIELDS};
use crate::schema::parse_group;
use crate::value::{Arena, Json, Value};

/// A label or an annotation.
#[derive(Clone, Copy)]
pub struct MetadataKey<'k> {
    /// `labels` or `annotations`.
    section: &'static str,
    name: &'k str,
}

pub const LAST_APPLIED_ANNOTATION: MetadataKey = MetadataKey::annotation(LAST_APPLIED);

impl<'k> MetadataKey<'k> {
    pub const fn label(name: &'k str) -> Self {
        Self { section: "labels", name }
    }

    pub const fn annotation(name: &'k str) -> Self {
        Self { section: "annotations", name }
    }

    pub fn name(self) -> &'k str {
        self.name
    }

    /// Returns the value in `object`, unless it is absent or empty.
    pub fn get(self, object: Value<'_>) -> Option<&str> {
        object.field("metadata").field(self.section).field(self.name).as_str().filter(|value| !value.is_empty())
    }

    /// Returns the items of a comma-separated value.
    pub fn split(self, object: Value<'_>) -> impl Iterator<Item = &str> {
        self.get(object).into_iter().flat_map(|list| list.split(',')).map(str::trim)
    }

    /// Returns `object` with the key set to `value`. It is unchanged if `value` is `None`, or if the section is not a
    /// map, so that the API server reports that error.
    pub fn set(self, arena: &'k Arena, object: Value<'k>, value: Option<&'k str>) -> Value<'k> {
        let metadata = object.field("metadata");
        match (value, metadata.field(self.section)) {
            (Some(value), section @ (Json::Map(_) | Json::Null)) => {
                let section = section.with(arena, self.name, Json::from_str(arena, value));
                object.with(arena, "metadata", metadata.with(arena, self.section, section))
            }
            _ => object,
        }
    }

    pub fn remove(self, arena: &'k Arena, object: Value<'k>) -> Value<'k> {
        let metadata = object.field("metadata");
        let Some(section) = metadata.get(self.section) else { return object };
        object.with(arena, "metadata", metadata.with(arena, self.section, section.without(arena, self.name)))
    }

    /// Returns the query for the objects in which this label has `value`.
    pub fn create_query<'a>(self, value: &str) -> MemberQuery<'a> {
        let (label_selector, tracking_text) =
            (format!("{}={value}", self.name), format!("\"{}\":\"{value}\"", self.name));
        MemberQuery { label_selector: Some(label_selector), tracking_text, settings: None }
    }

    /// Returns true if `manager` owns the key in `live`.
    pub fn is_owned_by(self, live: Value<'_>, manager: &str) -> bool {
        self.get(live).is_some() && list_entries(live).any(|entry| entry.manager == manager && entry.owns(self))
    }
}

/// A managedFields entry whose field set has not been decoded.
#[derive(Clone, Copy)]
pub struct RawEntry<'a> {
    pub manager: &'a str,
    pub is_apply: bool,
    pub subresource: &'a str,
    pub time: &'a str,
    pub fields: Value<'a>,
}

impl RawEntry<'_> {
    pub fn owns(&self, key: MetadataKey<'_>) -> bool {
        let get_child = |fields: Value<'_>, name: &str| {
            fields.entries().iter().position(|(field, _)| field.strip_prefix("f:") == Some(name))
        };
        let mut path = ["metadata", key.section, key.name].into_iter();
        path.try_fold(self.fields, |fields, name| Some(fields.entries()[get_child(fields, name)?].1)).is_some()
    }
}

/// Returns the managedFields entries of `live`, including those of subresources.
pub fn list_all_entries(live: Value<'_>) -> impl Iterator<Item = RawEntry<'_>> + Clone {
    live.at(MANAGED_FIELDS).items().iter().map(|entry| RawEntry {
        manager: entry.field("manager").text(),
        is_apply: entry.field("operation").text() == "Apply",
        subresource: entry.field("subresource").text(),
        time: entry.field("time").text(),
        fields: entry.field("fieldsV1"),
    })
}

/// Returns the managedFields entries of the main resource of `live`.
pub fn list_entries(live: Value<'_>) -> impl Iterator<Item = RawEntry<'_>> + Clone {
    list_all_entries(live).filter(|entry| entry.subresource.is_empty())
}

/// Returns the mode of the most recent write of `manager` to any of `live_objects`.
pub fn detect_last_mode<'a>(live_objects: impl IntoIterator<Item = Value<'a>>, manager: &str) -> Option<ApplyMode> {
    let writes = live_objects.into_iter().flat_map(|live| {
        let entries = list_entries(live).filter(move |entry| entry.manager == manager);
        // A switch to server-side apply removes the Update entry, so one next to an Apply entry is the later write.
        let has_apply = entries.clone().any(|entry| entry.is_apply);
        entries.map(move |entry| (entry.time, has_apply, !entry.is_apply))
    });
    writes.max().map(|(_, _, is_update)| ApplyMode::from_server_side(!is_update))
}

/// Returns the API group and the kind of `object`.
pub fn get_group_kind(object: Value<'_>) -> (&str, &str) {
    (parse_group(object.field("apiVersion").text()), object.field("kind").text())
}

/// Returns the string at the dotted `path` of `object`, unless it is absent or empty.
pub fn get_text<'a>(object: Value<'a>, path: &str) -> Option<&'a str> {
    object.at(path).as_str().filter(|text| !text.is_empty())
}
