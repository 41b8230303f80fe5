//! The interface between the API server's request handling and the storage of one resource or subresource.

use super::action::Action;
use crate::fieldpath::FieldSet;
use crate::schema::ResourceType;
use crate::scheme::{RequestContext, Source, UnsupportedField};
use crate::validation::FieldError;
use crate::value::{Json, Value};

/// An object at another version of its kind.
pub enum Conversion<'a> {
    Converted(&'a ResourceType<'a>, Value<'a>),
    /// The server no longer has the version, and drops the managedFields entries that name it.
    Retired,
    /// An apply fails with this message. Any other write is not recorded in managedFields.
    Failed(String),
}

/// Where the `scale` subresource finds its numbers in the parent, as dotted paths.
#[derive(Clone, Copy)]
pub struct ScalePaths<'a> {
    pub spec_replicas: &'a str,
    pub status_replicas: &'a str,
}

/// One resource or subresource of a built-in or custom kind.
pub trait Endpoint<'a> {
    fn context(&self) -> &RequestContext<'a, '_>;

    /// Whether the kind has the subresource of the context.
    fn exists(&self) -> bool;

    /// The handler of a subresource that acts on its parent instead of storing the request body.
    fn find_action(&self) -> Option<Action> {
        None
    }

    /// The zero value that the field manager compares a new object with.
    fn create_empty_object(&self) -> Value<'a> {
        create_type_meta(self.context())
    }

    /// The fields of `manifest` that the bundled schema has and that the cluster is known to reject or drop.
    fn find_unsupported_fields(&self, _manifest: Value<'a>, _live: Value<'a>) -> Vec<UnsupportedField<'a>> {
        Vec::new()
    }

    /// The object as the server holds it once it is decoded and defaulted. The field manager sees an update after
    /// this step, and an apply before it. `live` is null for a create.
    fn decode(&self, object: Value<'a>, live: Value<'a>, source: Source) -> Result<Value<'a>, FieldError<'a>>;

    /// The object that a read returns once `new` is stored, or why it is invalid. This covers reset fields,
    /// generation and the initial status; the server's other metadata is already set. `sent` is `new` before decoding.
    fn store(&self, old: Option<Value<'a>>, new: Value<'a>, sent: Value<'a>) -> Result<Value<'a>, Vec<FieldError<'a>>>;

    /// Whether the server sees no change in a write of `new` that ends as `stored`. It ignores the notation of a
    /// quantity, but not a part of a custom resource that storage then prunes.
    fn is_unchanged(&self, old: Value<'a>, new: Value<'a>, stored: Value<'a>) -> bool;

    /// The fields that cannot be owned through this endpoint, with all below them, in the paths of `api_version`.
    fn get_reset_fields(&self, api_version: &str) -> FieldSet<'a>;

    /// Whether an update keeps the old `managedFields`, so that it records no owner.
    fn resets_managed_fields(&self) -> bool {
        false
    }

    /// `object` is at the version of `from`, which differs from `api_version`.
    fn convert(&self, from: &'a ResourceType<'a>, object: Value<'a>, api_version: &'a str) -> Conversion<'a>;

    /// `None` if the kind cannot be scaled at `api_version`, or the server's scale handler does not know that version.
    fn get_scale_paths(&self, api_version: &str) -> Option<ScalePaths<'a>>;

    /// Whether an update may omit `metadata.resourceVersion`.
    fn allows_unconditional_update(&self) -> bool;

    /// Whether a stored object can fail to match the schema that the field manager reads it with.
    fn can_store_schema_mismatch(&self) -> bool;
}

/// An object with only the `apiVersion` and `kind` of the request.
pub fn create_type_meta<'a>(context: &RequestContext<'a, '_>) -> Value<'a> {
    let RequestContext { arena, kind, .. } = *context;
    Json::EMPTY_MAP.with_text(arena, "apiVersion", kind.api_version).with_text(arena, "kind", kind.name)
}
