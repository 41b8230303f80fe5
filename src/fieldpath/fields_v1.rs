//! The FieldsV1 format: a trie of `f:`, `k:`, `v:` and `i:` keys, in which `.` marks a node that is itself a member.

use super::path::PathElement;
use super::set::{FieldSet, Node};
use crate::syntax::parse_json;
use crate::value::{Arena, ArenaString, ArenaVec, Escapes, Json, JsonWriter, Value};

/// Reads a `fieldsV1` value, or says what is wrong with it.
pub fn decode<'a>(arena: &'a Arena, fields: Value<'a>) -> Result<FieldSet<'a>, String> {
    if !fields.is_map() && !fields.is_null() {
        return Err(format!("fieldsV1 holds {} instead of a map", fields.describe()));
    }
    let mut nodes = ArenaVec::with_capacity_in(fields.entries().len(), arena);
    let mut last = (Json::EMPTY_MAP, true, FieldSet::EMPTY);
    for &(key, inside) in fields.entries() {
        let Some(element) = decode_element(arena, key)? else { continue };
        // Adjacent items mostly own the same fields. One set for them all stays in the processor's cache.
        if inside != last.0 {
            let children = decode(arena, inside)?;
            last = (inside, children.is_empty() || inside.get(".").is_some(), children);
        }
        nodes.push(Node { element, member: last.1, children: last.2 });
    }
    Ok(FieldSet::from_nodes(arena, nodes.into_bump_slice_mut()))
}

/// `None` for ".", and for a prefix that a later format may add, which the server also ignores.
fn decode_element<'a>(arena: &'a Arena, key: &'a str) -> Result<Option<PathElement<'a>>, String> {
    let element = match key.as_bytes() {
        [b'f', b':', ..] => Some(PathElement::Field(&key[2..])),
        b"." => return Ok(None),
        [b'k', b':', ..] => match decode_value(arena, &key[2..]) {
            Some(Json::Map(key)) => Some(PathElement::Key(*key)),
            _ => None,
        },
        [b'v', b':', ..] => decode_value(arena, &key[2..]).map(PathElement::Value),
        [b'i', b':', ..] => key[2..].parse().ok().map(PathElement::Index),
        [_, b':', ..] => return Ok(None),
        _ => None,
    };
    element.map(Some).ok_or_else(|| format!("{} is not a FieldsV1 key", super::quote(key)))
}

/// The server reads every number here as a float, which shows in its messages and rounds keys beyond 2^53.
fn decode_value<'a>(arena: &'a Arena, json: &'a str) -> Option<Value<'a>> {
    let as_float = |value| if let &Json::Int(number) = value { Json::float(arena, number as f64) } else { value };
    parse_json(arena, json).map(|value| as_float(value).edit_entries(arena, &mut |_, value| Some(as_float(value))))
}

/// Writes a set as the server does.
pub fn encode<'a>(arena: &'a Arena, set: FieldSet<'a>) -> Value<'a> {
    encode_level(arena, set, false, &mut JsonWriter::new(Escapes::FieldsV1, 128))
}

fn encode_level<'a>(arena: &'a Arena, set: FieldSet<'a>, member: bool, json: &mut JsonWriter) -> Value<'a> {
    let mut entries = ArenaVec::with_capacity_in(set.nodes().len() + usize::from(member), arena);
    if member {
        entries.push((".", Json::EMPTY_MAP));
    }
    for node in set.nodes() {
        let key: &str = match node.element {
            PathElement::Field(name) => {
                let mut key = ArenaString::with_capacity_in(name.len() + 2, arena);
                key.push('f');
                key.push(':');
                key.push_str(name);
                key.into_bump_str()
            }
            PathElement::Key(fields) => arena.alloc_str(json.write_with_prefix("k:", &Json::Map(fields))),
            PathElement::Value(value) => arena.alloc_str(json.write_with_prefix("v:", value)),
            PathElement::Index(index) => arena.alloc_str(json.write_with_prefix("i:", &Json::Int(index.into()))),
        };
        let is_leaf = node.children.is_empty();
        entries
            .push((key, if is_leaf { Json::EMPTY_MAP } else { encode_level(arena, node.children, node.member, json) }));
    }
    Json::from_unsorted_entries(arena, entries.into_bump_slice_mut())
}
