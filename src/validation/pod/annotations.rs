//! The annotations of a pod that the server interprets.

use super::containers::list_containers;
use crate::validation::prelude::*;

pub const MIRROR_ANNOTATION: &str = "kubernetes.io/config.mirror";
pub const APP_ARMOR_ANNOTATION_PREFIX: &str = "container.apparmor.security.beta.kubernetes.io/";
const DELETION_COST_ANNOTATION: &str = "controller.kubernetes.io/pod-deletion-cost";
const POD_SECCOMP_ANNOTATION: &str = "seccomp.security.alpha.kubernetes.io/pod";
const SECCOMP_ANNOTATION_PREFIX: &str = "container.seccomp.security.alpha.kubernetes.io/";

const DELETION_COST: &StringFormat = &StringFormat {
    description: "a 32-bit integer without a plus sign or leading zeros",
    matches: |text| text == "0" || !text.starts_with(['+', '0']) && text.parse::<i32>().is_ok(),
};

const SECCOMP_PROFILE_NAME: &StringFormat = &StringFormat {
    description: "runtime/default, docker/default, unconfined, or localhost/ and a relative path",
    matches: |text| {
        matches!(text, "runtime/default" | "docker/default" | "unconfined")
            || text.strip_prefix("localhost/").is_some_and(is_descending_path)
    },
};

const APP_ARMOR_PROFILE_NAME: &StringFormat = &StringFormat {
    description: "runtime/default, unconfined, or localhost/ and a profile name",
    matches: |text| matches!(text, "" | "runtime/default" | "unconfined") || text.starts_with("localhost/"),
};

/// For a Pod or a pod template. The server leaves `metadata` out of the fields of a template.
pub const POD_ANNOTATIONS: Rules =
    &[Check(check_annotations), Ratcheted(Ratchet::PodDeletionCost, &[Check(check_deletion_cost)])];

/// For a Pod or a pod template: a profile's annotation and its field agree.
pub const PROFILE_ANNOTATIONS_MATCH: Rules =
    &[If(Holds(|pod| is_set(pod.field("metadata"), "annotations")), &[Check(check_profiles_match)])];

fn get_annotations_path<'a>(pod: Value<'a>) -> (Step<'a>, &'a str) {
    let is_template = !is_set(pod, "kind");
    (if is_template { Step::UnprintedField("metadata") } else { Step::Field("metadata") }, "annotations")
}

fn check_deletion_cost<'a>(pod: Value<'a>, errors: &mut ErrorList<'a>) {
    if let Some(cost) = pod.field("metadata").field("annotations").get(DELETION_COST_ANNOTATION) {
        DELETION_COST.check((get_annotations_path(pod), Step::Key(DELETION_COST_ANNOTATION)), cost.text(), errors);
    }
}

fn check_annotations<'a>(pod: Value<'a>, errors: &mut ErrorList<'a>) {
    let spec = pod.field("spec");
    let mut container_names = None;
    for &(key, value) in pod.field("metadata").field("annotations").entries() {
        let path = (get_annotations_path(pod), Step::Key(key));
        if key == MIRROR_ANNOTATION && !is_set(spec, "nodeName") {
            errors.invalid(path, "must not be set when spec.nodeName is unset");
        } else if key == POD_SECCOMP_ANNOTATION || key.starts_with(SECCOMP_ANNOTATION_PREFIX) {
            SECCOMP_PROFILE_NAME.check((path.0, Step::Field(key)), value.text(), errors);
        } else if let Some(name) = key.strip_prefix(APP_ARMOR_ANNOTATION_PREFIX) {
            APP_ARMOR_PROFILE_NAME.check(path, value.text(), errors);
            let list_names = || list_containers(spec).map(|(_, it)| it.field("name").text()).collect::<BTreeSet<_>>();
            if !container_names.get_or_insert_with(list_names).contains(name) {
                errors.invalid(path, format!("no container is named {}", quote(name)));
            }
        }
    }
}

fn check_profiles_match<'a>(pod: Value<'a>, errors: &mut ErrorList<'a>) {
    let (spec, annotations) = (pod.field("spec"), pod.field("metadata").field("annotations"));
    let has_prefix = |prefix| annotations.entries().iter().any(|entry| entry.0.starts_with(prefix));
    if let Some(annotation) = annotations.get(POD_SECCOMP_ANNOTATION) {
        const PATH: &str = "spec.securityContext.seccompProfile";
        errors.within(PATH, |errors| check_profile_matches(pod.at(PATH), annotation.text(), errors));
    }
    for (prefix, field) in
        [(SECCOMP_ANNOTATION_PREFIX, "seccompProfile"), (APP_ARMOR_ANNOTATION_PREFIX, "appArmorProfile")]
    {
        let is_app_armor = prefix == APP_ARMOR_ANNOTATION_PREFIX;
        if !has_prefix(prefix) || is_app_armor && spec.at("os.name").text() == "windows" {
            continue;
        }
        let inherited = spec.field("securityContext").get(field).filter(|_| is_app_armor);
        for (path, container) in list_containers(spec) {
            let annotation = annotations.get(&format!("{prefix}{}", container.field("name").text()));
            if let Some((profile, annotation)) =
                container.field("securityContext").get(field).or(inherited).zip(annotation)
            {
                let path = ("spec", path, "securityContext", field);
                errors.within(path, |errors| check_profile_matches(profile, annotation.text(), errors));
            }
        }
    }
}

fn check_profile_matches<'a>(profile: Value<'a>, annotation: &str, errors: &mut ErrorList<'a>) {
    let differing_field = match (profile.field("type").text(), annotation.strip_prefix("localhost/")) {
        ("Unconfined", _) if annotation != "unconfined" => "type",
        ("RuntimeDefault", _) if !matches!(annotation, "runtime/default" | "docker/default") => "type",
        ("Localhost", None) => "type",
        ("Localhost", name) if name != profile.field("localhostProfile").as_str() => "localhostProfile",
        _ => return,
    };
    errors.forbidden(differing_field, "must match the pod's annotation for the same profile");
}
