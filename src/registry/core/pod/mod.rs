//! The rules of Pod, and of the pod specs inside templates.

mod actions;
mod admission;
mod create;
mod defaults;
mod feature_gates;
mod image;
mod resize;
mod resources;
mod restarts;
mod subresources;
mod validation;

use crate::cluster::{FeatureGate, KubernetesVersion, ReleaseRange};
use crate::registry::action::Action;
use crate::registry::object_meta;
use crate::registry::strategy::{Generation, ResetFields, Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::{ErrorList, KindRules};
use crate::value::Value;
use defaults::TYPE_RULES;

pub struct PodStrategy;

impl Strategy for PodStrategy {
    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status => ResetFields {
                restored: &["spec", "metadata.ownerReferences"],
                unowned: &["spec", "metadata.deletionTimestamp", "metadata.ownerReferences"],
            },
            other => ResetFields::from_subresource(other),
        }
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if write.is_create() {
            create::prepare_for_create(write, new)
        } else if write.is_to_main_resource() {
            subresources::prepare_for_update(write, admission::admit_update(write.context.arena, write.old, new))
        } else {
            subresources::prepare_for_update(write, new)
        }
    }

    fn generation(&self, context: &RequestContext<'_, '_>) -> Generation {
        if context.version() >= KubernetesVersion::V1_33 { Generation::SPEC } else { Generation::Untracked }
    }

    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn undeclared_subresources(&self) -> &'static [Subresource] {
        &[Subresource::Binding, Subresource::Eviction]
    }

    fn find_action(&self, subresource: Subresource) -> Option<Action> {
        match subresource {
            Subresource::Binding => Some(actions::BINDING),
            Subresource::Eviction => Some(actions::EVICTION),
            _ => None,
        }
    }

    fn serves_subresource(&self, context: &RequestContext<'_, '_>) -> bool {
        let resize_state = context.scheme.cluster.find_known_state(FeatureGate::InPlacePodVerticalScaling);
        context.subresource != Subresource::Resize || resize_state != Some(false)
    }

    /// In 1.32, these subresources start from a copy of the old pod.
    fn resets_managed_fields(&self, context: &RequestContext<'_, '_>) -> bool {
        context.version() == KubernetesVersion::V1_32
            && matches!(context.subresource, Subresource::EphemeralContainers | Subresource::Resize)
    }

    fn infer_releases(&self, live: Value<'_>) -> ReleaseRange {
        object_meta::infer_releases_from_generation(live, KubernetesVersion::V1_33)
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        manifest.at("spec.containers").items().iter().all(|container| container.get("image").is_none())
    }

    fn validation_rules(&self) -> &'static KindRules {
        &validation::RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if write.is_create() {
            write.apply_rules(validation::NEW_POD, new, errors);
        }
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        validation::forbid_annotation_changes(write.old, new, errors);
        match write.context.subresource {
            Subresource::None => validation::validate_spec_update(write, new, errors),
            Subresource::Status => validation::validate_status_update(write, new, errors),
            Subresource::Resize => resize::validate_resize(write, new, errors),
            Subresource::EphemeralContainers => validation::forbid_ephemeral_container_changes(write.old, new, errors),
            _ => {}
        }
    }
}
