//! The rules of MutatingWebhookConfiguration and ValidatingWebhookConfiguration.

use super::matching::{MATCH_CONDITIONS, RULE_WITH_OPERATIONS, SELECTORS, check_expressions};
use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::{Value, literal};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(
        &["MutatingWebhook", "ValidatingWebhook"],
        literal!({
            "failurePolicy": "Fail",
            "timeoutSeconds": 10,
            "matchPolicy": "Equivalent",
            "namespaceSelector": {},
            "objectSelector": {},
        }),
    ),
    TypeRule::defaults(&["MutatingWebhook"], literal!({ "reinvocationPolicy": "Never" })),
    TypeRule::defaults(&["RuleWithOperations"], literal!({ "scope": "*" })),
    TypeRule::defaults(&["admissionregistration.ServiceReference"], literal!({ "port": 443 })),
];

const RULES: KindRules = KindRules::new(&[
    Optional("webhooks", &[Items(WEBHOOK), Ratcheted(Ratchet::WebhookName, UNIQUE_NAMES)]),
    If(
        Is("kind", &["MutatingWebhookConfiguration"]),
        &[Optional(
            "webhooks",
            &[Items(&[Optional("reinvocationPolicy", &[Enum(declared::REINVOCATION_POLICY_TYPE)])])],
        )],
    ),
])
.allow_unprefixed_finalizers();

const WEBHOOK_NAME: &StringFormat = &StringFormat {
    description: "a DNS subdomain of at least three labels, such as check.example.com",
    matches: |name| is_dns_subdomain(name) && name.split('.').count() >= 3,
};

const WEBHOOK: Rules = &[
    Required("name", &[Format(WEBHOOK_NAME)]),
    Optional("clientConfig", CLIENT_CONFIG),
    Optional("rules", &[Items(RULE_WITH_OPERATIONS)]),
    All(SELECTORS),
    Optional("matchConditions", MATCH_CONDITIONS),
    Check(check_expressions),
    Optional("failurePolicy", &[Enum(declared::FAILURE_POLICY_TYPE)]),
    Optional("timeoutSeconds", &[Range(1, 30)]),
    NonNull(
        "sideEffects",
        &[
            Ratcheted(Ratchet::WebhookSideEffects, &[Enum(&["None", "NoneOnDryRun"])]),
            Enum(declared::SIDE_EFFECT_CLASS),
        ],
    ),
    Required("admissionReviewVersions", REVIEW_VERSIONS),
];

const REVIEW_VERSIONS: Rules = &[
    Items(&[Format(DNS_1035_LABEL)]),
    Reason(Invalid, &[Unique(&[], "")]),
    Ratcheted(
        Ratchet::WebhookReviewVersion,
        &[Check(|versions, errors| {
            if !has_item(versions, "v1") && !has_item(versions, "v1beta1") {
                errors.invalid("", "must include \"v1\" or \"v1beta1\"");
            }
        })],
    ),
];

pub const CLIENT_CONFIG: Rules = &[
    ReportedAs(ErrorType::Required, "", &[AnyOf(&["url", "service"]), Exclusive(&["url", "service"])]),
    Optional("url", &[Reason(ErrorType::Required, &[Format(PARSABLE_URL)]), Format(WEBHOOK_URL)]),
    Optional(
        "service",
        &[
            // The server reports each of these two under the name of the other.
            ReportedAs(ErrorType::Required, "namespace", &[Required("name", &[])]),
            ReportedAs(ErrorType::Required, "name", &[Required("namespace", &[])]),
            Optional("port", PORT_NUMBER),
            Optional("path", &[Format(WEBHOOK_PATH)]),
        ],
    ),
];

pub struct WebhookConfigurationStrategy;

impl Strategy for WebhookConfigurationStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::Tracks(&["webhooks"])
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    /// The server compares in memory, where an empty list such as `rules: []` differs from the stored, unset one.
    fn forces_new_generation<'a>(&self, write: &Write<'a, '_>, _: Value<'a>) -> bool {
        write.contains_empty_collection(write.sent, "webhooks")
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}
