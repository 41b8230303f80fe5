//! Finds objects by their key.

use super::key::{ObjectKey, ObjectRef};
use crate::error::{Error, ErrorCode, Result};
use crate::schema::builtin;
use std::collections::HashMap;

/// The indexes of some objects, by key.
#[derive(Default)]
pub struct ObjectIndex<'a> {
    /// A key has several indexes if the input has several copies of the object.
    by_key: HashMap<ObjectKey<'a>, Vec<usize>>,
    /// The distinct keys with each kind and name.
    by_name: HashMap<(&'a str, &'a str), Vec<ObjectKey<'a>>>,
}

impl<'a> FromIterator<ObjectKey<'a>> for ObjectIndex<'a> {
    fn from_iter<I: IntoIterator<Item = ObjectKey<'a>>>(keys: I) -> Self {
        let mut index = Self::default();
        for (position, key) in keys.into_iter().enumerate() {
            let copies = index.by_key.entry(key).or_default();
            if copies.is_empty() {
                index.by_name.entry((key.kind, key.name)).or_default().push(key);
            }
            copies.push(position);
        }
        index
    }
}

impl<'a> ObjectIndex<'a> {
    /// Returns the indexes of the copies of the object with exactly this key.
    pub fn get(&self, key: ObjectKey<'a>) -> &[usize] {
        self.by_key.get(&key).map_or(&[], Vec::as_slice)
    }

    /// Returns the indexes of the copies of the object that a manifest with `key` refers to.
    ///
    /// Fails if neither `key` nor `default_namespace` has a namespace, and the object exists in several.
    pub fn find(&self, key: ObjectKey<'a>, default_namespace: Option<&'a str>) -> Result<&[usize]> {
        let namespace = if key.namespace.is_empty() { default_namespace.unwrap_or_default() } else { key.namespace };
        // An object without a namespace is cluster-scoped, or was saved without one.
        for namespace in [namespace, ""].into_iter().filter(|_| !namespace.is_empty()) {
            if let copies @ [_, ..] = self.get(ObjectKey { namespace, ..key }) {
                return Ok(copies);
            }
        }
        let Some(same_name) = self.by_name.get(&(key.kind, key.name)) else { return Ok(&[]) };
        let has_wrong_group = has_wrong_group(key);
        if !namespace.is_empty() && !has_wrong_group {
            return Ok(&[]);
        }
        let mut candidates = same_name.iter().filter(|other| {
            (other.group == key.group || (has_wrong_group && builtin::has_group_kind(other.group, other.kind)))
                && (namespace.is_empty() || other.namespace.is_empty() || other.namespace == namespace)
        });
        match (candidates.next(), candidates.next()) {
            (Some(_), Some(_)) => {
                let ObjectKey { kind, name, .. } = key;
                let message = format!("several namespaces hold a {kind} named {name}: specify the namespace");
                Err(Error::new(ErrorCode::NotAnObject, message))
            }
            (only, _) => Ok(only.map_or(&[], |&key| self.get(key))),
        }
    }

    /// Returns the indexes of the copies of the only object whose key satisfies `predicate`. Fails if several do.
    pub fn find_only(&self, predicate: impl Fn(ObjectKey<'a>) -> bool) -> Result<&[usize]> {
        let matches: Vec<_> = self.by_key.iter().filter(|(key, _)| predicate(**key)).collect();
        match matches[..] {
            [] => Ok(&[]),
            [(_, copies)] => Ok(copies),
            _ => {
                let message = format!(
                    "the document matches {} live objects: set `kind`, `metadata.name` and `metadata.namespace`, or pass one live object",
                    matches.len()
                );
                Err(Error::new(ErrorCode::NotAnObject, message))
            }
        }
    }
}

/// A CRD's group has a dot, so an unknown kind in a group without one is a built-in kind with a wrong `apiVersion`.
fn has_wrong_group(key: ObjectKey<'_>) -> bool {
    !key.group.contains('.') && !builtin::has_group_kind(key.group, key.kind)
}

/// Returns, for each of `manifests`, the indexes of the objects in `live` that [`diff`](crate::diff) needs for it.
///
/// There are several if `live` has several copies of the object, or if the manifest's namespace is ambiguous.
pub fn pair_objects(live: &[ObjectRef], manifests: &[ObjectRef], default_namespace: Option<&str>) -> Vec<Vec<usize>> {
    let index: ObjectIndex = live.iter().map(ObjectRef::to_key).collect();
    let find_indexes = |key| match index.find(key, default_namespace) {
        Ok(copies) => copies.to_vec(),
        Err(_) => index.by_name[&(key.kind, key.name)].iter().flat_map(|&other| index.get(other)).copied().collect(),
    };
    manifests.iter().map(ObjectRef::to_key).map(find_indexes).collect()
}
