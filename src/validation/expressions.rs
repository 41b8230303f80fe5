//! CEL expressions in built-in kinds. The server type-checks them; this finds what their syntax alone shows.

use super::error_list::ErrorList;
use super::path::RelativePath;
use crate::cel::{Outline, OutlineError, ResultType};

/// The variables of an admission policy whose type is `dyn`, which the server refuses as an expression's result.
const DYNAMIC_VARIABLES: [&str; 3] = ["object", "oldObject", "params"];

#[derive(Clone, Copy, PartialEq)]
pub enum ExpectedType {
    Any,
    Bool,
    String,
    StringOrNull,
}

/// Validates `source`. `is_declared` takes a variable, and the field that is selected from it or `""`.
pub fn check_expression<'a>(
    source: &str,
    expected: ExpectedType,
    is_declared: impl Fn(&str, &str) -> bool,
    path: impl RelativePath<'a>,
    errors: &mut ErrorList<'a>,
) {
    let outline = match Outline::parse(source) {
        Ok(outline) => outline,
        Err(OutlineError::Syntax) => {
            errors.invalid(path, "must be a CEL expression");
            return;
        }
        Err(OutlineError::TooComplex) => return,
    };
    if let Some((name, field)) = outline.references.iter().find(|(name, field)| !is_declared(name, field)) {
        let reference = if is_declared(name, "") { format!("{name}.{field}") } else { name.to_owned() };
        errors.invalid(path, format!("refers to {reference}, which is not declared"));
    } else if !can_have_type(&outline.result_type, expected) {
        errors.invalid(
            path,
            if expected == ExpectedType::Bool { "must evaluate to a bool" } else { "must evaluate to a string" },
        );
    }
}

fn can_have_type(actual: &ResultType, expected: ExpectedType) -> bool {
    match (actual, expected) {
        (ResultType::Unknown, _) | (_, ExpectedType::Any) => true,
        (ResultType::FieldOf(variable), _) => !DYNAMIC_VARIABLES.contains(&variable.as_str()),
        (ResultType::Bool, _) => expected == ExpectedType::Bool,
        (ResultType::String, _) => expected != ExpectedType::Bool,
        (ResultType::Null, _) => expected == ExpectedType::StringOrNull,
        (ResultType::Other, _) => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Arena;

    fn is_valid_condition(source: &str) -> bool {
        let arena = Arena::new();
        let mut errors = ErrorList::new(&arena);
        let is_declared = |name: &str, _: &str| ["object", "authorizer", "request"].contains(&name);
        check_expression(source, ExpectedType::Bool, is_declared, "", &mut errors);
        errors.is_empty()
    }

    #[test]
    fn accepts_the_syntax_that_the_server_accepts() {
        for source in [
            "object.metadata.namespace != 'a'",
            "object.spec.containers.all(c, has(c.image))",
            "object.metadata.labels.all(key, value, key != value)",
            "object.spec.ports.sortBy(port, port.name).size() > 0",
            "object.?spec.?replicas.orValue(1) < 5 && object.metadata.labels[?'a'].hasValue()",
            "object.?spec.optMap(spec, spec.replicas).hasValue()",
            "authorizer.group('').resource('pods').check('get').allowed()",
            "sets.contains([1], [1]) && !format.dns1123Label().validate(request.name).hasValue()",
            "type(object.spec) == map // a comment",
        ] {
            assert!(is_valid_condition(source), "{source}");
        }
    }

    #[test]
    fn refuses_syntax_errors_undeclared_variables_and_other_types() {
        for source in ["object.spec ==", "pod.spec.replicas > 1", "'true'", "object.spec.paused"] {
            assert!(!is_valid_condition(source), "{source}");
        }
    }
}
