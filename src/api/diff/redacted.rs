//! Live objects whose Secret values a snapshot has replaced with placeholders.

use crate::object_set::Document;
use crate::redaction::{ValueFormatter, is_secret};
use crate::registry::merge_string_data;
use crate::value::{Arena, Json, Value};

/// A redacted live object, prepared for the simulation of a write.
pub struct RedactedObject<'a> {
    /// Has the manifest's value in place of each placeholder that the manifest sets, so that none is a false change.
    pub live: Document<'a>,
    /// The number of such values. The real result depends on them.
    pub assumed_value_count: usize,
}

impl<'a> RedactedObject<'a> {
    /// Returns `None` if `live` has no value that a snapshot redacts.
    pub fn new(arena: &'a Arena, mut live: Document<'a>, manifest: Value<'a>) -> Option<Self> {
        let formatter = ValueFormatter::new(arena, &[live.node], false);
        if !formatter.is_redacting() {
            return None;
        }
        let (masked, mut assumed_value_count) = (formatter.redact_value(&[], live.node.value), 0);
        let manifest = if is_secret(manifest) { merge_string_data(arena, manifest) } else { manifest };
        live.node.value = replace_placeholders(arena, [live.node.value, masked, manifest], &mut assumed_value_count);
        Some(Self { live, assumed_value_count })
    }
}

/// Replaces each scalar of `live` that differs in `masked` with the one in `manifest`, if there is one.
fn replace_placeholders<'a>(
    arena: &'a Arena,
    [live, masked, manifest]: [Value<'a>; 3],
    count: &mut usize,
) -> Value<'a> {
    match live {
        _ if manifest.is_null() || live == masked => live,
        Json::Map(_) => live.edit_entries(arena, &mut |key, child| {
            Some(replace_placeholders(arena, [child, masked.field(key), manifest.field(key)], count))
        }),
        Json::List(_) => {
            let (mut masked_items, mut manifest_items) = (masked.items().iter(), manifest.items().iter());
            live.edit_items(arena, &mut |item| {
                let [masked, manifest] =
                    [masked_items.next(), manifest_items.next()].map(|it| it.copied().unwrap_or_default());
                Some(replace_placeholders(arena, [item, masked, manifest], count))
            })
        }
        _ if manifest.describe() != live.describe() => live,
        _ => {
            *count += 1;
            manifest
        }
    }
}
