//! Locates the sensitive parts of a text that was parsed.

use super::detection::{embeds_secret, has_kind, may_be_nested_secret, may_be_secret};
use super::line_scan::{may_contain_secret, scan_unparsed_text};
use super::policy::SecretPolicy;
use crate::fieldpath::PathElement;
use crate::source::Span;
use crate::syntax::{self, Parsed, SpannedValue};
use crate::value::{Value, merge_sort};
use itertools::Itertools;

/// A part of a text that may reveal a Secret.
#[derive(Clone, Copy)]
pub struct SensitiveSpan<'a> {
    pub span: Span,
    pub(super) content: SensitiveContent<'a>,
}

#[derive(Clone, Copy)]
pub(super) enum SensitiveContent<'a> {
    Scalar(Value<'a>, ScalarRole),
    /// An old password is as often commented out as deleted.
    Comment,
    /// Text that the parser discarded, such as an entry that a later one with the same key replaces.
    Discarded,
}

/// How the API server or a client interprets a sensitive scalar.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum ScalarRole {
    /// A value of `data`.
    Base64,
    /// An annotation value, which may be a JSON copy of the object.
    Annotation,
    Plain,
}

impl ScalarRole {
    pub fn from_path(path: &[PathElement<'_>]) -> Self {
        match path {
            [PathElement::Field("data"), _] => Self::Base64,
            [.., PathElement::Field("annotations"), _] => Self::Annotation,
            _ => Self::Plain,
        }
    }
}

/// Returns the sensitive spans of `text`, sorted and disjoint. `parsed` is `text`, parsed with spans.
///
/// With `assume_secret`, every document without a kind is redacted, since it may be a patch of a Secret.
pub fn find_sensitive_spans<'a>(text: &'a str, parsed: &Parsed<'a>, assume_secret: bool) -> Vec<SensitiveSpan<'a>> {
    let mut finder = SpanFinder { text, found: Vec::new(), tokens: Vec::new(), aliased_values: Vec::new() };
    for &document in &parsed.documents {
        if may_be_secret(document) || (assume_secret && !has_kind(document.value)) {
            finder.add_secret(document);
        } else {
            finder.visit_node(&mut Vec::new(), document, true);
        }
    }
    merge_sort(&mut finder.aliased_values, |a, b| a.0.compare(b.0));
    if !finder.aliased_values.is_empty() {
        parsed.documents.iter().for_each(|&document| finder.add_anchored_values(document));
    }
    finder.add_commented_secrets();
    if !parsed.warnings.is_empty() {
        finder.add_discarded_secrets(parsed);
    }
    finder.found.sort_by_key(|found| (found.span.start, std::cmp::Reverse(found.span.end)));
    finder.found.dedup_by(|later, earlier| later.span.start < earlier.span.end);
    finder.found
}

struct SpanFinder<'a> {
    text: &'a str,
    found: Vec<SensitiveSpan<'a>>,
    /// The keys and scalars of the current Secret.
    tokens: Vec<Span>,
    /// Sensitive scalars that are aliases, and whose text is therefore at an anchor.
    aliased_values: Vec<(Value<'a>, ScalarRole)>,
}

fn enumerate_children(node: SpannedValue<'_>) -> impl Iterator<Item = (PathElement<'_>, SpannedValue<'_>)> {
    node.children().enumerate().map(move |(index, child)| {
        let key = node.value.entries().get(index).map(|entry| entry.0);
        (key.map_or(PathElement::Index(0), PathElement::Field), child)
    })
}

impl<'a> SpanFinder<'a> {
    /// Searches `node`, which is outside any Secret, for nested and embedded Secrets.
    fn visit_node(&mut self, path: &mut Vec<PathElement<'a>>, node: SpannedValue<'a>, is_untyped: bool) {
        if embeds_secret(node.value.text()) {
            self.add_scalar(node, ScalarRole::from_path(path));
        } else if may_be_nested_secret(node.value, is_untyped) {
            self.add_secret(node);
        } else {
            let is_untyped = is_untyped && !has_kind(node.value);
            for (element, child) in enumerate_children(node) {
                if !matches!(element, PathElement::Field("fieldsV1")) {
                    path.push(element);
                    self.visit_node(path, child, is_untyped);
                    path.pop();
                }
            }
        }
    }

    fn add_secret(&mut self, secret: SpannedValue<'a>) {
        let start = secret.span().unwrap_or_default().start;
        self.tokens = vec![Span { start, end: start }];
        self.add_leading_comments(start as usize);
        self.visit_secret_node(&mut Vec::new(), secret, SecretPolicy::from_secret(secret.value));
        let mut tokens = std::mem::take(&mut self.tokens);
        tokens.retain(|token| token.start >= start);
        tokens.sort_by_key(|token| token.start);
        for (index, token) in tokens.iter().enumerate() {
            self.scan_gap(token.end as usize, tokens.get(index + 1).map(|next| next.start as usize));
        }
    }

    fn visit_secret_node(&mut self, path: &mut Vec<PathElement<'a>>, node: SpannedValue<'a>, policy: SecretPolicy) {
        let Some(spans) = node.spans else { return };
        let is_scalar = !node.value.is_map() && !node.value.is_list();
        let tokens = [Some(spans.key), is_scalar.then_some(spans.value)];
        self.tokens.extend(tokens.into_iter().flatten().filter(|token| !token.is_empty()));
        for (element, child) in enumerate_children(node) {
            path.push(element);
            self.visit_secret_node(path, child, policy);
            path.pop();
        }
        if is_scalar
            && !node.value.is_null()
            && !is_json_patch_syntax(path, node.value.text())
            && policy.is_sensitive(path, node.value.text())
        {
            self.add_scalar(node, ScalarRole::from_path(path));
        }
    }

    fn add_scalar(&mut self, node: SpannedValue<'a>, role: ScalarRole) {
        if !self.add_literal(node, role) {
            self.aliased_values.push((node.value, role));
        }
    }

    /// Returns false if `node` is an alias, which has no text of its own.
    fn add_literal(&mut self, node: SpannedValue<'a>, role: ScalarRole) -> bool {
        let span = node.spans.map(|spans| spans.value).unwrap_or_default();
        let is_literal = !span.is_empty() && !span.of(self.text).starts_with('*');
        if is_literal {
            self.found.push(SensitiveSpan { span, content: SensitiveContent::Scalar(node.value, role) });
        }
        is_literal
    }

    fn add_anchored_values(&mut self, node: SpannedValue<'a>) {
        node.children().for_each(|child| self.add_anchored_values(child));
        if let Ok(index) = self.aliased_values.binary_search_by(|(value, _)| value.compare(node.value)) {
            self.add_literal(node, self.aliased_values[index].1);
        }
    }

    /// Adds the comment whose `#` is at `offset`, and returns the offset of the end of its line.
    fn add_comment(&mut self, offset: usize) -> usize {
        let rest = &self.text[offset + 1..];
        let comment = &rest[..rest.find(['\r', '\n']).unwrap_or(rest.len())];
        let end = offset + 1 + comment.len();
        // Helm writes the template's path above each manifest.
        let is_helm_source = comment.strip_prefix(" Source: ").is_some_and(|path| !path.contains(' '));
        if !is_helm_source && !comment.trim().is_empty() {
            self.found.push(SensitiveSpan { span: Span::new(offset + 1, end), content: SensitiveContent::Comment });
        }
        end
    }

    /// Adds the comment lines directly above the line that contains `offset`.
    fn add_leading_comments(&mut self, offset: usize) {
        let Some(prefix) = self.text.get(..offset) else { return };
        let mut rest = prefix.trim_end_matches([' ', '\t', '-']);
        while let Some(above) = rest.strip_suffix(['\n', '\r']) {
            let line_start = above.rfind(['\n', '\r']).map_or(0, |index| index + 1);
            let content = above[line_start..].trim_start_matches([' ', '\t', '\u{feff}', '-']);
            if content.starts_with('#') {
                self.add_comment(above.len() - content.len());
            } else if !content.is_empty() {
                return;
            }
            rest = &above[..line_start];
        }
    }

    /// Scans the text between two tokens of a Secret: punctuation, comments, or entries that the parser discarded.
    /// The gap after the last token has no `end`, and extends over the comments that follow.
    fn scan_gap(&mut self, mut offset: usize, end: Option<usize>) {
        let bytes = self.text.as_bytes().get(..end.unwrap_or(self.text.len())).unwrap_or_default();
        while let Some(&byte) = bytes.get(offset) {
            offset = match byte {
                b'#' => self.add_comment(offset),
                b' ' | b'\t' | b'\r' | b'\n' | b':' | b',' | b'}' | b']' => offset + 1,
                _ if end.is_none() => return,
                b'-' | b'?' | b'<' | b'{' | b'[' => offset + 1,
                b'&' | b'*' | b'!' => {
                    offset + bytes[offset..].iter().take_while(|byte| !b" \t\r\n,]}".contains(byte)).count()
                }
                _ => return self.add_discarded(Span::new(offset, bytes.len())),
            };
        }
    }

    fn add_discarded(&mut self, span: Span) {
        self.found.push(SensitiveSpan { span, content: SensitiveContent::Discarded });
    }

    /// Adds each run of comment lines that contains a commented-out Secret.
    fn add_commented_secrets(&mut self) {
        if !self.text.contains('#') || !self.text.contains("Secret") {
            return;
        }
        for (is_comment, run) in &syntax::lines(self.text, 0).chunk_by(|line| line.rest.starts_with('#')) {
            let run: Vec<_> = if is_comment { run.collect() } else { continue };
            if embeds_secret(&self.text[run[0].start..run[run.len() - 1].end]) {
                for line in run {
                    self.add_comment(line.start + line.indent);
                }
            }
        }
    }

    /// Adds the Secrets in text that is part of no value: entries replaced by a repeated key, and text after `...`.
    fn add_discarded_secrets(&mut self, parsed: &Parsed<'a>) {
        if !may_contain_secret(self.text) {
            return;
        }
        let mut tokens = Vec::new();
        parsed.documents.iter().for_each(|&document| collect_tokens(document, &mut tokens));
        tokens.sort_by_key(|token| token.start);
        for span in scan_unparsed_text(self.text) {
            let previous_count = tokens.partition_point(|token| token.start < span.end);
            if tokens[..previous_count].last().is_none_or(|token| token.end <= span.start) {
                self.add_discarded(span);
            }
        }
    }
}

fn collect_tokens(node: SpannedValue<'_>, tokens: &mut Vec<Span>) {
    let Some(spans) = node.spans else { return };
    let leaf = spans.children.is_empty().then_some(spans.value);
    tokens.extend([Some(spans.key), leaf].into_iter().flatten().filter(|token| !token.is_empty()));
    node.children().for_each(|child| collect_tokens(child, tokens));
}

/// The operations of a JSON patch are parsed as documents, and only their `value` can be sensitive.
fn is_json_patch_syntax(path: &[PathElement<'_>], text: &str) -> bool {
    match path {
        [PathElement::Field("op")] => matches!(text, "add" | "remove" | "replace" | "move" | "copy" | "test"),
        [PathElement::Field("path" | "from")] => text.starts_with('/'),
        _ => false,
    }
}
