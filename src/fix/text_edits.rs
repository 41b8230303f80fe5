//! Converts an edited value into text edits that preserve all other lines, comments and quotes.
//!
//! Only common layouts are supported. The edited text is parsed again, and the edits are discarded if it differs.

use crate::error::Result;
use crate::source::Span;
use crate::syntax::{self, ParseMode, SpannedValue, lines, to_yaml};
use crate::value::{Arena, Json, Value, to_json};
use crate::value::{compare_strings, strings_equal};

const LINE_BREAKS: [char; 2] = ['\r', '\n'];

pub type SpanEdit = (Span, String);

/// Returns the edits, in the order of `text`, after which `document` parses as `new`, or `None` if there are none.
/// `moved` are the nodes that `new` has at another path; their text moves with them.
pub fn compute_text_edits<'a>(
    arena: &'a Arena,
    text: &'a str,
    document: SpannedValue<'a>,
    new: Value<'a>,
    moved: &[SpannedValue<'a>],
) -> Option<Vec<SpanEdit>> {
    let span = document.spans?.value;
    let first_line = lines(span.of(text), 0).next()?.rest;
    let newline = ["\r\n", "\r"].into_iter().find(|end| first_line.ends_with(end)).unwrap_or("\n");
    let mut editor = TextEditor { arena, text, newline, moved, edits: Vec::new() };
    editor.edit_node(document, new, false)?;
    let mut edits = std::mem::take(&mut editor.edits);
    edits.sort_by_key(|a| (a.0.start, a.0.end));
    let read = editor.parse_edited_object(span, &edits)?.ok()?;
    // The items of a typed List get these from the List.
    let strip_type = |object: Value<'a>| object.without(arena, "apiVersion").without(arena, "kind");
    (read == new || strip_type(read) == strip_type(new)).then_some(edits)
}

struct TextEditor<'e, 'a> {
    arena: &'a Arena,
    text: &'a str,
    newline: &'static str,
    moved: &'e [SpannedValue<'a>],
    edits: Vec<SpanEdit>,
}

/// An entry or an item, from its key or dash to the end of its value.
#[derive(Clone, Copy)]
struct ChildSpan {
    start: usize,
    end: usize,
    is_kept: bool,
}

impl<'a> TextEditor<'_, 'a> {
    fn edit_node(&mut self, old: SpannedValue<'a>, new: Value<'a>, in_flow: bool) -> Option<()> {
        if old.value == new {
            return Some(());
        }
        let spans = old.spans?;
        let opening = spans.value.of(self.text).bytes().next();
        if opening == Some(b'*') {
            return None;
        }
        let is_flow = in_flow || matches!(opening, Some(b'[' | b'{'));
        let (mut targets, mut added) = (Vec::new(), Vec::new());
        if old.value.is_map() && new.is_map() {
            // Both are sorted by key.
            let mut rest = new.entries().iter().peekable();
            for &(key, _) in old.value.entries() {
                let mut found = None;
                while let Some(entry) = rest.next_if(|entry| found.is_none() && compare_strings(entry.0, key).is_le()) {
                    if strings_equal(entry.0, key) {
                        found = Some(entry.1)
                    } else {
                        added.push((Some(entry.0), entry.1))
                    }
                }
                targets.push(found);
            }
            added.extend(rest.map(|entry| (Some(entry.0), entry.1)));
        } else if old.value.is_list() && new.is_list() {
            targets = align_items(old.value.items(), new.items());
            added.extend(new.items().iter().skip(targets.len()).map(|&item| (None, item)));
        }
        // An added key with the value of a removed key is a rename.
        added.retain(|&(key, value)| {
            let renames = |&index: &usize| {
                targets[index].is_none() && old.child(index).is_some_and(|it| it.value.shallow_eq(value))
            };
            let (Some(key), Some(index)) = (key.filter(|_| !self.moved.is_empty()), (0..targets.len()).find(renames))
            else {
                return true;
            };
            let key_span = spans.children.get(index).map(|child| child.key).unwrap_or_default();
            self.edits.push((key_span, self.format_scalar((key_span, true), &Json::Str(key), is_flow)));
            targets[index] = Some(value);
            false
        });
        if targets.iter().all(Option::is_none) {
            return self.replace_node(old, new, in_flow, is_flow);
        }

        let mut children = Vec::with_capacity(targets.len());
        for (index, target) in targets.iter().enumerate() {
            let child = old.child(index)?;
            let (whole, is_kept) = (child.span()?, target.is_some());
            let mut start = whole.start as usize;
            if old.value.is_list() && !is_flow {
                start = self.text.get(..start)?.rfind('-')?;
            }
            children.extend((!whole.is_empty() || old.value.is_list()).then_some(ChildSpan {
                start,
                end: whole.end as usize,
                is_kept,
            }));
            if let Some(target) = *target {
                self.edit_node(child, target, is_flow)?;
            }
        }
        if !added.is_empty() || children.iter().any(|child| !child.is_kept) {
            children.sort_by_key(|a| a.start);
            if is_flow {
                self.edit_flow_children(&children, &added)?
            } else {
                self.edit_block_children(&children, &added)?
            }
        }
        Some(())
    }

    fn replace_node(&mut self, old: SpannedValue<'a>, new: Value<'a>, in_flow: bool, is_flow: bool) -> Option<()> {
        let spans = old.spans?;
        let is_block = new.entries().len() + new.items().len() > 0 && !is_flow;
        let is_lines =
            new.text().contains('\n') && !in_flow && self.get_rest_of_line(spans.value.end as usize)?.trim().is_empty();
        let starts_below = spans.value.is_empty()
            || self.text.get(spans.whole().start as usize..spans.value.start as usize)?.contains(LINE_BREAKS);
        if in_flow || !(is_block || is_lines || starts_below) {
            self.edits
                .push((spans.value, self.format_scalar((spans.value, old.value.as_str().is_some()), new, in_flow)));
            return Some(());
        }
        let (whole, mut yaml) = (spans.whole(), to_yaml(new));
        if !spans.key.is_empty() {
            yaml = [spans.key.of(self.text), to_yaml(Json::map(self.arena, &[("k", new)])).get(1..)?].concat();
        }
        self.edits.push((whole, self.reindent(&yaml, 0, self.get_column(whole.start as usize)?)));
        Some(())
    }

    /// Formats `new` on one line, in the quoting style of the value at `old`.
    fn format_scalar(&self, (old, was_text): (Span, bool), new: Value<'a>, in_flow: bool) -> String {
        let (opening, json) = (old.of(self.text).bytes().next(), to_json(new));
        if opening == Some(b'"') {
            return json;
        }
        let yaml = if new.is_map() || new.is_list() { String::new() } else { to_yaml(new) };
        let yaml = yaml.trim_end();
        match (opening, new) {
            (Some(b'\''), Json::Str(text)) if !json.contains(['\\', '\'']) => ["'", text, "'"].concat(),
            (_, &Json::Str(text)) if was_text && text == yaml && !text.contains([',', '[', ']', '{', '}', '?']) => {
                text.to_owned()
            }
            _ if in_flow || yaml.is_empty() || yaml.contains('\n') => json,
            _ => yaml.to_owned(),
        }
    }

    fn edit_block_children(&mut self, children: &[ChildSpan], added: &[(Option<&'a str>, Value<'a>)]) -> Option<()> {
        let (first, last) = (children.first()?, children.last()?);
        let column = self.get_column(first.start)?;
        let mut rest = children;
        // The first entry of an item shares its line with the dash, so the first kept entry moves up.
        if !first.is_kept && !self.text.get(first.start - column..first.start)?.trim().is_empty() {
            let kept = children.iter().position(|child| child.is_kept)?;
            let has_comment = self
                .text
                .get(
                    children[kept - 1].end + self.get_rest_of_line(children[kept - 1].end)?.len()..children[kept].start,
                )?
                .contains('#');
            let end = if has_comment { first.end } else { children[kept].start };
            self.edits.push((Span::new(first.start, end), String::new()));
            rest = &children[if has_comment { 1 } else { kept }..];
        }
        for child in rest.iter().filter(|child| !child.is_kept) {
            let lines = Span::new(child.start - self.get_column(child.start)?, self.find_next_line(child.end)?);
            self.edits.push((lines, String::new()));
        }
        let end = self.find_next_line(last.end)?;
        for &(key, value) in added {
            let yaml = to_yaml(
                key.map_or_else(|| Json::list(self.arena, &[value]), |key| Json::map(self.arena, &[(key, value)])),
            );
            let lines =
                match self.moved.iter().find(|child| child.value.shallow_eq(value)).and_then(|child| child.spans) {
                    Some(spans) if key == Some(spans.key.of(self.text)) => {
                        let (start, end) = (spans.key.start as usize, spans.value.end as usize);
                        let lines = self.text.get(start..end + self.get_rest_of_line(end)?.len())?;
                        self.reindent(lines, self.get_column(start)?, column)
                    }
                    _ => self.reindent(&yaml, 0, column),
                };
            let (before, after) = if self.text.get(..end)?.ends_with(LINE_BREAKS) || !last.is_kept {
                ("", self.newline)
            } else {
                (self.newline, "")
            };
            self.edits.push((Span::new(end, end), [before, &" ".repeat(column), &lines, after].concat()));
        }
        Some(())
    }

    fn edit_flow_children(&mut self, children: &[ChildSpan], added: &[(Option<&'a str>, Value<'a>)]) -> Option<()> {
        let last_kept = children.iter().rposition(|child| child.is_kept)?;
        let (kept, last) = (children[last_kept], children.last()?);
        for pair in children[..=last_kept].windows(2).filter(|pair| !pair[0].is_kept) {
            let gap = self.text.get(pair[0].end..pair[1].start)?;
            let end = if gap.contains('#') { pair[0].end + gap.find(',')? + 1 } else { pair[1].start };
            self.edits.push((Span::new(pair[0].start, end), String::new()));
        }
        let before = self.text.get(..kept.start)?;
        let space = &before[before.trim_end().len()..];
        let mut text = String::new();
        for &(key, value) in added {
            let key = key.map(|key| to_json(&Json::Str(key)) + ": ").unwrap_or_default();
            text.extend([",", if space.is_empty() { " " } else { space }, &key, &to_json(value)]);
        }
        match children.get(last_kept + 1) {
            // Only YAML has comments, and it allows the comma that is left.
            Some(next) if self.text.get(kept.end..next.start)?.contains('#') => {
                self.edits
                    .extend([(Span::new(kept.end, kept.end), text), (Span::new(next.start, last.end), String::new())]);
            }
            _ => self.edits.push((Span::new(kept.end, last.end), text)),
        }
        self.edits.pop_if(|edit| edit.0.is_empty() && edit.1.is_empty());
        Some(())
    }

    /// Moves all lines of `text` but the first from column `from` to column `to`.
    fn reindent(&self, text: &str, from: usize, to: usize) -> String {
        let mut out = String::new();
        for (index, line) in lines(text, 0).enumerate() {
            let line = text[line.start..line.end].trim_end_matches(LINE_BREAKS);
            let line = if index == 0 {
                line
            } else {
                line.get(from.min(line.len() - line.trim_start().len())..).unwrap_or(line)
            };
            let padding = if index == 0 || line.is_empty() { 0 } else { to };
            out.extend([if index == 0 { "" } else { self.newline }, &" ".repeat(padding), line]);
        }
        out
    }

    fn get_column(&self, offset: usize) -> Option<usize> {
        Some(self.text.get(..offset)?.rsplit(LINE_BREAKS).next()?.trim_start_matches('\u{feff}').len())
    }

    fn get_rest_of_line(&self, offset: usize) -> Option<&'a str> {
        Some(self.text.get(offset..)?.split(LINE_BREAKS).next().unwrap_or_default())
    }

    fn find_next_line(&self, offset: usize) -> Option<usize> {
        self.text.get(offset..).map(|_| lines(self.text, offset).next().map_or(offset, |line| line.end))
    }

    /// Parses only the edited object, which keeps the cost linear in a file of many objects.
    fn parse_edited_object(&self, span: Span, edits: &[SpanEdit]) -> Option<Result<Value<'a>>> {
        let (mut copied_end, mut end) = (span.start as usize, span.end as usize);
        let mut edited = String::with_capacity(end - copied_end + 64);
        if !span.of(self.text).starts_with(['{', '[']) {
            let column = self.get_column(copied_end)?;
            // Another item of the List may have an alias to what is edited.
            if column > 0 && span.of(self.text).contains(": &") {
                return None;
            }
            let first_edit = edits.first().map_or(copied_end, |edit| edit.0.start as usize);
            if first_edit < copied_end {
                copied_end = first_edit
            } else {
                edited.push_str(&" ".repeat(column))
            }
            end = self.find_next_line(end)?;
            end += self.text[end..].len() - self.text[end..].trim_start_matches(LINE_BREAKS).len();
        }
        for (span, text) in edits {
            edited.extend([self.text.get(copied_end..span.start as usize)?, text]);
            copied_end = span.end as usize;
        }
        edited.push_str(self.text.get(copied_end..end)?);
        Some(syntax::documents(self.arena, self.arena.alloc_str(&edited), ParseMode::ValuesOnly).map(|read| {
            match read.documents[..] {
                [only] => only.value,
                _ => &Json::Null,
            }
        }))
    }
}

/// Returns the new value of each item of `old`. If `new` is shorter, the items without a match count as removed.
fn align_items<'a>(old: &[Value<'a>], new: &[Value<'a>]) -> Vec<Option<Value<'a>>> {
    let mut rest = new;
    let target = |(index, item): (usize, &Value<'a>)| {
        let (next, later) = rest.split_first()?;
        let is_same = next == item || item.get("name").is_some_and(|name| Some(name) == next.get("name"));
        (is_same || old.len() - index <= rest.len()).then(|| {
            rest = later;
            *next
        })
    };
    old.iter().enumerate().map(target).collect()
}
