//! Flux's post-build variable substitution, for the variables that `spec.postBuild.substitute` defines.

use super::field::format_scalar;
use super::sources::Node;
use std::borrow::Cow;
use std::ops::Range;

const DISABLED_KEY: &str = "kustomize.toolkit.fluxcd.io/substitute: disabled";

/// A `${name}`, `${name:=default}` or `${name:-default}` expression.
pub struct Variable<'t> {
    range: Range<usize>,
    pub name: &'t str,
    default: Option<&'t str>,
}

/// Returns the variable expressions of `text`, except those escaped as `$${name}` and those with other operators.
pub fn find_variables(text: &str) -> impl Iterator<Item = Variable<'_>> {
    text.match_indices("${").filter(|&(start, _)| !text[..start].ends_with('$')).filter_map(|(start, _)| {
        let rest = &text[start + 2..];
        let body = &rest[..rest.find(['}', '{', '\n']).filter(|&end| rest[end..].starts_with('}'))?];
        let (name, operation) =
            body.split_at(body.find(|it: char| !it.is_ascii_alphanumeric() && it != '_').unwrap_or(body.len()));
        let default = [":=", ":-", "="].into_iter().find_map(|operator| operation.strip_prefix(operator));
        (operation.is_empty() || default.is_some()).then_some(Variable {
            range: start..start + body.len() + 3,
            name,
            default,
        })
    })
}

/// Returns `rendered` with the variables of `post_build` substituted. An expression whose value may come from
/// `substituteFrom` is kept, so that it is reported as unknown.
pub fn substitute_variables(rendered: &str, post_build: Node<'_>) -> String {
    let variables = post_build.value().field("substitute");
    let has_external_variables = !post_build.value().field("substituteFrom").items().is_empty();
    if variables.entries().is_empty() && !has_external_variables {
        return rendered.to_owned();
    }
    let mut output = String::with_capacity(rendered.len());
    for document in rendered.split_inclusive("\n---\n") {
        if document.contains(DISABLED_KEY) {
            output.push_str(document);
            continue;
        }
        let mut copied_end = 0;
        for Variable { range, name, default } in find_variables(document) {
            let value = match variables.get(name).and_then(format_scalar) {
                Some(value) if !value.is_empty() => value,
                None if has_external_variables => continue,
                _ => Cow::from(default.unwrap_or_default()),
            };
            output.push_str(&document[copied_end..range.start].replace("$${", "${"));
            output.push_str(&value);
            copied_end = range.end;
        }
        output.push_str(&document[copied_end..].replace("$${", "${"));
    }
    output
}
