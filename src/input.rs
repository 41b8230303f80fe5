//! Documents as the objects that a call needs, or an error that says what is wrong with them and where.

use crate::apiserver::{EntryDecodeError, LiveObject};
use crate::error::{Error, ErrorCode, Input, Result};
use crate::schema::Catalog;
use crate::syntax::{self, ParseMode, SpannedValue};
use crate::timestamp;
use crate::value::Arena;

/// An arena that will seldom need to grow while it serves these many bytes of input.
pub fn create_arena(bytes: usize) -> Arena {
    Arena::with_capacity(bytes.saturating_mul(4).clamp(8 << 10, 128 << 20))
}

/// The one live object of a text.
pub fn read_live<'a>(
    arena: &'a Arena,
    catalog: Catalog<'a>,
    text: &'a str,
    mode: ParseMode,
) -> Result<(LiveObject<'a>, SpannedValue<'a>)> {
    let read = |mode| {
        let document = syntax::one_live_object(arena, text, mode).map_err(|error| error.with_input(Input::Live))?;
        decode_live(arena, catalog, text, document).map(|live| (live, document))
    };
    // Spans cost time, so a call that needs none parses again to locate an error.
    read(mode).or_else(|error| {
        if mode == ParseMode::ValuesOnly && error.range.is_none() { read(ParseMode::WithSpans) } else { Err(error) }
    })
}

/// A document of `text` as a live object.
pub fn decode_live<'a>(
    arena: &'a Arena,
    catalog: Catalog<'a>,
    text: &str,
    document: SpannedValue<'a>,
) -> Result<LiveObject<'a>> {
    require_type(text, document).map_err(|error| error.with_input(Input::Live))?;
    LiveObject::decode(arena, catalog, document.value).map_err(|EntryDecodeError { index, reason }| {
        let entries = document.get("metadata").and_then(|metadata| metadata.get("managedFields"));
        let error = Error::new(ErrorCode::ManagedFields, format!("managedFields cannot be decoded: {reason}"));
        locate_error(error, text, entries.map(|entries| entries.child(index).unwrap_or(entries)))
            .with_input(Input::Live)
    })
}

pub fn require_type(text: &str, document: SpannedValue<'_>) -> Result<()> {
    let Some(missing) = ["apiVersion", "kind"].into_iter().find(|key| document.value.field(key).text().is_empty())
    else {
        return Ok(());
    };
    let is_description = ["Name", "Labels"].into_iter().all(|key| document.value.get(key).is_some());
    let message = if is_description {
        syntax::DESCRIPTION.to_owned()
    } else {
        format!("this is not a Kubernetes object: it has no {missing}")
    };
    let error = Error::new(ErrorCode::NotAnObject, message);
    Err(locate_error(error, text, Some(document)))
}

/// The time of a write, as the server would record it. The engine reads no clock, so without one it is the epoch.
pub fn parse_write_time<'a>(arena: &'a Arena, now: Option<&'a str>) -> Result<&'a str> {
    let create_error = || Error::new(ErrorCode::Option, "`now` must be an RFC 3339 time, such as 2027-01-02T15:04:05Z");
    timestamp::normalize(arena, now.unwrap_or("1970-01-01T00:00:00Z")).ok_or_else(create_error)
}

fn locate_error(error: Error, text: &str, node: Option<SpannedValue<'_>>) -> Error {
    match node.and_then(SpannedValue::span) {
        Some(span) => error.at(text, span),
        None => error,
    }
}
