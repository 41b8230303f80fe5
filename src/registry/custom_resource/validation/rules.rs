//! The CEL rules of `x-kubernetes-validations`.

use super::correlation::Correlation;
use super::walk::iterate_children;
use crate::caveat::{Caveat, CaveatCode};
use crate::cel::{Bindings, Budget, EvaluationError, OldSelfType, Program};
use crate::cluster::KubernetesVersion;
use crate::schema::{Structural, ValidationRule};
use crate::scheme::RequestContext;
use crate::validation::{ErrorList, ErrorType, FieldError, Origin, Step};
use crate::value::{Arena, Value};

/// The server discards a longer result of `messageExpression`.
const MAX_MESSAGE_BYTES: usize = 5 * 1024;
/// The length at which a rule is truncated in a message.
const MAX_QUOTED_RULE_BYTES: usize = 200;

/// Evaluates every rule on `new`. A rule whose result is unknown adds a caveat and no error.
pub fn validate_rules<'a>(
    context: &RequestContext<'a, '_>,
    schema: &'a Structural<'a>,
    old: Option<Value<'a>>,
    new: Value<'a>,
) -> Vec<FieldError<'a>> {
    if !schema.subtree.has_rules {
        return Vec::new();
    }
    let correlation = old.map(|old| Correlation::new(context.arena, schema, old, new));
    let mut validator = RuleValidator { context, errors: ErrorList::new(context.arena), budget: Budget::default() };
    validator.validate_value(schema, new, correlation.as_ref(), None);
    validator.errors.into_errors()
}

struct RuleValidator<'a, 'c> {
    context: &'c RequestContext<'a, 'c>,
    errors: ErrorList<'a>,
    budget: Budget,
}

impl<'a> RuleValidator<'a, '_> {
    /// `ancestor` is the nearest enclosing value that has a counterpart, such as the atomic list around an item.
    fn validate_value(
        &mut self,
        schema: &'a Structural<'a>,
        value: Value<'a>,
        correlation: Option<&Correlation<'a>>,
        ancestor: Option<&Correlation<'a>>,
    ) {
        let nearest = correlation.or(ancestor);
        let old_value = correlation.map(|correlation| correlation.old).filter(|old| !old.is_null());
        for rule in schema.rules {
            let bindings = Bindings { schema, value, old_value, old_self_type: self.get_old_self_type(rule) };
            match self.validate_rule(rule, bindings, nearest) {
                Ok(()) => {}
                Err(EvaluationError::Failed(reason)) => {
                    self.errors.invalid("", format!("{reason} evaluating rule: {}", describe_rule(rule)));
                }
                Err(EvaluationError::Unsupported(reason)) => {
                    let (source, kind) = (abbreviate(rule.rule.source), self.context.kind.name);
                    let message = format!("The CEL rule `{source}` of {kind} was not evaluated: {reason}.");
                    self.context.caveats.add(Caveat::new(CaveatCode::UncheckedRule, message));
                }
            }
        }
        for (step, schema, child) in iterate_children(schema, value) {
            if schema.subtree.has_rules && !child.is_null() {
                let child_correlation = correlation.and_then(|parent| parent.correlate_child(step, child));
                self.errors.push(step);
                self.validate_value(schema, child, child_correlation.as_ref(), nearest);
                self.errors.pop();
            }
        }
    }

    fn get_old_self_type(&self, rule: &ValidationRule<'a>) -> OldSelfType {
        match rule.has_optional_old_self {
            false => OldSelfType::Required,
            true if self.context.version() >= KubernetesVersion::V1_37 => OldSelfType::Optional,
            // Earlier interpreters lose the schema of a value when they read it from an optional variable.
            true => OldSelfType::UntypedOptional,
        }
    }

    fn validate_rule(
        &mut self,
        rule: &ValidationRule<'a>,
        bindings: Bindings<'a>,
        nearest: Option<&Correlation<'a>>,
    ) -> Result<(), EvaluationError> {
        let program = Program::get_or_compile(&rule.rule)?;
        let is_transition_rule = program.uses_old_self();
        let is_applicable = !is_transition_rule || bindings.old_value.is_some() || rule.has_optional_old_self;
        if !is_applicable || program.evaluate_bool(bindings, &mut self.budget)? {
            return Ok(());
        }
        if is_transition_rule || !nearest.is_some_and(Correlation::is_unchanged) {
            self.report_violation(rule, bindings);
        }
        Ok(())
    }

    fn report_violation(&mut self, rule: &ValidationRule<'a>, bindings: Bindings<'a>) {
        let error_type = match rule.reason {
            "FieldValueDuplicate" => ErrorType::Duplicate,
            "FieldValueForbidden" => ErrorType::Forbidden,
            "FieldValueRequired" => ErrorType::Required,
            _ => ErrorType::Invalid,
        };
        let detail = self.evaluate_message(rule, bindings).unwrap_or_else(|| match rule.message {
            "" => format!("failed rule: {}", abbreviate(rule.rule.source)),
            message => message.to_owned(),
        });
        let path = parse_field_path(self.context.arena, bindings.schema, rule.field_path)
            .map(|(steps, _)| steps)
            .unwrap_or_default();
        let origin = if is_immutability_rule(rule) { Origin::Immutable } else { Origin::Value };
        self.errors.add(error_type, path.as_slice(), detail).with_origin(origin);
    }

    /// Returns `None` where the server falls back to `message`.
    fn evaluate_message(&mut self, rule: &ValidationRule<'a>, bindings: Bindings<'a>) -> Option<String> {
        let program = Program::get_or_compile(rule.message_expression.as_ref()?).ok()?;
        let message = program.evaluate_string(bindings, &mut self.budget).ok()?;
        let message = message.trim();
        ((1..=MAX_MESSAGE_BYTES).contains(&message.len()) && !message.contains('\n')).then(|| message.to_owned())
    }
}

fn is_immutability_rule(rule: &ValidationRule<'_>) -> bool {
    matches!(rule.rule.source.replace(' ', "").as_str(), "self==oldSelf" | "oldSelf==self")
}

fn describe_rule(rule: &ValidationRule<'_>) -> String {
    if rule.message.is_empty() { abbreviate(rule.rule.source) } else { rule.message.to_owned() }
}

/// Returns `source` on one line, truncated if it is long.
fn abbreviate(source: &str) -> String {
    let (shown, rest) = source.split_at(source.floor_char_boundary(MAX_QUOTED_RULE_BYTES));
    Vec::from_iter(shown.split_whitespace()).join(" ") + if rest.is_empty() { "" } else { "…" }
}

/// Parses a `fieldPath` such as `.spec['a.b'].c`, which is relative to `schema`. Also returns the field's schema.
pub fn parse_field_path<'a>(
    arena: &'a Arena,
    mut schema: &'a Structural<'a>,
    mut path: &'a str,
) -> Option<(Vec<Step<'a>>, &'a Structural<'a>)> {
    let mut steps = Vec::new();
    while !path.is_empty() {
        let (name, rest) = match path.strip_prefix("['") {
            Some(quoted) => {
                let (name, rest) = quoted.split_once("']")?;
                (&*arena.alloc_str(&name.replace(r"\'", "'").replace(r"\\", r"\")), rest)
            }
            None => {
                let unquoted = path.strip_prefix('.')?;
                unquoted.split_at(unquoted.find(['.', '[']).unwrap_or(unquoted.len()))
            }
        };
        let is_property = schema.get_property(name).is_some();
        if !is_property && steps.is_empty() {
            // The server prints a leading key after a dot: `labels.[name]`.
            steps.push(Step::Internal(""));
        }
        steps.push(if is_property { Step::Field(name) } else { Step::Key(name) });
        (schema, path) = (schema.get_child(name)?, rest);
    }
    Some((steps, schema))
}
