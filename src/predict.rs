//! What the API server would answer to a write: the library's functions from text to outcome.

use crate::apiserver::{ApiServer, LiveObject, Request, StatusError, Verb, WriteResult};
use crate::caveat::{Caveat, Caveats};
use crate::client::{SendFn, kubectl, send_request};
use crate::document::{Object, to_optional_text, to_text};
use crate::error::{Input, Result};
use crate::fieldpath::Segment;
use crate::fieldpath::print_path;
use crate::input;
use crate::merge::Manager;
use crate::patch::PatchType;
use crate::schema::Schemas;
use crate::syntax::{self, ParseMode, SpannedValue};
use crate::validation::StatusCause;
use crate::value::{Arena, Value};
use serde::{Deserialize, Serialize};

/// The options of a write.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct WriteOptions {
    /// The field manager. An apply needs one.
    pub manager: Option<String>,
    /// Names the manager of an update or patch that gives none.
    pub user_agent: Option<String>,
    /// "status", "scale" and so on. The live object and the result are always the parent.
    pub subresource: Option<String>,
    /// For an object that is created from a body that names none.
    pub namespace: Option<String>,
    /// The time of the write, in RFC 3339. The crate reads no clock, so the default is the epoch.
    pub now: Option<String>,
    /// Whether an apply takes the fields that it conflicts over.
    pub force: bool,
}

impl WriteOptions {
    /// The options of a write by the field manager `manager`.
    pub fn new(manager: impl Into<String>) -> Self {
        Self { manager: Some(manager.into()), ..Self::default() }
    }

    /// Makes an apply take the fields that it conflicts over.
    #[must_use]
    pub fn with_force(self) -> Self {
        Self { force: true, ..self }
    }
}

/// What the API server would answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Outcome<T = Object> {
    /// The server accepts the write.
    #[non_exhaustive]
    Stored {
        /// The object as a read would then give it. Its uid and resourceVersion are those from before.
        object: T,
        /// Whether it differs from the live one.
        changed: bool,
        /// What could not be known offline.
        caveats: Vec<Caveat>,
    },
    /// The server refuses it.
    #[non_exhaustive]
    Refused {
        /// The HTTP status.
        code: u16,
        /// The server's own words for a conflict, and ours for anything else.
        message: String,
        /// The fields that other managers own, where that is the reason.
        conflicts: Vec<Conflict>,
        /// The invalid fields, where that is the reason.
        causes: Vec<StatusCause>,
        /// What could not be known offline.
        caveats: Vec<Caveat>,
    },
}

impl<T> Outcome<T> {
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        match self {
            Self::Stored { object, changed, caveats } => Outcome::Stored { object: convert(object), changed, caveats },
            Self::Refused { code, message, conflicts, causes, caveats } => {
                Outcome::Refused { code, message, conflicts, causes, caveats }
            }
        }
    }
}

/// A field that an apply would change, and that another manager owns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Conflict {
    /// As the server prints it, in the owner's API version.
    pub path: String,
    /// The same path, step by step.
    pub segments: Vec<Segment>,
    /// The owner.
    pub manager: Manager,
}

/// Server-side apply. `live` is `None` or `()` if the object does not exist yet.
///
/// # Errors
///
/// Fails if a document or an option cannot be used. A write that the server rejects is an [`Outcome`].
pub fn apply(
    schemas: &Schemas,
    live: impl Serialize,
    desired: impl Serialize,
    options: &WriteOptions,
) -> Result<Outcome> {
    write_documents(schemas, live, desired, Verb::Apply { force: options.force }, options, send_request)
}

/// `kubectl apply --server-side`: an apply, and the client's migration of client-side managers.
///
/// # Errors
///
/// Fails if a document or an option cannot be used. A write that the server rejects is an [`Outcome`].
pub fn kubectl_apply(
    schemas: &Schemas,
    live: impl Serialize,
    desired: impl Serialize,
    options: &WriteOptions,
) -> Result<Outcome> {
    write_documents(schemas, live, desired, Verb::Apply { force: options.force }, options, kubectl::apply_server_side)
}

/// A create or a PUT.
///
/// # Errors
///
/// Fails if a document or an option cannot be used. A write that the server rejects is an [`Outcome`].
pub fn update(
    schemas: &Schemas,
    live: impl Serialize,
    body: impl Serialize,
    options: &WriteOptions,
) -> Result<Outcome> {
    write_documents(schemas, live, body, Verb::Update, options, send_request)
}

/// A merge, JSON or strategic merge patch.
///
/// # Errors
///
/// Fails if a document or an option cannot be used. A write that the server rejects is an [`Outcome`].
pub fn patch(
    schemas: &Schemas,
    live: impl Serialize,
    body: impl Serialize,
    patch_type: PatchType,
    options: &WriteOptions,
) -> Result<Outcome> {
    write_documents(schemas, live, body, Verb::Patch(patch_type), options, send_request)
}

fn write_documents(
    schemas: &Schemas,
    live: impl Serialize,
    body: impl Serialize,
    verb: Verb,
    options: &WriteOptions,
    send: SendFn,
) -> Result<Outcome> {
    let (live, body) = (to_optional_text(live, Input::Live)?, to_text(body, Input::Desired)?);
    write_texts(schemas, live.as_deref(), &body, verb, options, send, |outcome, size| {
        outcome.map(|it| Object::from_value(it, size))
    })
}

/// Runs one write. `finish` receives the outcome and the expected length of the stored object's JSON.
pub(crate) fn write_texts<T>(
    schemas: &Schemas,
    live: Option<&str>,
    body: &str,
    verb: Verb,
    options: &WriteOptions,
    send: SendFn,
    finish: impl FnOnce(Outcome<Value<'_>>, usize) -> T,
) -> Result<T> {
    let live_size = live.map_or(0, str::len);
    let arena = input::create_arena(live_size + body.len());
    let Prediction { answer, mut caveats, .. } = predict(&arena, schemas, live, body, verb, options, send)?;
    let outcome = match answer {
        Ok(written) => {
            caveats.push(Caveat::admission());
            Outcome::Stored { object: written.live.encode(&arena), changed: written.changed, caveats }
        }
        Err(refusal) => {
            let mut conflicts = Vec::new();
            for entry in &refusal.conflicts {
                entry.fields.for_each(&mut |path| {
                    conflicts.push(Conflict {
                        path: print_path(path),
                        segments: Segment::from_path(path),
                        manager: entry.manager(),
                    });
                });
            }
            let causes = refusal.causes.into_iter().map(StatusCause::from).collect();
            Outcome::Refused { code: refusal.code, message: refusal.message, conflicts, causes, caveats }
        }
    };
    // Most writes change little.
    Ok(finish(outcome, live_size.max(body.len()) + body.len() / 8 + 512))
}

pub(crate) struct Prediction<'a> {
    pub live: Option<LiveObject<'a>>,
    pub answer: Result<WriteResult<'a>, StatusError<'a>>,
    pub caveats: Vec<Caveat>,
}

/// Reads both texts and runs the write.
pub(crate) fn predict<'a>(
    arena: &'a Arena,
    schemas: &'a Schemas,
    live: Option<&'a str>,
    body: &'a str,
    verb: Verb,
    options: &'a WriteOptions,
    send: SendFn,
) -> Result<Prediction<'a>> {
    let (catalog, caveats) = (schemas.catalog(), Caveats::default());
    let server = ApiServer::new(arena, catalog, input::parse_write_time(arena, options.now.as_deref())?, &caveats);
    let live =
        live.map(|text| input::read_live(arena, catalog, text, ParseMode::ValuesOnly)).transpose()?.map(|read| read.0);
    let body = read_body(arena, body, verb, live.is_some()).map_err(|error| error.with_input(Input::Desired))?;
    if live.is_some_and(|live| live.entries.is_empty()) {
        caveats.add(Caveat::no_managed_fields());
    }
    let text = |option: &'a Option<String>| option.as_deref().unwrap_or_default();
    let request = Request {
        verb,
        body,
        manager: text(&options.manager),
        user_agent: text(&options.user_agent),
        subresource: text(&options.subresource),
        namespace: text(&options.namespace),
    };
    Ok(Prediction { answer: send(&server, live.as_ref(), &request), live, caveats: caveats.take() })
}

fn read_body<'a>(arena: &'a Arena, text: &'a str, verb: Verb, exists: bool) -> Result<Value<'a>> {
    if matches!(verb, Verb::Patch(_)) {
        return syntax::one_document(arena, text);
    }
    let body = syntax::one_object(arena, text, ParseMode::ValuesOnly)?.value;
    // With no live object, only the body can say which endpoint is meant.
    if !exists && input::require_type(text, SpannedValue::from(body)).is_err() {
        input::require_type(text, syntax::one_object(arena, text, ParseMode::WithSpans)?)?;
    }
    Ok(body)
}
