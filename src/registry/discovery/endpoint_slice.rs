//! The rules of EndpointSlice.

use crate::cluster::FeatureGate;
use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["discovery.EndpointPort"], literal!({ "name": "", "protocol": "TCP" })),
    TypeRule::gated(&["EndpointHints"], FeatureGate::PreferSameTrafficDistribution, &["forNodes"]),
];

const RULES: KindRules = KindRules::new(&[
    Required("addressType", &[Enum(declared::ADDRESS_TYPE)]),
    Optional("ports", &[MaxItems(20_000), Items(ENDPOINT_PORT), All(UNIQUE_NAMES)]),
    Optional("endpoints", &[MaxItems(1000), Items(ENDPOINT)]),
    If(Is("addressType", &["IPv4"]), &[Optional("endpoints", &[Items(&[Optional("addresses", IPV4_ADDRESSES)])])]),
    If(Is("addressType", &["IPv6"]), &[Optional("endpoints", &[Items(&[Optional("addresses", IPV6_ADDRESSES)])])]),
    If(Is("addressType", &["FQDN"]), &[Optional("endpoints", &[Items(&[Optional("addresses", DOMAIN_NAMES)])])]),
])
.with_immutable(&[Immutable::at("addressType")]);

const ENDPOINT: Rules = &[
    Required("addresses", &[MaxItems(100)]),
    Optional("hostname", &[Format(DNS_LABEL)]),
    Optional("nodeName", &[Format(DNS_SUBDOMAIN)]),
    Optional(
        "hints",
        &[
            Optional("forZones", &[MaxItems(8), All(UNIQUE_NAMES), Items(&[Optional("name", &[Format(LABEL_VALUE)])])]),
            Optional(
                "forNodes",
                &[MaxItems(8), All(UNIQUE_NAMES), Items(&[Optional("name", &[Format(DNS_SUBDOMAIN)])])],
            ),
        ],
    ),
];

const IPV4: &StringFormat = &StringFormat {
    description: "an IPv4 address",
    matches: |text| parse_legacy_ip(text).is_none_or(|it| it.is_ipv4()),
};
const IPV6: &StringFormat = &StringFormat {
    description: "an IPv6 address",
    matches: |text| parse_legacy_ip(text).is_none_or(|it| it.is_ipv6()),
};

const IPV4_ADDRESSES: Rules = &[Items(&[All(IP_ADDRESS), Format(ROUTABLE_IP)]), UnindexedItems(&[Format(IPV4)])];
const IPV6_ADDRESSES: Rules = &[
    Items(&[Format(LEGACY_IP), If(Since(KubernetesVersion::V1_33), &[Format(CANONICAL_IP)]), Format(ROUTABLE_IP)]),
    UnindexedItems(&[Format(IPV6)]),
];
const DOMAIN_NAMES: Rules = &[Items(&[NonEmpty, Format(FULLY_QUALIFIED_DOMAIN_NAME)])];

pub struct EndpointSliceStrategy;

impl Strategy for EndpointSliceStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        // Endpoints that change through v1 lose the topology of v1beta1.
        if new.field("endpoints") == write.old.field("endpoints") {
            return new;
        }
        let arena = write.context.arena;
        new.map_items_at(arena, "endpoints", |endpoint| endpoint.without(arena, "deprecatedTopology"))
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::Tracks(&["addressType", "endpoints", "ports", "metadata.labels"])
    }

    /// Sending the deprecated topology or a disabled field counts as a change, although it is then dropped.
    fn forces_new_generation<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> bool {
        has_deprecated_topology(write.sent) && !has_deprecated_topology(new) || write.sends_dropped_field()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn has_deprecated_topology(slice: Value<'_>) -> bool {
    slice.field("endpoints").items().iter().any(|endpoint| !endpoint.field("deprecatedTopology").entries().is_empty())
}
