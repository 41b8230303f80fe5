//! The macros of Kubernetes' environment beyond the standard ones. The crate's Pratt parser cannot be given more.

use super::syntax::{boolean, call, conditional, identifier, integer, is_literal, list, member_call, node};
use cel::common::ast::{CallExpr, ComprehensionExpr, Expr, IdedExpr, MapExpr, operators};

/// The accumulator of a comprehension, as the crate names it.
pub const ACCUMULATOR: &str = "@result";
/// Holds the target of a macro that reads it more than once.
const TARGET: &str = "#target";
const MAP_INSERT: &str = "cel.@mapInsert";

/// Returns the expansion of `expression`, whose parts are moved out of it, or `None` if it is not a macro call.
pub fn expand_macro(expression: &mut CallExpr) -> Option<IdedExpr> {
    let name = expression.func_name.as_str();
    let variable_count = match (name, expression.args.as_slice()) {
        // These are functions in the crate, which evaluates the argument even where the server does not.
        ("or" | "orValue", [fallback]) if !is_literal(fallback) => 0,
        ("optMap" | "optFlatMap" | "sortBy" | "existsOne", [_, _]) => 1,
        ("all" | "exists" | "existsOne" | "exists_one", [_, _, _]) => 2,
        ("transformList" | "transformMap" | "transformMapEntry", [_, _, _] | [_, _, _, _]) => 2,
        _ => return None,
    };
    let get_name = |argument: &IdedExpr| if let Expr::Ident(name) = &argument.expr { Some(name.clone()) } else { None };
    let variables: Vec<String> = expression.args[..variable_count].iter().map(get_name).collect::<Option<_>>()?;
    let target = *expression.target.take()?;
    let body = expression.args.pop()?;
    let filter = expression.args.drain(variable_count..).next();
    Some(match name {
        "or" | "orValue" | "optMap" | "optFlatMap" => {
            bind(TARGET, target, expand_optional_macro(name, &variables, body))
        }
        "sortBy" => {
            let keys = expand_comprehension("transformList", identifier(TARGET), &variables, None, body);
            bind(TARGET, target, member_call(identifier(TARGET), "@sortByAssociatedKeys", [keys]))
        }
        _ => expand_comprehension(name, target, &variables, filter, body),
    })
}

fn expand_optional_macro(name: &str, variables: &[String], body: IdedExpr) -> IdedExpr {
    let value = member_call(identifier(TARGET), "value", []);
    let (if_present, if_absent) = match name {
        "or" => (identifier(TARGET), body),
        "orValue" => (value, body),
        "optMap" => (call("optional.of", [bind(&variables[0], value, body)]), call("optional.none", [])),
        _ => (bind(&variables[0], value, body), call("optional.none", [])),
    };
    conditional(member_call(identifier(TARGET), "hasValue", []), if_present, if_absent)
}

fn expand_comprehension(
    name: &str,
    range: IdedExpr,
    variables: &[String],
    mut filter: Option<IdedExpr>,
    body: IdedExpr,
) -> IdedExpr {
    let accumulator = || identifier(ACCUMULATOR);
    let empty_map = || node(Expr::Map(MapExpr::default()));
    let (mut loop_cond, mut result) = (boolean(true), accumulator());
    let (accu_init, step) = match name {
        "all" => {
            loop_cond = call(operators::NOT_STRICTLY_FALSE, [accumulator()]);
            (boolean(true), call(operators::LOGICAL_AND, [accumulator(), body]))
        }
        "exists" => {
            loop_cond = call(operators::NOT_STRICTLY_FALSE, [call(operators::LOGICAL_NOT, [accumulator()])]);
            (boolean(false), call(operators::LOGICAL_OR, [accumulator(), body]))
        }
        "transformList" => (list(Vec::new()), call(operators::ADD, [accumulator(), list(vec![body])])),
        "transformMap" => (empty_map(), call(MAP_INSERT, [accumulator(), identifier(&variables[0]), body])),
        "transformMapEntry" => (empty_map(), call(MAP_INSERT, [accumulator(), body])),
        _ => {
            (filter, result) = (Some(body), call(operators::EQUALS, [accumulator(), integer(1)]));
            (integer(0), call(operators::ADD, [accumulator(), integer(1)]))
        }
    };
    node(Expr::Comprehension(Box::new(ComprehensionExpr {
        iter_range: range,
        iter_var: variables[0].clone(),
        iter_var2: variables.get(1).cloned(),
        accu_var: ACCUMULATOR.to_owned(),
        accu_init,
        loop_cond,
        loop_step: match filter {
            Some(filter) => conditional(filter, step, accumulator()),
            None => step,
        },
        result,
    })))
}

/// Evaluates `result` with the variable `name` set to `value`, as a comprehension over an empty list.
fn bind(name: &str, value: IdedExpr, result: IdedExpr) -> IdedExpr {
    node(Expr::Comprehension(Box::new(ComprehensionExpr {
        iter_range: list(Vec::new()),
        iter_var: "#unused".to_owned(),
        iter_var2: None,
        accu_var: name.to_owned(),
        accu_init: value,
        loop_cond: boolean(false),
        loop_step: boolean(false),
        result,
    })))
}
