//! The rules of ResourceSlice.

use super::devices::{HAS_CURRENT_LAYOUT, POOL_NAME, TAINT, check_attribute_name};
use crate::cluster::FeatureGate;
use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::validation::selectors::NODE_SELECTOR;

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::gated(
        &["ResourceSliceSpec"],
        FeatureGate::DRAPartitionableDevices,
        &["perDeviceNodeSelection", "sharedCounters"],
    ),
    TypeRule::gated(
        &["Device"],
        FeatureGate::DRAPartitionableDevices,
        &["allNodes", "consumesCounters", "nodeName", "nodeSelector"],
    ),
    TypeRule::gated(
        &["Device"],
        FeatureGate::DRADeviceBindingConditions,
        &["bindingConditions", "bindingFailureConditions", "bindsToNode"],
    ),
    TypeRule::gated(&["Device"], FeatureGate::DRADeviceTaints, &["taints"]),
    TypeRule::gated(&["Device"], FeatureGate::DRAConsumableCapacity, &["allowMultipleAllocations"]),
    TypeRule::gated(&["DeviceCapacity"], FeatureGate::DRAConsumableCapacity, &["requestPolicy"]),
    TypeRule::gated(&["ResourceSliceSpec"], FeatureGate::DRAPartitionableDevicesType, &["partitionTypeAttribute"]),
    TypeRule::gated(&["ResourceSliceSpec"], FeatureGate::DRAOptionalNodeOperations, &["skipNodeOperations"]),
    TypeRule::gated(
        &["Device"],
        FeatureGate::DRANodeAllocatableResources,
        &["nodeAllocatableResourceMappings", "nodeAllocatableResources"],
    ),
    TypeRule::gated(&["DeviceCounterConsumption"], FeatureGate::DRADeviceCompatibilityGroups, &["compatibilityGroups"]),
    TypeRule::gated(
        &["DeviceAttribute"],
        FeatureGate::DRAListTypeAttributes,
        &["bools", "ints", "strings", "versions"],
    ),
];

const RULES: KindRules =
    KindRules::new(&[Optional("spec", SPEC), If(HAS_CURRENT_LAYOUT, &[Optional("spec", CURRENT_SPEC)])])
        .include_declared_rules()
        .with_immutable(&[
            Immutable::at("spec.driver"),
            Immutable::at("spec.nodeName"),
            Immutable::at("spec.pool.name"),
        ]);

const NODE_SELECTIONS: &[&str] = &["nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"];

const SPEC: Rules = &[
    Required("driver", CSI_DRIVER_NAME),
    Optional(
        "pool",
        &[Required("name", POOL_NAME), Optional("resourceSliceCount", POSITIVE), Optional("generation", NON_NEGATIVE)],
    ),
    AnyOf(NODE_SELECTIONS),
    ReportedAs(Invalid, "", &[Exclusive(NODE_SELECTIONS)]),
    Optional("nodeName", &[Format(DNS_SUBDOMAIN)]),
    Optional("nodeSelector", &[All(NODE_SELECTOR), Optional("nodeSelectorTerms", &[Reason(Invalid, &[MaxItems(1)])])]),
    If(Since(KubernetesVersion::V1_35), &[ReportedAs(Invalid, "", &[Exclusive(&["devices", "sharedCounters"])])]),
    Optional("allNodes", &[Check(check_true)]),
    Optional("perDeviceNodeSelection", &[Check(check_true)]),
    Optional("devices", &[MaxItems(128), Items(&[Optional("name", &[Format(DNS_LABEL)])])]),
    If(Before(KubernetesVersion::V1_35), &[Optional("devices", UNIQUE_NAMES)]),
    If(Since(KubernetesVersion::V1_35), &[Optional("devices", &[Unique(&["name"], "")])]),
];

const CURRENT_SPEC: Rules = &[
    Optional("devices", &[Items(DEVICE)]),
    When(True("perDeviceNodeSelection"), &[Optional("devices", &[Items(DEVICE_WITH_NODES)])]),
    When(
        Unset("perDeviceNodeSelection"),
        &[Optional("devices", &[Items(&[ReportedAs(Invalid, "", &[Forbidden(DEVICE_NODE_SELECTIONS)])])])],
    ),
];

const DEVICE_NODE_SELECTIONS: &[&str] = &["nodeName", "nodeSelector", "allNodes"];

const DEVICE_WITH_NODES: Rules =
    &[AnyOf(DEVICE_NODE_SELECTIONS), ReportedAs(Invalid, "", &[Exclusive(DEVICE_NODE_SELECTIONS)])];

const DEVICE: Rules = &[
    Optional("attributes", &[Check(check_attribute_names), Values(ATTRIBUTE)]),
    Optional("capacity", &[Check(check_attribute_names)]),
    Optional("taints", &[Items(TAINT)]),
    When(Set("bindingConditions"), &[Reason(Invalid, &[Required("bindingFailureConditions", &[])])]),
    When(Set("bindingFailureConditions"), &[Reason(Invalid, &[Required("bindingConditions", &[])])]),
    Check(|device, errors| {
        if device.field("attributes").entries().len() + device.field("capacity").entries().len() > 32 {
            errors.invalid("", "must have at most 32 attributes and capacities in total");
        }
    }),
];

const ATTRIBUTE: Rules = &[
    AnyOf(&["bool", "int", "string", "version", "bools", "ints", "strings", "versions"]),
    ReportedAs(Invalid, "", &[Exclusive(&["bool", "int", "string", "version"])]),
    Optional("string", &[MaxLength(64)]),
    Optional("version", &[MaxLength(64), Format(SEMANTIC_VERSION)]),
];

pub struct ResourceSliceStrategy;

impl Strategy for ResourceSliceStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    /// The server compares the specs before it drops disabled fields.
    fn forces_new_generation<'a>(&self, write: &Write<'a, '_>, _: Value<'a>) -> bool {
        write.sends_dropped_field()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn check_true<'a>(flag: Value<'a>, errors: &mut ErrorList<'a>) {
    if !flag.is_true() {
        errors.invalid("", "must be true or unset");
    }
}

fn check_attribute_names<'a>(map: Value<'a>, errors: &mut ErrorList<'a>) {
    for &(name, _) in map.entries() {
        errors.within(Step::Key(name), |errors| check_attribute_name(name, errors));
    }
}
