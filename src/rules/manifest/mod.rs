//! Rules that need only the manifest and its schema. Their paths name list items by index.

mod create;
mod misplaced_field;
mod release_support;
mod suspicious_fields;

pub use create::check_create;
pub use release_support::{check_create_in_assumed_release, check_release_support};

use crate::analysis::Locator;
use crate::diagnostic::violation::{ManifestViolation, Violation};
use crate::diagnostic::{Diagnostic, Location};
use crate::fieldpath::PathElement;
use crate::object_set::is_patch_directive;
use crate::schema::{ListType, ResourceType, Scalar, Shape};
use crate::source::{Range, Span};
use crate::syntax::ParseWarning;
use crate::typed::{self, DuplicateKeys, ValidationError, ValidationErrorKind};
use crate::value::{Arena, Json, Value};

/// Each search for the correct path of an unknown field walks the manifest, so their number is limited.
const MAX_PATH_SEARCHES: usize = 20;

/// Checks `object` as the body of an apply to `subresource`.
pub fn check_object<'a>(
    arena: &'a Arena,
    kind: &'a ResourceType<'a>,
    object: Value<'a>,
    subresource: &str,
) -> Vec<Diagnostic<'a>> {
    let mut diagnostics = Vec::new();
    for (index, error) in typed::validate(arena, kind.root, object, DuplicateKeys::Rejected).iter().enumerate() {
        // A directive such as `$patch` marks a strategic merge patch, which is never sent as an apply.
        if !matches!(error.path.last(), Some(PathElement::Field(name)) if is_patch_directive(name)) {
            let violation = describe_schema_error(arena, kind, object, error, index < MAX_PATH_SEARCHES);
            diagnostics.push(Diagnostic::new(Violation::Manifest(violation), error.path));
        }
    }
    suspicious_fields::check_fields(arena, kind, object, subresource, &mut diagnostics);
    diagnostics
}

/// Reports a built-in kind with the wrong letter case or `apiVersion`.
pub fn check_kind<'a>(kind: &ResourceType<'a>) -> Option<Diagnostic<'a>> {
    let violation = ManifestViolation::UnknownKind { message: kind.format_unknown_kind_message()? };
    Some(Diagnostic::new(Violation::Manifest(violation), &[PathElement::Field("kind")]))
}

pub fn describe_parse_warnings<'a>(warnings: &[ParseWarning], to_range: impl Fn(Span) -> Range) -> Vec<Diagnostic<'a>> {
    let describe = |warning: &ParseWarning| {
        let violation = Violation::Manifest(ManifestViolation::ParseWarning { message: warning.message.clone() });
        let location = Location { manifest: Some(to_range(warning.span)), ..Location::default() };
        Diagnostic { location, ..Diagnostic::new(violation, &[]) }
    };
    warnings.iter().map(describe).collect()
}

fn describe_schema_error<'a>(
    arena: &'a Arena,
    kind: &'a ResourceType<'a>,
    object: Value<'a>,
    error: &ValidationError<'a>,
    searches_path: bool,
) -> ManifestViolation<'a> {
    let path = error.path;
    let parent = &path[..path.len().saturating_sub(1)];
    match error.fault {
        ValidationErrorKind::UnknownField => {
            let expected_path =
                searches_path.then(|| misplaced_field::find_expected_path(arena, kind.root, object, path)).flatten();
            match expected_path {
                Some(expected_path @ [expected_parent @ .., _]) if expected_parent != parent => {
                    ManifestViolation::MisplacedField { kind: kind.name, expected_path }
                }
                _ => ManifestViolation::UnknownField { kind: kind.name, expected_path },
            }
        }
        ValidationErrorKind::WrongType { expected, found } => {
            let ty = path.iter().fold(kind.root, |ty, &element| ty.child(element));
            let value = Locator::from_value(arena, kind.root, object).find_value(path).unwrap_or_default();
            let needs_quotes = matches!(ty.shape(value), Shape::Scalar(Scalar::String | Scalar::Any))
                && matches!(value, Json::Int(_) | Json::Float(_) | Json::Bool(_));
            ManifestViolation::WrongType { expected, found, needs_quotes }
        }
        ValidationErrorKind::NoIdentity(list_type) => ManifestViolation::MissingKey { list_type },
        ValidationErrorKind::MissingKeyField(name) => {
            ManifestViolation::MissingKey { list_type: ListType::Map(arena.alloc([(name, &Json::Null)])) }
        }
        ValidationErrorKind::Duplicate { element, first } => {
            let first_path = arena.alloc_slice_copy(path);
            first_path[parent.len()] = PathElement::Index(first as u32);
            ManifestViolation::DuplicateItem { key: element, first_path }
        }
    }
}
