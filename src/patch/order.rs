//! The order of list items after a strategic merge patch.

use crate::value::{KeyIndex, Value};

/// Returns the value of `merge_key` in `item`, or `item` itself if `merge_key` is empty, as in a list of scalars.
pub fn get_merge_key_value<'a>(item: Value<'a>, merge_key: &str) -> Value<'a> {
    if merge_key.is_empty() { item } else { item.field(merge_key) }
}

pub fn index_by_merge_key<'a>(items: &[Value<'a>], merge_key: &str) -> KeyIndex<'a> {
    KeyIndex::new(items.iter().map(|&item| get_merge_key_value(item, merge_key)).collect::<Vec<_>>())
}

/// A list item with the index of the first live item that has its key.
#[derive(Clone, Copy)]
pub struct MergedItem<'a> {
    pub value: Value<'a>,
    pub live_index: Option<usize>,
}

/// Sorts the items that `order` lists by `order`, and merges the remaining items in by `live_index`.
///
/// A new item has no `live_index`, so it precedes every unlisted item.
pub fn sort_by_element_order<'a>(
    items: &[MergedItem<'a>],
    order: &[Value<'a>],
    merge_key: &str,
) -> Vec<MergedItem<'a>> {
    let order = index_by_merge_key(order, merge_key);
    let ranks = items.iter().map(|item| order.first(get_merge_key_value(item.value, merge_key))).collect::<Vec<_>>();
    let (mut listed, mut unlisted): (Vec<usize>, Vec<usize>) =
        (0..items.len()).partition(|&index| ranks[index].is_some());
    listed.sort_by(|&a, &b| ranks[a].cmp(&ranks[b]));
    unlisted.sort_by(|&a, &b| items[a].live_index.cmp(&items[b].live_index));
    let mut unlisted = unlisted.into_iter().map(|index| items[index]).peekable();
    let mut sorted = Vec::with_capacity(items.len());
    for item in listed.into_iter().map(|index| items[index]) {
        while let Some(other) =
            unlisted.next_if(|other| other.live_index.is_some() && other.live_index < item.live_index)
        {
            sorted.push(other);
        }
        sorted.push(item);
    }
    sorted.extend(unlisted);
    sorted
}
