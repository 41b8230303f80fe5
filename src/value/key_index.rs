//! Finds values in a list without scanning it.

use super::Value;

/// Maps each key to the index of its first occurrence.
pub struct KeyIndex<'a> {
    keys: Vec<Value<'a>>,
    sorted: Vec<usize>,
}

impl<'a> KeyIndex<'a> {
    pub fn new(keys: Vec<Value<'a>>) -> Self {
        let mut sorted: Vec<usize> = (0..keys.len()).collect();
        super::merge_sort(&mut sorted, |&a, &b| keys[a].compare(keys[b]));
        Self { keys, sorted }
    }

    pub fn first(&self, key: Value<'_>) -> Option<usize> {
        let at = self.sorted.partition_point(|&index| self.keys[index].compare(key).is_lt());
        self.sorted.get(at).copied().filter(|&index| self.keys[index] == key)
    }

    /// The index of the first occurrence of each key.
    pub fn list_first_indexes(&self) -> Vec<usize> {
        let mut firsts = vec![0; self.keys.len()];
        for copies in self.sorted.chunk_by(|&a, &b| self.keys[a] == self.keys[b]) {
            copies.iter().for_each(|&index| firsts[index] = copies[0]);
        }
        firsts
    }
}
