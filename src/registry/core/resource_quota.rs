//! The rules of ResourceQuota.

use crate::registry::strategy::{Strategy, Write};
use crate::validation::prelude::*;
use crate::validation::resources::{QUOTA_RESOURCE_NAME, RESOURCE_QUANTITIES, is_standard_quota_resource};

const RULES: KindRules = KindRules::new(&[
    Optional("spec", SPEC),
    Optional("status", &[Optional("hard", QUOTAS), Optional("used", QUOTAS)]),
]);

const QUOTAS: Rules = &[Keys(QUOTA_RESOURCE_NAME), All(RESOURCE_QUANTITIES)];
const SCOPE: Rules = &[Reason(Invalid, &[Enum(declared::RESOURCE_QUOTA_SCOPE)])];
const UNPARAMETERIZED_SCOPES: &[&str] =
    &["BestEffort", "NotBestEffort", "Terminating", "NotTerminating", "CrossNamespacePodAffinity"];

const SPEC: Rules = &[
    Optional("hard", QUOTAS),
    Optional("scopes", &[UnindexedItems(SCOPE)]),
    Optional("scopeSelector", &[Optional("matchExpressions", &[UnindexedItems(SCOPE_REQUIREMENT)])]),
    Check(|spec, errors| {
        for (path, key_field) in [("scopes", ""), ("scopeSelector.matchExpressions", "scopeName")] {
            errors.within(path, |errors| {
                check_scopes(spec.field("hard"), &ListIndex::new(spec.at(path), key_field), errors)
            });
        }
    }),
];

const SCOPE_REQUIREMENT: Rules = &[
    Optional("scopeName", SCOPE),
    Optional("operator", &[Reason(Invalid, &[Enum(declared::SCOPE_SELECTOR_OPERATOR)])]),
    When(Is("scopeName", UNPARAMETERIZED_SCOPES), &[Optional("operator", &[Reason(Invalid, &[Enum(&["Exists"])])])]),
    When(Is("operator", &["In", "NotIn"]), &[Required("values", &[])]),
    When(Is("operator", &["Exists", "DoesNotExist"]), &[Reason(Invalid, &[Forbidden(&["values"])])]),
];

pub struct ResourceQuotaStrategy;

impl Strategy for ResourceQuotaStrategy {
    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let collect_scopes =
            |quota: Value<'a>| quota.at("spec.scopes").items().iter().map(|it| it.text()).collect::<BTreeSet<_>>();
        if collect_scopes(write.old) != collect_scopes(new) {
            write.forbid_change(new, &Immutable::at("spec.scopes"), errors);
        }
    }
}

fn can_track(scope: &str, resource: &str) -> bool {
    let compute_name = resource.strip_prefix("limits.").or(resource.strip_prefix("requests.")).unwrap_or(resource);
    match scope {
        "BestEffort" => resource == "pods",
        "VolumeAttributesClass" => matches!(resource, "persistentvolumeclaims" | "requests.storage"),
        _ => resource == "pods" || matches!(compute_name, "cpu" | "memory"),
    }
}

fn check_scopes<'a>(hard: Value<'a>, scopes: &ListIndex<'a>, errors: &mut ErrorList<'a>) {
    for scope in declared::RESOURCE_QUOTA_SCOPE.iter().filter(|scope| scopes.contains(scope)) {
        let mut resources = hard.entries().iter().map(|entry| entry.0);
        if let Some(resource) = resources.find(|name| is_standard_quota_resource(name) && !can_track(scope, name)) {
            errors.invalid("", format!("the scope {scope} cannot track {resource}"));
        }
        if let Some(opposite) = scope.strip_prefix("Not").filter(|opposite| scopes.contains(opposite)) {
            errors.invalid("", format!("must not have both {opposite} and {scope}"));
        }
    }
}
