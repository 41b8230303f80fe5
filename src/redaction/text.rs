//! Redaction of whole texts.

use super::detection::may_be_secret;
use super::line_scan::scan_unparsed_text;
use super::placeholders::PlaceholderTable;
use super::spans::{SensitiveContent, SensitiveSpan, find_sensitive_spans};
use crate::error::{Input, Result};
use crate::source::{LineIndex, Range};
use crate::syntax::{self, ParseMode};
use crate::value::{Arena, to_json};
use serde::Serialize;

/// Texts without their Secret values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Concealed {
    /// One for each input text, in its original layout.
    pub texts: Vec<String>,
    /// The number of values and comments that were replaced.
    pub hidden: u32,
}

/// Returns the ranges of `text` that may reveal a Secret, sorted and disjoint. `text` need not be valid YAML or JSON.
pub fn find_secrets(text: &str) -> Vec<Range> {
    let arena = Arena::new();
    let spans = match syntax::live_objects(&arena, text, ParseMode::WithSpans) {
        Ok(parsed) => find_sensitive_spans(text, &parsed, false).iter().map(|found| found.span).collect(),
        Err(_) => scan_unparsed_text(text),
    };
    let lines = LineIndex::new(text);
    spans.into_iter().map(|span| lines.range(span)).collect()
}

/// Replaces each Secret value in `texts` with a numbered placeholder.
///
/// Equal values get equal placeholders across all of `texts`, whether they are in `data`, in `stringData` or in the
/// last-applied annotation, and each keeps its type. A prediction on the result therefore has the same findings.
///
/// # Errors
///
/// Fails if a text cannot be parsed.
pub fn hide_secrets(texts: &[&str]) -> Result<Concealed> {
    let arena = Arena::new();
    let parse =
        |text| syntax::live_objects(&arena, text, ParseMode::WithSpans).map_err(|error| error.with_input(Input::Live));
    let parsed_texts = texts.iter().map(|&text| parse(text)).collect::<Result<Vec<_>>>()?;
    let has_secret = parsed_texts.iter().flat_map(|parsed| &parsed.documents).any(|&document| may_be_secret(document));
    let spans_by_text: Vec<_> =
        texts.iter().zip(&parsed_texts).map(|(text, parsed)| find_sensitive_spans(text, parsed, has_secret)).collect();

    let mut placeholders = PlaceholderTable::new(&arena);
    for found in spans_by_text.iter().flatten() {
        if let SensitiveContent::Scalar(value, role) = found.content {
            placeholders.replace(value, role);
        }
    }
    let redacted = texts.iter().zip(&spans_by_text).map(|(text, spans)| replace_spans(text, spans, &mut placeholders));
    Ok(Concealed { texts: redacted.collect(), hidden: spans_by_text.iter().flatten().count() as u32 })
}

fn replace_spans<'a>(text: &str, spans: &[SensitiveSpan<'a>], placeholders: &mut PlaceholderTable<'a>) -> String {
    let (mut output, mut copied_end) = (String::with_capacity(text.len()), 0);
    for SensitiveSpan { span, content } in spans {
        output.push_str(&text[copied_end..span.start as usize]);
        match *content {
            SensitiveContent::Scalar(value, role) => output.push_str(&to_json(placeholders.replace(value, role))),
            SensitiveContent::Comment => output.push_str(" hidden"),
            SensitiveContent::Discarded => {}
        }
        copied_end = span.end as usize;
    }
    output + &text[copied_end..]
}
