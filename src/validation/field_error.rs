//! One reason why the server refuses an object.

use crate::fieldpath::{Path, PathElement, print_path};
use crate::schema::Type;
use crate::typed::item_element;
use crate::value::{Arena, Value};
use serde::Serialize;

/// The type of a field error. It serializes as the `reason` of a cause in the server's `Status`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub enum ErrorType {
    /// The field has no value, and needs one.
    #[serde(rename = "FieldValueRequired")]
    Required,
    /// The value is malformed or out of range.
    #[serde(rename = "FieldValueInvalid")]
    Invalid,
    /// The value has the wrong JSON type.
    #[serde(rename = "FieldValueTypeInvalid")]
    TypeInvalid,
    /// The value is not a member of an enumeration.
    #[serde(rename = "FieldValueNotSupported")]
    NotSupported,
    /// The value is well formed, but other fields or the old object rule it out.
    #[serde(rename = "FieldValueForbidden")]
    Forbidden,
    /// The value must be unique, and is not.
    #[serde(rename = "FieldValueDuplicate")]
    Duplicate,
    /// The value refers to something that does not exist.
    #[serde(rename = "FieldValueNotFound")]
    NotFound,
    /// The value exceeds a maximum length.
    #[serde(rename = "FieldValueTooLong")]
    TooLong,
    /// The list or map exceeds a maximum item count.
    #[serde(rename = "FieldValueTooMany")]
    TooMany,
    /// The server failed to check the value.
    #[serde(rename = "InternalError")]
    Internal,
}

/// The class of rule behind an error, for code that treats some classes differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A rule on the object's values.
    #[default]
    Value,
    /// An update changes a field that is immutable.
    Immutable,
    /// The server fails to allocate a value before validation starts, and answers 500.
    Allocation,
}

/// One reason why the server refuses an object.
#[derive(Clone)]
pub struct FieldError<'a> {
    pub error_type: ErrorType,
    pub origin: Origin,
    /// The field as the server names it, which is sometimes by its internal types: `spec.ports[0].name`.
    pub field: String,
    /// The invalid field in the refused object, then any that it conflicts with. Empty if no field is at fault.
    pub paths: Vec<Path<'a>>,
    /// For people only: no code may branch on it. It never contains a Secret's value.
    pub detail: String,
}

impl<'a> FieldError<'a> {
    /// An error at `path`, which the server names in the regular way.
    pub fn new(error_type: ErrorType, path: Path<'a>, detail: impl Into<String>) -> Self {
        let printed = print_path(path);
        let field = printed.strip_prefix('.').unwrap_or(&printed).to_owned();
        let paths = if path.is_empty() { Vec::new() } else { vec![path] };
        Self { error_type, origin: Origin::Value, field, paths, detail: detail.into() }
    }

    /// The path of the invalid field, followed by the detail.
    pub fn format_message(&self) -> String {
        match self.paths.first().filter(|path| !path.is_empty()) {
            Some(path) => format!("{}: {}", print_path(path), self.detail),
            None => self.detail.clone(),
        }
    }

    /// Replaces list indexes in `paths` with the keys that managedFields uses, so that owners can be looked up.
    pub fn with_item_keys(mut self, arena: &'a Arena, root: Type<'a>, object: Value<'a>) -> Self {
        for path in &mut self.paths {
            let keyed = arena.alloc_slice_copy(path);
            replace_indexes(arena, root, object, keyed);
            *path = keyed;
        }
        self
    }
}

fn replace_indexes<'a>(arena: &'a Arena, mut ty: Type<'a>, mut value: Value<'a>, path: &mut [PathElement<'a>]) {
    for element in path {
        match (*element, ty.definition.list) {
            (PathElement::Field(key), _) => value = value.field(key),
            (PathElement::Index(index), Some(list)) => {
                let Some(item) = value.items().get(index as usize) else { return };
                *element = item_element(arena, list.identity, item).unwrap_or(*element);
                value = *item;
            }
            _ => return,
        }
        ty = ty.child(*element);
    }
}

/// One entry of the server's `Status.details.causes`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct StatusCause {
    /// The field as the server names it, which is sometimes by its internal types.
    pub field: String,
    /// The type of the error.
    pub reason: ErrorType,
    /// What is wrong with the field. The wording is not the server's.
    pub message: String,
}

impl From<FieldError<'_>> for StatusCause {
    fn from(error: FieldError<'_>) -> Self {
        Self { field: error.field, reason: error.error_type, message: error.detail }
    }
}
