//! The options and results of a history.

use crate::api::diff::Preview;
use crate::object_set::ObjectRef;
use serde::{Deserialize, Serialize};

/// The options of a history.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "HistorySettings"))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct HistoryOptions {
    /// Reports only changes of this field, in any syntax that `why` accepts.
    pub path: Option<String>,
    /// Adds `revision` and `preview` to each event.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub revisions: bool,
    /// Shows the values of Secrets.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<bool>"))]
    pub show_secrets: bool,
}

/// What happened to an object.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HistoryEventType {
    /// The first revision of an object in the stream.
    Added,
    /// A later revision.
    Modified,
    /// The object was deleted.
    Deleted,
    /// A document of the stream could not be used, or the server ended the watch.
    #[default]
    Error,
}

/// One revision of one object.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct HistoryEvent {
    /// The index of the event in the stream, from 0.
    pub index: usize,
    /// What happened.
    #[serde(rename = "type")]
    pub event_type: HistoryEventType,
    /// Which object. Its fields are empty for an error.
    pub object: ObjectRef,
    /// The time that managedFields records for the write, if it records one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// The event in one line, with code between backticks.
    pub summary: String,
    /// The labels of the managers to which changes are attributed.
    pub writers: Vec<String>,
    /// The values that differ from the previous revision.
    pub changes: Vec<FieldChange>,
    /// The contentions that this event reveals. Each is reported once.
    pub contentions: Vec<Contention>,
    /// With the option `revisions`: the object as YAML, with managedFields.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<String>,
    /// With the option `revisions`: the previous revision and this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub preview: Option<Preview>,
}

/// A value that differs between two revisions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FieldChange {
    /// As the API server prints it.
    pub path: String,
    /// The previous value, for display. Absent if the field was added.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<String>,
    /// The new value, for display. Absent if the field was removed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
    /// The label of the manager that made the change. Absent if managedFields does not show it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub writer: Option<String>,
    /// The labels of the other managers that owned the field and no longer do.
    pub lost_by: Vec<String>,
    /// The change in a sentence or two, with code between backticks.
    pub message: String,
}

/// Two managers that keep overwriting each other's value of one field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Contention {
    /// Which object.
    pub object: ObjectRef,
    /// As the API server prints it.
    pub path: String,
    /// The labels of both managers.
    pub managers: [String; 2],
    /// The latest value of each manager, for display.
    pub values: [String; 2],
    /// How often one replaced the other's value.
    pub overwrite_count: u32,
    /// Absent if managedFields, whose times are whole seconds, shows no interval between the overwrites.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overwrites_per_minute: Option<f64>,
    /// The contention in one sentence, with code between backticks.
    pub message: String,
    /// How to end it.
    pub advice: Vec<String>,
}

/// The end of a history.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct HistoryEnd {
    /// The events that were still incomplete.
    pub events: Vec<HistoryEvent>,
    /// Every contention, with its final count and rate.
    pub contentions: Vec<Contention>,
    /// The whole stream in one line.
    pub summary: String,
}
