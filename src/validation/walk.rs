//! Applies rule tables to an object.

use super::duplicates::for_each_duplicate;
use super::error_list::{ErrorList, format_alternatives};
use super::field_error::ErrorType;
use super::path::Step;
use super::rule::{Condition, Ratchet, Rule, Rules};
use crate::cluster::{ClusterConfig, KubernetesVersion, ReleaseRange};
use crate::value::{Json, Value};

/// The most fields that a `Unique` rule may name.
pub const MAX_KEY_FIELD_COUNT: usize = 4;

/// How the verdict of a table carries over to the older releases that the cluster may run.
#[derive(Clone, Copy, PartialEq)]
pub enum InOlderReleases {
    /// The oldest also accepts the value, or all of them also reject it.
    Same,
    MayDiffer,
}

/// Validates `new`, at the current position of `errors`. `old` is the value that an update replaces.
pub fn apply_rules<'a>(
    rules: Rules,
    cluster: &ClusterConfig,
    old: Option<Value<'a>>,
    new: Value<'a>,
    errors: &mut ErrorList<'a>,
) -> InOlderReleases {
    let start = errors.len();
    let oldest = cluster.narrow(ReleaseRange::only(cluster.candidates().since));
    let mut walk = Walk::new(cluster, &oldest, errors);
    walk.descend(rules, new, old);
    // Only a write that violates a ratcheted rule pays for validating the old value.
    let Some(old) = old.filter(|_| !walk.violated.is_empty()) else {
        let is_same = match walk.errors.len() - start {
            0 => !walk.fails_in_oldest,
            error_count => error_count > walk.conditional_error_count,
        };
        return if is_same { InOlderReleases::Same } else { InOlderReleases::MayDiffer };
    };
    walk.errors.truncate(start);
    walk.violated.clear();
    walk.descend(rules, old, None);
    walk.errors.truncate(start);
    walk.tolerated = std::mem::take(&mut walk.violated);
    walk.descend(rules, new, Some(old));
    InOlderReleases::MayDiffer
}

struct Walk<'a, 'w> {
    cluster: &'w ClusterConfig,
    /// `cluster` in its oldest candidate release.
    oldest: &'w ClusterConfig,
    /// Whether a rule that only `oldest` has is violated.
    fails_in_oldest: bool,
    /// At least the number of errors from rules that depend on the release.
    conditional_error_count: usize,
    errors: &'w mut ErrorList<'a>,
    tolerated: Vec<Ratchet>,
    violated: Vec<Ratchet>,
}

impl<'a, 'w> Walk<'a, 'w> {
    fn new(cluster: &'w ClusterConfig, oldest: &'w ClusterConfig, errors: &'w mut ErrorList<'a>) -> Self {
        Self {
            cluster,
            oldest,
            fails_in_oldest: false,
            conditional_error_count: 0,
            errors,
            tolerated: Vec::new(),
            violated: Vec::new(),
        }
    }

    /// Records whether `value` violates `rules`, which apply only in the oldest release.
    fn check_in_oldest(&mut self, rules: Rules, value: Value<'a>) {
        let start = self.errors.len();
        Walk::new(self.oldest, self.oldest, self.errors).apply_all(rules, value, None);
        if self.errors.len() > start {
            self.errors.truncate(start);
            self.fails_in_oldest = true;
        }
    }

    /// The server has accepted `old` under the same `rules`, so an identical `value` is skipped.
    #[inline]
    fn descend(&mut self, rules: Rules, value: Value<'a>, old: Option<Value<'a>>) {
        if !old.is_some_and(|old| old.shallow_eq(value)) {
            self.apply_all(rules, value, old);
        }
    }

    #[inline]
    fn descend_to(&mut self, step: Step<'a>, rules: Rules, value: Value<'a>, old: Option<Value<'a>>) {
        if !rules.is_empty() {
            self.errors.push(step);
            self.descend(rules, value, old);
            self.errors.pop();
        }
    }

    fn apply_all(&mut self, rules: Rules, value: Value<'a>, old: Option<Value<'a>>) {
        let old_field = |name| old.and_then(|old| old.get(name));
        for rule in rules {
            match *rule {
                Rule::DeclaredRequired(_)
                    if matches!(value, Json::Str("")) && self.cluster.version() >= KubernetesVersion::V1_37 =>
                {
                    self.errors.required("", "is required");
                }
                Rule::All(rules) | Rule::DeclaredRequired(rules) => self.apply_all(rules, value, old),
                Rule::Optional(name, rules) | Rule::NonNull(name, rules) | Rule::Required(name, rules) => {
                    match (rule, value.field(name)) {
                        (Rule::Optional(..), Json::Null) => {}
                        (_, Json::Null) | (Rule::Required(..), Json::Str("")) => {
                            self.errors.required(Step::Field(name), "is required");
                        }
                        (_, child) => self.descend_to(Step::Field(name), rules, child, old_field(name)),
                    }
                }
                Rule::Renamed(name, server_name, rules) if is_set(value, name) => {
                    self.errors.push(Step::UnprintedField(name));
                    match server_name {
                        "" => self.descend(rules, value.field(name), old_field(name)),
                        _ => self.descend_to(Step::Internal(server_name), rules, value.field(name), old_field(name)),
                    }
                    self.errors.pop();
                }
                Rule::Renamed(..) => {}
                Rule::Items(rules) | Rule::UnindexedItems(rules) => {
                    let step = if matches!(rule, Rule::Items(_)) { Step::Index } else { Step::UnprintedIndex };
                    let old_items = old.map(Json::items).unwrap_or_default();
                    for (index, item) in value.items().iter().enumerate() {
                        self.descend_to(step(index), rules, item, old_items.get(index).copied());
                    }
                }
                Rule::Values(rules) => {
                    for &(key, item) in value.entries() {
                        self.descend_to(Step::Key(key), rules, item, None);
                    }
                }
                Rule::If(condition, rules) | Rule::When(condition, rules) if condition.holds(self.cluster, value) => {
                    let start = self.errors.len();
                    self.apply_all(rules, value, old.filter(|old| condition.holds(self.cluster, old)));
                    if condition.depends_on_cluster() {
                        self.conditional_error_count += self.errors.len() - start;
                    }
                    if self.errors.len() > start && matches!(rule, Rule::When(..)) {
                        describe_condition(condition, value, self.errors, start);
                    }
                }
                Rule::If(condition, rules) | Rule::When(condition, rules) => {
                    if condition.depends_on_cluster() && condition.holds(self.oldest, value) {
                        self.check_in_oldest(rules, value);
                    }
                }
                Rule::Select(select, rules) => select(value, &mut |path, selected| {
                    path.iter().for_each(|&step| self.errors.push(step));
                    self.apply_all(rules, selected, None);
                    path.iter().for_each(|_| self.errors.pop());
                }),
                Rule::ReportedAs(error_type, path, rules) => {
                    let start = self.errors.len();
                    self.apply_all(rules, value, old);
                    if self.errors.len() > start {
                        self.errors.added_since(start).with_type(error_type).reported_at(path);
                    }
                }
                Rule::Reason(error_type, rules) => {
                    let start = self.errors.len();
                    self.apply_all(rules, value, old);
                    self.errors.added_since(start).with_type(error_type);
                }
                Rule::Respelled(spellings, rules) => {
                    let start = self.errors.len();
                    self.apply_all(rules, value, old);
                    self.errors.added_since(start).with_spellings(spellings);
                }
                Rule::Ratcheted(ratchet, rules) => self.apply_ratcheted(ratchet, rules, value, old),
                Rule::UnlessEnabled(gate, rules) if self.cluster.is_enabled(gate) => {
                    if !self.oldest.is_enabled(gate) {
                        self.check_in_oldest(rules, value);
                    }
                }
                Rule::UnlessEnabled(gate, rules) => {
                    let start = self.errors.len();
                    self.apply_ratcheted(Ratchet::GatedValue(gate), rules, value, old);
                    self.conditional_error_count += self.errors.len() - start;
                }
                _ => apply_leaf_rule(rule, value, self.errors),
            }
        }
    }

    fn apply_ratcheted(&mut self, ratchet: Ratchet, rules: Rules, value: Value<'a>, old: Option<Value<'a>>) {
        if self.tolerated.contains(&ratchet) {
            return;
        }
        let start = self.errors.len();
        self.apply_all(rules, value, old);
        if self.errors.len() > start && !self.violated.contains(&ratchet) {
            self.violated.push(ratchet);
        }
    }
}

impl Condition {
    fn depends_on_cluster(self) -> bool {
        matches!(self, Condition::Enabled(_) | Condition::Disabled(_) | Condition::Since(_) | Condition::Before(_))
    }

    fn holds(self, cluster: &ClusterConfig, value: Value<'_>) -> bool {
        match self {
            Condition::Is(name, values) => values.contains(&value.field(name).text()),
            Condition::IsNot(name, values) => !values.contains(&value.field(name).text()),
            Condition::Set(name) => is_set(value, name),
            Condition::Unset(name) => !is_set(value, name),
            Condition::True(name) => value.field(name).is_true(),
            Condition::Holds(predicate) => predicate(value),
            Condition::Enabled(gate) => cluster.is_enabled(gate),
            Condition::Disabled(gate) => !cluster.is_enabled(gate),
            Condition::Since(version) => cluster.version() >= version,
            Condition::Before(version) => cluster.version() < version,
        }
    }
}

#[inline]
pub fn is_set(value: Value<'_>, name: &str) -> bool {
    !value.field(name).is_null()
}

/// The integer in a field, or 0 if it is unset.
pub fn get_int(value: Value<'_>, name: &str) -> i64 {
    value.field(name).as_int().unwrap_or_default()
}

fn apply_leaf_rule<'a>(rule: &Rule, value: Value<'a>, errors: &mut ErrorList<'a>) {
    match (*rule, value) {
        (Rule::Check(check), _) => check(value, errors),
        (Rule::Forbidden(names), _) => {
            for &name in names.iter().filter(|name| is_set(value, name)) {
                errors.forbidden(name, "must not be set");
            }
        }
        (Rule::AnyOf(names), _) if !value.entries().iter().any(|&(key, child)| is_member(names, key, child)) => {
            errors.required("", format!("must set {}", format_alternatives(names)));
        }
        (Rule::Exclusive(names), _) => check_exclusive(names, value, errors),
        (Rule::NotAbove(lower, upper), _) if get_int(value, lower) > get_int(value, upper) => {
            errors.invalid(lower, format!("must not be greater than {upper}")).related_to(upper);
        }
        (Rule::Unique(key_fields, path), Json::List(items @ [_, _, ..])) => {
            check_unique(key_fields, path, items, errors)
        }
        (Rule::MaxItems(limit), _) if value.items().len().max(value.entries().len()) > limit => {
            errors.add(ErrorType::TooMany, "", format!("must have at most {limit} items"));
        }
        (Rule::Keys(format), _) => {
            for &(key, _) in value.entries().iter().filter(|entry| !(format.matches)(entry.0)) {
                errors.invalid(Step::Key(key), format!("the key must be {}", format.description));
            }
        }
        (Rule::NonEmpty, Json::Str("") | Json::Int(0)) => _ = errors.required("", "is required"),
        (Rule::Format(format), Json::Str(text)) => format.check("", text, errors),
        (Rule::Enum(values), Json::Str(text)) if !values.contains(text) => _ = errors.not_supported("", values),
        (Rule::MaxLength(limit), Json::Str(text)) if text.len() > limit => {
            errors.add(ErrorType::TooLong, "", format!("must have at most {limit} bytes"));
        }
        (Rule::Range(minimum, maximum), Json::Int(number)) if !(minimum..=maximum).contains(number) => {
            let expected =
                if minimum == maximum { format!("{minimum}") } else { format!("from {minimum} to {maximum}") };
            errors.invalid("", format!("must be {expected}"));
        }
        (Rule::Minimum(minimum), &Json::Int(number)) if number < minimum => {
            errors.invalid("", format!("must be at least {minimum}"));
        }
        (Rule::Maximum(maximum), &Json::Int(number)) if number > maximum => {
            errors.invalid("", format!("must be at most {maximum}"));
        }
        _ => {}
    }
}

fn is_member(names: &[&str], key: &str, value: Value<'_>) -> bool {
    !value.is_null() && names.contains(&key)
}

fn check_exclusive<'a>(names: &[&'static str], value: Value<'a>, errors: &mut ErrorList<'a>) {
    if value.entries().iter().filter(|&&(key, child)| is_member(names, key, child)).count() < 2 {
        return;
    }
    let members: Vec<_> = names.iter().copied().filter(|name| is_set(value, name)).collect();
    for &member in &members[1..] {
        errors.forbidden(member, format!("must not be set together with {}", members[0])).related_to(members[0]);
    }
}

fn check_unique<'a>(key_fields: &[&str], path: &'static str, items: &[Value<'a>], errors: &mut ErrorList<'a>) {
    let keys = items.iter().enumerate().filter_map(|(index, &item)| {
        let mut key = [("", None); MAX_KEY_FIELD_COUNT];
        key[0] = (item.text(), item.as_int());
        for (part, name) in key.iter_mut().zip(key_fields) {
            *part = (item.field(name).text(), item.field(name).as_int());
        }
        key_fields.first().is_none_or(|name| is_set(item, name)).then_some((index, key))
    });
    for_each_duplicate(keys, |first, repeat| {
        let detail = match key_fields {
            [] => "is listed more than once".to_owned(),
            _ => format!("another item has the same {}", key_fields.join(" and ")),
        };
        errors.duplicate((repeat, path), detail).related_to((first, path));
    });
}

#[cold]
fn describe_condition<'a>(condition: Condition, value: Value<'a>, errors: &mut ErrorList<'a>, start: usize) {
    let (name, state) = match condition {
        Condition::Is(name, _) | Condition::IsNot(name, _) if !is_set(value, name) => (name, "unset".to_owned()),
        Condition::Is(name, _) => (name, format_alternatives(&[value.field(name).text()])),
        Condition::IsNot(name, values) => (name, format!("not {}", format_alternatives(values))),
        Condition::Set(name) => (name, "set".to_owned()),
        Condition::Unset(name) => (name, "unset".to_owned()),
        Condition::True(name) => (name, "true".to_owned()),
        _ => return,
    };
    errors.added_since(start).with_suffix(&format!(" when {name} is {state}")).related_to(name);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{Arena, literal};
    use Rule::*;

    const RULES: Rules = &[Optional(
        "items",
        &[Items(&[Optional("count", &[Minimum(1)]), Ratcheted(Ratchet::IpAddress, &[Optional("ip", &[NonEmpty])])])],
    )];

    fn list_invalid_fields(old: Option<Value<'static>>, new: Value<'static>) -> Vec<String> {
        let arena = Arena::new();
        let mut errors = ErrorList::new(&arena);
        apply_rules(RULES, &ClusterConfig::default(), old, new, &mut errors);
        errors.into_errors().into_iter().map(|error| error.field).collect()
    }

    #[test]
    fn a_ratcheted_rule_applies_unless_the_old_value_violates_it() {
        let new = literal!({ "items": [{ "ip": "a" }, { "ip": "" }] });
        assert_eq!(list_invalid_fields(None, new), ["items[1].ip"]);
        assert_eq!(list_invalid_fields(Some(literal!({ "items": [{ "ip": "b" }] })), new), ["items[1].ip"]);
        assert!(list_invalid_fields(Some(literal!({ "items": [{ "ip": "" }] })), new).is_empty());
    }

    #[test]
    fn only_a_release_dependent_rule_makes_the_verdict_differ_in_older_releases() {
        const RULES: Rules = &[
            Optional("always", &[Minimum(1)]),
            If(Condition::Since(KubernetesVersion::V1_35), &[Optional("new", &[Minimum(1)])]),
            If(Condition::Before(KubernetesVersion::V1_35), &[Optional("old", &[Minimum(1)])]),
        ];
        let may_differ = |value| {
            let arena = Arena::new();
            apply_rules(RULES, &ClusterConfig::default(), None, value, &mut ErrorList::new(&arena))
                == InOlderReleases::MayDiffer
        };
        assert!(!may_differ(literal!({ "always": 1, "new": 1, "old": 1 })));
        assert!(!may_differ(literal!({ "always": 0, "new": 0, "old": 0 })));
        assert!(may_differ(literal!({ "new": 0 })) && may_differ(literal!({ "old": 0 })));
    }

    #[test]
    fn ratcheting_does_not_suspend_other_rules() {
        let old = literal!({ "items": [{ "ip": "" }] });
        let new = literal!({ "items": [{ "count": 0, "ip": "" }] });
        assert_eq!(list_invalid_fields(Some(old), new), ["items[0].count"]);
    }
}
