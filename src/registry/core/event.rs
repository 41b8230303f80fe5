//! The rules of Event, in the core group and in `events.k8s.io`. The server names fields as the core group does.

use crate::registry::strategy::{Strategy, Write};
use crate::validation::prelude::*;

const SHORT_TEXT: Rules = &[Reason(Invalid, &[MaxLength(128)])];
const MESSAGE: Rules = &[Reason(Invalid, &[MaxLength(1024)])];

/// What an event with an `eventTime` needs.
const DETAILS: Rules =
    &[Required("reportingInstance", SHORT_TEXT), Required("action", SHORT_TEXT), Required("reason", SHORT_TEXT)];

const CORE_RULES: KindRules = KindRules::new(&[When(
    Set("eventTime"),
    &[All(DETAILS), Required("reportingComponent", &[Format(QUALIFIED_NAME)]), Optional("message", MESSAGE)],
)])
.with_name(PATH_SEGMENT)
.allow_unprefixed_finalizers();

const EVENTS_RULES: KindRules = KindRules::new(&[
    If(
        Set("eventTime"),
        &[
            All(DETAILS),
            Required("reportingController", &[Format(QUALIFIED_NAME)]),
            Renamed("note", "message", MESSAGE),
        ],
    ),
    Optional("series", &[Optional("count", &[Minimum(2)]), Required("lastObservedTime", &[])]),
])
.with_immutable(&[
    Immutable::at("action"),
    Immutable::at("eventTime"),
    Immutable::at("note").reported_as(Invalid, "message"),
    Immutable::at("reason"),
    Immutable::at("regarding").reported_as(Invalid, "involvedObject"),
    Immutable::at("related"),
    Immutable::at("reportingController"),
    Immutable::at("reportingInstance"),
    Immutable::at("type"),
]);

const NEW_EVENT: Rules = &[
    Required("eventTime", &[]),
    Reason(Invalid, &[Required("type", &[Enum(&["Normal", "Warning"])])]),
    ReportedAs(Invalid, "count", &[Forbidden(&["deprecatedCount"])]),
    ReportedAs(Invalid, "firstTimestamp", &[Forbidden(&["deprecatedFirstTimestamp"])]),
    ReportedAs(Invalid, "lastTimestamp", &[Forbidden(&["deprecatedLastTimestamp"])]),
];

pub struct CoreEventStrategy;

impl Strategy for CoreEventStrategy {
    fn validation_rules(&self) -> &'static KindRules {
        &CORE_RULES
    }

    fn validate<'a>(&self, _: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        check_namespace(new, "involvedObject", errors);
    }
}

pub struct EventStrategy;

impl Strategy for EventStrategy {
    fn validation_rules(&self) -> &'static KindRules {
        &EVENTS_RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        check_namespace(new, "regarding", errors);
        if write.is_create() {
            write.apply_rules(NEW_EVENT, new, errors);
        }
    }
}

/// An event is in the namespace of the object in the field `subject`, or in a system namespace if that has none.
fn check_namespace<'a>(event: Value<'a>, subject: &'a str, errors: &mut ErrorList<'a>) {
    let namespace = event.at("metadata.namespace").text();
    let is_valid = match (event.field(subject).field("namespace").text(), is_set(event, "eventTime")) {
        ("", has_event_time) => namespace == "default" || has_event_time && namespace == "kube-system",
        (subject_namespace, has_event_time) => has_event_time || subject_namespace == namespace,
    };
    if !is_valid && !namespace.is_empty() {
        errors.invalid((subject, "namespace"), "must be the event's namespace").reported_as("involvedObject.namespace");
    }
}
