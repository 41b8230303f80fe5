//! Resolves a position or a user's path to a field.

use crate::apiserver::LiveObject;
use crate::diagnostic::{format_names, suggest};
use crate::error::{Error, ErrorCode, Result};
use crate::fieldpath::{FieldSet, PathElement, print_path};
use crate::object_set::ParsedSource;
use crate::schema::{Shape, Type};
use crate::source::Position;
use crate::syntax::SpannedValue;
use crate::typed::item_element;
use crate::value::{Arena, Json, Value, merge_sort, to_json};

/// Returns the index of the sibling on the line of `position`: the last that starts before it, or else the first.
pub fn find_sibling_at(source: &ParsedSource<'_>, siblings: &[SpannedValue<'_>], position: Position) -> Option<usize> {
    let written = siblings.iter().enumerate().filter(|(_, node)| node.span().is_some_and(|span| !span.is_empty()));
    let ranges = written.map(|(index, &node)| (index, source.range(node)));
    let on_line = ranges.filter(|(_, it)| (it.start.line..=it.end.line).contains(&position.line)).collect::<Vec<_>>();
    let before = on_line.iter().filter(|(_, it)| it.start <= position).max_by_key(|(_, it)| it.start);
    before.or_else(|| on_line.iter().min_by_key(|(_, it)| it.start)).map(|found| found.0)
}

/// The path to the innermost field at a position, with items by index.
pub fn find_path_at<'a>(
    source: &ParsedSource<'a>,
    mut node: SpannedValue<'a>,
    position: Position,
) -> Vec<PathElement<'a>> {
    let mut path = Vec::new();
    loop {
        let children = node.children().collect::<Vec<_>>();
        let Some(index) = find_sibling_at(source, &children, position) else { return path };
        let has_key_here =
            matches!(path.last(), Some(PathElement::Field(_))) && source.range(node).start.line == position.line;
        if has_key_here && position < source.range(children[index]).start {
            return path;
        }
        path.push(
            node.value
                .entries()
                .get(index)
                .map_or(PathElement::Index(index as u32), |entry| PathElement::Field(entry.0)),
        );
        node = children[index];
    }
}

/// Names each item of a keyed list in `path` by its key, as managedFields does.
pub fn replace_indexes_with_keys<'a>(
    arena: &'a Arena,
    mut ty: Type<'a>,
    mut value: Value<'a>,
    mut path: Vec<PathElement<'a>>,
) -> Vec<PathElement<'a>> {
    let mut is_granular = true;
    for element in &mut path {
        is_granular &= !ty.shape(value).is_leaf();
        let parts = list_children(arena, ty, value, FieldSet::EMPTY);
        let part = if let PathElement::Index(index) = *element {
            value.items().get(index as usize).and(parts.get(index as usize))
        } else {
            parts.iter().find(|part| part.0 == *element)
        };
        let Some(&(name, child)) = part else { break };
        *element = if is_granular { name } else { *element };
        (ty, value) = (ty.child(name), child);
    }
    path
}

/// Returns the entries or items of `value`, followed by the children in `owned` that it lacks.
fn list_children<'a>(
    arena: &'a Arena,
    ty: Type<'a>,
    value: Value<'a>,
    owned: FieldSet<'a>,
) -> Vec<(PathElement<'a>, Value<'a>)> {
    let mut parts = value.entries().iter().map(|&(key, child)| (PathElement::Field(key), child)).collect::<Vec<_>>();
    for (index, item) in (0..).zip(value.items()) {
        let key = if let Shape::List(list) = ty.shape(value) { item_element(arena, list.identity, item) } else { None };
        parts.push((key.unwrap_or(PathElement::Index(index)), *item));
    }
    let mut present = parts.iter().map(|part| part.0).collect::<Vec<_>>();
    merge_sort(&mut present, |a, b| a.compare(b));
    let absent = owned.nodes().iter().filter(|node| present.binary_search_by(|it| it.compare(&node.element)).is_err());
    parts.extend(absent.map(|node| (node.element, &Json::Null)));
    parts
}

/// Resolves `query`, a path in any accepted syntax, in `live`.
pub fn resolve_path<'a>(arena: &'a Arena, live: &LiveObject<'a>, query: &str) -> Result<Vec<PathElement<'a>>> {
    let path = parse_path(arena, live.kind.root, live.values, FieldSet::EMPTY, query)?;
    Ok(replace_indexes_with_keys(arena, live.kind.root, live.values, path))
}

/// Parses a printed path, a dotted path, JSONPath or a JSON pointer. Keys may contain dots, so `object` decides where
/// an element ends.
pub fn parse_path<'a>(
    arena: &'a Arena,
    root: Type<'a>,
    object: Value<'a>,
    owned: FieldSet<'a>,
    query: &str,
) -> Result<Vec<PathElement<'a>>> {
    let query = query.trim();
    let query = query.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(query).trim_start_matches('$');
    let query = if query.starts_with('/') {
        query.replace("/", ".").replace("~1", "/").replace("~0", "~")
    } else {
        query.to_owned()
    };
    let mut parser = PathParser { arena, path: Vec::new(), failure: (usize::MAX, String::new()) };
    if parser.parse_from(root, object, owned, &query) {
        Ok(parser.path)
    } else {
        Err(Error::new(ErrorCode::Option, parser.failure.1))
    }
}

struct PathParser<'a> {
    arena: &'a Arena,
    path: Vec<PathElement<'a>>,
    /// The length of the unparsed text and the error message of the attempt that parsed most.
    failure: (usize, String),
}

impl<'a> PathParser<'a> {
    fn parse_from(&mut self, ty: Type<'a>, value: Value<'a>, owned: FieldSet<'a>, query: &str) -> bool {
        let query = query.strip_prefix('.').unwrap_or(query);
        if query.is_empty() {
            return true;
        }
        let parts = list_children(self.arena, ty, value, owned);
        let mut matching: Vec<(usize, &str)> = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            matching.extend(strip_element(part.0, query).map(|rest| (index, rest)));
        }
        let (step, rest) = split_first_element(query);
        if matching.is_empty() {
            let by_index = step.parse().ok().filter(|&index: &usize| index < value.items().len());
            let by_selector = (0..parts.len())
                .filter(|&at| by_index.map_or_else(|| matches_selector(step, parts[at]), |index| at == index));
            matching.extend(by_selector.map(|index| (index, rest)));
            matching.dedup_by(|a, b| parts[a.0].0 == parts[b.0].0);
            if matching.len() > 1 {
                let names = matching.iter().map(|&(index, _)| print_path(&[parts[index].0])).collect::<Vec<_>>();
                return self
                    .record_failure(query, &format!("has several items that fit `{step}`: {}", format_names(&names)));
            }
        }
        // Of two keys that fit, such as `app` and `app.version`, the longer sorts later and is tried first.
        for &(index, rest) in matching.iter().rev() {
            let (element, child) = parts[index];
            self.path.push(element);
            if self.parse_from(ty.child(element), child, owned.with_prefix(element), rest) {
                return true;
            }
            self.path.pop();
        }
        let names =
            parts.iter().map(|part| print_path(&[part.0]).trim_start_matches('.').to_owned()).collect::<Vec<_>>();
        let hint = match suggest::find_similar_name(step, &names.iter().map(String::as_str).collect::<Vec<_>>()) {
            Some(name) => format!(": did you mean `{name}`?"),
            None if names.is_empty() => String::new(),
            None => format!(": it has {}", format_names(&names)),
        };
        self.record_failure(query, &format!("has no `{step}`{hint}"))
    }

    fn record_failure(&mut self, remaining: &str, problem: &str) -> bool {
        if remaining.len() < self.failure.0 {
            let parent =
                if self.path.is_empty() { "the object".to_owned() } else { format!("`{}`", print_path(&self.path)) };
            self.failure = (remaining.len(), format!("{parent} {problem}"));
        }
        false
    }
}

/// What is left of `query` after `element`, in one of its exact notations.
fn strip_element<'t>(element: PathElement<'_>, query: &'t str) -> Option<&'t str> {
    let notations = match element {
        PathElement::Field(name) => vec![
            name.to_owned(),
            name.replace(".", "\\."),
            format!("\"{name}\""),
            format!("[\"{name}\"]"),
            format!("['{name}']"),
            format!("[{name}]"),
        ],
        _ => vec![print_path(&[element])],
    };
    let rests = notations.iter().filter_map(|notation| query.strip_prefix(notation.as_str()));
    rests.into_iter().find(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
}

fn split_first_element(query: &str) -> (&str, &str) {
    let bracketed = query.strip_prefix('[').and_then(|inner| inner.split_once(']'));
    bracketed.unwrap_or_else(|| query.split_at(query.find(['.', '[']).unwrap_or(query.len())))
}

/// Whether `name=app`, `?(@.name=="app")` or just `app` describes an item.
fn matches_selector(selector: &str, (element, item): (PathElement<'_>, Value<'_>)) -> bool {
    let key = if let PathElement::Key(key) = element { &Json::Map(key) } else { &Json::Null };
    let matches_text = |value: Value<'_>, query: &str| {
        let query = query.trim_matches([' ', '"', '\'', '=']);
        !value.is_null() && value.as_str().map_or_else(|| to_json(value) == query, |text| text == query)
    };
    let selector = selector.strip_prefix("?(@.").map_or(selector, |test| test.trim_end_matches(')'));
    !matches!(element, PathElement::Field(_))
        && selector.split(',').all(|test| match test.split_once('=') {
            Some((name, query)) if !name.is_empty() => {
                matches_text(item.get(name.trim()).unwrap_or(key.field(name.trim())), query)
            }
            _ => [item, item.field("name")]
                .into_iter()
                .chain(key.entries().iter().map(|entry| entry.1))
                .any(|value| matches_text(value, test)),
        })
}
