//! The parts of a value that can be owned one by one, in the order of their path elements.

use crate::fieldpath::PathElement;
use crate::schema::{ListType, Shape, Type};
use crate::value::{Arena, ArenaVec, Json, Map, MapEntry, Value, merge_sort};
use crate::value::{Cell, compare_keys, sort_rows, strings_equal};
use std::cmp::Ordering;

/// A list of up to this many items sorts faster by comparing them.
const MAX_ITEMS_FOR_COMPARISON_SORT: usize = 24;

/// An item of a set or of a keyed list.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub element: PathElement<'a>,
    pub value: Value<'a>,
    /// Its index in the list.
    pub index: usize,
    /// False where the item before has another key, which avoids a comparison.
    may_repeat: bool,
}

/// The entries of a granular map, or the items of a set or keyed list. A leaf has none.
#[derive(Clone, Copy, Default)]
pub struct Children<'a> {
    entries: &'a [MapEntry<'a>],
    items: &'a [Item<'a>],
    taken: usize,
}

#[derive(Clone, Copy)]
pub struct Child<'a> {
    pub element: PathElement<'a>,
    pub value: Value<'a>,
    /// Its index among its parent's entries or items.
    pub index: usize,
    /// Every item with this key, where a list repeats it, as a live one may. Otherwise nothing.
    pub repeats: &'a [Item<'a>],
}

impl<'a> Children<'a> {
    #[inline]
    pub fn from_value(arena: &'a Arena, ty: Type<'a>, value: Value<'a>) -> Self {
        match (value, ty.shape(value)) {
            (Json::Map(map), Shape::Map(shape)) if !shape.atomic => Self { entries: map.entries(), ..Self::default() },
            (Json::List(items), Shape::List(shape)) => Self::from_list(arena, shape.identity, items),
            _ => Self::default(),
        }
    }

    /// Items that have no identity are left out.
    pub fn from_list(arena: &'a Arena, list_type: ListType<'a>, list: &'a [Value<'a>]) -> Self {
        if matches!(list_type, ListType::Atomic) {
            return Self::default();
        }
        let by_cells =
            if list.len() > MAX_ITEMS_FOR_COMPARISON_SORT { sort_by_cells(arena, list_type, list) } else { None };
        Self { items: by_cells.unwrap_or_else(|| sort_by_element(arena, list_type, list)), ..Self::default() }
    }

    /// At least as many as it will yield.
    #[inline]
    pub fn max_len(&self) -> usize {
        self.entries.len() + self.items.len()
    }
}

fn sort_by_element<'a>(arena: &'a Arena, list_type: ListType<'a>, list: &'a [Value<'a>]) -> &'a [Item<'a>] {
    let mut items = ArenaVec::with_capacity_in(list.len(), arena);
    for (index, &value) in list.iter().enumerate() {
        if let Some(element) = item_element(arena, list_type, value) {
            items.push(Item { element, value, index, may_repeat: true });
        }
    }
    merge_sort(&mut items, |a, b| a.element.compare(&b.element));
    items.into_bump_slice()
}

/// Sorts in linear time where every key field is a string or a number such as a port, and gives `None` otherwise. The
/// keys are copied side by side, so that the sort and every later pass in its order stay within the processor's cache.
fn sort_by_cells<'a>(arena: &'a Arena, list_type: ListType<'a>, list: &'a [Value<'a>]) -> Option<&'a [Item<'a>]> {
    let fields = if let ListType::Map(fields) = list_type { fields } else { &[] };
    let width = fields.len().max(1);
    let mut cells = vec![Cell::Number(0); list.len() * width];
    for (row, &item) in cells.chunks_mut(width).zip(list) {
        for (column, cell) in row.iter_mut().enumerate() {
            let value = match (list_type, item) {
                (ListType::Set, _) => item,
                (_, Json::Map(_)) => fields.get(column).map(|&(name, default)| item.get(name).unwrap_or(default))?,
                _ => return None,
            };
            *cell = match *value {
                Json::Str(text) => Cell::Text(arena.alloc_str(text)),
                Json::Int(number) => Cell::Number(number.try_into().ok()?),
                _ => return None,
            };
        }
    }
    let ranked = sort_rows(&cells, width);
    Some(arena.alloc_slice_fill_with(list.len(), |sorted_index| {
        let (rank, index) = ranked[sorted_index];
        let value = |column: usize| match cells[index * width + column] {
            Cell::Text(text) => Json::from_str(arena, text),
            Cell::Number(number) => Json::int(arena, number.into()),
        };
        let key = || Map::from_sorted(arena.alloc_slice_fill_with(width, |column| (fields[column].0, value(column))));
        let element = if fields.is_empty() { PathElement::Value(value(0)) } else { PathElement::Key(key()) };
        Item { element, value: list[index], index, may_repeat: sorted_index > 0 && ranked[sorted_index - 1].0 == rank }
    }))
}

impl<'a> Iterator for Children<'a> {
    type Item = Child<'a>;

    fn next(&mut self) -> Option<Child<'a>> {
        if let [(key, value), rest @ ..] = self.entries {
            (self.entries, self.taken) = (rest, self.taken + 1);
            return Some(Child { element: PathElement::Field(key), value, index: self.taken - 1, repeats: &[] });
        }
        let (items @ [first, ..], mut count) = (self.items, 1) else { return None };
        while count < items.len() && items[count].may_repeat && items[count].element == first.element {
            count += 1;
        }
        self.items = &items[count..];
        let repeats = if count == 1 { &[] } else { &items[..count] };
        Some(Child { element: first.element, value: first.value, index: first.index, repeats })
    }
}

impl<'a> Type<'a> {
    /// The type one step down.
    #[inline]
    pub fn child(self, element: PathElement<'_>) -> Self {
        if let PathElement::Field(name) = element { self.field(name) } else { self.item() }
    }
}

/// What names an item in its list. `None` for an item that cannot be named: one with none of its keys, or a member
/// of a set that is not a scalar.
pub fn item_element<'a>(arena: &'a Arena, list_type: ListType<'a>, item: Value<'a>) -> Option<PathElement<'a>> {
    match (list_type, item) {
        (ListType::Map(keys), Json::Map(map)) => {
            if let [(name, _)] = keys
                && let Some(index) = map.position(name)
            {
                return Some(PathElement::Key(Map::from_sorted(&map.entries()[index..=index])));
            }
            let mut key = ArenaVec::with_capacity_in(keys.len(), arena);
            for &(name, default) in keys {
                key.extend(item.get(name).or((!default.is_null()).then_some(default)).map(|value| (name, value)));
            }
            (!key.is_empty()).then(|| PathElement::Key(Map::from_sorted(key.into_bump_slice())))
        }
        (ListType::Set, Json::Bool(_) | Json::Int(_) | Json::Float(_) | Json::Str(_)) => Some(PathElement::Value(item)),
        _ => None,
    }
}

/// Pairs the children of two values by element. At least one side of each pair is there. Entries of two maps that are
/// identical on both sides are left out.
pub fn join<'a>(left: Children<'a>, right: Children<'a>) -> Join<'a> {
    Join { left, right }
}

pub struct Join<'a> {
    left: Children<'a>,
    right: Children<'a>,
}

impl<'a> Iterator for Join<'a> {
    type Item = (PathElement<'a>, Option<Child<'a>>, Option<Child<'a>>);

    fn next(&mut self) -> Option<Self::Item> {
        let (left, right) = (&mut self.left, &mut self.right);
        while let ([a, left_rest @ ..], [b, right_rest @ ..]) = (left.entries, right.entries)
            && strings_equal(a.0, b.0)
            && a.1.shallow_eq(b.1)
        {
            (left.entries, left.taken) = (left_rest, left.taken + 1);
            (right.entries, right.taken) = (right_rest, right.taken + 1);
        }
        // Fields sort before items, should a type admit both.
        let (element, order) = match (left.entries, right.entries, left.items, right.items) {
            ([a, ..], [b, ..], ..) => {
                let order = compare_keys(a.0, b.0);
                (PathElement::Field(if order.is_gt() { b.0 } else { a.0 }), order)
            }
            ([a, ..], ..) => (PathElement::Field(a.0), Ordering::Less),
            (_, [b, ..], ..) => (PathElement::Field(b.0), Ordering::Greater),
            (.., [a, ..], [b, ..]) => {
                let order =
                    if std::ptr::eq(a.value, b.value) { Ordering::Equal } else { a.element.compare(&b.element) };
                (if order.is_gt() { b.element } else { a.element }, order)
            }
            (.., [a, ..], _) => (a.element, Ordering::Less),
            (.., [b, ..]) => (b.element, Ordering::Greater),
            _ => return None,
        };
        Some((element, if order.is_le() { left.next() } else { None }, if order.is_ge() { right.next() } else { None }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fieldpath::print_path;

    #[test]
    fn sorts_a_long_list_as_comparing_its_items_does() {
        let (arena, mut random) = (&Arena::new(), fastrand::Rng::with_seed(4));
        let by_name = ListType::Map(&[("name", &Json::Null)]);
        let by_pair = ListType::Map(&[("name", &Json::Null), ("protocol", &Json::Str("TCP"))]);
        for (length, list_type) in
            [13, 40, 700].into_iter().flat_map(|n| [ListType::Set, by_name, by_pair].map(|it| (n, it)))
        {
            let mut scalar = || match random.u8(..3) {
                0 => Json::int(arena, i64::from(random.u32(..4)) << random.u32(..30)),
                _ => Json::string(
                    arena,
                    &("name-".repeat(random.usize(..4)) + ["", "\0", "é", "TCP"][random.usize(..4)]),
                ),
            };
            let item = |index| match list_type {
                ListType::Set => scalar(),
                _ if index % 2 == 0 => Json::map(arena, &[("name", scalar())]),
                _ => Json::map(arena, &[("name", scalar()), ("protocol", scalar())]),
            };
            let list: Vec<Value> = (0..length).map(item).collect();
            let groups = |items| {
                let group = |child: Child<'_>| {
                    let repeats: Vec<usize> = child.repeats.iter().map(|item| item.index).collect();
                    (print_path(&[child.element]), child.index, repeats)
                };
                Children { items, ..Children::default() }.map(group).collect::<Vec<_>>()
            };
            let by_cells = sort_by_cells(arena, list_type, &list).unwrap();
            assert_eq!(groups(by_cells), groups(sort_by_element(arena, list_type, &list)));
        }
    }

    #[test]
    fn keeps_the_items_of_a_long_list_whose_keys_have_no_cells() {
        let arena = &Arena::new();
        for unsortable in [Json::Int(-1), Json::Float(0.5), Json::Int(1 << 32), Json::Bool(true)] {
            let list: Vec<Value> = (0..MAX_ITEMS_FOR_COMPARISON_SORT as i64)
                .rev()
                .map(|number| Json::int(arena, number))
                .chain([&unsortable])
                .collect();
            let values: Vec<Value> = Children::from_list(arena, ListType::Set, &list).map(|it| it.value).collect();
            assert!(values.len() == list.len() && values.is_sorted_by(|a, b| a.compare(b).is_lt()));
        }
    }
}
