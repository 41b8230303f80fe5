//! Says why a text cannot be read, in terms of what its author did. No message quotes the text: it may be a Secret.

use super::documents::lines;
use super::limits::Limit;
use crate::error::{Error, ErrorCode};
use crate::source::Span;
use granit_parser::{ErrorKind as Kind, ScanError};

pub const NO_BREAK_SPACE: &str = "this line is indented with no-break spaces, as a web page has them: use plain spaces";
pub const OUTSIDE_DOCUMENT: &str = "this is not part of the document above it: check the indentation, or add `---`";
const TAB: &str = "a tab is used as indentation, and YAML allows only spaces";
const TEMPLATE: &str = "this is an unrendered template: render it first, for example with `helm template`";

const TABLE: &str = "this is the table that `kubectl get` prints: add `-o yaml --show-managed-fields`";
pub const DESCRIPTION: &str =
    "this is the output of `kubectl describe`: use `kubectl get` with `-o yaml --show-managed-fields`";

/// Line prefixes that identify the cause of an error.
const LINE_PREFIXES: [(&str, &str); 11] = [
    ("NAME  ", TABLE),
    ("NAMESPACE  ", TABLE),
    ("Name:   ", DESCRIPTION),
    ("No resources found", "kubectl found no object: check the kind and the namespace"),
    ("\t", TAB),
    ("\u{a0}", NO_BREAK_SPACE),
    ("<<<<<<<", "this is a merge conflict that has not been resolved"),
    ("```", "this is a Markdown fence: keep only the text between the fences"),
    ("// ", "neither YAML nor JSON has `//` comments: remove the line, or start it with `#`"),
    ("$ ", "this is a shell prompt: keep only the command's output"),
    ("Error from server", "this is an error message of kubectl, not an object"),
];

/// `last` is the last token that was understood.
pub fn yaml_error(text: &str, base: usize, last: Span, error: &ScanError) -> Error {
    let at = base + error.marker().byte_offset().unwrap_or_default();
    let (span, mut read_to) = (character_at(text, at), last.end as usize);
    let message = match error.kind() {
        Kind::RecursionLimitExceeded => return Error::from(Limit::Depth).at(text, span),
        Kind::TabNotAllowed
        | Kind::TabInBlockIndentation
        | Kind::TabInIndentation
        | Kind::TabInPlainScalar
        | Kind::TabAtBlockScalarStart => {
            // The parser may point at the value before the tab.
            let tab = text.get(at..).and_then(|rest| rest.find('\t')).unwrap_or_default();
            return syntax_error(text, read_to.min(at), character_at(text, at + tab), TAB);
        }
        Kind::UnknownAnchor => {
            "the alias has no matching anchor earlier in this document; if it is text, put it in quotes"
        }
        Kind::MappingValueNotAllowed | Kind::InvalidColonPlacement => {
            // The lines before may have run together into one scalar.
            read_to = last.start as usize;
            "mapping values are not allowed in this context: check the line's indentation, or put the value in quotes"
        }
        Kind::ExpectedBlockMappingKey | Kind::ExpectedBlockSequenceEntry | Kind::InvalidIndentation => {
            "this does not line up with the keys or items above it: check the indentation"
        }
        Kind::SimpleKeyExpected | Kind::InvalidSimpleKey => "a key lacks the colon and space that must follow it",
        Kind::ExpectedDocumentStart => OUTSIDE_DOCUMENT,
        Kind::UnexpectedCharacter { .. } => "unexpected character: put the value in double quotes",
        _ => &error.info(),
    };
    syntax_error(text, read_to.min(at), span, message)
}

/// For a text that fails as YAML too. JSON's is the better complaint if it read as far, or if unexpected end of input.
pub fn choose_json_or_yaml_error(text: &str, start: usize, yaml: Error) -> Error {
    let Some(Err(json)) = serde_json::Deserializer::from_str(&text[start..]).into_iter::<serde_json::Value>().next()
    else {
        return yaml;
    };
    let line = lines(text, start).nth(json.line().saturating_sub(1));
    let at = line.map_or(text.len(), |line| line.start + json.column().saturating_sub(1));
    let cause = json.to_string();
    let cause = if json.is_eof() {
        "unexpected end of input"
    } else {
        &cause[..cause.find(" at line ").unwrap_or(cause.len())]
    };
    let error = Error::new(ErrorCode::Syntax, format!("invalid JSON: {cause}")).at(text, character_at(text, at));
    let quotes_keys = text[start..].trim_start_matches(['{', '[', ' ', '\t', '\r', '\n']).starts_with('"');
    let line_of = |error: &Error| error.range.map(|range| range.start.line);
    let has_cause =
        yaml.code != ErrorCode::Syntax || line.is_some_and(|line| find_template_expression(line.rest).is_some());
    if quotes_keys && !has_cause && line_of(&error) >= line_of(&yaml) { error } else { yaml }
}

/// An error at `span`, unless the lines from `from` to there show a more specific cause.
pub fn syntax_error(text: &str, from: usize, span: Span, message: &str) -> Error {
    known_cause(text, from, span.start as usize)
        .unwrap_or_else(|| Error::new(ErrorCode::Syntax, message).at(text, span))
}

pub fn known_cause(text: &str, from: usize, to: usize) -> Option<Error> {
    // The output of `kubectl describe` is valid YAML up to some later line.
    let from = if text.trim_ascii_start().starts_with("Name:   ") { 0 } else { from };
    let line_start =
        text.as_bytes().get(..from)?.iter().rposition(|byte| matches!(byte, b'\n' | b'\r')).map_or(0, |at| at + 1);
    lines(text, line_start).take_while(|line| line.start <= to).find_map(|line| {
        let found = |code, message, at: usize| {
            Some(Error::new(code, message).at(text, character_at(text, line.start + line.indent + at)))
        };
        if let Some(at) = line.rest.bytes().position(|byte| byte < b' ' && !b"\t\r\n".contains(&byte)) {
            let message = match line.rest.as_bytes()[at] {
                0 => "this is not text: it is binary, or UTF-16 without a byte order mark. Save it as UTF-8",
                0x1b => "the text has ANSI color codes: save the output with color turned off",
                _ => "this is not text: it has a control character",
            };
            return found(ErrorCode::Encoding, message, at);
        }
        if !line.has_content() {
            return None;
        }
        if let Some((_, message)) = LINE_PREFIXES.iter().find(|(prefix, _)| line.rest.starts_with(prefix)) {
            return found(ErrorCode::Syntax, message, 0);
        }
        if let Some(at) = line.rest.find(':').filter(|&at| line.rest[at + 1..].starts_with('\u{a0}')) {
            return found(ErrorCode::Syntax, "a no-break space follows this colon: use a plain space", at + 1);
        }
        found(ErrorCode::Syntax, TEMPLATE, find_template_expression(line.rest)?)
    })
}

/// Returns the offset of a template's `{{` or `{%` in `line`. Braces in quotes are only text.
fn find_template_expression(line: &str) -> Option<usize> {
    let mut unquoted = line.split('"').step_by(2).flat_map(|part| part.split('\'').step_by(2));
    line.starts_with("{%").then_some(0).or_else(|| line.find("{{").filter(|_| unquoted.any(|part| part.contains("{{"))))
}

fn character_at(text: &str, at: usize) -> Span {
    let character = text.get(at..).and_then(|rest| rest.chars().next()).filter(|next| !matches!(next, '\r' | '\n'));
    Span::new(at, at + character.map_or(0, char::len_utf8))
}
