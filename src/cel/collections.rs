//! Operations on any list or map, whether the `cel` crate built it or it is a view of the object.

use cel::common::types::{CelList, CelMap, CelOptional, Kind};
use cel::common::value::Val;

/// Iterates over the items of a list or the keys of a map. Any other value has none.
pub fn iterate<'b, 'v>(collection: &'b (dyn Val + 'v)) -> impl Iterator<Item = &'b (dyn Val + 'v)> {
    let mut iterator = collection.as_iterable().map(|iterable| iterable.iter());
    std::iter::from_fn(move || iterator.as_mut()?.next())
}

pub fn get_length(collection: &dyn Val) -> usize {
    collection.as_sizer().map_or(0, |sizer| *sizer.size().inner() as usize)
}

/// Returns true if `other` is of `kind` and has `length` elements.
pub fn has_kind_and_length(other: &dyn Val, kind: Kind, length: usize) -> bool {
    other.get_type().kind() == kind && get_length(other) == length
}

/// CEL equality. The crate's own lists and maps never equal another implementation, so they are compared here.
pub fn are_equal(left: &dyn Val, right: &dyn Val) -> bool {
    if let Some(list) = left.downcast_ref::<CelList>() {
        has_kind_and_length(right, Kind::List, list.inner().len())
            && iterate(left).zip(iterate(right)).all(|(left, right)| are_equal(left, right))
    } else if let Some(map) = left.downcast_ref::<CelMap>() {
        let find = |key| right.as_indexer()?.get(key).ok();
        has_kind_and_length(right, Kind::Map, map.inner().len())
            && map.inner().iter().all(|(key, left)| find(key.inner()).is_some_and(|right| are_equal(&**left, &*right)))
    } else if let Some((left, right)) = unwrap_optional(left).zip(unwrap_optional(right)) {
        are_equal(left, right)
    } else {
        left.equals(right)
    }
}

fn unwrap_optional<'b, 'v>(value: &'b (dyn Val + 'v)) -> Option<&'b (dyn Val + 'v)> {
    value.downcast_ref::<CelOptional>()?.inner()
}
