//! The rules of Node.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;
use crate::validation::resources::find_quantity_violation;
use crate::value::{Json, Value};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::hook(&["NodeSpec"], synchronize_pod_cidrs),
    TypeRule::hook(&["NodeStatus"], default_allocatable),
    TypeRule::gated(&["NodeSpec"], FeatureGate::InPlacePodVerticalScalingSchedulerPreemption, &["podPreemptionPolicy"]),
    TypeRule::gated(&["NodeStatus"], FeatureGate::NodeDeclaredFeatures, &["declaredFeatures"])
        .only_in_endpoint(Subresource::None),
    TypeRule::gated(&["NodeStatus"], FeatureGate::SupplementalGroupsPolicy, &["features"])
        .only_in_endpoint(Subresource::None),
    TypeRule::gated(&["NodeSystemInfo"], FeatureGate::KubeletInUserNamespace, &["runningInUserNamespace"])
        .only_in_endpoint(Subresource::Status),
];

const RULES: KindRules = KindRules::new(&[
    Optional("spec", &[Optional("podCIDRs", &[Items(CIDR_RANGE), All(ONE_PER_IP_FAMILY)])]),
    Renamed("spec", "metadata", &[Optional("taints", &[Items(TAINT), Unique(&["key", "effect"], "")])]),
    Optional(
        "status",
        &[Optional("capacity", &[Check(check_quantities)]), Optional("allocatable", &[Check(check_quantities)])],
    ),
])
.with_immutable(&[
    Immutable::at("spec.podCIDRs").when(|old, _| is_set(old.field("spec"), "podCIDRs")).reported_as_forbidden(),
    Immutable::at("spec.providerID")
        .when(|old, _| is_set(old.field("spec"), "providerID"))
        .reported_as_forbidden()
        .until(KubernetesVersion::V1_37),
    Immutable::at("spec.externalID").reported_as_forbidden(),
]);

const TAINT: Rules = &[
    Optional("key", &[Format(QUALIFIED_NAME)]),
    Optional("value", &[Format(LABEL_VALUE)]),
    Required("effect", &[Enum(declared::TAINT_EFFECT)]),
];

const UPDATED_STATUS: Rules = &[Optional("status", &[Optional("addresses", &[Unique(&["type", "address"], "")])])];

/// Only a write to the main resource checks this, although it cannot change the status.
const SWAP_STATUS: Rules = &[Renamed(
    "status",
    "metadata",
    &[Renamed("nodeInfo", "", &[Renamed("swap", "nodeSwapStatus", &[Optional("capacity", POSITIVE)])])],
)];

pub struct NodeStrategy;

impl Strategy for NodeStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        // Dynamic kubelet configuration is removed. Only a node that still has these fields keeps them.
        let unused = ["spec.configSource", "status.config"].into_iter().filter(|path| write.old.at(path).is_null());
        unused.fold(new, |node, path| node.without_at(write.context.arena, path))
    }

    /// An empty `allocatable` gets its default only when it is read back, and so has no owner.
    fn finish_decoding<'a>(&self, context: &RequestContext<'a, '_>, sent: Value<'a>, decoded: Value<'a>) -> Value<'a> {
        const PATH: &str = "status.allocatable";
        if sent.at(PATH) == Json::EMPTY_MAP { decoded.without_at(context.arena, PATH) } else { decoded }
    }

    /// A kubelet registers its node with a status.
    fn accepts_status_on_create(&self, _: &RequestContext<'_, '_>) -> bool {
        true
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if write.is_to_main_resource() {
            write.apply_rules(SWAP_STATUS, new, errors);
        }
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        write.apply_rules(UPDATED_STATUS, new, errors);
    }
}

/// If `podCIDR` and the first of `podCIDRs` disagree, `podCIDR` takes precedence.
fn synchronize_pod_cidrs<'a>(context: &RequestContext<'a, '_>, spec: Value<'a>, _: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    match (spec.field("podCIDR"), spec.field("podCIDRs").items().first()) {
        (Json::Null, Some(&first)) => spec.with(arena, "podCIDR", first),
        (single @ Json::Str(_), first) if first != Some(&single) => {
            spec.with(arena, "podCIDRs", Json::list(arena, &[single]))
        }
        _ => spec,
    }
}

fn default_allocatable<'a>(context: &RequestContext<'a, '_>, status: Value<'a>, _: Value<'a>) -> Value<'a> {
    status.with_default(context.arena, "allocatable", status.field("capacity"))
}

fn check_quantities<'a>(resources: Value<'a>, errors: &mut ErrorList<'a>) {
    for &(name, quantity) in resources.entries() {
        if let Some(detail) = find_quantity_violation(name, quantity.text()) {
            errors.invalid(Step::Field(name), detail);
        }
    }
}
