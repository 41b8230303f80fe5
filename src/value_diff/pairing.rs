//! Decides which item of a new list corresponds to each item of an old list.

use crate::value::{MapEntry, Value, merge_sort};
use itertools::{EitherOrBoth, Itertools};

/// The fields that identify an item by convention, in order of precedence.
const IDENTITY_FIELDS: [&str; 2] = ["name", "key"];
/// Pairing by similarity compares every old item with every new one, so it is skipped past this many comparisons.
const MAX_SIMILARITY_COMPARISONS: usize = 2500;

/// Returns the entry that identifies `item`, if it has one.
pub fn find_identity<'a>(item: Value<'a>) -> Option<MapEntry<'a>> {
    IDENTITY_FIELDS.into_iter().find_map(|field| Some((field, item.get(field).filter(|it| it.as_str().is_some())?)))
}

/// Returns, for each item of `old`, the index of its counterpart in `new`, or `None` if it was removed.
///
/// Items are paired if they are equal, then if they have the same identity, then by the number of equal fields. The
/// remaining items without an identity count as replaced, unless fewer were added than removed.
pub fn pair_items<'a>(old: &[Value<'a>], new: &[Value<'a>]) -> Vec<Option<usize>> {
    let mut pairing = Pairing { old, new, new_indexes: vec![None; old.len()], is_paired: vec![false; new.len()] };
    pairing.pair_unique_identities();
    pairing.pair_by_key(Some);
    pairing.pair_by_key(find_identity_value);
    pairing.pair_by_similarity();
    let [old_indexes, new_indexes] = pairing.list_unpaired_anonymous_items();
    if old_indexes.len() <= new_indexes.len() {
        old_indexes.into_iter().zip(new_indexes).for_each(|(old_index, new_index)| pairing.pair(old_index, new_index));
    }
    pairing.new_indexes
}

/// Returns the indexes in a list of `new_count` items that `pairs` does not refer to.
pub fn list_added_indexes(pairs: &[Option<usize>], new_count: usize) -> Vec<usize> {
    let mut is_added = vec![true; new_count];
    pairs.iter().flatten().for_each(|&index| is_added[index] = false);
    is_added.into_iter().positions(|is_added| is_added).collect()
}

fn find_identity_value(item: Value<'_>) -> Option<Value<'_>> {
    find_identity(item).map(|(_, value)| value)
}

type GetKey<'a> = fn(Value<'a>) -> Option<Value<'a>>;

struct Pairing<'p, 'a> {
    old: &'p [Value<'a>],
    new: &'p [Value<'a>],
    /// By index in `old`.
    new_indexes: Vec<Option<usize>>,
    /// By index in `new`.
    is_paired: Vec<bool>,
}

impl<'a> Pairing<'_, 'a> {
    fn pair(&mut self, old_index: usize, new_index: usize) {
        (self.new_indexes[old_index], self.is_paired[new_index]) = (Some(new_index), true);
    }

    /// Returns the unpaired items of `old` and of `new`, with their indexes.
    fn list_unpaired_items(&self) -> [Vec<(usize, Value<'a>)>; 2] {
        let old = self.old.iter().copied().enumerate().filter(|&(index, _)| self.new_indexes[index].is_none());
        let new = self.new.iter().copied().enumerate().filter(|&(index, _)| !self.is_paired[index]);
        [old.collect(), new.collect()]
    }

    fn list_unpaired_anonymous_items(&self) -> [Vec<usize>; 2] {
        let select_anonymous = |(index, item)| find_identity(item).is_none().then_some(index);
        self.list_unpaired_items().map(|items| items.into_iter().filter_map(select_anonymous).collect())
    }

    /// Returns the indexes and keys of the unpaired items of `old` and of `new`, in the order of the keys.
    fn list_keys(&self, get_key: GetKey<'a>) -> [Vec<(usize, Value<'a>)>; 2] {
        self.list_unpaired_items().map(|items| {
            let mut keys: Vec<_> =
                items.into_iter().filter_map(|(index, item)| Some((index, get_key(item)?))).collect();
            merge_sort(&mut keys, |a, b| a.1.compare(b.1));
            keys
        })
    }

    /// Pairs the items whose identity occurs once in each list, which needs no comparison of whole items.
    fn pair_unique_identities(&mut self) {
        let keys = self.list_keys(find_identity_value);
        let [old_groups, new_groups] = keys.each_ref().map(|keys| keys.chunk_by(|a, b| a.1 == b.1));
        for joined in old_groups.merge_join_by(new_groups, |old, new| old[0].1.compare(new[0].1)) {
            if let EitherOrBoth::Both(&[(old_index, _)], &[(new_index, _)]) = joined {
                self.pair(old_index, new_index);
            }
        }
    }

    fn pair_by_key(&mut self, get_key: GetKey<'a>) {
        let [old_keys, new_keys] = self.list_keys(get_key);
        for joined in old_keys.into_iter().merge_join_by(new_keys, |old, new| old.1.compare(new.1)) {
            if let EitherOrBoth::Both((old_index, _), (new_index, _)) = joined {
                self.pair(old_index, new_index);
            }
        }
    }

    fn pair_by_similarity(&mut self) {
        let [old_indexes, new_indexes] = self.list_unpaired_anonymous_items();
        if old_indexes.len().saturating_mul(new_indexes.len()) > MAX_SIMILARITY_COMPARISONS {
            return;
        }
        let count_equal_fields = |old_index: usize, new_index: usize| {
            self.old[old_index]
                .entries()
                .iter()
                .filter(|&&(key, value)| self.new[new_index].get(key) == Some(value))
                .count()
        };
        let candidates = (old_indexes.into_iter().cartesian_product(new_indexes))
            .map(|(old_index, new_index)| (count_equal_fields(old_index, new_index), old_index, new_index))
            .filter(|&(score, ..)| score > 0)
            .sorted_by_key(|&(score, ..)| std::cmp::Reverse(score));
        for (_, old_index, new_index) in candidates {
            if self.new_indexes[old_index].is_none() && !self.is_paired[new_index] {
                self.pair(old_index, new_index);
            }
        }
    }
}
