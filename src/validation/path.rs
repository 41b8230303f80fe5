//! Paths of field errors, which have two forms: the location in the object, and the server's `field` string.

use crate::fieldpath::{Path, PathElement};
use crate::value::Arena;
use std::fmt::Write;

/// One step of a path.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    /// A field of a struct, printed as `.name`.
    Field(&'a str),
    /// A key of a map, printed as `[key]`.
    Key(&'a str),
    /// An item of a list, printed as `[0]`.
    Index(usize),
    /// A field or map key that is in the object, and that the server leaves out of `field`.
    UnprintedField(&'a str),
    /// A list index that the server leaves out of `field`.
    UnprintedIndex(usize),
    /// An item of a list that the server has rearranged, so that `field` has the index `printed`.
    MovedIndex { index: usize, printed: usize },
    /// A field of the server's internal types, which is in `field` and not in the object.
    Internal(&'a str),
}

/// A path from the current position of an [`ErrorList`](super::ErrorList): a dotted string of field names (`""` is
/// the position itself), a list index, a [`Step`], or a tuple of these, such as `("ports", 0, "name")`.
pub trait RelativePath<'a>: Copy {
    fn append_to(self, steps: &mut Vec<Step<'a>>);
}

impl<'a> RelativePath<'a> for &'a str {
    fn append_to(self, steps: &mut Vec<Step<'a>>) {
        steps.extend(self.split('.').filter(|name| !name.is_empty()).map(Step::Field));
    }
}

impl<'a> RelativePath<'a> for usize {
    fn append_to(self, steps: &mut Vec<Step<'a>>) {
        steps.push(Step::Index(self));
    }
}

impl<'a> RelativePath<'a> for Step<'a> {
    fn append_to(self, steps: &mut Vec<Step<'a>>) {
        steps.push(self);
    }
}

impl<'a> RelativePath<'a> for &[Step<'a>] {
    fn append_to(self, steps: &mut Vec<Step<'a>>) {
        steps.extend_from_slice(self);
    }
}

macro_rules! impl_relative_path_for_tuple {
    ($($part:ident $index:tt),+) => {
        impl<'a, $($part: RelativePath<'a>),+> RelativePath<'a> for ($($part,)+) {
            fn append_to(self, steps: &mut Vec<Step<'a>>) {
                $(self.$index.append_to(steps);)+
            }
        }
    };
}

impl_relative_path_for_tuple!(A 0, B 1);
impl_relative_path_for_tuple!(A 0, B 1, C 2);
impl_relative_path_for_tuple!(A 0, B 1, C 2, D 3);
impl_relative_path_for_tuple!(A 0, B 1, C 2, D 3, E 4);

/// The server's `field` string for `steps`.
pub fn format_field(steps: &[Step<'_>]) -> String {
    let mut field = String::new();
    for step in steps {
        match *step {
            Step::Field(name) | Step::Internal(name) => field.extend([if field.is_empty() { "" } else { "." }, name]),
            Step::Key(key) => field.extend(["[", key, "]"]),
            Step::Index(index) | Step::MovedIndex { printed: index, .. } => _ = write!(field, "[{index}]"),
            Step::UnprintedField(_) | Step::UnprintedIndex(_) => {}
        }
    }
    field
}

/// The location of `steps` in the object.
pub fn to_object_path<'a>(arena: &'a Arena, steps: &[Step<'a>]) -> Path<'a> {
    let elements = steps.iter().filter_map(|step| match *step {
        Step::Field(name) | Step::Key(name) | Step::UnprintedField(name) => Some(PathElement::Field(name)),
        Step::Index(index) | Step::UnprintedIndex(index) | Step::MovedIndex { index, .. } => {
            Some(PathElement::Index(index as u32))
        }
        Step::Internal(_) => None,
    });
    arena.alloc_slice_copy(&elements.collect::<Vec<_>>())
}
