//! Documents that the crate's callers pass and receive.

use crate::error::{Error, ErrorCode, Input, Result};
use crate::syntax;
use crate::value::{Arena, Escapes, Value, write_json};
use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer, ser};

/// Returns the text of `document`, which is the argument `input`: a string as it is, `None` for a value that
/// serializes as null, and JSON for any other.
pub fn to_optional_text(document: impl Serialize, input: Input) -> Result<Option<String>> {
    match serde_json::to_value(document) {
        Ok(serde_json::Value::Null) => Ok(None),
        Ok(serde_json::Value::String(text)) => Ok(Some(text)),
        Ok(value) => Ok(Some(value.to_string())),
        Err(error) => {
            Err(Error::new(ErrorCode::NotAnObject, format!("cannot be serialized as JSON: {error}")).with_input(input))
        }
    }
}

/// As [`to_optional_text`], with an empty text for null.
pub fn to_text(document: impl Serialize, input: Input) -> Result<String> {
    to_optional_text(document, input).map(Option::unwrap_or_default)
}

/// A Kubernetes object that a function returns. It serializes as that object, so it can be the next live object.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Object(String);

impl Object {
    /// `size_hint` is the expected length of the JSON.
    pub(crate) fn from_value(value: Value<'_>, size_hint: usize) -> Self {
        Self(write_json(value, Escapes::Minimal, size_hint))
    }

    /// The object as compact JSON.
    pub fn as_json(&self) -> &str {
        &self.0
    }

    /// The object as YAML, in kubectl's layout.
    pub fn to_yaml(&self) -> String {
        syntax::to_yaml(syntax::parse_json(&Arena::new(), &self.0).unwrap_or_default())
    }

    /// Converts the object to `T`, such as a type of `k8s-openapi`.
    ///
    /// # Errors
    ///
    /// Fails if the object does not have the shape of `T`.
    pub fn deserialize<T: DeserializeOwned>(&self) -> serde_json::Result<T> {
        let mut deserializer = serde_json::Deserializer::from_str(&self.0);
        // The parser has already limited the depth.
        deserializer.disable_recursion_limit();
        T::deserialize(&mut deserializer)
    }
}

impl Serialize for Object {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.deserialize::<serde_json::Value>().map_err(ser::Error::custom)?.serialize(serializer)
    }
}
