//! Matches the path of a rendered field against the outline of its template.

use super::actions::PLACEHOLDER;
use super::outline::{Entry, EntryKind, Outline, matches_pattern};
use super::values::{ValueDefinition, Values};
use crate::render::field::{RenderedField, Selector, Step, format_scalar};
use crate::render::paths;
use crate::render::setter::{Setter, SetterSyntax, Trace};
use crate::render::sources::Sources;
use crate::render::types::RenderTarget;
use crate::source::Span;
use crate::value::Value;
use itertools::Itertools;
use std::cell::OnceCell;
use std::collections::BTreeMap;

const SOURCE_COMMENT: &str = "# Source: ";
/// Bounds the work on templates that include each other recursively.
const MAX_INCLUDES: usize = 256;
/// How many levels of a document or list item are compared to tell it from its siblings.
const SIMILARITY_DEPTH: usize = 2;
const LITERAL_MATCH_SCORE: i32 = 2;
const MISMATCH_SCORE: i32 = -4;

/// The templates of a chart, each parsed on first use.
pub struct Chart<'t, 'a> {
    sources: &'t Sources<'a>,
    target: &'t RenderTarget,
    outlines: BTreeMap<&'a str, OnceCell<Outline<'a>>>,
}

impl<'t, 'a> Chart<'t, 'a> {
    pub fn new(sources: &'t Sources<'a>, target: &'t RenderTarget) -> Self {
        let outlines = sources.list_files(&target.path).into_iter().map(|file| (file, OnceCell::new())).collect();
        Self { sources, target, outlines }
    }

    /// Returns the setters of `field`, or `None` if its template is not among the sources, as in a packaged subchart.
    pub fn trace_field(
        &self,
        rendered: &'a str,
        field: &RenderedField<'a>,
        live_value: Option<&str>,
    ) -> Option<Trace<'a>> {
        let (_, comment) = rendered[..field.object_offset].rsplit_once(SOURCE_COMMENT)?;
        let (_chart_name, template) = comment.lines().next()?.split_once('/')?;
        let file = self.sources.find_file(&self.target.path, template)?;
        let subcharts =
            template.split('/').tuples().map_while(|(directory, name)| (directory == "charts").then_some(name));
        let values = Values::new(self.sources, self.target, subcharts.collect());
        let mut search = Search { chart: self, values, field, include_count: 0, matches: Vec::new() };
        // An object is reported on its `kind`, since its first line may be a conditional or a comment.
        let kind = [Step { selector: Selector::Key("kind"), value: field.object.field("kind") }];
        for document in &self.get_outline(file).documents {
            let path = if field.path.is_empty() { &kind[..] } else { &field.path };
            search.visit_entries(document, path, score_similarity(document, field.object, SIMILARITY_DEPTH));
        }
        let best = search.matches.into_iter().max_set_by_key(|it| it.score);
        Some(match best.into_iter().unique_by(|it| (it.entry.file, it.entry.span.start)).exactly_one() {
            Ok(best) => Trace::Setters(self.list_setters(best, field.value(), live_value.unwrap_or_default())),
            Err(_) => Trace::File(file.to_owned()),
        })
    }

    fn list_setters(&self, found: Match<'_, 'a>, rendered: Value<'a>, live_value: &str) -> Vec<Setter<'a>> {
        let Match { entry, mut definitions, .. } = found;
        // Values that differ from the live value come first, then empty ones, which stand for a default.
        definitions.sort_by_key(|it| match format_scalar(it.node.value()).unwrap_or_default() {
            text if text.is_empty() => 1,
            text => 2 * u8::from(live_value.contains(&*text)),
        });
        let line = entry.span.of(self.sources.get_text(entry.file));
        let is_literal = format_scalar(rendered).is_some_and(|text| !text.is_empty() && text == entry.pattern);
        let literal_start =
            line.rfind(&entry.pattern).filter(|_| is_literal).map(|index| entry.span.start as usize + index);
        let template_line = Setter {
            file: entry.file,
            span: entry.get_full_span(),
            value: literal_start.map(|start| (rendered, include_quotes(line, entry.span, start, entry.pattern.len()))),
            syntax: SetterSyntax::Template,
            description: "Rendered by this template line".to_owned(),
        };
        let to_setter = |it: ValueDefinition<'a>| Setter::from_node(it.node, format!("Set by the value {}", it.name));
        definitions.into_iter().map(to_setter).chain([template_line]).collect()
    }

    fn get_outline(&self, file: &'a str) -> &Outline<'a> {
        self.outlines[file].get_or_init(|| Outline::parse(file, self.sources.get_text(file)))
    }

    fn find_definition(&self, name: &str) -> &[Entry<'a>] {
        let is_helper = |file: &&&str| paths::get_base_name(file).starts_with('_');
        let (helpers, others): (Vec<&&str>, Vec<_>) = self.outlines.keys().partition(is_helper);
        let mut files = helpers.into_iter().chain(others).filter(|file| self.sources.get_text(file).contains(name));
        files.find_map(|file| self.get_outline(file).definitions.get(name)).map_or(&[], Vec::as_slice)
    }
}

/// Returns the span of the `length` bytes at `start`, widened to the quotes around them in `line`.
fn include_quotes(line: &str, line_span: Span, start: usize, length: usize) -> Span {
    let quote_length = usize::from(line[..start - line_span.start as usize].ends_with(['"', '\'']));
    Span::new(start - quote_length, start + length + quote_length)
}

/// A template line that may have produced the field.
struct Match<'c, 'a> {
    entry: &'c Entry<'a>,
    definitions: Vec<ValueDefinition<'a>>,
    score: i32,
}

struct Search<'c, 't, 'a> {
    chart: &'c Chart<'t, 'a>,
    values: Values<'t, 'a>,
    field: &'c RenderedField<'a>,
    include_count: usize,
    matches: Vec<Match<'c, 'a>>,
}

impl<'c, 'a> Search<'c, '_, 'a> {
    fn visit_entries(&mut self, entries: &'c [Entry<'a>], path: &[Step<'a>], score: i32) {
        let Some((step, rest)) = path.split_first() else { return };
        for entry in entries {
            match (&entry.kind, step.selector) {
                (EntryKind::Expansion, _) => self.visit_expansion(entry, path, score),
                (EntryKind::Key(pattern), Selector::Key(key)) if matches_pattern(pattern, key) => {
                    self.visit_entry(entry, step.value, rest, score + i32::from(pattern == key));
                }
                (EntryKind::Item, Selector::Index(_)) => {
                    self.visit_entry(entry, step.value, rest, score + score_similarity(&entry.children, step.value, 1));
                }
                _ => {}
            }
        }
    }

    /// Visits an `entry` that renders as `value`, where `path` leads from `value` to the field.
    fn visit_entry(&mut self, entry: &'c Entry<'a>, value: Value<'a>, path: &[Step<'a>], score: i32) {
        let is_flow = entry.pattern.starts_with(['{', '[']);
        if !path.is_empty() && !is_flow {
            self.visit_entries(&entry.children, path, score);
            return self.visit_expansion(entry, path, score);
        }
        let is_block_scalar = entry.pattern.starts_with(['|', '>']);
        let scalar = format_scalar(value).filter(|_| !is_block_scalar && !entry.pattern.is_empty());
        let pattern_score = match scalar {
            Some(text) if text == entry.pattern => LITERAL_MATCH_SCORE,
            Some(text) if !matches_pattern(&entry.pattern, &text) => MISMATCH_SCORE,
            _ => 0,
        };
        // The value of a key with no text of its own comes from the expansions below it.
        let expansions =
            entry.children.iter().filter(|child| child.kind == EntryKind::Expansion && entry.children.len() == 1);
        let definitions: Vec<_> =
            [entry].into_iter().chain(expansions).flat_map(|it| self.find_definitions(it, &[])).collect();
        self.matches.push(Match {
            entry,
            score: score + pattern_score + i32::from(!definitions.is_empty()),
            definitions,
        });
    }

    /// Follows `path` into the named templates and the values that `entry` prints.
    fn visit_expansion(&mut self, entry: &'c Entry<'a>, path: &[Step<'a>], score: i32) {
        for name in &entry.references.templates {
            self.include_count += 1;
            if self.include_count <= MAX_INCLUDES {
                self.visit_entries(self.chart.find_definition(name), path, score);
            }
        }
        let definitions = self.find_definitions(entry, path);
        if !definitions.is_empty() {
            self.matches.push(Match { entry, definitions, score: score + LITERAL_MATCH_SCORE });
        }
    }

    /// Returns the values that `entry` reads and that are consistent with the rendered field.
    fn find_definitions(&self, entry: &Entry<'a>, path: &[Step<'a>]) -> Vec<ValueDefinition<'a>> {
        let rendered = format_scalar(self.field.value());
        let is_consistent = |definition: &ValueDefinition<'a>| match (&rendered, format_scalar(definition.node.value()))
        {
            (Some(rendered), Some(text)) if !path.is_empty() => *rendered == text,
            (Some(rendered), Some(text)) => rendered.contains(&*text),
            (rendered, text) => rendered.is_none() && text.is_none(),
        };
        let is_named_by_field = |definition: &ValueDefinition<'a>| {
            let is_label =
                |step: &Step<'_>, label: &str| step.key() == Some(label) || step.value.field("name").text() == label;
            let name = self.field.object.at("metadata.name").text();
            definition
                .wildcard_matches
                .iter()
                .all(|label| name.contains(label) || self.field.path.iter().any(|step| is_label(step, label)))
        };
        let find_unique = |value_path: &Vec<&'a str>| {
            let mut definitions = self.values.find_definitions(value_path, path);
            definitions.retain(is_consistent);
            if definitions.len() > 1 {
                definitions.retain(is_named_by_field);
            }
            definitions.into_iter().exactly_one().ok()
        };
        entry.references.values.iter().filter_map(find_unique).collect()
    }
}

/// Scores how well the scalar keys among `entries` agree with the map `value`, down to `depth` levels.
fn score_similarity(entries: &[Entry<'_>], value: Value<'_>, depth: usize) -> i32 {
    let score_entry = |entry: &Entry<'_>, child: Value<'_>| match format_scalar(child) {
        None if depth > 1 => score_similarity(&entry.children, child, depth - 1),
        None => 0,
        Some(text) if text == entry.pattern => LITERAL_MATCH_SCORE,
        Some(text) if matches_pattern(&entry.pattern, &text) => i32::from(entry.pattern.len() > PLACEHOLDER.len_utf8()),
        Some(_) => MISMATCH_SCORE,
    };
    let scores = entries.iter().filter_map(|entry| match &entry.kind {
        EntryKind::Key(key) => Some((key, score_entry(entry, value.get(key)?))),
        _ => None,
    });
    // The branches of a conditional repeat a key, and the best of them counts.
    scores.into_grouping_map().max().into_values().sum()
}
