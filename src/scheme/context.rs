//! The context of a request, and the scheme that it carries. They refer to each other through [`Hook`].

use super::gated_feature::{CustomUsage, FeatureUsage, GatedFeature};
use super::scalars::is_go_struct;
use super::subresource::Subresource;
use crate::caveat::{Caveat, CaveatCode, Caveats};
use crate::cluster::{ClusterConfig, FeatureGate, KubernetesVersion, ReleaseRange};
use crate::schema::builtin::{BuiltinField, BuiltinId, BuiltinType, SLOTS};
use crate::schema::{Catalog, ResourceType};
use crate::value::{Arena, Json, Value};
use std::sync::OnceLock;

/// What every step of one request needs to know.
#[derive(Clone, Copy)]
pub struct RequestContext<'a, 'c> {
    pub arena: &'a Arena,
    pub catalog: Catalog<'a>,
    pub scheme: &'static Scheme,
    pub kind: &'a ResourceType<'a>,
    /// A write to `scale` reaches the registry as a write to the main resource.
    pub subresource: Subresource,
    /// RFC 3339, in UTC.
    pub now: &'a str,
    pub caveats: &'c Caveats,
}

impl RequestContext<'_, '_> {
    pub fn is_enabled(&self, gate: FeatureGate) -> bool {
        self.scheme.cluster.is_enabled(gate)
    }

    /// The cluster's release, for a difference that no feature gate controls.
    pub fn version(&self) -> KubernetesVersion {
        self.scheme.cluster.version()
    }

    /// Reports a value that the server chooses.
    pub fn warn_allocated(&self, message: &str) {
        self.caveats.add(Caveat::new(CaveatCode::Allocated, message));
    }

    pub fn warn_server_dependent(&self, message: impl Into<String>) {
        self.caveats.add(Caveat::new(CaveatCode::ServerDependent, message));
    }
}

/// Receives a struct whose fields are already defaulted, and the live value at the same path. It must be idempotent.
pub type Hook = for<'a> fn(&RequestContext<'a, '_>, Value<'a>, Value<'a>) -> Value<'a>;

/// A rule for the struct types of `schema/builtin/types.txt`. A type name without `@version` covers every version.
pub struct TypeRule {
    type_names: &'static [&'static str],
    action: Action,
    releases: ReleaseRange,
    required_gate: Option<FeatureGate>,
}

#[derive(Clone, Copy)]
enum Action {
    Defaults(Value<'static>),
    ConditionalDefaults(ConditionalDefaults),
    Hook(Hook),
    StorageHook(Hook),
    Gated(GatedFeature),
    OpaqueInStorage,
    Include(&'static [TypeRule]),
}

#[derive(Clone, Copy)]
pub struct ConditionalDefaults {
    pub field: &'static str,
    pub expected: &'static str,
    pub defaults: Value<'static>,
}

impl TypeRule {
    const fn new(type_names: &'static [&'static str], action: Action) -> Self {
        Self { type_names, action, releases: ReleaseRange::ALL, required_gate: None }
    }

    /// Defaults for unset fields. A field that is not a pointer is unset when it is zero or empty.
    pub const fn defaults(type_names: &'static [&'static str], defaults: Value<'static>) -> Self {
        Self::new(type_names, Action::Defaults(defaults))
    }

    /// Defaults at every depth, for a struct in which `field` equals `expected` after [`Self::defaults`].
    pub const fn defaults_if(
        type_names: &'static [&'static str],
        (field, expected): (&'static str, &'static str),
        defaults: Value<'static>,
    ) -> Self {
        Self::new(type_names, Action::ConditionalDefaults(ConditionalDefaults { field, expected, defaults }))
    }

    /// Defaults that depend on other fields, or the effect of converting to the server's internal type and back.
    pub const fn hook(type_names: &'static [&'static str], hook: Hook) -> Self {
        Self::new(type_names, Action::Hook(hook))
    }

    /// Like [`Self::hook`], but runs only when the object is stored, after the field manager has seen it.
    pub const fn storage_hook(type_names: &'static [&'static str], hook: Hook) -> Self {
        Self::new(type_names, Action::StorageHook(hook))
    }

    /// Fields that the server drops while `gate` is disabled.
    pub const fn gated(
        type_names: &'static [&'static str],
        gate: FeatureGate,
        fields: &'static [&'static str],
    ) -> Self {
        Self::new(type_names, Action::Gated(GatedFeature::new(gate, FeatureUsage::Fields(fields))))
    }

    /// Like [`Self::gated`], for a feature that needs code to be detected or removed.
    pub const fn gated_custom(type_names: &'static [&'static str], gate: FeatureGate, usage: CustomUsage) -> Self {
        Self::new(type_names, Action::Gated(GatedFeature::new(gate, FeatureUsage::Custom(usage))))
    }

    /// Types that are normalized once, when they are decoded: storing them changes nothing more.
    pub const fn opaque_in_storage(type_names: &'static [&'static str]) -> Self {
        Self::new(type_names, Action::OpaqueInStorage)
    }

    /// The rules of another table.
    pub const fn include(rules: &'static [Self]) -> Self {
        Self::new(&[], Action::Include(rules))
    }

    pub const fn since(self, version: KubernetesVersion) -> Self {
        Self { releases: ReleaseRange { since: version, ..self.releases }, ..self }
    }

    pub const fn until(self, version: KubernetesVersion) -> Self {
        Self { releases: ReleaseRange { until: version, ..self.releases }, ..self }
    }

    pub const fn if_enabled(self, gate: FeatureGate) -> Self {
        Self { required_gate: Some(gate), ..self }
    }

    /// Limits a gated feature to objects of `kind`. Other kinds that embed the type keep it.
    pub const fn only_in_kind(self, kind: &'static str) -> Self {
        let Action::Gated(feature) = self.action else { panic!("only a gated feature can be limited to a kind") };
        Self { action: Action::Gated(GatedFeature { kind: Some(kind), ..feature }), ..self }
    }

    /// Limits a gated feature to writes to `endpoint`.
    pub const fn only_in_endpoint(self, endpoint: Subresource) -> Self {
        let Action::Gated(feature) = self.action else { panic!("only a gated feature can be limited to an endpoint") };
        Self { action: Action::Gated(GatedFeature { endpoint: Some(endpoint), ..feature }), ..self }
    }

    /// The included rules, or else this rule.
    pub fn flatten(&'static self) -> &'static [Self] {
        if let Action::Include(rules) = self.action { rules } else { std::slice::from_ref(self) }
    }

    fn applies_to(&self, cluster: &ClusterConfig) -> bool {
        self.releases.contains(cluster.version()) && self.required_gate.is_none_or(|gate| cluster.is_enabled(gate))
    }

    /// Each type name of the rule, with the names of the fields that the rule refers to.
    #[cfg(test)]
    pub fn list_references(&self) -> impl Iterator<Item = (&'static str, Vec<&'static str>)> {
        let list_keys = |map: Value<'static>| map.entries().iter().map(|entry| entry.0);
        let fields: Vec<_> = match self.action {
            Action::Defaults(defaults) => list_keys(defaults).collect(),
            Action::ConditionalDefaults(rule) => list_keys(rule.defaults).chain([rule.field]).collect(),
            Action::Gated(GatedFeature { usage: FeatureUsage::Fields(fields), .. }) => fields.to_vec(),
            _ => Vec::new(),
        };
        self.type_names.iter().map(move |&name| (name, fields.clone()))
    }
}

/// The built-in types with their rules, for one cluster configuration. A type is bound when it is first used.
pub struct Scheme {
    pub cluster: ClusterConfig,
    rules: Vec<&'static TypeRule>,
    bound_types: Box<[OnceLock<Box<BoundType>>]>,
}

impl Scheme {
    pub fn new(cluster: ClusterConfig, rules: impl Iterator<Item = &'static TypeRule>) -> Self {
        let rules = rules.filter(|rule| rule.applies_to(&cluster)).collect();
        Self { cluster, rules, bound_types: (0..SLOTS).map(|_| OnceLock::new()).collect() }
    }

    /// `id` is a struct type.
    #[inline]
    pub fn get_type(&self, id: BuiltinId) -> &BoundType {
        self.bound_types[id.slot()].get_or_init(|| Box::new(self.bind_type(id.get())))
    }

    fn bind_type(&self, declaration: &'static BuiltinType) -> BoundType {
        let api_release = self.cluster.api_release();
        let release = api_release.unwrap_or(self.cluster.version());
        let mut bound = BoundType::new(declaration, release);
        let names = [bound.name, declaration.name];
        for rule in self.rules.iter().filter(|rule| rule.type_names.iter().any(|name| names.contains(name))) {
            bound.add_rule(rule.action, &self.cluster);
        }
        for (index, field) in bound.fields.iter().enumerate() {
            let is_always_encoded = field.always || !field.pointer && is_go_struct(field.id.get().form);
            let is_implicit = field.releases.contains(release) && (is_always_encoded || !field.default.is_null());
            let is_absent = api_release.is_some() && !field.releases.contains(release);
            let is_uncertain = api_release.is_none() && !field.releases.covers(self.cluster.candidates());
            bound.implicit_fields |= FieldMask::from(is_implicit) << index;
            bound.absent_fields |= FieldMask::from(is_absent) << index;
            bound.uncertain_fields |= FieldMask::from(is_uncertain) << index;
        }
        bound
    }
}

/// One bit for each field of a struct, by index.
pub type FieldMask = u64;

/// A struct type with the rules that apply to it in one cluster configuration.
pub struct BoundType {
    /// The type's name, without its version.
    pub name: &'static str,
    /// The declared fields, with the rules' defaults added.
    pub fields: Vec<BuiltinField>,
    /// The fields that are encoded even if the input lacks them.
    pub(super) implicit_fields: FieldMask,
    /// The fields that the requested release does not have.
    pub(super) absent_fields: FieldMask,
    /// If no release is requested, the fields that some candidate release does not have.
    pub(super) uncertain_fields: FieldMask,
    /// The features whose gate is known to be disabled.
    pub(super) disabled_features: Vec<GatedFeature>,
    /// The features whose gate may be disabled. They are kept, with a caveat.
    pub(super) uncertain_features: Vec<GatedFeature>,
    /// The fields without which a value uses none of those features.
    pub(super) gated_fields: FieldMask,
    pub(super) conditional_defaults: Vec<ConditionalDefaults>,
    pub(super) hooks: Vec<Hook>,
    pub(super) storage_hooks: Vec<Hook>,
    pub is_opaque_in_storage: bool,
    declaration: &'static BuiltinType,
}

impl BoundType {
    fn new(declaration: &'static BuiltinType, release: KubernetesVersion) -> Self {
        let mut fields = declaration.fields.to_vec();
        for field in &mut fields {
            let mut superseded = declaration.superseded_fields.iter();
            if let Some(earlier) =
                superseded.find(|earlier| earlier.name == field.name && earlier.releases.contains(release))
            {
                *field = BuiltinField { releases: field.releases, ..*earlier };
            }
            // Some declarations give the zero value as a default only to define an omitted list key.
            if !field.pointer && matches!(field.default, Json::Str("") | Json::Int(0)) {
                field.default = &Json::Null;
            }
        }
        Self {
            name: declaration.name.split_once('@').map_or(declaration.name, |(name, _)| name),
            fields,
            implicit_fields: 0,
            absent_fields: 0,
            uncertain_fields: 0,
            disabled_features: Vec::new(),
            uncertain_features: Vec::new(),
            gated_fields: 0,
            conditional_defaults: Vec::new(),
            hooks: Vec::new(),
            storage_hooks: Vec::new(),
            is_opaque_in_storage: false,
            declaration,
        }
    }

    fn add_rule(&mut self, action: Action, cluster: &ClusterConfig) {
        match action {
            Action::Defaults(defaults) => {
                for field in &mut self.fields {
                    field.default = defaults.get(field.name).unwrap_or(field.default);
                }
            }
            Action::ConditionalDefaults(rule) => self.conditional_defaults.push(rule),
            Action::Hook(hook) => self.hooks.push(hook),
            Action::StorageHook(hook) => self.storage_hooks.push(hook),
            Action::Gated(feature) => {
                match cluster.find_known_state(feature.gate) {
                    Some(true) => return,
                    Some(false) => self.disabled_features.push(feature),
                    None => self.uncertain_features.push(feature),
                }
                self.gated_fields |= match feature.usage {
                    FeatureUsage::Fields(names) => {
                        names.iter().filter_map(|name| self.find_field(name)).fold(0, |mask, index| mask | 1 << index)
                    }
                    FeatureUsage::Custom(_) => FieldMask::MAX,
                };
            }
            Action::Include(_) => {}
            Action::OpaqueInStorage => self.is_opaque_in_storage = true,
        }
    }

    /// The index of a field in [`Self::fields`].
    #[inline]
    pub fn find_field(&self, name: &str) -> Option<usize> {
        self.declaration.position(name)
    }

    /// Whether the cluster's release has the field `name`. A field that the server drops is gone before validation.
    pub fn supports_field(&self, name: &str) -> bool {
        self.find_field(name).is_some_and(|index| !self.is_absent(index))
    }

    #[inline]
    pub(super) fn is_absent(&self, index: usize) -> bool {
        self.absent_fields >> index & 1 == 1
    }

    pub(super) fn list_fields(&self, mut mask: FieldMask) -> impl Iterator<Item = &BuiltinField> {
        std::iter::from_fn(move || {
            let field = self.fields.get(mask.trailing_zeros() as usize)?;
            mask &= mask - 1;
            Some(field)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::builtin::all_types;

    #[test]
    fn every_field_fits_in_a_mask() {
        for declaration in all_types().into_iter().map(BuiltinId::get) {
            assert!(declaration.fields.len() <= FieldMask::BITS as usize, "{}", declaration.name);
        }
    }
}
