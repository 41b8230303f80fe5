//! Prints values for reports, with sensitive scalars hidden.

use super::detection::{embeds_secret, has_kind, may_be_nested_secret, may_be_secret};
use super::policy::SecretPolicy;
use crate::fieldpath::{PathElement, quote};
use crate::syntax::SpannedValue;
use crate::value::{Arena, Json, Value, to_json};

/// The text that replaces a hidden value.
pub const HIDDEN: &str = "(hidden)";

/// Longer values are truncated.
const MAX_VALUE_BYTES: usize = 400;
/// An object with more nested Secrets is redacted as a whole, which bounds the cost of each scalar.
const MAX_NESTED_SECRETS: usize = 16;

/// The position of a Secret in an object. A list element in `path` matches every item of the list.
#[derive(Clone, Copy)]
struct SecretLocation<'a> {
    path: &'a [PathElement<'a>],
    policy: SecretPolicy,
}

impl SecretLocation<'_> {
    fn is_sensitive(&self, path: &[PathElement<'_>], text: &str) -> bool {
        let is_match = |(expected, actual): (&PathElement<'_>, &PathElement<'_>)| match (expected, actual) {
            (PathElement::Field(expected), PathElement::Field(actual)) => expected == actual,
            (PathElement::Field(_), _) => false,
            _ => true,
        };
        path.split_at_checked(self.path.len()).is_some_and(|(prefix, relative_path)| {
            self.path.iter().zip(prefix).all(is_match) && self.policy.is_sensitive(relative_path, text)
        })
    }
}

struct SecretFinder<'a> {
    arena: &'a Arena,
    path: Vec<PathElement<'a>>,
    locations: Vec<SecretLocation<'a>>,
    has_embedded_secret: bool,
}

impl<'a> SecretFinder<'a> {
    fn add_location(&mut self, secret: Value<'a>) {
        let path = self.arena.alloc_slice_copy(&self.path);
        self.locations.push(SecretLocation { path, policy: SecretPolicy::from_secret(secret) });
    }

    fn visit(&mut self, value: Value<'a>, is_untyped: bool) {
        if let Json::Str(text) = value {
            self.has_embedded_secret |= embeds_secret(text);
        } else if may_be_nested_secret(value, is_untyped) {
            self.add_location(value);
        } else {
            let is_untyped = is_untyped && !has_kind(value);
            // `fieldsV1` is half of a live object, and holds no scalar.
            let entries = value.entries().iter().filter(|(key, _)| *key != "fieldsV1");
            let entries = entries.map(|&(key, child)| (PathElement::Field(key), child));
            for (element, child) in entries.chain(value.items().iter().map(|&item| (PathElement::Index(0), item))) {
                self.path.push(element);
                self.visit(child, is_untyped);
                self.path.pop();
            }
        }
    }
}

/// Prints the values of one object.
#[derive(Clone, Copy)]
pub struct ValueFormatter<'a> {
    arena: &'a Arena,
    locations: &'a [SecretLocation<'a>],
    hides_values: bool,
}

impl<'a> ValueFormatter<'a> {
    /// `objects` are the sides of one comparison: a path that is sensitive in one of them is hidden in all.
    ///
    /// Pass values with spans where possible, since only spans reveal a Secret that lacks its `---` separator.
    pub fn new(arena: &'a Arena, objects: &[impl Copy + Into<SpannedValue<'a>>], show_secrets: bool) -> Self {
        if show_secrets {
            return Self { arena, locations: &[], hides_values: false };
        }
        let documents = || objects.iter().map(|&object| object.into());
        let is_untyped = !documents().any(|document| has_kind(document.value));
        let mut finder = SecretFinder { arena, path: Vec::new(), locations: Vec::new(), has_embedded_secret: false };
        for document in documents() {
            if may_be_secret(document) {
                finder.add_location(document.value);
            } else {
                finder.visit(document.value, is_untyped);
            }
        }
        if finder.locations.len() > MAX_NESTED_SECRETS {
            finder.locations = vec![SecretLocation { path: &[], policy: SecretPolicy { hides_labels: true } }];
        }
        let hides_values = finder.has_embedded_secret || !finder.locations.is_empty();
        Self { arena, locations: arena.alloc_slice_copy(&finder.locations), hides_values }
    }

    /// Returns true if any value of the objects may be hidden.
    pub fn is_redacting(self) -> bool {
        self.hides_values
    }

    /// Returns `value`, which is at `path`, with each sensitive scalar in it replaced by [`HIDDEN`].
    pub fn redact_value(self, path: &[PathElement<'a>], value: Value<'a>) -> Value<'a> {
        if self.hides_values { self.redact_subtree(&mut path.to_vec(), value) } else { value }
    }

    /// Prints `value`, which is at `path`, on one line in YAML flow style: redacted, escaped and truncated.
    pub fn format_value(self, path: &[PathElement<'a>], value: Value<'a>) -> String {
        let mut output = String::with_capacity(32);
        self.write_value(self.redact_value(path, value), &mut output);
        if output.len() > MAX_VALUE_BYTES { format!("{}…", truncate(&output)) } else { output }
    }

    fn redact_subtree(self, path: &mut Vec<PathElement<'a>>, value: Value<'a>) -> Value<'a> {
        let mut redact_child = |element, child| {
            path.push(element);
            let redacted = self.redact_subtree(path, child);
            path.pop();
            Some(redacted)
        };
        match value {
            Json::Map(_) => {
                value.edit_entries(self.arena, &mut |key, child| redact_child(PathElement::Field(key), child))
            }
            Json::List(_) => value.edit_items(self.arena, &mut |item| redact_child(PathElement::Index(0), item)),
            Json::Null => value,
            _ if self.is_sensitive(path, value.text()) => &Json::Str(HIDDEN),
            _ => value,
        }
    }

    fn is_sensitive(self, path: &[PathElement<'a>], text: &str) -> bool {
        embeds_secret(text) || self.locations.iter().any(|location| location.is_sensitive(path, text))
    }

    fn write_value(self, value: Value<'a>, output: &mut String) {
        let (open, close, child_count) = match value {
            Json::Str(HIDDEN) if self.hides_values => return output.push_str(HIDDEN),
            Json::Str(text) => return output.push_str(&quote(truncate(text))),
            Json::List(items) => ('[', ']', items.len()),
            Json::Map(map) => ('{', '}', map.entries().len()),
            _ => return output.push_str(&to_json(value)),
        };
        output.push(open);
        for index in 0..child_count {
            if output.len() > MAX_VALUE_BYTES {
                break;
            }
            output.push_str(if index == 0 { "" } else { ", " });
            if let Some(&(key, child)) = value.entries().get(index) {
                let is_plain =
                    !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte));
                output.push_str(&if is_plain { key.to_owned() } else { quote(truncate(key)) });
                output.push_str(": ");
                self.write_value(child, output);
            } else {
                self.write_value(value.items()[index], output);
            }
        }
        output.push(close);
    }
}

fn truncate(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_VALUE_BYTES)]
}
