//! The rules of Service, whose type decides which fields it may have.

mod allocation;
mod service_type;
mod validation;

use crate::cluster::FeatureGate;
use crate::fieldpath::PathElement;
use crate::registry::strategy::{Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::{ErrorList, KindRules};
use crate::value::{Json, Value, literal};
use service_type::{has_cluster_ip, is_externally_accessible, is_load_balancer};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["ServiceSpec"], literal!({ "type": "ClusterIP", "sessionAffinity": "None" })),
    TypeRule::defaults_if(
        &["ServiceSpec"],
        ("sessionAffinity", "ClientIP"),
        literal!({ "sessionAffinityConfig": { "clientIP": { "timeoutSeconds": 10800 } } }),
    ),
    TypeRule::defaults_if(
        &["ServiceSpec"],
        ("type", "LoadBalancer"),
        literal!({ "allocateLoadBalancerNodePorts": true }),
    ),
    TypeRule::hook(&["ServicePort"], default_target_port),
    TypeRule::hook(&["Service"], default_service),
    TypeRule::gated(&["ServiceSpec"], FeatureGate::ServiceTrafficDistribution, &["trafficDistribution"]),
];

pub struct ServiceStrategy;

impl Strategy for ServiceStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn is_set_by_cluster(&self, _: Value<'_>, path: &[PathElement<'_>]) -> bool {
        matches!(path, [.., PathElement::Field("nodePort" | "healthCheckNodePort")])
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if write.is_to_main_resource() { allocation::prepare_service(write, new) } else { new }
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        ["spec.ports", "spec.externalName", "spec.clusterIP"].into_iter().all(|path| manifest.at(path).is_null())
    }

    fn validation_rules(&self) -> &'static KindRules {
        &validation::RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        validation::validate_service(write, new, errors);
    }
}

fn default_target_port<'a>(context: &RequestContext<'a, '_>, port: Value<'a>, _: Value<'a>) -> Value<'a> {
    let is_unset = matches!(port.field("targetPort"), Json::Int(0) | Json::Str(""));
    if is_unset { port.with_at(context.arena, "targetPort", port.field("port")) } else { port }
}

fn default_service<'a>(context: &RequestContext<'a, '_>, mut service: Value<'a>, _: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let mut spec = service.field("spec");
    if spec.field("sessionAffinity").text() == "None" {
        spec = spec.without(arena, "sessionAffinityConfig");
    }
    if is_externally_accessible(spec) {
        spec = spec.with_default(arena, "externalTrafficPolicy", literal!("Cluster"));
    }
    if has_cluster_ip(spec) {
        spec = spec.with_default(arena, "internalTrafficPolicy", literal!("Cluster"));
    }
    if is_load_balancer(spec) {
        service = service.map_items_at(arena, "status.loadBalancer.ingress", |ingress| match ingress.get("ip") {
            Some(_) => ingress.with_default(arena, "ipMode", literal!("VIP")),
            None => ingress,
        });
    }
    service.with_at(arena, "spec", spec)
}
