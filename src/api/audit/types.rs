//! What `audit` answers. Sizes are bytes of compact JSON.

use crate::diagnostic::{AuditCode, AuditFinding};
use crate::error::Error;
use crate::object_set::ObjectRef;
use crate::source::Range;
use serde::Serialize;

/// The state of `managedFields` across many objects.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Audit {
    /// How many objects were read.
    pub objects: u32,
    /// Their size, as compact JSON.
    pub bytes: u64,
    /// How much of that is `managedFields`.
    pub managed_fields_bytes: u64,
    /// The bytes of `managedFields` by manager name, largest first.
    pub by_manager: Vec<Usage>,
    /// The bytes of `managedFields` by kind, largest first.
    pub by_kind: Vec<Usage>,
    /// Each sort of finding that occurs, worst first.
    pub topics: Vec<AuditTopic>,
    /// The objects that have findings, in the order read.
    pub flagged: Vec<AuditedObject>,
    /// Documents that could not be used. They do not stop the others.
    pub errors: Vec<Error>,
}

/// What one manager or kind spends on `managedFields`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Usage {
    /// The manager's name, or the kind and its group.
    pub name: String,
    /// In how many objects.
    pub objects: u32,
    /// As compact JSON.
    pub bytes: u64,
}

/// What a sort of finding means.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct AuditTopic {
    /// The sort.
    pub code: AuditCode,
    /// A heading.
    pub title: &'static str,
    /// Why it matters and what to do, with code between backticks.
    pub advice: &'static str,
    /// How many objects have it.
    pub objects: u32,
}

/// One object of an audit.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct AuditedObject {
    /// Which object.
    pub object: ObjectRef,
    /// The name of its file, if that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Where it stands in the whole text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// The labels of its managers.
    pub managers: Vec<String>,
    /// Its size, as compact JSON.
    pub bytes: u32,
    /// How much of that is `managedFields`.
    pub managed_fields_bytes: u32,
    /// Worst first.
    pub findings: Vec<AuditFinding>,
}
