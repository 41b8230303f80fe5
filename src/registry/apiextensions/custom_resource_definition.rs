//! The rules of CustomResourceDefinition.

use super::validation::{RULES, validate_definition};
use crate::cluster::{FeatureGate, KubernetesVersion};
use crate::registry::strategy::{Dependents, Generation, ResetFields, Strategy, Write};
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::{ErrorList, KindRules};
use crate::value::{Arena, Json, Value, literal};

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["CustomResourceDefinitionSpec"], literal!({ "conversion": { "strategy": "None" } })),
    TypeRule::defaults(&["apiextensions.ServiceReference"], literal!({ "port": 443 })),
    TypeRule::hook(&["CustomResourceDefinition"], default_definition),
    TypeRule::hook(&["CustomResourceConversion"], drop_empty_webhook),
    TypeRule::opaque_in_storage(&["JSONSchemaProps"]),
    TypeRule::gated(
        &["CustomResourceDefinitionStatus", "CustomResourceDefinitionCondition"],
        FeatureGate::CRDObservedGenerationTracking,
        &["observedGeneration"],
    ),
];

pub struct CustomResourceDefinitionStrategy;

impl Strategy for CustomResourceDefinitionStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn find_dependents<'a>(&self, crd: Value<'a>) -> Option<Dependents<'a>> {
        Some(Dependents::CustomResources { kind: crd.at("spec.names.kind").text() })
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::Status if context.version() <= KubernetesVersion::V1_35 => {
                ResetFields { restored: &["spec"], unowned: &["spec", "metadata"] }
            }
            other => ResetFields::from_subresource(other),
        }
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if write.is_to_main_resource() { record_storage_version(write.context.arena, new) } else { new }
    }

    fn is_partial(&self, manifest: Value<'_>) -> bool {
        manifest.at("spec.versions").is_null()
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        if write.is_to_main_resource() {
            validate_definition(write, new, errors);
        }
    }

    fn generation(&self, _: &RequestContext<'_, '_>) -> Generation {
        Generation::SPEC
    }

    fn allows_unconditional_update(&self) -> bool {
        false
    }
}

fn default_definition<'a>(context: &RequestContext<'a, '_>, mut crd: Value<'a>, _: Value<'a>) -> Value<'a> {
    let arena = context.arena;
    let kind = crd.at("spec.names.kind").text();
    if !kind.is_empty() {
        crd = crd.with_default(arena, "spec.names.singular", Json::string(arena, &kind.to_ascii_lowercase()));
        crd = crd.with_default(arena, "spec.names.listKind", Json::string(arena, &format!("{kind}List")));
    }
    if crd.at("status.storedVersions").items().is_empty() { record_storage_version(arena, crd) } else { crd }
}

fn drop_empty_webhook<'a>(context: &RequestContext<'a, '_>, conversion: Value<'a>, _: Value<'a>) -> Value<'a> {
    let is_empty = conversion.field("webhook").entries().iter().all(|entry| entry.1.is_null());
    if is_empty { conversion.without(context.arena, "webhook") } else { conversion }
}

/// Adds the storage version to `status.storedVersions`.
fn record_storage_version<'a>(arena: &'a Arena, crd: Value<'a>) -> Value<'a> {
    let storage = crd.at("spec.versions").items().iter().find(|version| version.field("storage").is_true());
    match storage.map(|version| version.field("name")) {
        Some(name) if !crd.at("status.storedVersions").items().contains(&name) => {
            crd.with_item_at(arena, "status.storedVersions", name)
        }
        _ => crd,
    }
}
