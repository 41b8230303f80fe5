//! One manager's share of an object.

use crate::fieldpath::FieldSet;
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;

/// How a manager wrote. One name under both operations is two managers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub enum Operation {
    /// By server-side apply.
    Apply,
    /// By a create, an update or a patch.
    Update,
}

impl Operation {
    /// The name in `managedFields`.
    pub fn name(self) -> &'static str {
        if self == Self::Apply { "Apply" } else { "Update" }
    }
}

/// An entry of `managedFields`. As in Go, "" stands for an absent subresource or time.
#[derive(Clone, Copy, PartialEq)]
pub struct ManagedFieldsEntry<'a> {
    pub name: &'a str,
    pub operation: Operation,
    /// The version whose paths `fields` uses.
    pub api_version: &'a str,
    pub subresource: &'a str,
    pub time: &'a str,
    pub fields: FieldSet<'a>,
}

impl ManagedFieldsEntry<'_> {
    /// An updater has an entry for each version it writes at. An applier has one, at the version it used last.
    pub fn compare_identity(&self, other: &ManagedFieldsEntry<'_>) -> Ordering {
        let versions =
            if self.operation == Operation::Update { (self.api_version, other.api_version) } else { ("", "") };
        (self.name.cmp(other.name))
            .then(self.operation.cmp(&other.operation))
            .then(versions.0.cmp(versions.1))
            .then(self.subresource.cmp(other.subresource))
    }

    pub fn is(&self, other: &ManagedFieldsEntry<'_>) -> bool {
        self.compare_identity(other).is_eq()
    }

    pub fn manager(&self) -> Manager {
        let present = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        Manager {
            name: self.name.to_owned(),
            operation: self.operation,
            api_version: self.api_version.to_owned(),
            subresource: present(self.subresource),
            time: present(self.time),
        }
    }
}

/// Who an entry of `managedFields` belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Manager {
    /// The field manager's name.
    pub name: String,
    /// How it wrote.
    pub operation: Operation,
    /// The version it wrote at.
    pub api_version: String,
    /// The subresource it wrote through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subresource: Option<String>,
    /// When the entry last changed. It says nothing of any one field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
}
