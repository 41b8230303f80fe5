//! The uniqueness that `x-kubernetes-list-type: set` and `map` require.

use super::correlation::index_items;
use super::walk::iterate_children;
use crate::schema::{ListSemantics, Structural};
use crate::validation::ErrorList;
use crate::value::{Arena, Value};
use itertools::Itertools;

/// Reports duplicate items in `new`. An object that already has a duplicate in any list may have them in every list.
pub fn validate_uniqueness<'a>(
    arena: &'a Arena,
    schema: &'a Structural<'a>,
    old: Option<Value<'a>>,
    new: Value<'a>,
    errors: &mut ErrorList<'a>,
) {
    let has_duplicates = |object| {
        let mut errors = ErrorList::new(arena);
        report_duplicates(arena, schema, object, &mut errors);
        !errors.is_empty()
    };
    let error_count = errors.len();
    report_duplicates(arena, schema, new, errors);
    if errors.len() > error_count && old.is_some_and(has_duplicates) {
        errors.truncate(error_count);
    }
}

fn report_duplicates<'a>(arena: &'a Arena, schema: &'a Structural<'a>, value: Value<'a>, errors: &mut ErrorList<'a>) {
    let is_list_map = matches!(schema.list_semantics, ListSemantics::Map(_));
    if is_list_map && let Some(index) = value.items().iter().position(|item| !item.is_map() && !item.is_null()) {
        errors.invalid(index, "must be an object in a list of type map");
    } else if value.items().len() > 1 && !matches!(schema.list_semantics, ListSemantics::Atomic) {
        let first_indexes = index_items(arena, schema, value.items()).list_first_indexes();
        let duplicates = first_indexes.into_iter().enumerate().filter(|(index, first)| index != first);
        // The server reports only the second occurrence of an item.
        for (index, first) in duplicates.unique_by(|&(_, first)| first) {
            errors.duplicate(index, format!("is a duplicate of the item at index {first}")).related_to(first);
        }
    }
    if schema.subtree.has_unique_lists {
        for (step, schema, child) in iterate_children(schema, value).filter(|child| child.1.subtree.has_unique_lists) {
            errors.within(step, |errors| report_duplicates(arena, schema, child, errors));
        }
    }
}
