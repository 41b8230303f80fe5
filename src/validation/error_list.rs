//! Collects field errors during a walk. Paths are built only when an error is added.

use super::field_error::{ErrorType, FieldError, Origin};
use super::path::{RelativePath, Step, format_field, to_object_path};
use crate::fieldpath::{Path, quote};
use crate::value::Arena;
use itertools::Itertools;

/// Errors past this count are dropped, which bounds the cost of a large invalid object.
const MAX_ERROR_COUNT: usize = 1000;

/// The errors found so far, and a stack of steps to the value that is being validated.
pub struct ErrorList<'a> {
    arena: &'a Arena,
    stack: Vec<Step<'a>>,
    errors: Vec<FieldError<'a>>,
}

impl<'a> ErrorList<'a> {
    pub fn new(arena: &'a Arena) -> Self {
        Self { arena, stack: Vec::with_capacity(16), errors: Vec::new() }
    }

    /// Runs `validate` with the current position moved to `path`.
    #[inline]
    pub fn within<T>(&mut self, path: impl RelativePath<'a>, validate: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.stack.len();
        path.append_to(&mut self.stack);
        let result = validate(self);
        self.stack.truncate(depth);
        result
    }

    /// Moves the current position down, for a walk that cannot use [`Self::within`].
    #[inline]
    pub fn push(&mut self, step: Step<'a>) {
        self.stack.push(step);
    }

    #[inline]
    pub fn pop(&mut self) {
        self.stack.pop();
    }

    /// Adds an error at `path`, relative to the current position.
    #[inline]
    pub fn add(
        &mut self,
        error_type: ErrorType,
        path: impl RelativePath<'a>,
        detail: impl Into<String>,
    ) -> AddedErrors<'a, '_> {
        let start = self.len();
        self.within(path, |errors| errors.add_at_position(error_type, detail.into()));
        self.added_since(start)
    }

    /// The errors after the first `start`, for amendments.
    pub fn added_since(&mut self, start: usize) -> AddedErrors<'a, '_> {
        AddedErrors { list: self, start }
    }

    #[cold]
    fn add_at_position(&mut self, error_type: ErrorType, detail: String) {
        if self.errors.len() < MAX_ERROR_COUNT {
            let (field, paths) = (format_field(&self.stack), vec![to_object_path(self.arena, &self.stack)]);
            self.errors.push(FieldError { error_type, origin: Origin::Value, field, paths, detail });
        }
    }

    pub fn required(&mut self, path: impl RelativePath<'a>, detail: impl Into<String>) -> AddedErrors<'a, '_> {
        self.add(ErrorType::Required, path, detail)
    }

    pub fn invalid(&mut self, path: impl RelativePath<'a>, detail: impl Into<String>) -> AddedErrors<'a, '_> {
        self.add(ErrorType::Invalid, path, detail)
    }

    pub fn forbidden(&mut self, path: impl RelativePath<'a>, detail: impl Into<String>) -> AddedErrors<'a, '_> {
        self.add(ErrorType::Forbidden, path, detail)
    }

    pub fn duplicate(&mut self, path: impl RelativePath<'a>, detail: impl Into<String>) -> AddedErrors<'a, '_> {
        self.add(ErrorType::Duplicate, path, detail)
    }

    pub fn not_supported(&mut self, path: impl RelativePath<'a>, supported: &[&str]) -> AddedErrors<'a, '_> {
        self.add(ErrorType::NotSupported, path, format!("must be {}", format_alternatives(supported)))
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.errors.len()
    }

    pub fn is_empty(&self) -> bool {
        self.errors.is_empty()
    }

    /// Drops all but the first `count` errors. Ratcheting uses it to discard what an unchanged value caused.
    pub fn truncate(&mut self, count: usize) {
        self.errors.truncate(count);
    }

    /// The errors in the order in which they were added. Their paths name list items by index.
    pub fn into_errors(self) -> Vec<FieldError<'a>> {
        self.errors
    }

    fn resolve_path(&mut self, path: impl RelativePath<'a>) -> Path<'a> {
        self.within(path, |errors| to_object_path(errors.arena, &errors.stack))
    }
}

/// The errors that were just added, for optional amendments. Paths are relative to the list's current position.
pub struct AddedErrors<'a, 'l> {
    list: &'l mut ErrorList<'a>,
    start: usize,
}

impl<'a> AddedErrors<'a, '_> {
    fn amend(self, amend: impl FnMut(&mut FieldError<'a>)) -> Self {
        self.list.errors.iter_mut().skip(self.start).for_each(amend);
        self
    }

    /// Names another field that takes part in the error, such as the other member of a union.
    pub fn related_to(self, path: impl RelativePath<'a>) -> Self {
        let path = self.list.resolve_path(path);
        self.amend(|error| error.paths.push(path))
    }

    /// Sets the server's `field` where it differs from the error's location.
    pub fn reported_at(self, path: impl RelativePath<'a>) -> Self {
        let field = self.list.within(path, |errors| format_field(&errors.stack));
        self.reported_as(field)
    }

    /// Sets the server's whole `field` string.
    pub fn reported_as(self, field: impl Into<String>) -> Self {
        let field = field.into();
        self.amend(|error| error.field.clone_from(&field))
    }

    /// Replaces the first name of a pair with the second, where it ends the server's `field` string.
    pub fn with_spellings(self, spellings: &[(&str, &str)]) -> Self {
        self.amend(|error| {
            for (name, server_name) in spellings {
                if let Some(parent) = error.field.strip_suffix(name) {
                    error.field = format!("{parent}{server_name}");
                }
            }
        })
    }

    pub fn with_type(self, error_type: ErrorType) -> Self {
        self.amend(|error| error.error_type = error_type)
    }

    /// Appends `suffix` to the detail.
    pub fn with_suffix(self, suffix: &str) -> Self {
        self.amend(|error| error.detail.push_str(suffix))
    }

    pub fn with_origin(self, origin: Origin) -> Self {
        self.amend(|error| error.origin = origin)
    }
}

/// `"a"`, `"a" or "b"`, `"a", "b" or "c"`.
pub fn format_alternatives(values: &[&str]) -> String {
    match values {
        [] => String::new(),
        [only] => quote(only),
        [rest @ .., last] => format!("{} or {}", rest.iter().map(|value| quote(value)).join(", "), quote(last)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fieldpath::print_path;

    #[test]
    fn error_has_server_field_and_object_paths() {
        let arena = Arena::new();
        let mut errors = ErrorList::new(&arena);
        errors.within(("spec.containers", 1), |errors| {
            let path = (Step::Internal("internal"), "limits", Step::Key("a.b/c"), Step::UnprintedIndex(2));
            errors.invalid(path, "is negative").related_to("name");
        });
        errors.required("metadata.name", "is required").reported_at("name");

        let [nested, renamed] = &errors.into_errors()[..] else { panic!("expected two errors") };
        assert_eq!(nested.field, "spec.containers[1].internal.limits[a.b/c]");
        let paths: Vec<_> = nested.paths.iter().map(|path| print_path(path)).collect();
        assert_eq!(paths, [".spec.containers[1].limits.a.b/c[2]", ".spec.containers[1].name"]);
        assert_eq!((renamed.field.as_str(), print_path(renamed.paths[0]).as_str()), ("name", ".metadata.name"));
    }
}
