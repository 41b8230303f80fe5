//! Detects two managers that keep overwriting each other's value of a field.

use super::attribution::AttributedChange;
use super::types::{Contention, FieldChange};
use crate::apiserver::LiveObject;
use crate::diagnostic::Code;
use crate::fieldpath::PathElement;
use crate::managed_fields::format_manager_label;
use crate::merge::ManagedFieldsEntry;
use crate::object_set::ObjectRef;
use crate::scheme::Subresource;
use crate::value::{Value, to_json};
use jiff::Timestamp;
use lru::LruCache;
use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::num::NonZeroUsize;

/// A contention is reported after this many overwrites if a manager has restored its own earlier value.
const MIN_OVERWRITES_WITH_REVERT: u32 = 3;
/// It is reported after this many even if every value is new.
const MIN_OVERWRITES: u32 = 5;
const MAX_TRACKED_FIELDS: NonZeroUsize = NonZeroUsize::new(20_000).unwrap();
const MAX_CONTENTIONS: usize = 1000;

/// An object's key and a printed path.
type FieldKey = (String, String);

#[derive(Clone, Debug)]
struct FieldWrite {
    label: String,
    manager: String,
    is_scale: bool,
    /// Secret values are compared without being retained.
    value_hash: u64,
    display_value: String,
}

#[derive(Clone, Debug)]
struct FieldHistory {
    latest: FieldWrite,
    /// The latest write of the manager that `latest` overwrote.
    overwritten: Option<FieldWrite>,
    overwrite_count: u32,
    has_revert: bool,
    /// The first and the latest overwrite that have a time, each with `overwrite_count` at that point.
    timed_overwrites: Option<[(Timestamp, u32); 2]>,
}

#[derive(Clone, Debug)]
pub struct ContentionDetector {
    fields: LruCache<FieldKey, FieldHistory>,
    contentions: BTreeMap<FieldKey, Contention>,
}

impl Default for ContentionDetector {
    fn default() -> Self {
        Self { fields: LruCache::sparse(MAX_TRACKED_FIELDS), contentions: BTreeMap::new() }
    }
}

impl ContentionDetector {
    /// Records `change` of `object`, which `report` displays. Returns a contention when it is first detected.
    pub fn record_change(
        &mut self,
        object: &LiveObject<'_>,
        change: &AttributedChange<'_>,
        report: &FieldChange,
    ) -> Option<Contention> {
        let entry = change.writer.filter(|_| !is_heartbeat(object, change))?;
        let create_write = |entry: &ManagedFieldsEntry<'_>, value, display_value: &Option<String>| FieldWrite {
            label: format_manager_label(entry, object.kind.api_version),
            manager: entry.name.to_owned(),
            is_scale: entry.subresource == Subresource::Scale,
            value_hash: hash_value(value),
            display_value: display_value.clone().unwrap_or_else(|| "absent".to_owned()),
        };
        let write = create_write(entry, change.after, &report.after);
        let create_history = || match change.lost_by[..] {
            [previous_owner] => FieldHistory::new(create_write(previous_owner, change.before, &report.before)),
            _ => FieldHistory::new(write.clone()),
        };
        let (object, time) = (ObjectRef::from_object(object.values), entry.time.parse::<Timestamp>().ok());
        let key = (object.key.clone(), report.path.clone());
        let history = self.fields.get_or_insert_mut(key.clone(), create_history);
        if !history.record_write(write, time) {
            return None;
        }
        let contention = history.to_contention(object, &report.path)?;
        let is_new = !self.contentions.contains_key(&key);
        if !is_new || self.contentions.len() < MAX_CONTENTIONS {
            self.contentions.insert(key, contention.clone());
            return is_new.then_some(contention);
        }
        None
    }

    pub fn into_contentions(self) -> Vec<Contention> {
        self.contentions.into_values().collect()
    }
}

impl FieldHistory {
    fn new(latest: FieldWrite) -> Self {
        Self { latest, overwritten: None, overwrite_count: 0, has_revert: false, timed_overwrites: None }
    }

    /// Returns true if `write` overwrites another manager's value.
    fn record_write(&mut self, write: FieldWrite, time: Option<Timestamp>) -> bool {
        let previous = std::mem::replace(&mut self.latest, write);
        if previous.label == self.latest.label {
            return false;
        }
        match self.overwritten.replace(previous).filter(|earlier| earlier.label == self.latest.label) {
            Some(earlier) => {
                self.overwrite_count = self.overwrite_count.saturating_add(1);
                self.has_revert |= earlier.value_hash == self.latest.value_hash;
            }
            None => (self.overwrite_count, self.has_revert, self.timed_overwrites) = (1, false, None),
        }
        if let Some(latest) = time.map(|time| (time, self.overwrite_count)) {
            self.timed_overwrites = Some([self.timed_overwrites.map_or(latest, |[first, _]| first), latest]);
        }
        true
    }

    fn to_contention(&self, object: ObjectRef, path: &str) -> Option<Contention> {
        let threshold = if self.has_revert { MIN_OVERWRITES_WITH_REVERT } else { MIN_OVERWRITES };
        let mut writes = [&self.latest, self.overwritten.as_ref().filter(|_| self.overwrite_count >= threshold)?];
        writes.sort_by_key(|write| &write.label);
        let interval =
            self.timed_overwrites.map(|[first, last]| (last.0.as_second() - first.0.as_second(), last.1 - first.1));
        let overwrites_per_minute = interval
            .filter(|&(seconds, _)| seconds > 0)
            .map(|(seconds, count)| f64::from(count) * 60.0 / seconds as f64);
        let rate = match overwrites_per_minute {
            Some(rate @ 1.0..) => format!(", about {rate:.0} per minute"),
            Some(rate) => format!(", about one every {:.0} minutes", 1.0 / rate),
            None if matches!(interval, Some((0, 1..))) => ", several per second".to_owned(),
            None => String::new(),
        };
        let [first, second] = writes.map(|write| format!("{} sets {}", Code(&write.label), Code(&write.display_value)));
        let message = format!(
            "Two managers overwrite each other on {} of {}: {first}, and {second} ({} overwrites{rate}).",
            Code(path),
            object.label,
            self.overwrite_count
        );
        Some(Contention {
            object,
            path: path.to_owned(),
            managers: writes.map(|write| write.label.clone()),
            values: writes.map(|write| write.display_value.clone()),
            overwrite_count: self.overwrite_count,
            overwrites_per_minute,
            message,
            advice: list_advice(writes),
        })
    }
}

/// Several managers renew timestamps and pass leases on by design.
fn is_heartbeat(object: &LiveObject<'_>, change: &AttributedChange<'_>) -> bool {
    const LEADER_ANNOTATION: PathElement<'_> = PathElement::Field("control-plane.alpha.kubernetes.io/leader");
    let is_timestamp = change.after.is_some_and(|value| value.text().parse::<Timestamp>().is_ok());
    is_timestamp || object.kind.group() == "coordination.k8s.io" || change.path.last() == Some(&LEADER_ANNOTATION)
}

fn hash_value(value: Option<Value<'_>>) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.map(to_json).hash(&mut hasher);
    hasher.finish()
}

fn list_advice([first, second]: [&FieldWrite; 2]) -> Vec<String> {
    let general = match (first.is_scale, second.is_scale) {
        (true, false) | (false, true) => {
            let (scaler, other) = if first.is_scale { (first, second) } else { (second, first) };
            format!(
                "{} scales the object, as an HPA does. Remove the field from the configuration of {}, and check \
                 that change with `fieldlens diff` first: a client-side apply resets a removed field.",
                Code(&scaler.label),
                Code(&other.label)
            )
        }
        _ => format!(
            "Let one manager own the field: remove it from the configuration of {} or of {}, or set the same \
             value in both. Forcing conflicts does not end the overwrites.",
            Code(&first.label),
            Code(&second.label)
        ),
    };
    let settings = [first, second].into_iter().filter_map(|write| match write.manager.as_str() {
        "argocd-controller" => {
            Some("In Argo CD, list the field in `ignoreDifferences` and set `RespectIgnoreDifferences=true`.")
        }
        "kustomize-controller" => Some("In Flux, list the field in `spec.ignore` of the Kustomization."),
        "helm-controller" => Some("In Flux, list the field in `spec.driftDetection.ignore` of the HelmRelease."),
        name if name.starts_with("pulumi-") => Some("In Pulumi, list the field in `ignoreChanges`."),
        _ => None,
    });
    std::iter::once(general).chain(settings.map(str::to_owned)).collect()
}
