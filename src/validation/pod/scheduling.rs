//! Affinity, tolerations and topology spread constraints.

use crate::validation::prelude::*;
use crate::validation::selectors::{NODE_SELECTOR, NODE_SELECTOR_TERM};

const REQUIRED_TERMS: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED_TERMS: &str = "preferredDuringSchedulingIgnoredDuringExecution";
const WEIGHT: Rules = &[Range(1, 100)];

pub const AFFINITY: Rules = &[
    Optional(
        "nodeAffinity",
        &[
            Optional(REQUIRED_TERMS, NODE_SELECTOR),
            Optional(
                PREFERRED_TERMS,
                &[Items(&[Optional("weight", WEIGHT), Optional("preference", NODE_SELECTOR_TERM)])],
            ),
        ],
    ),
    Optional("podAffinity", POD_AFFINITY),
    Optional("podAntiAffinity", POD_AFFINITY),
];

const POD_AFFINITY: Rules = &[
    Optional(REQUIRED_TERMS, &[Items(POD_AFFINITY_TERM)]),
    Optional(PREFERRED_TERMS, &[Items(&[Optional("weight", WEIGHT), Optional("podAffinityTerm", POD_AFFINITY_TERM)])]),
];

const LABEL_KEYS: Rules = &[Items(&[Format(QUALIFIED_NAME)])];

const POD_AFFINITY_TERM: Rules = &[
    Optional("labelSelector", LABEL_SELECTOR),
    Optional("namespaceSelector", LABEL_SELECTOR),
    Renamed("namespaces", "namespace", &[UnindexedItems(&[Format(DNS_LABEL)])]),
    Required("topologyKey", &[Format(QUALIFIED_NAME)]),
    Optional("matchLabelKeys", LABEL_KEYS),
    Optional("mismatchLabelKeys", LABEL_KEYS),
    When(Unset("labelSelector"), &[Forbidden(&["matchLabelKeys", "mismatchLabelKeys"])]),
    If(Set("matchLabelKeys"), &[Check(check_keys_merged_once), Check(check_keys_disjoint)]),
];

pub const TOLERATION: Rules = &[
    Optional("key", &[Format(QUALIFIED_NAME)]),
    Optional("effect", &[Enum(declared::TAINT_EFFECT)]),
    Optional(
        "operator",
        &[
            UnlessEnabled(FeatureGate::TaintTolerationComparisonOperators, &[Enum(&["Equal", "Exists"])]),
            Enum(declared::TOLERATION_OPERATOR),
        ],
    ),
    ReportedAs(
        Invalid,
        "operator",
        &[
            When(Unset("key"), &[Required("operator", &[Enum(&["Exists"])])]),
            When(Is("operator", &["Exists"]), &[Forbidden(&["value"])]),
            If(Is("operator", &["", "Equal"]), &[Optional("value", &[Format(LABEL_VALUE)])]),
        ],
    ),
    When(Set("tolerationSeconds"), &[Reason(Invalid, &[Required("effect", &[Enum(&["NoExecute"])])])]),
];

pub const TOPOLOGY_SPREAD_CONSTRAINTS: Rules = &[Items(TOPOLOGY_SPREAD_CONSTRAINT), Check(check_distinct_constraints)];

const TOPOLOGY_SPREAD_CONSTRAINT: Rules = &[
    Optional("maxSkew", POSITIVE),
    Required("topologyKey", &[]),
    Optional("whenUnsatisfiable", &[Enum(declared::UNSATISFIABLE_CONSTRAINT_ACTION)]),
    Optional("minDomains", POSITIVE),
    When(IsNot("whenUnsatisfiable", &["DoNotSchedule"]), &[Reason(Invalid, &[Forbidden(&["minDomains"])])]),
    Optional("nodeAffinityPolicy", &[Enum(declared::NODE_INCLUSION_POLICY)]),
    Optional("nodeTaintsPolicy", &[Enum(declared::NODE_INCLUSION_POLICY)]),
    Optional("labelSelector", &[Ratcheted(Ratchet::TopologySpreadSelector, LABEL_SELECTOR)]),
    Optional("matchLabelKeys", LABEL_KEYS),
    When(Unset("labelSelector"), &[Forbidden(&["matchLabelKeys"])]),
    If(Set("matchLabelKeys"), &[Ratcheted(Ratchet::MatchLabelKeys, SPREAD_LABEL_KEYS)]),
];

const SPREAD_LABEL_KEYS: Rules = &[
    If(Enabled(FeatureGate::MatchLabelKeysInPodTopologySpreadSelectorMerge), &[Check(check_keys_merged_once)]),
    If(Disabled(FeatureGate::MatchLabelKeysInPodTopologySpreadSelectorMerge), &[Check(check_keys_not_in_selector)]),
];

const KEY_IN_SELECTOR: &str = "must not also be a key of labelSelector";

fn list_selector_keys<'a>(term: Value<'a>) -> impl Iterator<Item = &'a str> + Clone {
    let selector = term.field("labelSelector");
    let labels = selector.field("matchLabels").entries().iter().map(|entry| entry.0);
    labels.chain(selector.field("matchExpressions").items().iter().map(|it| it.field("key").text()))
}

/// The server adds an expression for each of `matchLabelKeys` to a Pod, so only a second use of the key is an error.
fn check_keys_merged_once<'a>(term: Value<'a>, errors: &mut ErrorList<'a>) {
    let mut repeated = BTreeSet::new();
    for_each_duplicate(list_selector_keys(term).map(|key| (key, key)), |_, key| _ = repeated.insert(key));
    for (index, key) in term.field("matchLabelKeys").items().iter().enumerate() {
        if repeated.contains(key.text()) {
            errors
                .invalid((Step::UnprintedField("matchLabelKeys"), index), KEY_IN_SELECTOR)
                .related_to("labelSelector");
        }
    }
}

fn check_keys_not_in_selector<'a>(term: Value<'a>, errors: &mut ErrorList<'a>) {
    let selector_keys: BTreeSet<_> = list_selector_keys(term).collect();
    for (index, key) in term.field("matchLabelKeys").items().iter().enumerate() {
        if selector_keys.contains(key.text()) {
            errors.invalid(("matchLabelKeys", index), KEY_IN_SELECTOR).related_to("labelSelector");
        }
    }
}

fn check_keys_disjoint<'a>(term: Value<'a>, errors: &mut ErrorList<'a>) {
    let mismatch_keys = ListIndex::new(term.field("mismatchLabelKeys"), "");
    for (index, key) in term.field("matchLabelKeys").items().iter().enumerate() {
        if mismatch_keys.contains(key.text()) {
            let detail = "must not also be in mismatchLabelKeys";
            errors.invalid(("matchLabelKeys", index), detail).related_to("mismatchLabelKeys");
        }
    }
}

fn check_distinct_constraints<'a>(constraints: Value<'a>, errors: &mut ErrorList<'a>) {
    let get_key = |item: &Value<'a>| ["topologyKey", "whenUnsatisfiable"].map(|name| item.field(name).text());
    for_each_duplicate(constraints.items().iter().map(get_key).enumerate(), |first, repeat| {
        let path = (first, Step::Internal("{topologyKey, whenUnsatisfiable}"));
        errors.duplicate(path, "another item has the same topologyKey and whenUnsatisfiable").related_to(repeat);
    });
}
