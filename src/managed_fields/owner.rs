//! Display labels and version checks for managedFields entries.

use super::known_managers::{KnownManager, find_known_manager};
use crate::apiserver::{ApiServer, LiveObject};
use crate::caveat::Caveats;
use crate::fieldpath::{Path, print_path};
use crate::merge::{ManagedFieldsEntry, Manager, Operation};
use crate::registry::{Conversion, Endpoint};
use crate::schema::Catalog;
use crate::scheme::RequestContext;
use crate::typed::{self, DuplicateKeys};
use crate::value::Arena;
use itertools::Itertools;
use serde::Serialize;

/// A field manager of one object, with what a user interface shows about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Owner {
    /// The identity of the entry.
    pub manager: Manager,
    /// Unique within the object: `helm`, `helm (update)`, `kubectl (update, scale)`.
    pub label: String,
    /// The program that usually has this name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub about: Option<KnownManager>,
    /// A problem with the entry, such as an `apiVersion` that the API server no longer serves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

impl Owner {
    pub(crate) fn new<'a>(endpoint: &dyn Endpoint<'a>, live: &LiveObject<'a>, entry: &ManagedFieldsEntry<'a>) -> Self {
        Self {
            manager: entry.manager(),
            label: format_manager_label(entry, live.kind.api_version),
            about: find_known_manager(entry.name),
            warning: check_entry_version(endpoint, live, entry).map(|version| version.format_message(entry)),
        }
    }
}

/// Returns the name of `entry`, followed by the details that distinguish it from other entries with that name.
/// `api_version` is the object's, and is omitted from the label.
pub fn format_manager_label(entry: &ManagedFieldsEntry<'_>, api_version: &str) -> String {
    let is_update = entry.operation == Operation::Update;
    let operation = if is_update { "update" } else { "" };
    let version = if is_update && entry.api_version != api_version { entry.api_version } else { "" };
    let name = if entry.name.is_empty() { "\"\"" } else { entry.name };
    let details = [operation, entry.subresource, version].into_iter().filter(|detail| !detail.is_empty()).join(", ");
    if details.is_empty() { name.to_owned() } else { format!("{name} ({details})") }
}

/// Why the API server cannot convert an object to the `apiVersion` of a managedFields entry.
#[derive(Clone, Copy)]
pub enum StaleVersion<'a> {
    /// The CRD no longer lists the version.
    RemovedFromCrd,
    /// The schema of the version lacks the field at this path.
    MissingField(Path<'a>),
    /// The API server no longer serves the built-in version.
    NoLongerServed,
    /// The version is served in another API group, as for the two groups of Event. This is normal for a stored object.
    OtherGroup,
}

impl StaleVersion<'_> {
    /// Returns true if an apply fails. Otherwise the API server drops the entry.
    pub fn fails_apply(self) -> bool {
        matches!(self, Self::RemovedFromCrd | Self::MissingField(_))
    }

    pub fn format_message(self, entry: &ManagedFieldsEntry<'_>) -> String {
        let reason = match self {
            Self::RemovedFromCrd => "which the CRD no longer lists".to_owned(),
            Self::MissingField(path) => {
                format!("whose schema lacks `{}`, which a newer version sets or defaults", print_path(path))
            }
            Self::NoLongerServed => "which the API server no longer serves".to_owned(),
            Self::OtherGroup => "which is in another API group".to_owned(),
        };
        let consequence = if self.fails_apply() {
            "Every apply fails, and any other write erases all of managedFields"
        } else {
            "The entry causes no conflicts, and the next write drops it"
        };
        format!("`{}` wrote at `{}`, {reason}. {consequence}.", entry.name, entry.api_version)
    }
}

/// Returns `None` if the API server can convert `live` to the `apiVersion` of `entry`.
pub fn check_entry_version<'a>(
    endpoint: &dyn Endpoint<'a>,
    live: &LiveObject<'a>,
    entry: &ManagedFieldsEntry<'a>,
) -> Option<StaleVersion<'a>> {
    if entry.api_version == live.kind.api_version {
        let is_unserved = live.kind.format_unserved_release_message(&endpoint.context().scheme.cluster).is_some();
        return is_unserved.then_some(StaleVersion::NoLongerServed);
    }
    let RequestContext { arena, catalog, .. } = *endpoint.context();
    let is_in_other_group =
        || catalog.find(arena, entry.api_version, live.kind.name).is_some_and(|kind| kind.group() != live.kind.group());
    match endpoint.convert(live.kind, live.values, entry.api_version) {
        Conversion::Converted(..) if live.kind.is_inferred => None,
        Conversion::Converted(kind, object) => {
            let errors = typed::validate(arena, kind.root, object, DuplicateKeys::Allowed);
            let error = errors.iter().find(|error| error.is_unknown_field())?;
            Some(StaleVersion::MissingField(error.path))
        }
        Conversion::Retired if is_in_other_group() => Some(StaleVersion::OtherGroup),
        Conversion::Retired => Some(StaleVersion::NoLongerServed),
        Conversion::Failed(_) => Some(StaleVersion::RemovedFromCrd),
    }
}

/// Creates an API server for a query whose result contains no timestamp.
pub fn create_query_server<'a: 'c, 'c>(
    arena: &'a Arena,
    catalog: Catalog<'a>,
    caveats: &'c Caveats,
) -> ApiServer<'a, 'c> {
    ApiServer::new(arena, catalog, "1970-01-01T00:00:00Z", caveats)
}
