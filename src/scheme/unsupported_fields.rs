//! The fields of an object that the cluster's release lacks, or drops because a feature gate is disabled.

use super::context::{BoundType, RequestContext, Scheme};
use super::unknown_fields::PreservedUnknownFields;
use crate::cluster::{FeatureGate, KubernetesVersion, ReleaseRange};
use crate::fieldpath::{Path, PathElement, print_path};
use crate::schema::builtin::{BuiltinField, BuiltinId, GoType};
use crate::value::Value;
use std::collections::BTreeSet;

/// Why a cluster does not store a field.
#[derive(Clone, Copy)]
pub enum UnsupportedReason {
    /// The cluster runs `release`, and only `releases` have the field.
    Absent { release: KubernetesVersion, releases: ReleaseRange },
    /// The server accepts the field and drops it.
    Disabled(FeatureGate),
}

pub struct UnsupportedField<'a> {
    /// Names list items by index.
    pub path: Path<'a>,
    pub reason: UnsupportedReason,
}

/// Returns the fields of `object`, which has the type `id`, that the cluster is known not to support. What `live`
/// has, or a loaded schema declares, is evidently supported.
pub fn find_unsupported_fields<'a>(
    context: &RequestContext<'a, '_>,
    id: BuiltinId,
    object: Value<'a>,
    live: Value<'a>,
) -> Vec<UnsupportedField<'a>> {
    let RequestContext { arena, scheme, kind, .. } = *context;
    if !scheme.cluster.can_rule_out_fields() {
        return Vec::new();
    }
    let release = scheme.cluster.api_release().unwrap_or(context.version());
    let preserved = PreservedUnknownFields::new(context, id, object, live);
    let (mut unsupported, mut live_usage) = (Vec::new(), FeatureUsageCache::new(scheme, id, live));
    visit_structs(scheme, id, object, &mut Vec::new(), &mut |parent_id, bound, value, parent_path| {
        let mut add_field = |relative_path: &[PathElement<'a>], reason| {
            let elements: Vec<_> = parent_path.iter().chain(relative_path).copied().collect();
            unsupported.push(UnsupportedField { path: arena.alloc_slice_copy(&elements), reason });
        };
        for &BuiltinField { name, releases, .. } in bound.list_fields(bound.absent_fields) {
            if value.get(name).is_some() && !preserved.contains(parent_id, name) {
                add_field(&[PathElement::Field(name)], UnsupportedReason::Absent { release, releases });
            }
        }
        let is_absent = |name| bound.find_field(name).is_some_and(|index| bound.is_absent(index));
        for feature in
            bound.disabled_features.iter().filter(|feature| feature.applies_to(kind.name, context.subresource))
        {
            for path in feature.find_usages(value) {
                if !matches!(path[..], [PathElement::Field(name)] if is_absent(name))
                    && !live_usage.is_used(feature.gate)
                    && feature.remove_from(arena, value) != value
                {
                    add_field(&path, UnsupportedReason::Disabled(feature.gate));
                }
            }
        }
    });
    unsupported
}

/// The gated features that a stored object uses. The server keeps the fields of those even if their gate is disabled.
pub struct FeatureUsageCache<'a> {
    scheme: &'static Scheme,
    id: BuiltinId,
    object: Value<'a>,
    /// Computed on demand, since few writes set a gated field.
    used_gates: Option<BTreeSet<FeatureGate>>,
}

impl<'a> FeatureUsageCache<'a> {
    pub fn new(scheme: &'static Scheme, id: BuiltinId, object: Value<'a>) -> Self {
        Self { scheme, id, object, used_gates: None }
    }

    /// `gate` is not known to be enabled.
    pub fn is_used(&mut self, gate: FeatureGate) -> bool {
        let find_used_gates = || {
            let mut gates = BTreeSet::new();
            visit_structs(self.scheme, self.id, self.object, &mut Vec::new(), &mut |_, bound, value, _| {
                let features = bound.disabled_features.iter().chain(&bound.uncertain_features);
                gates.extend(
                    features.filter(|feature| !feature.find_usages(value).is_empty()).map(|feature| feature.gate),
                );
            });
            gates
        };
        self.used_gates.get_or_insert_with(find_used_gates).contains(&gate)
    }
}

/// The caveat for the field at `path` in the struct `parent`, which is kept although the cluster may have `gate` disabled.
pub fn describe_assumed_gate(gate: FeatureGate, path: &[PathElement<'_>], parent: &str) -> String {
    let default = match gate.find_first_default_release() {
        Some(version) => format!("which is the default since Kubernetes {version}"),
        None => format!("which is not the default in Kubernetes {}", KubernetesVersion::NEWEST),
    };
    let (name, path) = (gate.name(), print_path(path));
    format!(
        "This assumes that the feature gate {name} is enabled, {default}. Otherwise the server drops {parent}{path}."
    )
}

type StructVisitor<'a, 'v> = dyn FnMut(BuiltinId, &BoundType, Value<'a>, &[PathElement<'a>]) + 'v;

/// Calls `visitor` with each struct in `value`, and its path. It does not descend into absent fields.
fn visit_structs<'a>(
    scheme: &Scheme,
    id: BuiltinId,
    value: Value<'a>,
    path: &mut Vec<PathElement<'a>>,
    visitor: &mut StructVisitor<'a, '_>,
) {
    let form = id.get().form;
    let bound = (form == GoType::Struct && value.is_map()).then(|| scheme.get_type(id));
    if let Some(bound) = bound {
        visitor(id, bound, value, path);
    }
    let mut visit_child = |element, id, child: Value<'a>| {
        if child.is_map() || child.is_list() {
            path.push(element);
            visit_structs(scheme, id, child, path, visitor);
            path.pop();
        }
    };
    match (form, bound) {
        (GoType::List(item_id), _) => {
            (0..).zip(value.items()).for_each(|(index, item)| visit_child(PathElement::Index(index), item_id, item));
        }
        (GoType::Map(item_id), _) => {
            value.entries().iter().for_each(|&(key, item)| visit_child(PathElement::Field(key), item_id, item));
        }
        (_, Some(bound)) if !bound.is_opaque_in_storage => {
            for &(name, child) in value.entries().iter().filter(|entry| entry.1.is_map() || entry.1.is_list()) {
                if let Some(index) = bound.find_field(name).filter(|&index| !bound.is_absent(index)) {
                    visit_child(PathElement::Field(name), bound.fields[index].id, child);
                }
            }
        }
        _ => {}
    }
}
