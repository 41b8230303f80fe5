//! Validates a custom resource against its CRD, in the server's order of passes.

mod correlation;
mod embedded;
mod list_types;
mod numbers;
mod openapi;
mod rules;
mod walk;

pub use rules::parse_field_path;

use super::pruning::prune;
use crate::schema::{SchemaSource, Structural};
use crate::scheme::{RequestContext, Subresource};
use crate::validation::{ErrorList, ErrorType, FieldError, KindRules};
use crate::value::{Json, Value};

/// The server's `field` for an error that has no path.
const NIL_FIELD: &str = "<nil>";

const METADATA_RULES: KindRules = KindRules::new(&[]).allow_unprefixed_finalizers();

/// Validates a write of `new` over `old`. `scale` is the CRD's `subresources.scale`, or null.
pub fn validate<'a>(
    context: &RequestContext<'a, '_>,
    schema: &'a Structural<'a>,
    scale: Value<'a>,
    old: Option<Value<'a>>,
    new: Value<'a>,
) -> Result<(), Vec<FieldError<'a>>> {
    let is_status_update = context.subresource == Subresource::Status;
    let mut errors = ErrorList::new(context.arena);
    // A kind without a CRD may be an aggregated API with other rules for names.
    let metadata_rules =
        if matches!(context.kind.origin, SchemaSource::Custom(_)) { METADATA_RULES } else { KindRules::GENERIC };
    metadata_rules.validate_metadata(&context.scheme.cluster, old, new, &mut errors);
    openapi::validate_keywords(context, schema, old, new, &mut errors);
    if !is_status_update {
        validate_replicas(scale.field("specReplicasPath"), new, &mut errors);
        embedded::validate_embedded_resources(context, schema, new, &mut errors);
    }
    validate_replicas(scale.field("statusReplicasPath"), new, &mut errors);
    list_types::validate_uniqueness(context.arena, schema, old, new, &mut errors);

    let mut all_errors = errors.into_errors();
    if !all_errors.iter().any(|error| blocks_rules(error.error_type)) {
        all_errors.extend(rules::validate_rules(context, schema, old, new));
    }
    for error in all_errors.iter_mut().filter(|error| error.field.is_empty()) {
        NIL_FIELD.clone_into(&mut error.field);
    }
    if all_errors.is_empty() { Ok(()) } else { Err(all_errors) }
}

/// Validates the `default` of `schema`, which is at the position of `errors`. CEL rules are not evaluated.
pub fn validate_default<'a>(context: &RequestContext<'a, '_>, schema: &'a Structural<'a>, errors: &mut ErrorList<'a>) {
    // Pruning also drops nulls and normalizes the metadata of embedded resources, which are no unknown fields.
    let [pruned, normalized] =
        [false, true].map(|keeps_unknown_fields| prune(context, schema, schema.default, keeps_unknown_fields).ok());
    if pruned != normalized {
        errors.invalid("", "must not have fields that the schema does not declare");
    }
    if schema.is_resource && schema.default.is_map() {
        embedded::validate_resource(context, schema.default, errors);
    }
    embedded::validate_embedded_resources(context, schema, schema.default, errors);
    openapi::validate_default_keywords(context, schema, errors);
}

/// CEL rules rely on types, required fields and maximum sizes, so the server skips them after such an error.
fn blocks_rules(error_type: ErrorType) -> bool {
    use ErrorType::{NotSupported, Required, TooLong, TooMany, TypeInvalid};
    matches!(error_type, NotSupported | Required | TooLong | TooMany | TypeInvalid)
}

/// `json_path` is a string such as `.spec.replicas`, or null.
fn validate_replicas<'a>(json_path: Value<'a>, object: Value<'a>, errors: &mut ErrorList<'a>) {
    let Some(path) = json_path.text().strip_prefix('.') else { return };
    if !matches!(object.at(path), Json::Null | Json::Int(0..=0x7fff_ffff)) {
        errors.invalid(path, format!("must be an integer from 0 to {}", i32::MAX)).reported_as(json_path.text());
    }
}
