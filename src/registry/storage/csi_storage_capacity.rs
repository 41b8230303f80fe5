//! The rules of CSIStorageCapacity.

use crate::registry::strategy::Strategy;
use crate::validation::prelude::*;
use crate::validation::resources::NON_NEGATIVE_QUANTITY;

const RULES: KindRules = KindRules::new(&[
    Optional("nodeTopology", LABEL_SELECTOR),
    Optional("storageClassName", &[Format(DNS_SUBDOMAIN)]),
    Optional("capacity", &[Format(NON_NEGATIVE_QUANTITY)]),
])
.with_immutable(&[Immutable::at("nodeTopology"), Immutable::at("storageClassName")]);

pub struct CsiStorageCapacityStrategy;

impl Strategy for CsiStorageCapacityStrategy {
    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
