//! `ObjectMeta`: names, labels, annotations, owner references and finalizers.

use super::common::{AT_MOST_256_KIB, has_item};
use super::duplicates::ListIndex;
use super::error_list::ErrorList;
use super::field_error::ErrorType::Invalid;
use super::formats::*;
use super::rule::{Condition::*, Rule::*, Rules};
use crate::cluster::KubernetesVersion;
use crate::value::Value;

pub const LABELS: Rules = &[ReportedAs(Invalid, "", &[Keys(QUALIFIED_NAME), Values(&[Format(LABEL_VALUE)])])];

pub const ANNOTATIONS: Rules = &[ReportedAs(Invalid, "", &[Keys(CASELESS_QUALIFIED_NAME)]), All(AT_MOST_256_KIB)];

pub const LABELS_AND_ANNOTATIONS: Rules = &[Optional("labels", LABELS), Optional("annotations", ANNOTATIONS)];

/// All but the name, whose format depends on the kind.
pub const OBJECT_META: Rules = &[
    Optional("namespace", &[Format(DNS_LABEL)]),
    All(LABELS_AND_ANNOTATIONS),
    Optional(
        "ownerReferences",
        &[
            If(Since(KubernetesVersion::V1_37), &[Items(REQUIRED_OWNER_FIELDS)]),
            If(Before(KubernetesVersion::V1_37), &[UnindexedItems(&[Reason(Invalid, REQUIRED_OWNER_FIELDS)])]),
            UnindexedItems(OWNER_REFERENCE),
            Check(check_single_controller),
        ],
    ),
    Optional("finalizers", &[UnindexedItems(&[Format(QUALIFIED_NAME)]), Check(check_deletion_finalizers)]),
];

/// Most built-in kinds require this of a finalizer.
pub const PREFIXED_FINALIZER: &StringFormat = &StringFormat {
    description: "a name with a domain prefix, such as example.com/cleanup",
    matches: |text| text.contains('/') || matches!(text, "kubernetes" | "orphan" | "foregroundDeletion"),
};

pub const PREFIXED_FINALIZERS: Rules = &[Optional("finalizers", &[Items(&[Format(PREFIXED_FINALIZER)])])];

/// The metadata of a claim template.
pub const TEMPLATE_META: Rules = &[
    All(LABELS_AND_ANNOTATIONS),
    Forbidden(&[
        "name",
        "generateName",
        "namespace",
        "uid",
        "resourceVersion",
        "generation",
        "creationTimestamp",
        "deletionTimestamp",
        "deletionGracePeriodSeconds",
        "ownerReferences",
        "finalizers",
    ]),
];

const OWNER_API_VERSION: &StringFormat = &StringFormat {
    description: "a version, or a group, '/' and a version",
    matches: |text| !text.ends_with('/') && text.matches('/').count() < 2,
};

const REQUIRED_OWNER_FIELDS: Rules =
    &[Required("apiVersion", &[]), Required("kind", &[]), Required("name", &[]), Required("uid", &[])];

const OWNER_REFERENCE: Rules = &[
    Optional("apiVersion", &[Format(OWNER_API_VERSION)]),
    Check(|owner, errors| {
        if owner.field("kind").text() == "Event" && owner.field("apiVersion").text() == "v1" {
            errors.invalid("", "an Event cannot be an owner");
        }
    }),
];

/// Validates `name` and `generateName` of the `metadata` at the current position.
pub fn validate_name<'a>(metadata: Value<'a>, format: &StringFormat, errors: &mut ErrorList<'a>) {
    if let Some(name) = metadata.field("name").as_str() {
        format.check("name", name, errors);
    }
    if let Some(prefix) = metadata.field("generateName").as_str() {
        check_name_prefix(prefix, format, "generateName", errors);
    }
}

/// Validates the start of a name, which may end with a dash.
pub fn check_name_prefix<'a>(prefix: &str, format: &StringFormat, path: &'a str, errors: &mut ErrorList<'a>) {
    // The server replaces a trailing dash, and the character before it, with a letter.
    let stem = prefix.strip_suffix('-').filter(|stem| !stem.is_empty());
    let masked = stem.map(|stem| format!("{}a", &stem[..stem.floor_char_boundary(stem.len() - 1)]));
    format.check(path, masked.as_deref().unwrap_or(prefix), errors);
}

/// Validates the change from `old` to `new`, which is the `metadata` at the current position.
pub fn validate_metadata_update<'a>(old: Value<'a>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    if old.field("deletionTimestamp").is_null() {
        return;
    }
    let existing = ListIndex::new(old.field("finalizers"), "");
    for (index, finalizer) in new.field("finalizers").items().iter().enumerate() {
        if !existing.contains(finalizer.text()) {
            let detail = "must not be added to an object that is being deleted";
            errors.forbidden(("finalizers", index), detail).reported_at("finalizers");
        }
    }
}

fn check_single_controller<'a>(owners: Value<'a>, errors: &mut ErrorList<'a>) {
    let mut controllers = owners.items().iter().enumerate().filter(|(_, owner)| owner.field("controller").is_true());
    if let (Some((first, _)), Some((second, _))) = (controllers.next(), controllers.next()) {
        let detail = "only one owner can be the controller";
        errors.invalid((second, "controller"), detail).related_to((first, "controller")).reported_at("");
    }
}

fn check_deletion_finalizers<'a>(finalizers: Value<'a>, errors: &mut ErrorList<'a>) {
    if has_item(finalizers, "orphan") && has_item(finalizers, "foregroundDeletion") {
        errors.invalid("", "must not have both \"orphan\" and \"foregroundDeletion\"");
    }
}
