//! The formatted names and values that messages are built from.

use crate::diagnostic::loss::{Loss, format_nested_losses};
use crate::diagnostic::model::Diagnostic;
use crate::diagnostic::text::{
    Code, MAX_QUOTED_CHARACTERS, append_value, format_count, format_list, is_truncated, truncate_value,
};
use crate::diagnostic::violation::OwnerNote;
use crate::fieldpath::{print_path, quote};
use crate::redaction::ValueFormatter;
use crate::value::{Arena, Json, Value};
use crate::value_diff::{Difference, extract_differing_text, list_differences};
use std::cell::OnceCell;

/// What all messages about one object share.
#[derive(Clone, Copy)]
pub struct MessageContext<'m, 'a> {
    pub arena: &'a Arena,
    pub formatter: ValueFormatter<'a>,
    /// The display label of each entry of the manager table.
    pub manager_labels: &'m [String],
    /// The field manager of the write.
    pub writer: &'m str,
}

impl<'m, 'a> MessageContext<'m, 'a> {
    /// Creates the context for diagnostics that have no values and no writer.
    pub fn without_write(arena: &'a Arena, manager_labels: &'m [String]) -> Self {
        Self { arena, formatter: ValueFormatter::new(arena, &[Value::default()], true), manager_labels, writer: "" }
    }

    pub fn format_managers(&self, indexes: &[u32]) -> String {
        format_list(indexes, |&index| self.manager_labels[index as usize].clone())
    }
}

/// A diagnostic with its path and values formatted once, for its message and its view.
pub struct MessageArguments<'m, 'a> {
    pub context: MessageContext<'m, 'a>,
    pub diagnostic: &'m Diagnostic<'a>,
    pub path: String,
    pub before: Option<String>,
    pub after: Option<String>,
    differences: OnceCell<Vec<Difference<'a, 'a>>>,
}

/// The first difference between two values, formatted for a sentence.
pub struct FormattedDifference {
    /// `None` if the values differ at the diagnostic's own path.
    pub nested_path: Option<String>,
    pub before: String,
    pub after: String,
    /// A clause that counts the other differences, or "".
    pub remainder: String,
}

impl<'m, 'a> MessageArguments<'m, 'a> {
    pub fn new(context: MessageContext<'m, 'a>, diagnostic: &'m Diagnostic<'a>) -> Self {
        let format = |value| context.formatter.format_value(diagnostic.path, value);
        let (before, after) = (diagnostic.before.map(format), diagnostic.after.map(format));
        Self { context, diagnostic, path: print_path(diagnostic.path), before, after, differences: OnceCell::new() }
    }

    pub fn path_code(&self) -> Code<'_> {
        Code(&self.path)
    }

    /// Returns the path with the live value.
    pub fn format_live_field(&self) -> String {
        append_value(self.path_code(), self.before.as_deref())
    }

    pub fn format_owners(&self) -> String {
        self.context.format_managers(&self.diagnostic.owners)
    }

    /// Returns "`a` owns" or "`a` and `b` own", with `adverb` before the verb.
    pub fn format_owners_clause(&self, adverb: &str) -> String {
        let verb = if self.diagnostic.owners.len() == 1 { "owns" } else { "own" };
        format!("{} {adverb}{verb}", self.format_owners())
    }

    /// Formats a value at the diagnostic's path for a sentence.
    pub fn format_value(&self, value: Value<'a>) -> String {
        truncate_value(Some(&self.context.formatter.format_value(self.diagnostic.path, value)))
    }

    /// Returns the redacted `before` and `after` of the diagnostic, if it has both.
    pub fn redact_values(&self) -> Option<(Value<'a>, Value<'a>)> {
        let redact = |value| self.context.formatter.redact_value(self.diagnostic.path, value);
        Some((redact(self.diagnostic.before?), redact(self.diagnostic.after?)))
    }

    /// Returns the differences between the values of [`Self::redact_values`].
    pub fn get_differences(&self) -> &[Difference<'a, 'a>] {
        self.differences.get_or_init(|| {
            self.redact_values().map(|(old, new)| list_differences(self.context.arena, old, new)).unwrap_or_default()
        })
    }

    pub fn has_long_value(&self) -> bool {
        [&self.before, &self.after].into_iter().flatten().any(|value| is_truncated(value))
    }

    pub fn format_difference(&self) -> FormattedDifference {
        let has_null = [self.diagnostic.before, self.diagnostic.after].into_iter().flatten().any(Json::is_null);
        let is_short_scalar =
            !self.has_long_value() && self.diagnostic.before.is_some_and(|it| !it.is_map() && !it.is_list());
        match if has_null || is_short_scalar { &[] } else { self.get_differences() } {
            &[only] => self.format_nested_difference(only),
            [first, rest @ ..] if self.has_long_value() => FormattedDifference {
                remainder: format!(", with {}", format_count(rest.len(), "more difference")),
                ..self.format_nested_difference(*first)
            },
            _ => {
                let [before, after] = [&self.before, &self.after].map(|value| truncate_value(value.as_deref()));
                FormattedDifference { nested_path: None, before, after, remainder: String::new() }
            }
        }
    }

    fn format_nested_difference(&self, difference: Difference<'_, 'a>) -> FormattedDifference {
        let path = [self.diagnostic.path, difference.path].concat();
        let mut values =
            [difference.before, difference.after].map(|it| it.map(|it| self.context.formatter.format_value(&path, it)));
        if let (Some(Json::Str(old)), Some(Json::Str(new))) = (difference.before, difference.after)
            && values.iter().flatten().any(|value| is_truncated(value))
        {
            values = [(old, new), (new, old)].map(|(text, other)| {
                let excerpt = extract_differing_text(text, other);
                Some(quote(&excerpt[..excerpt.floor_char_boundary(MAX_QUOTED_CHARACTERS * char::MAX_LEN_UTF8)]))
            });
        }
        let [before, after] = values.map(|value| truncate_value(value.as_deref()));
        let nested_path = (!difference.path.is_empty()).then(|| Code(&print_path(&path)).to_string());
        FormattedDifference { nested_path, before, after, remainder: String::new() }
    }

    pub fn format_nested_losses(&self) -> Vec<Loss> {
        let MessageContext { arena, formatter, .. } = self.context;
        format_nested_losses(arena, formatter, self.diagnostic.path, self.diagnostic.nested_losses())
    }

    /// Returns true if redaction hides the difference between the two values.
    pub fn is_redacted(&self, difference: &FormattedDifference) -> bool {
        self.context.formatter.is_redacting() && difference.before == difference.after
    }
}

/// Returns the sentence for `note` with a leading space, or "" for `None`.
pub fn explain_owner(note: Option<OwnerNote>) -> &'static str {
    match note {
        Some(OwnerNote::SameNameUpdate) => {
            " The API server treats an Update entry and an Apply entry of one name as two field managers."
        }
        Some(OwnerNote::BeforeFirstApply) => {
            " The API server assigns that manager all fields of an object that has no managedFields."
        }
        Some(OwnerNote::Controller) => " That manager is a controller, which may write its value back.",
        None => "",
    }
}
