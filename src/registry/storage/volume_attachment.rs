//! The rules of VolumeAttachment.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{ResetFields, Strategy};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::persistent_volume_spec::PERSISTENT_VOLUME_SPEC;
use crate::validation::prelude::*;

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::gated(&["VolumeError"], FeatureGate::MutableCSINodeAllocatableCount, &["errorCode"])];

const RULES: KindRules =
    KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS)]).with_immutable(&[Immutable::at("spec")]);

const SPEC: Rules = &[
    Required("attacher", CSI_DRIVER_NAME),
    Optional("nodeName", &[Format(DNS_SUBDOMAIN)]),
    Optional("source", SOURCE),
];

const SOURCE: Rules = &[
    AnyOf(&["inlineVolumeSpec", "persistentVolumeName"]),
    ReportedAs(ErrorType::Forbidden, "", &[Exclusive(&["inlineVolumeSpec", "persistentVolumeName"])]),
    Optional("persistentVolumeName", &[NonEmpty, Format(DNS_SUBDOMAIN)]),
    If(Unset("persistentVolumeName"), &[Optional("inlineVolumeSpec", INLINE_VOLUME_SPEC)]),
];

const INLINE_VOLUME_SPEC: Rules = &[
    All(PERSISTENT_VOLUME_SPEC),
    Required("csi", &[]),
    Forbidden(&["capacity", "claimRef", "nodeAffinity", "storageClassName"]),
    Optional("persistentVolumeReclaimPolicy", &[Reason(ErrorType::Forbidden, &[Enum(&["Retain"])])]),
    Optional("volumeMode", &[Reason(ErrorType::Forbidden, &[Enum(&["Filesystem"])])]),
];

const VOLUME_ERROR: Rules = &[Optional("message", &[MaxLength(1024)]), Optional("errorCode", NON_NEGATIVE)];

const STATUS: Rules = &[
    Optional("attachmentMetadata", AT_MOST_256_KIB),
    Optional("attachError", VOLUME_ERROR),
    Optional("detachError", VOLUME_ERROR),
];

pub struct VolumeAttachmentStrategy;

impl Strategy for VolumeAttachmentStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status => {
                ResetFields { restored: ResetFields::SPEC_AND_METADATA, unowned: &["spec", "metadata"] }
            }
            other => ResetFields::from_subresource(other),
        }
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
