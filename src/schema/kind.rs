//! A kind at one version, and the source of its schema.

use super::builtin::{BuiltinKind, suggest_builtin_kind};
use super::group::parse_group;
use super::model::Type;
use super::structural::Structural;
use super::type_id::TypeId;
use crate::cluster::{ClusterConfig, ReleaseRange};
use crate::value::{Arena, Json, Value};
use itertools::Itertools;

#[derive(Clone, Copy)]
pub struct ResourceType<'a> {
    pub api_version: &'a str,
    pub name: &'a str,
    /// The merge type. A loaded OpenAPI document overrides the bundled type here, and only here.
    pub root: Type<'a>,
    pub origin: SchemaSource<'a>,
    /// Whether `root` is inferred, wholly or in part, from the object's own managedFields.
    pub is_inferred: bool,
    /// The loaded CRD of the kind, even if it lacks this version. Null if there is none.
    pub crd: Value<'a>,
    pub inferred_subresources: InferredSubresources<'a>,
}

/// The subresources that a live object's managedFields entries name, for a kind whose CRD is not loaded.
#[derive(Clone, Copy, Default)]
pub struct InferredSubresources<'a> {
    pub has_status: bool,
    /// The dotted path that a write to `scale` owns, or "".
    pub replicas_path: &'a str,
}

impl<'a> InferredSubresources<'a> {
    pub fn from_live_object(arena: &'a Arena, live: Value<'a>) -> Self {
        let entries = live.at("metadata.managedFields").items();
        let find_entry = |name| entries.iter().find(|entry| entry.field("subresource").text() == name);
        let (mut fields, mut path) =
            (find_entry("scale").map_or(&Json::Null, |entry| entry.field("fieldsV1")), Vec::new());
        while let [(key, children)] = fields.entries() {
            path.extend(key.strip_prefix("f:"));
            fields = *children;
        }
        Self { has_status: find_entry("status").is_some(), replicas_path: arena.alloc_str(&path.join(".")) }
    }
}

#[derive(Clone, Copy)]
pub enum SchemaSource<'a> {
    Builtin(BuiltinKind),
    Custom(&'a CustomKind<'a>),
    /// No schema defines the kind.
    Unknown,
}

/// One version of a kind from a CRD or an OpenAPI document.
#[derive(Clone, Copy)]
pub struct CustomKind<'a> {
    pub api_version: &'a str,
    pub name: &'a str,
    pub root: Type<'a>,
    /// The structural schema, as in `openAPIV3Schema`. From an OpenAPI document it may hold `$ref`.
    pub schema: Value<'a>,
    /// The compiled form of `schema`.
    pub structural: &'a Structural<'a>,
    pub namespaced: bool,
    pub has_status: bool,
    /// The CRD's `subresources.scale`, or null.
    pub scale: Value<'a>,
    /// The whole CRD, or null for a kind from an OpenAPI document.
    pub crd: Value<'a>,
}

impl<'a> ResourceType<'a> {
    pub fn group(&self) -> &'a str {
        parse_group(self.api_version)
    }

    /// Returns the message of a 404, if the kind or its version is certainly not served.
    pub fn format_unknown_kind_message(&self) -> Option<String> {
        if !self.crd.is_null() {
            return self.format_unserved_version_message();
        }
        let (api_version, name) = matches!(self.origin, SchemaSource::Unknown)
            .then(|| suggest_builtin_kind(self.api_version, self.name))??;
        Some(format!(
            "the server has no {} in {}; write `{name}` with `apiVersion: {api_version}`",
            self.name, self.api_version
        ))
    }

    fn format_unserved_version_message(&self) -> Option<String> {
        let Self { api_version, name, crd, .. } = *self;
        let is_served = |version: &&Value<'_>| !matches!(version.field("served"), Json::Bool(false));
        let served =
            crd.at("spec.versions").items().iter().filter(is_served).map(|version| version.field("name").text());
        if served.clone().any(|version| api_version.rsplit('/').next() == Some(version)) {
            return None;
        }
        let alternatives = match served.map(|version| format!("`apiVersion: {}/{version}`", self.group())).join(" or ")
        {
            versions if versions.is_empty() => "it serves no version".to_owned(),
            versions => format!("use {versions}"),
        };
        Some(format!("the CustomResourceDefinition of {name} does not serve {api_version}; {alternatives}"))
    }

    /// The releases that serve the kind at this API version. A loaded schema shows that the cluster does.
    pub fn served_releases(&self) -> ReleaseRange {
        match (self.origin, self.root.id()) {
            (SchemaSource::Builtin(kind), TypeId::Builtin(_)) => kind.releases,
            _ => ReleaseRange::ALL,
        }
    }

    /// Why `cluster` has no such endpoint, if it runs a release that does not serve this built-in kind and version.
    pub fn format_unserved_release_message(&self, cluster: &ClusterConfig) -> Option<String> {
        let (Self { name, api_version, .. }, releases) = (self, self.served_releases());
        let release = cluster.api_release().filter(|&release| !releases.contains(release))?;
        Some(format!("Kubernetes {release} does not serve {name} at {api_version}, which needs {releases}"))
    }

    /// Returns `None` if no schema declares the scope.
    pub fn namespaced(&self) -> Option<bool> {
        match self.origin {
            SchemaSource::Builtin(kind) => Some(kind.namespaced),
            SchemaSource::Custom(kind) => Some(kind.namespaced),
            SchemaSource::Unknown => None,
        }
    }
}
