//! The bundled built-in kinds.
//!
//! `tools/schemagen` writes `kinds.txt` and `types.txt`, and docs/schemas.md gives their grammar. A kind or a
//! type is decoded when it is first used, so little is paid at start-up.

mod table;
mod types;

pub use types::{BuiltinField, BuiltinId, BuiltinType, GoType, SLOTS};

use super::definition::Definition;
use super::group::parse_group;
use super::type_id::TypeId;
use crate::cluster::ReleaseRange;
use crate::value::compare_keys;
use std::sync::{LazyLock, OnceLock};

/// A built-in kind at one version.
#[derive(Clone, Copy)]
pub struct BuiltinKind {
    pub root: TypeId,
    /// The same type, with what Go makes of it.
    pub id: BuiltinId,
    pub namespaced: bool,
    /// The releases that can serve it. An alpha or beta version may still be disabled.
    pub releases: ReleaseRange,
    subresources: &'static str,
}

impl BuiltinKind {
    pub fn has_subresource(&self, name: &str) -> bool {
        self.subresources.split(' ').any(|known| known == name)
    }
}

/// A row of `kinds.txt`.
struct KindRow {
    name: &'static str,
    api_version: &'static str,
    remaining_columns: &'static str,
    decoded: OnceLock<Option<BuiltinKind>>,
}

/// Sorted by name.
static KIND_ROWS: LazyLock<Vec<KindRow>> = LazyLock::new(|| {
    let to_row = |line| {
        let (name, rest) = table::split_once(line, b' ');
        let (api_version, remaining_columns) = table::split_once(rest, b' ');
        KindRow { name, api_version, remaining_columns, decoded: OnceLock::new() }
    };
    table::KINDS.lines().map(to_row).collect()
});

fn find_rows(name: &str) -> impl Iterator<Item = &'static KindRow> {
    let start = KIND_ROWS.partition_point(|row| compare_keys(row.name, name).is_lt());
    KIND_ROWS[start..].iter().take_while(move |row| row.name == name)
}

pub fn kind(api_version: &str, name: &str) -> Option<BuiltinKind> {
    let row = find_rows(name).find(|row| row.api_version == api_version)?;
    *row.decoded.get_or_init(|| decode_kind(row.remaining_columns))
}

fn decode_kind(columns: &'static str) -> Option<BuiltinKind> {
    let mut words = columns.trim_ascii_end().splitn(4, ' ');
    let id = BuiltinId::from_expression(words.next()?);
    let namespaced = words.next()? == "namespaced";
    let releases = types::decode_releases(words.next()?);
    let subresources = words.next().unwrap_or_default();
    Some(BuiltinKind { root: id.type_id(), id, namespaced, releases, subresources })
}

/// Returns true if some version of the API group `group` has a built-in kind called `name`.
pub fn has_group_kind(group: &str, name: &str) -> bool {
    find_rows(name).any(|row| parse_group(row.api_version) == group)
}

/// The apiVersion and kind to suggest for an unknown pair which no newer server and no CRD can have: a built-in
/// kind in another letter case or with stray punctuation, at a pre-release of its stable version, or in the wrong one
/// of the dotless groups.
pub fn suggest_builtin_kind(api_version: &str, name: &str) -> Option<(&'static str, &'static str)> {
    let (group, name) = (parse_group(api_version), name.trim_matches(|it: char| !it.is_alphanumeric()));
    list_kinds().find_map(|(served, known)| {
        let is_mistake = api_version.starts_with(served) || !group.contains('.') && group != parse_group(served);
        (known.eq_ignore_ascii_case(name) && is_mistake).then_some((served, known))
    })
}

#[inline]
pub fn definition(index: u16) -> &'static Definition<'static> {
    &BuiltinId(index).get().definition
}

/// `ObjectMeta`, which custom resources share.
pub fn object_meta() -> TypeId {
    BuiltinId::from_expression("ObjectMeta").type_id()
}

/// The struct type of a [`GoType::Schema`] value that is a map.
pub fn json_schema_props() -> BuiltinId {
    BuiltinId::from_expression("JSONSchemaProps")
}

/// A field of a built-in struct, with what a strategic merge patch does with it.
pub fn field(parent: TypeId, name: &str) -> Option<&'static BuiltinField> {
    let TypeId::Builtin(index) = parent else { return None };
    BuiltinId(index).get().field(name)
}

/// The `apiVersion` and name of every kind.
pub fn list_kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
    KIND_ROWS.iter().map(|row| (row.api_version, row.name))
}

/// Every type that a kind reaches.
#[cfg(test)]
pub fn all_types() -> Vec<BuiltinId> {
    let mut all: Vec<BuiltinId> = Vec::new();
    let mut pending: Vec<_> =
        table::KINDS.lines().filter_map(|line| line.split(' ').nth(2)).map(BuiltinId::from_expression).collect();
    while let Some(id) = pending.pop() {
        if !all.contains(&id) {
            all.push(id);
            pending.extend(id.get().fields.iter().map(|field| field.id));
            if let GoType::List(inner) | GoType::Map(inner) = id.get().form {
                pending.push(inner);
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::{ListType, Type};
    use crate::value::Json;

    fn type_at(api_version: &str, name: &str, path: &str) -> Type<'static> {
        let root = Type::bundled(kind(api_version, name).unwrap().root);
        path.split('.').fold(root, |ty, step| if step == "*" { ty.item() } else { ty.field(step) })
    }

    #[test]
    fn every_kind_is_found_and_no_other() {
        for line in table::KINDS.lines() {
            let words: Vec<&str> = line.split(' ').collect();
            assert_eq!(kind(words[1], words[0]).unwrap().id.get().name, words[2]);
        }
        for (api_version, name) in
            [("apps/v1beta1", "Deployment"), ("v", "Pod"), ("v1", ""), ("v1 Pod", "Pod"), ("é", "é")]
        {
            assert!(kind(api_version, name).is_none());
        }
    }

    #[test]
    fn every_type_decodes_with_room_to_spare() {
        let all = all_types();
        assert!(all.len() < SLOTS * 2 / 3);
        for ty in all.into_iter().map(BuiltinId::get) {
            assert!(ty.form != GoType::Struct || table::find_row(table::TYPES, ty.name).is_some(), "{}", ty.name);
            assert!(ty.fields.is_sorted_by_key(|field| field.name), "{}", ty.name);
        }
    }

    #[test]
    fn list_keys_have_their_defaults() {
        let ports = type_at("apps/v1", "Deployment", "spec.template.spec.containers.*.ports");
        let ListType::Map(keys) = ports.definition.list.unwrap().identity else { panic!("not keyed") };
        assert_eq!(keys, [("containerPort", &Json::Int(0)), ("protocol", &Json::Str("TCP"))]);
    }

    #[test]
    fn a_field_can_override_the_atomicity_of_its_type() {
        let atomic = |name, path| type_at("v1", name, path).definition.map.unwrap().atomic;
        assert!(atomic("Service", "spec.selector") && !atomic("Service", "metadata.labels"));
        assert!(atomic("Event", "involvedObject") && !atomic("PersistentVolume", "spec.claimRef"));
    }

    #[test]
    fn patch_keys_may_differ_from_apply_keys() {
        let rule = |path, name| field(type_at("v1", "Pod", path).id(), name).unwrap();
        let (ports, volumes) = (rule("spec.containers.*", "ports"), rule("spec", "volumes"));
        assert_eq!((ports.patch_strategy, ports.patch_merge_key), ("merge", "containerPort"));
        assert_eq!((volumes.patch_strategy, volumes.patch_merge_key), ("merge,retainKeys", "name"));
        assert_eq!(rule("metadata", "finalizers").patch_merge_key, "");
    }
}
