//! The rules of CSINode.

use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::registry::strategy::{ResetFields, Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::gated(&["CSINodeStatus"], FeatureGate::CSIVolumeHealth, &["storageHealth"])];

const RULES: KindRules =
    KindRules::new(&[Optional("spec", &[Optional("drivers", &[Items(DRIVER), All(UNIQUE_NAMES)])])]);

const DRIVER: Rules = &[
    Required("name", CSI_DRIVER_NAME),
    Required("nodeID", &[Reason(Invalid, &[MaxLength(256)])]),
    Optional("allocatable", &[Optional("count", NON_NEGATIVE)]),
    Renamed(
        "topologyKeys",
        "",
        &[
            UnindexedItems(&[NonEmpty, Format(QUALIFIED_NAME)]),
            ReportedAs(ErrorType::Duplicate, "", &[Unique(&[], "")]),
        ],
    ),
];

pub struct CsiNodeStrategy;

impl Strategy for CsiNodeStrategy {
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

    fn serves_subresource(&self, context: &RequestContext<'_, '_>) -> bool {
        context.scheme.cluster.api_release().is_none_or(|release| release >= KubernetesVersion::V1_37)
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let can_change_count = write.context.is_enabled(FeatureGate::MutableCSINodeAllocatableCount);
        let fields = &["nodeID", "topologyKeys", "allocatable"][..if can_change_count { 2 } else { 3 }];
        let is_reported_by_type = write.context.version() == KubernetesVersion::V1_32;
        let old_drivers = ListIndex::new(write.old.at("spec.drivers"), "name");
        for (index, driver) in new.at("spec.drivers").items().iter().enumerate() {
            let Some(old) = old_drivers.find(driver.field("name").text()) else { continue };
            if let Some(&field) = fields.iter().find(|field| old.field(field) != driver.field(field)) {
                errors
                    .invalid(("spec.drivers", index, field), "field is immutable")
                    .reported_as(if is_reported_by_type { "CSINodeDriver" } else { "spec.drivers" })
                    .with_origin(Origin::Immutable);
            }
        }
    }
}
