//! Label selectors and node selectors.

use super::common::has_item;
use super::field_error::ErrorType::{self, Invalid};
use super::formats::*;
use super::metadata::LABELS;
use super::rule::{Condition::*, Ratchet, Rule::*, Rules};
use crate::cluster::KubernetesVersion;
use crate::value::Value;

const SET_OPERATORS: &[&str] = &["In", "NotIn"];
const EXISTENCE_OPERATORS: &[&str] = &["Exists", "DoesNotExist"];
const LABEL_VALUES: Rules = &[Items(&[Format(LABEL_VALUE)])];
const SINGLE_VALUE: Rules = &[Required("values", &[ReportedAs(ErrorType::Required, "", &[MaxItems(1)])])];

const REQUIREMENT: Rules = &[
    Optional("key", &[Format(QUALIFIED_NAME)]),
    When(Is("operator", SET_OPERATORS), &[Required("values", &[])]),
    When(Is("operator", EXISTENCE_OPERATORS), &[Forbidden(&["values"])]),
];

pub const LABEL_SELECTOR: Rules = &[
    Optional("matchLabels", LABELS),
    Optional(
        "matchExpressions",
        &[Items(&[
            All(REQUIREMENT),
            Optional("operator", &[ReportedAs(Invalid, "", &[Enum(&["In", "NotIn", "Exists", "DoesNotExist"])])]),
            Optional("values", &[Ratcheted(Ratchet::SelectorValue, LABEL_VALUES)]),
        ])],
    ),
];

/// A `NodeSelectorTerm` whose values need not be label values, as in a preferred affinity.
pub const NODE_SELECTOR_TERM: Rules = &[
    Optional(
        "matchExpressions",
        &[Items(&[
            All(REQUIREMENT),
            Optional("operator", &[ReportedAs(Invalid, "", &[Enum(super::declared::NODE_SELECTOR_OPERATOR)])]),
            When(Is("operator", &["Gt", "Lt"]), SINGLE_VALUE),
        ])],
    ),
    Optional(
        "matchFields",
        &[Items(&[
            Optional("key", &[ReportedAs(Invalid, "", &[Enum(&["metadata.name"])])]),
            Optional("operator", &[ReportedAs(Invalid, "", &[Enum(SET_OPERATORS)])]),
            If(Is("operator", SET_OPERATORS), SINGLE_VALUE),
            If(Is("key", &["metadata.name"]), &[Optional("values", &[Items(&[Format(DNS_SUBDOMAIN)])])]),
        ])],
    ),
];

const NODE_SELECTOR_VALUES: Rules = &[Optional("matchExpressions", &[Items(&[Optional("values", LABEL_VALUES)])])];

pub const NODE_SELECTOR: Rules = &[Required(
    "nodeSelectorTerms",
    &[Items(&[
        All(NODE_SELECTOR_TERM),
        If(Since(KubernetesVersion::V1_33), &[Ratcheted(Ratchet::NodeSelectorValue, NODE_SELECTOR_VALUES)]),
    ])],
)];

pub fn is_empty_selector(selector: Value<'_>) -> bool {
    selector.field("matchLabels").entries().is_empty() && selector.field("matchExpressions").items().is_empty()
}

/// The first label key for which `labels` do not satisfy the map `expected`.
pub fn find_unmatched_label<'a>(expected: Value<'a>, labels: Value<'a>) -> Option<&'a str> {
    expected.entries().iter().find(|&&(key, value)| labels.get(key) != Some(value)).map(|entry| entry.0)
}

/// The first label key for which `labels` do not satisfy `selector`. A malformed requirement is satisfied.
pub fn find_unmatched_key<'a>(selector: Value<'a>, labels: Value<'a>) -> Option<&'a str> {
    find_unmatched_label(selector.field("matchLabels"), labels).or_else(|| {
        selector.field("matchExpressions").items().iter().find_map(|requirement| {
            let (key, values) = (requirement.field("key").text(), requirement.field("values"));
            let is_listed = labels.get(key).is_some_and(|label| has_item(values, label.text()));
            let is_unmatched = match requirement.field("operator").text() {
                "In" => !is_listed && !values.is_null(),
                "NotIn" => is_listed,
                "Exists" => labels.get(key).is_none(),
                "DoesNotExist" => labels.get(key).is_some(),
                _ => false,
            };
            is_unmatched.then_some(key)
        })
    })
}
