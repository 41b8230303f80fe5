//! Validates a CustomResourceDefinition, apart from the inside of its schemas.

use super::schema_validation::validate_root_schema;
use crate::formats::Url;
use crate::registry::admissionregistration::CLIENT_CONFIG;
use crate::registry::custom_resource::parse_field_path;
use crate::registry::strategy::Write;
use crate::schema::{Structural, ValueType};
use crate::validation::prelude::*;
use itertools::Itertools;
use std::collections::BTreeMap;

const APPROVAL_ANNOTATION: &str = "api-approved.kubernetes.io";
const MAX_SELECTABLE_FIELDS: usize = 8;

pub const RULES: KindRules = KindRules::new(&[Optional("status", &[Optional("acceptedNames", NAMES)])])
    .allow_unprefixed_finalizers()
    .with_immutable(&[
        Immutable::at("spec.group"),
        Immutable::at("spec.names.plural"),
        Immutable::at("spec.names.kind").when(is_established),
        Immutable::at("spec.scope").when(is_established),
    ]);

const GROUP: &StringFormat = &StringFormat {
    description: "a DNS subdomain with at least one dot",
    matches: |text| text.contains('.') && is_dns_subdomain(text),
};
const OPTIONAL_LABEL: &StringFormat = &StringFormat {
    description: DNS_1035_LABEL.description,
    matches: |text| text.is_empty() || is_dns_1035_label(text),
};
const KIND_NAME: &StringFormat = &StringFormat {
    description: "a DNS-1035 label, in any case",
    matches: |text| text.is_empty() || is_dns_1035_label(&text.to_ascii_lowercase()),
};
const JSON_PATH: &StringFormat =
    &StringFormat { description: "a JSON path that starts with a dot", matches: |text| text.starts_with('.') };
const SPEC_PATH: &StringFormat =
    &StringFormat { description: "a JSON path under .spec", matches: |text| text.starts_with(".spec.") };
const STATUS_PATH: &StringFormat =
    &StringFormat { description: "a JSON path under .status", matches: |text| text.starts_with(".status.") };
const SELECTOR_PATH: &StringFormat = &StringFormat {
    description: "a JSON path under .spec or .status",
    matches: |text| text.is_empty() || text.starts_with(".spec.") || text.starts_with(".status."),
};
const DEPRECATION_WARNING: &StringFormat = &StringFormat {
    description: "1 to 256 bytes of printable characters",
    matches: |text| (1..=256).contains(&text.len()) && !text.contains(char::is_control),
};

const NAMES: Rules = &[
    Optional("plural", &[Format(OPTIONAL_LABEL)]),
    Optional("singular", &[Format(OPTIONAL_LABEL)]),
    Optional("kind", &[Format(KIND_NAME)]),
    Optional("listKind", &[Format(KIND_NAME)]),
    Optional("shortNames", &[Items(&[Format(DNS_1035_LABEL)])]),
    Optional("categories", &[Items(&[Format(DNS_1035_LABEL)])]),
    Check(|names, errors| {
        if !names.field("kind").text().is_empty() && names.field("kind") == names.field("listKind") {
            errors.invalid("listKind", "must differ from kind");
        }
    }),
];

const REQUIRED_NAMES: Rules =
    &[Required("plural", &[]), Required("singular", &[]), Required("kind", &[]), Required("listKind", &[])];

const SPEC: Rules = &[
    Required("group", &[Format(GROUP)]),
    Required("scope", &[Enum(&["Cluster", "Namespaced"])]),
    Optional("names", &[All(REQUIRED_NAMES), All(NAMES)]),
    Optional("versions", &[Items(VERSION)]),
    Optional("conversion", &[Required("strategy", &[Enum(&["None", "Webhook"])])]),
];

const VERSION: Rules = &[
    Optional("name", &[Format(DNS_1035_LABEL)]),
    Optional("deprecationWarning", &[Format(DEPRECATION_WARNING)]),
    Check(|version, errors| {
        if version.get("deprecationWarning").is_some() && !version.field("deprecated").is_true() {
            errors.invalid("deprecationWarning", "can be set only for a deprecated version");
        }
    }),
];

const SUBRESOURCES: Rules = &[Optional(
    "scale",
    &[
        Required("specReplicasPath", &[Format(SPEC_PATH)]),
        Required("statusReplicasPath", &[Format(STATUS_PATH)]),
        Optional("labelSelectorPath", &[Format(SELECTOR_PATH)]),
    ],
)];

const COLUMN_FORMATS: &[&str] = &["byte", "date", "date-time", "double", "float", "int32", "int64", "password"];

const PRINTER_COLUMNS: Rules = &[Items(&[
    Required("name", &[]),
    Required("type", &[Reason(Invalid, &[Enum(&["boolean", "date", "integer", "number", "string"])])]),
    Optional("format", &[Reason(Invalid, &[Enum(COLUMN_FORMATS)])]),
    Renamed(
        "jsonPath",
        "JSONPath",
        &[If(Holds(|path| path.text().is_empty()), &[Reason(ErrorType::Required, &[NonEmpty])])],
    ),
    Renamed("jsonPath", "JSONPath", &[If(Holds(|path| !path.text().is_empty()), &[Format(JSON_PATH)])]),
])];

/// Validates a write of `new` to the main resource.
pub fn validate_definition<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let spec = new.field("spec");
    let (plural, group) = (spec.at("names.plural").text(), spec.field("group").text());
    if write.is_create() && new.at("metadata.name").text().split_once('.') != Some((plural, group)) {
        errors
            .invalid("metadata.name", format!("must be \"{plural}.{group}\": spec.names.plural, a dot and spec.group"));
    }
    errors.within("spec", |errors| {
        write.apply_rules(SPEC, spec, errors);
        validate_versions(write, spec, errors);
        errors.within("conversion", |errors| validate_conversion(write, spec.field("conversion"), errors));
        if spec.field("preserveUnknownFields").is_true() && !write.old.at("spec.preserveUnknownFields").is_true() {
            errors.invalid(
                "preserveUnknownFields",
                "cannot be true: set x-kubernetes-preserve-unknown-fields in the schema",
            );
        }
    });
    validate_stored_versions(new, errors);
    validate_approval(write, new, errors);
}

fn is_established(old: Value<'_>, _: Value<'_>) -> bool {
    let is_true = |condition: &Value<'_>| {
        condition.field("type").text() == "Established" && condition.field("status").text() == "True"
    };
    old.at("status.conditions").items().iter().any(is_true)
}

fn validate_versions<'a>(write: &Write<'a, '_>, spec: Value<'a>, errors: &mut ErrorList<'a>) {
    let versions = spec.field("versions").items();
    if !versions.iter().map(|version| version.field("name").text()).all_unique() {
        errors.invalid("versions", "must have unique names");
    }
    if versions.iter().filter(|version| version.field("storage").is_true()).count() != 1 {
        errors.invalid("versions", "must have exactly one version with `storage: true`");
    }
    for_each_version_field(versions, "subresources", errors, |_, value, errors| {
        write.apply_rules(SUBRESOURCES, value, errors)
    });
    for_each_version_field(versions, "additionalPrinterColumns", errors, |_, value, errors| {
        write.apply_rules(PRINTER_COLUMNS, value, errors);
    });
    let [is_schema_shared, are_fields_shared] =
        ["schema", "selectableFields"].map(|name| find_shared_field(versions, name).is_some());
    for_each_version_field(versions, "selectableFields", errors, |versions, fields, errors| {
        if is_schema_shared != are_fields_shared {
            errors.invalid("", "must be the same in all versions if the schema is, and differ if the schema does");
            return;
        }
        let schema = Structural::compile(write.context.arena, versions[0].at("schema.openAPIV3Schema"));
        validate_selectable_fields(write, schema, fields.items(), errors);
    });

    // The server exempts a CRD whose stored schemas predate a rule.
    let has_invalid_schemas = |old: Value<'a>| {
        let mut errors = ErrorList::new(write.context.arena);
        validate_schemas(write, old.at("spec.versions").items(), &[], &mut errors);
        !errors.is_empty()
    };
    let error_count = errors.len();
    validate_schemas(write, versions, write.old.at("spec.versions").items(), errors);
    if errors.len() > error_count && write.find_old().is_some_and(has_invalid_schemas) {
        errors.truncate(error_count);
    }
}

fn validate_schemas<'a>(
    write: &Write<'a, '_>,
    versions: &'a [Value<'a>],
    old_versions: &[Value<'a>],
    errors: &mut ErrorList<'a>,
) {
    let get_named_schema = |version: &Value<'a>| (version.field("name").text(), version.at("schema.openAPIV3Schema"));
    let old_schemas: BTreeMap<_, _> = old_versions.iter().map(get_named_schema).collect();
    for (index, _) in versions.iter().enumerate().filter(|(_, version)| version.at("schema.openAPIV3Schema").is_null())
    {
        errors.required(("versions", index, "schema.openAPIV3Schema"), "is required");
    }
    for_each_version_field(versions, "schema", errors, |versions, schema, errors| {
        let has_status = versions.iter().any(|version| version.at("subresources.status").is_map());
        if let Some(root) = schema.get("openAPIV3Schema") {
            let old = old_schemas.get(versions[0].field("name").text()).copied().unwrap_or_default();
            errors
                .within("openAPIV3Schema", |errors| validate_root_schema(write.context, root, old, has_status, errors));
        }
    });
}

/// Returns the value of the field `name` if every version has the same one.
fn find_shared_field<'a>(versions: &[Value<'a>], name: &str) -> Option<Value<'a>> {
    versions.first()?.get(name).filter(|&shared| versions.iter().all(|version| version.field(name) == shared))
}

/// Calls `validate` with each value of the field `name`, and the versions that share it.
///
/// The server moves a value that all versions share up to `spec`, and reports its errors there, once.
fn for_each_version_field<'a>(
    versions: &'a [Value<'a>],
    name: &'a str,
    errors: &mut ErrorList<'a>,
    validate: impl Fn(&'a [Value<'a>], Value<'a>, &mut ErrorList<'a>),
) {
    if let Some(shared) = find_shared_field(versions, name) {
        let reported_name = Step::Internal(if name == "schema" { "validation" } else { name });
        let path =
            (Step::UnprintedField("versions"), Step::UnprintedIndex(0), Step::UnprintedField(name), reported_name);
        return errors.within(path, |errors| validate(versions, shared, errors));
    }
    for (index, version) in versions.iter().enumerate() {
        if let Some(value) = version.get(name) {
            errors.within(("versions", index, name), |errors| validate(&versions[index..=index], value, errors));
        }
    }
}

fn validate_selectable_fields<'a>(
    write: &Write<'a, '_>,
    schema: &'a Structural<'a>,
    fields: &[Value<'a>],
    errors: &mut ErrorList<'a>,
) {
    let mut seen_paths = BTreeSet::new();
    for (index, path) in fields.iter().map(|field| field.field("jsonPath").text()).enumerate() {
        let value_type = parse_field_path(write.context.arena, schema, path).map(|(_, schema)| schema.value_type);
        let is_selectable = matches!(value_type, Some(ValueType::Boolean | ValueType::Integer | ValueType::String));
        if path.is_empty() {
            errors.required((index, "jsonPath"), "is required");
        } else if !is_selectable || path.contains('[') || path.starts_with(".metadata.") {
            errors.invalid((index, "jsonPath"), "must name a boolean, integer or string field outside metadata");
        } else if !seen_paths.insert(path) {
            errors.duplicate((index, "jsonPath"), "is listed twice");
        }
    }
    if seen_paths.len() > MAX_SELECTABLE_FIELDS {
        errors.add(ErrorType::TooMany, "", format!("must have at most {MAX_SELECTABLE_FIELDS} items"));
    }
}

/// The server's internal type has the two fields of `webhook` directly in `conversion`.
fn validate_conversion<'a>(write: &Write<'a, '_>, conversion: Value<'a>, errors: &mut ErrorList<'a>) {
    let config_path =
        (Step::UnprintedField("webhook"), Step::UnprintedField("clientConfig"), Step::Internal("webhookClientConfig"));
    let versions_path = (Step::UnprintedField("webhook"), "conversionReviewVersions");
    let (config, versions) =
        (conversion.at("webhook.clientConfig"), conversion.at("webhook.conversionReviewVersions").items());
    if conversion.field("strategy").text() != "Webhook" {
        if !config.is_null() {
            errors.forbidden(config_path, "requires `strategy: Webhook`");
        }
        if !versions.is_empty() {
            errors.forbidden(versions_path, "requires `strategy: Webhook`");
        }
        return;
    }
    errors.within(config_path, |errors| {
        write.apply_rules(CLIENT_CONFIG, if config.is_null() { Json::EMPTY_MAP } else { config }, errors)
    });

    let lacks_known_version = |versions: &[Value<'_>]| {
        !versions.is_empty() && !versions.iter().any(|version| matches!(version.text(), "v1" | "v1beta1"))
    };
    if versions.is_empty() {
        errors.required(versions_path, "is required");
    } else if lacks_known_version(versions)
        && !lacks_known_version(write.old.at("spec.conversion.webhook.conversionReviewVersions").items())
    {
        errors.invalid(versions_path, "must include v1 or v1beta1");
    }
    let mut seen_versions = BTreeSet::new();
    for (index, version) in versions.iter().map(|version| version.text()).enumerate() {
        if !seen_versions.insert(version) || !is_dns_1035_label(version) {
            errors.invalid((versions_path, index), "must be a unique DNS-1035 label");
        }
    }
}

fn validate_stored_versions<'a>(crd: Value<'a>, errors: &mut ErrorList<'a>) {
    let declared: BTreeSet<_> =
        crd.at("spec.versions").items().iter().map(|version| version.field("name").text()).collect();
    let stored = crd.at("status.storedVersions").items();
    if stored.is_empty() {
        errors.invalid("status.storedVersions", "must have at least one version");
    }
    for (index, name) in stored.iter().map(|name| name.text()).enumerate().filter(|(_, name)| !declared.contains(name))
    {
        let detail = format!(
            "{name} is missing from spec.versions, but objects may still be stored at it. Keep the version (it can have \
             `served: false`), or first migrate the stored objects and remove {name} from status.storedVersions through \
             the status subresource"
        );
        errors.invalid(("status.storedVersions", index), detail).related_to("spec.versions");
    }
}

/// The groups of the Kubernetes project need an annotation that links to the API review.
fn validate_approval<'a>(write: &Write<'a, '_>, new: Value<'a>, errors: &mut ErrorList<'a>) {
    let group = new.at("spec.group").text();
    let is_below = |domain| group.strip_suffix(domain).is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'));
    let find_error = |crd: Value<'a>| match crd.at("metadata.annotations").field(APPROVAL_ANNOTATION).text() {
        "" => Some(ErrorType::Required),
        text if text.starts_with("unapproved")
            || Url::parse_request_uri(text).is_some_and(|url| !url.host.is_empty()) =>
        {
            None
        }
        _ => Some(Invalid),
    };
    if (is_below("k8s.io") || is_below("kubernetes.io"))
        && let Some(error_type) = find_error(new)
        && write.find_old().and_then(find_error) != Some(error_type)
    {
        let detail = format!("the group {group} needs a URL or a reason that starts with \"unapproved\"");
        errors.add(error_type, ("metadata.annotations", Step::Key(APPROVAL_ANNOTATION)), detail);
    }
}
