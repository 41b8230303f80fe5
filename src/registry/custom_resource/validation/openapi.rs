//! The OpenAPI keywords of a structural schema. They ratchet: a value that an update leaves unchanged may stay invalid.

use super::correlation::Correlation;
use super::numbers::{compare_with_limit, equals_enum_member, is_approximately_integer, is_multiple_of};
use super::walk::iterate_children;
use crate::caveat::{Caveat, CaveatCode};
use crate::cluster::KubernetesVersion;
use crate::formats::{Pattern, StringFormat, UnsupportedPattern};
use crate::schema::{Constraint, Structural, ValueType};
use crate::scheme::{RequestContext, Subresource};
use crate::validation::{ErrorList, ErrorType, Step};
use crate::value::{Json, Value, to_json};
use itertools::Itertools;
use std::cmp::Ordering;

/// Validates `new`, or only its `status` in a write to that subresource.
pub fn validate_keywords<'a>(
    context: &RequestContext<'a, '_>,
    schema: &'a Structural<'a>,
    old: Option<Value<'a>>,
    new: Value<'a>,
    errors: &mut ErrorList<'a>,
) {
    let correlate = |schema, old, new| Correlation::new(context.arena, schema, old, new);
    let mut validator = Validator { context, errors, root_field: Some(""), unknown_count: 0, is_testing_branch: false };
    if context.subresource != Subresource::Status {
        validator.validate_value(schema, new, old.map(|old| correlate(schema, old, new)).as_ref());
    } else if let Some((schema, status)) = schema.get_property("status").zip(new.get("status")) {
        // An absent status correlates as null.
        let correlation = correlate(schema, old.unwrap_or_default().field("status"), status);
        validator.root_field = Some("status");
        validator.validate_child(Step::Field("status"), schema, status, Some(correlation));
    }
}

/// Validates the `default` of `schema`, which is at the position of `errors`.
pub fn validate_default_keywords<'a>(
    context: &RequestContext<'a, '_>,
    schema: &'a Structural<'a>,
    errors: &mut ErrorList<'a>,
) {
    let mut validator = Validator { context, errors, root_field: None, unknown_count: 0, is_testing_branch: false };
    validator.validate_value(schema, schema.default, None);
}

struct Validator<'a, 'v> {
    context: &'v RequestContext<'a, 'v>,
    errors: &'v mut ErrorList<'a>,
    /// The `field` of the errors that the server reports without a path of their own. `None` keeps their path.
    root_field: Option<&'static str>,
    /// The number of checks that could not be made, and so passed.
    unknown_count: usize,
    /// Whether errors only decide if a branch of `anyOf`, `oneOf` or `not` matches, and are then discarded.
    is_testing_branch: bool,
}

impl<'a> Validator<'a, '_> {
    fn validate_child(
        &mut self,
        step: Step<'a>,
        schema: &'a Structural<'a>,
        child: Value<'a>,
        correlation: Option<Correlation<'a>>,
    ) {
        if correlation.as_ref().is_some_and(Correlation::is_identical) {
            return;
        }
        let error_count = self.errors.len();
        // This pass prints a map key like a property.
        self.errors.push(if let Step::Key(key) = step { Step::Field(key) } else { step });
        self.validate_value(schema, child, correlation.as_ref());
        self.errors.pop();
        if self.errors.len() > error_count && correlation.is_some_and(|correlation| correlation.is_unchanged()) {
            self.errors.truncate(error_count);
        }
    }

    fn validate_value(&mut self, schema: &'a Structural<'a>, value: Value<'a>, correlation: Option<&Correlation<'a>>) {
        if !has_type(schema, value) {
            let detail = format!("must be of type {}, not {}", schema.value_type.name(), value.describe());
            self.errors.add(ErrorType::TypeInvalid, "", detail);
        }
        match value {
            Json::Int(_) | Json::Float(_) => self.validate_numeric_format(schema, value),
            Json::Str(text) => self.validate_string(schema, text),
            _ => {}
        }
        for constraint in schema.constraints {
            match *constraint {
                Constraint::Enum(members) => self.validate_enum(members, value),
                _ if value.is_null() => {}
                Constraint::AllOf(_) | Constraint::AnyOf(_) | Constraint::OneOf(_) | Constraint::Not(_) => {
                    self.validate_composition(constraint, value);
                }
                _ => self.validate_constraint(schema, constraint, value),
            }
        }
        for (step, schema, child) in iterate_children(schema, value) {
            self.validate_child(
                step,
                schema,
                child,
                correlation.and_then(|parent| parent.correlate_child(step, child)),
            );
        }
    }

    fn validate_enum(&mut self, members: &[Value<'a>], value: Value<'a>) {
        if !members.iter().any(|&member| equals_enum_member(value, member)) {
            let members = members.iter().map(|&member| to_json(member)).join(", ");
            self.errors.add(ErrorType::NotSupported, "", format!("must be one of {members}"));
        }
    }

    fn validate_numeric_format(&mut self, schema: &Structural<'a>, value: Value<'a>) {
        let is_in_range = match (schema.value_type, schema.format, value) {
            (ValueType::Integer, "int32", _) => value.as_int().is_some_and(|number| i32::try_from(number).is_ok()),
            (ValueType::Number, "float", Json::Float(number)) => (*number as f32).is_finite(),
            _ => true,
        };
        if !is_in_range && self.context.version() >= KubernetesVersion::V1_36 {
            self.report_at_root(format!("is out of range for the format {}", schema.format));
        }
    }

    /// The server stops at the first violation among `maxLength`, `minLength` and `pattern`, which sort in this order.
    fn validate_string(&mut self, schema: &Structural<'a>, text: &str) {
        let violation = schema.constraints.iter().find_map(|constraint| match *constraint {
            Constraint::MaxLength(limit) if text.len() > limit && text.chars().count() > limit => {
                Some((ErrorType::TooLong, format!("must have at most {limit} characters")))
            }
            Constraint::MinLength(limit) if text.chars().take(limit).count() < limit => {
                Some((ErrorType::Invalid, format!("must have at least {limit} characters")))
            }
            Constraint::Pattern(pattern) if !self.matches_pattern(pattern, text) => {
                Some((ErrorType::Invalid, format!("must match the pattern `{}`", pattern.source())))
            }
            _ => None,
        });
        if let Some((error_type, detail)) = violation {
            self.errors.add(error_type, "", detail);
        }
    }

    fn matches_pattern(&mut self, pattern: &Pattern, text: &str) -> bool {
        pattern.is_match(text).unwrap_or_else(|UnsupportedPattern(reason)| {
            let message = format!("The pattern `{}` was not checked: {reason}.", pattern.source());
            self.context.caveats.add(Caveat::new(CaveatCode::UncheckedRule, message));
            self.unknown_count += 1;
            true
        })
    }

    fn validate_constraint(&mut self, schema: &Structural<'a>, constraint: &Constraint<'a>, value: Value<'a>) {
        let violates = |limit, ordering, is_exclusive| {
            compare_with_limit(value, limit)
                .is_some_and(|actual| actual == ordering || (is_exclusive && actual.is_eq()))
        };
        let (error_type, detail) = match (*constraint, value) {
            (Constraint::Minimum { limit, is_exclusive }, _) if violates(limit, Ordering::Less, is_exclusive) => (
                ErrorType::Invalid,
                format!("must be {} {limit}", if is_exclusive { "greater than" } else { "at least" }),
            ),
            (Constraint::Maximum { limit, is_exclusive }, _) if violates(limit, Ordering::Greater, is_exclusive) => {
                (ErrorType::Invalid, format!("must be {} {limit}", if is_exclusive { "less than" } else { "at most" }))
            }
            (Constraint::MultipleOf(factor), _) if !is_multiple_of(value, factor) => {
                (ErrorType::Invalid, format!("must be a multiple of {factor}"))
            }
            (Constraint::Format(format), Json::Str(text)) if !format.accepts(text) && self.supports_format(format) => {
                (ErrorType::TypeInvalid, format!("must have the format {}", schema.format))
            }
            (Constraint::MinItems(limit), Json::List(items)) if items.len() < limit => {
                (ErrorType::Invalid, format!("must have at least {limit} items"))
            }
            (Constraint::MaxItems(limit), Json::List(items)) if items.len() > limit => {
                (ErrorType::TooMany, format!("must have at most {limit} items"))
            }
            (Constraint::MinProperties(limit), Json::Map(map)) if map.entries().len() < limit => {
                (ErrorType::Invalid, format!("must have at least {limit} properties"))
            }
            (Constraint::MaxProperties(limit), Json::Map(map)) if map.entries().len() > limit => {
                (ErrorType::TooMany, format!("must have at most {limit} properties"))
            }
            (Constraint::Required(names), Json::Map(_)) => {
                for name in names.iter().map(|name| name.text()).filter(|name| value.get(name).is_none()) {
                    self.errors.required(Step::Field(name), "is required");
                }
                return;
            }
            (Constraint::NoAdditionalProperties, Json::Map(map)) => {
                for &(key, _) in map.entries().iter().filter(|(key, _)| schema.get_property(key).is_none()) {
                    self.errors.invalid(Step::UnprintedField(key), "is not an allowed property");
                }
                return;
            }
            _ => return,
        };
        self.errors.add(error_type, "", detail);
    }

    /// A server checks a new format from the release after the one that introduced it.
    fn supports_format(&self, format: StringFormat) -> bool {
        !matches!(format, StringFormat::ShortName | StringFormat::LongName)
            || self.context.version() >= KubernetesVersion::V1_35
    }

    /// Errors inside a branch do not ratchet on their own, only with the value that the keyword applies to.
    fn validate_composition(&mut self, constraint: &Constraint<'a>, value: Value<'a>) {
        let (error_count, unknown_count) = (self.errors.len(), self.unknown_count);
        match *constraint {
            Constraint::AllOf(branches) => {
                branches.iter().for_each(|branch| self.validate_value(branch, value, None));
                if self.errors.len() > error_count {
                    self.report_at_root("must match all the schemas of allOf");
                }
            }
            Constraint::AnyOf(branches) if !branches.iter().any(|branch| self.matches(branch, value)) => {
                self.report_no_match("anyOf", branches, value);
            }
            Constraint::OneOf(branches) => {
                let mut matching = branches.iter().filter(|branch| self.matches(branch, value));
                match (matching.next(), matching.next()) {
                    (None, _) => self.report_no_match("oneOf", branches, value),
                    (Some(first), Some(second)) if self.unknown_count == unknown_count => {
                        self.report_ambiguity(first, second)
                    }
                    _ => {}
                }
            }
            Constraint::Not(branch) if self.matches(branch, value) && self.unknown_count == unknown_count => {
                self.report_at_root("must not match the schema of `not`");
            }
            _ => {}
        }
    }

    /// Returns true if `value` is valid for `branch`. Adds no error.
    fn matches(&mut self, branch: &'a Structural<'a>, value: Value<'a>) -> bool {
        let error_count = self.errors.len();
        let was_testing_branch = std::mem::replace(&mut self.is_testing_branch, true);
        self.validate_value(branch, value, None);
        self.is_testing_branch = was_testing_branch;
        let is_valid = self.errors.len() == error_count;
        self.errors.truncate(error_count);
        is_valid
    }

    /// Adds the errors of the first branch as well. The server adds those of the closest one.
    fn report_no_match(&mut self, keyword: &str, branches: &'a [Structural<'a>], value: Value<'a>) {
        self.report_at_root(format!("must match one of the schemas of {keyword}"));
        if !self.is_testing_branch {
            self.validate_value(&branches[0], value, None);
        }
    }

    /// Where the branches of a `oneOf` select a member of a union by `required`, names both members.
    fn report_ambiguity(&mut self, first: &Structural<'a>, second: &Structural<'a>) {
        let find_member = |branch: &Structural<'a>| match branch.constraints {
            [Constraint::Required([name, ..])] => Some(name.text()),
            _ => None,
        };
        let Some((first, second)) = find_member(first).zip(find_member(second)) else {
            return self.report_at_root("must match only one of the schemas of oneOf");
        };
        let error = self.errors.invalid(Step::Field(first), format!("may not be set together with `{second}` (oneOf)"));
        let error = error.related_to(Step::Field(second));
        match self.root_field {
            Some(field) => error.reported_as(field),
            None => error.reported_at(""),
        };
    }

    fn report_at_root(&mut self, detail: impl Into<String>) {
        let error = self.errors.invalid("", detail);
        if let Some(field) = self.root_field {
            error.reported_as(field);
        }
    }
}

fn has_type(schema: &Structural<'_>, value: Value<'_>) -> bool {
    match (schema.value_type, value) {
        (ValueType::Any, _) => true,
        (_, Json::Null) => !schema.rejects_null,
        (ValueType::Integer | ValueType::IntOrString, Json::Float(number)) => is_approximately_integer(*number),
        // The server accepts a list in place of a string that has a format.
        (ValueType::String, Json::List(_)) => {
            schema.constraints.iter().any(|found| matches!(found, Constraint::Format(_)))
        }
        (ValueType::Object, Json::Map(_))
        | (ValueType::Array, Json::List(_))
        | (ValueType::Boolean, Json::Bool(_))
        | (ValueType::String | ValueType::IntOrString, Json::Str(_))
        | (ValueType::Integer | ValueType::Number | ValueType::IntOrString, Json::Int(_))
        | (ValueType::Number, Json::Float(_)) => true,
        _ => false,
    }
}
