//! The rules of ValidatingAdmissionPolicy.

use super::matching::{NOT_BLANK, POLICY_SPEC};
use crate::registry::strategy::{Generation, ResetFields, Strategy};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["ValidatingAdmissionPolicySpec"], literal!({ "failurePolicy": "Fail" })),
    TypeRule::defaults(
        &["MatchResources"],
        literal!({ "matchPolicy": "Equivalent", "namespaceSelector": {}, "objectSelector": {} }),
    ),
    TypeRule::defaults(&["NamedRuleWithOperations"], literal!({ "scope": "*" })),
];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS), Check(check_audit_keys)])
    .allow_unprefixed_finalizers();

const SPEC: Rules = &[
    All(POLICY_SPEC),
    ReportedAs(ErrorType::Required, "validations", &[AnyOf(&["validations", "auditAnnotations"])]),
    Optional("validations", &[Items(VALIDATION)]),
    Optional(
        "auditAnnotations",
        &[Reason(Invalid, &[MaxItems(20)]), Unique(&["key"], "key"), Items(&[Required("valueExpression", NOT_BLANK)])],
    ),
];

const MESSAGE: &StringFormat = &StringFormat {
    description: "one line that is not blank",
    matches: |text| !text.trim().is_empty() && !text.trim().contains(['\n', '\r']),
};

const VALIDATION: Rules = &[
    Required("expression", NOT_BLANK),
    Optional("message", &[Format(MESSAGE)]),
    Optional("messageExpression", &[Reason(Invalid, NOT_BLANK)]),
    Optional("reason", &[Enum(&["Forbidden", "Invalid", "RequestEntityTooLarge"])]),
];

const STATUS: Rules = &[
    Optional("conditions", CONDITIONS),
    Optional(
        "typeChecking",
        &[Optional("expressionWarnings", &[Items(&[Required("warning", &[]), Required("fieldRef", &[])])])],
    ),
];

pub struct ValidatingAdmissionPolicyStrategy;

impl Strategy for ValidatingAdmissionPolicyStrategy {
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

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

/// An audit annotation's key is prefixed with the policy's name.
fn check_audit_keys<'a>(policy: Value<'a>, errors: &mut ErrorList<'a>) {
    let Some(name) = policy.at("metadata.name").as_str() else { return };
    for (index, annotation) in policy.at("spec.auditAnnotations").items().iter().enumerate() {
        let key = format!("{name}/{}", annotation.field("key").text());
        QUALIFIED_NAME.check(("spec.auditAnnotations", index, "key"), &key, errors);
    }
}
