//! The default pull policy: `Always` for a well-formed reference to the tag `latest`, which no tag also means.

use crate::value::{Arena, Value};

pub fn default_pull_policy<'a>(arena: &'a Arena, value: Value<'a>, image: &str, policy: &'a str) -> Value<'a> {
    if value.get(policy).is_some() {
        return value;
    }
    value.with_text(arena, policy, if is_latest(value.field(image).text()) { "Always" } else { "IfNotPresent" })
}

fn is_latest(reference: &str) -> bool {
    let (tagged, digest) = reference.split_once('@').map_or((reference, None), |(name, digest)| (name, Some(digest)));
    let name = match tagged.rsplit_once(':') {
        Some((name, "latest")) => name,
        _ if digest.is_none() && !is_hex(tagged, 64) => tagged,
        _ => return false,
    };
    // Any other tag makes the last part of the name malformed.
    let path = name.split_once('/').filter(|(host, _)| is_host(host)).map_or(name, |(_, path)| path);
    path.len() <= 255 && path.split('/').all(is_path_component) && digest.is_none_or(is_digest)
}

fn is_hex(text: &str, length: usize) -> bool {
    text.len() == length && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'))
}

fn is_digest(digest: &str) -> bool {
    [("sha256:", 64), ("sha384:", 96), ("sha512:", 128)]
        .iter()
        .any(|(algorithm, length)| digest.strip_prefix(algorithm).is_some_and(|sum| is_hex(sum, *length)))
}

fn is_host(text: &str) -> bool {
    let is_port = |port: &str| !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    let host = text.rsplit_once(':').filter(|(_, port)| is_port(port)).map_or(text, |(host, _)| host);
    let is_label = |label: &str| {
        let allowed = label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        allowed && !label.is_empty() && !label.starts_with('-') && !label.ends_with('-')
    };
    host.starts_with('[') && host.ends_with(']') || host.split('.').all(is_label)
}

/// Lower-case words, joined by a dot, one or two underscores, or any number of dashes.
fn is_path_component(text: &str) -> bool {
    let in_word = |byte: &u8| byte.is_ascii_lowercase() || byte.is_ascii_digit();
    let is_separator =
        |separator: &[u8]| matches!(separator, b"." | b"_" | b"__") || separator.iter().all(|&byte| byte == b'-');
    let bytes = text.as_bytes();
    bytes.first().is_some_and(in_word) && bytes.last().is_some_and(in_word) && bytes.split(in_word).all(is_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recognizes_the_latest_tag_as_the_server_does() {
        let digest = format!("sha256:{}", "0".repeat(64));
        for latest in
            ["a", "a:latest", "h:5000/a", "A.b/c", "A/b", "a--b/c__d", "[::1]:5/a", &format!("a:latest@{digest}")]
        {
            assert!(is_latest(latest), "{latest}");
        }
        let malformed = ["", "A", "a b", "a/B", "a_/b", "a___b", "${IMG}", "a:", "a:latest@sha256:00", &"a".repeat(64)];
        for other in malformed.into_iter().chain(["a:1", "h:5000/a:1", &format!("a@{digest}")]) {
            assert!(!is_latest(other), "{other}");
        }
    }
}
