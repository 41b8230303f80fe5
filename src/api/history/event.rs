//! Builds and words the event for one revision.

use super::attribution::{AttributedChange, attribute_changes};
use super::contention::ContentionDetector;
use super::types::{FieldChange, HistoryEvent, HistoryEventType, HistoryOptions};
use crate::api::diff::Preview;
use crate::api::why::resolve_path;
use crate::apiserver::LiveObject;
use crate::diagnostic::{Code, format_count, format_names};
use crate::error::Result;
use crate::fieldpath::{Path, print_path};
use crate::input::decode_live;
use crate::managed_fields::format_manager_label;
use crate::merge::ManagedFieldsEntry;
use crate::object_set::ObjectRef;
use crate::redaction::ValueFormatter;
use crate::schema::{Catalog, Schemas};
use crate::syntax::{SpannedValue, to_yaml};
use crate::value::{Arena, Value};
use itertools::Itertools;

pub struct EventBuilder<'a, 'o> {
    arena: &'a Arena,
    catalog: Catalog<'a>,
    options: &'o HistoryOptions,
    object: LiveObject<'a>,
    formatter: ValueFormatter<'a>,
}

impl<'a, 'o> EventBuilder<'a, 'o> {
    pub fn new(arena: &'a Arena, schemas: &'a Schemas, options: &'o HistoryOptions, value: Value<'a>) -> Result<Self> {
        let catalog = schemas.catalog();
        let object = decode_live(arena, catalog, "", SpannedValue::from(value))?;
        let formatter = ValueFormatter::new(arena, &[SpannedValue::from(value)], options.show_secrets);
        Ok(Self { arena, catalog, options, object, formatter })
    }

    /// `previous` is the latest revision under the same key. Returns `None` if the followed path is unchanged.
    pub fn build(
        &self,
        previous: Option<Value<'a>>,
        is_deleted: bool,
        detector: &mut ContentionDetector,
    ) -> Option<HistoryEvent> {
        let is_comparable = |previous: &Value<'a>| {
            ["apiVersion", "metadata.uid"].iter().all(|path| previous.at(path) == self.object.values.at(path))
        };
        let previous = previous.filter(is_comparable);
        let previous = previous.and_then(|value| LiveObject::decode(self.arena, self.catalog, value).ok());
        let mut event = HistoryEvent { object: ObjectRef::from_object(self.object.values), ..HistoryEvent::default() };
        match previous {
            _ if is_deleted => {
                event.event_type = HistoryEventType::Deleted;
                event.summary = format!("{} was deleted.", event.object.label);
            }
            Some(previous) => self.describe_modification(&mut event, previous, detector)?,
            None => self.describe_first_revision(&mut event),
        }
        if self.options.revisions {
            let format_yaml = |value| to_yaml(self.formatter.redact_value(&[], value));
            let before = previous.map(|previous| format_yaml(previous.values)).unwrap_or_default();
            let after = if is_deleted { String::new() } else { format_yaml(self.object.values) };
            event.revision = Some(format_yaml(self.object.encode(self.arena)));
            event.preview = Some(Preview { before, after });
        }
        Some(event)
    }

    fn describe_first_revision(&self, event: &mut HistoryEvent) {
        let labels: Vec<_> = self.object.entries.iter().map(|entry| self.format_label(entry)).collect();
        event.event_type = HistoryEventType::Added;
        event.time = find_latest_time(self.object.entries.iter());
        event.summary = if labels.is_empty() {
            format!("{} has no managedFields, so writers are unknown. Add `--show-managed-fields`.", event.object.label)
        } else {
            format!("{} has fields of {}.", event.object.label, format_names(&labels))
        };
        if let Some(Err(error)) = self.options.path.as_deref().map(|path| resolve_path(self.arena, &self.object, path))
        {
            event.summary += &format!(" The followed field is absent: {}.", error.message);
        }
    }

    fn describe_modification(
        &self,
        event: &mut HistoryEvent,
        previous: LiveObject<'a>,
        detector: &mut ContentionDetector,
    ) -> Option<()> {
        let followed_path = match &self.options.path {
            Some(path) => Some(self.resolve_followed_path(path, &previous)?),
            None => None,
        };
        let changes = attribute_changes(self.arena, [previous, self.object], followed_path);
        if changes.is_empty() && followed_path.is_some() {
            return None;
        }
        for change in &changes {
            let report = self.describe_change(change);
            event.contentions.extend(detector.record_change(&self.object, change, &report));
            event.changes.push(report);
        }
        event.event_type = HistoryEventType::Modified;
        event.time = find_latest_time(changes.iter().filter_map(|change| change.writer));
        event.writers = event.changes.iter().filter_map(|change| change.writer.clone()).unique().collect();
        let (object, field_count) = (&event.object.label, format_count(changes.len(), "field"));
        event.summary = match event.changes.iter().filter(|change| change.writer.is_none()).count() {
            _ if changes.is_empty() => format!("{object}: no value changed."),
            _ if event.writers.is_empty() => format!("{object}: an unknown writer changed {field_count}."),
            0 => format!("{object}: {} changed {field_count}.", format_names(&event.writers)),
            _ => format!("{object}: {} or an unknown writer changed {field_count}.", format_names(&event.writers)),
        };
        Some(())
    }

    fn resolve_followed_path(&self, path: &str, previous: &LiveObject<'a>) -> Option<Path<'a>> {
        let resolved = [&self.object, previous].into_iter().find_map(|it| resolve_path(self.arena, it, path).ok())?;
        Some(self.arena.alloc_slice_copy(&resolved))
    }

    fn describe_change(&self, change: &AttributedChange<'a>) -> FieldChange {
        let [before, after] =
            [change.before, change.after].map(|it| Some(self.formatter.format_value(change.path, it?)));
        let writer = change.writer.map(|entry| self.format_label(entry));
        let lost_by: Vec<_> = change.lost_by.iter().map(|entry| self.format_label(entry)).collect();
        let path = print_path(change.path);
        let subject = writer.as_ref().map_or_else(|| "An unknown writer".to_owned(), |writer| Code(writer).to_string());
        let field = Code(&path);
        let mut message = match [&before, &after].map(|value| value.as_deref().map(Code)) {
            [Some(before), Some(after)] => format!("{subject} changed {field} from {before} to {after}."),
            [Some(before), None] => format!("{subject} removed {field}, which was {before}."),
            [None, after] => format!("{subject} set {field} to {}.", after.unwrap_or(Code("null"))),
        };
        if !lost_by.is_empty() {
            message += &format!(" {} lost it.", format_names(&lost_by));
        }
        FieldChange { path, before, after, writer, lost_by, message }
    }

    fn format_label(&self, entry: &ManagedFieldsEntry<'_>) -> String {
        format_manager_label(entry, self.object.kind.api_version)
    }
}

fn find_latest_time<'a>(entries: impl Iterator<Item = &'a ManagedFieldsEntry<'a>>) -> Option<String> {
    entries.map(|entry| entry.time).max().filter(|time| !time.is_empty()).map(str::to_owned)
}

pub fn create_error_event(reason: &str) -> HistoryEvent {
    HistoryEvent { summary: format!("An event was skipped: {reason}."), ..HistoryEvent::default() }
}

pub fn summarize_stream([event_count, error_count, unattributed_count, contention_count]: [usize; 4]) -> String {
    let mut parts = vec![format_count(event_count, "event")];
    parts.extend((error_count > 0).then(|| format!("{error_count} skipped")));
    parts.extend(
        (unattributed_count > 0).then(|| format!("{} by unknown writers", format_count(unattributed_count, "change"))),
    );
    let contentions = match contention_count {
        0 => "No managers were seen to overwrite each other".to_owned(),
        _ => format!("Managers overwrite each other on {}", format_count(contention_count, "field")),
    };
    format!("{}. {contentions}.", parts.join(", "))
}
