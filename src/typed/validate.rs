//! Whether a value has the shape that merging needs.

use super::children::{Children, item_element};
use crate::fieldpath::{Path, PathElement, print_path};
use crate::schema::{ListType, Scalar, Shape, Type, TypeId};
use crate::value::{Arena, Json, Value};

/// Whether a keyed list may repeat a key: a live one may, an applied one may not.
#[derive(Clone, Copy, PartialEq)]
pub enum DuplicateKeys {
    Allowed,
    Rejected,
}

pub struct ValidationError<'a> {
    /// List items are addressed by index, so that the path has one location in the text.
    pub path: Path<'a>,
    pub fault: ValidationErrorKind<'a>,
}

#[derive(Clone, Copy)]
pub enum ValidationErrorKind<'a> {
    UnknownField,
    WrongType {
        expected: &'static str,
        found: &'static str,
    },
    /// The item has none of its list's key fields, or is no scalar though its list is a set.
    NoIdentity(ListType<'a>),
    /// The item has some of its list's key fields, but not this one, which has no default.
    MissingKeyField(&'a str),
    /// The item at `first` has the same key.
    Duplicate {
        element: PathElement<'a>,
        first: usize,
    },
}

impl ValidationError<'_> {
    pub fn is_unknown_field(&self) -> bool {
        matches!(self.fault, ValidationErrorKind::UnknownField)
    }

    pub fn is_missing_key_field(&self) -> bool {
        matches!(self.fault, ValidationErrorKind::MissingKeyField(_))
    }

    /// Names no value but a list key, so it is safe to show for a Secret.
    pub fn message(&self) -> String {
        format!("{}: {}", print_path(self.path), self.format_detail())
    }

    /// The message without the path.
    pub fn format_detail(&self) -> String {
        match self.fault {
            ValidationErrorKind::UnknownField => "field not declared in schema".to_owned(),
            ValidationErrorKind::WrongType { expected, found } => format!("expected {expected}, found {found}"),
            ValidationErrorKind::NoIdentity(ListType::Map(keys)) => {
                let names = keys.iter().map(|key| key.0).collect::<Vec<_>>();
                format!("an item of this list must be a map with the key {}", names.join(" or "))
            }
            ValidationErrorKind::NoIdentity(_) => {
                "a member of a set must be a string, a number or a boolean".to_owned()
            }
            ValidationErrorKind::MissingKeyField(name) => {
                format!("an item of this list must have the key {name} before Kubernetes 1.34")
            }
            ValidationErrorKind::Duplicate { element, .. } => {
                format!("duplicate entries for key {}", print_path(&[element]))
            }
        }
    }
}

/// A list item needs at least one of its key fields.
pub fn validate<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    value: Value<'a>,
    duplicates: DuplicateKeys,
) -> Vec<ValidationError<'a>> {
    let mut errors = validate_with_complete_keys(arena, ty, value, duplicates);
    errors.retain(|error| !error.is_missing_key_field());
    errors
}

/// Like [`validate`], but a list item needs all of its key fields.
pub fn validate_with_complete_keys<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    value: Value<'a>,
    duplicates: DuplicateKeys,
) -> Vec<ValidationError<'a>> {
    let mut validator = Validator { arena, duplicates, path: Vec::new(), errors: Vec::new() };
    validator.check(ty, value);
    validator.errors
}

struct Validator<'a> {
    arena: &'a Arena,
    duplicates: DuplicateKeys,
    path: Vec<PathElement<'a>>,
    errors: Vec<ValidationError<'a>>,
}

impl<'a> Validator<'a> {
    fn check(&mut self, ty: Type<'a>, value: Value<'a>) {
        if matches!(ty.id(), TypeId::Deduced | TypeId::Opaque | TypeId::Unknown) {
            return;
        }
        let expected = match (ty.shape(value), value) {
            (Shape::Map(_), Json::Map(map)) => {
                for &(key, child) in map.entries() {
                    match (ty.find_child_id(key), child) {
                        (Some(TypeId::Scalar(Scalar::String)), Json::Str(_)) => {}
                        (Some(id), _) => self.check_child(PathElement::Field(key), ty.with_id(id), child),
                        (None, _) => self.report(Some(PathElement::Field(key)), ValidationErrorKind::UnknownField),
                    }
                }
                return;
            }
            (Shape::List(list), Json::List(items)) => return self.check_items(ty.item(), list.identity, items),
            (_, Json::Null)
            | (Shape::Scalar(Scalar::String | Scalar::Any), Json::Str(_))
            | (Shape::Scalar(Scalar::Number | Scalar::Any), Json::Int(_) | Json::Float(_))
            | (Shape::Scalar(Scalar::Boolean | Scalar::Any), Json::Bool(_)) => return,
            (Shape::Map(_), _) => "a map",
            (Shape::List(_), _) => "a list",
            (Shape::Scalar(Scalar::String), _) => "a string",
            (Shape::Scalar(Scalar::Number), _) => "a number",
            (Shape::Scalar(Scalar::Boolean), _) => "a boolean",
            (Shape::Scalar(Scalar::Any), _) => "a string or a number",
        };
        self.report(None, ValidationErrorKind::WrongType { expected, found: value.describe() });
    }

    fn check_items(&mut self, ty: Type<'a>, identity: ListType<'a>, items: &'a [Value<'a>]) {
        for (index, item) in items.iter().enumerate() {
            let position = PathElement::Index(index as u32);
            if !matches!(identity, ListType::Atomic) && item_element(self.arena, identity, item).is_none() {
                self.report(Some(position), ValidationErrorKind::NoIdentity(identity));
                continue;
            }
            if let ListType::Map(keys @ [_, _, ..]) = identity
                && let Some(key) = keys.iter().find(|(name, default)| default.is_null() && item.get(name).is_none())
            {
                self.report(Some(position), ValidationErrorKind::MissingKeyField(key.0));
            }
            self.check_child(position, ty, item);
        }
        if self.duplicates == DuplicateKeys::Rejected && items.len() > 1 {
            for child in Children::from_list(self.arena, identity, items) {
                for repeat in child.repeats.iter().skip(1) {
                    let fault = ValidationErrorKind::Duplicate { element: child.element, first: child.index };
                    self.report(Some(PathElement::Index(repeat.index as u32)), fault);
                }
            }
        }
    }

    fn check_child(&mut self, element: PathElement<'a>, ty: Type<'a>, value: Value<'a>) {
        self.path.push(element);
        self.check(ty, value);
        self.path.pop();
    }

    fn report(&mut self, last: Option<PathElement<'a>>, fault: ValidationErrorKind<'a>) {
        let path = [&self.path, last.as_slice()].concat();
        self.errors.push(ValidationError { path: self.arena.alloc_slice_copy(&path), fault });
    }
}
