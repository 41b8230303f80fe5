//! Takes a text document by document, each as JSON if it is JSON and as YAML if not.

use super::documents::{section_at, skip_preamble};
use super::json::{self, JsonError};
use super::limits::{Limit, MAX_BYTES, check_paths};
use super::lists::ItemType;
use super::state::{ParseMode, ParseWarning, Parsed, Reader};
use super::tree::RepeatedKey;
use super::{block_yaml, errors, yaml};
use crate::error::{Error, ErrorCode, Result};
use crate::source::Span;
use crate::value::Arena;
use std::ops::Range;

/// The objects in some parts of a text.
pub fn objects<'a>(
    arena: &'a Arena,
    text: &'a str,
    parts: &[Range<usize>],
    item_type: ItemType<'a>,
    mode: ParseMode,
) -> Result<Parsed<'a>> {
    let Parsed { documents, warnings } = Reader::new(arena, text, mode).documents(parts)?;
    let mut objects = Vec::new();
    if let Err(non_object) = documents.iter().try_for_each(|&document| item_type.open(arena, document, &mut objects)) {
        let Some(span) = non_object.span() else {
            return self::objects(arena, text, parts, item_type, ParseMode::WithSpans);
        };
        let message = format!("this is {}, not a Kubernetes object", non_object.value.describe());
        let cause = errors::known_cause(text, span.start as usize, span.start as usize);
        return Err(cause.unwrap_or_else(|| Error::new(ErrorCode::NotAnObject, message).at(text, span)));
    }
    // A template that is switched off may leave `{}` behind.
    if objects.iter().any(|object| !object.value.entries().is_empty()) {
        objects.retain(|object| !object.value.entries().is_empty());
    }
    Ok(Parsed { documents: objects, warnings })
}

impl<'a> Reader<'a> {
    /// The documents in some parts of the text, but for the empty ones.
    pub fn documents(mut self, parts: &[Range<usize>]) -> Result<Parsed<'a>> {
        if self.text.len() > MAX_BYTES {
            return Err(Limit::Bytes.into());
        }
        parts.iter().try_for_each(|part| self.read(part))?;
        let Self { text, tree, mut warnings, mut documents, .. } = self;
        documents.retain(|document| !document.value.is_null());
        check_paths(documents.iter().map(|document| document.value), text.len())?;
        warnings.extend(tree.repeated_keys.iter().filter_map(repeated_key));
        warnings.sort_by_key(|a| a.span.start);
        Ok(Parsed { documents, warnings })
    }

    fn read(&mut self, part: &Range<usize>) -> Result<()> {
        let (text, mut offset) = (&self.text[..part.end], part.start);
        while offset < text.len() {
            let start = skip_preamble(text, offset);
            offset = if text[start..].trim_ascii_start().starts_with(['{', '[']) {
                self.read_json(text, start)?
            } else {
                self.read_yaml(text, start)?
            };
            if self.tree.is_full() {
                return Err(Limit::Values.into());
            }
        }
        Ok(())
    }

    fn read_json(&mut self, text: &'a str, start: usize) -> Result<usize> {
        let mark = self.mark();
        match json::parse_next(&mut self.tree, text, start) {
            Ok((document, next)) => {
                self.documents.push(document);
                Ok(next)
            }
            Err(JsonError::Limit(limit)) => {
                let opening = text.len() - text[start..].trim_ascii_start().len();
                Err(Error::from(limit).at(text, Span::new(opening, opening + 1)))
            }
            Err(JsonError::Syntax) => {
                self.rewind(mark);
                self.read_yaml(text, start).map_err(|yaml| errors::choose_json_or_yaml_error(text, start, yaml))
            }
        }
    }

    fn read_yaml(&mut self, text: &'a str, start: usize) -> Result<usize> {
        let section = section_at(text, start);
        if !section.body.is_empty() {
            let mark = self.mark();
            if let Some(document) = block_yaml::read_document(self, section.body.clone()) {
                self.documents.push(document);
            } else {
                self.rewind(mark);
                let documents = yaml::read_documents(self, section.body)?;
                self.documents.extend(documents);
            }
        }
        if let Some(lost) = section.lost.filter(|_| self.tree.with_spans) {
            let message =
                "kubectl silently drops this document, since it follows `...` with no `---` before it.".to_owned();
            self.warnings.push(ParseWarning { span: Span::new(lost.start, lost.end), message });
        }
        Ok(section.next.unwrap_or(text.len()))
    }
}

/// An entry that `<<` brought in has no key of its own, and replacing such an entry is what `<<` is for.
fn repeated_key(&RepeatedKey { name, lost, kept }: &RepeatedKey<'_>) -> Option<ParseWarning> {
    let (span, message) = match (lost.key.is_empty(), kept.key.is_empty()) {
        (true, _) => return None,
        (false, true) => (kept.value, format!("This `<<` silently replaces \"{name}\" above it. Move it to the top.")),
        (false, false) => (kept.key, format!("The key \"{name}\" is repeated: kubectl silently keeps only this one.")),
    };
    Some(ParseWarning { span, message })
}
