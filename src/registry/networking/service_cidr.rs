//! The rules of ServiceCIDR.

use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::registry::strategy::{ResetFields, Strategy, Write};
use crate::scheme::{RequestContext, Subresource};
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[Optional(
    "spec",
    &[Required("cidrs", &[Items(&[Format(CANONICAL_CIDR)]), All(ONE_PER_IP_FAMILY)])],
)]);

pub struct ServiceCidrStrategy;

impl Strategy for ServiceCidrStrategy {
    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::None if self.accepts_status_on_create(context) => ResetFields::NONE,
            Subresource::Status => ResetFields {
                restored: ResetFields::SPEC_AND_METADATA,
                unowned: if context.version() >= KubernetesVersion::V1_36 { &["spec", "metadata"] } else { &[] },
            },
            other => ResetFields::from_subresource(other),
        }
    }

    fn accepts_status_on_create(&self, context: &RequestContext<'_, '_>) -> bool {
        !context.is_enabled(FeatureGate::ServiceCIDRStatusFieldWiping)
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let (old, new) = (write.old.at("spec.cidrs").items(), new.at("spec.cidrs").items());
        // A second range can be added.
        match old.iter().zip(new).position(|(old, new)| old != new) {
            _ if new.len() < old.len() => {
                _ = errors.invalid("spec.cidrs", "field is immutable").with_origin(Origin::Immutable)
            }
            Some(index) => {
                _ = errors.invalid(("spec.cidrs", index), "field is immutable").with_origin(Origin::Immutable)
            }
            None => {}
        }
    }
}
