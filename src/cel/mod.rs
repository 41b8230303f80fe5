//! CEL expressions in Kubernetes' environment, parsed and interpreted by the `cel` crate.
//!
//! Expressions are not type-checked: the server did that when it accepted the CRD.

mod budget;
mod collections;
mod library;
mod lowering;
mod macros;
mod outline;
mod parser;
mod schema_value;
mod syntax;
#[cfg(test)]
mod tests;

pub use budget::Budget;
pub use outline::{Outline, OutlineError, ResultType};

use crate::schema::{CelExpression, Structural};
use crate::value::Value;
use cel::common::ast::{IdedExpr, operators};
use cel::common::types::CelOptional;
use cel::common::value::{CowVal, Val};
use cel::context::VariableResolver;
use cel::{Context, ExecutionError};
use library::{CelPattern, ENVIRONMENT};
use lowering::{Lowering, OLD_SELF, PATTERN_PREFIX, SELF};
use schema_value::to_cel_value;
use std::sync::Arc;

/// Why an expression has no result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EvaluationError {
    /// The server's evaluation fails too, for example on a missing key.
    Failed(String),
    /// The server's result is unknown: the expression is unsupported here, or exceeds a limit.
    Unsupported(String),
}

/// The values of `self` and `oldSelf`, which share a schema.
#[derive(Clone, Copy)]
pub struct Bindings<'a> {
    pub schema: &'a Structural<'a>,
    pub value: Value<'a>,
    pub old_value: Option<Value<'a>>,
    pub old_self_type: OldSelfType,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OldSelfType {
    /// The type of `self`.
    Required,
    /// An optional of the type of `self`, as with `optionalOldSelf: true`.
    Optional,
    /// An optional whose lists and maps are plain JSON, without list types, formats or escaped property names.
    UntypedOptional,
}

/// A compiled expression.
pub struct Program {
    root: IdedExpr,
    /// The regular expressions that appear as literals.
    patterns: Vec<CelPattern>,
    uses_old_self: bool,
}

impl Program {
    /// Returns the program of `expression`, compiling it on the first call.
    pub fn get_or_compile<'a>(expression: &CelExpression<'a>) -> Result<&'a Self, EvaluationError> {
        expression.get_or_compile(Self::compile).as_ref().map_err(Clone::clone)
    }

    fn compile(source: &str) -> Result<Self, EvaluationError> {
        let parsed = parser::parse(source).map_err(EvaluationError::Unsupported)?;
        let mut lowering = Lowering::default();
        let root = lowering.lower(parsed).map_err(EvaluationError::Unsupported)?;
        Ok(Self { root, patterns: lowering.patterns, uses_old_self: lowering.uses_old_self })
    }

    /// Whether this is a transition rule.
    pub fn uses_old_self(&self) -> bool {
        self.uses_old_self
    }

    pub fn evaluate_bool(&self, bindings: Bindings<'_>, budget: &mut Budget) -> Result<bool, EvaluationError> {
        match self.evaluate(bindings, budget)? {
            cel::Value::Bool(result) => Ok(result),
            _ => Err(EvaluationError::Unsupported("its result is not a bool".to_owned())),
        }
    }

    pub fn evaluate_string(&self, bindings: Bindings<'_>, budget: &mut Budget) -> Result<String, EvaluationError> {
        match self.evaluate(bindings, budget)? {
            cel::Value::String(result) => Ok(Arc::unwrap_or_clone(result)),
            _ => Err(EvaluationError::Unsupported("its result is not a string".to_owned())),
        }
    }

    fn evaluate(&self, bindings: Bindings<'_>, budget: &mut Budget) -> Result<cel::Value, EvaluationError> {
        let result = budget.track(|| {
            let variables = Variables::bind(self, bindings)?;
            let mut context = Context::with_env(Arc::clone(&ENVIRONMENT));
            context.set_variable_resolver(&variables);
            context.resolve(&self.root)
        });
        result.map_err(|reason| EvaluationError::Unsupported(reason.to_owned()))?.map_err(classify_error)
    }
}

/// Separates the errors that the language defines from those that show a gap in this environment.
fn classify_error(error: ExecutionError) -> EvaluationError {
    const ORDERINGS: [&str; 4] =
        [operators::LESS, operators::LESS_EQUALS, operators::GREATER, operators::GREATER_EQUALS];
    let failed = |detail: &str| EvaluationError::Failed(detail.to_owned());
    match &error {
        ExecutionError::NoSuchKey(key) => failed(&format!("no such key: {key}")),
        ExecutionError::IndexOutOfBounds(_) => failed("index out of bounds"),
        ExecutionError::DivisionByZero(_) => failed("division by zero"),
        ExecutionError::RemainderByZero(_) => failed("modulus by zero"),
        ExecutionError::Overflow(..) => failed("integer overflow"),
        // `format` is a later version than the server's, and accepts other arguments.
        ExecutionError::FunctionError { function, message } if function != "format" => failed(message),
        // The type checker admits these operands only where one is dynamic, as an int-or-string is.
        ExecutionError::NoSuchOverload(overload) if ORDERINGS.contains(&overload.function()) => {
            failed("no such overload")
        }
        ExecutionError::NoSuchOverload(overload) => EvaluationError::Unsupported(overload.to_string()),
        ExecutionError::UndeclaredReference(name) => EvaluationError::Unsupported(format!("`{name}` is not declared")),
        _ => EvaluationError::Unsupported("an operand has an unexpected type".to_owned()),
    }
}

struct Variables<'a> {
    value: Box<dyn Val + 'a>,
    old_value: Option<Box<dyn Val + 'a>>,
    patterns: &'a [CelPattern],
}

impl<'a> Variables<'a> {
    fn bind(program: &'a Program, bindings: Bindings<'a>) -> Result<Self, ExecutionError> {
        let Bindings { schema, value, old_value, old_self_type } = bindings;
        let convert_old = |old: Value<'a>| {
            let is_untyped = old_self_type == OldSelfType::UntypedOptional && (old.is_list() || old.is_map());
            to_cel_value(if is_untyped { Structural::OPEN } else { schema }, old)
        };
        let mut old_value = old_value.filter(|_| program.uses_old_self).map(convert_old).transpose()?;
        if old_self_type != OldSelfType::Required {
            old_value = Some(Box::new(old_value.map_or_else(CelOptional::none, CelOptional::of)));
        }
        Ok(Self { value: to_cel_value(schema, value)?, old_value, patterns: &program.patterns })
    }
}

impl VariableResolver for Variables<'_> {
    fn resolve<'b>(&'b self, name: &str) -> Option<CowVal<'b, 'b>> {
        Some(CowVal::Borrowed(match name {
            SELF => self.value.as_ref(),
            OLD_SELF => self.old_value.as_deref()?,
            _ => self.patterns.get(name.strip_prefix(PATTERN_PREFIX)?.parse::<usize>().ok()?)?,
        }))
    }
}
