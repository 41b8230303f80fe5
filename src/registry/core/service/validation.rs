//! The validation of Service.

use super::service_type::{
    allows_node_ports, has_cluster_ip, has_health_check, is_externally_accessible, is_headless, is_load_balancer,
};
use crate::registry::strategy::Write;
use crate::validation::apply_rules;
use crate::validation::prelude::*;
use std::ops::RangeInclusive;

const SOURCE_RANGES_ANNOTATION: &str = "service.beta.kubernetes.io/load-balancer-source-ranges";
const DEFAULT_NODE_PORT_RANGE: RangeInclusive<i64> = 30000..=32767;

pub const RULES: KindRules =
    KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS), Check(check_annotations)])
        .with_name(DNS_LABEL)
        .with_immutable(&[
            Immutable::at("spec.clusterIP")
                .when(|old, new| holds_for_both(old, new, |spec| is_set(spec, "clusterIP")))
                .reported_as(Invalid, "spec.clusterIPs[0]"),
            Immutable::at("spec.healthCheckNodePort")
                .when(|old, new| {
                    holds_for_both(old, new, |spec| has_health_check(spec) && is_set(spec, "healthCheckNodePort"))
                })
                .reported_as_forbidden(),
            Immutable::at("spec.loadBalancerClass").when(|old, new| holds_for_both(old, new, is_load_balancer)),
        ]);

const SPEC: Rules = &[
    Optional("type", &[Enum(declared::SERVICE_TYPE)]),
    Optional("selector", LABELS),
    Optional("ports", &[Items(PORT), All(NAMED_IF_SEVERAL), All(UNIQUE_NAMES), Unique(&["port", "protocol"], "")]),
    If(Holds(|spec| has_cluster_ip(spec) && !is_headless(spec)), &[Required("ports", &[])]),
    When(Is("type", &["ClusterIP"]), &[Optional("ports", &[Items(&[Forbidden(&["nodePort"])])])]),
    Optional("sessionAffinity", &[Enum(declared::SERVICE_AFFINITY)]),
    Optional("sessionAffinityConfig", &[Optional("clientIP", &[Optional("timeoutSeconds", &[Range(1, 86400)])])]),
    Optional("externalIPs", &[Items(&[All(IP_ADDRESS), Format(ROUTABLE_IP)])]),
    Optional("internalTrafficPolicy", &[Enum(declared::SERVICE_INTERNAL_TRAFFIC_POLICY)]),
    Optional("trafficDistribution", TRAFFIC_DISTRIBUTION),
    If(Holds(has_cluster_ip), CLUSTER_IP_FIELDS),
    When(Is("type", &["ExternalName"]), EXTERNAL_NAME_FIELDS),
    If(Holds(is_load_balancer), LOAD_BALANCER_FIELDS),
    When(IsNot("type", &["LoadBalancer"]), NO_LOAD_BALANCER_FIELDS),
    Check(check_external_traffic),
];

const PORT: Rules = &[All(ENDPOINT_PORT), Optional("port", PORT_NUMBER), Optional("targetPort", PORT_NUMBER_OR_NAME)];

const TRAFFIC_DISTRIBUTION: Rules = &[
    If(
        Enabled(FeatureGate::PreferSameTrafficDistribution),
        &[Enum(&["PreferClose", "PreferSameZone", "PreferSameNode"])],
    ),
    If(Disabled(FeatureGate::PreferSameTrafficDistribution), &[Enum(&["PreferClose"])]),
];

const CLUSTER_IP_FIELDS: Rules = &[
    Optional("ipFamilies", &[Items(&[Enum(&["IPv4", "IPv6"])]), Unique(&[], "")]),
    Optional("ipFamilyPolicy", &[Enum(declared::IP_FAMILY_POLICY)]),
    Optional(
        "clusterIPs",
        &[Items(&[If(Holds(|address| address.text() != "None"), IP_ADDRESS)]), All(ONE_PER_IP_FAMILY)],
    ),
    Check(check_cluster_ips),
];

const EXTERNAL_NAME_FIELDS: Rules =
    &[Required("externalName", &[Format(DOMAIN_NAME)]), Forbidden(&["clusterIPs", "ipFamilies", "ipFamilyPolicy"])];

const LOAD_BALANCER_FIELDS: Rules = &[
    Optional("loadBalancerClass", &[Format(QUALIFIED_NAME)]),
    Renamed("loadBalancerSourceRanges", "LoadBalancerSourceRanges", &[Items(SOURCE_RANGE)]),
];

/// The server allows whitespace around a range.
const SOURCE_RANGE: Rules = &[
    If(Holds(|range| (TRIMMED.matches)(range.text())), CIDR_RANGE),
    If(
        Holds(|range| !(TRIMMED.matches)(range.text())),
        &[Format(&StringFormat { matches: |text| (LEGACY_CIDR.matches)(text.trim()), ..*LEGACY_CIDR })],
    ),
];

const NO_LOAD_BALANCER_FIELDS: Rules = &[
    Forbidden(&["allocateLoadBalancerNodePorts", "loadBalancerClass"]),
    ReportedAs(ErrorType::Forbidden, "LoadBalancerSourceRanges", &[Forbidden(&["loadBalancerSourceRanges"])]),
];

const STATUS: Rules = &[Optional(
    "loadBalancer",
    &[Optional(
        "ingress",
        &[Items(&[
            All(LOAD_BALANCER_INGRESS),
            Optional("ipMode", &[Enum(&["VIP", "Proxy"])]),
            When(Unset("ip"), &[Forbidden(&["ipMode"])]),
        ])],
    )],
)];

const DISTINCT_NODE_PORTS: Rules =
    &[Optional("spec", &[Optional("ports", &[Unique(&["nodePort", "protocol"], "nodePort")])])];

pub fn validate_service<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let (context, spec, old_spec) = (write.context, new.field("spec"), write.old.field("spec"));
    if !write.is_to_main_resource() {
        const PATH: &str = "status.loadBalancer.ingress";
        if !is_load_balancer(spec)
            && !new.at(PATH).is_null()
            && !context.is_enabled(FeatureGate::AllowServiceLBStatusOnNonLB)
        {
            errors.forbidden(PATH, "must not be set when spec.type is not \"LoadBalancer\"");
            return;
        }
        // The default of `ipMode` depends on the type in the request, whose spec is otherwise ignored.
        let sent_ingress = if is_load_balancer(write.sent.field("spec")) { &[] } else { write.sent.at(PATH).items() };
        for (index, ingress) in sent_ingress.iter().enumerate() {
            if !ingress.field("ip").text().is_empty() && !is_set(ingress, "ipMode") {
                errors.required(
                    (PATH, index, "ipMode"),
                    "is required with ip, unless the request has the type LoadBalancer",
                );
            }
        }
        return;
    }
    let name = new.at("metadata.name").text();
    if write.is_create() && is_dns_label(name) && !context.is_enabled(FeatureGate::RelaxedServiceNameValidation) {
        DNS_1035_LABEL.check("metadata.name", name, errors);
    }
    let start = errors.len();
    apply_rules(DISTINCT_NODE_PORTS, &context.scheme.cluster, write.find_old(), new, errors);
    // An update allocates node ports before validation.
    if !write.is_create() && allows_node_ports(spec) {
        errors.added_since(start).with_origin(Origin::Allocation);
    }
    let get_primary_family = |spec: Value<'a>| spec.field("ipFamilies").items().first().filter(|_| !is_headless(spec));
    if get_primary_family(old_spec).zip(get_primary_family(spec)).is_some_and(|(old, new)| old != new) {
        errors.invalid(("spec.ipFamilies", 0), "field is immutable").with_origin(Origin::Immutable);
    }
    let releases_secondary =
        |name| write.sent.field("spec").field(name).items().len() == 1 && old_spec.field(name).items().len() > 1;
    if matches!(spec.field("ipFamilyPolicy").text(), "PreferDualStack" | "RequireDualStack")
        && ["clusterIPs", "ipFamilies"].into_iter().any(releases_secondary)
    {
        errors.invalid("spec.ipFamilyPolicy", "must be \"SingleStack\" to release the secondary IP family");
    }
    let is_unusual =
        |port: &Value| port.field("nodePort").as_int().is_some_and(|it| !DEFAULT_NODE_PORT_RANGE.contains(&it));
    if spec.field("ports").items().iter().any(is_unusual) && !spec.field("ports").shallow_eq(old_spec.field("ports")) {
        context.warn_server_dependent(
            "A nodePort is outside 30000-32767. The server refuses it unless its --service-node-port-range includes it.",
        );
    }
}

fn holds_for_both(old: Value<'_>, new: Value<'_>, predicate: fn(Value<'_>) -> bool) -> bool {
    predicate(old.field("spec")) && predicate(new.field("spec"))
}

fn check_cluster_ips<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let (addresses, families) = (spec.field("clusterIPs").items(), spec.field("ipFamilies").items());
    if addresses.first().is_some_and(|&first| first != spec.field("clusterIP")) {
        errors.invalid("clusterIPs", "must start with clusterIP").related_to("clusterIP");
    } else if addresses.len() > 1 && has_item(spec.field("clusterIPs"), "None") {
        errors.invalid("clusterIPs", "must have no other item beside \"None\"");
    } else if is_headless(spec) && allows_node_ports(spec) {
        let detail = "can be \"None\" only when type is \"ClusterIP\"";
        errors.invalid("clusterIP", detail).related_to("type").reported_at(("clusterIPs", 0));
    }
    for (index, (address, family)) in addresses.iter().zip(families).enumerate() {
        let other_family = parse_legacy_ip(address.text()).map(|it| if it.is_ipv4() { "IPv6" } else { "IPv4" });
        if other_family == family.as_str() {
            errors
                .invalid(("clusterIPs", index), "must have the family in ipFamilies")
                .related_to(("ipFamilies", index));
        }
    }
    if spec.field("ipFamilyPolicy").text() == "SingleStack" && addresses.len().max(families.len()) == 2 {
        errors.invalid("ipFamilyPolicy", "must allow dual-stack for two IP families").related_to("ipFamilies");
    }
}

fn check_external_traffic<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    const POLICY: &str = "externalTrafficPolicy";
    match spec.field(POLICY).as_str() {
        Some(_) if !is_externally_accessible(spec) => {
            errors.invalid(POLICY, "requires the type NodePort or LoadBalancer, or externalIPs").related_to("type");
        }
        Some(policy) if !declared::SERVICE_EXTERNAL_TRAFFIC_POLICY.contains(&policy) => {
            errors.not_supported(POLICY, declared::SERVICE_EXTERNAL_TRAFFIC_POLICY);
        }
        _ => {}
    }
    if is_set(spec, "healthCheckNodePort") && !has_health_check(spec) {
        let detail = "requires the type LoadBalancer and the externalTrafficPolicy Local";
        errors.invalid("healthCheckNodePort", detail).related_to("type");
    }
}

fn check_annotations<'a>(service: Value<'a>, errors: &mut ErrorList<'a>) {
    const MODE: &str = "service.kubernetes.io/topology-mode";
    const HINTS: &str = "service.kubernetes.io/topology-aware-hints";
    let (spec, annotations) = (service.field("spec"), service.field("metadata").field("annotations"));
    let get_path = |key| ("metadata.annotations", Step::Key(key));
    if annotations.get(MODE).zip(annotations.get(HINTS)).is_some_and(|(mode, hints)| mode != hints) {
        errors.invalid(get_path(MODE), format!("must equal the annotation {HINTS}")).related_to(get_path(HINTS));
    }
    let Some(ranges) = annotations.get(SOURCE_RANGES_ANNOTATION).filter(|_| !is_set(spec, "loadBalancerSourceRanges"))
    else {
        return;
    };
    if !is_load_balancer(spec) {
        errors.forbidden(get_path(SOURCE_RANGES_ANNOTATION), "must not be set when spec.type is not \"LoadBalancer\"");
    }
    for range in ranges.text().split(',').filter(|_| !ranges.text().trim().is_empty()) {
        LEGACY_CIDR.check(get_path(SOURCE_RANGES_ANNOTATION), range.trim(), errors);
    }
}
