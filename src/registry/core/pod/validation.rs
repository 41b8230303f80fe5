//! The validation of a Pod, beyond what it shares with pod templates.

use super::restarts::forbid_restarts;
use crate::registry::strategy::Write;
use crate::validation::pod::*;
use crate::validation::prelude::*;
use crate::validation::selectors::find_unmatched_label;

pub const RULES: KindRules = KindRules::new(&[
    Optional("spec", SPEC),
    Optional("status", STATUS),
    All(POD_ANNOTATIONS),
    Check(check_ephemeral_claim_names),
]);

const SPEC: Rules = &[
    All(POD_SPEC),
    Optional("containers", &[Items(TRIMMED_IMAGE)]),
    Optional("initContainers", &[Items(TRIMMED_IMAGE)]),
    Optional("volumes", &[Items(&[Optional("image", &[Required("reference", &[])])])]),
];

const TRIMMED_IMAGE: Rules = &[Optional("image", &[Format(TRIMMED)])];

pub const NEW_POD: Rules =
    &[All(POD_TEMPLATE_PROFILES), Optional("spec", &[When(Set("schedulingGates"), &[Forbidden(&["nodeName"])])])];

const ADDRESSES: Rules = &[Items(&[Renamed("ip", "", IP_ADDRESS)]), All(ONE_PER_IP_FAMILY)];

const LINUX_USER: Rules = &[
    Optional("uid", USER_OR_GROUP_ID),
    Optional("gid", USER_OR_GROUP_ID),
    Optional("supplementalGroups", &[Items(USER_OR_GROUP_ID)]),
];

const CONTAINER_STATUSES: Rules = &[Items(&[Optional("user", &[Optional("linux", LINUX_USER)])])];

const STATUS: Rules = &[
    Optional("observedGeneration", NON_NEGATIVE),
    Optional("nominatedNodeName", &[Format(DNS_SUBDOMAIN)]),
    Optional(
        "conditions",
        &[Items(&[Renamed("type", "Type", &[Format(QUALIFIED_NAME)]), Optional("observedGeneration", NON_NEGATIVE)])],
    ),
    Optional("containerStatuses", CONTAINER_STATUSES),
    Optional("initContainerStatuses", CONTAINER_STATUSES),
    Optional("ephemeralContainerStatuses", CONTAINER_STATUSES),
    Optional("podIPs", ADDRESSES),
    Optional("hostIPs", ADDRESSES),
    Optional(
        "resourceClaimStatuses",
        &[All(UNIQUE_NAMES), Items(&[Renamed("resourceClaimName", "name", &[Format(DNS_SUBDOMAIN)])])],
    ),
    Check(|status, errors| {
        if status
            .field("hostIPs")
            .items()
            .first()
            .is_some_and(|first| first.field("ip").text() != status.field("hostIP").text())
        {
            errors.invalid(("hostIPs", 0, "ip"), "must equal hostIP").related_to("hostIP");
        }
    }),
];

pub const fn immutable_in_spec(path: &'static str) -> Immutable {
    Immutable::at(path).reported_as(ErrorType::Forbidden, "spec")
}

const IMMUTABLE_SPEC: &[Immutable] = &[
    immutable_in_spec("spec").except(&[
        "activeDeadlineSeconds",
        "affinity",
        "containers.image",
        "initContainers.image",
        "nodeSelector",
        "schedulingGates",
        "terminationGracePeriodSeconds",
        "tolerations",
    ]),
    immutable_in_spec("spec.affinity.podAffinity"),
    immutable_in_spec("spec.affinity.podAntiAffinity"),
    immutable_in_spec("spec.affinity").when(|old, _| !is_gated(old)),
    immutable_in_spec("spec.nodeSelector").when(|old, _| !is_gated(old)),
    immutable_in_spec("spec.terminationGracePeriodSeconds")
        .when(|old, _| get_int(old.field("spec"), "terminationGracePeriodSeconds") >= 0),
];

fn is_gated(pod: Value<'_>) -> bool {
    is_set(pod.field("spec"), "schedulingGates")
}

/// The claim of an ephemeral volume is named after the pod and the volume.
fn check_ephemeral_claim_names<'a>(pod: Value<'a>, errors: &mut ErrorList<'a>) {
    let (pod_name, volumes) = (pod.at("metadata.name").text(), pod.at("spec.volumes"));
    let by_name = ListIndex::new(volumes, "name");
    for (index, volume) in volumes.items().iter().enumerate() {
        let claim_name = volume.field("persistentVolumeClaim").field("claimName").text();
        let suffix = claim_name.strip_prefix(pod_name).and_then(|rest| rest.strip_prefix('-'));
        if suffix.and_then(|name| by_name.find(name)).is_some_and(|other| is_set(other, "ephemeral")) {
            let path = ("spec.volumes", index, "persistentVolumeClaim.claimName");
            errors.invalid(path, "must not be the claim of one of the pod's ephemeral volumes");
        }
        if is_set(volume, "ephemeral") && pod_name.len() + volume.field("name").text().len() >= 253 {
            errors.invalid(
                ("spec.volumes", index, "name"),
                "must have fewer than 253 bytes together with the pod's name",
            );
        }
    }
}

/// Annotations that take effect only when the pod is created.
pub fn forbid_annotation_changes<'a>(old: Value<'a>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let [old, new] = [old, new].map(|pod| pod.field("metadata").field("annotations"));
    let removed = old.entries().iter().filter(|entry| new.get(entry.0).is_none());
    for &(key, _) in new.entries().iter().chain(removed) {
        if (key == MIRROR_ANNOTATION || key.starts_with(APP_ARMOR_ANNOTATION_PREFIX)) && old.get(key) != new.get(key) {
            errors
                .forbidden(("metadata.annotations", Step::Key(key)), "field is immutable")
                .with_origin(Origin::Immutable);
        }
    }
}

/// Returns whether a container was added or removed, which is then the only error that the server reports.
pub fn forbid_container_count_change<'a>(old: Value<'a>, new: Value<'a>, errors: &mut ErrorList<'a>) -> bool {
    let has_changed = |path: &&str| old.at(path).items().len() != new.at(path).items().len();
    let changed = ["spec.containers", "spec.initContainers"].into_iter().find(has_changed);
    if let Some(path) = changed {
        errors
            .forbidden(path, "field is immutable: a container cannot be added or removed")
            .with_origin(Origin::Immutable);
    }
    changed.is_some()
}

pub fn validate_spec_update<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let (old_spec, spec) = (write.old.field("spec"), new.field("spec"));
    if old_spec.shallow_eq(spec) || forbid_container_count_change(write.old, new, errors) {
        return;
    }
    IMMUTABLE_SPEC.iter().for_each(|rule| write.forbid_change(new, rule, errors));
    errors.within("spec", |errors| {
        let [old_deadline, deadline] = [old_spec, spec].map(|spec| spec.field("activeDeadlineSeconds").as_int());
        if old_deadline.is_some_and(|old| deadline.is_none_or(|new| new > old)) {
            errors.invalid("activeDeadlineSeconds", "can only decrease once it is set");
        }
        let get_identity = |it: &Value<'a>| ["key", "operator", "value", "effect"].map(|name| it.field(name).text());
        let tolerations: BTreeSet<_> = spec.field("tolerations").items().iter().map(get_identity).collect();
        if !old_spec.field("tolerations").items().iter().all(|old| tolerations.contains(&get_identity(old))) {
            errors.forbidden("tolerations", "an existing toleration can change only its tolerationSeconds");
        }
        let old_gates = ListIndex::new(old_spec.field("schedulingGates"), "name");
        for (index, gate) in spec.field("schedulingGates").items().iter().enumerate() {
            if !old_gates.contains(gate.field("name").text()) {
                errors.forbidden(("schedulingGates", index, "name"), "a scheduling gate can only be removed");
            }
        }
        if is_gated(write.old) {
            check_narrowed_scheduling(old_spec, spec, errors);
        }
    });
}

/// While a pod has scheduling gates, its node constraints can become stricter.
fn check_narrowed_scheduling<'a>(old_spec: Value<'a>, spec: Value<'a>, errors: &mut ErrorList<'a>) {
    const TERMS: &str = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms";
    if find_unmatched_label(old_spec.field("nodeSelector"), spec.field("nodeSelector")).is_some() {
        errors.invalid("nodeSelector", "can only gain entries");
    }
    let (old_terms, terms) = (old_spec.at(TERMS).items(), spec.at(TERMS).items());
    if !old_terms.is_empty() && old_terms.len() != terms.len() {
        errors.invalid(TERMS, "a term cannot be added or removed");
        return;
    }
    for (index, (old, new)) in old_terms.iter().zip(terms).enumerate() {
        let is_extended = old.entries().iter().all(|&(name, list)| new.field(name).items().starts_with(list.items()));
        if !is_extended || old.entries().is_empty() && !new.entries().is_empty() {
            errors.invalid((TERMS, index), "can only gain requirements at the end");
        }
    }
}

pub fn forbid_ephemeral_container_changes<'a>(old: Value<'a>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    const PATH: &str = "spec.ephemeralContainers";
    let containers = ListIndex::new(new.at(PATH), "name");
    for &old_container in old.at(PATH).items() {
        let name = old_container.field("name").text();
        if containers.find(name) != Some(old_container) {
            let detail = format!("field is immutable: the container {} cannot be changed or removed", quote(name));
            errors.forbidden(PATH, detail).with_origin(Origin::Immutable);
        }
    }
}

pub fn validate_status_update<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    write.forbid_change(new, &Immutable::at("status.qosClass"), errors);
    forbid_restarts(write, new, errors);
    let claims = ListIndex::new(new.at("spec.resourceClaims"), "name");
    for (index, status) in new.at("status.resourceClaimStatuses").items().iter().enumerate() {
        if !claims.contains(status.field("name").text()) {
            errors.invalid(("status.resourceClaimStatuses", index, "name"), "must name an item of spec.resourceClaims");
        }
    }
}
