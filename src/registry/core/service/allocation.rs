//! The addresses, IP families and node ports that the server allocates to a Service, keeps or releases.

use super::service_type::{
    CLUSTER_IP, CLUSTER_IPS, HEALTH_CHECK_NODE_PORT, TYPE_DEPENDENT_FIELDS, TypeDependentField, allocates_node_ports,
    allows_node_ports, has_cluster_ip, has_health_check, is_headless, is_load_balancer,
};
use crate::registry::strategy::Write;
use crate::scheme::RequestContext;
use crate::value::{Arena, Json, Value, literal};
use std::collections::{HashMap, HashSet};

pub fn prepare_service<'a>(write: &Write<'a, '_>, mut new: Value<'a>) -> Value<'a> {
    let (context, arena, old) = (write.context, write.context.arena, write.old.field("spec"));
    let mut spec = new.field("spec");
    if !old.is_null() && !has_cluster_ip(old) && !spec.field("internalTrafficPolicy").is_null() {
        context.warn_server_dependent(
            "An ExternalName Service can hold an internalTrafficPolicy that reads do not show. This assumes none.",
        );
    }
    spec = if old.is_null() { share_node_ports(arena, spec) } else { preserve_allocations(arena, old, spec) };
    // An old client sets the single address and leaves the list unchanged.
    let address = spec.field("clusterIP");
    if !address.is_null() && address != old.field("clusterIP") && spec.field("clusterIPs") == old.field("clusterIPs") {
        spec = spec.with(arena, "clusterIPs", Json::list(arena, &[address]));
    }
    spec = if has_cluster_ip(spec) {
        assign_ip_families(context, old, spec)
    } else {
        spec.without(arena, "internalTrafficPolicy")
    };
    if !old.is_null() {
        spec = drop_type_dependent_fields(arena, old, spec);
    }
    if !is_load_balancer(spec) {
        new = new.with_at(arena, "status.loadBalancer", Json::EMPTY_MAP);
    }
    warn_pending_allocations(context, spec);
    new.with_at(arena, "spec", spec)
}

fn list_node_ports(spec: Value<'_>) -> impl Iterator<Item = i64> {
    spec.field("ports").items().iter().filter_map(|port| port.field("nodePort").as_int())
}

/// On a create, a port without a node port takes the first one that is requested for the same port number.
fn share_node_ports<'a>(arena: &'a Arena, spec: Value<'a>) -> Value<'a> {
    if !allocates_node_ports(spec) {
        return spec;
    }
    let ports = spec.field("ports").items().iter().rev();
    let requested: HashMap<_, _> =
        ports.filter_map(|port| Some((port.field("port").as_int(), port.get("nodePort")?))).collect();
    spec.map_items_at(arena, "ports", |port| match requested.get(&port.field("port").as_int()) {
        Some(node_port) => port.with_default(arena, "nodePort", node_port),
        None => port,
    })
}

/// An update that omits an allocated value keeps it. Node ports are matched by the names of their ports.
fn preserve_allocations<'a>(arena: &'a Arena, old: Value<'a>, mut spec: Value<'a>) -> Value<'a> {
    for TypeDependentField { name, is_allowed } in [CLUSTER_IP, CLUSTER_IPS, HEALTH_CHECK_NODE_PORT] {
        if is_allowed(old) && is_allowed(spec) {
            spec = spec.with_default(arena, name, old.field(name));
        }
    }
    if !allocates_node_ports(old) || !allocates_node_ports(spec) {
        return spec;
    }
    let old_ports = old.field("ports").items().iter();
    let old_by_name: HashMap<_, _> =
        old_ports.filter_map(|port| Some((port.field("name").text(), port.field("nodePort").as_int()?))).collect();
    let requested: HashSet<_> = list_node_ports(spec).collect();
    spec.map_items_at(arena, "ports", |port| match old_by_name.get(port.field("name").text()) {
        Some(&node_port) if !requested.contains(&node_port) => {
            port.with_default(arena, "nodePort", Json::int(arena, node_port))
        }
        _ => port,
    })
}

fn drop_type_dependent_fields<'a>(arena: &'a Arena, old: Value<'a>, mut spec: Value<'a>) -> Value<'a> {
    for TypeDependentField { name, is_allowed } in TYPE_DEPENDENT_FIELDS {
        if is_allowed(old) && !is_allowed(spec) && spec.field(name) == old.field(name) {
            spec = spec.without(arena, name);
        }
    }
    if allows_node_ports(old) && !allows_node_ports(spec) {
        let old_node_ports: HashSet<_> = list_node_ports(old).collect();
        if list_node_ports(spec).all(|node_port| old_node_ports.contains(&node_port)) {
            spec = spec.map_items_at(arena, "ports", |port| port.without(arena, "nodePort"));
        }
    }
    spec
}

fn assign_ip_families<'a>(context: &RequestContext<'a, '_>, old: Value<'a>, mut spec: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let is_unchanged = |spec: Value, name| spec.field(name) == old.field(name);
    let is_headless_without_selector = is_headless(spec) && spec.field("selector").is_null();
    let default_policy =
        if is_headless_without_selector { literal!("RequireDualStack") } else { literal!("SingleStack") };
    let sent_policy = spec.field("ipFamilyPolicy");
    spec = spec.with_default(arena, "ipFamilyPolicy", old.get("ipFamilyPolicy").unwrap_or(default_policy));
    let policy = spec.field("ipFamilyPolicy").text();
    let is_single_stack = policy == "SingleStack";
    // The server never adds a family to a Service that already prefers dual-stack and keeps its addresses.
    if policy == "PreferDualStack"
        && ["type", "ipFamilyPolicy", "clusterIPs", "ipFamilies"].iter().all(|name| is_unchanged(spec, name))
        && !sent_policy.is_null()
    {
        return spec;
    }
    for name in ["clusterIPs", "ipFamilies"] {
        if let [first, _, ..] = spec.field(name).items()
            && is_single_stack
            && is_unchanged(spec, name)
        {
            spec = spec.with(arena, name, Json::list(arena, &[*first]));
        }
    }
    let to_family = |is_ipv6: bool| if is_ipv6 { literal!("IPv6") } else { literal!("IPv4") };
    let mut families = spec.field("ipFamilies").items().to_vec();
    let addresses = spec.field("clusterIPs").items().iter().take_while(|address| address.text() != "None");
    families.extend(addresses.skip(families.len()).map(|address| to_family(address.text().contains(':'))));
    if families.is_empty() {
        // A headless Service without a selector may have had any family, so it is no evidence about the cluster.
        let old_family = old.field("ipFamilies").items().first().filter(|_| !is_headless_without_selector);
        families.push(old_family.copied().unwrap_or(to_family(false)));
        context.warn_allocated(match old_family {
            Some(_) => "The cluster chooses spec.ipFamilies. This assumes that it prefers the Service's present one.",
            None => "The cluster chooses spec.ipFamilies. This assumes that it prefers IPv4.",
        });
    }
    if let [first] = families[..]
        && !is_single_stack
    {
        if is_headless_without_selector || policy == "RequireDualStack" || old.field("clusterIPs").items().len() > 1 {
            families.push(to_family(first.text() == "IPv4"));
            if !is_headless_without_selector && old.field("ipFamilies").items().len() < 2 {
                context.warn_server_dependent("A single-stack cluster rejects the ipFamilyPolicy RequireDualStack.");
            }
        } else if !is_unchanged(spec, "ipFamilyPolicy") || !is_unchanged(spec, "ipFamilies") {
            context.warn_allocated(
                "A dual-stack cluster adds a second family to spec.ipFamilies, and a second cluster IP.",
            );
        }
    }
    spec.with(arena, "ipFamilies", Json::list(arena, &families))
}

fn warn_pending_allocations(context: &RequestContext<'_, '_>, spec: Value<'_>) {
    let count_items = |name| spec.field(name).items().len();
    if has_cluster_ip(spec) && !is_headless(spec) && count_items("clusterIPs") < count_items("ipFamilies") {
        context.warn_allocated("The server allocates spec.clusterIP and spec.clusterIPs, which are left out here.");
    }
    if allocates_node_ports(spec) && list_node_ports(spec).count() < count_items("ports") {
        context.warn_allocated("The server allocates a nodePort to each port that has none. Those are left out here.");
    }
    if has_health_check(spec) && spec.get("healthCheckNodePort").is_none() {
        context.warn_allocated("The server allocates spec.healthCheckNodePort, which is left out here.");
    }
}
