//! Rules that many types share.

use super::declared;
use super::duplicates::for_each_duplicate;
use super::error_list::ErrorList;
use super::field_error::ErrorType::{Invalid, TooLong};
use super::formats::*;
use super::rule::{Condition::*, Ratchet, Rule::*, Rules};
use crate::cluster::FeatureGate;
use crate::value::Value;

/// The limit on the values of a ConfigMap or a Secret, in bytes.
pub const MAX_DATA_SIZE: usize = 1 << 20;

pub const NON_NEGATIVE: Rules = &[Minimum(0)];
pub const POSITIVE: Rules = &[Minimum(1)];
pub const PORT_NUMBER: Rules = &[Range(1, 65535)];
pub const PORT_NUMBER_OR_NAME: Rules = &[All(PORT_NUMBER), Format(PORT_NAME)];
pub const USER_OR_GROUP_ID: Rules = &[Range(0, i32::MAX as i64)];
pub const TOKEN_EXPIRATION_SECONDS: Rules = &[Range(600, 1 << 32)];
pub const CONDITION_STATUSES: &[&str] = &["True", "False", "Unknown"];
pub const UNIQUE_NAMES: Rules = &[Unique(&["name"], "name")];
pub const CSI_DRIVER_NAME: Rules = &[MaxLength(63), Format(CASELESS_DNS_SUBDOMAIN)];

pub const COUNT_OR_PERCENTAGE: Rules = &[Minimum(0), Format(PERCENTAGE)];
pub const COUNT_OR_PERCENTAGE_UP_TO_100: Rules = &[
    All(COUNT_OR_PERCENTAGE),
    Format(&StringFormat {
        description: "at most 100%",
        matches: |text| parse_percentage(text).is_none_or(|percentage| percentage <= 100),
    }),
];

/// An address in a field that predates strict validation.
pub const IP_ADDRESS: Rules = &[Ratcheted(
    Ratchet::IpAddress,
    &[
        If(Disabled(FeatureGate::StrictIPCIDRValidation), &[Format(LEGACY_IP)]),
        If(Enabled(FeatureGate::StrictIPCIDRValidation), &[Format(STRICT_IP)]),
    ],
)];

/// A range in a field that predates strict validation.
pub const CIDR_RANGE: Rules = &[Ratcheted(
    Ratchet::IpAddress,
    &[
        If(Disabled(FeatureGate::StrictIPCIDRValidation), &[Format(LEGACY_CIDR)]),
        If(Enabled(FeatureGate::StrictIPCIDRValidation), &[Format(STRICT_CIDR)]),
    ],
)];

/// A list of addresses, of ranges or of structs with an `ip` has at most one item of each IP family.
pub const ONE_PER_IP_FAMILY: Rules = &[ReportedAs(Invalid, "", &[Check(check_ip_families)])];

/// A list of strings in which `*` stands alone.
pub const LONE_WILDCARD: Rules = &[Check(|list, errors| {
    if list.items().len() > 1 && has_item(list, "*") {
        errors.invalid("", "must have no other item beside \"*\"");
    }
})];

/// What the ports of a Service, an Endpoints and an EndpointSlice share.
pub const ENDPOINT_PORT: Rules = &[
    Optional("name", &[Format(EMPTY_OR_DNS_LABEL)]),
    Optional("protocol", &[Enum(declared::PROTOCOL)]),
    Optional("appProtocol", &[Format(QUALIFIED_NAME)]),
];

/// A list of ports.
pub const NAMED_IF_SEVERAL: Rules = &[Check(|ports, errors| {
    for (index, port) in ports.items().iter().enumerate() {
        if ports.items().len() > 1 && port.get("name").is_none() {
            errors
                .required((index, "name"), "is required when there are several ports")
                .related_to(usize::from(index == 0));
        }
    }
})];

/// A reference by `apiGroup`, `kind` and `name`.
pub const TYPED_REFERENCE: Rules = &[
    Optional("apiGroup", &[Format(DNS_SUBDOMAIN)]),
    Required("kind", &[Format(PATH_SEGMENT)]),
    Required("name", &[Format(PATH_SEGMENT)]),
];

/// An entry of the load balancer status of a Service or an Ingress.
pub const LOAD_BALANCER_INGRESS: Rules = &[Optional("ip", IP_ADDRESS), Optional("hostname", &[Format(HOSTNAME)])];

/// A map of strings.
pub const AT_MOST_256_KIB: Rules = &[Check(|map, errors| {
    if map.entries().iter().map(|(key, value)| key.len() + value.text().len()).sum::<usize>() > 256 * 1024 {
        errors.add(TooLong, "", "must have at most 256 KiB of keys and values");
    }
})];

/// A `RawExtension` that holds an object.
pub const JSON_OBJECT: Rules = &[Check(|value, errors| {
    if !value.is_map() {
        errors.invalid("", "must be an object");
    }
})];

const CONDITION_REASON: &StringFormat = &StringFormat {
    description: "letters, digits, '_', ',' and ':', starting with a letter and not ending with ',' or ':'",
    matches: |text| {
        text.starts_with(|first: char| first.is_ascii_alphabetic())
            && !text.ends_with([',', ':'])
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_,:".contains(&byte))
    },
};

/// A list of `metav1.Condition`.
pub const CONDITIONS: Rules = &[
    Unique(&["type"], "type"),
    Items(&[
        Optional("type", &[Format(QUALIFIED_NAME)]),
        Optional("status", &[DeclaredRequired(&[Enum(CONDITION_STATUSES)])]),
        Optional("observedGeneration", NON_NEGATIVE),
        Required("lastTransitionTime", &[]),
        Required("reason", &[Format(CONDITION_REASON), MaxLength(1024)]),
        Optional("message", &[MaxLength(32 * 1024)]),
    ]),
];

/// Whether a list of strings contains `text`.
pub fn has_item(list: Value<'_>, text: &str) -> bool {
    list.items().iter().any(|item| item.text() == text)
}

/// The byte count that the base64 values of a map decode to.
pub fn get_decoded_size(map: Value<'_>) -> usize {
    map.entries().iter().map(|entry| entry.1.text().trim_end_matches('=').len() * 3 / 4).sum()
}

/// The condition of the immutable fields of a ConfigMap or a Secret.
pub fn is_marked_immutable(old: Value<'_>, _new: Value<'_>) -> bool {
    old.field("immutable").is_true()
}

/// Whether an int-or-string is `0` or `"0%"`.
pub fn is_zero_count(value: Value<'_>) -> bool {
    value.as_int().or(parse_percentage(value.text())) == Some(0)
}

fn check_ip_families<'a>(list: Value<'a>, errors: &mut ErrorList<'a>) {
    let families = list.items().iter().enumerate().filter_map(|(index, item)| {
        let address = item.get("ip").unwrap_or(item).text().split('/').next()?;
        Some((index, parse_legacy_ip(address)?.is_ipv4()))
    });
    for_each_duplicate(families, |first, repeat| {
        errors.invalid(repeat, "another item has the same IP family").related_to(first);
    });
}
