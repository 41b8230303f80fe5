//! The parts of a struct that the server drops while a feature gate is disabled.

use super::subresource::Subresource;
use crate::cluster::FeatureGate;
use crate::fieldpath::PathElement;
use crate::value::{Arena, Value};

/// A path from a struct to a value inside it.
pub type UsagePath = Vec<PathElement<'static>>;

/// What one feature gate controls in one struct type.
#[derive(Clone, Copy)]
pub struct GatedFeature {
    pub gate: FeatureGate,
    pub usage: FeatureUsage,
    /// The only kind in which the server drops it, for a type that other kinds embed.
    pub kind: Option<&'static str>,
    /// The only endpoint that drops it, if the others keep it.
    pub endpoint: Option<Subresource>,
}

#[derive(Clone, Copy)]
pub enum FeatureUsage {
    /// Fields that are removed.
    Fields(&'static [&'static str]),
    /// A feature that is more than the presence of a field, or whose removal changes other fields.
    Custom(CustomUsage),
}

#[derive(Clone, Copy)]
pub struct CustomUsage {
    /// Returns the paths in the struct that use the feature.
    pub find: fn(Value<'_>) -> Vec<UsagePath>,
    pub remove: for<'a> fn(&'a Arena, Value<'a>) -> Value<'a>,
}

impl CustomUsage {
    /// Returns the dotted `path` if `value` has it and its value passes `predicate`.
    pub fn find_at(value: Value<'_>, path: &'static str, predicate: impl Fn(Value<'_>) -> bool) -> Vec<UsagePath> {
        let field = value.at(path);
        let is_used = !field.is_null() && predicate(field);
        is_used.then(|| path.split('.').map(PathElement::Field).collect()).into_iter().collect()
    }

    /// Returns the path of `field` in each item of the list `list` that has a value there which passes `predicate`.
    pub fn find_in_items(
        value: Value<'_>,
        [list, field]: [&'static str; 2],
        predicate: impl Fn(Value<'_>) -> bool,
    ) -> Vec<UsagePath> {
        let used = (0..).zip(value.field(list).items()).filter(|(_, item)| item.get(field).is_some_and(&predicate));
        used.map(|(index, _)| vec![PathElement::Field(list), PathElement::Index(index), PathElement::Field(field)])
            .collect()
    }
}

impl GatedFeature {
    pub const fn new(gate: FeatureGate, usage: FeatureUsage) -> Self {
        Self { gate, usage, kind: None, endpoint: None }
    }

    /// The paths in the struct `value` that use the feature.
    pub fn find_usages(&self, value: Value<'_>) -> Vec<UsagePath> {
        match self.usage {
            FeatureUsage::Fields(fields) => {
                let used = fields.iter().filter(|name| !value.field(name).is_null());
                used.map(|name| vec![PathElement::Field(name)]).collect()
            }
            FeatureUsage::Custom(usage) => (usage.find)(value),
        }
    }

    pub fn remove_from<'a>(&self, arena: &'a Arena, value: Value<'a>) -> Value<'a> {
        match self.usage {
            FeatureUsage::Fields(fields) => fields.iter().fold(value, |value, name| value.without(arena, name)),
            FeatureUsage::Custom(usage) => (usage.remove)(arena, value),
        }
    }

    pub fn applies_to(&self, kind: &str, subresource: Subresource) -> bool {
        self.kind.is_none_or(|only_kind| only_kind == kind)
            && self.endpoint.is_none_or(|endpoint| endpoint == subresource)
    }
}
