//! The rules of Job.

use super::job_spec::JOB_SPEC;
use super::job_status::{JOB_STATUS, has_true_condition, validate_status_update};
use crate::cluster::FeatureGate;
use crate::registry::strategy::{Generation, Strategy, Write};
use crate::scheme::{RequestContext, TypeRule};
use crate::validation::prelude::*;
use crate::validation::selectors::find_unmatched_key;
use crate::validation::workload::check_selector_matches_template;
use crate::value::{Arena, Json, Value, literal};

const UID_LABEL: &str = "batch.kubernetes.io/controller-uid";
const LABELS: &str = "metadata.labels";
const TEMPLATE_LABELS: &str = "spec.template.metadata.labels";

/// Stands for the uid that the server gives a new Job.
const PLACEHOLDER_UID: Value = literal!("00000000-0000-0000-0000-000000000000");

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["PodFailurePolicyOnPodConditionsPattern"], literal!({ "status": "True" })),
    TypeRule::hook(&["Job"], default_job),
    TypeRule::gated(&["JobSpec"], FeatureGate::WorkloadWithJob, &["scheduling"]),
    TypeRule::gated(&["JobSpec"], FeatureGate::JobManagedBy, &["managedBy"]).only_in_kind("Job"),
];

const RULES: KindRules = KindRules::new(&[Optional("spec", SPEC), Optional("status", JOB_STATUS)]).with_immutable(&[
    Immutable::at("spec.selector"),
    Immutable::at("spec.backoffLimitPerIndex"),
    Immutable::at("spec.completionMode"),
    Immutable::at("spec.completions").when(|_, new| !is_indexed(new)),
    Immutable::at("spec.managedBy"),
    Immutable::at("spec.podFailurePolicy"),
    Immutable::at("spec.successPolicy"),
]);

const SPEC: Rules = &[All(JOB_SPEC), Required("selector", LABEL_SELECTOR), Check(check_selector_matches_template)];

/// What can change in the template of a suspended Job: its scheduling directives, and then its resources.
const MUTABLE_WHILE_SUSPENDED: &[&str] = &[
    "metadata.annotations",
    "metadata.labels",
    "spec.affinity.nodeAffinity",
    "spec.nodeSelector",
    "spec.schedulingGates",
    "spec.tolerations",
    "spec.containers.resources",
    "spec.initContainers.resources",
];
const SCHEDULING_DIRECTIVE_COUNT: usize = 6;

pub struct JobStrategy;

impl Strategy for JobStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if write.is_create() && !new.at("spec.manualSelector").is_true() { generate_selector(write, new) } else { new }
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        manifest.at("spec.template.spec.restartPolicy").is_null()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if !write.is_to_main_resource() {
            return;
        }
        let uid = if write.is_create() { PLACEHOLDER_UID } else { new.at("metadata.uid") };
        let has_changed = |path| new.at(path) != write.old.at(path);
        if !new.at("spec.manualSelector").is_true()
            && (has_changed(TEMPLATE_LABELS) || has_changed("spec.manualSelector"))
            && !uid.is_null()
        {
            check_generated_selector(write, new, uid, errors);
        }
        let (name, completions) = (new.at("metadata.name").text(), get_int(new.field("spec"), "completions"));
        if is_indexed(new)
            && completions > 0
            && !name.is_empty()
            && !is_dns_label(&format!("{name}-{}", completions - 1))
        {
            errors.invalid(
                "metadata.name",
                "must form a DNS label with \"-\" and the highest index, as each pod's host name",
            );
        }
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let (old, spec) = (write.old, new.field("spec"));
        if !write.is_to_main_resource() {
            return errors.within("status", |errors| {
                validate_status_update(write.context.version(), spec, [old, new].map(|it| it.field("status")), errors)
            });
        }
        forbid_template_change(write, new, errors);
        let completions = spec.field("completions");
        if is_indexed(new)
            && !completions.is_null()
            && completions != old.at("spec.completions")
            && completions != spec.field("parallelism")
        {
            errors
                .invalid("spec.completions", "can change only to the value of parallelism")
                .related_to("spec.parallelism");
        }
    }
}

/// The job template in a CronJob gets none of these defaults.
fn default_job<'a>(context: &RequestContext<'a, '_>, job: Value<'a>, _: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let mut spec = job.field("spec");
    let is_set = |name| !job.field("spec").field(name).is_null();
    if !is_set("parallelism") {
        spec = spec.with_default(arena, "completions", literal!(1));
    }
    let backoff_limit = if is_set("backoffLimitPerIndex") { literal!(i32::MAX) } else { literal!(6) };
    let replacement_policy =
        if is_set("podFailurePolicy") { literal!("Failed") } else { literal!("TerminatingOrFailed") };
    let defaults =
        literal!({ "parallelism": 1, "completionMode": "NonIndexed", "suspend": false, "manualSelector": false });
    spec = spec
        .with_default(arena, "backoffLimit", backoff_limit)
        .with_default(arena, "podReplacementPolicy", replacement_policy)
        .with_defaults(arena, defaults);
    job.with(arena, "spec", spec).with_default(arena, LABELS, job.at(TEMPLATE_LABELS))
}

/// Gives a new Job a selector and template labels that no other Job has.
fn generate_selector<'a>(write: &Write<'a, '_>, job: Value<'a>) -> Value<'a> {
    let arena = write.context.arena;
    write.context.warn_allocated("The server puts the new Job's uid in its selector and labels. It is shown as zeros.");
    let labels = job.at(TEMPLATE_LABELS).with_defaults(arena, create_generated_labels(arena, job, PLACEHOLDER_UID));
    let selector =
        job.at("spec.selector.matchLabels").with_defaults(arena, Json::map(arena, &[(UID_LABEL, PLACEHOLDER_UID)]));
    // In the server, defaulted labels are the same map as the template's, so they get the generated labels too.
    let has_defaulted_labels = write.sent.at(LABELS).entries().is_empty();
    let job = if has_defaulted_labels { job.with_at(arena, LABELS, labels) } else { job };
    job.with_at(arena, TEMPLATE_LABELS, labels).with_at(arena, "spec.selector.matchLabels", selector)
}

fn is_indexed(job: Value<'_>) -> bool {
    job.field("spec").field("completionMode").text() == "Indexed"
}

fn forbid_template_change<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let (context, status) = (write.context, write.old.field("status"));
    let is_suspended = write.old.at("spec.suspend").is_true();
    let has_started = is_set(status, "startTime");
    let is_idle =
        is_suspended && (!has_started || has_true_condition(status, "Suspended")) && !is_set(status, "active");
    let can_reschedule = match context.is_enabled(FeatureGate::MutableSchedulingDirectivesForSuspendedJobs) {
        true => is_idle,
        false => is_suspended && !has_started,
    };
    let can_resize = is_idle && context.is_enabled(FeatureGate::MutablePodResourcesForSuspendedJobs);
    let rule = Immutable::at("spec.template");
    let rule = match (can_reschedule, can_resize) {
        (_, true) => rule.except(MUTABLE_WHILE_SUSPENDED).reported_as(Invalid, "spec.template.spec"),
        (true, false) => rule.except(&MUTABLE_WHILE_SUSPENDED[..SCHEDULING_DIRECTIVE_COUNT]),
        (false, false) => rule,
    };
    // Adding or removing an affinity that has no pod affinity changes only the node affinity.
    let (arena, path) = (context.arena, "spec.template.spec.affinity");
    let has_empty_affinity = |job: Value<'_>| job.at(path).entries().is_empty();
    let ignores_affinity = can_reschedule && has_empty_affinity(write.old) && has_empty_affinity(new);
    write.forbid_change(
        if ignores_affinity { new.with_at(arena, path, write.old.at(path)) } else { new },
        &rule,
        errors,
    );
}

/// Without `manualSelector`, the template has the generated labels, and the selector needs no others.
fn check_generated_selector<'a>(write: &Write<'a, '_>, job: Value<'a>, uid: Value<'a>, errors: &mut ErrorList<'a>) {
    let expected = create_generated_labels(write.context.arena, job, uid);
    for &(key, value) in expected.entries() {
        let path = (TEMPLATE_LABELS, Step::Key(key));
        match job.at(TEMPLATE_LABELS).get(key) {
            None if write.old.at(TEMPLATE_LABELS).get(key).is_some() => _ = errors.required(path, "is required"),
            Some(label) if label != value => {
                errors
                    .invalid(path, "must have the value that the server generates, unless spec.manualSelector is true");
            }
            _ => {}
        }
    }
    if find_unmatched_key(job.at("spec.selector"), expected).is_some() {
        errors.invalid("spec.selector", "must be left to the server, unless spec.manualSelector is true");
    }
}

fn create_generated_labels<'a>(arena: &'a Arena, job: Value<'a>, uid: Value<'a>) -> Value<'a> {
    let name = Json::from_str(arena, job.at("metadata.name").text());
    Json::map(
        arena,
        &[(UID_LABEL, uid), ("batch.kubernetes.io/job-name", name), ("controller-uid", uid), ("job-name", name)],
    )
}
