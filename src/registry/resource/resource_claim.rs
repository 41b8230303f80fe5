//! The rules of ResourceClaim.

use super::devices::*;
use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::registry::strategy::{ResetFields, Strategy, Write};
use crate::scheme::{CustomUsage, RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;
use crate::validation::selectors::NODE_SELECTOR;
use crate::value::{Value, literal};

const REQUEST_TYPES: &[&str] = &["DeviceSubRequest", "ExactDeviceRequest"];
const RESULT_TYPES: &[&str] = &["DeviceRequestAllocationResult"];

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(REQUEST_TYPES, literal!({ "allocationMode": "ExactCount" })),
    TypeRule::defaults_if(REQUEST_TYPES, ("allocationMode", "ExactCount"), literal!({ "count": 1 })),
    TypeRule::gated(REQUEST_TYPES, FeatureGate::DRAConsumableCapacity, &["capacity"]),
    TypeRule::gated(RESULT_TYPES, FeatureGate::DRAConsumableCapacity, &["consumedCapacity", "shareID"]),
    TypeRule::gated(&["AllocatedDeviceStatus"], FeatureGate::DRAConsumableCapacity, &["shareID"]),
    TypeRule::gated(REQUEST_TYPES, FeatureGate::DRADeviceTaints, &["tolerations"]).since(KubernetesVersion::V1_35),
    TypeRule::gated(&["AllocationResult"], FeatureGate::DRADeviceBindingConditions, &["allocationTimestamp"])
        .until(KubernetesVersion::V1_34),
    TypeRule::gated(
        RESULT_TYPES,
        FeatureGate::DRADeviceBindingConditions,
        &["bindingConditions", "bindingFailureConditions"],
    ),
    TypeRule::gated(&["DeviceConstraint"], FeatureGate::DRAConsumableCapacity, &["distinctAttribute"])
        .since(KubernetesVersion::V1_35),
    // Kubernetes 1.34 fails to drop the field, which then keeps the other fields of its feature.
    TypeRule::gated_custom(
        &["DeviceConstraint"],
        FeatureGate::DRAConsumableCapacity,
        CustomUsage {
            find: |constraint| CustomUsage::find_at(constraint, "distinctAttribute", |_| true),
            remove: |_, constraint| constraint,
        },
    )
    .until(KubernetesVersion::V1_34),
    TypeRule::gated(REQUEST_TYPES, FeatureGate::DRADerivedAttributes, &["derivedAttributes"]),
    TypeRule::gated(RESULT_TYPES, FeatureGate::DRAOptionalNodeOperations, &["skipNodeOperations"]),
    TypeRule::gated(&["DeviceRequest"], FeatureGate::DRAPrioritizedList, &["firstAvailable"]),
    TypeRule::gated(
        &["ExactDeviceRequest", "DeviceRequestAllocationResult"],
        FeatureGate::DRAAdminAccess,
        &["adminAccess"],
    ),
    TypeRule::gated(&["ResourceClaimStatus"], FeatureGate::DRAResourceClaimDeviceStatus, &["devices"]),
];

const RULES: KindRules =
    KindRules::new(&[If(HAS_CURRENT_LAYOUT, &[Optional("spec", CLAIM_SPEC)]), Optional("status", STATUS)])
        .include_declared_rules()
        .with_immutable(&[Immutable::at("spec")]);

const STATUS: Rules = &[
    Optional("allocation", &[Optional("devices", ALLOCATED_DEVICES), Optional("nodeSelector", NODE_SELECTOR)]),
    Optional("reservedFor", &[Items(CONSUMER), Unique(&["uid"], "uid")]),
    When(Unset("allocation"), &[Forbidden(&["reservedFor"])]),
    Optional("devices", &[Items(DEVICE_STATUS), Unique(&["driver", "pool", "device", "shareID"], "deviceID")]),
    Check(check_devices_are_allocated),
];

const CONSUMER: Rules = &[Required("resource", &[]), Required("name", &[]), Required("uid", &[])];

const DEVICE_ID: Rules =
    &[Required("driver", CSI_DRIVER_NAME), Required("pool", POOL_NAME), Optional("device", &[Format(DNS_LABEL)])];

const ALLOCATED_DEVICES: Rules = &[
    Optional("results", &[Items(DEVICE_ID)]),
    Optional(
        "config",
        &[Items(&[All(CONFIGURATION), Required("source", &[Enum(declared::ALLOCATION_CONFIG_SOURCE)])])],
    ),
];

const DEVICE_STATUS: Rules = &[
    All(DEVICE_ID),
    Optional("conditions", &[MaxItems(8), All(CONDITIONS)]),
    Optional("data", JSON_OBJECT),
    Optional("networkData", &[Optional("ips", &[Items(&[Format(INTERFACE_ADDRESS)])])]),
];

pub struct ResourceClaimStrategy;

impl Strategy for ResourceClaimStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status => ResetFields {
                restored: ResetFields::SPEC_AND_METADATA,
                unowned: if context.version() >= KubernetesVersion::V1_35 { &["spec", "metadata"] } else { &["spec"] },
            },
            other => ResetFields::from_subresource(other),
        }
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if write.is_to_main_resource() { new } else { drop_deallocated_devices(write, new) }
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        const ALLOCATION: &str = "status.allocation";
        if !write.old.at(ALLOCATION).is_null() {
            return write.forbid_change(
                new,
                &Immutable::at(ALLOCATION).when(|_, new| !new.at(ALLOCATION).is_null()),
                errors,
            );
        }
        let (requests, devices) =
            (ListIndex::new(new.at("spec.devices.requests"), "name"), new.at(ALLOCATION).field("devices"));
        errors.within((ALLOCATION, "devices"), |errors| {
            errors.within("config", |errors| check_request_references(&requests, devices.field("config"), errors));
            for (index, result) in devices.field("results").items().iter().enumerate() {
                let name = result.field("request").text();
                errors.within(("results", index, "request"), |errors| check_request_reference(&requests, name, errors));
            }
        });
    }
}

/// Removes the status of each device that the update takes out of the allocation.
fn drop_deallocated_devices<'a>(write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
    let context = write.context;
    // Until 1.34, the server compares devices before it drops a disabled `shareID`.
    let has_share_id =
        context.version() <= KubernetesVersion::V1_34 || context.is_enabled(FeatureGate::DRAConsumableCapacity);
    let get_id = |device: Value<'a>| (get_device_id(device), has_share_id.then(|| device.field("shareID").as_str()));
    let [old_ids, new_ids] = [write.old, new]
        .map(|claim| list_allocated_devices(claim.field("status")).map(get_id).collect::<BTreeSet<_>>());
    let is_kept = |device: &Value<'a>| !old_ids.contains(&get_id(device)) || new_ids.contains(&get_id(device));
    let devices = new.at("status.devices").edit_items(context.arena, &mut |device| Some(device).filter(is_kept));
    new.with_at(context.arena, "status.devices", devices)
}

fn get_device_id(device: Value<'_>) -> [&str; 3] {
    ["driver", "pool", "device"].map(|name| device.field(name).text())
}

fn list_allocated_devices(status: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    status.at("allocation.devices.results").items().iter().copied()
}

fn check_devices_are_allocated<'a>(status: Value<'a>, errors: &mut ErrorList<'a>) {
    let allocated: BTreeSet<_> = list_allocated_devices(status).map(get_device_id).collect();
    for (index, device) in status.field("devices").items().iter().enumerate() {
        if !allocated.contains(&get_device_id(device)) {
            errors.invalid(("devices", index), "must be a device of the allocation");
        }
    }
}
