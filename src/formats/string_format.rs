//! The values of OpenAPI's `format` keyword that the server checks on strings.

use super::duration::parse_openapi_duration;
use super::email::is_email_address;
use super::url::Url;
use crate::timestamp::parse_date;
use regex_lite::Regex;
use std::net::Ipv6Addr;
use std::sync::LazyLock;

/// Tests a text against a regular expression that is compiled on first use.
macro_rules! matches_regex {
    ($text:expr, $source:literal) => {{
        static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new($source).expect("the literal is a valid pattern"));
        REGEX.is_match($text)
    }};
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StringFormat {
    Base64,
    BsonObjectId,
    Cidr,
    CreditCard,
    Date,
    DateTime,
    Duration,
    Email,
    HexColor,
    Hostname,
    Ipv4,
    Ipv6,
    Isbn,
    Isbn10,
    Isbn13,
    LongName,
    Mac,
    Password,
    RgbColor,
    ShortName,
    Ssn,
    Uri,
    /// A UUID, of the given version if there is one.
    Uuid(Option<u8>),
}

impl StringFormat {
    /// Returns `None` for a format that the server ignores. Hyphens in `name` are not significant.
    pub fn from_name(name: &str) -> Option<Self> {
        Some(match name.replace('-', "").as_str() {
            "byte" => Self::Base64,
            "bsonobjectid" => Self::BsonObjectId,
            "cidr" => Self::Cidr,
            "creditcard" => Self::CreditCard,
            "date" => Self::Date,
            "datetime" => Self::DateTime,
            "duration" => Self::Duration,
            "email" => Self::Email,
            "hexcolor" => Self::HexColor,
            "hostname" => Self::Hostname,
            "ipv4" => Self::Ipv4,
            "ipv6" => Self::Ipv6,
            "isbn" => Self::Isbn,
            "isbn10" => Self::Isbn10,
            "isbn13" => Self::Isbn13,
            "k8slongname" => Self::LongName,
            "k8sshortname" => Self::ShortName,
            "mac" => Self::Mac,
            "password" => Self::Password,
            "rgbcolor" => Self::RgbColor,
            "ssn" => Self::Ssn,
            "uri" => Self::Uri,
            "uuid" => Self::Uuid(None),
            "uuid3" => Self::Uuid(Some(3)),
            "uuid4" => Self::Uuid(Some(4)),
            "uuid5" => Self::Uuid(Some(5)),
            _ => return None,
        })
    }

    pub fn accepts(self, text: &str) -> bool {
        match self {
            Self::Base64 => is_base64(text),
            Self::BsonObjectId => text.len() == 24 && is_hexadecimal(text),
            Self::Cidr => is_cidr(text),
            Self::CreditCard => is_credit_card_number(text),
            Self::Date => parse_date(text).is_some(),
            Self::DateTime => is_date_time(text),
            Self::Duration => parse_openapi_duration(text).is_some(),
            Self::Email => is_email_address(text),
            Self::HexColor => matches_regex!(text, "^#?([[:xdigit:]]{3}){1,2}$"),
            Self::Hostname => is_hostname(text),
            Self::Ipv4 => text.contains('.') && get_address_bits(text).is_some(),
            Self::Ipv6 => text.parse::<Ipv6Addr>().is_ok(),
            Self::Isbn => is_isbn10(text) || is_isbn13(text),
            Self::Isbn10 => is_isbn10(text),
            Self::Isbn13 => is_isbn13(text),
            Self::LongName => text.len() <= 253 && text.split('.').all(is_lowercase_label),
            Self::Mac => is_mac_address(text),
            Self::Password => true,
            Self::RgbColor => is_rgb_color(text),
            Self::ShortName => text.len() <= 63 && is_lowercase_label(text),
            Self::Ssn => matches_regex!(text, r"^\d{3}[- ]\d{2}[- ]\d{4}$"),
            Self::Uri => Url::parse_request_uri(text).is_some(),
            Self::Uuid(version) => is_uuid(text, version),
        }
    }
}

fn is_hexadecimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn parse_decimal(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

fn is_base64(text: &str) -> bool {
    let data = text.trim_end_matches('=');
    !data.is_empty()
        && text.len().is_multiple_of(4)
        && text.len() - data.len() <= 2
        && data.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/'))
}

/// Unlike RFC 3339, the server allows any separator before the fraction and any digits in the offset.
fn is_date_time(text: &str) -> bool {
    let mut parts = text.split(['T', 't']);
    parts.next().and_then(parse_date).is_some()
        && matches_regex!(
            parts.next().unwrap_or_default(),
            r"^([01]\d|2[0-3])(:[0-5]\d){2}(.\d+)?([Zz]|[+-]\d\d:\d\d)$"
        )
}

fn is_lowercase_label(text: &str) -> bool {
    is_label(text, |character| character.is_ascii_lowercase() || character.is_ascii_digit())
}

/// Returns true for a non-empty text of characters that satisfy `is_allowed`, with hyphens allowed inside.
fn is_label(text: &str, is_allowed: impl Fn(char) -> bool + Copy) -> bool {
    text.starts_with(is_allowed)
        && text.ends_with(is_allowed)
        && text.chars().all(|next| next == '-' || is_allowed(next))
}

/// The server allows Unicode letters and symbols. All characters outside ASCII are taken to be one of these.
fn is_hostname(text: &str) -> bool {
    let is_letter = |character: char| character.is_ascii_alphabetic() || !character.is_ascii();
    let is_allowed =
        |character: char| is_letter(character) || character.is_ascii_digit() || "$+<=>^`|~".contains(character);
    let has_valid_labels = match text.rsplit_once('.') {
        Some((labels, top_level)) => {
            labels.split('.').all(|label| is_label(label, is_allowed))
                && top_level.chars().count() >= 2
                && top_level.chars().all(is_letter)
        }
        // A single label may have a hyphen only as its second character.
        None => {
            !text.is_empty()
                && text.chars().enumerate().all(|(index, next)| is_allowed(next) || (index, next) == (1, '-'))
        }
    };
    has_valid_labels && text.len() <= 255 && text.split('.').all(|label| label.len() <= 63)
}

/// Returns 32 or 128 for an IP address, whose numbers may have leading zeros.
fn get_address_bits(text: &str) -> Option<u8> {
    let is_ipv4 =
        |text: &str| text.split('.').count() == 4 && text.split('.').all(|part| parse_decimal(part).is_some());
    if !text.contains(':') {
        return is_ipv4(text).then_some(32);
    }
    let groups = text.split(':').map(|group| match group.trim_start_matches('0') {
        _ if is_ipv4(group) => "0.0.0.0",
        "" if !group.is_empty() => "0",
        trimmed => trimmed,
    });
    groups.collect::<Vec<_>>().join(":").parse::<Ipv6Addr>().ok().map(|_| 128)
}

fn is_cidr(text: &str) -> bool {
    let (address, prefix_length) = text.split_once('/').unwrap_or_default();
    get_address_bits(address).zip(parse_decimal(prefix_length)).is_some_and(|(bits, length)| length <= bits)
}

fn is_mac_address(text: &str) -> bool {
    let has_groups = |separator: char, digit_count: usize| {
        text.split(separator).all(|group| group.len() == digit_count && is_hexadecimal(group))
    };
    matches!(text.bytes().filter(u8::is_ascii_hexdigit).count(), 12 | 16 | 40)
        && (has_groups(':', 2) || has_groups('-', 2) || has_groups('.', 4) || is_hexadecimal(text))
}

fn is_uuid(text: &str, version: Option<u8>) -> bool {
    let get_digit = |index| text.chars().filter_map(|digit| digit.to_digit(16)).nth(index);
    matches_regex!(text, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$")
        && version.is_none_or(|version| {
            get_digit(12) == Some(version.into()) && (version == 3 || matches!(get_digit(16), Some(8..=11)))
        })
}

fn is_rgb_color(text: &str) -> bool {
    let is_component = |text: &str| text.parse::<u8>().is_ok_and(|number| number.to_string() == text);
    let components = text.strip_prefix("rgb(").and_then(|text| text.strip_suffix(')')).unwrap_or_default().split(',');
    components.clone().count() == 3 && components.map(str::trim_ascii).all(is_component)
}

/// Returns the digits of an ISBN, with 10 for `X`.
fn parse_isbn_digits(text: &str) -> Vec<u32> {
    let significant = text.chars().filter(|&character| character != '-' && !character.is_ascii_whitespace());
    significant
        .map(|digit| if digit == 'X' { Some(10) } else { digit.to_digit(10) })
        .collect::<Option<_>>()
        .unwrap_or_default()
}

fn is_isbn10(text: &str) -> bool {
    let digits = parse_isbn_digits(text);
    digits.len() == 10
        && !digits[..9].contains(&10)
        && digits.iter().zip(1..).map(|(digit, weight)| digit * weight).sum::<u32>().is_multiple_of(11)
}

fn is_isbn13(text: &str) -> bool {
    let digits = parse_isbn_digits(text);
    digits.len() == 13
        && !digits.contains(&10)
        && digits
            .iter()
            .zip([1, 3].iter().cycle())
            .map(|(digit, weight)| digit * weight)
            .sum::<u32>()
            .is_multiple_of(10)
}

/// Checks the issuer prefix, the length and the Luhn checksum. Characters other than digits are ignored.
fn is_credit_card_number(text: &str) -> bool {
    let digits: String = text.chars().filter(char::is_ascii_digit).collect();
    let has_known_issuer = match digits.len() {
        13 => digits.starts_with('4'),
        14 => matches_regex!(&digits, "^3(0[0-5]|[68])"),
        15 => matches_regex!(&digits, "^(3[47]|2131|1800)"),
        16 => matches_regex!(&digits, "^(4|5[1-5]|6011|65|35)"),
        _ => false,
    };
    let products =
        digits.bytes().rev().zip([1, 2].iter().cycle()).map(|(digit, weight)| u32::from(digit - b'0') * weight);
    has_known_issuer && products.map(|product| product / 10 + product % 10).sum::<u32>().is_multiple_of(10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_accept_valid_and_reject_invalid_strings() {
        let cases: [(&str, &[&str], &[&str]); 17] = [
            ("byte", &["YQ==", "a+/b"], &["", "YQ", "a-_b", "Y==="]),
            ("cidr", &["10.0.0.1/8", "010.0.0.0/08", "::/0"], &["10.0.0.0", "10.0.0.0/33"]),
            ("creditcard", &["4111 1111 1111 1111"], &["4111 1111 1111 1112"]),
            ("date", &["2024-02-29"], &["2023-02-29", "2024-2-1"]),
            ("date-time", &["2024-01-01t00:00:00z", "2024-01-01T00:00:00.5+99:00"], &["2024-01-01T24:00:00Z"]),
            ("email", &["a@b", "A B <a@b.c>"], &["a", "a@", "a b@c", "a..b@c"]),
            ("hexcolor", &["#fff", "a0a0a0"], &["#ffff"]),
            ("hostname", &["a", "a-b", "my-host.example.com"], &["my-host", "a.b", "10.0.0.1", "a_b.com"]),
            ("ipv4", &["1.2.3.4", "01.2.3.4", "::ffff:1.2.3.4"], &["1.2.3", "1.2.3.256", "::1"]),
            ("ipv6", &["::1"], &["1.2.3.4", "fe80::1%eth0"]),
            ("isbn", &["0321751043", "978-0321751041"], &["0321751044"]),
            ("k8s-long-name", &["a.b-c"], &["a..b", "A"]),
            ("mac", &["00:1b:44:11:3a:b7", "0000.5e00.5301"], &["00:1b:44:11:3a", "00:1b-44:11:3a:b7"]),
            ("rgbcolor", &["rgb(0, 10,255)"], &["rgb(0,0,256)", "rgb(01,0,0)"]),
            ("ssn", &["111-22-3333"], &["111223333"]),
            ("uri", &["https://a.b:80/c?d", "/path", "mailto:a@b"], &["", "a/b", "http://a b", "http://a:b", "/%zz"]),
            ("uuid4", &["9b2c1a3e-6f4d-4c8b-9a1e-2f3d4c5b6a70"], &["9b2c1a3e-6f4d-1c8b-9a1e-2f3d4c5b6a70"]),
        ];
        for (name, valid, invalid) in cases {
            let format = StringFormat::from_name(name).unwrap();
            valid.iter().for_each(|text| assert!(format.accepts(text), "{name} rejects {text:?}"));
            invalid.iter().for_each(|text| assert!(!format.accepts(text), "{name} accepts {text:?}"));
        }
    }
}
