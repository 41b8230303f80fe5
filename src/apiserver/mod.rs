//! The API server's side of a write, from the request to the stored object.

mod actions;
mod cap_managers;
mod conversion;
mod field_manager;
mod handlers;
mod last_applied;
mod live_object;
mod metadata;
mod releases;
mod request;
mod scale;
mod status_error;
mod untracked_fields;

pub use field_manager::BEFORE_FIRST_APPLY;
pub use last_applied::{KUBECTL, LAST_APPLIED, LAST_APPLIED_PATH};
pub use live_object::{EntryDecodeError, LiveObject, MANAGED_FIELDS};
pub use request::{Request, Verb};
pub use status_error::StatusError;
pub use untracked_fields::strip_untracked_fields;

use crate::caveat::{Caveat, CaveatCode, Caveats};
use crate::merge::{ManagedFieldsEntry, MergedConfig};
use crate::registry::{self, Endpoint};
use crate::schema::{Catalog, ResourceType, SchemaSource};
use crate::scheme::{RequestContext, Subresource};
use crate::validation::Origin;
use crate::value::{Arena, Value};
use status_error::reject_invalid_object;
pub use status_error::{reject_request, reject_schema_mismatch};

/// An API server with no objects of its own: each write is given the one it acts on.
#[derive(Clone, Copy)]
pub struct ApiServer<'a, 'c> {
    pub arena: &'a Arena,
    pub catalog: Catalog<'a>,
    /// RFC 3339, in UTC.
    pub now: &'a str,
    pub caveats: &'c Caveats,
    /// The merge of an earlier apply, which is reused if it has the same live object and manifest.
    pub cached_merge: Option<&'a MergedConfig<'a>>,
    /// If false, an apply that creates an object records no owners, which cannot change whether it is accepted.
    pub tracks_new_objects: bool,
}

/// A write that the server accepts.
pub struct WriteResult<'a> {
    /// The stored object. Another write can start from it.
    pub live: LiveObject<'a>,
    /// The object before defaults and the stored form: a field that is absent here but stored was reset.
    pub merged: Value<'a>,
    /// The fields that an apply took from other managers.
    pub taken: Vec<ManagedFieldsEntry<'a>>,
    /// For [`ApiServer::cached_merge`].
    pub overlay: Option<&'a MergedConfig<'a>>,
    /// Whether anything differs from before, an entry's time included.
    pub changed: bool,
}

impl<'a: 'c, 'c> ApiServer<'a, 'c> {
    pub fn new(arena: &'a Arena, catalog: Catalog<'a>, now: &'a str, caveats: &'c Caveats) -> Self {
        Self { arena, catalog, now, caveats, cached_merge: None, tracks_new_objects: true }
    }

    pub fn write(
        &self,
        live: Option<&LiveObject<'a>>,
        request: &Request<'a>,
    ) -> Result<WriteResult<'a>, StatusError<'a>> {
        let cluster = self.catalog.cluster;
        let mut server = *self;
        server.catalog.cluster = live.map_or(cluster, |live| releases::infer_cluster(self.arena, cluster, live));
        server.handle_write(live, request)
    }

    fn handle_write(
        &self,
        live: Option<&LiveObject<'a>>,
        request: &Request<'a>,
    ) -> Result<WriteResult<'a>, StatusError<'a>> {
        let kind = live.map_or_else(|| self.catalog.resolve_manifest_kind(self.arena, request.body), |live| live.kind);
        let endpoint = self.endpoint(kind, request.subresource);
        releases::check_served(endpoint.context())?;
        if let Verb::Apply { .. } = request.verb {
            releases::warn_ownable_fields_differ(endpoint, request.body);
        }
        // A live object at a version that no schema has is evidence that the cluster serves it.
        if (live.is_none() || !kind.is_inferred)
            && let Some(message) = kind.format_unknown_kind_message()
        {
            return Err(reject_request(404, message));
        }
        if kind.is_inferred {
            self.caveats.add(create_guessed_schema_caveat(kind));
        }
        let manager = request.resolve_manager_name(self.arena)?;
        if !endpoint.exists() {
            return Err(reject_request(404, format!("{} has no subresource {}", kind.name, request.subresource)));
        }
        if request.verb != Verb::Update && !endpoint.context().subresource.supports_patch() {
            return Err(reject_request(
                405,
                format!("the subresource {} does not accept a patch or an apply", request.subresource),
            ));
        }
        if let Some((live, action)) = live.zip(endpoint.find_action()) {
            let stored = actions::handle_action(endpoint.context(), action, live, request.body)?;
            let changed = live.differs_from(&stored);
            return Ok(WriteResult { live: stored, merged: stored.values, taken: Vec::new(), overlay: None, changed });
        }
        if live.is_none() && (!request.subresource.is_empty() || matches!(request.verb, Verb::Patch(_))) {
            return Err(reject_request(404, "the object does not exist, and this request cannot create it"));
        }
        let (endpoint, pending) = match live {
            Some(live) if endpoint.context().subresource == Subresource::Scale => {
                (self.endpoint(kind, ""), scale::prepare_write(endpoint, live, request, manager)?)
            }
            None if !self.tracks_new_objects && matches!(request.verb, Verb::Apply { .. }) => {
                (endpoint, handlers::prepare_untracked_create(endpoint, request.body, manager)?)
            }
            _ => (endpoint, handlers::prepare_write(endpoint, live, request, manager, self.cached_merge)?),
        };
        let old = live.map(|live| live.values);
        let new = metadata::prepare_metadata(endpoint, old, pending.live.values, request)?;
        let values = endpoint.store(old, new, pending.merged).map_err(|causes| {
            let summary = format!("{} \"{}\" is invalid", kind.name, new.at("metadata.name").text());
            let code = if causes.iter().any(|cause| cause.origin == Origin::Allocation) { 500 } else { 422 };
            reject_invalid_object(code, &summary, new, causes)
        })?;
        let mut stored = pending.live;
        stored.values = values;
        // A write that changes nothing else does not renew the entries' times.
        let changes_only_times = |live: &LiveObject<'a>| {
            live.entries.len() == stored.entries.len()
                && live.entries.iter().zip(stored.entries).all(|(old, new)| live_object::is_equal_except_time(old, new))
                && endpoint.is_unchanged(live.values, new, values)
        };
        if let Some(live) = live.filter(|live| endpoint.resets_managed_fields() || changes_only_times(live)) {
            stored.entries = live.entries;
        }
        let changed = live.is_none_or(|live| live.differs_from(&stored));
        Ok(WriteResult {
            live: stored,
            merged: pending.merged,
            taken: pending.taken,
            overlay: pending.overlay,
            changed,
        })
    }

    pub fn endpoint(&self, kind: &'a ResourceType<'a>, subresource: &str) -> &'c dyn Endpoint<'a> {
        let Self { arena, catalog, now, caveats, .. } = *self;
        let (scheme, subresource) = (registry::get_scheme(catalog.cluster), Subresource::from_name(subresource));
        registry::create_endpoint(RequestContext { arena, catalog, scheme, kind, subresource, now, caveats })
    }
}

pub fn create_guessed_schema_caveat(kind: &ResourceType<'_>) -> Caveat {
    let ResourceType { api_version, name, .. } = kind;
    let message = if matches!(kind.origin, SchemaSource::Unknown) {
        format!(
            "No schema is loaded for {name} ({api_version}): list keys and atomic values are guessed from managedFields, \
             and defaults are unknown. Load its CRD for an exact answer."
        )
    } else {
        format!(
            "The live {name} has fields that its schema lacks: how those merge is guessed from managedFields. \
             Load the cluster's CRD or OpenAPI document for an exact answer."
        )
    };
    Caveat::new(CaveatCode::GuessedSchema, message)
}
