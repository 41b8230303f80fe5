//! The declared fields of a struct, with a fast lookup by name, which every walk does at every key.

use super::type_id::TypeId;
use crate::value::Arena;
use crate::value::{search, strings_equal};
use std::ops::Deref;

const BUCKET_COUNT: usize = 128;

#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Field<'a> {
    pub name: &'a str,
    pub type_id: TypeId,
}

#[derive(Clone, Copy, Default)]
pub struct Fields<'a> {
    sorted: &'a [Field<'a>],
    /// A hash table of indexes, at most half full. A larger struct uses binary search, which bounds collisions.
    buckets: Option<&'a [u8; BUCKET_COUNT]>,
}

impl<'a> Fields<'a> {
    pub const NONE: Self = Self { sorted: &[], buckets: None };

    pub fn from_sorted(arena: &'a Arena, fields: &[Field<'a>]) -> Self {
        let buckets = (1..=BUCKET_COUNT / 2).contains(&fields.len()).then(|| {
            let buckets = arena.alloc([u8::MAX; BUCKET_COUNT]);
            for (index, field) in (0..).zip(fields) {
                let mut bucket = hash_name(field.name);
                while buckets[bucket % BUCKET_COUNT] != u8::MAX {
                    bucket += 1;
                }
                buckets[bucket % BUCKET_COUNT] = index;
            }
            &*buckets
        });
        Self { sorted: arena.alloc_slice_copy(fields), buckets }
    }

    #[inline(always)]
    pub fn position(&self, name: &str) -> Option<usize> {
        let Some(buckets) = self.buckets else { return search(self.sorted, name, |field| field.name).ok() };
        let mut bucket = hash_name(name);
        loop {
            let index = usize::from(buckets[bucket % BUCKET_COUNT]);
            if strings_equal(self.sorted.get(index)?.name, name) {
                return Some(index);
            }
            bucket += 1;
        }
    }
}

impl<'a> Deref for Fields<'a> {
    type Target = [Field<'a>];

    fn deref(&self) -> &Self::Target {
        self.sorted
    }
}

#[inline(always)]
fn hash_name(name: &str) -> usize {
    let [first, .., last] = *name.as_bytes() else { return 0 };
    name.len() % BUCKET_COUNT * 37 + usize::from(first) * 11 + usize::from(last) * 3
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_fields_despite_hash_collisions() {
        let arena = Arena::new();
        let names: Vec<String> = (0..200).map(|number| format!("a{number:03}z")).collect();
        for count in [0, 1, 64, 65, 199] {
            let list: Vec<Field> = names[..count].iter().map(|name| Field { name, type_id: TypeId::Opaque }).collect();
            let fields = Fields::from_sorted(&arena, &list);
            for (index, name) in names.iter().enumerate() {
                assert_eq!(fields.position(name), (index < count).then_some(index));
            }
        }
    }
}
