//! The validation of `JobSpec`, which Job and CronJob share.

use crate::validation::pod::POD_TEMPLATE;
use crate::validation::prelude::*;
use std::ops::RangeInclusive;

/// Above this many completions, a Job with per-index backoff has lower limits.
const HIGH_COMPLETION_COUNT: i64 = 100_000;

pub const JOB_SPEC: Rules = &[
    Optional("template", POD_TEMPLATE),
    Optional("template", &[Optional("spec", &[Optional("restartPolicy", RESTART_POLICY)])]),
    Optional("parallelism", NON_NEGATIVE),
    Optional("completions", NON_NEGATIVE),
    Optional("activeDeadlineSeconds", NON_NEGATIVE),
    Optional("backoffLimit", NON_NEGATIVE),
    Optional("backoffLimitPerIndex", NON_NEGATIVE),
    Optional("maxFailedIndexes", NON_NEGATIVE),
    Optional("ttlSecondsAfterFinished", NON_NEGATIVE),
    Optional("managedBy", &[NonEmpty, MaxLength(63), Format(DOMAIN_PREFIXED_PATH)]),
    Optional("completionMode", &[Enum(declared::COMPLETION_MODE)]),
    Optional("podReplacementPolicy", &[Enum(declared::POD_REPLACEMENT_POLICY)]),
    When(Set("maxFailedIndexes"), &[Required("backoffLimitPerIndex", &[])]),
    When(Is("completionMode", &["Indexed"]), INDEXED_JOB),
    When(
        IsNot("completionMode", &["Indexed"]),
        &[Reason(Invalid, &[Forbidden(&["backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"])])],
    ),
    If(Set("successPolicy"), &[Optional("successPolicy", SUCCESS_POLICY), Check(check_success_rules)]),
    If(Set("podFailurePolicy"), &[Optional("podFailurePolicy", POD_FAILURE_POLICY), Check(check_failure_rules)]),
    When(Set("podFailurePolicy"), WITH_POD_FAILURE_POLICY),
];

/// `Always` is the default, so the server reports it as a missing value.
const RESTART_POLICY: Rules =
    &[If(Holds(|policy| policy.text() == "Always"), &[Reason(ErrorType::Required, &[Enum(&["OnFailure", "Never"])])])];

const INDEXED_JOB: Rules = &[
    Required("completions", &[]),
    Optional("parallelism", &[Range(0, 100_000)]),
    Optional("maxFailedIndexes", &[Range(0, 100_000)]),
    If(Set("completions"), &[NotAbove("maxFailedIndexes", "completions")]),
    If(
        Holds(|spec| get_int(spec, "completions") > HIGH_COMPLETION_COUNT && is_set(spec, "backoffLimitPerIndex")),
        &[Required("maxFailedIndexes", &[Range(0, 10_000)]), Optional("parallelism", &[Range(0, 10_000)])],
    ),
];

const WITH_POD_FAILURE_POLICY: Rules = &[
    Optional("podReplacementPolicy", &[Enum(&["Failed"])]),
    Optional(
        "template",
        &[Optional(
            "spec",
            &[If(
                Is("restartPolicy", &["OnFailure"]),
                &[Optional("restartPolicy", &[Reason(Invalid, &[Enum(&["Never"])])])],
            )],
        )],
    ),
];

const SUCCESS_POLICY: Rules = &[Required(
    "rules",
    &[
        MaxItems(20),
        Items(&[
            AnyOf(&["succeededCount", "succeededIndexes"]),
            Optional("succeededCount", NON_NEGATIVE),
            Optional("succeededIndexes", &[MaxLength(64 * 1024)]),
        ]),
    ],
)];

const POD_FAILURE_POLICY: Rules = &[Optional("rules", &[MaxItems(20), Items(POD_FAILURE_RULE)])];

const POD_FAILURE_RULE: Rules = &[
    Required("action", &[Enum(declared::POD_FAILURE_POLICY_ACTION)]),
    ReportedAs(
        Invalid,
        "",
        &[AnyOf(&["onExitCodes", "onPodConditions"]), Exclusive(&["onExitCodes", "onPodConditions"])],
    ),
    Optional("onExitCodes", EXIT_CODES),
    Optional(
        "onPodConditions",
        &[
            MaxItems(20),
            Items(&[Optional("type", &[Format(QUALIFIED_NAME)]), Required("status", &[Enum(CONDITION_STATUSES)])]),
        ],
    ),
];

const EXIT_CODES: Rules = &[
    Required("operator", &[Enum(declared::POD_FAILURE_POLICY_ON_EXIT_CODES_OPERATOR)]),
    Reason(Invalid, &[Required("values", &[])]),
    Optional("values", &[MaxItems(255), Unique(&[], ""), Check(check_ascending)]),
    When(Is("operator", &["In"]), &[Optional("values", &[Items(&[Check(check_not_zero)])])]),
];

/// Parses ascending ranges such as `1,3-5`, all of whose indexes are below `completions`.
pub fn parse_indexes(text: &str, completions: i64) -> Option<Vec<RangeInclusive<i64>>> {
    let mut ranges: Vec<RangeInclusive<i64>> = Vec::new();
    for interval in text.split(',').filter(|_| !text.is_empty()) {
        let (start, end) = match interval.split_once('-') {
            Some((start, end)) => Some((start.parse().ok()?, end.parse().ok()?)).filter(|(start, end)| start < end)?,
            None => interval.parse().map(|index| (index, index)).ok()?,
        };
        if end >= completions || ranges.last().is_some_and(|last| *last.end() >= start) {
            return None;
        }
        ranges.push(start..=end);
    }
    Some(ranges)
}

pub const MALFORMED_INDEXES: &str = "must be ascending indexes and ranges below completions, such as 1,3-5";

fn check_ascending<'a>(codes: Value<'a>, errors: &mut ErrorList<'a>) {
    if !codes.items().is_sorted_by_key(|code| code.as_int()) {
        errors.invalid("", "must be in ascending order");
    }
}

fn check_not_zero<'a>(code: Value<'a>, errors: &mut ErrorList<'a>) {
    if code.as_int() == Some(0) {
        errors.invalid("", "must not be 0");
    }
}

fn check_success_rules<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let Some(completions) = spec.field("completions").as_int() else { return };
    for (index, rule) in spec.at("successPolicy.rules").items().iter().enumerate() {
        let path = ("successPolicy.rules", index);
        let index_count = match rule.field("succeededIndexes").as_str().map(|text| parse_indexes(text, completions)) {
            Some(Some(ranges)) => ranges.iter().map(|range| range.end() - range.start() + 1).sum(),
            Some(None) => {
                errors.invalid((path, "succeededIndexes"), MALFORMED_INDEXES).related_to("completions");
                completions
            }
            None => completions,
        };
        if get_int(rule, "succeededCount") > index_count {
            errors.invalid((path, "succeededCount"), format!("must not exceed the number of indexes, {index_count}"));
        }
    }
}

fn check_failure_rules<'a>(spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let containers =
        ["containers", "initContainers"].map(|list| ListIndex::new(spec.at("template.spec").field(list), "name"));
    for (index, rule) in spec.at("podFailurePolicy.rules").items().iter().enumerate() {
        let path = ("podFailurePolicy.rules", index);
        if rule.field("action").text() == "FailIndex" && !is_set(spec, "backoffLimitPerIndex") {
            errors.invalid((path, "action"), "can be \"FailIndex\" only when backoffLimitPerIndex is set");
        }
        if let Some(name) = rule.at("onExitCodes.containerName").as_str()
            && !containers.iter().any(|names| names.contains(name))
        {
            errors.invalid((path, "onExitCodes.containerName"), format!("no container is named {}", quote(name)));
        }
    }
}
