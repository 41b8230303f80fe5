//! `PodSpec` and `PodTemplateSpec`.

use super::annotations::{POD_ANNOTATIONS, PROFILE_ANNOTATIONS_MATCH};
use super::container::{CONTAINER, EPHEMERAL_CONTAINER, INIT_CONTAINER};
use super::references::{CONTAINER_REFERENCES, check_volume_references};
use super::scheduling::{AFFINITY, TOLERATION, TOPOLOGY_SPREAD_CONSTRAINTS};
use super::security::{HOST_RULES, POD_SECURITY_CONTEXT};
use super::volumes::VOLUME;
use crate::validation::metadata::LABELS_AND_ANNOTATIONS;
use crate::validation::prelude::*;
use crate::validation::resources::{OVERHEAD, POD_RESOURCES};

pub const POD_TEMPLATE: Rules = &[All(POD_TEMPLATE_METADATA), All(POD_TEMPLATE_PROFILES), Optional("spec", POD_SPEC)];

pub const POD_TEMPLATE_METADATA: Rules = &[Renamed("metadata", "", LABELS_AND_ANNOTATIONS), All(POD_ANNOTATIONS)];

/// What a template must satisfy because the pods that are created from it must.
pub const POD_TEMPLATE_PROFILES: Rules =
    &[All(PROFILE_ANNOTATIONS_MATCH), Optional("spec", &[Forbidden(&["ephemeralContainers"])])];

pub const POD_SPEC: Rules = &[
    All(POD_SPEC_WITHOUT_IDENTITY),
    Optional("hostname", &[Format(DNS_LABEL)]),
    Optional("subdomain", &[Format(DNS_LABEL)]),
    Optional("volumes", &[Items(VOLUME), All(UNIQUE_NAMES)]),
    Check(|spec, errors| check_volume_references(spec, |_| false, errors)),
];

/// All but the host name and the volumes, which a StatefulSet rewrites for each of its pods.
pub const POD_SPEC_WITHOUT_IDENTITY: Rules = &[
    Required("containers", &[Items(CONTAINER)]),
    Optional("initContainers", &[Items(INIT_CONTAINER)]),
    Optional("ephemeralContainers", &[Items(EPHEMERAL_CONTAINER)]),
    All(CONTAINER_REFERENCES),
    Optional("restartPolicy", &[Enum(declared::RESTART_POLICY)]),
    Optional("activeDeadlineSeconds", &[Range(1, i32::MAX as i64)]),
    Optional("serviceAccountName", &[Format(DNS_SUBDOMAIN)]),
    Optional("securityContext", POD_SECURITY_CONTEXT),
    All(HOST_RULES),
    All(NETWORK),
    All(SCHEDULING),
    Optional("readinessGates", &[Items(&[Optional("conditionType", &[Format(QUALIFIED_NAME)])])]),
    Optional("resources", POD_RESOURCES),
    Optional("resourceClaims", &[Items(POD_RESOURCE_CLAIM), All(UNIQUE_NAMES)]),
    Renamed("overhead", "overhead.limits", OVERHEAD),
];

const SCHEDULING: Rules = &[
    Optional("nodeName", &[Format(DNS_SUBDOMAIN)]),
    Optional("nodeSelector", LABELS),
    Optional("affinity", AFFINITY),
    Optional("tolerations", &[Items(TOLERATION)]),
    Optional("topologySpreadConstraints", TOPOLOGY_SPREAD_CONSTRAINTS),
    Optional("schedulingGates", &[Items(&[Renamed("name", "", &[Format(QUALIFIED_NAME)])]), Unique(&["name"], "")]),
    Optional("priorityClassName", &[Format(DNS_SUBDOMAIN)]),
    Optional("preemptionPolicy", &[NonEmpty, Enum(declared::PREEMPTION_POLICY)]),
    Optional("runtimeClassName", &[Format(DNS_SUBDOMAIN)]),
];

const NETWORK: Rules = &[
    Optional("dnsPolicy", &[Enum(declared::DNS_POLICY)]),
    Optional("dnsConfig", DNS_CONFIG),
    When(Is("dnsPolicy", &["None"]), &[Required("dnsConfig", &[Required("nameservers", &[])])]),
    Optional("hostAliases", &[Items(HOST_ALIAS)]),
    Optional("hostnameOverride", &[MaxLength(64), Format(DNS_SUBDOMAIN)]),
    When(True("setHostnameAsFQDN"), &[Forbidden(&["hostnameOverride"])]),
    When(True("hostNetwork"), &[Forbidden(&["hostnameOverride"])]),
];

const HOST_ALIAS: Rules = &[Optional("ip", IP_ADDRESS), Optional("hostnames", &[Items(&[Format(DNS_SUBDOMAIN)])])];

const DNS_CONFIG: Rules = &[
    Optional("nameservers", &[Reason(Invalid, &[MaxItems(3)]), Items(IP_ADDRESS)]),
    Optional("searches", &[Reason(Invalid, &[MaxItems(32)]), Items(SEARCH_DOMAIN), Check(check_search_list_size)]),
    Optional("options", &[Items(&[ReportedAs(ErrorType::Required, "", &[Required("name", &[])])])]),
];

const SEARCH_DOMAIN: Rules =
    &[Format(DNS_SEARCH_DOMAIN), UnlessEnabled(FeatureGate::RelaxedDNSSearchValidation, &[Format(DOMAIN_NAME)])];

const CLAIM_SOURCES: &[&str] = &["resourceClaimName", "resourceClaimTemplateName"];

const POD_RESOURCE_CLAIM: Rules = &[
    Required("name", &[Format(DNS_LABEL)]),
    ReportedAs(Invalid, "", &[AnyOf(CLAIM_SOURCES), Exclusive(CLAIM_SOURCES)]),
    Optional("resourceClaimName", &[Format(DNS_SUBDOMAIN)]),
    Optional("resourceClaimTemplateName", &[Format(DNS_SUBDOMAIN)]),
];

fn check_search_list_size<'a>(searches: Value<'a>, errors: &mut ErrorList<'a>) {
    if searches.items().iter().map(|domain| domain.text().len() + 1).sum::<usize>() > 2049 {
        errors.invalid("", "must have at most 2048 bytes in total, with a space between domains");
    }
}
