//! Computes the patches that client-side apply sends.
//!
//! `previous` is the configuration that was applied last, `desired` is the new one, and `live` is the stored object.
//! A three-way patch deletes what `previous` has and `desired` lacks, and sets what differs between `live` and
//! `desired`.

use super::order::get_merge_key_value;
use super::strategic::{DELETE_FROM_PRIMITIVE_LIST, PATCH_DIRECTIVE, PatchMeta, RETAIN_KEYS, SET_ELEMENT_ORDER};
use crate::schema::builtin::BuiltinId;
use crate::value::{Arena, Json, KeyIndex, MapEntry, Value, merge_sort};
use itertools::{EitherOrBoth, Itertools};

/// The three versions of a value that a patch is computed from. A version that lacks the value holds null.
#[derive(Clone, Copy)]
pub struct Versions<'a> {
    pub previous: Value<'a>,
    pub desired: Value<'a>,
    pub live: Value<'a>,
}

impl<'a> Versions<'a> {
    fn field(self, key: &str) -> Self {
        Self { previous: self.previous.field(key), desired: self.desired.field(key), live: self.live.field(key) }
    }

    /// Returns a null entry for each key that `previous` has and `desired` lacks.
    fn list_deletions(self) -> Vec<MapEntry<'a>> {
        let deleted = self.previous.entries().iter().filter(|(key, _)| self.desired.get(key).is_none());
        deleted.map(|&(key, _)| (key, &Json::Null)).collect()
    }
}

/// Creates a JSON merge patch. With `live` equal to `previous`, this is the two-way patch from that to `desired`.
pub fn create_merge_patch<'a>(arena: &'a Arena, versions: Versions<'a>) -> Value<'a> {
    let mut patch = versions.list_deletions();
    for &(key, desired) in versions.desired.entries() {
        let field = versions.field(key);
        match desired {
            // A null deletes the live value once, in the revision that introduces it.
            Json::Null if versions.previous.get(key).is_some_and(Json::is_null) => {}
            Json::Null => patch.push((key, desired)),
            Json::Map(_) => {
                let nested = create_merge_patch(arena, field);
                if !nested.entries().is_empty() || (!field.live.is_map() && desired.entries().is_empty()) {
                    patch.push((key, nested));
                }
            }
            _ if desired != field.live => patch.push((key, desired)),
            _ => {}
        }
    }
    Json::map(arena, &patch)
}

/// Creates a strategic merge patch for an object of the built-in type `root`.
pub fn create_strategic_patch<'a>(arena: &'a Arena, root: BuiltinId, versions: Versions<'a>) -> Value<'a> {
    diff_map(arena, PatchMeta { element_type: Some(root), ..PatchMeta::default() }, versions)
}

fn diff_map<'a>(arena: &'a Arena, meta: PatchMeta<'a>, versions: Versions<'a>) -> Value<'a> {
    let mut patch = versions.list_deletions();
    for &(key, desired) in versions.desired.entries() {
        let field = versions.field(key);
        let field_meta = PatchMeta::lookup(meta.element_type, key).unwrap_or_default();
        match desired {
            Json::Map(_) if field_meta.has_strategy("replace") => patch.push((key, desired)),
            Json::Map(_) if field.live.is_map() => {
                let nested = diff_map(arena, field_meta, field);
                patch.extend((!nested.entries().is_empty()).then_some((key, nested)));
            }
            Json::List(_) if field_meta.has_strategy("merge") && !field.live.items().is_empty() => {
                diff_merge_list(arena, field_meta, field).append_to(arena, key, &mut patch);
            }
            _ if versions.live.get(key) != Some(desired) => patch.push((key, desired)),
            _ => {}
        }
    }
    if meta.has_strategy("retainKeys") {
        let has_extra_key = versions.live.entries().iter().any(|(key, _)| versions.desired.get(key).is_none());
        let retained = versions.desired.entries().iter().filter(|(_, value)| !value.is_null());
        let retained: Vec<_> = retained.map(|(key, _)| Json::from_str(arena, key)).collect();
        if !retained.is_empty() && (has_extra_key || !patch.is_empty()) {
            patch.push((RETAIN_KEYS, Json::list(arena, &retained)));
        }
    }
    Json::map(arena, &patch)
}

/// The parts of a strategic merge patch for one list. An empty part is omitted.
#[derive(Default)]
struct ListPatch<'a> {
    items: Vec<Value<'a>>,
    deleted_scalars: Vec<Value<'a>>,
    element_order: Vec<Value<'a>>,
}

impl<'a> ListPatch<'a> {
    fn append_to(self, arena: &'a Arena, key: &'a str, patch: &mut Vec<MapEntry<'a>>) {
        if !self.items.is_empty() {
            patch.push((key, Json::list(arena, &self.items)));
        }
        for (directive, items) in
            [(DELETE_FROM_PRIMITIVE_LIST, self.deleted_scalars), (SET_ELEMENT_ORDER, self.element_order)]
        {
            if !items.is_empty() {
                patch.push((arena.alloc_str(&format!("{directive}/{key}")), Json::list(arena, &items)));
            }
        }
    }
}

fn diff_merge_list<'a>(arena: &'a Arena, meta: PatchMeta<'a>, versions: Versions<'a>) -> ListPatch<'a> {
    let (desired, live, merge_key) = (versions.desired.items(), versions.live.items(), meta.merge_key);
    if merge_key.is_empty() {
        return diff_scalar_list(versions);
    }
    let (previous_items, deleted) = pair_items(desired, versions.previous.items(), merge_key);
    let (live_items, _) = pair_items(desired, live, merge_key);
    let to_key_only = |item: Value<'a>| Json::map(arena, &[(merge_key, item.field(merge_key))]);

    let mut patch = ListPatch::default();
    for ((&desired, previous), live) in desired.iter().zip(previous_items).zip(live_items) {
        let Some(live) = live else {
            patch.items.push(desired);
            continue;
        };
        let changes = diff_map(arena, meta, Versions { previous: previous.unwrap_or_default(), desired, live });
        if !changes.entries().is_empty() {
            patch.items.push(changes.with(arena, merge_key, desired.field(merge_key)));
        }
    }
    let delete = &Json::Str("delete");
    patch.items.extend(deleted.into_iter().map(|item| to_key_only(item).with(arena, PATCH_DIRECTIVE, delete)));

    let get_key = |item: &Value<'a>| item.field(merge_key);
    if !patch.items.is_empty() || !desired.iter().map(get_key).eq(live.iter().map(get_key)) {
        patch.element_order = desired.iter().copied().map(to_key_only).collect();
    }
    patch
}

fn diff_scalar_list(versions: Versions<'_>) -> ListPatch<'_> {
    let [previous, desired, live] = [versions.previous, versions.desired, versions.live].map(Json::items);
    let (live_index, desired_index) = (KeyIndex::new(live.to_vec()), KeyIndex::new(desired.to_vec()));
    let mut patch = ListPatch {
        items: desired.iter().copied().filter(|item| live_index.first(item).is_none()).collect(),
        deleted_scalars: previous.iter().copied().filter(|item| desired_index.first(item).is_none()).collect(),
        element_order: Vec::new(),
    };
    // kubectl compares the order of `desired` with the live items after it has sorted those.
    let mut sorted_live = live.to_vec();
    merge_sort(&mut sorted_live, |a, b| a.compare(b));
    if !patch.deleted_scalars.is_empty() || sorted_live != desired {
        patch.element_order = desired.to_vec();
    }
    patch
}

/// Returns the item of `others` for each of `items`, and the rest of `others`. Duplicate keys are paired in order.
fn pair_items<'a>(
    items: &[Value<'a>],
    others: &[Value<'a>],
    merge_key: &str,
) -> (Vec<Option<Value<'a>>>, Vec<Value<'a>>) {
    let compare = |a: &(usize, Value<'a>), b: &(usize, Value<'a>)| {
        get_merge_key_value(a.1, merge_key).compare(get_merge_key_value(b.1, merge_key))
    };
    let [sorted_items, sorted_others] = [items, others].map(|list| {
        let mut sorted: Vec<_> = list.iter().copied().enumerate().collect();
        merge_sort(&mut sorted, compare);
        sorted
    });
    let (mut paired, mut unpaired) = (vec![None; items.len()], Vec::new());
    for pair in sorted_items.into_iter().merge_join_by(sorted_others, compare) {
        match pair {
            EitherOrBoth::Both((index, _), (_, other)) => paired[index] = Some(other),
            EitherOrBoth::Right((_, other)) => unpaired.push(other),
            EitherOrBoth::Left(_) => {}
        }
    }
    (paired, unpaired)
}
