//! The live values that a write or a fix removes.

use super::text::format_list;
use crate::fieldpath::{Path, PathElement, print_path};
use crate::redaction::ValueFormatter;
use crate::value::{Arena, Json, Value};
use crate::value_diff::Difference;
use serde::{Deserialize, Serialize};

/// A live value that is deleted, or reset to its default.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Loss {
    /// The field as the API server prints it. Inside an atomic value, it may be the list or map that loses `before`.
    pub path: String,
    /// The lost value, or a list or map of the lost items or keys, formatted for display.
    pub before: String,
    /// The default that replaces it, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<String>,
}

/// A value inside an atomic value that is deleted or, if `after` is set, reset. Its path is relative to that value.
pub type NestedLoss<'a> = Difference<'a, 'a>;

impl Loss {
    pub(crate) fn new<'a>(
        formatter: ValueFormatter<'a>,
        path: &[PathElement<'a>],
        before: Value<'a>,
        after: Option<Value<'a>>,
    ) -> Self {
        let format = |value| formatter.format_value(path, value);
        Self { path: print_path(path), before: format(before), after: after.map(format) }
    }
}

/// Formats the losses inside the atomic value at `path`. The deleted children of one list or map become one loss if
/// their values fit into it without truncation.
pub fn format_nested_losses<'a>(
    arena: &'a Arena,
    formatter: ValueFormatter<'a>,
    path: Path<'a>,
    losses: &[NestedLoss<'a>],
) -> Vec<Loss> {
    let format = |relative_path: &[PathElement<'a>], before, after| {
        let loss = Loss::new(formatter, &[path, relative_path].concat(), before, after);
        // The key of a list item is a value, which may be redacted.
        let names_item = relative_path.iter().any(|element| matches!(element, PathElement::Key(_)));
        if names_item && formatter.is_redacting() { Loss { path: print_path(path), ..loss } } else { loss }
    };
    let is_sibling = |a: &NestedLoss<'a>, b: &NestedLoss<'a>| {
        a.after.is_none() && b.after.is_none() && get_parent(a.path) == get_parent(b.path)
    };
    let mut formatted = Vec::new();
    for siblings in losses.chunk_by(is_sibling) {
        let container =
            collect_deleted_children(arena, siblings).map(|it| format(get_parent(siblings[0].path), it, None));
        match container.filter(|loss| loss.before.ends_with([']', '}'])) {
            Some(loss) => formatted.push(loss),
            None => {
                formatted.extend(siblings.iter().map(|it| format(it.path, it.before.unwrap_or_default(), it.after)))
            }
        }
    }
    formatted
}

fn get_parent<'a>(path: Path<'a>) -> Path<'a> {
    path.split_last().map_or(path, |(_, parent)| parent)
}

/// Returns a map or a list of the values of `siblings`, or `None` unless they are deleted children.
fn collect_deleted_children<'a>(arena: &'a Arena, siblings: &[NestedLoss<'a>]) -> Option<Value<'a>> {
    let (mut entries, mut items) = (Vec::new(), Vec::new());
    for loss in siblings {
        match (loss.path.last()?, loss.before.filter(|_| loss.after.is_none())?) {
            (&PathElement::Field(key), value) => entries.push((key, value)),
            (_, value) => items.push(value),
        }
    }
    Some(if entries.is_empty() { Json::list(arena, &items) } else { Json::map(arena, &entries) })
}

/// If `losses` remove properties from the schema of a CRD, returns a sentence with a leading space that names them.
pub fn explain_schema_losses(losses: &[NestedLoss<'_>]) -> String {
    let properties: Vec<_> = losses.iter().flat_map(list_removed_properties).collect();
    if properties.is_empty() {
        return String::new();
    }
    format!(" The schema loses {}, so existing objects lose that data.", format_list(&properties, String::clone))
}

/// Returns the dotted paths, in a custom resource, of the properties that `loss` removes from an `openAPIV3Schema`.
fn list_removed_properties(loss: &NestedLoss<'_>) -> Vec<String> {
    use PathElement::Field;
    let Some(start) = loss.path.iter().position(|it| *it == Field("openAPIV3Schema")) else { return Vec::new() };
    let (mut remaining, mut prefix) = (&loss.path[start + 1..], String::new());
    loop {
        match *remaining {
            [Field("properties")] => {
                let properties = loss.before.unwrap_or_default().entries();
                return properties.iter().map(|(name, _)| format!("{prefix}{name}")).collect();
            }
            [Field("properties"), Field(name)] => return vec![format!("{prefix}{name}")],
            [Field("properties"), Field(name), ref rest @ ..] => {
                (remaining, prefix) = (rest, format!("{prefix}{name}."))
            }
            [Field("items" | "additionalProperties"), ref rest @ ..] => (remaining, prefix) = (rest, prefix + "*."),
            _ => return Vec::new(),
        }
    }
}
