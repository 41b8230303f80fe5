//! The rules of VolumeAttributesClass.

use crate::registry::strategy::Strategy;
use crate::validation::prelude::*;
use crate::validation::volume_sources::DRIVER_PARAMETERS;

const RULES: KindRules = KindRules::new(&[
    Required("driverName", &[Format(CASELESS_QUALIFIED_NAME)]),
    Required("parameters", DRIVER_PARAMETERS),
])
.with_immutable(&[
    Immutable::at("driverName").reported_as_forbidden(),
    Immutable::at("parameters").reported_as_forbidden(),
]);

pub struct VolumeAttributesClassStrategy;

impl Strategy for VolumeAttributesClassStrategy {
    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
