//! A manager's own configuration, read back from a live object.

use crate::caveat::Caveats;
use crate::document::{Object, to_text};
use crate::error::{Input, Result};
use crate::input;
use crate::managed_fields::{create_query_server, extract_configuration};
use crate::merge::Operation;
use crate::schema::Schemas;
use crate::syntax::ParseMode;
use crate::value::Value;
use serde::Serialize;

/// The options of `extract`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ExtractOptions {
    /// The field manager.
    pub manager: String,
    /// The subresource that it wrote through.
    pub subresource: Option<String>,
    /// Which of its entries. By default its Apply entry or, if it has none, its Update entries.
    pub operation: Option<Operation>,
}

impl ExtractOptions {
    /// The options that extract the configuration of `manager` for the main resource.
    pub fn new(manager: impl Into<String>) -> Self {
        Self { manager: manager.into(), subresource: None, operation: None }
    }
}

/// A manager's own configuration, such that applying it changes nothing. For a manager that owns nothing, that is the
/// object's name alone. It is data, so Secret values stay.
///
/// # Errors
///
/// Fails if a document or an option cannot be used.
pub fn extract(schemas: &Schemas, live: impl Serialize, options: &ExtractOptions) -> Result<Object> {
    extract_from_text(schemas, &to_text(live, Input::Live)?, options, Object::from_value)
}

/// `encode` receives the configuration and the expected length of its JSON.
pub fn extract_from_text<T>(
    schemas: &Schemas,
    live: &str,
    options: &ExtractOptions,
    encode: impl FnOnce(Value<'_>, usize) -> T,
) -> Result<T> {
    let subresource = options.subresource.as_deref().unwrap_or_default();
    let (arena, ignored_caveats) = (&input::create_arena(live.len()), Caveats::discarding());
    let (object, _) = input::read_live(arena, schemas.catalog(), live, ParseMode::ValuesOnly)?;
    let mut entries = object.distinct_entries();
    entries.retain(|entry| entry.name == options.manager && entry.subresource == subresource);
    let operation = options.operation.or(entries.iter().map(|entry| entry.operation).min());
    entries.retain(|entry| Some(entry.operation) == operation);
    let endpoint = create_query_server(arena, schemas.catalog(), &ignored_caveats).endpoint(object.kind, subresource);
    Ok(encode(extract_configuration(endpoint, &object, &entries), live.len() / 2))
}
