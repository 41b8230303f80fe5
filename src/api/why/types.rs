//! The query and the result of `why`.

use crate::api::blame::FieldState;
use crate::caveat::Caveat;
use crate::fieldpath::Segment;
use crate::managed_fields::Owner;
use crate::object_set::ObjectRef;
use crate::source::{Position, Range};
use serde::Serialize;

/// Selects a field.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum FieldQuery<'a> {
    /// As the server prints it, or as people type it: `spec.replicas`, `spec.containers[0].image`, `/spec/replicas`.
    Path(&'a str),
    /// As path elements.
    Segments(&'a [Segment]),
    /// The field at a position in the text, which may contain many objects.
    Position(Position),
}

/// Who owns a field, and how to change or remove it. Sentences have code between backticks.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Why {
    /// Which object.
    pub object: ObjectRef,
    /// As the server prints it.
    pub path: String,
    /// The same path, step by step.
    pub segments: Vec<Segment>,
    /// The ownership state of the field.
    pub state: FieldState,
    /// On one line, with Secret values hidden unless asked for. Absent where the object does not have the field.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
    /// Its range in the text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<Range>,
    /// Every owner; for a container, the owners of what is inside it.
    pub owners: Vec<Owner>,
    /// The atomic list or map that the field is part of, and that is owned as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part_of: Option<String>,
    /// The answer in one sentence.
    pub summary: String,
    /// Further facts about the field.
    pub notes: Vec<String>,
    /// How to change it and how to remove it, as far as each can be done.
    pub advice: Vec<Advice>,
    /// What could not be known offline.
    pub caveats: Vec<Caveat>,
}

/// How to do one thing to a field.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Advice {
    /// "To change it" or "To remove it".
    pub title: &'static str,
    /// What to do, and what will follow.
    pub text: String,
    /// A command that does it, quoted for a POSIX shell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}
