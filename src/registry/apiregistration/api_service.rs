//! The rules of APIService.

use crate::registry::strategy::{ResetFields, Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;
use crate::value::{Value, literal};

const LOCAL_CONDITION: Value = literal!({
    "type": "Available",
    "status": "True",
    "reason": "Local",
    "message": "Local APIServices are always available",
});

const TYPE_RULES: &[TypeRule] = &[TypeRule::defaults(&["ServiceReference"], literal!({ "port": 443 }))];

const RULES: KindRules = KindRules::new(&[
    Optional("spec", SPEC),
    Optional("status", &[Optional("conditions", &[Items(&[Optional("status", &[Enum(CONDITION_STATUSES)])])])]),
    Check(check_name),
])
.with_name(PATH_SEGMENT)
.allow_unprefixed_finalizers();

const SPEC: Rules = &[
    Optional("group", &[Format(DNS_SUBDOMAIN)]),
    When(IsNot("version", &["v1"]), &[Required("group", &[])]),
    Reason(Invalid, &[Required("version", &[Format(DNS_1035_LABEL)])]),
    Optional("groupPriorityMinimum", &[Range(1, 20_000)]),
    Optional("versionPriority", &[Range(1, 1000)]),
    Optional("service", &[Required("namespace", &[]), Required("name", &[]), Optional("port", PORT_NUMBER)]),
    Reason(
        Invalid,
        &[
            When(Unset("service"), &[Forbidden(&["caBundle", "insecureSkipTLSVerify"])]),
            If(Set("service"), &[Exclusive(&["caBundle", "insecureSkipTLSVerify"])]),
        ],
    ),
];

pub struct ApiServiceStrategy;

impl Strategy for ApiServiceStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status => {
                ResetFields { restored: ResetFields::SPEC_AND_METADATA, unowned: &["spec", "metadata"] }
            }
            other => ResetFields::from_subresource(other),
        }
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if !write.is_create() || !new.at("spec.service").is_null() {
            return new;
        }
        let RequestContext { arena, now, .. } = *write.context;
        new.with_item_at(arena, "status.conditions", LOCAL_CONDITION.with_text(arena, "lastTransitionTime", now))
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

fn check_name<'a>(service: Value<'a>, errors: &mut ErrorList<'a>) {
    let expected = format!("{}.{}", service.at("spec.version").text(), service.at("spec.group").text());
    if service.at("metadata.name").text() != expected {
        errors.invalid("metadata.name", format!("must be {}: spec.version, \".\" and spec.group", quote(&expected)));
    }
}
