//! Follows a watch stream: which manager changed which field, and which managers overwrite each other.

mod attribution;
mod contention;
mod event;
mod types;

pub use types::*;

use crate::error::{Input, Result};
use crate::input::create_arena;
use crate::object_set::ObjectKey;
use crate::schema::Schemas;
use crate::syntax::{self, EventSplitter, ParseMode, Piece};
use crate::value::{Arena, Value, to_json};
use contention::ContentionDetector;
use event::EventBuilder;
use lru::LruCache;
use std::collections::HashMap;

/// The latest revisions are retained up to this total size. An evicted object is reported as added again.
const MAX_REVISION_BYTES: usize = 64 << 20;

/// Reads the output of `kubectl get --watch --show-managed-fields`, or successive copies of objects, in bounded memory.
#[derive(Clone, Debug)]
pub struct History {
    options: HistoryOptions,
    splitter: EventSplitter,
    /// The latest revision of each object as JSON, by object key.
    revisions: LruCache<String, String>,
    revision_bytes: usize,
    detector: ContentionDetector,
    event_count: usize,
    error_count: usize,
    unattributed_count: usize,
}

impl History {
    /// Starts an empty history.
    pub fn new(options: HistoryOptions) -> Self {
        Self {
            options,
            splitter: EventSplitter::default(),
            revisions: LruCache::unbounded(),
            revision_bytes: 0,
            detector: ContentionDetector::default(),
            event_count: 0,
            error_count: 0,
            unattributed_count: 0,
        }
    }

    /// Returns the events that `chunk` completes. A document that cannot be used is an event of type `Error`.
    ///
    /// # Errors
    ///
    /// Fails if `chunk` is not text, or if a document exceeds the size limit.
    pub fn add(&mut self, schemas: &Schemas, chunk: &[u8]) -> Result<Vec<HistoryEvent>> {
        let documents = self.splitter.feed(chunk).map_err(|error| error.with_input(Input::Live))?;
        Ok(documents.into_iter().flat_map(|text| self.read_document(schemas, text)).collect())
    }

    /// Returns the events of a YAML document that no `---` has ended yet. Call it when the input is idle.
    pub fn flush(&mut self, schemas: &Schemas) -> Vec<HistoryEvent> {
        self.splitter.flush().map(|text| self.read_document(schemas, text)).unwrap_or_default()
    }

    /// Ends the history.
    ///
    /// # Errors
    ///
    /// Fails if the input ends inside a character.
    pub fn finish(mut self, schemas: &Schemas) -> Result<HistoryEnd> {
        let text = self.splitter.finish().map_err(|error| error.with_input(Input::Live))?;
        let events = self.read_document(schemas, text);
        let contentions = self.detector.into_contentions();
        let counts = [self.event_count, self.error_count, self.unattributed_count, contentions.len()];
        Ok(HistoryEnd { events, contentions, summary: event::summarize_stream(counts) })
    }

    fn read_document(&mut self, schemas: &Schemas, text: String) -> Vec<HistoryEvent> {
        let (arena, piece) = (create_arena(text.len() * 2), Piece::from(text));
        let results = match piece.objects(&arena, Input::Live, ParseMode::ValuesOnly) {
            Ok(parsed) => parsed.documents.iter().map(|node| self.read_event(&arena, schemas, node.value)).collect(),
            Err(error) => vec![Err(error)],
        };
        let mut events = Vec::new();
        for result in results {
            let event = result.unwrap_or_else(|error| Some(event::create_error_event(&error.message)));
            if let Some(event) = event {
                self.error_count += usize::from(event.event_type == HistoryEventType::Error);
                self.unattributed_count += event.changes.iter().filter(|change| change.writer.is_none()).count();
                events.push(HistoryEvent { index: self.event_count, ..event });
            }
            self.event_count += 1;
        }
        events
    }

    /// Returns `None` for a bookmark, and for a revision that does not change the followed path.
    fn read_event<'a>(
        &mut self,
        arena: &'a Arena,
        schemas: &'a Schemas,
        document: Value<'a>,
    ) -> Result<Option<HistoryEvent>> {
        let (watch_type, object) = unwrap_watch_event(document).unwrap_or(("", document));
        match watch_type {
            "BOOKMARK" => return Ok(None),
            "ERROR" => {
                let code = object.field("code").as_int().unwrap_or_default();
                return Ok(Some(event::create_error_event(&format!(
                    "the API server ended the watch with status {code}"
                ))));
            }
            _ => {}
        }
        let builder = EventBuilder::new(arena, schemas, &self.options, object)?;
        let (key, is_deleted) = (ObjectKey::from_object(object).to_string(), watch_type == "DELETED");
        let previous = self.revisions.pop(&key);
        self.revision_bytes -= previous.as_ref().map_or(0, String::len);
        let previous = previous.and_then(|json| syntax::parse_json(arena, arena.alloc_str(&json)));
        let event = builder.build(previous, is_deleted, &mut self.detector);
        if !is_deleted {
            self.retain_revision(key, to_json(object));
        }
        Ok(event)
    }

    fn retain_revision(&mut self, key: String, mut json: String) {
        json.shrink_to_fit();
        self.revision_bytes += json.len();
        self.revisions.put(key, json);
        while self.revision_bytes > MAX_REVISION_BYTES
            && let Some((_, evicted)) = self.revisions.pop_lru()
        {
            self.revision_bytes -= evicted.len();
        }
    }
}

/// Returns the type and the object of an event as `--output-watch-events` prints it.
fn unwrap_watch_event(document: Value<'_>) -> Option<(&str, Value<'_>)> {
    let is_envelope = matches!(document.field("kind").text(), "" | "WatchEvent");
    document.field("type").as_str().zip(document.get("object")).filter(|_| is_envelope)
}

/// Returns true if `text` has watch events, or several different revisions of one live object.
pub fn is_watch_stream(text: &str) -> bool {
    let (arena, piece) = (create_arena(text.len()), Piece::from(text));
    let Ok(parsed) = piece.objects(&arena, Input::Live, ParseMode::ValuesOnly) else { return false };
    let mut resource_versions = HashMap::new();
    parsed.documents.iter().any(|node| {
        let version = node.value.at("metadata.resourceVersion").text();
        let previous_version = resource_versions.insert(ObjectKey::from_object(node.value), version);
        unwrap_watch_event(node.value).is_some() || previous_version.is_some_and(|previous| previous != version)
    })
}
