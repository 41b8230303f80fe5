//! URLs as Go's `net/url` reads them. It differs from the WHATWG standard, which Rust's URL crates implement.

use std::fmt::Write;

/// The components of a URL, each as written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Url<'t> {
    pub scheme: &'t str,
    /// The host, with its port.
    pub host: &'t str,
    path: &'t str,
    query: &'t str,
}

impl<'t> Url<'t> {
    /// Parses an absolute URL or an absolute path. A fragment counts as part of the component before it.
    pub fn parse_request_uri(text: &'t str) -> Option<Self> {
        Self::parse_components(text, false)
    }

    /// As [`Url::parse_request_uri`], but drops the fragment, and reads `//host` without a scheme as a host.
    pub fn parse(text: &'t str) -> Option<Self> {
        Self::parse_request_uri(text)?;
        let (text, fragment) = text.split_once('#').unwrap_or((text, ""));
        percent_decode(fragment)?;
        Self::parse_components(text, !text.starts_with("///"))
    }

    fn parse_components(text: &'t str, allows_relative_host: bool) -> Option<Self> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return None;
        }
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
        let (authority, path) = match rest.strip_prefix("//") {
            Some(rest) if allows_relative_host || !scheme.is_empty() => {
                rest.split_at(rest.find('/').unwrap_or(rest.len()))
            }
            _ if rest.starts_with('/') || text == "*" => ("", rest),
            // An opaque URL, such as `mailto:a@example.com`.
            _ if !scheme.is_empty() => ("", ""),
            _ => return None,
        };
        let (user_info, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let is_valid = consists_of(user_info, b"!$&'()*+,;=:%@")
            && is_host(host)
            && [user_info, path].into_iter().all(|component| percent_decode(component).is_some());
        is_valid.then_some(Self { scheme, host, path, query })
    }

    /// Returns the host name, without the brackets of an IPv6 address, and the port.
    pub fn split_host(&self) -> (&'t str, &'t str) {
        let (name, port) = self.host.rsplit_once(':').filter(|(_, port)| is_port(port)).unwrap_or((self.host, ""));
        (name.strip_prefix('[').and_then(|name| name.strip_suffix(']')).unwrap_or(name), port)
    }

    /// Returns the path as written if that is a valid encoding, and otherwise encodes it again.
    pub fn escape_path(&self) -> String {
        if consists_of(self.path, b"!$&'()*+,;=:@[]%/") {
            return self.path.to_owned();
        }
        let mut escaped = String::new();
        for byte in percent_decode(self.path).unwrap_or_default() {
            if is_unreserved(byte) || b"$&+,/:;=@".contains(&byte) {
                escaped.push(char::from(byte));
            } else {
                _ = write!(escaped, "%{byte:02X}");
            }
        }
        escaped
    }

    /// Returns the decoded query parameters in order. Malformed ones are skipped.
    pub fn decode_query(&self) -> impl Iterator<Item = (String, String)> {
        let decode = |text: &str| Some(String::from_utf8_lossy(&percent_decode(&text.replace('+', " "))?).into_owned());
        self.query.split('&').filter(|pair| !pair.is_empty() && !pair.contains(';')).filter_map(move |pair| {
            let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
            decode(key).zip(decode(value))
        })
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

fn is_host(host: &str) -> bool {
    let has_valid_port = if host.starts_with('[') {
        host.rsplit_once(']').is_some_and(|(_, rest)| rest.is_empty() || rest.strip_prefix(':').is_some_and(is_port))
    } else {
        host.rsplit_once(':').is_none_or(|(_, port)| is_port(port))
    };
    // Only `%` and bytes outside ASCII may be escaped.
    let is_valid_escape =
        |rest: &str| rest.starts_with("25") || rest.as_bytes().first().is_some_and(|&high| high >= b'8');
    has_valid_port
        && host.bytes().all(|byte| !byte.is_ascii() || is_unreserved(byte) || b"!$&'()*+,;=:[]<>\"%".contains(&byte))
        && host.split('%').skip(1).all(is_valid_escape)
        && percent_decode(host).is_some()
}

fn is_port(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

/// Returns true if every byte of `text` is unreserved or in `punctuation`.
fn consists_of(text: &str, punctuation: &[u8]) -> bool {
    text.bytes().all(|byte| is_unreserved(byte) || punctuation.contains(&byte))
}

/// Returns `None` if a `%` is not followed by two hexadecimal digits.
fn percent_decode(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut decoded) = (text.bytes(), Vec::with_capacity(text.len()));
    while let Some(byte) = bytes.next() {
        let mut take_digit = || char::from(bytes.next()?).to_digit(16);
        decoded.push(if byte == b'%' { (take_digit()? * 16 + take_digit()?) as u8 } else { byte });
    }
    Some(decoded)
}
