//! Security contexts, and the fields that an operating system or a user namespace rules out.

use super::containers::{for_each_container, list_containers};
use crate::validation::prelude::*;

const SHARED_FIELDS: Rules = &[
    Optional("runAsUser", USER_OR_GROUP_ID),
    Optional("runAsGroup", USER_OR_GROUP_ID),
    Optional("seccompProfile", SECCOMP_PROFILE),
    Optional("appArmorProfile", APP_ARMOR_PROFILE),
    Optional("windowsOptions", WINDOWS_OPTIONS),
];

pub const SECURITY_CONTEXT: Rules = &[
    All(SHARED_FIELDS),
    Optional("procMount", &[If(Enabled(FeatureGate::ProcMountType), &[Enum(declared::PROC_MOUNT_TYPE)])]),
    If(
        Holds(|context| matches!(context.field("allowPrivilegeEscalation"), Json::Bool(false))),
        &[Check(check_unprivileged), Ratcheted(Ratchet::SysAdminCapability, &[Check(check_no_sys_admin)])],
    ),
];

pub const POD_SECURITY_CONTEXT: Rules = &[
    All(SHARED_FIELDS),
    Optional("fsGroup", USER_OR_GROUP_ID),
    Optional("fsGroupChangePolicy", &[Enum(declared::POD_FS_GROUP_CHANGE_POLICY)]),
    Optional("supplementalGroups", &[Items(USER_OR_GROUP_ID)]),
    Optional("supplementalGroupsPolicy", &[Enum(declared::SUPPLEMENTAL_GROUPS_POLICY)]),
    Optional("sysctls", &[Items(&[Required("name", &[Format(SYSCTL_NAME)])]), All(UNIQUE_NAMES)]),
    Optional(
        "seLinuxChangePolicy",
        &[Enum(&["Recursive", "MountOption"]), UnlessEnabled(FeatureGate::SELinuxMount, &[Enum(&["Recursive"])])],
    ),
];

const NO_LOCALHOST_PROFILE: Rules = &[Reason(Invalid, &[Forbidden(&["localhostProfile"])])];

const SECCOMP_PROFILE: Rules = &[
    Required("type", &[Enum(declared::SECCOMP_PROFILE_TYPE)]),
    When(Is("type", &["Localhost"]), &[NonNull("localhostProfile", &[Format(DESCENDING_PATH)])]),
    When(IsNot("type", &["Localhost"]), NO_LOCALHOST_PROFILE),
];

const APP_ARMOR_PROFILE: Rules = &[
    Required("type", &[Enum(declared::APP_ARMOR_PROFILE_TYPE)]),
    When(Is("type", &["Localhost"]), &[Required("localhostProfile", &[Format(TRIMMED), MaxLength(4095)])]),
    When(Is("type", &["RuntimeDefault", "Unconfined"]), NO_LOCALHOST_PROFILE),
];

const WINDOWS_OPTIONS: Rules = &[
    Optional("gmsaCredentialSpecName", &[Format(DNS_SUBDOMAIN)]),
    Optional("gmsaCredentialSpec", &[Reason(Invalid, &[NonEmpty, MaxLength(64 * 1024)])]),
    Optional("runAsUserName", &[Format(WINDOWS_USER_NAME)]),
];

const WINDOWS_USER_NAME: &StringFormat = &StringFormat {
    description: "a Windows user name of at most 104 characters, optionally after a domain and '\\'",
    matches: |text| {
        let (domain, user) = text.split_once('\\').map_or((None, text), |(domain, user)| (Some(domain), user));
        let is_netbios_name = |name: &str| {
            (1..=15).contains(&name.chars().count())
                && !name.starts_with('.')
                && !name.bytes().any(|byte| b"/:*?\"<>|".contains(&byte))
        };
        let is_dns_name = |name: &str| name.len() < 256 && name.to_lowercase().split('.').all(is_dns_label);
        domain.is_none_or(|domain| is_netbios_name(domain) || is_dns_name(domain))
            && user.len() <= 104
            && !user.trim_matches(['.', ' ']).is_empty()
            && !user.bytes().any(|byte| b"\"/\\:;|=,+*?<>@[]".contains(&byte))
            && !text.bytes().any(|byte| byte.is_ascii_control())
    },
};

/// The rules on a pod spec that relate its host namespaces and operating system to its security contexts.
pub const HOST_RULES: Rules = &[
    Optional("os", &[Required("name", &[]), Renamed("name", "", &[Enum(&["linux", "windows"])])]),
    If(Set("os"), &[Check(check_operating_system)]),
    If(Holds(has_user_namespace), USER_NAMESPACE),
    If(Enabled(FeatureGate::ProcMountType), &[Check(check_unmasked_proc_mounts)]),
    When(True("hostPID"), &[If(True("shareProcessNamespace"), SHARED_PROCESS_NAMESPACE)]),
    Ratcheted(Ratchet::HostNamespaceSysctl, &[Check(check_host_sysctls)]),
    Check(check_host_processes),
];

const SHARED_PROCESS_NAMESPACE: Rules = &[
    If(
        Before(KubernetesVersion::V1_37),
        &[ReportedAs(Invalid, "securityContext.shareProcessNamespace", &[Forbidden(&["shareProcessNamespace"])])],
    ),
    If(Since(KubernetesVersion::V1_37), &[Reason(Invalid, &[Forbidden(&["shareProcessNamespace"])])]),
];

const USER_NAMESPACE: Rules = &[
    UnlessEnabled(
        FeatureGate::UserNamespacesHostNetworkSupport,
        &[When(Set("hostUsers"), &[Forbidden(&["hostNetwork"])])],
    ),
    When(
        Set("hostUsers"),
        &[
            ReportedAs(ErrorType::Forbidden, "HostPID", &[Forbidden(&["hostPID"])]),
            ReportedAs(ErrorType::Forbidden, "HostIPC", &[Forbidden(&["hostIPC"])]),
        ],
    ),
    If(Since(KubernetesVersion::V1_34), &[Ratcheted(Ratchet::UserNamespaceDevices, &[Check(check_no_devices)])]),
];

const LINUX_ONLY_SPEC_FIELDS: &[&str] = &["hostUsers", "hostPID", "hostIPC", "shareProcessNamespace", "resources"];
const LINUX_ONLY_CONTEXT_FIELDS: &[&str] = &[
    "allowPrivilegeEscalation",
    "appArmorProfile",
    "capabilities",
    "fsGroup",
    "fsGroupChangePolicy",
    "privileged",
    "procMount",
    "readOnlyRootFilesystem",
    "runAsGroup",
    "runAsUser",
    "seLinuxChangePolicy",
    "seLinuxOptions",
    "seccompProfile",
    "supplementalGroups",
    "supplementalGroupsPolicy",
    "sysctls",
];

/// The prefixes of the sysctls in the IPC namespace.
const IPC_SYSCTLS: &[&str] = &["kernel.sem", "kernel.shm", "kernel.msg", "fs.mqueue."];

fn has_user_namespace(spec: Value<'_>) -> bool {
    matches!(spec.field("hostUsers"), Json::Bool(false))
}

fn check_unprivileged<'a>(context: Value<'a>, errors: &mut ErrorList<'a>) {
    if context.field("privileged").is_true() {
        let detail = "must not be false in a privileged container";
        errors.invalid("allowPrivilegeEscalation", detail).related_to("privileged").reported_at("");
    }
}

fn check_no_sys_admin<'a>(context: Value<'a>, errors: &mut ErrorList<'a>) {
    if has_item(context.field("capabilities").field("add"), "CAP_SYS_ADMIN") {
        let detail = "must not be false in a container that adds CAP_SYS_ADMIN";
        errors.invalid("allowPrivilegeEscalation", detail).related_to("capabilities.add").reported_at("");
    }
}

fn check_no_devices<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    for (path, _) in list_containers(spec).filter(|(_, container)| is_set(container, "volumeDevices")) {
        errors.forbidden((path, "volumeDevices"), "must not be set when hostUsers is false").related_to("hostUsers");
    }
}

fn check_unmasked_proc_mounts<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    for (path, container) in list_containers(spec) {
        if container.field("securityContext").field("procMount").text() == "Unmasked" && !has_user_namespace(spec) {
            errors.invalid((path, "securityContext.procMount"), "can be \"Unmasked\" only when hostUsers is false");
        }
    }
}

fn check_operating_system<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let name = spec.at("os.name").text();
    let (spec_fields, context_fields): (&[&str], &[&str]) = match name {
        "linux" => (&[], &["windowsOptions"]),
        "windows" => (LINUX_ONLY_SPEC_FIELDS, LINUX_ONLY_CONTEXT_FIELDS),
        _ => return,
    };
    let start = errors.len();
    let check_context = |parent: Value<'a>, errors: &mut ErrorList<'a>| {
        for &field in context_fields.iter().filter(|field| is_set(parent.field("securityContext"), field)) {
            errors.forbidden(("securityContext", field), "must not be set");
        }
    };
    check_context(spec, errors);
    for_each_container(spec, errors, check_context);
    for &field in spec_fields.iter().filter(|field| is_set(spec, field)) {
        errors.forbidden(field, "must not be set");
    }
    if errors.len() > start {
        errors.added_since(start).with_suffix(&format!(" when os.name is \"{name}\"")).related_to("os.name");
    }
}

fn check_host_sysctls<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    for (index, sysctl) in spec.field("securityContext").field("sysctls").items().iter().enumerate() {
        let name = sysctl.field("name").text().replace('/', ".");
        for (flag, prefixes) in [("hostNetwork", &["net."][..]), ("hostIPC", IPC_SYSCTLS)] {
            if spec.field(flag).is_true() && prefixes.iter().any(|prefix| name.starts_with(prefix)) {
                let detail = format!("must not be set when {flag} is true");
                errors.invalid(("securityContext.sysctls", index, "name"), detail).related_to(flag);
            }
        }
    }
}

fn check_host_processes<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    const PATH: &str = "securityContext.windowsOptions.hostProcess";
    let get_flag = |parent: Value<'a>| parent.get("securityContext")?.get("windowsOptions")?.get("hostProcess");
    let pod_flag = get_flag(spec);
    let (mut has_host_process, mut has_other) = (false, false);
    for (path, container) in list_containers(spec) {
        let flag = get_flag(container).or(pod_flag);
        if pod_flag.is_some() && flag != pod_flag {
            errors.invalid((path, PATH), "must equal the pod's hostProcess").related_to(PATH);
        }
        *if flag.is_some_and(Json::is_true) { &mut has_host_process } else { &mut has_other } = true;
    }
    if has_host_process && has_other {
        errors.invalid("", "either all containers are host processes, or none is");
    }
    if has_host_process && !spec.field("hostNetwork").is_true() {
        errors.invalid("hostNetwork", "must be true in a pod with host process containers");
    }
}
