//! Decodes the table's type expressions, each once.

use super::table::{TYPES, find_row, split_once};
use crate::cluster::{KubernetesVersion, ReleaseRange};
use crate::schema::definition::{Definition, ListShape, ListType, MapShape};
use crate::schema::fields::{Field, Fields};
use crate::schema::type_id::{Scalar, TypeId};
use crate::syntax::parse_json;
use crate::value::{Arena, Json, Value};
use std::sync::OnceLock;

/// More than the table has distinct type expressions.
pub const SLOTS: usize = 2048;

/// A hash table of the expressions met so far. A type's id is its slot.
static EXPRESSIONS: [OnceLock<&str>; SLOTS] = [const { OnceLock::new() }; SLOTS];
static DECODED: [OnceLock<&BuiltinType>; SLOTS] = [const { OnceLock::new() }; SLOTS];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct BuiltinId(pub u16);

/// A type as the server's Go code declares it.
pub struct BuiltinType {
    /// For a struct, its name in the table.
    pub name: &'static str,
    pub form: GoType,
    /// Sorted by name. Each has the declaration of the newest release.
    pub fields: &'static [BuiltinField],
    /// The declarations that earlier releases had for some of `fields`.
    pub superseded_fields: &'static [BuiltinField],
    pub definition: Definition<'static>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum GoType {
    String,
    Bool,
    Int32,
    Int64,
    Float,
    /// Base64 in JSON.
    Bytes,
    Quantity,
    /// A quantity that the server rounds up to thousandths.
    MilliQuantity,
    IntOrString,
    Time,
    MicroTime,
    /// Any JSON, as one value.
    Raw,
    /// Any JSON.
    Json,
    /// A CRD's schema, a list of them, or some other JSON.
    Schema,
    List(BuiltinId),
    Map(BuiltinId),
    Struct,
}

#[derive(Clone, Copy)]
pub struct BuiltinField {
    pub name: &'static str,
    pub id: BuiltinId,
    /// Whether Go tells an unset value from a zero one.
    pub pointer: bool,
    /// Whether it is written even when unset or zero.
    pub always: bool,
    /// The releases that have the field.
    pub releases: ReleaseRange,
    /// The default that its declaration gives, or null.
    pub default: Value<'static>,
    /// "merge", "retainKeys", "merge,retainKeys", "replace" or "".
    pub patch_strategy: &'static str,
    /// Empty unless a strategic patch merges a list of maps.
    pub patch_merge_key: &'static str,
}

impl BuiltinId {
    /// The id of a type expression, such as `Container` or `[name]Container`.
    pub fn from_expression(expression: &'static str) -> Self {
        let hash = expression.bytes().fold(0_u32, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let mut slot = hash as usize % SLOTS;
        while *EXPRESSIONS[slot].get_or_init(|| expression) != expression {
            slot = (slot + 1) % SLOTS;
        }
        Self(slot as u16)
    }

    #[inline]
    pub fn get(self) -> &'static BuiltinType {
        DECODED[self.slot()].get_or_init(|| Box::leak(Box::new(decode_type(self))))
    }

    /// Less than [`SLOTS`].
    #[inline]
    pub fn slot(self) -> usize {
        usize::from(self.0) % SLOTS
    }

    /// The type as merging sees it.
    pub fn type_id(self) -> TypeId {
        decode_scalar(self.expression()).map_or(TypeId::Builtin(self.0), |(_, id)| id)
    }

    fn expression(self) -> &'static str {
        EXPRESSIONS[self.slot()].get().copied().unwrap_or_default()
    }
}

impl BuiltinType {
    pub fn field(&self, name: &str) -> Option<&'static BuiltinField> {
        self.position(name).map(|index| &self.fields[index])
    }

    /// The index of a field in [`Self::fields`].
    #[inline]
    pub fn position(&self, name: &str) -> Option<usize> {
        self.definition.map.as_ref()?.fields.position(name)
    }
}

fn decode_scalar(expression: &str) -> Option<(GoType, TypeId)> {
    let (form, scalar) = match expression {
        "s" => (GoType::String, Scalar::String),
        "b" => (GoType::Bool, Scalar::Boolean),
        "i" => (GoType::Int32, Scalar::Number),
        "l" => (GoType::Int64, Scalar::Number),
        "f" => (GoType::Float, Scalar::Number),
        "bytes" => (GoType::Bytes, Scalar::String),
        "quantity" => (GoType::Quantity, Scalar::Any),
        "milli" => (GoType::MilliQuantity, Scalar::Any),
        "intstr" => (GoType::IntOrString, Scalar::Any),
        "time" => (GoType::Time, Scalar::Any),
        "microtime" => (GoType::MicroTime, Scalar::Any),
        "raw" => return Some((GoType::Raw, TypeId::Opaque)),
        "json" => return Some((GoType::Json, TypeId::Deduced)),
        "schema" => return Some((GoType::Schema, TypeId::Deduced)),
        _ => return None,
    };
    Some((form, TypeId::Scalar(scalar)))
}

fn decode_type(id: BuiltinId) -> BuiltinType {
    let expression = id.expression();
    let (name, atomic) = match expression.split_at_checked(1) {
        Some(("!", name)) => (name, Some(true)),
        Some(("%", name)) => (name, Some(false)),
        _ => (expression, None),
    };
    let definition = Definition { id: TypeId::Builtin(id.0), ..Definition::default() };
    let mut ty = BuiltinType { name, form: GoType::Struct, fields: &[], superseded_fields: &[], definition };
    if let Some((form, _)) = decode_scalar(name) {
        ty.form = form;
    } else if let Some(list) = name.strip_prefix('[') {
        let (keys, item) = split_once(list, b']');
        let item = BuiltinId::from_expression(item);
        ty.form = GoType::List(item);
        ty.definition.list = Some(ListShape { item: item.type_id(), identity: decode_list_type(keys, item) });
    } else if let Some(value) = name.strip_prefix("{}").map(BuiltinId::from_expression) {
        ty.form = GoType::Map(value);
        ty.definition.map =
            Some(MapShape { fields: Fields::NONE, rest: Some(value.type_id()), atomic: atomic == Some(true) });
    } else {
        let (topology, body) = split_once(find_row(TYPES, name).unwrap_or_default(), b' ');
        (ty.fields, ty.superseded_fields) = decode_fields(body);
        let fields = ty.fields.iter().map(|field| Field { name: field.name, type_id: field.id.type_id() });
        ty.definition.map = Some(MapShape {
            fields: Fields::from_sorted(Arena::leaked(), &fields.collect::<Vec<_>>()),
            // To the server's type converter, a struct with no fields is a free-form object.
            rest: body.is_empty().then_some(TypeId::Deduced),
            atomic: atomic.unwrap_or(topology == "atomic"),
        });
    }
    ty
}

/// Returns the newest declaration of each field, and the superseded ones.
fn decode_fields(body: &'static str) -> (&'static [BuiltinField], &'static [BuiltinField]) {
    let (mut fields, mut superseded) = (Vec::<BuiltinField>::new(), Vec::new());
    for mut field in body.split_terminator(' ').map(decode_field) {
        if let Some(earlier) = fields.pop_if(|earlier| earlier.name == field.name) {
            field.releases.since = earlier.releases.since;
            superseded.push(earlier);
        }
        fields.push(field);
    }
    (fields.leak(), superseded.leak())
}

/// Decodes `since-until`, in which an omitted minor release leaves that end open.
pub fn decode_releases(range: &'static str) -> ReleaseRange {
    let (since, until) = split_once(range, b'-');
    let decode_bound = |minor: &str, open| minor.parse().map_or(open, KubernetesVersion::from_minor);
    let all = ReleaseRange::ALL;
    ReleaseRange { since: decode_bound(since, all.since), until: decode_bound(until, all.until) }
}

fn decode_field(word: &'static str) -> BuiltinField {
    let (name, rest) = split_once(word, b':');
    let (name, releases) = split_once(name, b'@');
    let (rest, default) = split_once(rest, b'~');
    let (marked, patch) = split_once(rest, b'|');
    let (patch_strategy, mut patch_merge_key) = split_once(patch, b'|');
    let expression = marked.trim_start_matches(['+', '*']);
    let markers = &marked.as_bytes()[..marked.len() - expression.len()];
    if patch_merge_key.is_empty() && patch_strategy.starts_with("merge") && !expression.starts_with("[=") {
        patch_merge_key = split_once(split_once(expression, b'[').1, b']').0;
    }
    let default = if default.is_empty() { None } else { parse_json(Arena::leaked(), default) };
    BuiltinField {
        name,
        id: BuiltinId::from_expression(expression),
        pointer: markers.contains(&b'*'),
        always: markers.contains(&b'+'),
        releases: decode_releases(releases),
        default: default.unwrap_or_default(),
        patch_strategy,
        patch_merge_key,
    }
}

fn decode_list_type(keys: &'static str, item: BuiltinId) -> ListType<'static> {
    match keys {
        "" => ListType::Atomic,
        "=" => ListType::Set,
        _ => {
            let with_default = |name| (name, item.get().field(name).map_or(&Json::Null, get_key_default));
            ListType::Map(keys.split('+').map(with_default).collect::<Vec<_>>().leak())
        }
    }
}

/// In OpenAPI, a scalar that Go always writes has its zero as a default.
fn get_key_default(field: &BuiltinField) -> Value<'static> {
    match field.id.get().form {
        _ if !field.default.is_null() || !field.always || field.pointer => field.default,
        GoType::String => &Json::Str(""),
        GoType::Int32 | GoType::Int64 => &Json::Int(0),
        _ => &Json::Null,
    }
}
