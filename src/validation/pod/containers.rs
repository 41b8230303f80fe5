//! Iteration over the three container lists of a pod spec.

use crate::validation::prelude::*;

pub const CONTAINER_LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];

/// Each container of `spec`, with its path.
pub fn list_containers<'a>(spec: Value<'a>) -> impl Iterator<Item = ((Step<'a>, usize), Value<'a>)> + Clone {
    CONTAINER_LISTS.into_iter().flat_map(move |list| {
        spec.field(list).items().iter().enumerate().map(move |(index, &item)| ((Step::Field(list), index), item))
    })
}

/// Calls `check` for each container of `spec`, with the position of `errors` at that container.
pub fn for_each_container<'a>(
    spec: Value<'a>,
    errors: &mut ErrorList<'a>,
    mut check: impl FnMut(Value<'a>, &mut ErrorList<'a>),
) {
    for (path, container) in list_containers(spec) {
        errors.within(path, |errors| check(container, errors));
    }
}
