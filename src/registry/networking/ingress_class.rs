//! The rules of IngressClass.

use crate::registry::strategy::{Generation, Strategy};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] =
    &[TypeRule::defaults(&["IngressClassParametersReference"], literal!({ "scope": "Cluster" }))];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC)]).with_immutable(&[Immutable::at("spec.controller")]);

const SPEC: Rules =
    &[Required("controller", &[MaxLength(250), Format(DOMAIN_PREFIXED_PATH)]), Optional("parameters", PARAMETERS)];

const PARAMETERS: Rules = &[
    All(TYPED_REFERENCE),
    Optional("scope", &[Enum(&["Cluster", "Namespace"])]),
    When(Is("scope", &["Namespace"]), &[NonNull("namespace", &[Format(DNS_LABEL)])]),
    When(Is("scope", &["Cluster"]), &[Forbidden(&["namespace"])]),
];

pub struct IngressClassStrategy;

impl Strategy for IngressClassStrategy {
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
