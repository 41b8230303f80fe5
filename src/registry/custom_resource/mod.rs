//! The endpoint of a custom resource. A kind without a schema is treated as one whose schema preserves every field.

mod defaulting;
mod pruning;
#[cfg(test)]
mod tests;
mod validation;

pub use validation::{parse_field_path, validate_default};

use super::assumed_release::reconcile_with_older_releases;
use super::endpoint::{Conversion, Endpoint, ScalePaths};
use crate::caveat::{Caveat, CaveatCode};
use crate::cluster::KubernetesVersion;
use crate::fieldpath::FieldSet;
use crate::schema::{CustomKind, ResourceType, SchemaSource, Structural};
use crate::scheme::{RequestContext, Source, Subresource};
use crate::validation::FieldError;
use crate::value::{Json, Value};
use defaulting::{apply_defaults, normalize_numbers};
use pruning::prune;

pub struct CustomResourceEndpoint<'a, 'c> {
    pub context: RequestContext<'a, 'c>,
}

impl<'a> Endpoint<'a> for CustomResourceEndpoint<'a, '_> {
    fn context(&self) -> &RequestContext<'a, '_> {
        &self.context
    }

    fn exists(&self) -> bool {
        match self.context.subresource {
            Subresource::None => true,
            Subresource::Status => self.has_status_subresource(),
            Subresource::Scale => self.get_scale_paths(self.context.kind.api_version).is_some(),
            _ => false,
        }
    }

    /// The result of an apply is only defaulted here. It is pruned on its way to storage, after validation.
    fn decode(&self, object: Value<'a>, _: Value<'a>, source: Source) -> Result<Value<'a>, FieldError<'a>> {
        let RequestContext { arena, kind, .. } = self.context;
        let object = match source {
            Source::Apply => normalize_numbers(arena, object),
            Source::Body | Source::StrategicPatch => self.prune_as(kind, object)?,
        };
        apply_defaults(arena, get_schema(kind), object)
    }

    fn store(&self, old: Option<Value<'a>>, new: Value<'a>, _: Value<'a>) -> Result<Value<'a>, Vec<FieldError<'a>>> {
        let kind = self.context.kind;
        let new = self.prepare(old, new);
        let scale = get_custom_kind(kind).map_or(&Json::Null, |kind| kind.scale);
        let find_errors = |context: &RequestContext<'a, '_>| {
            validation::validate(context, get_schema(kind), scale, old, new).err().unwrap_or_default()
        };
        reconcile_with_older_releases(&self.context, find_errors(&self.context), find_errors)?;
        self.round_trip_storage(new).map_err(|error| vec![error])
    }

    fn is_unchanged(&self, old: Value<'a>, new: Value<'a>, _: Value<'a>) -> bool {
        old.strict_eq(self.prepare(Some(old), new))
    }

    fn get_reset_fields(&self, api_version: &str) -> FieldSet<'a> {
        let paths: &[&str] = match self.context.subresource {
            _ if !self.resets_fields_at(api_version) => &[],
            Subresource::Status if self.context.version() >= KubernetesVersion::V1_36 => &["spec", "metadata"],
            Subresource::Status => &["spec"],
            _ => &["status"],
        };
        FieldSet::from_fields(self.context.arena, paths)
    }

    /// Without a webhook, versions differ only in name.
    fn convert(&self, from: &'a ResourceType<'a>, object: Value<'a>, api_version: &'a str) -> Conversion<'a> {
        let RequestContext { arena, catalog, kind, .. } = self.context;
        let has_crd = !get_crd(kind).is_null();
        let target = match catalog.find(arena, api_version, from.name) {
            Some(target) => target,
            None if has_crd => {
                let name = from.name;
                return Conversion::Failed(format!(
                    "a manager uses {api_version}, a version that the CRD of {name} no longer has"
                ));
            }
            None => arena.alloc(ResourceType { api_version, ..*from }),
        };
        if !has_crd || self.uses_conversion_webhook() {
            self.warn_unknown_conversion(if api_version == kind.api_version { from.api_version } else { api_version });
        }
        Conversion::Converted(target, object.with_text(arena, "apiVersion", api_version))
    }

    fn get_scale_paths(&self, api_version: &str) -> Option<ScalePaths<'a>> {
        let RequestContext { arena, catalog, kind, .. } = self.context;
        if get_crd(kind).is_null() {
            let inferred = Some(kind.inferred_subresources.replicas_path).filter(|path| !path.is_empty());
            let spec_replicas = inferred.unwrap_or("spec.replicas");
            return Some(ScalePaths { spec_replicas, status_replicas: "status.replicas" });
        }
        let scale = get_custom_kind(catalog.find(arena, arena.alloc_str(api_version), kind.name)?)?.scale;
        let get_path = |key| scale.field(key).text().strip_prefix('.');
        Some(ScalePaths {
            spec_replicas: get_path("specReplicasPath")?,
            status_replicas: get_path("statusReplicasPath")?,
        })
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    /// A CRD's schema can change after an object is stored.
    fn can_store_schema_mismatch(&self) -> bool {
        get_custom_kind(self.context.kind).is_some()
    }
}

impl<'a> CustomResourceEndpoint<'a, '_> {
    /// An endpoint resets fields only at its own version. Since 1.35, `status` does so at each version that has it.
    fn resets_fields_at(&self, api_version: &str) -> bool {
        let RequestContext { arena, catalog, kind, subresource, .. } = self.context;
        if api_version == kind.api_version {
            return self.has_status_subresource();
        }
        let find_other_version =
            || catalog.find(arena, arena.alloc_str(api_version), kind.name).and_then(get_custom_kind);
        subresource == Subresource::Status
            && self.context.version() >= KubernetesVersion::V1_35
            && find_other_version().is_none_or(|other| other.has_status)
    }

    fn has_status_subresource(&self) -> bool {
        let RequestContext { kind, subresource, .. } = self.context;
        match get_custom_kind(kind) {
            Some(custom) => custom.has_status,
            None => kind.inferred_subresources.has_status || subresource == Subresource::Status,
        }
    }

    fn uses_conversion_webhook(&self) -> bool {
        get_crd(self.context.kind).at("spec.conversion.strategy").text() == "Webhook"
    }

    fn warn_unknown_conversion(&self, other_version: &str) {
        let ResourceType { name, api_version, .. } = *self.context.kind;
        let verb = if self.uses_conversion_webhook() { "converts" } else { "may convert" };
        let message = format!(
            "A webhook {verb} {name} between {api_version} and {other_version}. This assumes that it changes no field."
        );
        self.context.caveats.add(Caveat::new(CaveatCode::Conversion, message));
    }

    /// Restores the fields that this endpoint cannot change, and updates the generation.
    fn prepare(&self, old: Option<Value<'a>>, new: Value<'a>) -> Value<'a> {
        let arena = self.context.arena;
        let copy_status = |target: Value<'a>, source: Value<'a>| match source.get("status") {
            Some(status) => target.with(arena, "status", status),
            None => target.without(arena, "status"),
        };
        match old {
            Some(old) if self.context.subresource == Subresource::Status => copy_status(old, new),
            _ if self.has_status_subresource() => {
                self.update_generation(old, copy_status(new, old.unwrap_or_default()))
            }
            _ => self.update_generation(old, new),
        }
    }

    /// Any change outside `metadata` counts, even one that is pruned later, and even from 1 to 1.0.
    fn update_generation(&self, old: Option<Value<'a>>, new: Value<'a>) -> Value<'a> {
        let arena = self.context.arena;
        let generation = match old {
            Some(old) if old.without(arena, "metadata").strict_eq(new.without(arena, "metadata")) => return new,
            Some(old) => old.at("metadata.generation").as_int().unwrap_or(1).saturating_add(1),
            None => 1,
        };
        new.with_at(arena, "metadata.generation", Json::int(arena, generation))
    }

    fn prune_as(&self, kind: &ResourceType<'a>, object: Value<'a>) -> Result<Value<'a>, FieldError<'a>> {
        // A live object with fields that the schema lacks shows that the cluster has a newer schema.
        let keeps_unknown_fields =
            self.context.kind.is_inferred || get_crd(kind).at("spec.preserveUnknownFields").is_true();
        prune(&self.context, get_schema(kind), object, keeps_unknown_fields)
    }

    /// An object is pruned and defaulted by the schema of the storage version, and pruned again when it is read.
    fn round_trip_storage(&self, object: Value<'a>) -> Result<Value<'a>, FieldError<'a>> {
        let RequestContext { arena, kind, .. } = self.context;
        let store_as =
            |kind| apply_defaults(arena, get_schema(kind), self.prune_as(kind, normalize_numbers(arena, object))?);
        match self.find_other_storage_version() {
            Some(storage) if self.uses_conversion_webhook() => {
                self.warn_unknown_conversion(storage.api_version);
                store_as(kind)
            }
            Some(storage) => self.prune_as(kind, store_as(storage)?),
            None => store_as(kind),
        }
    }

    /// Returns the storage version of the kind, unless the request is at that version.
    fn find_other_storage_version(&self) -> Option<&'a ResourceType<'a>> {
        let RequestContext { arena, catalog, kind, .. } = self.context;
        let storage =
            get_crd(kind).at("spec.versions").items().iter().find(|version| version.field("storage").is_true())?;
        let (group, version) = kind.api_version.rsplit_once('/')?;
        let name = Some(storage.field("name").text()).filter(|&name| name != version)?;
        catalog.find(arena, arena.alloc_str(&format!("{group}/{name}")), kind.name)
    }
}

fn get_custom_kind<'a>(kind: &ResourceType<'a>) -> Option<&'a CustomKind<'a>> {
    if let SchemaSource::Custom(custom) = kind.origin { Some(custom) } else { None }
}

/// Returns null unless a CRD defines this version of the kind.
fn get_crd<'a>(kind: &ResourceType<'a>) -> Value<'a> {
    get_custom_kind(kind).map_or(&Json::Null, |custom| custom.crd)
}

fn get_schema<'a>(kind: &ResourceType<'a>) -> &'a Structural<'a> {
    get_custom_kind(kind).map_or(Structural::OPEN_RESOURCE, |custom| custom.structural)
}
