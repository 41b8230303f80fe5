//! The rules of NetworkPolicy.

use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["NetworkPolicyPort"], literal!({ "protocol": "TCP" })),
    TypeRule::hook(&["NetworkPolicySpec"], default_policy_types),
];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC)]);

const SPEC: Rules = &[
    Optional("podSelector", LABEL_SELECTOR),
    Optional("ingress", &[Items(&[Optional("ports", &[Items(PORT)]), Optional("from", &[Items(PEER)])])]),
    Optional("egress", &[Items(&[Optional("ports", &[Items(PORT)]), Optional("to", &[Items(PEER)])])]),
    Optional("policyTypes", &[Reason(Invalid, &[MaxItems(2)]), Items(&[Enum(declared::POLICY_TYPE)])]),
];

const PORT: Rules = &[
    Optional("protocol", &[Enum(declared::PROTOCOL)]),
    Optional("port", PORT_NUMBER_OR_NAME),
    Optional("endPort", PORT_NUMBER),
    Check(|port, errors| {
        let start = port.field("port").as_int();
        if port.field("endPort").as_int().is_some_and(|end| start.is_none_or(|start| end < start)) {
            errors.invalid("endPort", "requires a numeric port, and must not be less than it").related_to("port");
        }
    }),
];

const PEER: Rules = &[
    AnyOf(&["podSelector", "namespaceSelector", "ipBlock"]),
    When(Set("ipBlock"), &[ReportedAs(ErrorType::Forbidden, "", &[Forbidden(&["podSelector", "namespaceSelector"])])]),
    Optional("podSelector", LABEL_SELECTOR),
    Optional("namespaceSelector", LABEL_SELECTOR),
    Optional(
        "ipBlock",
        &[Required("cidr", CIDR_RANGE), Optional("except", &[Items(CIDR_RANGE)]), Check(check_exceptions)],
    ),
];

pub struct NetworkPolicyStrategy;

impl Strategy for NetworkPolicyStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    /// The server compares in memory, where an empty list such as `ingress: []` differs from the stored, unset one.
    fn forces_new_generation<'a>(&self, write: &Write<'a, '_>, _: Value<'a>) -> bool {
        // Empty policy types are replaced by their default.
        write.contains_empty_collection(write.sent.without_at(write.context.arena, "spec.policyTypes"), "spec")
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn default_policy_types<'a>(context: &RequestContext<'a, '_>, spec: Value<'a>, _: Value<'a>) -> Value<'a> {
    let types = if spec.field("egress").is_null() { literal!(["Ingress"]) } else { literal!(["Ingress", "Egress"]) };
    spec.with_default(context.arena, "policyTypes", types)
}

fn check_exceptions<'a>(block: Value<'a>, errors: &mut ErrorList<'a>) {
    let Some(range) = Cidr::parse(block.field("cidr").text()) else { return };
    for (index, exception) in block.field("except").items().iter().enumerate() {
        if Cidr::parse(exception.text()).is_some_and(|exception| !range.strictly_contains(exception)) {
            errors.invalid(("except", index), "must be a strict subset of cidr").related_to("cidr");
        }
    }
}
