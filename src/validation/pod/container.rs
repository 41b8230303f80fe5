//! Containers: ports, mounts, probes, lifecycle hooks and restart rules.

use super::environment::{ENV_FROM, ENV_VAR};
use super::security::SECURITY_CONTEXT;
use crate::validation::prelude::*;
use crate::validation::resources::CONTAINER_RESOURCES;

const COMMON: Rules = &[
    Required("name", &[Format(DNS_LABEL)]),
    Required("image", &[]),
    Optional("imagePullPolicy", &[Enum(declared::PULL_POLICY)]),
    Optional("terminationMessagePolicy", &[Enum(declared::TERMINATION_MESSAGE_POLICY)]),
    Optional("ports", &[Items(PORT), All(UNIQUE_NAMES)]),
    Optional("env", &[Items(ENV_VAR)]),
    Optional("envFrom", ENV_FROM),
    Optional("resources", CONTAINER_RESOURCES),
    Optional("resizePolicy", RESIZE_POLICIES),
    Optional("securityContext", SECURITY_CONTEXT),
    Optional("volumeMounts", VOLUME_MOUNTS),
    Optional("volumeDevices", VOLUME_DEVICES),
    Check(check_mounts_against_container),
];

pub const CONTAINER: Rules = &[
    All(COMMON),
    All(PROBES_AND_HOOKS),
    If(Enabled(FeatureGate::ContainerRestartRules), RESTART_RULES),
    If(Before(KubernetesVersion::V1_34), &[Forbidden(&["restartPolicy"])]),
];

const PROBE_AND_HOOK_FIELDS: &[&str] = &["lifecycle", "livenessProbe", "readinessProbe", "startupProbe"];

pub const INIT_CONTAINER: Rules = &[
    All(COMMON),
    If(Is("restartPolicy", &["Always"]), PROBES_AND_HOOKS),
    When(IsNot("restartPolicy", &["Always"]), &[Forbidden(PROBE_AND_HOOK_FIELDS), All(NON_SIDECAR_RESIZE_POLICY)]),
    If(Enabled(FeatureGate::ContainerRestartRules), &[If(Set("restartPolicy"), RESTART_RULES)]),
    If(Before(KubernetesVersion::V1_34), &[Optional("restartPolicy", &[Enum(&["Always"])])]),
];

const NON_SIDECAR_RESIZE_POLICY: Rules = &[If(
    Since(KubernetesVersion::V1_36),
    &[Ratcheted(
        Ratchet::InitContainerResizePolicy,
        &[Optional(
            "resizePolicy",
            &[Items(&[Optional("restartPolicy", &[ReportedAs(Invalid, "", &[Enum(&["NotRequired"])])])])],
        )],
    )],
)];

pub const EPHEMERAL_CONTAINER: Rules = &[
    All(COMMON),
    Forbidden(PROBE_AND_HOOK_FIELDS),
    Forbidden(&["ports", "resizePolicy"]),
    If(Enabled(FeatureGate::ContainerRestartRules), &[Forbidden(&["restartPolicy", "restartPolicyRules"])]),
    If(Holds(|container| !container.field("resources").entries().is_empty()), &[Forbidden(&["resources"])]),
    Optional("image", &[Format(TRIMMED)]),
    Optional("volumeMounts", &[Items(&[Forbidden(&["subPath", "subPathExpr"])])]),
];

const PORT: Rules = &[
    Optional("name", &[Format(PORT_NAME)]),
    Optional("containerPort", &[NonEmpty, If(Holds(|port| port.as_int() != Some(0)), PORT_NUMBER)]),
    Optional("hostPort", PORT_NUMBER),
    Optional("protocol", &[Enum(declared::PROTOCOL)]),
];

const RESIZE_POLICIES: Rules = &[
    Unique(&["resourceName"], ""),
    UnindexedItems(&[
        Renamed("resourceName", "", &[NonEmpty, Enum(&["cpu", "memory"])]),
        Renamed("restartPolicy", "", &[NonEmpty, Enum(&["NotRequired", "RestartContainer"])]),
    ]),
];

const VOLUME_MOUNTS: Rules = &[
    Items(&[
        Required("name", &[]),
        Required("mountPath", &[]),
        ReportedAs(Invalid, "subPathExpr", &[Exclusive(&["subPath", "subPathExpr"])]),
    ]),
    UnindexedItems(&[
        Optional("subPath", &[Format(DESCENDING_PATH)]),
        Optional("subPathExpr", &[Format(DESCENDING_PATH)]),
        Optional("mountPropagation", &[Enum(declared::MOUNT_PROPAGATION_MODE)]),
        Optional("recursiveReadOnly", &[Enum(&["Disabled", "IfPossible", "Enabled"])]),
        If(Is("recursiveReadOnly", &["IfPossible", "Enabled"]), RECURSIVE_READ_ONLY_MOUNT),
    ]),
    Reason(Invalid, &[Unique(&["mountPath"], "mountPath")]),
];

const RECURSIVE_READ_ONLY_MOUNT: Rules = &[
    When(Unset("readOnly"), &[Forbidden(&["recursiveReadOnly"])]),
    When(IsNot("mountPropagation", &["", "None"]), &[Forbidden(&["recursiveReadOnly"])]),
];

const VOLUME_DEVICES: Rules = &[
    Items(&[Required("name", &[]), Required("devicePath", &[Format(PATH_WITHOUT_BACKSTEPS)])]),
    Reason(Invalid, &[All(UNIQUE_NAMES), Unique(&["devicePath"], "devicePath")]),
];

const PROBES_AND_HOOKS: Rules = &[
    Optional("livenessProbe", &[All(PROBE), Optional("successThreshold", &[Range(1, 1)])]),
    Optional("startupProbe", &[All(PROBE), Optional("successThreshold", &[Range(1, 1)])]),
    Optional(
        "readinessProbe",
        &[
            All(PROBE),
            Optional("successThreshold", NON_NEGATIVE),
            Reason(Invalid, &[Forbidden(&["terminationGracePeriodSeconds"])]),
        ],
    ),
    Optional("lifecycle", &[Optional("postStart", LIFECYCLE_HANDLER), Optional("preStop", LIFECYCLE_HANDLER)]),
];

const ACTIONS: Rules = &[
    Optional("exec", &[Required("command", &[])]),
    Optional("tcpSocket", &[Optional("port", PORT_NUMBER_OR_NAME)]),
    Optional(
        "httpGet",
        &[
            Optional("port", PORT_NUMBER_OR_NAME),
            Optional("scheme", &[Enum(declared::URI_SCHEME)]),
            Optional("httpHeaders", &[UnindexedItems(&[Renamed("name", "", &[Format(HTTP_HEADER_NAME)])])]),
        ],
    ),
];

const PROBE_ACTIONS: &[&str] = &["exec", "httpGet", "tcpSocket", "grpc"];

const PROBE: Rules = &[
    AnyOf(PROBE_ACTIONS),
    Exclusive(PROBE_ACTIONS),
    All(ACTIONS),
    Optional("grpc", &[Optional("port", PORT_NUMBER)]),
    Optional("initialDelaySeconds", NON_NEGATIVE),
    Optional("timeoutSeconds", NON_NEGATIVE),
    Optional("periodSeconds", NON_NEGATIVE),
    Optional("failureThreshold", NON_NEGATIVE),
    Optional("terminationGracePeriodSeconds", POSITIVE),
];

const LIFECYCLE_ACTIONS: &[&str] = &["exec", "httpGet", "tcpSocket", "sleep"];

const LIFECYCLE_HANDLER: Rules = &[
    AnyOf(LIFECYCLE_ACTIONS),
    Exclusive(LIFECYCLE_ACTIONS),
    All(ACTIONS),
    Optional(
        "sleep",
        &[Renamed(
            "seconds",
            "",
            &[Minimum(0), UnlessEnabled(FeatureGate::PodLifecycleSleepActionAllowZero, POSITIVE)],
        )],
    ),
];

const RESTART_RULES: Rules = &[
    Optional("restartPolicy", &[Enum(declared::RESTART_POLICY)]),
    When(Set("restartPolicyRules"), &[NonNull("restartPolicy", &[])]),
    Optional("restartPolicyRules", &[MaxItems(20), Items(RESTART_RULE)]),
];

const RESTART_RULE: Rules = &[
    NonNull(
        "action",
        &[
            Enum(&["Restart", "RestartAllContainers"]),
            UnlessEnabled(FeatureGate::RestartAllContainersOnContainerExits, &[Enum(&["Restart"])]),
        ],
    ),
    Required("exitCodes", &[NonNull("operator", &[Enum(&["In", "NotIn"])]), Optional("values", &[MaxItems(255)])]),
];

fn check_mounts_against_container<'a>(container: Value<'a>, errors: &mut ErrorList<'a>) {
    let devices = container.field("volumeDevices");
    let (device_names, device_paths) = (ListIndex::new(devices, "name"), ListIndex::new(devices, "devicePath"));
    for (index, mount) in container.field("volumeMounts").items().iter().enumerate() {
        for (name, used) in [("name", &device_names), ("mountPath", &device_paths)] {
            if !devices.is_null() && used.contains(mount.field(name).text()) {
                errors
                    .invalid(("volumeMounts", index, name), "is also used in volumeDevices")
                    .related_to("volumeDevices");
            }
        }
        if mount.field("mountPropagation").text() == "Bidirectional"
            && !container.at("securityContext.privileged").is_true()
        {
            let path = ("volumeMounts", Step::UnprintedIndex(index), "mountPropagation");
            errors.forbidden(path, "can be \"Bidirectional\" only in a privileged container");
        }
    }
}
