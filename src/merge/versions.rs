//! Objects at several API versions, since each entry has its own.

use super::entry::ManagedFieldsEntry;
use crate::fieldpath::FieldSet;
use crate::schema::ResourceType;
use crate::value::{Arena, Value};

/// An object at one version of its kind.
#[derive(Clone, Copy)]
pub struct VersionedObject<'a> {
    pub kind: &'a ResourceType<'a>,
    pub value: Value<'a>,
}

/// What merging needs from the server around it.
pub trait Converter<'a> {
    fn arena(&self) -> &'a Arena;
    /// `None` for a version that the server no longer has.
    fn convert(&self, object: VersionedObject<'a>, api_version: &'a str)
    -> Result<Option<VersionedObject<'a>>, String>;
    /// The part of a set that can be owned through this endpoint.
    fn filter_ownable(&self, api_version: &str, set: FieldSet<'a>) -> FieldSet<'a>;
}

/// `first`, then each other version that an entry names.
pub fn list_api_versions<'a>(first: &'a str, entries: &[ManagedFieldsEntry<'a>]) -> Vec<&'a str> {
    let mut versions =
        entries.iter().map(|entry| entry.api_version).filter(|&other| other != first).collect::<Vec<_>>();
    versions.sort();
    versions.dedup();
    versions.insert(0, first);
    versions
}
