//! The parts of a pod that feature gates control.

use crate::cluster::FeatureGate::*;
use crate::cluster::KubernetesVersion;
use crate::scheme::{CustomUsage, RequestContext, TypeRule};
use crate::value::{Arena, Json, Value, literal};
use std::collections::HashSet;

const CONTAINER_TYPES: &[&str] = &["Container", "EphemeralContainer"];
const ALL_CONTAINER_LISTS: [&str; 3] = ["containers", "initContainers", "ephemeralContainers"];
const CONTAINER_STATUS_LISTS: [&str; 3] = ["containerStatuses", "initContainerStatuses", "ephemeralContainerStatuses"];

/// Before this release, an update of the status subresource drops no gated field.
const DROPS_STATUS_FIELDS: KubernetesVersion = KubernetesVersion::V1_33;

pub const SPEC_RULES: &[TypeRule] = &[
    TypeRule::gated(&["PodSpec"], DynamicResourceAllocation, &["resourceClaims"]),
    TypeRule::gated(&["PodSpec"], EvictionRequestAPI, &["evictionResponders"]),
    TypeRule::gated(&["PodSpec"], GenericWorkload, &["schedulingGroup", "workloadRef"]),
    TypeRule::gated(&["PodSpec"], HostnameOverride, &["hostnameOverride"]),
    TypeRule::gated(&["PodSpec"], PodLevelResources, &["resources"]),
    TypeRule::gated(&["PodSpec"], UserNamespacesSupport, &["hostUsers"]),
    TypeRule::gated_custom(&["PodSpec"], ImageVolume, IMAGE_VOLUMES),
    TypeRule::gated_custom(&["PodSpec"], ContainerRestartRules, RESTART_POLICIES).since(KubernetesVersion::V1_34),
    TypeRule::gated(&["PodSecurityContext"], SELinuxChangePolicy, &["seLinuxChangePolicy"]),
    TypeRule::gated(&["PodSecurityContext"], SupplementalGroupsPolicy, &["supplementalGroupsPolicy"]),
    TypeRule::gated(&["PodAffinityTerm"], MatchLabelKeysInPodAffinity, &["matchLabelKeys", "mismatchLabelKeys"]),
    TypeRule::gated(&["TopologySpreadConstraint"], MatchLabelKeysInPodTopologySpread, &["matchLabelKeys"]),
    TypeRule::gated(
        &["TopologySpreadConstraint"],
        NodeInclusionPolicyInPodTopologySpread,
        &["nodeAffinityPolicy", "nodeTaintsPolicy"],
    ),
    TypeRule::gated(CONTAINER_TYPES, ContainerRestartRules, &["restartPolicyRules"]),
    TypeRule::gated(CONTAINER_TYPES, InPlacePodVerticalScaling, &["resizePolicy"]),
    TypeRule::gated_custom(CONTAINER_TYPES, ContainerStopSignals, STOP_SIGNAL),
    TypeRule::gated_custom(CONTAINER_TYPES, DynamicResourceAllocation, RESOURCE_CLAIMS),
    TypeRule::gated_custom(&["SecurityContext"], ProcMountType, PROC_MOUNT),
    TypeRule::gated(&["EnvVarSource"], EnvFiles, &["fileKeyRef"]),
    TypeRule::gated(&["GRPCAction"], GRPCContainerProbeTLS, &["mode"]),
    TypeRule::gated(&["HTTPGetAction"], H2CContainerProbe, &["protocol"]),
    TypeRule::gated(&["VolumeMount"], RecursiveReadOnlyMounts, &["recursiveReadOnly"]),
    TypeRule::gated(&["VolumeMount"], VolumeBindMountOptions, &["bindMountOptions"]),
    TypeRule::gated(&["EmptyDirVolumeSource"], EmptyDirVolumeMode, &["mode"]),
    TypeRule::gated(&["VolumeProjection"], ClusterTrustBundleProjection, &["clusterTrustBundle"]),
    TypeRule::gated(&["VolumeProjection"], PodCertificateRequest, &["podCertificate"]),
    TypeRule::gated(
        &["ConfigMapVolumeSource", "DownwardAPIVolumeSource", "ProjectedVolumeSource", "SecretVolumeSource"],
        AtomicWriteVolumeUserFields,
        &["defaultUser"],
    ),
    TypeRule::gated(
        &[
            "ClusterTrustBundleProjection",
            "DownwardAPIVolumeFile",
            "KeyToPath",
            "PodCertificateProjection",
            "ServiceAccountTokenProjection",
        ],
        AtomicWriteVolumeUserFields,
        &["user"],
    ),
];

pub const STATUS_RULES: &[TypeRule] = &[
    TypeRule::gated(&["PodStatus"], CSIVolumeHealth, &["volumeHealth"]),
    TypeRule::gated(&["PodStatus"], DRAExtendedResource, &["extendedResourceClaimStatus"]),
    TypeRule::gated(&["PodStatus"], DRANodeAllocatableResources, &["nodeAllocatableResourceClaimStatuses"]),
    TypeRule::gated(&["PodStatus"], InPlacePodLevelResourcesVerticalScaling, &["allocatedResources", "resources"]),
    TypeRule::gated(&["PodStatus", "PodCondition"], PodObservedGenerationTracking, &["observedGeneration"]),
    TypeRule::gated(&["ResourceHealth"], ResourceHealthStatusMessage, &["message"]),
    TypeRule::gated(&["VolumeMountStatus"], ImageVolumeWithDigest, &["volumeStatus"]),
    TypeRule::gated(&["PodStatus"], DynamicResourceAllocation, &["resourceClaimStatuses"]).since(DROPS_STATUS_FIELDS),
    TypeRule::gated(&["ContainerStatus"], InPlacePodVerticalScaling, &["allocatedResources", "resources"])
        .since(DROPS_STATUS_FIELDS),
    TypeRule::gated(&["ContainerStatus"], RecursiveReadOnlyMounts, &["volumeMounts"]).since(DROPS_STATUS_FIELDS),
    TypeRule::gated(&["ContainerStatus"], ResourceHealthStatus, &["allocatedResourcesStatus"])
        .since(DROPS_STATUS_FIELDS),
    TypeRule::gated(&["ContainerStatus"], SupplementalGroupsPolicy, &["user"]).since(DROPS_STATUS_FIELDS),
];

const STOP_SIGNAL: CustomUsage = CustomUsage {
    find: |container| CustomUsage::find_at(container, "lifecycle.stopSignal", |_| true),
    remove: |arena, container| container.without_key_at(arena, "lifecycle", "stopSignal"),
};

const RESOURCE_CLAIMS: CustomUsage = CustomUsage {
    find: |container| CustomUsage::find_at(container, "resources.claims", |_| true),
    remove: |arena, container| container.without_at(arena, "resources.claims"),
};

const PROC_MOUNT: CustomUsage = CustomUsage {
    find: |context| CustomUsage::find_at(context, "procMount", |mount_type| mount_type.text() != "Default"),
    remove: |arena, context| context.with(arena, "procMount", literal!("Default")),
};

const IMAGE_VOLUMES: CustomUsage = CustomUsage {
    find: |spec| CustomUsage::find_in_items(spec, ["volumes", "image"], |_| true),
    remove: remove_image_volumes,
};

const RESTART_POLICIES: CustomUsage = CustomUsage {
    find: |spec| {
        let find_in_list = |list| {
            CustomUsage::find_in_items(spec, [list, "restartPolicy"], |policy| is_gated_restart_policy(list, policy))
        };
        ALL_CONTAINER_LISTS.into_iter().flat_map(find_in_list).collect()
    },
    remove: remove_restart_policies,
};

fn is_image_volume(volume: Value<'_>) -> bool {
    volume.get("image").is_some()
}

/// Removes each image volume as a whole, with its mounts.
fn remove_image_volumes<'a>(arena: &'a Arena, spec: Value<'a>) -> Value<'a> {
    let image_volumes = spec.field("volumes").items().iter().filter(|volume| is_image_volume(volume));
    let names: HashSet<_> = image_volumes.map(|volume| volume.field("name").text()).collect();
    let spec = remove_items(arena, spec, "volumes", is_image_volume);
    ALL_CONTAINER_LISTS.into_iter().fold(spec, |spec, list| {
        spec.map_items_at(arena, list, |container| {
            remove_items(arena, container, "volumeMounts", |mount| names.contains(mount.field("name").text()))
        })
    })
}

/// Removes the items of the list `name` that pass `predicate`, and the list if none is left.
fn remove_items<'a>(
    arena: &'a Arena,
    parent: Value<'a>,
    name: &'a str,
    predicate: impl Fn(Value<'a>) -> bool,
) -> Value<'a> {
    let list = parent.field(name).edit_items(arena, &mut |item| (!predicate(item)).then_some(item));
    parent.with_at(arena, name, if list.items().is_empty() { &Json::Null } else { list })
}

/// The `Always` that marks an init container as a sidecar needs no gate.
fn is_gated_restart_policy(list: &str, policy: Value<'_>) -> bool {
    list != "initContainers" || policy.text() != "Always"
}

fn remove_restart_policies<'a>(arena: &'a Arena, spec: Value<'a>) -> Value<'a> {
    ALL_CONTAINER_LISTS.into_iter().fold(spec, |spec, list| {
        spec.map_items_at(arena, list, |container| {
            if is_gated_restart_policy(list, container.field("restartPolicy")) {
                container.without(arena, "restartPolicy")
            } else {
                container
            }
        })
    })
}

/// Where the status subresource stores gated fields, the next update through any other endpoint drops them.
pub fn drop_stored_status_fields<'a>(context: &RequestContext<'a, '_>, mut pod: Value<'a>) -> Value<'a> {
    if context.version() >= DROPS_STATUS_FIELDS {
        return pod;
    }
    let arena = context.arena;
    let is_disabled = |gate| context.scheme.cluster.find_known_state(gate) == Some(false);
    for (gate, path) in
        [(InPlacePodVerticalScaling, "status.resize"), (DynamicResourceAllocation, "status.resourceClaimStatuses")]
    {
        pod = if is_disabled(gate) { pod.without_at(arena, path) } else { pod };
    }
    let container_fields = [
        (InPlacePodVerticalScaling, "resources"),
        (InPlacePodVerticalScalingAllocatedStatus, "allocatedResources"),
        (ResourceHealthStatus, "allocatedResourcesStatus"),
        (SupplementalGroupsPolicy, "user"),
    ];
    let mut status = pod.field("status");
    for (_, name) in container_fields.into_iter().filter(|&(gate, _)| is_disabled(gate)) {
        for list in CONTAINER_STATUS_LISTS {
            status = status.map_items_at(arena, list, |container| container.without(arena, name));
        }
    }
    pod.with_at(arena, "status", status)
}
