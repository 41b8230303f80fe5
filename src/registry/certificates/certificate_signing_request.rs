//! The rules of CertificateSigningRequest.

use crate::registry::strategy::{ResetFields, Strategy, Write};
use crate::scheme::BASE64;
use crate::scheme::{RequestContext, Subresource};
use crate::validation::prelude::*;
use crate::value::{Arena, Json, Value};
use base64::Engine;

const CONDITIONS: &str = "status.conditions";

const DECISIONS: [&str; 2] = ["Approved", "Denied"];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", STATUS)]).with_name(PATH_SEGMENT);

const SPEC: Rules = &[
    Reason(Invalid, &[Required("request", &[Format(CERTIFICATE_REQUEST)])]),
    Required("usages", &[Items(&[Enum(declared::KEY_USAGE)]), Unique(&[], "")]),
    Required("signerName", &[Format(SIGNER_NAME), Format(CURRENT_SIGNER)]),
    Optional("expirationSeconds", &[Minimum(600)]),
];

const CURRENT_SIGNER: &StringFormat = &StringFormat {
    description: "a signer other than the legacy one",
    matches: |name| name != "kubernetes.io/legacy-unknown",
};

const CERTIFICATE_REQUEST: &StringFormat = &StringFormat {
    description: "a certificate request in PEM format",
    matches: |encoded| has_pem_block(encoded, "CERTIFICATE REQUEST"),
};

const CERTIFICATE: &StringFormat = &StringFormat {
    description: "a certificate in PEM format",
    matches: |encoded| has_pem_block(encoded, "CERTIFICATE"),
};

const STATUS: Rules = &[
    Optional("certificate", &[Format(CERTIFICATE)]),
    Optional("conditions", &[Items(CONDITION), Unique(&["type"], "type"), Check(check_single_decision)]),
];

const CONDITION: Rules = &[
    Required("type", &[]),
    Required("status", &[Enum(CONDITION_STATUSES)]),
    When(
        Is("type", &["Approved", "Denied", "Failed"]),
        &[If(Is("status", &["False", "Unknown"]), &[Optional("status", &[Enum(&["True"])])])],
    ),
];

pub struct CertificateSigningRequestStrategy;

impl Strategy for CertificateSigningRequestStrategy {
    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::None => ResetFields::new(&["spec", "status"]),
            Subresource::Status => ResetFields { restored: &["spec"], unowned: &["spec", CONDITIONS] },
            Subresource::Approval => ResetFields::new(&["spec", "status.certificate"]),
            other => ResetFields::from_subresource(other),
        }
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        let (context, old_conditions) = (write.context, write.old.at(CONDITIONS).items());
        match context.subresource {
            _ if write.is_create() => {
                context.warn_allocated("The server records the requester in spec.username, uid, groups and extra, which are left out here.");
                new.with_fields_of(
                    context.arena,
                    &Json::Null,
                    &["spec.extra", "spec.groups", "spec.uid", "spec.username"],
                )
            }
            Subresource::None => new,
            Subresource::Status => {
                default_condition_times(context, old_conditions, restore_decisions(context.arena, old_conditions, new))
            }
            _ => default_condition_times(context, old_conditions, new),
        }
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let [old_conditions, conditions] =
            [write.old, new].map(|request| ListIndex::new(request.at(CONDITIONS), "type"));
        for name in ["Approved", "Denied", "Failed"] {
            let can_add = write.context.subresource == Subresource::Approval || !DECISIONS.contains(&name);
            match (old_conditions.contains(name), conditions.contains(name)) {
                (true, false) => _ = errors.forbidden(CONDITIONS, format!("the condition {name} cannot be removed")),
                (false, true) if !can_add => {
                    errors.forbidden(CONDITIONS, format!("only the approval subresource can add the condition {name}"));
                }
                _ => {}
            }
        }
        let rule = Immutable::at("status.certificate").when(|old, _| !old.at("status.certificate").is_null());
        write.forbid_change(new, &rule.reported_as_forbidden(), errors);
    }
}

/// Only the approval subresource can edit the conditions that record a decision.
fn restore_decisions<'a>(arena: &'a Arena, old_conditions: &[Value<'a>], new: Value<'a>) -> Value<'a> {
    new.map_items_at(arena, CONDITIONS, |condition| match condition.field("type") {
        decision @ Json::Str("Approved" | "Denied") => {
            old_conditions.iter().copied().find(|old| old.field("type") == decision).unwrap_or(condition)
        }
        _ => condition,
    })
}

fn default_condition_times<'a>(
    context: &RequestContext<'a, '_>,
    old_conditions: &[Value<'a>],
    new: Value<'a>,
) -> Value<'a> {
    let (arena, now) = (context.arena, Json::from_str(context.arena, context.now));
    new.map_items_at(arena, CONDITIONS, |condition| {
        let has_same_state = |old: &&Value| ["type", "status"].iter().all(|key| old.field(key) == condition.field(key));
        let old_time = old_conditions.iter().find(has_same_state).map(|old| old.field("lastTransitionTime"));
        condition
            .with_default(arena, "lastTransitionTime", old_time.filter(|time| !time.is_null()).unwrap_or(now))
            .with_default(arena, "lastUpdateTime", now)
    })
}

/// Whether base64 text decodes to a PEM block with `label`. The DER data in it is not parsed.
fn has_pem_block(encoded: &str, label: &str) -> bool {
    let bytes = BASE64.decode(encoded).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    text.split_once(&format!("-----BEGIN {label}-----"))
        .is_some_and(|(_, rest)| rest.contains(&format!("-----END {label}-----")))
}

fn check_single_decision<'a>(conditions: Value<'a>, errors: &mut ErrorList<'a>) {
    let conditions = ListIndex::new(conditions, "type");
    if DECISIONS.iter().all(|decision| conditions.contains(decision)) {
        errors.invalid("", "must not have both Approved and Denied");
    }
}
