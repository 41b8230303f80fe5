//! A field of a rendered object, and the corresponding node of a source document.

use super::sources::Node;
use crate::syntax::SpannedValue;
use crate::value::{Json, Value, to_json};
use std::borrow::Cow;

/// The fields that identify a list item, most specific first. Sources are matched without a schema, because a
/// values file has none.
const ITEM_KEYS: [&str; 8] = ["mountPath", "devicePath", "containerPort", "port", "name", "ip", "key", "type"];

#[derive(Clone, Copy, PartialEq)]
pub enum Selector<'a> {
    Key(&'a str),
    Index(usize),
}

/// One step of a path, with the rendered value that it leads to.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub selector: Selector<'a>,
    pub value: Value<'a>,
}

impl<'a> Step<'a> {
    /// Returns the step to the entry or item of `parent` at `index`.
    pub fn to_child(parent: Value<'a>, index: usize) -> Self {
        match parent.entries().get(index) {
            Some(&(key, value)) => Self { selector: Selector::Key(key), value },
            None => Self { selector: Selector::Index(index), value: parent.items()[index] },
        }
    }

    pub fn key(self) -> Option<&'a str> {
        if let Selector::Key(key) = self.selector { Some(key) } else { None }
    }
}

/// A field of a rendered object. An empty path selects the object.
#[derive(Clone)]
pub struct RenderedField<'a> {
    pub object: Value<'a>,
    /// The offset of the object in the rendered text.
    pub object_offset: usize,
    pub path: Vec<Step<'a>>,
}

impl<'a> RenderedField<'a> {
    pub fn from_object(document: SpannedValue<'a>) -> Self {
        let object_offset = document.span().unwrap_or_default().start as usize;
        Self { object: document.value, object_offset, path: Vec::new() }
    }

    /// Returns the innermost field of `document` that contains `offset`, or the object if `offset` is its start.
    pub fn from_offset(document: SpannedValue<'a>, offset: u32) -> Self {
        let mut field = Self::from_object(document);
        let contains_offset =
            |child: &SpannedValue<'_>| child.span().is_some_and(|it| (it.start..it.end).contains(&offset));
        let mut node = document;
        while node.span().is_some_and(|span| span.start < offset) || field.is_at_first_key(node, offset) {
            let Some((index, child)) = node.children().enumerate().find(|(_, child)| contains_offset(child)) else {
                break;
            };
            field.path.push(Step::to_child(node.value, index));
            node = child;
        }
        field
    }

    /// A list item starts at the same offset as its first key, and the key is the more precise match.
    fn is_at_first_key(&self, node: SpannedValue<'_>, offset: u32) -> bool {
        let is_item = self.path.last().is_some_and(|step| step.key().is_none());
        is_item && node.span().is_some_and(|span| span.start == offset)
    }

    pub fn value(&self) -> Value<'a> {
        self.path.last().map_or(self.object, |step| step.value)
    }

    /// Returns the key `level` steps above the field, where 0 is the field's own key.
    pub fn get_key(&self, level: usize) -> Option<&'a str> {
        self.path.iter().nth_back(level)?.key()
    }

    pub fn has_path(&self, keys: &[&str]) -> bool {
        self.path.iter().map(|step| step.key()).eq(keys.iter().copied().map(Some))
    }
}

/// Returns the node below `node` that corresponds to `path`.
pub fn find_node<'a>(node: Node<'a>, path: &[Step<'_>]) -> Option<Node<'a>> {
    path.iter().try_fold(node, |node, step| match step.selector {
        Selector::Key(key) => node.get(key),
        Selector::Index(index) => find_item(node, index, step.value),
    })
}

fn find_item<'a>(list: Node<'a>, index: usize, rendered: Value<'_>) -> Option<Node<'a>> {
    if !list.value().is_list() {
        return None;
    }
    let shared_key = ITEM_KEYS
        .into_iter()
        .find(|key| rendered.get(key).is_some() && list.value().items().iter().any(|item| item.get(key).is_some()));
    match shared_key {
        Some(key) => list.children().find(|item| item.value().field(key) == rendered.field(key)),
        None => list.children().find(|item| item.value() == rendered).or_else(|| list.children().nth(index)),
    }
}

/// Returns a scalar as a template prints it, or `None` for a map or list.
pub fn format_scalar(value: Value<'_>) -> Option<Cow<'_, str>> {
    match value {
        Json::Map(_) | Json::List(_) => None,
        Json::Null => Some("".into()),
        Json::Str(text) => Some((*text).into()),
        _ => Some(to_json(value).into()),
    }
}
