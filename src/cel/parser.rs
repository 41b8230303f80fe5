//! Parses an expression within limits that keep every recursive walk over its syntax tree inside the stack.
//!
//! The crate's Pratt parser is used because its ANTLR parser adds 150 KB gzipped and 30 ms on first use. The crate
//! does not document it, which is why Cargo.toml pins the exact version.

use cel::common::ast::IdedExpr;
use cel::parser::pratt_parser::{Lexer, PrattParser, TokenKind, get_binary_op_info};

/// The limit on the depth of the syntax tree that is interpreted.
pub const MAX_DEPTH: u16 = 40;
/// The parser's own depth limit does not cover chains such as `a + b + c` or `a.b.c`.
pub const MAX_OPERATOR_COUNT: usize = 500;

/// The error is the reason why `source` is unsupported.
pub fn parse(source: &str) -> Result<IdedExpr, String> {
    if count_chaining_operators(source) > MAX_OPERATOR_COUNT {
        return Err(format!("it has more than {MAX_OPERATOR_COUNT} operators"));
    }
    let parser = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
    parser.max_recursion_depth(MAX_DEPTH).parse(source).map_err(|errors| {
        let detail = errors.errors.first().map_or("", |error| &error.msg);
        format!("it cannot be parsed ({detail})")
    })
}

/// `&&` and `||` are not counted, since their chains become balanced trees.
fn count_chaining_operators(source: &str) -> usize {
    use TokenKind::{
        TokDot, TokEnd, TokError, TokExclamation, TokLeftBracket, TokLogicalAnd, TokLogicalOr, TokQuestion,
    };
    let mut lexer = Lexer::new(source);
    let is_chaining = |kind: &TokenKind| match kind {
        TokDot | TokExclamation | TokLeftBracket | TokQuestion => true,
        TokLogicalAnd | TokLogicalOr => false,
        _ => get_binary_op_info(*kind).kind != TokError,
    };
    let tokens = std::iter::repeat_with(|| lexer.lex().kind).take(source.len());
    tokens.take_while(|&kind| kind != TokEnd).filter(is_chaining).count()
}
