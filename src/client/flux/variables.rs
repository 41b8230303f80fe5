//! Flux's post-build substitution of `${VARIABLE}` expressions.

use crate::value::Value;

/// What is known about `spec.postBuild`.
pub enum Substitution<'a> {
    Disabled,
    /// The Kustomization is not in the input.
    Unknown,
    Enabled {
        /// The map `spec.postBuild.substitute`.
        variables: Value<'a>,
        /// Whether `substituteFrom` may define further variables.
        has_other_sources: bool,
    },
}

/// A string after substitution.
pub struct Expanded {
    /// An expression whose value is not known is replaced by its default, or else by a placeholder.
    pub text: String,
    pub is_known: bool,
}

const PLACEHOLDER: &str = "unknown";

impl<'a> Substitution<'a> {
    pub fn from_settings(settings: Value<'a>) -> Self {
        let post_build = settings.at("spec.postBuild");
        let (variables, has_other_sources) =
            (post_build.field("substitute"), !post_build.field("substituteFrom").items().is_empty());
        if settings.is_null() {
            Self::Unknown
        } else if variables.entries().is_empty() && !has_other_sources {
            Self::Disabled
        } else {
            Self::Enabled { variables, has_other_sources }
        }
    }

    /// Returns `None` if substitution leaves `text` unchanged.
    pub fn expand(&self, text: &str) -> Option<Expanded> {
        if matches!(self, Self::Disabled) || !text.contains("${") {
            return None;
        }
        let mut expanded = Expanded { text: String::new(), is_known: !matches!(self, Self::Unknown) };
        let mut rest = text;
        while let Some((prefix, tail)) = rest.split_once("${")
            && let Some((expression, suffix)) = tail.split_once('}')
        {
            expanded.text += prefix;
            if prefix.ends_with('$') {
                // `$${` is the escape for a literal `${`.
                expanded.text.push('{');
                rest = tail;
            } else {
                let (value, is_known) = self.evaluate(expression);
                expanded.text += value;
                expanded.is_known &= is_known;
                rest = suffix;
            }
        }
        expanded.text += rest;
        (expanded.text != text).then_some(expanded)
    }

    /// Returns the value of `${expression}`, and whether it is known.
    fn evaluate<'e>(&self, expression: &'e str) -> (&'e str, bool)
    where
        'a: 'e,
    {
        let name_length = expression.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let (name, operation) = expression.split_at(name_length.unwrap_or(expression.len()));
        let default = [":=", ":-", "="].into_iter().find_map(|operator| operation.strip_prefix(operator));
        let is_supported = operation.is_empty() || default.is_some_and(|default| !default.contains('$'));
        match *self {
            Self::Enabled { variables, has_other_sources } if is_supported => match variables.field(name).as_str() {
                Some("") => (default.unwrap_or_default(), true),
                Some(value) => (value, true),
                None if has_other_sources => (default.unwrap_or(PLACEHOLDER), false),
                None => (default.unwrap_or_default(), true),
            },
            _ => (default.unwrap_or(PLACEHOLDER), false),
        }
    }
}
