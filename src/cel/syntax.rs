//! Constructors of syntax tree nodes. Node ids are not used after parsing, so all are zero.

use cel::common::ast::{CallExpr, Expr, IdedExpr, ListExpr, LiteralValue, operators};

pub fn node(expr: Expr) -> IdedExpr {
    IdedExpr { id: 0, expr }
}

pub fn identifier(name: &str) -> IdedExpr {
    node(Expr::Ident(name.to_owned()))
}

pub fn boolean(value: bool) -> IdedExpr {
    node(Expr::Literal(LiteralValue::Boolean(value.into())))
}

pub fn integer(value: i64) -> IdedExpr {
    node(Expr::Literal(LiteralValue::Int(value.into())))
}

pub fn string(value: String) -> IdedExpr {
    node(Expr::Literal(LiteralValue::String(value.into())))
}

pub fn list(elements: Vec<IdedExpr>) -> IdedExpr {
    node(Expr::List(ListExpr::new(elements)))
}

pub fn call(function: &str, arguments: impl Into<Vec<IdedExpr>>) -> IdedExpr {
    node(Expr::Call(CallExpr { func_name: function.to_owned(), target: None, args: arguments.into() }))
}

pub fn member_call(target: IdedExpr, function: &str, arguments: impl Into<Vec<IdedExpr>>) -> IdedExpr {
    node(Expr::Call(CallExpr {
        func_name: function.to_owned(),
        target: Some(Box::new(target)),
        args: arguments.into(),
    }))
}

pub fn conditional(condition: IdedExpr, if_true: IdedExpr, if_false: IdedExpr) -> IdedExpr {
    call(operators::CONDITIONAL, [condition, if_true, if_false])
}

pub fn is_literal(expression: &IdedExpr) -> bool {
    matches!(expression.expr, Expr::Literal(_))
}
