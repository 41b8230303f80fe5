//! Finds the writes that fail because the cluster lacks their kind or their namespace.

use crate::client::find_created_namespace;
use crate::object_set::{LiveIndex, MissingReason, ObjectKey, ObjectSet};
use crate::registry::{NAMESPACE_KIND, is_namespace};
use crate::schema::{ResourceType, is_crd};
use crate::value::Value;
use std::collections::HashSet;

/// The namespaces and the kinds that a release creates itself.
#[derive(Default)]
pub struct Prerequisites<'a> {
    created_namespaces: HashSet<&'a str>,
    /// Group, version and kind.
    created_kinds: HashSet<[&'a str; 3]>,
}

impl<'a> Prerequisites<'a> {
    pub fn new(manifests: &ObjectSet<'a>) -> Self {
        let mut prerequisites = Self::default();
        for manifest in manifests.values() {
            let key = ObjectKey::from_object(manifest);
            if is_namespace(manifest) {
                prerequisites.created_namespaces.insert(key.name);
            } else if let Some(namespace) = find_created_namespace(manifest) {
                prerequisites.created_namespaces.insert(namespace);
            } else if is_crd(manifest) {
                let (group, kind) = (manifest.at("spec.group").text(), manifest.at("spec.names.kind").text());
                let served = manifest.at("spec.versions").items().iter().filter(|it| it.field("served").is_true());
                prerequisites.created_kinds.extend(served.map(|version| [group, version.field("name").text(), kind]));
            }
        }
        prerequisites
    }

    /// Returns the message of the 404 that a write of `manifest` gets, if the snapshot in `live` shows one.
    pub fn find_missing(
        &self,
        live: &ObjectSet<'a>,
        index: &LiveIndex<'a>,
        kind: &ResourceType<'_>,
        manifest: Value<'a>,
    ) -> Option<String> {
        let (key, api_version) = (ObjectKey::from_object(manifest), manifest.field("apiVersion").text());
        let record = index.find_missing(live, key).into_iter().find(|record| record.api_version == api_version)?;
        let version = api_version.rsplit('/').next().unwrap_or_default();
        if record.reason == MissingReason::NotServed && !self.created_kinds.contains(&[key.group, version, key.kind]) {
            let remedy = "Use a version that the cluster serves, or install the CRD first";
            return Some(format!("no matches for kind \"{}\" in version \"{api_version}\". {remedy}", key.kind));
        }
        let namespace = record.key.namespace;
        let namespace_key = ObjectKey { group: "", kind: NAMESPACE_KIND, namespace: "", name: namespace };
        let is_missing = kind.namespaced() == Some(true)
            && !self.created_namespaces.contains(namespace)
            && index.find_missing(live, namespace_key).iter().any(|record| record.reason == MissingReason::NotFound);
        let remedy = "Create it first, unless the deploy tool does, as Helm does with `--create-namespace`";
        is_missing.then(|| format!("namespaces \"{namespace}\" not found. {remedy}"))
    }
}
