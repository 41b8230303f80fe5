//! The rules of PersistentVolume.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::persistent_volume_spec::PERSISTENT_VOLUME_SPEC;
use crate::validation::prelude::*;
use crate::validation::resources::POSITIVE_QUANTITY;
use crate::validation::selectors::NODE_SELECTOR;
use crate::validation::volume_sources::exceeds_iscsi_name_limit;
use crate::value::Arena;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["PersistentVolumeStatus"], literal!({ "phase": "Pending" })),
    TypeRule::hook(&["PersistentVolume"], default_spec),
    TypeRule::gated(&["PersistentVolumeSpec"], FeatureGate::VolumeAttributesClass, &["volumeAttributesClassName"])
        .only_in_kind("PersistentVolume"),
];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Check(check_iscsi_name)]).with_immutable(&[
    Immutable::at("spec.volumeMode").reported_as(Invalid, "volumeMode"),
    Immutable::at("spec").except(MUTABLE_FIELDS).reported_as(ErrorType::Forbidden, "spec.persistentvolumesource"),
    Immutable::at("spec.csi.controllerExpandSecretRef")
        .when(|old, _| !old.at("spec.csi.controllerExpandSecretRef").is_null())
        .reported_as(ErrorType::Forbidden, "spec.persistentvolumesource"),
    Immutable::at("spec.volumeAttributesClassName")
        .when(|_, new| new.at("spec.volumeAttributesClassName").is_null())
        .reported_as_forbidden(),
]);

/// All but the volume source. Some of these have a rule of their own.
const MUTABLE_FIELDS: &[&str] = &[
    "accessModes",
    "capacity",
    "claimRef",
    "csi.controllerExpandSecretRef",
    "mountOptions",
    "nodeAffinity",
    "persistentVolumeReclaimPolicy",
    "storageClassName",
    "volumeAttributesClassName",
    "volumeMode",
];

const SPEC: Rules = &[
    All(PERSISTENT_VOLUME_SPEC),
    Required("capacity", &[Values(&[Format(POSITIVE_QUANTITY)]), ReportedAs(NotSupported, "", &[Keys(STORAGE)])]),
    Optional("persistentVolumeReclaimPolicy", &[Enum(declared::PERSISTENT_VOLUME_RECLAIM_POLICY)]),
    Optional("nodeAffinity", &[Required("required", NODE_SELECTOR)]),
    Optional("storageClassName", &[Format(DNS_SUBDOMAIN)]),
    Optional("volumeMode", &[Enum(declared::PERSISTENT_VOLUME_MODE)]),
    If(
        Enabled(FeatureGate::VolumeAttributesClass),
        &[
            Optional("volumeAttributesClassName", &[NonEmpty, Format(EMPTY_OR_DNS_SUBDOMAIN)]),
            When(Set("volumeAttributesClassName"), &[Required("csi", &[])]),
        ],
    ),
    Check(check_recycled_root),
];

const STORAGE: &StringFormat = &StringFormat { description: "\"storage\"", matches: |name| name == "storage" };

/// Each deprecated node label, and the label that an update may replace it with in `nodeAffinity`.
const RENAMED_NODE_LABELS: [(&str, &str); 5] = [
    ("beta.kubernetes.io/arch", "kubernetes.io/arch"),
    ("beta.kubernetes.io/instance-type", "node.kubernetes.io/instance-type"),
    ("beta.kubernetes.io/os", "kubernetes.io/os"),
    ("failure-domain.beta.kubernetes.io/region", "topology.kubernetes.io/region"),
    ("failure-domain.beta.kubernetes.io/zone", "topology.kubernetes.io/zone"),
];

pub struct PersistentVolumeStrategy;

impl Strategy for PersistentVolumeStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        const TIME: &str = "status.lastPhaseTransitionTime";
        let (arena, old) = (write.context.arena, write.old);
        if !write.is_create() && old.at("status.phase") == new.at("status.phase") {
            new.with_default(arena, TIME, old.at(TIME))
        } else if new.at(TIME).is_null() || new.at(TIME) == old.at(TIME) {
            new.with_text(arena, TIME, write.context.now)
        } else {
            new
        }
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        const PATH: &str = "spec.nodeAffinity";
        let context = write.context;
        let normalize = |volume: Value<'a>| rename_node_labels(context.arena, volume.at(PATH));
        let is_fixed = !write.old.at(PATH).is_null() && !context.is_enabled(FeatureGate::MutablePVNodeAffinity);
        if is_fixed && normalize(write.old) != normalize(new) {
            write.forbid_change(new, &Immutable::at(PATH).reported_as(Invalid, "nodeAffinity"), errors);
        }
    }
}

/// The same spec type inside a VolumeAttachment gets neither default.
fn default_spec<'a>(context: &RequestContext<'a, '_>, volume: Value<'a>, _: Value<'a>) -> Value<'a> {
    let defaults = literal!({ "spec": { "persistentVolumeReclaimPolicy": "Retain", "volumeMode": "Filesystem" } });
    volume.with_defaults(context.arena, defaults)
}

fn rename_node_labels<'a>(arena: &'a Arena, affinity: Value<'a>) -> Value<'a> {
    affinity.map_items_at(arena, "required.nodeSelectorTerms", |term| {
        term.map_items_at(arena, "matchExpressions", |requirement| {
            let renamed = RENAMED_NODE_LABELS.iter().find(|labels| labels.0 == requirement.field("key").text());
            renamed.map_or(requirement, |labels| requirement.with_text(arena, "key", labels.1))
        })
    })
}

fn check_iscsi_name<'a>(volume: Value<'a>, errors: &mut ErrorList<'a>) {
    if exceeds_iscsi_name_limit(volume.at("metadata.name").text(), volume.at("spec.iscsi")) {
        let detail = "must have fewer than 64 bytes together with metadata.name";
        errors.invalid("spec.iscsi.targetPortal", detail).reported_as("spec.iscsi.targetportal");
    }
}

fn check_recycled_root<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let path = spec.at("hostPath.path").text();
    let is_root = path.starts_with('/') && path.split('/').all(|segment| matches!(segment, "" | "."));
    if is_root && spec.field("persistentVolumeReclaimPolicy").text() == "Recycle" {
        errors.forbidden("persistentVolumeReclaimPolicy", "must not be \"Recycle\" for the host path /");
    }
}
