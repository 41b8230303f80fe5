//! The rules of PriorityLevelConfiguration.

use super::status::STATUS;
use crate::registry::strategy::{Generation, ResetFields, Strategy};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(
        &["ExemptPriorityLevelConfiguration"],
        literal!({ "nominalConcurrencyShares": 0, "lendablePercent": 0 }),
    ),
    TypeRule::defaults(
        &["LimitedPriorityLevelConfiguration"],
        literal!({ "nominalConcurrencyShares": 30, "lendablePercent": 0 }),
    ),
    TypeRule::defaults(&["QueuingConfiguration"], literal!({ "queues": 64, "handSize": 8, "queueLengthLimit": 50 })),
];

/// The bits of hash that shuffle sharding has for choosing a hand of queues.
const MAX_ENTROPY_BITS: f64 = 60.0;

const RULES: KindRules =
    KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS), Check(check_exempt_name)]);

const SHARES: Rules =
    &[Optional("nominalConcurrencyShares", NON_NEGATIVE), Optional("lendablePercent", &[Range(0, 100)])];

const SPEC: Rules = &[
    Optional("type", &[DeclaredRequired(&[Enum(&["Exempt", "Limited"])])]),
    When(Is("type", &["Exempt"]), &[Forbidden(&["limited"])]),
    When(Is("type", &["Limited"]), &[Forbidden(&["exempt"]), Required("limited", &[])]),
    Optional("exempt", SHARES),
    Optional(
        "limited",
        &[All(SHARES), Optional("borrowingLimitPercent", NON_NEGATIVE), Optional("limitResponse", LIMIT_RESPONSE)],
    ),
];

const LIMIT_RESPONSE: Rules = &[
    Optional("type", &[DeclaredRequired(&[Enum(&["Queue", "Reject"])])]),
    When(Is("type", &["Reject"]), &[Forbidden(&["queuing"])]),
    When(Is("type", &["Queue"]), &[Required("queuing", &[])]),
    Optional("queuing", QUEUING),
];

const QUEUING: Rules = &[
    Optional("queueLengthLimit", POSITIVE),
    Optional("queues", &[Range(1, 10_000_000)]),
    Optional("handSize", POSITIVE),
    NotAbove("handSize", "queues"),
    Check(|queuing, errors| {
        if (get_int(queuing, "queues") as f64).log2() * get_int(queuing, "handSize") as f64 > MAX_ENTROPY_BITS {
            errors
                .invalid("handSize", format!("times log2(queues) must be at most {MAX_ENTROPY_BITS}"))
                .related_to("queues");
        }
    }),
];

pub struct PriorityLevelConfigurationStrategy;

impl Strategy for PriorityLevelConfigurationStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status => ResetFields::new(&["spec", "metadata"]),
            other => ResetFields::from_subresource(other),
        }
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn check_exempt_name<'a>(level: Value<'a>, errors: &mut ErrorList<'a>) {
    if (level.at("metadata.name").text() == "exempt") != (level.at("spec.type").text() == "Exempt") {
        errors.invalid("spec.type", "must be \"Exempt\" if and only if the name is \"exempt\"");
    }
}
