//! Paths, sets of them, and the FieldsV1 format in which the server keeps those sets.

pub mod fields_v1;
mod path;
#[cfg(test)]
mod property_tests;
mod segment;
mod set;

pub use path::{Path, PathElement, is_printable, print_path, quote};
pub use segment::Segment;
pub use set::{FieldSet, Node};
