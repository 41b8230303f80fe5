//! Deserializes the options of a call, which cross the boundary as JSON.

use super::{Reply, from_utf8};
use crate::error::{Error, ErrorCode};
use serde::de::DeserializeOwned;
use serde::de::value::StrDeserializer;

/// Returns an error that names the option if one is unknown or has an invalid value.
pub fn parse_options<T: DeserializeOwned>(json: &str) -> Reply<T> {
    let deserialize = |json: &str| serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json));
    deserialize(json).or_else(|_| {
        let mut options: serde_json::Value = serde_json::from_str(json).unwrap_or_default();
        // An option that is null is not given.
        if let Some(entries) = options.as_object_mut() {
            entries.retain(|_, value| !value.is_null());
        }
        deserialize(&options.to_string()).map_err(|error| invalid_option(&error.path().to_string(), error.inner()))
    })
}

/// Deserializes a report that the engine has returned.
pub fn parse_report<T: DeserializeOwned>(json: &[u8]) -> Reply<T> {
    serde_json::from_str(from_utf8(json)).map_err(|error| invalid_option("report", &error))
}

/// Returns the enum variant named by `variant`, the value of the option `name`.
pub fn parse_variant<T: DeserializeOwned>(name: &str, variant: &str) -> Reply<T> {
    T::deserialize(StrDeserializer::new(variant)).map_err(|error| invalid_option(name, &error))
}

fn invalid_option(name: &str, cause: &serde_json::Error) -> wasm_bindgen::JsValue {
    let subject = if name == "." { "options".to_owned() } else { format!("option `{name}`") };
    // The position refers to JSON that the caller never sees.
    let (message, position) = (cause.to_string(), format!(" at line {} column {}", cause.line(), cause.column()));
    let message = message.strip_suffix(&position).unwrap_or(&message);
    Error::new(ErrorCode::Option, format!("invalid {subject}: {message}")).into()
}
