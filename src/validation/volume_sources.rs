//! The sources that pods' volumes and PersistentVolumes share, and the specs of claims.

use super::common::*;
use super::declared;
use super::error_list::ErrorList;
use super::field_error::ErrorType::{self, Invalid, NotSupported};
use super::formats::*;
use super::path::Step;
use super::resources::POSITIVE_QUANTITY;
use super::rule::{Condition::*, Ratchet, Rule::*, Rules};
use super::selectors::LABEL_SELECTOR;
use super::walk::is_set;
use crate::cluster::FeatureGate;
use crate::value::Value;

const BYTE_RANGE: Rules = &[Range(0, 255)];
pub const NAMED_REFERENCE: Rules = &[Required("name", &[])];

/// The sources whose rules are the same in a pod and in a PersistentVolume.
pub const SHARED_VOLUME_SOURCES: Rules = &[
    Optional("awsElasticBlockStore", &[Required("volumeID", &[]), Optional("partition", BYTE_RANGE)]),
    Optional("azureDisk", AZURE_DISK),
    Optional("azureFile", &[Required("secretName", &[]), Required("shareName", &[])]),
    Optional("cephfs", &[Required("monitors", &[])]),
    Optional("cinder", &[Required("volumeID", &[]), Optional("secretRef", NAMED_REFERENCE)]),
    Optional("fc", FIBRE_CHANNEL),
    Optional("flexVolume", &[Required("driver", &[]), Optional("options", &[Keys(FLEX_OPTION)])]),
    Optional("flocker", FLOCKER),
    Renamed("gcePersistentDisk", "persistentDisk", &[Required("pdName", &[]), Optional("partition", BYTE_RANGE)]),
    Optional("glusterfs", &[Required("endpoints", &[]), Required("path", &[])]),
    Optional("hostPath", HOST_PATH),
    Optional("iscsi", ISCSI),
    Optional("nfs", &[Required("server", &[]), Required("path", &[Format(ABSOLUTE_PATH)])]),
    Optional("photonPersistentDisk", &[Required("pdID", &[])]),
    Optional("portworxVolume", &[Required("volumeID", &[])]),
    Optional("quobyte", QUOBYTE),
    Optional("rbd", &[Required("monitors", &[]), Required("image", &[])]),
    Optional("scaleIO", &[Required("gateway", &[]), Required("system", &[]), Required("volumeName", &[])]),
    Optional("storageos", STORAGE_OS),
    Optional("vsphereVolume", &[Required("volumePath", &[])]),
];

const HOST_PATH: Rules =
    &[Required("path", &[Format(PATH_WITHOUT_BACKSTEPS)]), Optional("type", &[Enum(declared::HOST_PATH_TYPE)])];

const MANAGED_DISK_URI: &StringFormat =
    &StringFormat { description: "a path under /subscriptions/", matches: |text| text.starts_with("/subscriptions/") };
const BLOB_DISK_URI: &StringFormat =
    &StringFormat { description: "an https URL", matches: |text| text.starts_with("https://") };

const AZURE_DISK: Rules = &[
    Required("diskName", &[]),
    Required("diskURI", &[]),
    Optional("cachingMode", &[Enum(declared::AZURE_DATA_DISK_CACHING_MODE)]),
    Optional("kind", &[Enum(declared::AZURE_DATA_DISK_KIND)]),
    When(
        Is("kind", &["Managed"]),
        &[Optional("diskURI", &[ReportedAs(NotSupported, "", &[Format(MANAGED_DISK_URI)])])],
    ),
    When(
        IsNot("kind", &["Managed"]),
        &[Optional("diskURI", &[ReportedAs(NotSupported, "", &[Format(BLOB_DISK_URI)])])],
    ),
];

const FIBRE_CHANNEL: Rules = &[
    ReportedAs(ErrorType::Required, "targetWWNs", &[AnyOf(&["targetWWNs", "wwids"])]),
    ReportedAs(Invalid, "targetWWNs", &[Exclusive(&["targetWWNs", "wwids"])]),
    When(Set("targetWWNs"), &[Required("lun", BYTE_RANGE)]),
];

const FLEX_OPTION: &StringFormat = &StringFormat {
    description: "outside the domains kubernetes.io and k8s.io",
    matches: |key| {
        let domain = format!(".{}", key.split('/').next().unwrap_or_default().to_lowercase());
        !domain.ends_with(".kubernetes.io") && !domain.ends_with(".k8s.io")
    },
};

const FLOCKER: Rules = &[
    AnyOf(&["datasetName", "datasetUUID"]),
    ReportedAs(Invalid, "", &[Exclusive(&["datasetName", "datasetUUID"])]),
    Optional(
        "datasetName",
        &[Format(&StringFormat { description: "free of '/'", matches: |text| !text.contains('/') })],
    ),
];

const ISCSI_NAME: &StringFormat = &StringFormat {
    description: "an iSCSI name in iqn, eui or naa format, such as iqn.2001-04.com.example:disk",
    matches: |text| {
        let has_digits =
            |count: usize| text.len() == 4 + count && text.bytes().skip(4).all(|it| it.is_ascii_alphanumeric());
        match text.get(..3) {
            Some("iqn") => text.match_indices("iqn.").any(|(start, _)| is_iqn_suffix(&text[start + 4..])),
            Some("eui") => has_digits(16),
            Some("naa") => has_digits(32),
            _ => false,
        }
    },
};

const ISCSI: Rules = &[
    Required("targetPortal", &[]),
    Required("iqn", &[Format(ISCSI_NAME)]),
    Optional("lun", BYTE_RANGE),
    Renamed("initiatorName", "initiatorname", &[Format(ISCSI_NAME)]),
    When(True("chapAuthDiscovery"), &[Required("secretRef", &[])]),
    When(True("chapAuthSession"), &[Required("secretRef", &[])]),
];

const HOST_PORT_LIST: &StringFormat = &StringFormat {
    description: "a comma-separated list of host:port pairs",
    matches: |text| text.split(',').all(|pair| pair.matches(':').count() == 1 || pair.contains("]:")),
};

const QUOBYTE: Rules = &[
    Required("registry", &[Format(HOST_PORT_LIST)]),
    Optional("tenant", &[ReportedAs(ErrorType::Required, "", &[MaxLength(64)])]),
    Required("volume", &[]),
];

const STORAGE_OS: Rules = &[
    Required("volumeName", &[Format(DNS_LABEL)]),
    Optional("volumeNamespace", &[Format(DNS_LABEL)]),
    Optional("secretRef", NAMED_REFERENCE),
];

/// The parameters of a StorageClass or a VolumeAttributesClass.
pub const DRIVER_PARAMETERS: Rules = &[
    Reason(ErrorType::TooLong, &[MaxItems(512)]),
    ReportedAs(Invalid, "", &[Keys(&StringFormat { description: "non-empty", matches: |key| !key.is_empty() })]),
    All(AT_MOST_256_KIB),
];

pub const ACCESS_MODES: Rules = &[
    UnindexedItems(&[Enum(declared::PERSISTENT_VOLUME_ACCESS_MODE)]),
    Check(|modes, errors| {
        let is_shared = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany"].iter().any(|mode| has_item(modes, mode));
        if is_shared && has_item(modes, "ReadWriteOncePod") {
            errors.forbidden("", "must have no other mode beside \"ReadWriteOncePod\"");
        }
    }),
];

const DATA_SOURCE: Rules = &[
    Required("name", &[]),
    Required("kind", &[]),
    Optional("apiGroup", &[Ratcheted(Ratchet::DataSourceApiGroup, &[Format(EMPTY_OR_DNS_SUBDOMAIN)])]),
    When(Is("apiGroup", &[""]), &[ReportedAs(Invalid, "", &[Optional("kind", &[Enum(&["PersistentVolumeClaim"])])])]),
];

pub const PERSISTENT_VOLUME_CLAIM_SPEC: Rules = &[
    Required("accessModes", ACCESS_MODES),
    Optional("selector", LABEL_SELECTOR),
    Optional("storageClassName", &[Format(EMPTY_OR_DNS_SUBDOMAIN)]),
    Optional("volumeMode", &[Enum(declared::PERSISTENT_VOLUME_MODE)]),
    Optional("dataSource", DATA_SOURCE),
    Optional("dataSourceRef", &[All(DATA_SOURCE), Optional("namespace", &[Format(EMPTY_OR_DNS_LABEL)])]),
    If(
        Enabled(FeatureGate::VolumeAttributesClass),
        &[Optional("volumeAttributesClassName", &[Format(EMPTY_OR_DNS_SUBDOMAIN)])],
    ),
    Check(check_storage_request),
    Check(check_data_sources_agree),
];

/// What follows `iqn.`: `2001-04.com.example:disk`.
fn is_iqn_suffix(text: &str) -> bool {
    let Some((date, rest)) = text.split_once('.') else { return false };
    let (authority, name) = rest.split_once(':').unwrap_or_default();
    date.split('-').map(|part| part.bytes().all(|it| it.is_ascii_digit()).then_some(part.len())).eq([Some(4), Some(2)])
        && !authority.is_empty()
        && authority.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.'))
        && !name.is_empty()
        && !name.bytes().any(|byte| byte.is_ascii_whitespace() || b",;*&$|".contains(&byte))
}

/// Whether the initiator name that the kubelet derives from `volume_name` is too long.
pub fn exceeds_iscsi_name_limit(volume_name: &str, iscsi: Value<'_>) -> bool {
    is_set(iscsi, "initiatorName") && volume_name.len() + iscsi.field("targetPortal").text().len() >= 64
}

fn check_storage_request<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let path = ("resources", Step::UnprintedField("requests"), Step::Key("storage"));
    match spec.at("resources.requests.storage").as_str() {
        Some(size) => POSITIVE_QUANTITY.check(path, size, errors),
        None => _ = errors.required(path, "is required"),
    }
}

fn check_data_sources_agree<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let (source, reference) = (spec.field("dataSource"), spec.field("dataSourceRef"));
    let differs = ["apiGroup", "kind", "name"].iter().any(|name| source.field(name) != reference.field(name));
    if !source.is_null() && !reference.is_null() && (differs || !reference.field("namespace").text().is_empty()) {
        errors
            .invalid("dataSource", "must equal dataSourceRef, or be unset")
            .related_to("dataSourceRef")
            .reported_at("");
    }
}
