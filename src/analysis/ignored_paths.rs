//! Matches paths against the patterns of the option `ignore`.

use crate::diagnostic::push_short_element;
use crate::fieldpath::PathElement;
use wildmatch::WildMatch;

pub struct IgnoredPaths(Vec<WildMatch>);

impl IgnoredPaths {
    /// In a pattern, `*` matches any text, and the leading dot is optional.
    pub fn new(patterns: &[String]) -> Self {
        let add_dot =
            |pattern: &String| if pattern.starts_with(['.', '*']) { pattern.clone() } else { format!(".{pattern}") };
        Self(patterns.iter().map(|pattern| WildMatch::new(&add_dot(pattern))).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns true if a pattern matches `path` or an ancestor, with items as `[name="app"]` or as `[app]`.
    pub fn contains(&self, path: &[PathElement<'_>]) -> bool {
        let (mut printed, mut abbreviated) = (String::new(), String::new());
        !self.is_empty()
            && path.iter().any(|element| {
                element.print(&mut printed);
                push_short_element(&mut abbreviated, element);
                self.0.iter().any(|pattern| pattern.matches(&printed) || pattern.matches(&abbreviated))
            })
    }
}
