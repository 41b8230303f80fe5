//! Environment variables, and the downward API selectors that volumes also use.

use crate::validation::prelude::*;
use crate::validation::resources::{is_huge_pages, to_nanos};

const VARIABLE_NAME: Rules = &[
    Format(ENV_VAR_NAME),
    UnlessEnabled(FeatureGate::RelaxedEnvironmentVariableValidation, &[Format(STRICT_ENV_VAR_NAME)]),
];

pub const ENV_VAR: Rules = &[
    Required("name", VARIABLE_NAME),
    If(
        Set("valueFrom"),
        &[
            Optional("valueFrom", ENV_VAR_SOURCE),
            ReportedAs(Invalid, "valueFrom", &[Exclusive(&["value", "valueFrom"])]),
        ],
    ),
];

const ENV_VAR_SOURCE: Rules = &[
    ReportedAs(
        Invalid,
        "",
        &[
            AnyOf(&["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef", "fileKeyRef"]),
            Exclusive(&["fieldRef", "resourceFieldRef", "configMapKeyRef", "secretKeyRef"]),
        ],
    ),
    Optional("fieldRef", &[Check(|selector, errors| check_field_selector(selector, ENV_FIELD_PATHS, errors))]),
    Optional("resourceFieldRef", RESOURCE_FIELD_SELECTOR),
    Optional("configMapKeyRef", KEY_SELECTOR),
    Optional("secretKeyRef", KEY_SELECTOR),
    Optional("fileKeyRef", &[If(Enabled(FeatureGate::EnvFiles), FILE_KEY_SELECTOR)]),
];

const KEY_SELECTOR: Rules = &[
    ReportedAs(Invalid, "name", &[Required("name", &[Format(DNS_SUBDOMAIN)])]),
    Required("key", &[Format(CONFIG_MAP_KEY)]),
];

const FILE_KEY_SELECTOR: Rules = &[
    Required("key", &[Format(ENV_VAR_NAME)]),
    Required("volumeName", &[Format(DNS_LABEL)]),
    Required("path", &[Format(PATH_WITHOUT_BACKSTEPS)]),
];

const ENV_SOURCE: Rules =
    &[Required("name", &[Check(|name, errors| check_name_prefix(name.text(), DNS_SUBDOMAIN, "", errors))])];

pub const ENV_FROM: Rules = &[
    Items(&[
        Optional("prefix", VARIABLE_NAME),
        Optional("configMapRef", ENV_SOURCE),
        Optional("secretRef", ENV_SOURCE),
    ]),
    ReportedAs(
        Invalid,
        "",
        &[Items(&[AnyOf(&["configMapRef", "secretRef"]), Exclusive(&["configMapRef", "secretRef"])])],
    ),
];

pub const RESOURCE_FIELD_SELECTOR: Rules = &[Required("resource", &[]), Check(check_resource_selector)];

const ENV_FIELD_PATHS: &[&str] = &[
    "metadata.name",
    "metadata.namespace",
    "metadata.uid",
    "spec.nodeName",
    "spec.serviceAccountName",
    "status.hostIP",
    "status.hostIPs",
    "status.podIP",
    "status.podIPs",
];

pub const VOLUME_FIELD_PATHS: &[&str] =
    &["metadata.annotations", "metadata.labels", "metadata.name", "metadata.namespace", "metadata.uid"];

/// Field labels of a Pod that the downward API does not expose.
const UNEXPOSED_FIELD_PATHS: &[&str] = &["spec.restartPolicy", "spec.schedulerName", "status.phase"];

const BYTE_DIVISORS: &[&str] = &["1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"];

/// Validates an `ObjectFieldSelector` whose `fieldPath` may be one of `supported`, a label or an annotation.
pub fn check_field_selector<'a>(selector: Value<'a>, supported: &[&str], errors: &mut ErrorList<'a>) {
    let path = match selector.field("fieldPath").text() {
        "spec.host" => "spec.nodeName",
        path => path,
    };
    if path.is_empty() {
        errors.required("fieldPath", "is required");
    } else if selector.field("apiVersion").text() != "v1" {
        errors.invalid("apiVersion", "must be \"v1\"").reported_at("fieldPath");
    } else if let Some((map, key)) = path.strip_suffix("']").and_then(|path| path.split_once("['")) {
        match map {
            "metadata.labels" => QUALIFIED_NAME.check(Step::UnprintedField("fieldPath"), key, errors),
            "metadata.annotations" => CASELESS_QUALIFIED_NAME.check(Step::UnprintedField("fieldPath"), key, errors),
            _ => _ = errors.invalid("fieldPath", "only metadata.labels and metadata.annotations take a subscript"),
        }
    } else if !supported.contains(&path) {
        let is_known = [ENV_FIELD_PATHS, VOLUME_FIELD_PATHS, UNEXPOSED_FIELD_PATHS].iter().any(|it| it.contains(&path));
        errors.not_supported("fieldPath", supported).with_type(if is_known { NotSupported } else { Invalid });
    }
}

fn check_resource_selector<'a>(selector: Value<'a>, errors: &mut ErrorList<'a>) {
    let (resource, divisor) = (selector.field("resource").text(), selector.field("divisor").text());
    let divisors = match resource.strip_prefix("limits.").or(resource.strip_prefix("requests.")) {
        Some("cpu") => &["1m", "1"],
        Some(name) if matches!(name, "memory" | "ephemeral-storage") || is_huge_pages(name) => BYTE_DIVISORS,
        _ if resource.is_empty() => return,
        _ => {
            let detail =
                "must be \"limits.\" or \"requests.\", then cpu, memory, ephemeral-storage or hugepages-<size>";
            errors.add(NotSupported, "resource", detail);
            return;
        }
    };
    if to_nanos(divisor) != 0 && !divisors.contains(&divisor) {
        errors.not_supported("divisor", divisors).with_type(Invalid).related_to("resource");
    }
}
