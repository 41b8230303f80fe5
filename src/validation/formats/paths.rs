//! File paths and URLs.

use super::names::is_dns_subdomain;
use super::string_format::StringFormat;
use crate::formats::Url;

pub const PATH_WITHOUT_BACKSTEPS: &StringFormat =
    &StringFormat { description: "a path without a '..' segment", matches: |text| !has_backstep(text) };

pub const DESCENDING_PATH: &StringFormat =
    &StringFormat { description: "a relative path without a '..' segment", matches: is_descending_path };

/// The kubelet reserves names that start with `..` in the volumes that it writes.
pub const VOLUME_FILE_PATH: &StringFormat = &StringFormat {
    description: "a relative path that has no '..' segment and does not start with '..'",
    matches: |text| is_descending_path(text) && !text.starts_with(".."),
};

pub const ABSOLUTE_PATH: &StringFormat =
    &StringFormat { description: "a path that starts with '/'", matches: |text| text.starts_with('/') };

pub const WEBHOOK_PATH: &StringFormat = &StringFormat {
    description: "a path that starts with '/' and whose segments are DNS subdomains",
    matches: |text| {
        let has_valid_segments = |path: &str| path.strip_suffix('/').unwrap_or(path).split('/').all(is_dns_subdomain);
        matches!(text, "" | "/") || text.strip_prefix('/').is_some_and(has_valid_segments)
    },
};

pub const WEBHOOK_URL: &StringFormat = &StringFormat {
    description: "an https URL with a host, and without user information, query and fragment",
    matches: |text| {
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        let (text, query) = text.split_once('?').unwrap_or((text, ""));
        let (scheme, rest) = text.split_once("://").unwrap_or_default();
        let host = rest.split('/').next().unwrap_or_default();
        scheme.eq_ignore_ascii_case("https")
            && !host.is_empty()
            && !host.contains('@')
            && query.is_empty()
            && fragment.is_empty()
    },
};

/// A relative reference passes, since `WEBHOOK_URL` reports it.
pub const PARSABLE_URL: &StringFormat = &StringFormat {
    description: "a well-formed URL",
    matches: |text| !text.contains("://") || Url::parse(text).is_some(),
};

pub fn is_descending_path(text: &str) -> bool {
    !text.starts_with('/') && !has_backstep(text)
}

fn has_backstep(text: &str) -> bool {
    text.as_bytes().split(|&byte| byte == b'/').any(|segment| segment == b"..")
}
