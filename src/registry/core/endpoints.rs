//! The rules of Endpoints.

use crate::registry::strategy::Strategy;
use crate::scheme::TypeRule;
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] = &[TypeRule::defaults(&["EndpointPort"], literal!({ "protocol": "TCP" }))];

const RULES: KindRules = KindRules::new(&[Optional("subsets", &[Items(SUBSET)])]);

const SUBSET: Rules = &[
    AnyOf(&["addresses", "notReadyAddresses"]),
    Optional("addresses", &[Items(ADDRESS)]),
    Optional("notReadyAddresses", &[Items(ADDRESS)]),
    Optional("ports", &[All(NAMED_IF_SEVERAL), Items(PORT)]),
];

const ADDRESS: Rules = &[
    Optional("ip", &[All(IP_ADDRESS), Format(ROUTABLE_IP)]),
    Optional("hostname", &[Format(DNS_LABEL)]),
    Optional("nodeName", &[Format(DNS_SUBDOMAIN)]),
];

const PORT: Rules = &[All(ENDPOINT_PORT), Optional("port", PORT_NUMBER)];

pub struct EndpointsStrategy;

impl Strategy for EndpointsStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
