//! The allowlist: the scalars of a Secret that may be shown.

use super::detection::{declares_data, has_data_key, is_data_key};
use crate::fieldpath::PathElement;
use crate::value::Value;

/// Prefixes of annotation keys whose values configure a tool and hold no credential.
const HARMLESS_ANNOTATION_PREFIXES: &[&str] = &[
    "applyset.kubernetes.io/",
    "argocd.argoproj.io/",
    "cert-manager.io/",
    "config.kubernetes.io/",
    "helm.sh/",
    "helm.toolkit.fluxcd.io/",
    "internal.config.kubernetes.io/",
    "kubernetes.io/service-account.name",
    "kubernetes.io/service-account.uid",
    "kustomize.toolkit.fluxcd.io/",
    "meta.helm.sh/",
    "pulumi.com/",
];

const METADATA_FIELDS: &[&str] = &[
    "creationTimestamp",
    "deletionGracePeriodSeconds",
    "deletionTimestamp",
    "generateName",
    "generation",
    "name",
    "namespace",
    "resourceVersion",
    "selfLink",
    "uid",
];
const MANAGED_FIELDS_ENTRY_FIELDS: &[&str] =
    &["apiVersion", "fieldsType", "manager", "operation", "subresource", "time"];
const OWNER_REFERENCE_FIELDS: &[&str] = &["apiVersion", "blockOwnerDeletion", "controller", "kind", "name", "uid"];

/// Decides which scalars of one Secret are sensitive.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct SecretPolicy {
    /// `data` or `stringData` is mis-indented under `labels`, so its keys may have become labels.
    pub hides_labels: bool,
}

impl SecretPolicy {
    pub fn from_secret(secret: Value<'_>) -> Self {
        Self { hides_labels: has_data_key(secret.at("metadata.labels")) }
    }

    /// Returns true if the scalar `text` at `path`, relative to the Secret, must be hidden.
    pub fn is_sensitive(self, path: &[PathElement<'_>], text: &str) -> bool {
        use PathElement::Field;
        // A mis-indented line continues the plain scalar above it, after a space.
        let is_one_word = !text.contains(char::is_whitespace);
        let is_harmless = match *path {
            [Field("apiVersion" | "kind" | "type" | "immutable")] => is_one_word,
            [Field("metadata"), Field(field)] => METADATA_FIELDS.contains(&field) && is_one_word,
            [Field("metadata"), Field("labels"), Field(key)] => !self.hides_labels && !is_data_key(key) && is_one_word,
            [Field("metadata"), Field("annotations"), Field(key)] => {
                HARMLESS_ANNOTATION_PREFIXES.iter().any(|prefix| key.starts_with(prefix)) && !declares_data(text)
            }
            [Field("metadata"), Field("finalizers"), item] => !matches!(item, Field(_)) && is_one_word,
            [Field("metadata"), Field("managedFields"), _, Field(field)] => {
                MANAGED_FIELDS_ENTRY_FIELDS.contains(&field)
            }
            [Field("metadata"), Field("ownerReferences"), _, Field(field)] => OWNER_REFERENCE_FIELDS.contains(&field),
            _ => false,
        };
        !is_harmless
    }
}
