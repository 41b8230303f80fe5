//! Finds the live object of a manifest, or the reason why that is not possible.

use super::index::ObjectIndex;
use super::key::ObjectKey;
use super::set::ObjectSet;
use super::snapshot::{MissingReason, MissingRecord};
use crate::error::Result;
use crate::value::Value;
use serde::{Deserialize, Serialize};

/// What the live input says about the object of a manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Pairing {
    /// The index of the object in the live set.
    Found(usize),
    Absent,
    Unknown(UnknownCause),
}

impl Pairing {
    pub fn live_index(&self) -> Option<usize> {
        if let Self::Found(index) = *self { Some(index) } else { None }
    }
}

/// Why the result of a write is not known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct UnknownCause {
    /// The type of cause.
    pub code: UnknownCode,
    /// The cause and, if there is one, its remedy.
    pub message: String,
}

/// The type of an [`UnknownCause`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UnknownCode {
    /// The cluster denied the read of the live object.
    ReadDenied,
    /// The read of the live object failed.
    ReadFailed,
    /// A live file that may hold the object is unreadable, invalid or empty.
    UnreadableInput,
    /// The snapshot was taken for other manifests.
    NotInSnapshot,
    /// The input has different copies of the live object, and none is known to be the newest.
    DuplicateLiveObject,
    /// The live object has no managedFields, which kubectl omits by default.
    NoManagedFields,
    /// The manifest sets values that the snapshot has redacted.
    RedactedValues,
    /// A dry run was requested, and did not reach admission.
    DryRunFailed,
    /// Helm applies client-side, and its previous revision is not in the input.
    NoPreviousRevision,
    /// The manifest has SOPS ciphertexts or variables, which Flux resolves at deploy time.
    UnresolvedValues,
}

impl UnknownCause {
    pub(crate) fn new(code: UnknownCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

/// An index of a live set and of the missing objects of its snapshot.
pub struct LiveIndex<'a> {
    objects: ObjectIndex<'a>,
    missing: ObjectIndex<'a>,
    default_namespace: Option<&'a str>,
}

impl<'a> LiveIndex<'a> {
    /// `namespace` is that of manifests without one. It defaults to the snapshot's.
    pub fn new(live: &ObjectSet<'a>, namespace: Option<&'a str>) -> Self {
        Self {
            objects: live.values().map(ObjectKey::from_object).collect(),
            missing: live.missing_objects().iter().map(|record| record.key).collect(),
            default_namespace: namespace.or(live.snapshot.as_ref().and_then(|snapshot| snapshot.namespace)),
        }
    }

    /// Pairs the manifest with `key` and `api_version` with an object of `live`, the set that was indexed.
    pub fn pair(&self, live: &ObjectSet<'a>, key: ObjectKey<'a>, api_version: &str) -> Result<Pairing> {
        match self.objects.find(key, self.default_namespace)? {
            [] => Ok(self.explain_absence(live, key)),
            copies => Ok(select_copy(live, copies, api_version)),
        }
    }

    /// Pairs a document that gives only a part of its key. The empty fields of `partial_key` match any object.
    pub fn pair_partial(&self, live: &ObjectSet<'a>, partial_key: ObjectKey<'a>) -> Result<Pairing> {
        let matches = |expected: &str, actual: &str| expected.is_empty() || expected == actual;
        let copies = self.objects.find_only(|key| {
            matches(partial_key.name, key.name)
                && matches(partial_key.kind, key.kind)
                && matches(partial_key.namespace, key.namespace)
        })?;
        Ok(if copies.is_empty() { self.explain_absence(live, partial_key) } else { select_copy(live, copies, "") })
    }

    /// Returns the snapshot's records of failed requests for the object with `key`.
    pub fn find_missing(&self, live: &ObjectSet<'a>, key: ObjectKey<'a>) -> Vec<MissingRecord<'a>> {
        let records = live.missing_objects();
        self.missing.find(key, self.default_namespace).unwrap_or_default().iter().map(|&index| records[index]).collect()
    }

    fn explain_absence(&self, live: &ObjectSet<'a>, key: ObjectKey<'a>) -> Pairing {
        let create_unknown = |code, message| Pairing::Unknown(UnknownCause::new(code, message));
        let records = self.find_missing(live, key);
        let failure = records.iter().find_map(|record| match record.reason {
            MissingReason::Denied => Some((UnknownCode::ReadDenied, record)),
            MissingReason::Failed => Some((UnknownCode::ReadFailed, record)),
            MissingReason::NotFound | MissingReason::NotServed => None,
        });
        if let Some((code, record)) = failure {
            let reason = record.message.trim_end_matches('.');
            create_unknown(code, format!("The live object could not be read: {reason}."))
        } else if !records.is_empty() || key.name.is_empty() {
            Pairing::Absent
        } else if let Some(error) = live.errors.first() {
            let (file, reason) = (error.file.as_deref().unwrap_or_default(), &error.message);
            create_unknown(UnknownCode::UnreadableInput, format!("The live object may be in `{file}`: {reason}."))
        } else if let Ok([index, ..]) = self.objects.find(ObjectKey { name: "", ..key }, self.default_namespace) {
            let message =
                format!("The live object may be at {}, which has no name.", live.get(*index).format_location());
            create_unknown(UnknownCode::UnreadableInput, message)
        } else if live.snapshot.is_some() {
            let message = "The snapshot has no record of this object. Take a snapshot with this manifest.";
            create_unknown(UnknownCode::NotInSnapshot, message.to_owned())
        } else {
            Pairing::Absent
        }
    }
}

/// Selects the newest of the `copies` of one object, whatever their order. Of equally new copies, it prefers one with
/// managedFields, and then one at `api_version`.
fn select_copy(live: &ObjectSet<'_>, copies: &[usize], api_version: &str) -> Pairing {
    let get_rank = |index: usize| {
        let object = live.value(index);
        let has_entries = !object.at("metadata.managedFields").items().is_empty();
        (get_resource_version(object), has_entries, object.field("apiVersion").text() == api_version)
    };
    let Some(newest) = copies.iter().copied().max_by_key(|&index| get_rank(index)) else { return Pairing::Absent };
    let is_superseded = |index: usize| {
        let (copy, newest_copy) = (live.value(index), live.value(newest));
        let is_older = get_resource_version(copy).is_some() && get_rank(index) < get_rank(newest);
        index == newest
            || (is_older && copy.at("metadata.uid") == newest_copy.at("metadata.uid"))
            || copy == newest_copy
    };
    let Some(other) = copies.iter().copied().find(|&index| !is_superseded(index)) else {
        return Pairing::Found(newest);
    };
    let [first, second] = [other.min(newest), other.max(newest)].map(|index| live.get(index).format_location());
    let message = format!(
        "The input has different copies of the live object ({first} and {second}), and their `uid` and \
         `resourceVersion` do not show which is newer. Remove one."
    );
    Pairing::Unknown(UnknownCause::new(UnknownCode::DuplicateLiveObject, message))
}

fn get_resource_version(object: Value<'_>) -> Option<u128> {
    object.at("metadata.resourceVersion").text().parse().ok()
}
