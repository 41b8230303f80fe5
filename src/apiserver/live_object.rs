//! An object with its `managedFields` decoded: once on the way in, and encoded once on the way out.

use crate::fieldpath::fields_v1;
use crate::merge::{ManagedFieldsEntry, Operation};
use crate::schema::{Catalog, InferredSubresources, ResourceType};
use crate::timestamp;
use crate::value::{Arena, ArenaVec, Json, Value};

pub const MANAGED_FIELDS: &str = "metadata.managedFields";

/// An object as a server holds it, or would after a predicted write.
#[derive(Clone, Copy)]
pub struct LiveObject<'a> {
    pub kind: &'a ResourceType<'a>,
    /// The object without `managedFields`.
    pub values: Value<'a>,
    /// In the object's order. A write through `scale` can leave two of one manager.
    pub entries: &'a [ManagedFieldsEntry<'a>],
    /// `managedFields` as it was read; null for a predicted object.
    encoded: Value<'a>,
}

/// An entry that cannot be decoded.
pub struct EntryDecodeError {
    pub index: usize,
    pub reason: String,
}

impl<'a> LiveObject<'a> {
    pub fn decode(arena: &'a Arena, catalog: Catalog<'a>, object: Value<'a>) -> Result<Self, EntryDecodeError> {
        let encoded = object.at(MANAGED_FIELDS);
        let entries = arena.alloc_slice_copy(&decode_entries(arena, encoded)?);
        let values = object.with_at(arena, MANAGED_FIELDS, &Json::Null);
        let sets = |only: Option<Operation>| {
            let expected = entries.iter().filter(|entry| only.is_none_or(|operation| entry.operation == operation));
            crate::fieldpath::FieldSet::union_of(arena, &expected.map(|entry| entry.fields).collect::<Vec<_>>())
        };
        let kind = catalog.resolve_live_kind(arena, values, &|| (sets(None), sets(Some(Operation::Apply))));
        let kind = arena.alloc(ResourceType {
            inferred_subresources: InferredSubresources::from_live_object(arena, object),
            ..*kind
        });
        Ok(Self { kind, values, entries, encoded })
    }

    /// An object with these entries, which it puts in the server's order.
    pub fn new(
        arena: &'a Arena,
        kind: &'a ResourceType<'a>,
        values: Value<'a>,
        entries: &[ManagedFieldsEntry<'a>],
    ) -> Self {
        let entries = arena.alloc_slice_copy(entries);
        let key = |entry: &ManagedFieldsEntry<'a>| {
            (entry.operation, [entry.time, entry.name, entry.api_version, entry.subresource])
        };
        entries.sort_by(|a, b| key(a).cmp(&key(b)));
        Self { kind, values, entries, encoded: &Json::Null }
    }

    /// The same object and entries at another version.
    pub fn converted(&self, kind: &'a ResourceType<'a>, values: Value<'a>) -> Self {
        Self { kind, values, ..*self }
    }

    /// The whole object, as a read gives it.
    pub fn encode(&self, arena: &'a Arena) -> Value<'a> {
        self.values.with_at(arena, MANAGED_FIELDS, self.managed_fields(arena))
    }

    /// The value of `metadata.managedFields`; null where there are no entries.
    pub fn managed_fields(&self, arena: &'a Arena) -> Value<'a> {
        if self.entries.is_empty() {
            &Json::Null
        } else if self.encoded.is_null() {
            Json::from_items(
                arena,
                arena.alloc_slice_fill_iter(self.entries.iter().map(|entry| encode_entry(arena, entry))),
            )
        } else {
            self.encoded
        }
    }

    /// The entries that a write starts from: of two of one manager, the later alone.
    pub fn distinct_entries(&self) -> Vec<ManagedFieldsEntry<'a>> {
        deduplicate_entries(self.entries)
    }

    /// The entries that an update starts from. A body may replace them or clear them; any other keeps them.
    pub(super) fn select_entries_for_update(&self, arena: &'a Arena, sent: Value<'a>) -> Vec<ManagedFieldsEntry<'a>> {
        const KEYS: [&str; 7] = ["apiVersion", "fieldsType", "fieldsV1", "manager", "operation", "subresource", "time"];
        let is_blank = |entry: Value| KEYS.iter().all(|key| matches!(entry.field(key), Json::Null | Json::Str("")));
        match sent {
            Json::List([]) => Vec::new(),
            Json::List([only]) if is_blank(*only) => Vec::new(),
            Json::List(_) if sent != self.encoded => {
                deduplicate_entries(decode_entries(arena, sent).as_deref().unwrap_or(self.entries))
            }
            _ => self.distinct_entries(),
        }
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        self.values != other.values || self.entries != other.entries
    }

    /// Whether every manager owns the same as in `other`, whatever the entries' times and order.
    pub fn has_same_owners(&self, other: &Self) -> bool {
        let (left, right) = (sort_by_manager(self.entries), sort_by_manager(other.entries));
        left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| is_equal_except_time(a, b))
    }
}

pub fn is_equal_except_time<'a>(a: &ManagedFieldsEntry<'a>, b: &ManagedFieldsEntry<'a>) -> bool {
    *a == ManagedFieldsEntry { time: a.time, ..*b }
}

fn sort_by_manager<'a>(entries: &[ManagedFieldsEntry<'a>]) -> Vec<ManagedFieldsEntry<'a>> {
    let mut entries = entries.to_vec();
    entries.sort_by(|a, b| a.compare_identity(b));
    entries
}

fn deduplicate_entries<'a>(entries: &[ManagedFieldsEntry<'a>]) -> Vec<ManagedFieldsEntry<'a>> {
    sort_by_manager(entries)
        .chunk_by(ManagedFieldsEntry::is)
        .filter_map(<[ManagedFieldsEntry]>::last)
        .copied()
        .collect()
}

fn decode_entries<'a>(arena: &'a Arena, encoded: Value<'a>) -> Result<Vec<ManagedFieldsEntry<'a>>, EntryDecodeError> {
    if !encoded.is_list() && !encoded.is_null() {
        return Err(EntryDecodeError { index: 0, reason: format!("it is {}, not a list", encoded.describe()) });
    }
    let decode = |(index, &entry)| decode_entry(arena, entry).map_err(|reason| EntryDecodeError { index, reason });
    encoded.items().iter().enumerate().map(decode).collect::<Result<Vec<_>, _>>()
}

fn decode_entry<'a>(arena: &'a Arena, entry: Value<'a>) -> Result<ManagedFieldsEntry<'a>, String> {
    let [name, operation, api_version, subresource, time, format] =
        ["manager", "operation", "apiVersion", "subresource", "time", "fieldsType"].map(|key| entry.field(key).text());
    let operation = match operation {
        "Apply" => Operation::Apply,
        "Update" => Operation::Update,
        _ => return Err("an entry's operation must be Apply or Update".to_owned()),
    };
    if api_version.is_empty() {
        return Err("an entry has no apiVersion".to_owned());
    }
    if format != "FieldsV1" {
        return Err("an entry's fieldsType must be FieldsV1".to_owned());
    }
    let time = if time.is_empty() {
        time
    } else {
        timestamp::normalize(arena, time).ok_or("an entry's time is not RFC 3339")?
    };
    let fields = fields_v1::decode(arena, entry.field("fieldsV1"))?;
    Ok(ManagedFieldsEntry { name, operation, api_version, subresource, time, fields })
}

fn encode_entry<'a>(arena: &'a Arena, entry: &ManagedFieldsEntry<'a>) -> Value<'a> {
    let strings = [
        ("apiVersion", entry.api_version),
        ("fieldsType", "FieldsV1"),
        ("manager", entry.name),
        ("operation", entry.operation.name()),
        ("subresource", entry.subresource),
        ("time", entry.time),
    ];
    let mut entries = ArenaVec::with_capacity_in(strings.len() + 1, arena);
    entries.push(("fieldsV1", fields_v1::encode(arena, entry.fields)));
    for (key, text) in strings.iter().filter(|(_, text)| !text.is_empty()) {
        entries.push((key, Json::from_str(arena, text)));
    }
    Json::from_unsorted_entries(arena, entries.into_bump_slice_mut())
}
