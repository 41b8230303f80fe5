//! Splits a Go template into lines, and resolves the chart values that each `{{ action }}` reads.

use crate::source::Span;
use std::collections::HashMap;

/// Stands in `Line::text` for the output of an action.
pub const PLACEHOLDER: char = '\0';
/// Stands in a `ValuePath` for any item or entry that a `range` visits.
pub const WILDCARD: &str = "*";

/// Keys from the template's root context, such as `["Values", "image", "tag"]`.
pub type ValuePath<'a> = Vec<&'a str>;

/// What the actions of one line read.
#[derive(Clone, Default)]
pub struct References<'a> {
    /// Paths below `.Values`.
    pub values: Vec<ValuePath<'a>>,
    /// The names passed to `include` or `template`.
    pub templates: Vec<&'a str>,
    /// The argument of `indent` or `nindent`.
    pub indent: Option<usize>,
}

/// A line that produces output. An action that spans lines belongs to the line on which it starts.
#[derive(Default)]
pub struct Line<'a> {
    pub span: Span,
    /// The literal text, with a `PLACEHOLDER` for each action that prints.
    pub text: String,
    pub references: References<'a>,
    /// The name of the enclosing `define`.
    pub definition: Option<&'a str>,
}

/// An open `if`, `with`, `range` or `define`.
#[derive(Clone)]
struct Scope<'a> {
    /// What `.` refers to, if known.
    dot: Option<ValuePath<'a>>,
    definition: Option<&'a str>,
}

#[derive(Default)]
struct Scanner<'a> {
    scopes: Vec<Scope<'a>>,
    variables: HashMap<&'a str, Option<ValuePath<'a>>>,
}

pub fn scan_lines(template: &str) -> Vec<Line<'_>> {
    let mut scanner = Scanner::default();
    let mut lines = Vec::new();
    let mut offset = 0;
    while offset < template.len() {
        let line = scanner.scan_line(template, offset);
        offset = line.span.end as usize + 1;
        if !line.text.trim().is_empty() {
            lines.push(line);
        }
    }
    lines
}

impl<'a> Scanner<'a> {
    fn scan_line(&mut self, template: &'a str, start: usize) -> Line<'a> {
        let mut line = Line::default();
        let mut rest = &template[start..];
        loop {
            let literal_end = rest.find(['\n', '{']).unwrap_or(rest.len());
            line.text.push_str(&rest[..literal_end]);
            rest = &rest[literal_end..];
            if let Some(after_opening) = rest.strip_prefix("{{") {
                let action;
                (action, rest) = split_action(after_opening);
                self.scan_action(action, &mut line);
            } else if let Some(after_brace) = rest.strip_prefix('{') {
                line.text.push('{');
                rest = after_brace;
            } else {
                line.span = Span::new(start, template.len() - rest.len());
                line.definition = line.definition.or(self.get_scope().definition);
                return line;
            }
        }
    }

    fn scan_action(&mut self, action: &'a str, line: &mut Line<'a>) {
        let is_separator = |it: char| it.is_whitespace() || "(),|".contains(it);
        let tokens: Vec<_> = action.split(is_separator).filter(|token| !matches!(*token, "" | "-")).collect();
        let (declared, operands) = match tokens.iter().position(|token| matches!(*token, ":=" | "=")) {
            Some(index) => (tokens[..index].last().copied(), &tokens[index + 1..]),
            None => (None, &tokens[..]),
        };
        let mut paths = operands.iter().filter_map(|token| self.resolve_token(token));
        let mut scope = self.get_scope();
        let bound_path = match tokens[..] {
            [] => return,
            [first, ..] if first.starts_with("/*") => return,
            ["end", ..] => return drop(self.scopes.pop()),
            ["else", ..] => {
                self.scopes.pop();
                return self.scopes.push(self.get_scope());
            }
            ["if", ..] => return self.scopes.push(scope),
            ["define" | "block", name, ..] => {
                return self.scopes.push(Scope { dot: Some(Vec::new()), definition: Some(name.trim_matches('"')) });
            }
            [keyword @ ("with" | "range"), ..] => {
                scope.dot = paths.next();
                if let ("range", Some(dot)) = (keyword, &mut scope.dot) {
                    dot.push(WILDCARD);
                }
                self.scopes.push(scope.clone());
                scope.dot
            }
            _ if declared.is_some() => paths.next(),
            _ => {
                let references = &mut line.references;
                references.values.extend(paths.filter_map(|path| Some(path.strip_prefix(&["Values"])?.to_vec())));
                for [function, argument] in tokens.array_windows() {
                    match *function {
                        "include" | "template" => references.templates.push(argument.trim_matches('"')),
                        "indent" | "nindent" => references.indent = argument.parse().ok(),
                        _ => {}
                    }
                }
                line.definition = scope.definition;
                return line.text.push(PLACEHOLDER);
            }
        };
        self.variables.extend(declared.map(|name| (name, bound_path)));
    }

    fn get_scope(&self) -> Scope<'a> {
        self.scopes.last().cloned().unwrap_or(Scope { dot: Some(Vec::new()), definition: None })
    }

    /// Returns the path that a token such as `.Values.a`, `$.Values.a`, `$item.name` or `.` refers to.
    fn resolve_token(&self, token: &'a str) -> Option<ValuePath<'a>> {
        let (head, keys) = token.split_once('.').unwrap_or((token, ""));
        let mut path = match head {
            "" => self.get_scope().dot?,
            "$" => Vec::new(),
            variable => self.variables.get(variable)?.clone()?,
        };
        path.extend(keys.split('.').filter(|key| !key.is_empty()));
        Some(path)
    }
}

/// Splits the text after a `{{` into the action and what follows its `}}`.
fn split_action(text: &str) -> (&str, &str) {
    let is_comment = text.trim_start_matches(['-', ' ']).starts_with("/*");
    let search_start = if is_comment { text.find("*/").unwrap_or(text.len()) } else { 0 };
    match text[search_start..].find("}}") {
        Some(index) => (&text[..search_start + index], &text[search_start + index + 2..]),
        None => (text, ""),
    }
}
