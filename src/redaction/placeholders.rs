//! Placeholders that preserve what a prediction depends on: equality, type and validity.

use super::detection::{has_data_key, is_secret};
use super::policy::SecretPolicy;
use super::spans::ScalarRole;
use crate::fieldpath::PathElement;
use crate::syntax::parse_json;
use crate::value::{Arena, Escapes, Json, Value, to_json, write_json};
use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use std::collections::HashMap;

/// Decodes as the API server does.
const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// One distinct byte string, which may occur both in base64 and as plain text.
struct SecretValue {
    /// In order of first use, since a rank would reveal how the values sort.
    number: usize,
    occurs_as_plain_text: bool,
    /// Its base64 spellings other than the canonical one.
    other_encodings: Vec<String>,
}

/// Assigns placeholders. Call [`Self::replace`] on every scalar twice: only the second pass has the final results.
pub struct PlaceholderTable<'a> {
    arena: &'a Arena,
    values: HashMap<Vec<u8>, SecretValue>,
}

impl<'a> PlaceholderTable<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { arena, values: HashMap::new() }
    }

    /// Returns the placeholder for the scalar `value`.
    pub fn replace(&mut self, value: Value<'a>, role: ScalarRole) -> Value<'a> {
        let text = match (value, role) {
            (Json::Null | Json::Str(""), _) => return value,
            (Json::Bool(_), _) => return Json::bool(true),
            (Json::Str(text), ScalarRole::Base64) => self.replace_base64(text),
            (Json::Str(text), ScalarRole::Annotation) => {
                self.replace_object_copy(text).unwrap_or_else(|| self.replace_plain_text(text))
            }
            (Json::Str(text), ScalarRole::Plain) => self.replace_plain_text(text),
            _ => return Json::int(self.arena, self.get_or_insert(to_json(value).as_bytes()).number as i64),
        };
        Json::string(self.arena, &text)
    }

    fn get_or_insert(&mut self, bytes: &[u8]) -> &mut SecretValue {
        let number = self.values.len() + 1;
        let unused = SecretValue { number, occurs_as_plain_text: false, other_encodings: Vec::new() };
        self.values.entry(bytes.to_vec()).or_insert(unused)
    }

    fn replace_plain_text(&mut self, text: &str) -> String {
        let value = self.get_or_insert(text.as_bytes());
        value.occurs_as_plain_text = true;
        format_placeholder(value.number, text.as_bytes())
    }

    fn replace_base64(&mut self, text: &str) -> String {
        let Ok(bytes) = BASE64.decode(text.replace(['\r', '\n'], "")) else {
            return format!("{}!", self.replace_plain_text(text));
        };
        let value = self.get_or_insert(&bytes);
        let mut placeholder = format_placeholder(value.number, &bytes);
        if value.occurs_as_plain_text || is_json_object(&bytes) {
            placeholder = BASE64.encode(placeholder);
        }
        // The server detects conflicts on the encoded text, and ignores line breaks when it decodes.
        if BASE64.encode(&bytes) != text {
            let index = value.other_encodings.iter().position(|encoding| encoding == text).unwrap_or_else(|| {
                value.other_encodings.push(text.to_owned());
                value.other_encodings.len() - 1
            });
            placeholder.push_str(&"\n".repeat(index + 1));
        }
        placeholder
    }

    /// Redacts a JSON copy of a Secret field by field. Clients and the server read the last-applied annotation.
    fn replace_object_copy(&mut self, text: &'a str) -> Option<String> {
        let object = parse_json(self.arena, text)?;
        if !is_secret(object) && !(has_data_key(object) && object.get("metadata").is_some()) {
            return None;
        }
        let redacted = self.replace_subtree(&mut Vec::new(), object, SecretPolicy::from_secret(object));
        let write_canonical = |value| write_json(value, Escapes::Go, text.len()) + "\n";
        // kubectl rewrites an annotation that is not in its own form, which is a change.
        let padding = if write_canonical(object) == text { "" } else { " " };
        Some(write_canonical(redacted) + padding)
    }

    fn replace_subtree(
        &mut self,
        path: &mut Vec<PathElement<'a>>,
        value: Value<'a>,
        policy: SecretPolicy,
    ) -> Value<'a> {
        let arena = self.arena;
        let mut replace_child = |element, child| {
            path.push(element);
            let replaced = self.replace_subtree(path, child, policy);
            path.pop();
            Some(replaced)
        };
        match value {
            Json::Map(_) => value.edit_entries(arena, &mut |key, child| replace_child(PathElement::Field(key), child)),
            Json::List(_) => value.edit_items(arena, &mut |item| replace_child(PathElement::Index(0), item)),
            _ if !policy.is_sensitive(path, value.text()) => value,
            // A copy inside a copy is opaque, which bounds the recursion.
            _ => match ScalarRole::from_path(path) {
                ScalarRole::Annotation => self.replace(value, ScalarRole::Plain),
                role => self.replace(value, role),
            },
        }
    }
}

/// Formats `hidden01`, whose length is a multiple of 4 so that it is also valid base64.
/// If `original` is a JSON object, as `.dockerconfigjson` must be, so is the placeholder.
fn format_placeholder(number: usize, original: &[u8]) -> String {
    let name = if number < 100 { format!("hidden{number:02}") } else { format!("hidden{number:06}") };
    if is_json_object(original) { format!("{{\"{name}\":{{}}}}") } else { name }
}

fn is_json_object(bytes: &[u8]) -> bool {
    serde_json::from_slice::<HashMap<String, serde::de::IgnoredAny>>(bytes).is_ok()
}
