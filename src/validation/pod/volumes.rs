//! The volumes of a pod.

use super::environment::{RESOURCE_FIELD_SELECTOR, VOLUME_FIELD_PATHS, check_field_selector};
use crate::validation::metadata::TEMPLATE_META;
use crate::validation::prelude::*;
use crate::validation::resources::NON_NEGATIVE_QUANTITY;
use crate::validation::volume_sources::{
    PERSISTENT_VOLUME_CLAIM_SPEC, SHARED_VOLUME_SOURCES, exceeds_iscsi_name_limit,
};

/// In the order in which the server looks for a second source.
const SOURCES: &[&str] = &[
    "emptyDir",
    "hostPath",
    "gitRepo",
    "gcePersistentDisk",
    "awsElasticBlockStore",
    "secret",
    "nfs",
    "iscsi",
    "glusterfs",
    "flocker",
    "persistentVolumeClaim",
    "rbd",
    "cinder",
    "cephfs",
    "quobyte",
    "downwardAPI",
    "fc",
    "flexVolume",
    "configMap",
    "azureFile",
    "vsphereVolume",
    "photonPersistentDisk",
    "portworxVolume",
    "azureDisk",
    "storageos",
    "projected",
    "scaleIO",
    "csi",
    "ephemeral",
    "image",
];

const FILE_MODE: Rules = &[Range(0, 0o777)];

pub const VOLUME: Rules = &[
    Required("name", &[Format(DNS_LABEL)]),
    Respelled(&[("cephfs", "cephFS"), ("downwardAPI", "downwarAPI")], &[Exclusive(SOURCES)]),
    Optional("configMap", &[Required("name", &[]), All(KEY_FILES), Optional("defaultMode", FILE_MODE)]),
    Optional("secret", &[Required("secretName", &[]), All(KEY_FILES), Optional("defaultMode", FILE_MODE)]),
    Optional("downwardAPI", &[All(DOWNWARD_API_FILES), Optional("defaultMode", FILE_MODE)]),
    Optional("projected", PROJECTED),
    Optional("emptyDir", &[Optional("sizeLimit", &[Reason(ErrorType::Forbidden, &[Format(NON_NEGATIVE_QUANTITY)])])]),
    Optional("persistentVolumeClaim", &[Required("claimName", &[])]),
    Optional("ephemeral", &[Required("volumeClaimTemplate", CLAIM_TEMPLATE)]),
    Optional("csi", CSI),
    Optional("gitRepo", &[Required("repository", &[]), Optional("directory", &[Format(DESCENDING_PATH)])]),
    Optional("image", IMAGE),
    All(SHARED_VOLUME_SOURCES),
    Check(|volume, errors| {
        if exceeds_iscsi_name_limit(volume.field("name").text(), volume.field("iscsi")) {
            errors.invalid("name", "must have fewer than 64 bytes together with iscsi.targetPortal");
        }
    }),
];

const CLAIM_TEMPLATE: Rules = &[Optional("metadata", TEMPLATE_META), Optional("spec", PERSISTENT_VOLUME_CLAIM_SPEC)];

const CSI: Rules = &[
    Required("driver", CSI_DRIVER_NAME),
    Optional("nodePublishSecretRef", &[Required("name", &[])]),
    Renamed("nodePublishSecretRef", "", &[Optional("name", &[Format(DNS_SUBDOMAIN)])]),
];

const IMAGE: Rules = &[
    Optional("pullPolicy", &[Enum(declared::PULL_POLICY)]),
    If(Since(KubernetesVersion::V1_37), &[Ratcheted(Ratchet::ImageVolumeReference, &[Required("reference", &[])])]),
];

const FILE: Rules = &[Required("path", &[Format(VOLUME_FILE_PATH)]), Optional("mode", FILE_MODE)];
const KEY_FILES: Rules = &[Optional("items", &[Items(&[Required("key", &[]), All(FILE)])])];
const DOWNWARD_API_FILES: Rules = &[Renamed("items", "", &[UnindexedItems(DOWNWARD_API_FILE)])];

const DOWNWARD_API_FILE: Rules = &[
    All(FILE),
    AnyOf(&["fieldRef", "resourceFieldRef"]),
    ReportedAs(Invalid, "", &[Exclusive(&["fieldRef", "resourceFieldRef"])]),
    Optional("fieldRef", &[Check(|selector, errors| check_field_selector(selector, VOLUME_FIELD_PATHS, errors))]),
    Optional("resourceFieldRef", &[Required("containerName", &[]), All(RESOURCE_FIELD_SELECTOR)]),
];

const PROJECTED: Rules = &[
    Optional("defaultMode", FILE_MODE),
    Optional("sources", &[Items(PROJECTION)]),
    Renamed("sources", "", &[UnindexedItems(&[Renamed("serviceAccountToken", "", TOKEN_PATH)])]),
    Check(check_distinct_paths),
];

const TOKEN_PATH: Rules = &[Required("path", &[Ratcheted(Ratchet::ProjectedTokenPath, &[Format(VOLUME_FILE_PATH)])])];

const PROJECTION: Rules = &[
    ReportedAs(
        ErrorType::Forbidden,
        "",
        &[Exclusive(&[
            "secret",
            "configMap",
            "downwardAPI",
            "serviceAccountToken",
            "clusterTrustBundle",
            "podCertificate",
        ])],
    ),
    Optional("secret", &[Required("name", &[]), All(KEY_FILES)]),
    Optional("configMap", &[Required("name", &[]), All(KEY_FILES)]),
    Optional("downwardAPI", DOWNWARD_API_FILES),
    Optional("serviceAccountToken", &[Optional("expirationSeconds", TOKEN_EXPIRATION_SECONDS)]),
    Optional("clusterTrustBundle", CLUSTER_TRUST_BUNDLE),
    Optional("podCertificate", POD_CERTIFICATE),
];

const CLUSTER_TRUST_BUNDLE: Rules = &[
    AnyOf(&["name", "signerName"]),
    ReportedAs(Invalid, "", &[Exclusive(&["name", "signerName"])]),
    Optional("name", &[NonEmpty]),
    Optional("signerName", &[NonEmpty, Format(SIGNER_NAME)]),
    Optional("labelSelector", LABEL_SELECTOR),
    When(Set("name"), &[Reason(Invalid, &[Forbidden(&["labelSelector"])])]),
    Required("path", &[Format(VOLUME_FILE_PATH)]),
];

const POD_CERTIFICATE: Rules = &[
    Required("signerName", &[Format(SIGNER_NAME)]),
    Reason(
        NotSupported,
        &[Required("keyType", &[Enum(&["RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"])])],
    ),
    Optional("maxExpirationSeconds", &[Range(3600, 91 * 24 * 3600)]),
    AnyOf(&["credentialBundlePath", "keyPath", "certificateChainPath"]),
    Optional("credentialBundlePath", &[Format(VOLUME_FILE_PATH)]),
    Optional("keyPath", &[Format(VOLUME_FILE_PATH)]),
    Optional("certificateChainPath", &[Format(VOLUME_FILE_PATH)]),
];

fn check_distinct_paths<'a>(projected: Value<'a>, errors: &mut ErrorList<'a>) {
    let files = projected.field("sources").items().iter().enumerate().flat_map(|(source_index, source)| {
        source.entries().iter().flat_map(move |&(name, projection)| {
            projection.field("items").items().iter().enumerate().map(move |(index, file)| {
                ((("sources", source_index), name, "items", index, "path"), file.field("path").text())
            })
        })
    });
    for_each_duplicate(files.filter(|file| !file.1.is_empty()), |first, repeat| {
        errors.invalid(repeat, "another file of the volume has the same path").related_to(first).reported_at("");
    });
}
