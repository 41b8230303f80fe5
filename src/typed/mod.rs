//! Walks over a value with its type.

mod children;
mod compare;
mod fields;
mod merge;
#[cfg(test)]
mod property_tests;
mod reconcile;
mod remove;
mod validate;

pub use children::{Child, Children, item_element, join};
pub use compare::{compare, find_reordered_lists};
pub use fields::{ensure_named_fields_are_members, find_prunable_fields, to_field_set};
pub use merge::merge;
pub use reconcile::reconcile;
pub use remove::{RemovalMode, extract, remove, remove_missing_fields, remove_unowned_fields};
pub use validate::{DuplicateKeys, ValidationError, ValidationErrorKind, validate, validate_with_complete_keys};
