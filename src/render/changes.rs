//! Structural comparison of two renderings.

use super::field::{RenderedField, Step};
use crate::value::{Json, Value};

/// A field of the original rendering, and its new value or `None` if it is removed.
pub type Change<'a> = (RenderedField<'a>, Option<Value<'a>>);

/// Appends to `changes` the outermost changes that turn the value of `field` into `new`. A map that gains a key, or
/// a list that gains an item, is replaced as a whole.
pub fn collect_changes<'a>(field: &mut RenderedField<'a>, new: Value<'a>, changes: &mut Vec<Change<'a>>) {
    let old = field.value();
    if old == new {
        return;
    }
    let Some(new_children) = align_children(old, new) else { return changes.push((field.clone(), Some(new))) };
    for (index, new_child) in new_children.into_iter().enumerate() {
        field.path.push(Step::to_child(old, index));
        match new_child {
            Some(new_child) => collect_changes(field, new_child, changes),
            None => changes.push((field.clone(), None)),
        }
        field.path.pop();
    }
}

/// Returns the counterpart in `new` of each child of `old`, or `None` if `new` has a child that `old` lacks.
fn align_children<'a>(old: Value<'a>, new: Value<'a>) -> Option<Vec<Option<Value<'a>>>> {
    match (old, new) {
        (Json::Map(_), Json::Map(_)) if new.entries().iter().all(|(key, _)| old.get(key).is_some()) => {
            Some(old.entries().iter().map(|(key, _)| new.get(key)).collect())
        }
        (Json::List(old), Json::List(new)) if old.len() == new.len() => Some(new.iter().copied().map(Some).collect()),
        (Json::List(old), Json::List(new)) => {
            let mut remaining = new.iter().copied().peekable();
            let aligned = old.iter().map(|item| remaining.next_if_eq(item)).collect();
            remaining.peek().is_none().then_some(aligned)
        }
        _ => None,
    }
}

/// Returns true if `actual` equals `expected`, except where the two `baselines` differ from each other. They are
/// renderings of the same sources, so they differ only in random values.
pub fn is_equal_except_random(expected: Value<'_>, actual: Value<'_>, baselines: [Value<'_>; 2]) -> bool {
    match (expected, actual) {
        (Json::Map(_), Json::Map(_)) => {
            expected.entries().len() == actual.entries().len()
                && expected.entries().iter().all(|&(key, child)| {
                    actual
                        .get(key)
                        .is_some_and(|it| is_equal_except_random(child, it, baselines.map(|it| it.field(key))))
                })
        }
        (Json::List(expected), Json::List(actual)) => {
            expected.len() == actual.len()
                && expected.iter().zip(*actual).enumerate().all(|(index, (expected, actual))| {
                    is_equal_except_random(
                        expected,
                        actual,
                        baselines.map(|it| it.items().get(index).copied().unwrap_or_default()),
                    )
                })
        }
        _ => expected == actual || (baselines[0] != baselines[1] && expected == baselines[0]),
    }
}
