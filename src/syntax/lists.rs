//! Opens `List`s, typed Lists such as `PodList`, and bare arrays.

use super::tree::{SpannedValue, Spans};
use crate::source::Span;
use crate::value::{Arena, Json, Map, Value};

/// What the items of a typed List are, where they do not say.
#[derive(Clone, Copy, Default)]
pub struct ItemType<'a> {
    pub api_version: &'a str,
    /// "" where the List does not say either.
    pub kind: &'a str,
}

impl<'a> ItemType<'a> {
    /// `None` for an object that is no List. A custom kind may be called `AllowList`, but then it has a name.
    pub fn from_list(object: Value<'a>) -> Option<Self> {
        let kind = object.field("kind").text();
        let only_list_fields = || object.entries().iter().all(|it| matches!(it.0, "apiVersion" | "items" | "metadata"));
        let item_kind = if kind.is_empty() && only_list_fields() { kind } else { kind.strip_suffix("List")? };
        let has_items = matches!(object.get("items"), Some(Json::List(_) | Json::Null));
        let is_list = kind == "List" || (has_items && object.at("metadata.name").is_null());
        is_list.then(|| Self { api_version: object.field("apiVersion").text(), kind: item_kind })
    }

    /// Adds the objects of a document, or gives back what is no object.
    pub fn open(
        self,
        arena: &'a Arena,
        document: SpannedValue<'a>,
        objects: &mut Vec<SpannedValue<'a>>,
    ) -> Result<(), SpannedValue<'a>> {
        match document.value {
            Json::Null => {}
            Json::List(_) => return document.children().try_for_each(|item| self.open(arena, item, objects)),
            Json::Map(_) => match Self::from_list(document.value) {
                Some(items) => return items.open(arena, document.get("items").unwrap_or_default(), objects),
                None => objects.push(self.fill_in(arena, document)),
            },
            _ => return Err(document),
        }
        Ok(())
    }

    fn fill_in(self, arena: &'a Arena, item: SpannedValue<'a>) -> SpannedValue<'a> {
        let says = |key| !item.value.field(key).text().is_empty();
        if self.kind.is_empty() || says("kind") || says("apiVersion") {
            return item;
        }
        let value = item.value.with_text(arena, "apiVersion", self.api_version);
        let value = value.with_text(arena, "kind", self.kind);
        let spans = item.spans.map(|spans| {
            let unwritten = Spans { value: Span { end: spans.value.start, ..spans.value }, ..Spans::default() };
            let written = |key| spans.children.get(Map::from_sorted(item.value.entries()).position(key)?).copied();
            let children =
                value.entries().iter().map(|entry| written(entry.0).unwrap_or(unwritten)).collect::<Vec<_>>();
            &*arena.alloc(Spans { children: arena.alloc_slice_copy(&children), ..*spans })
        });
        SpannedValue { value, spans }
    }
}
