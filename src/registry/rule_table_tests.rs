//! Checks the rule tables against the Go types that they describe.

use super::kinds::find_strategy;
use crate::schema::builtin::{self, BuiltinId, GoType};
use crate::schema::parse_group;
use crate::validation::prelude::*;
use std::collections::BTreeMap;

/// By a rule's address and a field that it names: the types that the rule is applied to, and whether each has the field.
type FieldReferences = BTreeMap<(usize, &'static str), BTreeMap<&'static str, bool>>;

fn collect_references(rules: Rules, id: BuiltinId, references: &mut FieldReferences) {
    let ty = id.get();
    let item_id = if let GoType::List(item) | GoType::Map(item) = ty.form { item } else { id };
    for rule in rules {
        let (names, children, child_id) = match *rule {
            Optional(name, rules) | Required(name, rules) | NonNull(name, rules) | Renamed(name, _, rules) => {
                (vec![name], rules, ty.field(name).map(|field| field.id))
            }
            Forbidden(names) | AnyOf(names) | Exclusive(names) | Unique(names, _) => (names.to_vec(), &[][..], None),
            NotAbove(lower, upper) => (vec![lower, upper], &[][..], None),
            Items(rules) | UnindexedItems(rules) | Values(rules) => (Vec::new(), rules, Some(item_id)),
            If(condition, rules) | When(condition, rules) => match condition {
                Is(name, _) | IsNot(name, _) | Set(name) | Unset(name) | True(name) => (vec![name], rules, Some(id)),
                _ => (Vec::new(), rules, Some(id)),
            },
            All(rules)
            | Respelled(_, rules)
            | UnlessEnabled(_, rules)
            | Reason(_, rules)
            | ReportedAs(_, _, rules)
            | Ratcheted(_, rules) => (Vec::new(), rules, Some(id)),
            _ => continue,
        };
        let owner = item_id.get();
        for name in names {
            references
                .entry((std::ptr::from_ref(rule).addr(), name))
                .or_default()
                .insert(owner.name, owner.field(name).is_some());
        }
        if let Some(child_id) = child_id {
            collect_references(children, child_id, references);
        }
    }
}

/// A table can serve several similar types, so a field has to exist in only one of them.
#[test]
fn every_rule_names_existing_fields() {
    let mut references = FieldReferences::new();
    for (api_version, name) in builtin::list_kinds() {
        let rules = find_strategy(parse_group(api_version), name).validation_rules();
        collect_references(rules.object, builtin::kind(api_version, name).unwrap().id, &mut references);
    }
    assert!(references.len() > 1000);
    let unknown = references.iter().filter(|(_, types)| !types.values().any(|&has_field| has_field));
    let unknown: Vec<_> = unknown.map(|((_, name), types)| format!("{name} in {:?}", types.keys())).collect();
    assert!(unknown.is_empty(), "{unknown:#?}");
}
