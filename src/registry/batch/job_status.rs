//! The validation of a Job's status.

use super::job_spec::{MALFORMED_INDEXES, parse_indexes};
use crate::validation::prelude::*;
use crate::validation::workload::NON_NEGATIVE_COUNTS;

const TERMINAL_CONDITIONS: [&str; 4] = ["Complete", "Failed", "FailureTarget", "SuccessCriteriaMet"];
const UIDS: Rules = &[Items(&[Reason(Invalid, &[NonEmpty])])];

pub const JOB_STATUS: Rules = &[
    All(NON_NEGATIVE_COUNTS),
    Optional(
        "uncountedTerminatedPods",
        &[Optional("succeeded", UIDS), Optional("failed", UIDS), Check(check_distinct_uids)],
    ),
    Ratcheted(
        Ratchet::JobStatus,
        &[NotAbove("ready", "active"), Check(check_conditions), Check(check_completion_time)],
    ),
];

pub fn has_true_condition(status: Value<'_>, condition_type: &str) -> bool {
    let matches = |it: &Value| it.field("type").text() == condition_type && it.field("status").text() == "True";
    status.field("conditions").items().iter().any(matches)
}

fn is_finished(status: Value<'_>) -> bool {
    has_true_condition(status, "Complete") || has_true_condition(status, "Failed")
}

fn check_conditions<'a>(status: Value<'a>, errors: &mut ErrorList<'a>) {
    let [is_complete, is_failed, will_fail, will_succeed] =
        TERMINAL_CONDITIONS.map(|it| has_true_condition(status, it));
    if (is_complete || will_succeed) && (is_failed || will_fail) {
        errors.invalid("conditions", "must not report both success and failure");
    } else if is_complete && !will_succeed || is_failed && !will_fail {
        errors.invalid("conditions", "Complete requires SuccessCriteriaMet, and Failed requires FailureTarget");
    }
    if !is_finished(status) {
        return;
    }
    for name in ["active", "terminating"].into_iter().filter(|name| get_int(status, name) > 0) {
        errors.invalid(name, "must be 0 in a finished Job");
    }
    if !status.field("uncountedTerminatedPods").entries().is_empty() {
        errors.invalid("uncountedTerminatedPods", "must be empty in a finished Job");
    }
}

fn check_completion_time<'a>(status: Value<'a>, errors: &mut ErrorList<'a>) {
    match (status.field("completionTime").as_str(), has_true_condition(status, "Complete")) {
        (None, true) => _ = errors.required("completionTime", "is required in a complete Job"),
        (Some(_), false) => _ = errors.invalid("completionTime", "must not be set unless the Job is complete"),
        // Stored times are in UTC and of one length, so they sort as text.
        (Some(time), true) if time < status.field("startTime").text() => {
            errors.invalid("completionTime", "must not be before startTime");
        }
        _ => {}
    }
}

/// Validates the change from `old` to `new`, two statuses of a Job with `spec`, at the position of `errors`.
pub fn validate_status_update<'a>(
    version: KubernetesVersion,
    spec: Value<'a>,
    [old, new]: [Value<'a>; 2],
    errors: &mut ErrorList<'a>,
) {
    let is_indexed = spec.field("completionMode").text() == "Indexed";
    if TERMINAL_CONDITIONS.iter().any(|it| has_true_condition(old, it) && !has_true_condition(new, it)) {
        errors.invalid("conditions", "must keep each terminal condition that is true");
    }
    let can_scale_down = is_indexed && spec.field("completions") == spec.field("parallelism");
    for name in ["failed", "succeeded"] {
        if get_int(new, name) < get_int(old, name) && !(name == "succeeded" && can_scale_down) {
            errors.invalid(name, "must not decrease");
        }
    }
    let has_changed = |name| old.field(name) != new.field(name);
    if has_changed("completionTime") && is_set(old, "completionTime") && is_set(new, "completionTime") {
        errors.invalid("completionTime", "field is immutable").with_origin(Origin::Immutable);
    }
    let is_suspended = spec.field("suspend").is_true();
    if has_changed("startTime") && is_set(old, "startTime") && !is_suspended && !has_true_condition(old, "Suspended") {
        let error_type = if version >= KubernetesVersion::V1_36 { Invalid } else { ErrorType::Required };
        errors.add(error_type, "startTime", "must not change unless the Job is suspended");
    } else if is_finished(new) && !is_finished(old) && !is_set(new, "startTime") && !is_suspended {
        errors.required("startTime", "is required in a finished Job");
    }
    for (name, is_allowed) in
        [("completedIndexes", is_indexed), ("failedIndexes", is_set(spec, "backoffLimitPerIndex"))]
    {
        let Some(text) = new.field(name).as_str().filter(|_| has_changed(name)) else { continue };
        if !is_allowed {
            errors.invalid(name, "must not be set unless the spec enables tracking by index");
        } else if parse_indexes(text, get_int(spec, "completions")).is_none() {
            errors.invalid(name, MALFORMED_INDEXES);
        }
    }
}

/// A pod is listed once, as either succeeded or failed.
fn check_distinct_uids<'a>(pods: Value<'a>, errors: &mut ErrorList<'a>) {
    let mut uids = BTreeSet::new();
    for list in ["succeeded", "failed"] {
        for (index, uid) in pods.field(list).items().iter().enumerate() {
            if !uid.text().is_empty() && !uids.insert(uid.text()) {
                errors.duplicate((list, index), "is listed more than once");
            }
        }
    }
}
