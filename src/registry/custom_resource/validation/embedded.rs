//! The type and metadata of values with `x-kubernetes-embedded-resource`. These checks do not ratchet.

use super::walk::iterate_children;
use crate::schema::Structural;
use crate::scheme::{RequestContext, Source, decode_object_meta};
use crate::validation::formats::is_dns_1035_label;
use crate::validation::{ErrorList, KindRules};
use crate::value::Value;

/// Validates the resources below `value`.
pub fn validate_embedded_resources<'a>(
    context: &RequestContext<'a, '_>,
    schema: &'a Structural<'a>,
    value: Value<'a>,
    errors: &mut ErrorList<'a>,
) {
    for (step, schema, child) in iterate_children(schema, value).filter(|child| child.1.subtree.has_resources) {
        errors.within(step, |errors| {
            if schema.is_resource && child.is_map() {
                validate_resource(context, child, errors);
            }
            validate_embedded_resources(context, schema, child, errors);
        });
    }
}

/// Validates the `apiVersion`, `kind` and `metadata` of `resource`.
pub fn validate_resource<'a>(context: &RequestContext<'a, '_>, resource: Value<'a>, errors: &mut ErrorList<'a>) {
    let mut validate_field = |name, is_valid: fn(&str) -> bool, detail| match resource.get(name) {
        None => _ = errors.required(name, "is required in an embedded resource"),
        Some(value) if value.text().is_empty() || !is_valid(value.text()) => _ = errors.invalid(name, detail),
        Some(_) => {}
    };
    validate_field("apiVersion", |text| text.matches('/').count() <= 1, "must be a version, or a group and a version");
    validate_field(
        "kind",
        |text| is_dns_1035_label(&text.to_ascii_lowercase()),
        "must be a DNS-1035 label, in any case",
    );
    // Metadata that cannot be decoded is reported when the object is pruned.
    if let Some(Ok(metadata)) =
        resource.get("metadata").map(|metadata| decode_object_meta(context, metadata, Source::Body))
    {
        let decoded = resource.with(context.arena, "metadata", metadata);
        KindRules::GENERIC.validate_metadata(&context.scheme.cluster, None, decoded, errors);
    }
}
