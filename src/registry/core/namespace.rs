//! The rules of Namespace.

use crate::registry::strategy::{Dependents, ResetFields, Strategy, Write};
use crate::schema::parse_group;
use crate::scheme::{RequestContext, Subresource, TypeRule};
use crate::validation::metadata::PREFIXED_FINALIZER;
use crate::validation::prelude::*;
use crate::value::{Json, Value, literal};

const FINALIZER: Value = literal!("kubernetes");

const TYPE_RULES: &[TypeRule] = &[
    TypeRule::defaults(&["NamespaceStatus"], literal!({ "phase": "Active" })),
    TypeRule::hook(&["Namespace"], add_name_label),
];

const RULES: KindRules =
    KindRules::new(&[Optional("spec", &[Optional("finalizers", &[UnindexedItems(FINALIZER_NAME)])])])
        .with_name(DNS_LABEL);

const FINALIZER_NAME: Rules = &[Format(QUALIFIED_NAME), Format(PREFIXED_FINALIZER)];

pub const NAMESPACE_KIND: &str = "Namespace";

pub fn is_namespace(object: Value<'_>) -> bool {
    object.field("kind").text() == NAMESPACE_KIND && parse_group(object.field("apiVersion").text()).is_empty()
}

pub struct NamespaceStrategy;

impl Strategy for NamespaceStrategy {
    fn type_rules(&self) -> &'static [TypeRule] {
        TYPE_RULES
    }

    fn find_dependents<'a>(&self, _: Value<'a>) -> Option<Dependents<'a>> {
        Some(Dependents::NamespaceContents)
    }

    fn undeclared_subresources(&self) -> &'static [Subresource] {
        &[Subresource::Finalize]
    }

    fn reset_fields(&self, context: &RequestContext<'_, '_>) -> ResetFields {
        match context.subresource {
            Subresource::None => ResetFields { restored: &["spec.finalizers", "status"], unowned: &["status"] },
            Subresource::Finalize => ResetFields::new(&["status"]),
            other => ResetFields::from_subresource(other),
        }
    }

    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        if write.is_create() && !new.at("spec.finalizers").items().contains(&FINALIZER) {
            new.with_item_at(write.context.arena, "spec.finalizers", FINALIZER)
        } else {
            new
        }
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }

    fn validate_update<'a>(&self, write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
        let expected = if new.at("metadata.deletionTimestamp").is_null() { "Active" } else { "Terminating" };
        if write.context.subresource == Subresource::Status && new.at("status.phase").text() != expected {
            let detail = format!("must be \"{expected}\", which follows from metadata.deletionTimestamp");
            errors.invalid("status.phase", detail).reported_as("status.Phase");
        }
    }
}

fn add_name_label<'a>(context: &RequestContext<'a, '_>, namespace: Value<'a>, _: Value<'a>) -> Value<'a> {
    match namespace.at("metadata.name") {
        Json::Null => namespace,
        name => namespace.with_key_at(context.arena, "metadata.labels", "kubernetes.io/metadata.name", name),
    }
}
