//! Searches of lists that allocate nothing for a short list, and stay O(n log n) for a long one.

use crate::value::Value;
use std::collections::BTreeMap;

const MAX_SCANNED_LENGTH: usize = 8;

/// Calls `report` with the locations of the first occurrence and of each repeat of a key.
pub fn for_each_duplicate<Location: Copy, Key: Ord>(
    entries: impl Iterator<Item = (Location, Key)> + Clone,
    mut report: impl FnMut(Location, Location),
) {
    if entries.clone().nth(MAX_SCANNED_LENGTH).is_none() {
        for (count, (location, key)) in entries.clone().enumerate().skip(1) {
            if let Some((first, _)) = entries.clone().take(count).find(|earlier| earlier.1 == key) {
                report(first, location);
            }
        }
        return;
    }
    let mut firsts = BTreeMap::new();
    for (location, key) in entries {
        match firsts.get(&key) {
            Some(&first) => report(first, location),
            None => _ = firsts.insert(key, location),
        }
    }
}

/// Finds the items of a list by a string field, or by their own value if `key_field` is `""`.
pub struct ListIndex<'a> {
    items: &'a [Value<'a>],
    key_field: &'static str,
    sorted: Option<BTreeMap<&'a str, Value<'a>>>,
}

impl<'a> ListIndex<'a> {
    pub fn new(list: Value<'a>, key_field: &'static str) -> Self {
        let mut index = Self { items: list.items(), key_field, sorted: None };
        if index.items.len() > MAX_SCANNED_LENGTH {
            index.sorted = Some(index.items.iter().rev().map(|&item| (index.get_key(item), item)).collect());
        }
        index
    }

    pub fn find(&self, key: &str) -> Option<Value<'a>> {
        match &self.sorted {
            Some(sorted) => sorted.get(key).copied(),
            None => self.items.iter().copied().find(|item| self.get_key(item) == key),
        }
    }

    pub fn contains(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    fn get_key(&self, item: Value<'a>) -> &'a str {
        if self.key_field.is_empty() { item.text() } else { item.field(self.key_field).text() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn short_and_long_lists_report_the_first_occurrence() {
        for length in [5, 50] {
            let mut pairs = Vec::new();
            for_each_duplicate((0..length).map(|index| (index, index % 3)), |first, repeat| {
                pairs.push((first, repeat))
            });
            assert_eq!(pairs, (3..length).map(|index| (index % 3, index)).collect::<Vec<_>>());
        }
    }
}
