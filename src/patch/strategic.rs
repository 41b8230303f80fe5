//! Kubernetes' strategic merge patch: a merge patch in which some lists merge by key, with `$` directives.
//!
//! The API server returns status 500 for most errors in such a patch, although they are client errors.

use super::error::PatchError;
use super::maps::{merge_entries, remove_nulls};
use super::order::{MergedItem, get_merge_key_value, index_by_merge_key, sort_by_element_order};
use crate::schema::builtin::{BuiltinId, GoType};
use crate::value::{Arena, Json, Map, MapEntry, Value};
use std::mem::discriminant;

pub const PATCH_DIRECTIVE: &str = "$patch";
pub const RETAIN_KEYS: &str = "$retainKeys";
pub const SET_ELEMENT_ORDER: &str = "$setElementOrder";
pub const DELETE_FROM_PRIMITIVE_LIST: &str = "$deleteFromPrimitiveList";

/// Bounds memory for items with duplicate keys, each of which is merged into a new copy.
const MAX_WORKING_BYTES: usize = 128 << 20;

type Result<T> = std::result::Result<T, PatchError>;

pub fn apply<'a>(arena: &'a Arena, root: BuiltinId, live: Value<'a>, patch: Value<'a>) -> Result<Value<'a>> {
    Patcher { arena, max_bytes: arena.allocated_bytes() * 4 + MAX_WORKING_BYTES }.merge_map(Some(root), live, patch)
}

/// The patch strategy and merge key of a field. A field that the bundled types lack has neither.
#[derive(Clone, Copy, Default)]
pub struct PatchMeta<'a> {
    pub name: &'a str,
    pub strategy: &'static str,
    pub merge_key: &'static str,
    /// The type of the field, or of its items if it is a list.
    pub element_type: Option<BuiltinId>,
}

impl<'a> PatchMeta<'a> {
    /// Looks up the field `name` of the struct `parent`. Fails if `parent` is free-form data.
    pub fn lookup(parent: Option<BuiltinId>, name: &'a str) -> Result<Self> {
        let parent = parent.map(BuiltinId::get);
        let unknown = Self { name, ..Self::default() };
        if parent.is_some_and(|parent| parent.form != GoType::Struct) {
            return Err(
                unknown.create_error(500, "a strategic patch cannot merge inside free-form data; use a merge patch")
            );
        }
        let Some(field) = parent.and_then(|parent| parent.field(name)) else { return Ok(unknown) };
        let element_type = if let GoType::List(item) = field.id.get().form { item } else { field.id };
        Ok(Self {
            name,
            strategy: field.patch_strategy,
            merge_key: field.patch_merge_key,
            element_type: Some(element_type),
        })
    }

    pub fn has_strategy(&self, strategy: &str) -> bool {
        self.strategy.split(',').any(|name| name == strategy)
    }

    fn create_error(&self, code: u16, cause: &str) -> PatchError {
        PatchError::new(code, format!("{}: {cause}", self.name))
    }

    fn check_keys(&self, items: &[Value<'_>]) -> Result<()> {
        if self.merge_key.is_empty() || items.iter().all(|item| item.get(self.merge_key).is_some()) {
            return Ok(());
        }
        Err(self.create_error(500, &format!("every item needs its merge key, {}", self.merge_key)))
    }

    /// Returns true if the items of `old` and `new` are maps. Fails if they are not all of one type.
    fn check_items_are_maps(&self, old: &[Value<'_>], new: &[Value<'_>]) -> Result<bool> {
        let Some(first) = old.first().or(new.first()) else { return Ok(false) };
        if first.is_list() {
            Err(self.create_error(422, "a list of lists cannot be merged"))
        } else if first.is_null() || old.iter().chain(new).any(|item| discriminant(*item) != discriminant(*first)) {
            Err(self.create_error(500, "the items are not all of one type"))
        } else if first.is_map() && self.merge_key.is_empty() {
            Err(self.create_error(500, "this list has no merge key"))
        } else {
            Ok(first.is_map())
        }
    }
}

struct Patcher<'a> {
    arena: &'a Arena,
    max_bytes: usize,
}

impl<'a> Patcher<'a> {
    fn merge_map(&self, ty: Option<BuiltinId>, live: Value<'a>, patch: Value<'a>) -> Result<Value<'a>> {
        let arena = self.arena;
        match patch.get(PATCH_DIRECTIVE) {
            None => {}
            Some(Json::Str("replace")) => return Ok(patch.without(arena, PATCH_DIRECTIVE)),
            Some(Json::Str("delete")) => return Ok(Json::EMPTY_MAP),
            Some(_) => return Err(create_directive_error()),
        }
        if arena.allocated_bytes() > self.max_bytes {
            return Err(PatchError::new(413, "the patch repeats a list's key too often to be predicted"));
        }
        let (orders, deletions) = (
            collect_list_directives(patch, SET_ELEMENT_ORDER)?,
            collect_list_directives(patch, DELETE_FROM_PRIMITIVE_LIST)?,
        );
        let live = self.apply_retain_keys(live, patch)?;
        let live = merge_entries(arena, live, &orders, |name, old, order| {
            self.merge_ordered_list(PatchMeta::lookup(ty, name)?, old, patch.get(name), order)
        })?;
        let live = merge_entries(arena, live, patch.entries(), |name, old, new| match (old, new) {
            _ if is_directive(name) || Map::from_sorted(&orders).position(name).is_some() => Ok(old),
            (_, Json::Null) => Ok(None),
            (Some(old @ Json::Map(_)), Json::Map(_)) => match PatchMeta::lookup(ty, name)? {
                meta if meta.has_strategy("replace") => Ok(Some(new)),
                meta => self.merge_map(meta.element_type, old, new).map(Some),
            },
            (Some(Json::List(old)), Json::List(new)) => {
                Ok(Some(self.to_list(&self.merge_list(PatchMeta::lookup(ty, name)?, old, new)?)))
            }
            _ => Ok(self.remove_directives(remove_nulls(arena, new))),
        })?;
        merge_entries(arena, live, &deletions, |name, old, deleted| match (old, deleted) {
            (_, Json::Null) => Ok(None),
            (Some(old @ Json::List(items)), Json::List(deleted)) => {
                let meta = PatchMeta::lookup(ty, name)?;
                if meta.check_items_are_maps(items, deleted)? {
                    return meta.check_keys(items).map(|()| Some(old));
                }
                let deleted = index_by_merge_key(deleted, "");
                Ok(Some(old.edit_items(arena, &mut |item| deleted.first(item).is_none().then_some(item))))
            }
            _ => Ok(old),
        })
    }

    fn apply_retain_keys(&self, live: Value<'a>, patch: Value<'a>) -> Result<Value<'a>> {
        let Some(names) = patch.get(RETAIN_KEYS) else { return Ok(live) };
        let kept = index_by_merge_key(names.items(), "");
        let keeps = |name| kept.first(&Json::Str(name)).is_some();
        if !names.is_list() || patch.entries().iter().any(|it| !it.1.is_null() && !is_directive(it.0) && !keeps(it.0)) {
            return Err(PatchError::new(400, "$retainKeys must list every key that the patch sets beside it"));
        }
        Ok(live.edit_entries(self.arena, &mut |name, value| keeps(name).then_some(value)))
    }

    /// Removes each map that has a `$patch` directive from `value`, which has no live counterpart to merge with.
    fn remove_directives(&self, value: Value<'a>) -> Option<Value<'a>> {
        let value = Some(value).filter(|value| value.get(PATCH_DIRECTIVE).is_none())?;
        let value = value.edit_entries(self.arena, &mut |_, child| self.remove_directives(child));
        Some(value.edit_items(self.arena, &mut |item| self.remove_directives(item)))
    }

    fn to_list(&self, items: &[MergedItem<'a>]) -> Value<'a> {
        Json::from_items(self.arena, self.arena.alloc_slice_fill_iter(items.iter().map(|item| item.value)))
    }

    fn merge_list(&self, meta: PatchMeta<'a>, old: &[Value<'a>], new: &[Value<'a>]) -> Result<Vec<MergedItem<'a>>> {
        if !meta.has_strategy("merge") {
            return Ok(new.iter().map(|&value| MergedItem { value, live_index: None }).collect::<Vec<_>>());
        }
        let (items, patch_items) = self.merge_items(meta, old, new)?;
        Ok(sort_by_element_order(&items, &patch_items, meta.merge_key))
    }

    /// Returns the remaining items of `old` followed by the added ones, and the items of `new` that are not directives.
    fn merge_items(
        &self,
        meta: PatchMeta<'a>,
        old: &[Value<'a>],
        new: &[Value<'a>],
    ) -> Result<(Vec<MergedItem<'a>>, Vec<Value<'a>>)> {
        let maps = meta.check_items_are_maps(old, new)?;
        let (mut patch_items, mut deleted, mut replaces) = (Vec::new(), Vec::new(), false);
        for &item in new {
            match item.get(PATCH_DIRECTIVE) {
                None => patch_items.push(item),
                Some(Json::Str("delete")) => deleted.push(item),
                Some(Json::Str("replace")) => replaces = true,
                Some(_) => return Err(create_directive_error()),
            }
        }
        meta.check_keys(&patch_items).and(meta.check_keys(&deleted))?;
        let deleted = index_by_merge_key(&deleted, meta.merge_key);
        let survives = |item: &Value| deleted.first(get_merge_key_value(item, meta.merge_key)).is_none();
        let kept =
            if replaces { std::mem::take(&mut patch_items) } else { old.iter().copied().filter(survives).collect() };
        meta.check_keys(&kept)?;

        let all = [&kept[..], &patch_items].concat();
        let mut items: Vec<Option<MergedItem>> = Vec::with_capacity(all.len());
        for (index, first) in index_by_merge_key(&all, meta.merge_key).list_first_indexes().into_iter().enumerate() {
            let is_live = index < kept.len();
            let is_kept = first == index || (maps && is_live);
            items.push(is_kept.then_some(MergedItem { value: all[index], live_index: is_live.then_some(first) }));
            if let Some(target) = items[first].as_mut().filter(|_| maps && !is_kept) {
                target.value = self.merge_map(meta.element_type, target.value, all[index])?;
            }
        }
        Ok((items.into_iter().flatten().collect::<Vec<_>>(), patch_items))
    }

    /// Merges a list whose `$setElementOrder` directive is `order`.
    fn merge_ordered_list(
        &self,
        meta: PatchMeta<'a>,
        old: Option<Value<'a>>,
        new: Option<Value<'a>>,
        order: Value<'a>,
    ) -> Result<Option<Value<'a>>> {
        if ![old, new, Some(order)].iter().flatten().all(|list| list.is_list()) {
            return Err(meta.create_error(500, "$setElementOrder is a list, and orders a list"));
        }
        let (old_items, new_items) = (old.unwrap_or_default().items(), new.unwrap_or_default().items());
        check_order(meta, new_items, order.items())?;
        if old.is_none() && new.is_none() {
            return Ok(None);
        }
        if old_items.is_empty() && new_items.is_empty() {
            return Err(meta.create_error(500, "$setElementOrder has no items to order"));
        }
        meta.check_items_are_maps(old_items, new_items).and(meta.check_keys(old_items))?;
        let items = if old.is_some() && meta.has_strategy("merge") {
            let (mut items, patch_items) = self.merge_items(meta, old_items, new_items)?;
            // The server edits its list in place, so added items get the indexes of deleted ones.
            for (index, item) in items.iter_mut().enumerate().take(old_items.len()) {
                item.live_index = item.live_index.or(Some(index));
            }
            sort_by_element_order(&items, &patch_items, meta.merge_key)
        } else {
            let (live_keys, list) = (index_by_merge_key(old_items, meta.merge_key), new.or(old));
            let list = list.and_then(|list| self.remove_directives(list)).unwrap_or_default();
            meta.check_keys(list.items())?;
            list.items()
                .iter()
                .map(|&value| MergedItem {
                    value,
                    live_index: live_keys.first(get_merge_key_value(value, meta.merge_key)),
                })
                .collect()
        };
        meta.check_keys(order.items())?;
        Ok(Some(self.to_list(&sort_by_element_order(&items, order.items(), meta.merge_key))))
    }
}

/// Fails unless the patch's `items` are a subsequence of `order`.
fn check_order(meta: PatchMeta<'_>, items: &[Value<'_>], order: &[Value<'_>]) -> Result<()> {
    let mut rest = order.iter();
    for &item in items.iter().filter(|_| !order.is_empty()) {
        let in_order = match item.get(PATCH_DIRECTIVE) {
            Some(directive) => directive.text() == "delete" || rest.len() > 0,
            None => {
                rest.any(|&next| get_merge_key_value(next, meta.merge_key) == get_merge_key_value(item, meta.merge_key))
            }
        };
        if !in_order {
            return Err(meta.create_error(500, "the patch's items are not in the order of $setElementOrder"));
        }
    }
    Ok(())
}

/// Returns the entries of `patch` whose key is `directive/NAME`, keyed by NAME.
fn collect_list_directives<'a>(patch: Value<'a>, directive: &str) -> Result<Vec<MapEntry<'a>>> {
    let entries = patch.entries().iter().filter_map(|&(key, list)| Some((key.strip_prefix(directive)?, list)));
    let unnamed = || PatchError::new(400, format!("{directive} is followed by a slash and the name of a list"));
    entries.map(|(rest, list)| Ok((rest.strip_prefix('/').ok_or_else(unnamed)?, list))).collect::<Result<Vec<_>>>()
}

fn is_directive(key: &str) -> bool {
    key.starts_with('$')
        && (key == RETAIN_KEYS || key.starts_with(SET_ELEMENT_ORDER) || key.starts_with(DELETE_FROM_PRIMITIVE_LIST))
}

fn create_directive_error() -> PatchError {
    PatchError::new(500, "$patch is either replace or delete")
}
