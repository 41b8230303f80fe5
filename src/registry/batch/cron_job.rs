//! The rules of CronJob.

use super::job_spec::JOB_SPEC;
use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::value::literal;

const TYPE_RULES: &[TypeRule] = &[TypeRule::defaults(
    &["CronJobSpec"],
    literal!({
        "concurrencyPolicy": "Allow",
        "suspend": false,
        "successfulJobsHistoryLimit": 3,
        "failedJobsHistoryLimit": 1,
    }),
)];

/// The controller appends 11 characters to name each Job.
const MAX_NAME_LENGTH: usize = 52;

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC)]);

const SPEC: Rules = &[
    Required("schedule", &[Format(CRON_SCHEDULE), Ratcheted(Ratchet::ScheduleTimeZone, &[Format(WITHOUT_TIME_ZONE)])]),
    When(Set("timeZone"), &[Optional("schedule", &[Format(WITHOUT_TIME_ZONE)])]),
    Optional("timeZone", &[Format(TIME_ZONE)]),
    Optional("concurrencyPolicy", &[Enum(declared::CONCURRENCY_POLICY)]),
    Optional("startingDeadlineSeconds", NON_NEGATIVE),
    Optional("successfulJobsHistoryLimit", NON_NEGATIVE),
    Optional("failedJobsHistoryLimit", NON_NEGATIVE),
    Optional("jobTemplate", &[Optional("spec", TEMPLATE_SPEC)]),
];

const TEMPLATE_SPEC: Rules = &[
    All(JOB_SPEC),
    Reason(Invalid, &[Forbidden(&["selector"])]),
    If(True("manualSelector"), &[Reason(NotSupported, &[Forbidden(&["manualSelector"])])]),
];

const WITHOUT_TIME_ZONE: &StringFormat = &StringFormat {
    description: "free of TZ and CRON_TZ, since the time zone belongs in timeZone",
    matches: |schedule| !schedule.contains("TZ"),
};

pub struct CronJobStrategy;

impl Strategy for CronJobStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        manifest.at("spec.schedule").is_null() || manifest.at("spec.jobTemplate").is_null()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let name = new.at("metadata.name").text();
        if write.is_create() && name.len() > MAX_NAME_LENGTH {
            errors.invalid("metadata.name", format!("must have at most {MAX_NAME_LENGTH} characters"));
        }
    }
}
