//! The rules of DeviceClass.

use super::devices::{CONFIGURATION, SELECTORS};
use crate::cluster::FeatureGate;
use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::validation::resources::is_extended_resource;

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::gated(&["DeviceClassSpec"], FeatureGate::DRAExtendedResource, &["extendedResourceName"])];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC)]).include_declared_rules();

const SPEC: Rules = &[
    Optional("selectors", SELECTORS),
    Optional("config", &[Items(CONFIGURATION)]),
    Optional(
        "extendedResourceName",
        &[Format(&StringFormat { description: "a resource name with a domain prefix", matches: is_extended_resource })],
    ),
];

pub struct DeviceClassStrategy;

impl Strategy for DeviceClassStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
