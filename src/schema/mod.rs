//! Merge types and structural schemas: built in, loaded from CRDs and OpenAPI documents, or inferred.

pub mod builtin;
mod crd;
mod definition;
mod fields;
mod group;
mod infer;
mod json_schema;
mod kind;
mod model;
mod openapi;
mod structural;
mod type_id;

pub use crd::{CRD_KIND, is_crd};
pub use definition::ListType;
pub use group::parse_group;
pub use kind::{CustomKind, InferredSubresources, ResourceType, SchemaSource};
pub use model::{Shape, Type};
pub use openapi::is_openapi;
pub use structural::{CelExpression, Constraint, ListSemantics, Structural, ValidationRule, ValueType};
pub use type_id::{Scalar, TypeId};

use crate::cluster::ClusterConfig;
use crate::error::{Error, ErrorCode, Input, Result};
use crate::syntax::{self, ParseMode};
use crate::value::{Arena, Json, Value};
use self_cell::{MutBorrow, self_cell};
use std::sync::Arc;

type CustomKinds<'a> = Vec<CustomKind<'a>>;

self_cell!(
    struct LoadedSchemas {
        owner: MutBorrow<Arena>,
        #[covariant]
        dependent: CustomKinds,
    }
);

/// The built-in kinds, with any loaded CRDs and OpenAPI documents. The default has only the built-in kinds.
///
/// It also carries the [`ClusterConfig`] that predictions follow. A clone shares the loaded documents.
#[derive(Clone, Default)]
pub struct Schemas {
    loaded: Option<Arc<LoadedSchemas>>,
    cluster: ClusterConfig,
}

impl Schemas {
    /// Parses `texts` that contain CRDs (also in a List or several documents) or a cluster's OpenAPI v2 or v3 document.
    /// Other objects are ignored. If two documents describe one kind, the later takes precedence.
    pub fn load(texts: &[&str]) -> Result<Self> {
        let loaded = LoadedSchemas::try_new(MutBorrow::new(Arena::new()), |arena| {
            let arena = &*arena.borrow_mut();
            let mut kinds = Vec::new();
            for text in texts {
                load_text(arena, arena.alloc_str(text), &mut kinds)?;
            }
            Ok(kinds)
        });
        let loaded = loaded.map_err(|error: Error| error.with_input(Input::Schema))?;
        Ok(Self { loaded: Some(Arc::new(loaded)), ..Self::default() })
    }

    /// The same schemas, for predictions on `cluster`.
    #[must_use]
    pub fn with_cluster(&self, cluster: ClusterConfig) -> Self {
        Self { loaded: self.loaded.clone(), cluster }
    }

    pub(crate) fn catalog(&self) -> Catalog<'_> {
        Catalog { kinds: self.loaded.as_ref().map_or(&[], |loaded| loaded.borrow_dependent()), cluster: &self.cluster }
    }
}

fn load_text<'a>(arena: &'a Arena, text: &'a str, kinds: &mut Vec<CustomKind<'a>>) -> Result<()> {
    let mut has_schema = false;
    for document in syntax::objects(arena, text, ParseMode::ValuesOnly)?.documents {
        if crd::is_crd(document.value) {
            crd::load(arena, document.value, kinds)?;
        } else if openapi::is_openapi(document.value) {
            openapi::load(arena, document.value, kinds);
        } else {
            continue;
        }
        has_schema = true;
    }
    let message = "the input contains neither a CustomResourceDefinition nor an OpenAPI document";
    if has_schema { Ok(()) } else { Err(Error::new(ErrorCode::Schema, message)) }
}

/// The kinds that are available to one call.
#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    kinds: &'a [CustomKind<'a>],
    pub cluster: &'a ClusterConfig,
}

impl Default for Catalog<'_> {
    fn default() -> Self {
        Self { kinds: &[], cluster: &ClusterConfig::DEFAULT }
    }
}

impl<'a> Catalog<'a> {
    /// Adds the kinds of the CRDs and OpenAPI documents among `objects`. An invalid CRD is skipped.
    pub fn with_crds(self, arena: &'a Arena, objects: &[Value<'a>]) -> Self {
        let mut kinds = self.kinds.to_vec();
        for &object in objects {
            if crd::is_crd(object) {
                let _ = crd::load(arena, object, &mut kinds);
            } else if openapi::is_openapi(object) {
                openapi::load(arena, object, &mut kinds);
            }
        }
        Self { kinds: arena.alloc_slice_copy(&kinds), ..self }
    }

    /// Returns the kind `name` at `api_version`, if a built-in or loaded schema defines it.
    pub fn find(self, arena: &'a Arena, api_version: &'a str, name: &'a str) -> Option<&'a ResourceType<'a>> {
        let custom = self.kinds.iter().rfind(|kind| kind.name == name && kind.api_version == api_version);
        let (root, origin) = match (builtin::kind(api_version, name), custom) {
            (Some(kind), _) => (custom.map_or(Type::bundled(kind.root), |kind| kind.root), SchemaSource::Builtin(kind)),
            (None, Some(kind)) => (kind.root, SchemaSource::Custom(kind)),
            (None, None) => return None,
        };
        Some(arena.alloc(ResourceType {
            api_version,
            name,
            root,
            origin,
            is_inferred: false,
            crd: custom.map_or(&Json::Null, |kind| kind.crd),
            inferred_subresources: InferredSubresources::default(),
        }))
    }

    /// Returns the kind of `live`. Fields that its schema lacks are inferred from its managedFields.
    pub fn resolve_live_kind(
        self,
        arena: &'a Arena,
        live: Value<'a>,
        ownership: infer::OwnedFieldsFn<'_, 'a>,
    ) -> &'a ResourceType<'a> {
        infer::add_missing_fields(arena, self.resolve_manifest_kind(arena, live), live, ownership)
    }

    /// Returns the kind that `manifest` names. Nothing is inferred, since the server has not accepted a manifest.
    pub fn resolve_manifest_kind(self, arena: &'a Arena, manifest: Value<'a>) -> &'a ResourceType<'a> {
        let (api_version, name) = (manifest.field("apiVersion").text(), manifest.field("kind").text());
        self.find(arena, api_version, name).unwrap_or_else(|| {
            let is_other_version =
                |kind: &&CustomKind| kind.name == name && parse_group(kind.api_version) == parse_group(api_version);
            let crd = self.kinds.iter().rfind(is_other_version).map_or(&Json::Null, |kind| kind.crd);
            infer::create_unknown_kind(arena, api_version, name, crd)
        })
    }
}
