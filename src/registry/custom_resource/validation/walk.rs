//! Iteration over the children of a value, with their schemas.

use crate::schema::Structural;
use crate::validation::Step;
use crate::value::Value;

/// Returns the items or fields of `value` that `schema` describes. A key of `additionalProperties` is a [`Step::Key`].
pub fn iterate_children<'a>(
    schema: &'a Structural<'a>,
    value: Value<'a>,
) -> impl Iterator<Item = (Step<'a>, &'a Structural<'a>, Value<'a>)> {
    let fields = value.entries().iter().filter_map(move |&(key, child)| match schema.get_property(key) {
        Some(property) => Some((Step::Field(key), property, child)),
        None => Some((Step::Key(key), schema.additional_properties?, child)),
    });
    let items = value.items().iter().enumerate();
    fields.chain(items.map_while(move |(index, &item)| Some((Step::Index(index), schema.items?, item))))
}
