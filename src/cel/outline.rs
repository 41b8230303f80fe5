//! What the syntax tree of an expression shows without a type checker.

use super::parser::{self, MAX_DEPTH, MAX_OPERATOR_COUNT};
use cel::common::ast::{EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use std::collections::BTreeSet;

/// The operators whose result is a bool.
const PREDICATES: [&str; 10] = [
    operators::EQUALS,
    operators::NOT_EQUALS,
    operators::LESS,
    operators::LESS_EQUALS,
    operators::GREATER,
    operators::GREATER_EQUALS,
    operators::IN,
    operators::LOGICAL_AND,
    operators::LOGICAL_NOT,
    operators::LOGICAL_OR,
];

/// Identifiers that name a type or a namespace of types.
const TYPE_NAMES: [&str; 15] = [
    "bool",
    "bytes",
    "double",
    "dyn",
    "google",
    "int",
    "kubernetes",
    "list",
    "map",
    "net",
    "null_type",
    "optional_type",
    "string",
    "type",
    "uint",
];

#[derive(Debug, PartialEq)]
pub enum ResultType {
    Bool,
    String,
    Null,
    /// A number, bytes, a list or a map.
    Other,
    /// The type of this variable, or of a field below it.
    FieldOf(String),
    Unknown,
}

pub struct Outline {
    /// Each free variable, with the field that is selected from it, or `""`.
    pub references: BTreeSet<(String, String)>,
    pub result_type: ResultType,
}

pub enum OutlineError {
    Syntax,
    /// The parser's limits may be the reason for the failure.
    TooComplex,
}

impl Outline {
    pub fn parse(source: &str) -> Result<Self, OutlineError> {
        let root = parser::parse(source).map_err(|_| classify_failure(source))?;
        Ok(Self { references: collect_references(&root), result_type: infer_result_type(&root) })
    }
}

fn classify_failure(source: &str) -> OutlineError {
    let nesting_count = source.bytes().filter(|byte| b"([{?".contains(byte)).count();
    let is_within_limits = nesting_count < usize::from(MAX_DEPTH) / 2 && source.len() <= MAX_OPERATOR_COUNT;
    if is_within_limits { OutlineError::Syntax } else { OutlineError::TooComplex }
}

fn as_identifier(expression: &IdedExpr) -> Option<&str> {
    if let Expr::Ident(name) = &expression.expr { Some(name.trim_start_matches('.')) } else { None }
}

/// Scopes are ignored: a name that any macro may bind is not reported anywhere.
fn collect_references(root: &IdedExpr) -> BTreeSet<(String, String)> {
    let (mut references, mut bound, mut pending) = (Vec::new(), BTreeSet::from(TYPE_NAMES), vec![root]);
    while let Some(expression) = pending.pop() {
        match &expression.expr {
            Expr::Ident(_) => references.extend(as_identifier(expression).map(|name| (name, ""))),
            Expr::Select(select) => match as_identifier(&select.operand) {
                Some(name) => references.push((name, &select.field)),
                None => pending.push(&select.operand),
            },
            Expr::Call(call) => {
                if let Some(target) = &call.target {
                    // The call may be a macro that the parser does not expand, and the target a function's namespace.
                    bound.extend(call.args.iter().rev().skip(1).filter_map(as_identifier));
                    pending.extend(as_identifier(target).is_none().then_some(&**target));
                }
                pending.extend(&call.args);
            }
            Expr::Comprehension(it) => {
                bound.extend([&it.iter_var, &it.accu_var].into_iter().chain(&it.iter_var2).map(String::as_str));
                pending.extend([&it.iter_range, &it.accu_init, &it.loop_cond, &it.loop_step, &it.result]);
            }
            Expr::List(list) => pending.extend(&list.elements),
            Expr::Map(map) => {
                for entry in &map.entries {
                    if let EntryExpr::MapEntry(entry) = &entry.expr {
                        pending.extend([&entry.key, &entry.value]);
                    }
                }
            }
            _ => {}
        }
    }
    let free = references.into_iter().filter(|(name, _)| !bound.contains(name));
    free.map(|(name, field)| (name.to_owned(), field.to_owned())).collect()
}

fn infer_result_type(root: &IdedExpr) -> ResultType {
    match &root.expr {
        Expr::Literal(LiteralValue::Boolean(_)) => ResultType::Bool,
        Expr::Literal(LiteralValue::String(_)) => ResultType::String,
        Expr::Literal(LiteralValue::Null) => ResultType::Null,
        Expr::Literal(_) | Expr::List(_) | Expr::Map(_) => ResultType::Other,
        Expr::Call(call) if PREDICATES.contains(&call.func_name.as_str()) => ResultType::Bool,
        Expr::Select(select) if select.test => ResultType::Bool,
        _ => {
            let mut operand = root;
            while let Expr::Select(select) = &operand.expr {
                operand = &select.operand;
            }
            as_identifier(operand).map_or(ResultType::Unknown, |name| ResultType::FieldOf(name.to_owned()))
        }
    }
}
