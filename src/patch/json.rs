//! JSON patch (RFC 6902), with the deviations of the API server.
//!
//! The json-patch crate follows the RFC strictly, so it rejects patches that the API server accepts: `replace`
//! or `copy` of a key that is missing, `test` of a missing key against null, and negative indexes.

use super::error::PatchError;
use crate::fieldpath::quote;
use crate::syntax::MAX_DEPTH;
use crate::value::compare_strings;
use crate::value::{Arena, Json, MapEntry, Value, to_json};

/// The server's limits.
const MAX_OPERATIONS: usize = 10_000;
const MAX_COPIED_BYTES: usize = 3 << 20;

const TOO_DEEP: &str = "the result is nested too deeply";
const MISSING: &str = "the object has no such path";

pub fn apply<'a>(arena: &'a Arena, live: Value<'a>, patch: Value<'a>) -> Result<Value<'a>, PatchError> {
    let is_text = |value: Value| matches!(value, Json::Str(_) | Json::Null);
    let is_operation =
        |it: &Value| (it.is_map() || it.is_null()) && ["op", "path", "from"].iter().all(|key| is_text(it.field(key)));
    if !patch.is_list() || !patch.items().iter().all(is_operation) {
        return Err(PatchError::new(400, "a JSON patch is a list of operations, each with an op and a path"));
    }
    if patch.items().len() > MAX_OPERATIONS {
        return Err(PatchError::new(413, format!("a JSON patch may have at most {MAX_OPERATIONS} operations")));
    }
    let mut document = MutableDocument { arena, root: Node::Shared(live), containers: Vec::new(), copied_bytes: 0 };
    for (index, &operation) in patch.items().iter().enumerate() {
        document.apply_operation(operation).map_err(|cause| {
            let [name, path] = ["op", "path"].map(|key| quote(operation.field(key).text()));
            PatchError::new(422, format!("operation {} of the patch, {name} at {path}, fails: {cause}", index + 1))
        })?;
    }
    document.to_value(document.root, 0).map_err(|cause| PatchError::new(422, cause))
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Shared(Value<'a>),
    /// An index into [`MutableDocument::containers`].
    Mutable(usize),
}

/// A map or list on the path of an operation. List items have the key "".
struct Container<'a> {
    is_list: bool,
    children: Vec<(&'a str, Node<'a>)>,
}

/// The object being patched. It is edited in place, so that operations on a large map do not each copy it.
struct MutableDocument<'a> {
    arena: &'a Arena,
    root: Node<'a>,
    containers: Vec<Container<'a>>,
    copied_bytes: usize,
}

type OperationResult<T> = Result<T, &'static str>;

impl<'a> Container<'a> {
    /// Returns the index of `key`, or the index at which to insert it. If `is_insert`, a list index may equal the length.
    fn find_child(&self, key: &str, is_insert: bool) -> OperationResult<Result<usize, usize>> {
        if !self.is_list {
            return Ok(self.children.binary_search_by(|child| compare_strings(child.0, key)));
        }
        let index_count = (self.children.len() + usize::from(is_insert)) as i64;
        let index: i64 = if is_insert && key == "-" { -1 } else { key.parse().map_err(|_| "a list needs an index")? };
        if !(-index_count..index_count).contains(&index) {
            return Err("the list has no such index");
        }
        let index = index.rem_euclid(index_count) as usize;
        Ok(if is_insert { Err(index) } else { Ok(index) })
    }

    fn set_child(&mut self, key: &'a str, node: Node<'a>, is_insert: bool) -> OperationResult<()> {
        match self.find_child(key, is_insert)? {
            Ok(index) => self.children[index].1 = node,
            Err(index) => self.children.insert(index, (key, node)),
        }
        Ok(())
    }
}

impl<'a> MutableDocument<'a> {
    fn apply_operation(&mut self, operation: Value<'a>) -> OperationResult<()> {
        let pointer = |key| operation.field(key).as_str().ok_or("`path` or `from` is missing");
        let (name, path, value) = (operation.field("op").text(), pointer("path")?, operation.field("value"));
        let node = match name {
            "replace" if path.is_empty() => {
                self.root = Node::Shared(value);
                return Ok(());
            }
            "remove" => return self.remove_node(path).map(drop),
            "test" => {
                let found = if path.is_empty() { self.to_value(self.root, 0)? } else { self.get_value(path)? };
                return if found.strict_eq(value) { Ok(()) } else { Err("the value differs") };
            }
            "add" | "replace" => Node::Shared(value),
            "move" => self.remove_node(pointer("from")?)?,
            "copy" => {
                let copy = self.get_value(pointer("from")?)?;
                self.copied_bytes += to_json(copy).len();
                if self.copied_bytes > MAX_COPIED_BYTES {
                    return Err("the patch copies more than 3 MiB");
                }
                Node::Shared(copy)
            }
            _ => return Err("`op` is not supported"),
        };
        let (parent, key) = self.resolve_parent(path)?;
        parent.set_child(key, node, name != "replace")
    }

    fn remove_node(&mut self, pointer: &'a str) -> OperationResult<Node<'a>> {
        let (parent, key) = self.resolve_parent(pointer)?;
        Ok(parent.children.remove(parent.find_child(key, false)?.or(Err(MISSING))?).1)
    }

    /// Returns the value at `pointer`, or null if its last key is missing.
    fn get_value(&mut self, pointer: &'a str) -> OperationResult<Value<'a>> {
        let (parent, key) = self.resolve_parent(pointer)?;
        let node = parent.find_child(key, false)?.map(|index| parent.children[index].1);
        node.map_or(Ok(&Json::Null), |node| self.to_value(node, 0))
    }

    /// Makes each container along `pointer` mutable, and returns the innermost one with the last key of `pointer`.
    fn resolve_parent(&mut self, pointer: &'a str) -> OperationResult<(&mut Container<'a>, &'a str)> {
        let arena = self.arena;
        let mut keys = pointer.split('/').skip(1).map(|key| match key.contains('~') {
            true => arena.alloc_str(&key.replace("~1", "/").replace("~0", "~")),
            false => key,
        });
        let (mut parent, mut key) = (self.make_mutable(self.root)?, keys.next().ok_or("a path starts with a slash")?);
        self.root = Node::Mutable(parent);
        for next in keys {
            let index = self.containers[parent].find_child(key, false)?.or(Err(MISSING))?;
            let child = self.make_mutable(self.containers[parent].children[index].1)?;
            self.containers[parent].children[index].1 = Node::Mutable(child);
            (parent, key) = (child, next);
        }
        Ok((&mut self.containers[parent], key))
    }

    fn make_mutable(&mut self, node: Node<'a>) -> OperationResult<usize> {
        let (is_list, children) = match node {
            Node::Mutable(index) => return Ok(index),
            Node::Shared(Json::List(items)) => {
                (true, items.iter().map(|&item| ("", Node::Shared(item))).collect::<Vec<_>>())
            }
            Node::Shared(Json::Map(map)) => {
                (false, map.entries().iter().map(|it| (it.0, Node::Shared(it.1))).collect::<Vec<_>>())
            }
            Node::Shared(_) => return Err(MISSING),
        };
        self.containers.push(Container { is_list, children });
        Ok(self.containers.len() - 1)
    }

    fn to_value(&self, node: Node<'a>, depth: usize) -> OperationResult<Value<'a>> {
        let container = match node {
            Node::Shared(value) if is_within_depth(value, MAX_DEPTH - depth) => return Ok(value),
            Node::Mutable(index) if depth < MAX_DEPTH => &self.containers[index],
            _ => return Err(TOO_DEEP),
        };
        let mut entries: Vec<MapEntry> = Vec::with_capacity(container.children.len());
        for &(key, child) in &container.children {
            entries.push((key, self.to_value(child, depth + 1)?));
        }
        Ok(match container.is_list {
            true => Json::from_items(self.arena, self.arena.alloc_slice_fill_iter(entries.iter().map(|entry| entry.1))),
            false => Json::from_entries(self.arena, self.arena.alloc_slice_copy(&entries)),
        })
    }
}

fn is_within_depth(value: Value<'_>, max_depth: usize) -> bool {
    match value {
        Json::List(items) => max_depth > 0 && items.iter().all(|&item| is_within_depth(item, max_depth - 1)),
        Json::Map(map) => max_depth > 0 && map.entries().iter().all(|entry| is_within_depth(entry.1, max_depth - 1)),
        _ => true,
    }
}
