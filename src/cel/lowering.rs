//! Rewrites a parsed expression into the one that is interpreted.
//!
//! Cost is charged where a value enters a computation: at each use of a variable, each read of a field, and each
//! loop. A value has one consumer, so this bounds every function that is linear in its arguments. The others are
//! called through [`internal::CALL`].

use super::budget::get_byte_cost;
use super::library::{CelPattern, ENVIRONMENT, internal};
use super::macros::{ACCUMULATOR, expand_macro};
use super::parser::MAX_DEPTH;
use super::syntax::{boolean, call, conditional, identifier, integer, is_literal, node, string};
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, SelectExpr, operators};
use std::mem::take;

pub const SELF: &str = "self";
pub const OLD_SELF: &str = "oldSelf";
/// Followed by an index, names a regular expression literal.
pub const PATTERN_PREFIX: &str = "@pattern";

/// The error is the reason why the expression is unsupported.
type LoweringResult<T> = Result<T, String>;

#[derive(Default)]
pub struct Lowering {
    pub patterns: Vec<CelPattern>,
    pub uses_old_self: bool,
    /// The variables of the enclosing comprehensions, innermost last.
    variables: Vec<Variable>,
    depth: u16,
    /// The cost of evaluating each node so far once.
    static_cost: u64,
}

struct Variable {
    name: String,
    /// Whether the value is part of the object, so that reading a field of it is charged by its view.
    is_view: bool,
}

impl Lowering {
    pub fn lower(&mut self, expression: IdedExpr) -> LoweringResult<IdedExpr> {
        if self.depth >= MAX_DEPTH {
            return Err(format!("it is nested more than {MAX_DEPTH} levels deep"));
        }
        self.depth += 1;
        self.static_cost += 1;
        let lowered = self.lower_node(expression.expr);
        self.depth -= 1;
        lowered
    }

    fn lower_in_place(&mut self, expression: &mut IdedExpr) -> LoweringResult<()> {
        *expression = self.lower(take(expression))?;
        Ok(())
    }

    fn lower_node(&mut self, mut expression: Expr) -> LoweringResult<IdedExpr> {
        match &mut expression {
            Expr::Ident(name) => return Ok(self.lower_identifier(name)),
            Expr::Select(select) if self.is_type_name(&select.operand) => {}
            Expr::Select(select) => return self.lower_select(take(select)),
            Expr::Call(call) => {
                return match expand_macro(call) {
                    Some(expansion) => self.lower(expansion),
                    None => self.lower_call(take(call)),
                };
            }
            Expr::Comprehension(comprehension) => self.lower_comprehension(comprehension)?,
            Expr::List(list) => list.elements.iter_mut().try_for_each(|element| self.lower_in_place(element))?,
            Expr::Map(map) => {
                for entry in &mut map.entries {
                    let EntryExpr::MapEntry(entry) = &mut entry.expr else { return Err("it is malformed".to_owned()) };
                    self.lower_in_place(&mut entry.key)?;
                    self.lower_in_place(&mut entry.value)?;
                }
            }
            Expr::Literal(LiteralValue::String(text)) => self.static_cost += get_byte_cost(text.inner().len()),
            Expr::Literal(LiteralValue::Bytes(bytes)) => self.static_cost += get_byte_cost(bytes.inner().len()),
            Expr::Literal(_) => {}
            Expr::Struct(_) | Expr::Unspecified => return Err("message literals are not supported".to_owned()),
        }
        Ok(node(expression))
    }

    /// Returns whether the variable `name` is a view, or `None` if there is no such variable.
    fn find_variable(&self, name: &str) -> Option<bool> {
        let declared = self.variables.iter().rfind(|variable| variable.name == name);
        declared.map(|variable| variable.is_view).or(matches!(name, SELF | OLD_SELF).then_some(true))
    }

    /// Returns the identifier at the start of a chain of field selections.
    fn find_root_name(mut expression: &IdedExpr) -> Option<&str> {
        loop {
            match &expression.expr {
                Expr::Ident(name) => return Some(name),
                Expr::Select(select) if !select.test => expression = &select.operand,
                _ => return None,
            }
        }
    }

    fn is_view(&self, expression: &IdedExpr) -> bool {
        Self::find_root_name(expression).is_some_and(|name| self.find_variable(name) == Some(true))
    }

    /// Returns true for a name such as `google.protobuf`, which does not start with a variable.
    fn is_type_name(&self, expression: &IdedExpr) -> bool {
        Self::find_root_name(expression).is_some_and(|name| self.find_variable(name).is_none())
    }

    fn lower_identifier(&mut self, name: &str) -> IdedExpr {
        self.uses_old_self |= name == OLD_SELF && self.variables.iter().all(|variable| variable.name != name);
        let is_charged = name != ACCUMULATOR && self.find_variable(name).is_some();
        if is_charged { call(internal::CHARGE_COPY, [identifier(name)]) } else { identifier(name) }
    }

    /// `a.b` becomes `a["b"]`, which spares the interpreter a search for a variable or type named `a.b`.
    fn lower_select(&mut self, mut select: SelectExpr) -> LoweringResult<IdedExpr> {
        let is_view_variable = matches!(select.operand.expr, Expr::Ident(_)) && self.is_view(&select.operand);
        let mut operand = self.lower(take(&mut select.operand))?;
        if is_view_variable && let Expr::Call(charge) = &mut operand.expr {
            operand = charge.args.remove(0);
        }
        Ok(match &operand.expr {
            _ if !select.test => call(operators::INDEX, [operand, string(select.field)]),
            // Only `oldSelf` can be an optional, on which `in` is not defined.
            Expr::Ident(name) if name != OLD_SELF => call(operators::IN, [string(select.field), operand]),
            _ => node(Expr::Select(SelectExpr { operand: Box::new(operand), ..select })),
        })
    }

    fn lower_comprehension(&mut self, comprehension: &mut ComprehensionExpr) -> LoweringResult<()> {
        let is_view = self.is_view(&comprehension.iter_range);
        let range = self.lower(take(&mut comprehension.iter_range))?;
        self.lower_in_place(&mut comprehension.accu_init)?;

        let outer_variable_count = self.variables.len();
        self.variables.push(Variable { name: comprehension.accu_var.clone(), is_view: false });
        self.lower_in_place(&mut comprehension.result)?;
        let names = std::iter::once(&comprehension.iter_var).chain(&comprehension.iter_var2);
        self.variables.extend(names.map(|name| Variable { name: name.clone(), is_view }));
        let cost_before_loop = self.static_cost;
        self.lower_in_place(&mut comprehension.loop_cond)?;
        self.lower_in_place(&mut comprehension.loop_step)?;
        self.variables.truncate(outer_variable_count);

        let iteration_cost = integer((self.static_cost - cost_before_loop).cast_signed());
        comprehension.iter_range = call(internal::CHARGE_LOOP, [range, iteration_cost]);
        Ok(())
    }

    fn lower_call(&mut self, mut expression: CallExpr) -> LoweringResult<IdedExpr> {
        if let Some(target) = &expression.target
            && let Expr::Ident(namespace) = &target.expr
            && self.find_variable(namespace).is_none()
        {
            expression.func_name = format!("{namespace}.{}", expression.func_name);
            expression.target = None;
        }
        let views: Vec<bool> = expression.args.iter().map(|argument| self.is_view(argument)).collect();
        for operand in expression.target.as_deref_mut().into_iter().chain(&mut expression.args) {
            self.lower_in_place(operand)?;
        }
        let has_literal = expression.args.iter().any(is_literal);
        let negate = |operand| conditional(operand, boolean(false), boolean(true));
        Ok(match (expression.func_name.as_str(), views.as_slice()) {
            // The interpreter's `!` allocates an error even when it succeeds.
            (operators::LOGICAL_NOT, [_]) => negate(expression.args.remove(0)),
            (operators::EQUALS, [false, _]) if !has_literal => call(internal::EQUALS, expression.args),
            (operators::NOT_EQUALS, [false, _]) if !has_literal => negate(call(internal::EQUALS, expression.args)),
            (operators::IN, [_, false]) if !has_literal => call(internal::IN, expression.args),
            (name, _) if name.starts_with(|first: char| first.is_ascii_alphabetic()) => {
                self.lower_function(expression)?
            }
            _ => node(Expr::Call(expression)),
        })
    }

    fn lower_function(&mut self, mut expression: CallExpr) -> LoweringResult<IdedExpr> {
        let name = expression.func_name.as_str();
        if ENVIRONMENT.function(name).is_none() {
            return Err(format!("the function `{name}` is not supported"));
        }
        if internal::find_cost_model(name).is_some() {
            let receiver = expression.target.map(|target| *target);
            let arguments = std::iter::once(string(expression.func_name)).chain(receiver).chain(expression.args);
            return Ok(call(internal::CALL, Vec::from_iter(arguments)));
        }
        if name == "string" && expression.target.is_none() {
            return Ok(call(name, [call(internal::FORMAT_DOUBLE, expression.args)]));
        }
        if name == "lists.range" {
            return Ok(call(name, [call(internal::CHARGE_RANGE, expression.args)]));
        }
        let pattern_index = usize::from(expression.target.is_none());
        if matches!(name, "matches" | "find" | "findAll")
            && let Some(pattern) = expression.args.get_mut(pattern_index)
        {
            *pattern = self.lower_pattern(take(pattern));
        }
        Ok(node(Expr::Call(expression)))
    }

    /// A literal is compiled once for the program, and any other pattern at each evaluation.
    fn lower_pattern(&mut self, pattern: IdedExpr) -> IdedExpr {
        let Expr::Literal(LiteralValue::String(source)) = &pattern.expr else {
            return call(internal::COMPILE_PATTERN, [pattern]);
        };
        self.patterns.push(CelPattern::new(source.inner()));
        identifier(&format!("{PATTERN_PREFIX}{}", self.patterns.len() - 1))
    }
}
