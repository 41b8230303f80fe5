//! YAML text to values, through granit-parser.

use super::errors::{self, syntax_error};
use super::limits::{BYTES_PER_VALUE, Limit, MAX_DEPTH};
use super::scalar;
use super::spans;
use super::state::{ParseWarning, Reader};
use super::tree::{SpannedValue, Spans};
use super::yaml11;
use crate::error::{Error, ErrorCode, Result};
use crate::source::Span;
use crate::value::{Json, Value};
use granit_parser::{Event, Parser, ScalarStyle, StrInput, StructureStyle, Tag};
use std::borrow::Cow;
use std::ops::Range;

/// Reads the documents in `body`. The caller has split the text at its markers, so more than one is rare.
pub fn read_documents<'a>(reader: &mut Reader<'a>, body: Range<usize>) -> Result<Vec<SpannedValue<'a>>> {
    let (arena, base, mark) = (reader.tree.arena, body.start, reader.mark());
    let source = &reader.text[body];
    Loader::new(reader, source, base, yaml11::has_separators(source)).read_documents().or_else(|error| {
        let rewritten = (error.code == ErrorCode::Syntax).then(|| rewrite_yaml11(source, &mut reader.rewrite_budget));
        let Some(rewritten) = rewritten.flatten() else { return Err(error) };
        reader.rewind(mark);
        Loader::new(reader, arena.alloc_str(&rewritten), base, true).read_documents()
    })
}

/// Reads `range` as one value inside `depth` collections. `None` if it is invalid or more than one value.
pub fn read_node<'a>(reader: &mut Reader<'a>, range: Range<usize>, depth: usize) -> Option<(Value<'a>, Spans<'a>)> {
    let (base, source) = (range.start, &reader.text[range]);
    let mut loader = Loader { depth, ..Loader::new(reader, source, base, false) };
    // The stream start and the document start come first.
    let event = (0..3).map(|_| loader.next_event().ok()).last()??;
    let Node { value, spans } = loader.read_value(event).ok()?;
    let is_at_end = matches!(loader.next_event().ok()?, Event::DocumentEnd { .. })
        && matches!(loader.next_event().ok()?, Event::StreamEnd { .. });
    (is_at_end && loader.anchors.is_empty()).then_some((value, spans))
}

fn create_parser(source: &str) -> Parser<'_, StrInput<'_>> {
    // One level over ours, so that every kind of nesting gives the same error.
    let options = granit_parser::options! { flow_nesting_limit: MAX_DEPTH + 1, block_nesting_limit: MAX_DEPTH + 1 };
    Parser::new_from_str_with_options(source, options)
}

/// Rewrites YAML 1.1 syntax as YAML 1.2. Each rewrite parses the document again, and is charged to `budget` bytes.
fn rewrite_yaml11(source: &str, budget: &mut usize) -> Option<String> {
    let mut latest = None;
    loop {
        let text = latest.as_deref().unwrap_or(source);
        let Some(left) = budget.checked_sub(text.len()) else { return latest };
        *budget = left;
        let Some(next) =
            create_parser(text).find_map(|event| event.err()).and_then(|error| yaml11::rewrite_syntax(text, &error))
        else {
            return latest;
        };
        latest = Some(next);
    }
}

#[derive(Clone, Copy, Default)]
struct Node<'a> {
    value: Value<'a>,
    spans: Spans<'a>,
}

struct Loader<'r, 'a> {
    reader: &'r mut Reader<'a>,
    parser: Parser<'a, StrInput<'a>>,
    /// Where the parser's input starts in the text.
    base: usize,
    /// Whether scalars pass through [`yaml11::restore`].
    restores: bool,
    /// The span of the latest event.
    span: Span,
    /// The end of the latest token.
    read_to: usize,
    depth: usize,
    /// By the parser's id; `None` while the anchored value is still being read.
    anchors: Vec<Option<Value<'a>>>,
}

impl<'r, 'a> Loader<'r, 'a> {
    fn new(reader: &'r mut Reader<'a>, source: &'a str, base: usize, restores: bool) -> Self {
        let (parser, span) = (create_parser(source), Span::new(base, base));
        Self { reader, parser, base, restores, span, read_to: base, depth: 0, anchors: Vec::new() }
    }

    fn read_documents(&mut self) -> Result<Vec<SpannedValue<'a>>> {
        let mut documents = Vec::new();
        loop {
            match self.next_event()? {
                Event::StreamEnd { .. } => return Ok(documents),
                Event::DocumentStart { version: Some(version), .. } if version.minor != 1 => {
                    return Err(
                        self.create_error("Kubernetes reads only YAML 1.1: remove the %YAML directive", self.span)
                    );
                }
                Event::DocumentStart { explicit: false, .. } if !documents.is_empty() => {
                    return Err(self.create_error(errors::OUTSIDE_DOCUMENT, self.span));
                }
                Event::DocumentStart { .. } => {
                    let event = self.next_event()?;
                    let Node { value, spans } = self.read_value(event)?;
                    documents.push(self.reader.tree.document(value, spans));
                }
                _ => {}
            }
        }
    }

    fn next_event(&mut self) -> Result<Event<'a>> {
        let (event, span) = match self.parser.next_event() {
            Some(Ok(next)) => next,
            Some(Err(error)) => return Err(errors::yaml_error(self.reader.text, self.base, self.span, &error)),
            None => return Ok(Event::stream_end()),
        };
        let Range { start, end } = match &event {
            Event::Scalar { style, value, .. } if style.block_syntax().is_some() => {
                spans::block_scalar(self.reader.text.get(self.base..).unwrap_or_default(), &span, style, value)
            }
            _ => span.byte_range().unwrap_or_default(),
        };
        self.span = Span::new(self.base + start, self.base + end);
        Ok(event)
    }

    fn create_error(&self, message: &str, span: Span) -> Error {
        syntax_error(self.reader.text, span.start as usize, span, message)
    }

    fn create_limit_error(&self, limit: Limit) -> Error {
        Error::from(limit).at(self.reader.text, self.span)
    }

    /// Reads a node that is no key.
    #[inline]
    fn read_value(&mut self, event: Event<'a>) -> Result<Node<'a>> {
        let mut node = self.read_node(event)?;
        if let Json::Float(number) = *node.value {
            if !number.is_finite() {
                let message = "JSON, and so Kubernetes, has no infinity or NaN: put the value in quotes";
                return Err(self.create_error(message, node.spans.value));
            }
            node.value = self.reader.tree.arena.alloc(scalar::through_json(number));
        }
        Ok(node)
    }

    fn read_node(&mut self, event: Event<'a>) -> Result<Node<'a>> {
        let (node, anchor) = match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                (self.read_scalar(value, &style, tag.as_deref(), anchor_id != 0)?, anchor_id)
            }
            Event::MappingStart { anchor_id, .. } => (self.read_map()?, anchor_id),
            Event::SequenceStart { anchor_id, style, .. } => {
                (self.read_list(style == StructureStyle::Block)?, anchor_id)
            }
            Event::Alias { anchor_id, .. } => (self.read_alias(anchor_id)?, 0),
            _ => return Err(self.create_error("a value is missing", self.span)),
        };
        if anchor != 0 {
            self.anchors.resize(self.anchors.len().max(anchor + 1), None);
            self.anchors[anchor] = Some(node.value);
        }
        Ok(node)
    }

    fn read_scalar(
        &mut self,
        text: Cow<'a, str>,
        style: &ScalarStyle,
        tag: Option<&Tag>,
        anchored: bool,
    ) -> Result<Node<'a>> {
        let arena = self.reader.tree.arena;
        let text = match text {
            _ if self.restores && !style.is_omitted() => {
                arena.alloc_str(&yaml11::restore(&text, self.span.of(self.reader.text), style))
            }
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => arena.alloc_str(&text),
        };
        let span = match style.is_omitted() {
            true if anchored || tag.is_some() => spans::properties(self.reader.text, self.read_to),
            true => Span::new(self.read_to, self.read_to),
            false => self.span,
        };
        self.read_to = span.end as usize;
        let value = match tag {
            None if style.is_plain() => scalar::resolve(text),
            Some(tag) if tag.handle() == "tag:yaml.org,2002:" => scalar::resolve_tagged(arena, tag.suffix(), text)
                .ok_or_else(|| self.create_error("the value does not match its tag", span))?,
            _ => Json::Str(text),
        };
        Ok(Node { value: arena.alloc(value), spans: Spans { value: span, ..Spans::default() } })
    }

    fn open(&mut self) -> Result<usize> {
        self.depth += 1;
        if self.depth > MAX_DEPTH { Err(self.create_limit_error(Limit::Depth)) } else { Ok(self.reader.tree.open()) }
    }

    #[inline]
    fn push(&mut self, key: &'a str, value: Value<'a>, spans: Spans<'a>) -> Result<()> {
        let tree = &mut self.reader.tree;
        tree.push_spanned(key, value, spans);
        if tree.is_full() { Err(self.create_limit_error(Limit::Values)) } else { Ok(()) }
    }

    fn close(&mut self, start: u32, bracketed: bool, (value, children): (Value<'a>, &'a [Spans<'a>])) -> Node<'a> {
        self.depth -= 1;
        if bracketed {
            self.read_to = self.span.start as usize + 1;
        }
        Node { value, spans: Spans { value: Span::new(start as usize, self.read_to), children, ..Spans::default() } }
    }

    fn read_list(&mut self, block: bool) -> Result<Node<'a>> {
        let (mark, mut start) = (self.open()?, (!block).then_some(self.span.start));
        self.read_to = self.read_to.max(start.unwrap_or_default() as usize);
        loop {
            let event = self.next_event()?;
            if matches!(event, Event::SequenceEnd { .. }) {
                let list = self.reader.tree.close_list(mark);
                return Ok(self.close(start.unwrap_or_default(), !block, list));
            }
            if block && self.reader.tree.with_spans {
                self.read_to = spans::skip_dash(self.reader.text, self.read_to);
                start = start.or(Some(self.read_to.saturating_sub(1) as u32));
            }
            let item = self.read_value(event)?;
            self.push("", item.value, item.spans)?;
        }
    }

    fn read_map(&mut self) -> Result<Node<'a>> {
        let (mark, start) = (self.open()?, self.span.start);
        let bracketed = self.span.of(self.reader.text).starts_with('{');
        // After the map's own tag and anchor, which an empty first key would take for its own.
        self.read_to = self.read_to.max(start as usize);
        loop {
            let event = self.next_event()?;
            let merges = match &event {
                Event::MappingEnd { .. } => {
                    let map = self.reader.tree.close_map(mark);
                    return Ok(self.close(start, bracketed, map));
                }
                Event::Scalar { value, style, tag, .. } if value == "<<" => {
                    tag.as_ref().map_or(style.is_plain(), |tag| tag.suffix() == "merge")
                }
                _ => false,
            };
            let (name, key) = self.read_key(event)?;
            self.read_to = spans::skip_colon(self.reader.text, self.read_to);
            let event = self.next_event()?;
            let entry = self.read_value(event)?;
            if merges {
                self.merge_entries(entry)?
            } else {
                self.push(name, entry.value, Spans { key, ..entry.spans })?
            }
        }
    }

    #[inline]
    fn read_key(&mut self, event: Event<'a>) -> Result<(&'a str, Span)> {
        let Node { value, spans: Spans { value: span, .. } } = self.read_node(event)?;
        if let Json::Str(name) = value {
            let pasted = name.starts_with('\u{a0}') && span.of(self.reader.text).starts_with('\u{a0}');
            return if pasted { Err(self.create_error(errors::NO_BREAK_SPACE, span)) } else { Ok((name, span)) };
        }
        let source_text = span.of(self.reader.text);
        let Some(name) = scalar::key_name(self.reader.tree.arena, value, source_text) else {
            return Err(self.create_error(&format!("{} such as this cannot be a key", value.describe()), span));
        };
        if self.reader.tree.with_spans && name != source_text && !source_text.starts_with('*') {
            let message = format!("Kubernetes reads the key {source_text} as \"{name}\". Put it in quotes to keep it.");
            self.reader.warnings.push(ParseWarning { span, message });
        }
        Ok((name, span))
    }

    /// Merged entries take effect at the position of `<<`, so they replace the keys above it. Of several maps, the first wins.
    fn merge_entries(&mut self, source: Node<'a>) -> Result<()> {
        let source = SpannedValue { value: source.value, spans: Some(self.reader.tree.arena.alloc(source.spans)) };
        let maps = if source.value.is_list() { source.children().collect() } else { vec![source] };
        for map in maps.into_iter().rev() {
            if !map.value.is_map() {
                return Err(self.create_error("`<<` takes a map or a list of maps", source.span().unwrap_or_default()));
            }
            for (&(name, _), entry) in map.value.entries().iter().zip(map.children()) {
                self.push(name, entry.value, entry.spans.copied().unwrap_or_default())?;
            }
        }
        Ok(())
    }

    fn read_alias(&mut self, anchor: usize) -> Result<Node<'a>> {
        let Some(&Some(value)) = self.anchors.get(anchor) else {
            return Err(self.create_error("the alias is inside the value that it refers to", self.span));
        };
        self.read_to = self.span.end as usize;
        Ok(Node { value, spans: self.charge_alias(value, self.depth).map_err(|limit| self.create_limit_error(limit))? })
    }

    /// An alias shares its value, but every later walk pays for each copy, so each is charged here.
    fn charge_alias(&mut self, value: Value<'a>, depth: usize) -> Result<Spans<'a>, Limit> {
        let keys: usize = value.entries().iter().map(|entry| entry.0.len()).sum();
        let cost = BYTES_PER_VALUE + value.text().len() + keys;
        self.reader.alias_budget = self.reader.alias_budget.checked_sub(cost).ok_or(Limit::Aliases)?;
        if depth >= MAX_DEPTH && (value.is_map() || value.is_list()) {
            return Err(Limit::Depth);
        }
        let mut children = Vec::new();
        for child in SpannedValue::from(value).children() {
            let spans = self.charge_alias(child.value, depth + 1)?;
            children.extend(self.reader.tree.with_spans.then_some(spans));
        }
        Ok(Spans { value: self.span, children: self.reader.tree.arena.alloc_slice_copy(&children), ..Spans::default() })
    }
}
