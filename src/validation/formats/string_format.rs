//! A named predicate on strings.

use crate::validation::error_list::ErrorList;
use crate::validation::path::RelativePath;

pub struct StringFormat {
    /// Completes "must be ...".
    pub description: &'static str,
    pub matches: fn(&str) -> bool,
}

impl StringFormat {
    /// Adds an `Invalid` error at `path` unless `text` has this format.
    #[inline]
    pub fn check<'a>(&self, path: impl RelativePath<'a>, text: &str, errors: &mut ErrorList<'a>) {
        if !(self.matches)(text) {
            errors.invalid(path, format!("must be {}", self.description));
        }
    }
}
