//! Lists the objects and the documents of files.

use super::classify::{DocumentType, classify_document};
use super::key::{ObjectRef, disambiguate_labels};
use super::source_file::{Document, SourceFile};
use crate::error::{Input, Result};
use crate::input::create_arena;
use crate::schema::Schemas;
use crate::source::{Range, Span};
use crate::syntax::{self, ParseMode, SpannedValue, Spans};
use crate::value::to_json;
use serde::Serialize;

/// One object of an input that may hold many.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListedObject {
    /// Its identity.
    pub object: ObjectRef,
    /// What the document is.
    #[serde(rename = "type")]
    pub document_type: DocumentType,
    /// Whether it has `metadata.managedFields`.
    pub has_managed_fields: bool,
    /// The name of its file, if that has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// Its range in the whole file.
    pub range: Range,
    /// The object alone, in its original layout if that is valid alone. Secret values are not redacted.
    pub text: String,
}

/// Returns the objects of `files`, each with a text of its own. Fails if a file cannot be parsed.
pub fn list_objects(files: &[SourceFile]) -> Result<Vec<ListedObject>> {
    let (mut objects, schemas) = (Vec::new(), Schemas::default());
    for file in files {
        let arena = &create_arena(file.text().len());
        objects.extend(file.parse_objects(arena, Input::Live)?.documents().map(|document| ListedObject {
            object: ObjectRef::from_object(document.node.value),
            document_type: classify_document(arena, schemas.catalog(), document),
            has_managed_fields: !document.node.value.at("metadata.managedFields").is_null(),
            file: document.file_name(),
            range: document.to_range(document.node.span().unwrap_or_default()),
            text: to_standalone_text(document),
        }));
    }
    disambiguate_labels(objects.iter_mut().map(|listed| &mut listed.object));
    Ok(objects)
}

/// Splits `text` after each `---` line, without parsing it. The results, concatenated, are `text`.
pub fn split_documents(text: &str) -> Vec<&str> {
    syntax::split_sections(text).map(|section| &text[section]).collect()
}

/// Returns every document of `text` as YAML, in kubectl's layout.
pub fn to_yaml(text: &str) -> Result<String> {
    let arena = create_arena(text.len());
    let documents = syntax::documents(&arena, text, ParseMode::ValuesOnly)?.documents;
    Ok(documents.iter().map(|document| syntax::to_yaml(document.value)).collect::<Vec<_>>().join("---\n"))
}

/// Returns a text that holds only `document`.
pub fn to_standalone_text(document: Document<'_>) -> String {
    let (source, value) = (document.source_text(), document.node.value);
    match document.node.span() {
        Some(span) if !depends_on_enclosing_document(document) => {
            remove_indentation(span.of(source), get_indentation(document, span))
        }
        // An item of the API server's own response stays compact JSON.
        Some(span) if span.of(source).starts_with("{\"") && !span.of(source).contains('\n') => to_json(value) + "\n",
        _ => syntax::to_yaml(value),
    }
}

/// Returns the column, from 0, at which `span` starts if it is in block style.
pub fn get_indentation(document: Document<'_>, span: Span) -> usize {
    let text = document.source_text();
    if span.of(text).starts_with('{') {
        return 0;
    }
    let line = text[..span.start as usize].rsplit(['\n', '\r']).next().unwrap_or_default();
    line.trim_start_matches('\u{feff}').len()
}

/// Returns true if the text of `document` has an alias, or if its List supplies its kind.
pub fn depends_on_enclosing_document(document: Document<'_>) -> bool {
    fn has_alias(text: &str, spans: &Spans<'_>) -> bool {
        let is_alias = |span: Span| !span.is_empty() && text.as_bytes().get(span.start as usize) == Some(&b'*');
        is_alias(spans.key) || is_alias(spans.value) || spans.children.iter().any(|child| has_alias(text, child))
    }
    document.node.get("kind").and_then(SpannedValue::span).is_some_and(Span::is_empty)
        || document.node.spans.is_some_and(|spans| has_alias(document.source_text(), spans))
}

/// Removes up to `indentation` spaces from each line of `text`, or in flow style as many as its last line has.
fn remove_indentation(text: &str, indentation: usize) -> String {
    let count_spaces = |line: &str| line.bytes().take_while(|&byte| byte == b' ').count();
    let indentation = if text.starts_with('{') { text.lines().last().map_or(0, count_spaces) } else { indentation };
    let mut output = String::with_capacity(text.len() + 1);
    output.extend(text.split_inclusive('\n').map(|line| &line[count_spaces(line).min(indentation)..]));
    // This adds a line break to a block scalar that ends the input without one. No dump is written that way.
    output.push('\n');
    output
}
