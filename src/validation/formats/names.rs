//! Names, keys and identifiers.

use super::string_format::StringFormat;

const MAX_LABEL_LENGTH: usize = 63;
const MAX_SUBDOMAIN_LENGTH: usize = 253;

pub const DNS_LABEL: &StringFormat = &StringFormat {
    description: "a DNS label: at most 63 lowercase letters, digits and '-', starting and ending with a letter or digit",
    matches: is_dns_label,
};

pub const DNS_1035_LABEL: &StringFormat = &StringFormat {
    description: "a DNS label that starts with a letter: at most 63 lowercase letters, digits and '-'",
    matches: is_dns_1035_label,
};

pub const DNS_SUBDOMAIN: &StringFormat = &StringFormat {
    description: "a DNS subdomain: at most 253 lowercase letters, digits, '-' and '.', with a letter or digit at \
                  each end and on each side of a '.'",
    matches: is_dns_subdomain,
};

pub const EMPTY_OR_DNS_SUBDOMAIN: &StringFormat =
    &StringFormat { matches: |text| text.is_empty() || is_dns_subdomain(text), ..*DNS_SUBDOMAIN };

pub const EMPTY_OR_DNS_LABEL: &StringFormat =
    &StringFormat { matches: |text| text.is_empty() || is_dns_label(text), ..*DNS_LABEL };

pub const CASELESS_DNS_SUBDOMAIN: &StringFormat =
    &StringFormat { description: "a DNS subdomain, in any letter case", matches: is_caseless_dns_subdomain };

pub const QUALIFIED_NAME: &StringFormat = &StringFormat {
    description: "a qualified name: an optional DNS subdomain and '/', then at most 63 letters, digits, '-', '_' and \
                  '.', starting and ending with a letter or digit",
    matches: is_qualified_name,
};

pub const CASELESS_QUALIFIED_NAME: &StringFormat = &StringFormat {
    matches: |text| is_qualified_name(text) || is_qualified_name(&text.to_lowercase()),
    ..*QUALIFIED_NAME
};

pub const LABEL_VALUE: &StringFormat = &StringFormat {
    description: "a label value: empty, or at most 63 letters, digits, '-', '_' and '.', starting and ending with a \
                  letter or digit",
    matches: is_label_value,
};

pub const PORT_NAME: &StringFormat = &StringFormat {
    description: "a port name: at most 15 lowercase letters, digits and single inner '-', with at least one letter",
    matches: |text| {
        text.len() <= 15 && is_dns_label(text) && !text.contains("--") && text.bytes().any(|it| it.is_ascii_lowercase())
    },
};

pub const PATH_SEGMENT: &StringFormat = &StringFormat {
    description: "usable in a URL path: not '.' or '..', and without '/' and '%'",
    matches: |text| !matches!(text, "." | "..") && !text.bytes().any(|byte| matches!(byte, b'/' | b'%')),
};

pub const CONFIG_MAP_KEY: &StringFormat = &StringFormat {
    description: "at most 253 letters, digits, '-', '_' and '.', not '.' and not starting with '..'",
    matches: is_config_map_key,
};

pub const ENV_VAR_NAME: &StringFormat = &StringFormat {
    description: "printable ASCII without '='",
    matches: |text| text.bytes().all(|byte| matches!(byte, b' '..=b'~') && byte != b'='),
};

pub const STRICT_ENV_VAR_NAME: &StringFormat = &StringFormat {
    description: "letters, digits, '-', '_' and '.', not starting with a digit",
    matches: |text| is_file_name(text) && !text.starts_with(|first: char| first.is_ascii_digit()),
};

pub const C_IDENTIFIER: &StringFormat = &StringFormat {
    description: "an identifier: letters, digits and '_', not starting with a digit",
    matches: |text| {
        text.starts_with(|first: char| !first.is_ascii_digit())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    },
};

pub const HTTP_HEADER_NAME: &StringFormat = &StringFormat {
    description: "an HTTP header name: letters, digits and '-'",
    matches: |text| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-'),
};

pub const SYSCTL_NAME: &StringFormat = &StringFormat {
    description: "a sysctl name, such as net.core.somaxconn",
    matches: |text| text.len() <= MAX_SUBDOMAIN_LENGTH && text.split(['.', '/']).all(is_underscored_label),
};

pub const DNS_SEARCH_DOMAIN: &StringFormat = &StringFormat {
    description: "'.' or a DNS subdomain, which may contain '_'",
    matches: |text| {
        let domain = without_trailing_dot(text);
        let is_label = |label: &str| is_underscored_label(label.strip_prefix('_').unwrap_or(label));
        text == "." || domain.len() <= MAX_SUBDOMAIN_LENGTH && domain.split('.').all(is_label)
    },
};

/// A DNS subdomain with an optional trailing dot.
pub const DOMAIN_NAME: &StringFormat =
    &StringFormat { matches: |text| is_dns_subdomain(without_trailing_dot(text)), ..*DNS_SUBDOMAIN };

pub const FULLY_QUALIFIED_DOMAIN_NAME: &StringFormat = &StringFormat {
    description: "a domain name of at least two DNS labels",
    matches: |text| is_fully_qualified_domain(without_trailing_dot(text)),
};

pub const WILDCARD_DNS_SUBDOMAIN: &StringFormat = &StringFormat {
    description: "a lowercase DNS subdomain, optionally after '*.'",
    matches: |text| text.len() <= MAX_SUBDOMAIN_LENGTH && is_dns_subdomain(text.strip_prefix("*.").unwrap_or(text)),
};

pub const DOMAIN_PREFIXED_PATH: &StringFormat = &StringFormat {
    description: "a DNS subdomain, '/' and a path, such as example.com/controller",
    matches: |text| {
        let is_path_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte);
        text.split_once('/')
            .is_some_and(|(host, path)| is_dns_subdomain(host) && !path.is_empty() && path.bytes().all(is_path_byte))
    },
};

pub const SIGNER_NAME: &StringFormat = &StringFormat {
    description: "a domain name of at least two labels, '/' and a DNS subdomain, such as example.com/signer",
    matches: |text| {
        text.split_once('/')
            .is_some_and(|(host, path)| is_fully_qualified_domain(host) && path.split('.').all(is_dns_subdomain))
    },
};

pub const UUID: &StringFormat = &StringFormat {
    description: "a lowercase UUID",
    matches: |text| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'-'))
    },
};

pub const SEMANTIC_VERSION: &StringFormat = &StringFormat {
    description: "a semantic version, such as 1.2.3",
    matches: |text| semver::Version::parse(text).is_ok(),
};

pub const PERCENTAGE: &StringFormat = &StringFormat {
    description: "an integer or a percentage, such as 25%",
    matches: |text| parse_percentage(text).is_some(),
};

pub const TRIMMED: &StringFormat =
    &StringFormat { description: "free of leading and trailing whitespace", matches: |text| text.trim() == text };

/// The number before `%`. One that overflows saturates.
pub fn parse_percentage(text: &str) -> Option<i64> {
    let digits = text.strip_suffix('%').filter(|it| !it.is_empty() && it.bytes().all(|byte| byte.is_ascii_digit()))?;
    Some(digits.parse().unwrap_or(i64::MAX))
}

/// Whether `text` starts and ends with an `is_edge` byte, and has only those and `inner` between them.
#[inline]
fn is_token(text: &[u8], is_edge: impl Fn(&u8) -> bool, inner: &[u8]) -> bool {
    text.first().is_some_and(&is_edge)
        && text.last().is_some_and(&is_edge)
        && text.iter().all(|byte| is_edge(byte) || inner.contains(byte))
}

fn is_lowercase_alphanumeric(byte: &u8) -> bool {
    matches!(byte, b'a'..=b'z' | b'0'..=b'9')
}

fn is_underscored_label(text: &str) -> bool {
    is_token(text.as_bytes(), is_lowercase_alphanumeric, b"-_")
}

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_LABEL_LENGTH && is_token(text.as_bytes(), is_lowercase_alphanumeric, b"-")
}

pub fn is_dns_1035_label(text: &str) -> bool {
    is_dns_label(text) && text.as_bytes()[0].is_ascii_lowercase()
}

/// Unlike in DNS, a label may exceed 63 bytes.
pub fn is_dns_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_LENGTH
        && text.as_bytes().split(|&byte| byte == b'.').all(|label| is_token(label, is_lowercase_alphanumeric, b"-"))
}

pub fn is_caseless_dns_subdomain(text: &str) -> bool {
    is_dns_subdomain(text) || is_dns_subdomain(&text.to_lowercase())
}

fn is_fully_qualified_domain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_LENGTH && text.contains('.') && text.split('.').all(is_dns_label)
}

pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || text.len() <= MAX_LABEL_LENGTH && is_token(text.as_bytes(), u8::is_ascii_alphanumeric, b"-_.")
}

pub fn is_qualified_name(text: &str) -> bool {
    match text.bytes().position(|byte| byte == b'/') {
        Some(slash) => is_dns_subdomain(&text[..slash]) && slash + 1 < text.len() && is_label_value(&text[slash + 1..]),
        None => !text.is_empty() && is_label_value(text),
    }
}

fn is_config_map_key(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN_LENGTH && is_file_name(text)
}

fn is_file_name(text: &str) -> bool {
    !matches!(text.as_bytes(), [] | [b'.'] | [b'.', b'.', ..])
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}

fn without_trailing_dot(text: &str) -> &str {
    text.strip_suffix('.').unwrap_or(text)
}
