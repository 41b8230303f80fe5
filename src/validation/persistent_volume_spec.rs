//! `PersistentVolumeSpec`, as a PersistentVolume and a VolumeAttachment have it.

use super::prelude::*;
use super::volume_sources::{ACCESS_MODES, SHARED_VOLUME_SOURCES};

/// In the order in which the server looks for a second source.
const SOURCES: &[&str] = &[
    "hostPath",
    "gcePersistentDisk",
    "awsElasticBlockStore",
    "glusterfs",
    "flocker",
    "nfs",
    "rbd",
    "quobyte",
    "cephfs",
    "iscsi",
    "cinder",
    "fc",
    "flexVolume",
    "azureFile",
    "vsphereVolume",
    "photonPersistentDisk",
    "portworxVolume",
    "azureDisk",
    "scaleIO",
    "local",
    "storageos",
    "csi",
];

pub const PERSISTENT_VOLUME_SPEC: Rules = &[
    Required("accessModes", ACCESS_MODES),
    AnyOf(SOURCES),
    Respelled(&[("cephfs", "cephFS")], &[Check(check_single_source)]),
    All(SHARED_VOLUME_SOURCES),
    Optional("azureFile", &[Optional("secretNamespace", &[NonEmpty])]),
    Optional("cinder", NAMESPACED_SECRET),
    Optional("csi", CSI),
    Optional("glusterfs", &[Optional("endpointsNamespace", &[Format(DNS_LABEL)])]),
    Optional("iscsi", &[Optional("secretRef", &[Required("name", &[])])]),
    Optional("local", &[Required("path", &[Format(PATH_WITHOUT_BACKSTEPS)])]),
    Optional("storageos", NAMESPACED_SECRET),
    When(Set("local"), &[Required("nodeAffinity", &[])]),
];

const NAMESPACED_SECRET: Rules = &[Optional("secretRef", &[Required("namespace", &[])])];
const SECRET_REFERENCE: Rules =
    &[Required("name", &[Format(DNS_SUBDOMAIN)]), Required("namespace", &[Format(DNS_LABEL)])];

const CSI: Rules = &[
    Required("driver", CSI_DRIVER_NAME),
    Required("volumeHandle", &[]),
    Optional("controllerPublishSecretRef", SECRET_REFERENCE),
    Optional("controllerExpandSecretRef", SECRET_REFERENCE),
    Optional("nodePublishSecretRef", SECRET_REFERENCE),
    Optional("nodeExpandSecretRef", SECRET_REFERENCE),
];

/// The server never blames `flexVolume`, so it can accompany a source that precedes it.
fn check_single_source<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let mut sources = SOURCES.iter().copied().filter(|source| is_set(spec, source));
    let Some(first) = sources.next() else { return };
    for source in sources.filter(|&source| source != "flexVolume") {
        errors.forbidden(source, format!("must not be set together with {first}")).related_to(first);
    }
}
