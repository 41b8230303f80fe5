//! Selectors for the fields whose drift Argo CD or Flux is configured to ignore.

use crate::value::{Arena, Json, Value};

enum Step {
    /// A key of a map, or an index of a list.
    Key(String),
    EachItem,
    /// The items whose string field `key` equals `value`.
    ItemsWhere {
        key: String,
        value: String,
    },
}

/// A JSON pointer, or a jq path expression.
pub struct FieldSelector(Vec<Step>);

impl FieldSelector {
    pub fn from_json_pointer(pointer: &str) -> Self {
        Self(pointer.split('/').skip(1).map(|key| Step::Key(key.replace("~1", "/").replace("~0", "~"))).collect())
    }

    /// Parses a pipeline of paths such as `.a."b"[0]["c"][]?` and of `select(.key == "value")` filters that follow
    /// `[]`. Returns `None` for any other jq expression.
    pub fn from_jq_path(expression: &str) -> Option<Self> {
        let mut steps = Vec::new();
        for stage in expression.split('|').map(str::trim) {
            let Some((condition, path)) = stage.strip_prefix("select(").and_then(|rest| rest.split_once(')')) else {
                parse_jq_steps(stage, &mut steps)?;
                continue;
            };
            let (key, value) = condition.split_once("==")?;
            let key = key.trim().strip_prefix('.').filter(|key| key.chars().all(is_identifier_character))?;
            let (value, "") = split_quoted(value.trim())? else { return None };
            steps.pop_if(|step| matches!(step, Step::EachItem))?;
            steps.push(Step::ItemsWhere { key: key.to_owned(), value: value.to_owned() });
            parse_jq_steps(path, &mut steps)?;
        }
        Some(Self(steps))
    }

    /// Returns `target` with the selected values taken from `source`. Those that `source` lacks are removed.
    pub fn copy_values<'a>(&self, arena: &'a Arena, source: Value<'a>, target: Value<'a>) -> Value<'a> {
        copy_values(arena, &self.0, source, target)
    }

    pub fn remove_values<'a>(&self, arena: &'a Arena, target: Value<'a>) -> Value<'a> {
        self.copy_values(arena, &Json::Null, target)
    }
}

fn is_identifier_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

/// Splits `"text"rest` into `text` and `rest`.
fn split_quoted(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('"')?.split_once('"')
}

fn parse_jq_steps(mut path: &str, steps: &mut Vec<Step>) -> Option<()> {
    while !path.is_empty() {
        let (key, rest) = if let Some(rest) = path.strip_prefix("[]") {
            steps.push(Step::EachItem);
            ("", rest)
        } else if let Some(rest) = path.strip_prefix('[') {
            let (key, rest) = split_quoted(rest).unwrap_or_else(|| split_identifier(rest));
            (key, rest.strip_prefix(']')?)
        } else {
            let rest = path.strip_prefix('.')?;
            split_quoted(rest).unwrap_or_else(|| split_identifier(rest))
        };
        steps.extend((!key.is_empty()).then(|| Step::Key(key.to_owned())));
        path = rest.trim_start_matches('?');
    }
    Some(())
}

fn split_identifier(text: &str) -> (&str, &str) {
    text.split_at(text.find(|character| !is_identifier_character(character)).unwrap_or(text.len()))
}

/// Null stands for an absent value, in the arguments and in the result.
fn copy_values<'a>(arena: &'a Arena, steps: &[Step], source: Value<'a>, target: Value<'a>) -> Value<'a> {
    let Some((step, rest)) = steps.split_first() else { return source };
    if let Step::Key(key) = step
        && !target.is_list()
    {
        return match copy_values(arena, rest, source.field(key), target.field(key)) {
            Json::Null => target.without(arena, key),
            _ if source.is_null() && target.is_null() => target,
            value => target.with(arena, arena.alloc_str(key), value),
        };
    }
    let mut indexes = 0..;
    target.edit_items(arena, &mut |item| {
        let index = indexes.next()?;
        let at_index = source.items().get(index).copied();
        let counterpart = match step {
            Step::EachItem => at_index,
            Step::Key(key) if key.parse() == Ok(index) => at_index,
            Step::ItemsWhere { key, value } if item.field(key).text() == value => {
                source.items().iter().copied().find(|other| other.field(key).text() == value)
            }
            _ => return Some(item),
        };
        Some(copy_values(arena, rest, counterpart.unwrap_or_default(), item)).filter(|value| !value.is_null())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::one_document;
    use crate::value::to_json;

    #[test]
    fn copies_the_values_that_a_jq_path_selects() {
        let arena = &Arena::new();
        let parse = |text| one_document(arena, text).unwrap();
        let (source, target) = (parse("{l: [{name: a, v: 1}, {name: b, v: 2}]}"), parse("{l: [{name: a}, {name: b}]}"));
        for (expression, expected) in [
            (".l[]?.v", "{l: [{name: a, v: 1}, {name: b, v: 2}]}"),
            (r#".["l"][0]."v""#, "{l: [{name: a, v: 1}, {name: b}]}"),
            (r#".l[] | select(.name == "b") | .v"#, "{l: [{name: a}, {name: b, v: 2}]}"),
            (".absent.v", "{l: [{name: a}, {name: b}]}"),
        ] {
            let selector = FieldSelector::from_jq_path(expression).unwrap();
            assert_eq!(to_json(selector.copy_values(arena, source, target)), to_json(parse(expected)), "{expression}");
        }
    }

    #[test]
    fn rejects_unsupported_jq_expressions() {
        for expression in [".a | length", r#".l[] | select(.name != "b")"#, r#"select(.a == "b")"#, ".a + .b"] {
            assert!(FieldSelector::from_jq_path(expression).is_none(), "{expression}");
        }
    }
}
