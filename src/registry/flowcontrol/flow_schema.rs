//! The rules of FlowSchema.

use super::status::STATUS;
use crate::registry::strategy::{Generation, ResetFields, Strategy};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] = &[TypeRule::defaults(&["FlowSchemaSpec"], literal!({ "matchingPrecedence": 1000 }))];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS), Check(check_precedence)]);

const SPEC: Rules = &[
    Optional("matchingPrecedence", &[Range(1, 10_000)]),
    Optional("distinguisherMethod", &[Optional("type", &[Enum(&["ByNamespace", "ByUser"])])]),
    Optional("priorityLevelConfiguration", &[Required("name", &[Format(DNS_SUBDOMAIN)])]),
    Optional("rules", &[Items(POLICY_RULES)]),
];

const POLICY_RULES: Rules = &[
    Required("subjects", &[Items(SUBJECT)]),
    AnyOf(&["resourceRules", "nonResourceRules"]),
    Optional("resourceRules", &[Items(RESOURCE_RULE)]),
    Optional("nonResourceRules", &[Items(NON_RESOURCE_RULE)]),
];

const SUBJECT: Rules = &[
    Optional("kind", &[Enum(&["ServiceAccount", "User", "Group"])]),
    When(
        Is("kind", &["ServiceAccount"]),
        &[Required("serviceAccount", SERVICE_ACCOUNT), Forbidden(&["user", "group"])],
    ),
    When(Is("kind", &["User"]), &[Required("user", &[Required("name", &[])]), Forbidden(&["serviceAccount", "group"])]),
    When(
        Is("kind", &["Group"]),
        &[Required("group", &[Required("name", &[])]), Forbidden(&["serviceAccount", "user"])],
    ),
];

const SERVICE_ACCOUNT: Rules = &[
    Required("name", &[If(Holds(is_specific), &[Format(DNS_SUBDOMAIN)])]),
    Required("namespace", &[Format(DNS_LABEL)]),
];

const VERBS: Rules = &[
    All(LONE_WILDCARD),
    UnindexedItems(&[Enum(&[
        "*",
        "get",
        "list",
        "watch",
        "create",
        "update",
        "patch",
        "delete",
        "deletecollection",
        "proxy",
    ])]),
];

const RESOURCE_RULE: Rules = &[
    Required("verbs", VERBS),
    Required("apiGroups", LONE_WILDCARD),
    Required("resources", LONE_WILDCARD),
    Optional("namespaces", &[All(LONE_WILDCARD), Items(&[If(Holds(is_specific), &[Format(DNS_LABEL)])])]),
    When(Unset("clusterScope"), &[Required("namespaces", &[])]),
];

const NON_RESOURCE_URL: &StringFormat = &StringFormat {
    description: "\"*\", or a path that starts with '/', has no space or '//', and has '*' only in a final '/*'",
    matches: |url| {
        let prefix = url.strip_suffix("/*").unwrap_or(url);
        url == "*" || url.starts_with('/') && !url.contains("//") && !prefix.contains([' ', '*'])
    },
};

const NON_RESOURCE_RULE: Rules =
    &[Required("verbs", VERBS), Required("nonResourceURLs", &[All(LONE_WILDCARD), Items(&[Format(NON_RESOURCE_URL)])])];

pub struct FlowSchemaStrategy;

impl Strategy for FlowSchemaStrategy {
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

fn is_specific(name: Value<'_>) -> bool {
    name.text() != "*"
}

fn check_precedence<'a>(schema: Value<'a>, errors: &mut ErrorList<'a>) {
    if schema.at("spec.matchingPrecedence").as_int() == Some(1) && schema.at("metadata.name").text() != "exempt" {
        errors.invalid("spec.matchingPrecedence", "can be 1 only in the schema named \"exempt\"");
    }
}
