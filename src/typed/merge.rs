//! Merges an applied value into a live one.

use super::children::{Children, join};
use crate::schema::{Shape, Type};
use crate::value::compare_keys;
use crate::value::{Arena, ArenaVec, Json, Value};
use std::cmp::Ordering;

/// Wherever the applied value changes nothing, the result is the identical live value, so later walks skip it.
pub fn merge<'a>(arena: &'a Arena, ty: Type<'a>, live: Value<'a>, applied: Value<'a>) -> Value<'a> {
    match ty.shape(applied) {
        Shape::Map(shape) if !shape.atomic && !live.entries().is_empty() => merge_maps(arena, ty, live, applied),
        shape @ Shape::List(_) if !shape.is_leaf() && !live.items().is_empty() => merge_lists(arena, ty, live, applied),
        _ => applied.reuse_equal_subtrees(arena, live),
    }
}

fn merge_maps<'a>(arena: &'a Arena, ty: Type<'a>, live: Value<'a>, applied: Value<'a>) -> Value<'a> {
    let (mut old, mut new) = (live.entries(), applied.entries());
    let mut entries = ArenaVec::with_capacity_in(old.len() + new.len(), arena);
    let mut changed = false;
    while let ([(key, before), old_rest @ ..], [sent, new_rest @ ..]) = (old, new) {
        let entry;
        (entry, old, new) = match compare_keys(key, sent.0) {
            Ordering::Less => ((*key, *before), old_rest, new),
            Ordering::Greater => (*sent, old, new_rest),
            Ordering::Equal if before.shallow_eq(sent.1) => ((*key, *before), old_rest, new_rest),
            Ordering::Equal => {
                let value = merge(arena, ty.field(key), before, sent.1);
                changed |= !value.shallow_eq(before);
                ((*key, value), old_rest, new_rest)
            }
        };
        entries.push(entry);
    }
    if !changed && entries.len() + old.len() + new.len() == live.entries().len() {
        return live;
    }
    entries.extend_from_slice_copy(old);
    entries.extend_from_slice_copy(new);
    Json::from_entries(arena, entries.into_bump_slice())
}

fn merge_lists<'a>(arena: &'a Arena, ty: Type<'a>, live: Value<'a>, applied: Value<'a>) -> Value<'a> {
    let mut merged = applied.items().to_vec();
    let mut counterparts = vec![None; live.items().len()];
    let mut shared = vec![false; merged.len()];
    let mut bases = vec![None; merged.len()];
    for (_, old, new) in join(Children::from_value(arena, ty, live), Children::from_value(arena, ty, applied)) {
        let (Some(old), Some(new)) = (old, new) else { continue };
        shared[new.index] = true;
        counterparts[old.index] = Some(new.index);
        // Live items that repeat the key are all replaced by the applied one.
        old.repeats.iter().for_each(|item| counterparts[item.index] = Some(new.index));
        bases[new.index] = old.repeats.is_empty().then_some(old.value);
    }
    // In the list's own order, which is that of memory.
    for (item, base) in merged.iter_mut().zip(bases) {
        *item = base.map_or(*item, |base| merge(arena, ty.item(), base, item));
    }
    let items = interleave(live.items(), &counterparts, &merged, &shared);
    let unchanged = items.len() == live.items().len() && items.iter().zip(live.items()).all(|(a, b)| a.shallow_eq(b));
    if unchanged { live } else { Json::list(arena, &items) }
}

/// Applied items keep their order, and so do the live items that nobody applied. The two orders meet at anchors: the
/// shared items, taken in applied order, each at its next index in the live list. Before an anchor come the live-only
/// items up to it, then the applied items up to it.
fn interleave<'a>(
    live: &[Value<'a>],
    counterparts: &[Option<usize>],
    applied: &[Value<'a>],
    shared: &[bool],
) -> Vec<Value<'a>> {
    let mut items = Vec::with_capacity(live.len() + applied.len());
    let next_anchor = |from: usize| (from..applied.len()).find(|&index| shared[index]);
    let (mut output_count, mut anchor) = (0, next_anchor(0));
    for (&item, &counterpart) in live.iter().zip(counterparts) {
        match (counterpart, anchor) {
            (None, _) => items.push(item),
            (Some(index), Some(anchor_index)) if index == anchor_index => {
                items.extend_from_slice(&applied[output_count..=index]);
                output_count = index + 1;
                anchor = next_anchor(output_count);
            }
            // Past the last anchor, each remaining copy of a repeated key lets one new item in.
            (Some(_), None) if output_count < applied.len() => {
                items.push(applied[output_count]);
                output_count += 1;
            }
            _ => {}
        }
    }
    items.extend_from_slice(&applied[output_count..]);
    items
}
