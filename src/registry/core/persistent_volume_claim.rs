//! The rules of PersistentVolumeClaim.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{Dependents, Strategy, Write};
use crate::scheme::{self, CustomUsage, TypeRule};
use crate::validation::prelude::*;
use crate::validation::resources::{NON_NEGATIVE_QUANTITY, to_nanos};
use crate::validation::volume_sources::PERSISTENT_VOLUME_CLAIM_SPEC;
use crate::value::{Arena, Value, literal};

const KIND: &str = "PersistentVolumeClaim";

const CROSS_NAMESPACE_SOURCE: CustomUsage = CustomUsage {
    find: |spec| CustomUsage::find_at(spec, "dataSourceRef", |source| !source.field("namespace").text().is_empty()),
    remove: |arena, spec| spec.without(arena, "dataSourceRef"),
};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["PersistentVolumeClaimSpec"], literal!({ "volumeMode": "Filesystem" })),
    TypeRule::defaults(&["PersistentVolumeClaimStatus"], literal!({ "phase": "Pending" })),
    TypeRule::gated_custom(
        &["PersistentVolumeClaimSpec"],
        FeatureGate::CrossNamespaceVolumeDataSource,
        CROSS_NAMESPACE_SOURCE,
    )
    .only_in_kind(KIND),
    TypeRule::gated(&["PersistentVolumeClaimSpec"], FeatureGate::VolumeAttributesClass, &["volumeAttributesClassName"])
        .only_in_kind(KIND),
    TypeRule::gated(
        &["PersistentVolumeClaimStatus"],
        FeatureGate::VolumeAttributesClass,
        &["currentVolumeAttributesClassName", "modifyVolumeStatus"],
    )
    .only_in_kind(KIND),
    TypeRule::gated(
        &["PersistentVolumeClaimStatus"],
        FeatureGate::RecoverVolumeExpansionFailure,
        &["allocatedResources", "allocatedResourceStatuses"],
    )
    .only_in_kind(KIND),
    TypeRule::gated(&["PersistentVolumeClaimStatus"], FeatureGate::CSIVolumeHealth, &["healthStatus"])
        .only_in_kind(KIND),
];

const CLASS_ANNOTATION: &str = "volume.beta.kubernetes.io/storage-class";
const SIZE: &str = "spec.resources.requests.storage";
const ATTRIBUTES_CLASS: &str = "spec.volumeAttributesClassName";

const RULES: KindRules = KindRules::new(&[Optional("spec", PERSISTENT_VOLUME_CLAIM_SPEC), Optional("status", STATUS)])
    .with_immutable(&[
        immutable_in_spec("spec").except(&[
            "resources.requests.storage",
            "storageClassName",
            "volumeAttributesClassName",
            "volumeName",
        ]),
        immutable_in_spec("spec.volumeName").when(|old, _| !old.at("spec.volumeName").is_null()),
        immutable_in_spec("spec.storageClassName").when(|old, new| !can_set_class(old, new)),
        immutable_in_spec(SIZE).when(|old, _| !is_bound(old)),
        immutable_in_spec(ATTRIBUTES_CLASS).when(|old, _| !is_bound(old)),
    ]);

const fn immutable_in_spec(path: &'static str) -> Immutable {
    Immutable::at(path).reported_as(ErrorType::Forbidden, "spec")
}

const RESOURCE_KEYS: Rules = &[
    ReportedAs(Invalid, "", &[Keys(QUALIFIED_NAME)]),
    ReportedAs(
        NotSupported,
        "",
        &[Keys(&StringFormat {
            description: "\"storage\" or a name with a domain prefix",
            matches: |name| name == "storage" || name.contains('/') && !name.contains("kubernetes.io/"),
        })],
    ),
];

const STATUS: Rules = &[
    Optional("capacity", &[Values(&[Format(NON_NEGATIVE_QUANTITY)])]),
    Optional("allocatedResources", &[All(RESOURCE_KEYS), Values(&[Format(NON_NEGATIVE_QUANTITY)])]),
    If(Since(KubernetesVersion::V1_34), &[Optional("allocatedResourceStatuses", RESOURCE_STATUSES)]),
    If(
        Before(KubernetesVersion::V1_34),
        &[Renamed("allocatedResourceStatuses", "allocatedResourceStatus", RESOURCE_STATUSES)],
    ),
];

const RESOURCE_STATUSES: Rules =
    &[All(RESOURCE_KEYS), ReportedAs(NotSupported, "", &[Values(&[Enum(declared::CLAIM_RESOURCE_STATUS)])])];

pub struct PersistentVolumeClaimStrategy;

impl Strategy for PersistentVolumeClaimStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn find_dependents<'a>(&self, _: Value<'a>) -> Option<Dependents<'a>> {
        Some(Dependents::Volume)
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if !write.is_to_main_resource() {
            return new;
        }
        let arena = write.context.arena;
        // The server drops a disabled data source first.
        let new = scheme::encode_for_storage(write.context, write.root, new, write.old);
        new.with_at(arena, "spec", synchronize_data_sources(arena, write.old.field("spec"), new.field("spec")))
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if !write.is_to_main_resource() {
            return;
        }
        let old = write.old;
        let [old_size, new_size, capacity] =
            [old.at(SIZE), new.at(SIZE), old.at("status.capacity.storage")].map(|it| to_nanos(it.text()));
        let can_shrink = write.context.is_enabled(FeatureGate::RecoverVolumeExpansionFailure) && new_size > capacity;
        if new_size < old_size && !can_shrink {
            errors.forbidden(SIZE, "must not shrink to the current capacity or below it");
        }
        let is_class_in_use = !old.at("status.currentVolumeAttributesClassName").is_null();
        if is_class_in_use && new.at(ATTRIBUTES_CLASS).text().is_empty() && write.has_changed(new, ATTRIBUTES_CLASS) {
            errors.forbidden(ATTRIBUTES_CLASS, "must not be cleared while the volume has an attributes class");
        }
        let [old_class, new_class] = [old, new].map(|claim| claim.at("metadata.annotations").field(CLASS_ANNOTATION));
        let is_moved_to_field =
            new_class.is_null() && can_set_class(old, new) && new.at("spec.storageClassName") == old_class;
        if old_class.text() != new_class.text() && !is_moved_to_field {
            errors
                .invalid(("metadata.annotations", Step::Field(CLASS_ANNOTATION)), "field is immutable")
                .with_origin(Origin::Immutable);
        }
    }
}

/// `dataSource` and `dataSourceRef` mirror each other, although the older field supports only two kinds.
fn synchronize_data_sources<'a>(arena: &'a Arena, old_spec: Value<'a>, spec: Value<'a>) -> Value<'a> {
    let [source, reference] = ["dataSource", "dataSourceRef"].map(|key| spec.field(key));
    if !reference.is_null() {
        return if reference.field("namespace").text().is_empty() {
            spec.with_default(arena, "dataSource", reference.without(arena, "namespace"))
        } else {
            spec
        };
    }
    let kind = (source.field("apiGroup").text(), source.field("kind").text());
    let is_supported = matches!(kind, ("", "PersistentVolumeClaim") | ("snapshot.storage.k8s.io", "VolumeSnapshot"));
    if is_supported || old_spec.get("dataSource").is_some() {
        spec.with_at(arena, "dataSourceRef", source)
    } else {
        spec.without(arena, "dataSource")
    }
}

fn is_bound(claim: Value<'_>) -> bool {
    claim.at("status.phase").text() == "Bound"
}

/// An unset class can be set, though only to the one that the beta annotation names.
fn can_set_class(old: Value<'_>, new: Value<'_>) -> bool {
    let annotated = old.at("metadata.annotations").get(CLASS_ANNOTATION);
    old.at("spec.storageClassName").is_null() && annotated.is_none_or(|name| name == new.at("spec.storageClassName"))
}
