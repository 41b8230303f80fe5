//! The rules of IPAddress.

use crate::registry::strategy::Strategy;
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[Optional("spec", &[Required("parentRef", PARENT_REFERENCE)])])
    .with_name(CANONICAL_IP)
    .with_immutable(&[Immutable::at("spec.parentRef")]);

const PARENT_REFERENCE: Rules = &[
    Optional("group", &[Format(DNS_SUBDOMAIN)]),
    Required("resource", &[Format(PATH_SEGMENT)]),
    Required("name", &[Format(PATH_SEGMENT)]),
    Optional("namespace", &[Format(PATH_SEGMENT)]),
];

pub struct IpAddressStrategy;

impl Strategy for IpAddressStrategy {
    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
