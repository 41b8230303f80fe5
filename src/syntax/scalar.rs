//! What a YAML scalar means to Kubernetes, which reads YAML 1.1 and passes the result through JSON.

use crate::value::{Arena, Json, Value, format_plain_float, print_float};
use base64::Engine;

/// The value of a scalar that has neither quotes nor a tag. Dates and base-60 numbers stay strings.
#[inline]
pub fn resolve(text: &str) -> Json<'_> {
    if matches!(text.as_bytes().first(), Some(b'0'..=b'9' | b'+' | b'-' | b'.')) {
        return parse_number(text).unwrap_or(Json::Str(text));
    }
    match text {
        _ if text.len() > 5 => Json::Str(text),
        "" | "~" | "null" | "Null" | "NULL" => Json::Null,
        "true" | "True" | "TRUE" | "y" | "Y" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Json::Bool(true),
        "false" | "False" | "FALSE" | "n" | "N" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Json::Bool(false),
        _ => Json::Str(text),
    }
}

/// The value of a scalar with the tag `!!name`; `None` where the text does not fit the tag.
pub fn resolve_tagged<'a>(arena: &'a Arena, name: &str, text: &'a str) -> Option<Json<'a>> {
    match (name, resolve(text)) {
        ("bool", value @ Json::Bool(_)) | ("null", value @ Json::Null) => Some(value),
        ("int", value @ Json::Int(_)) | ("float", value @ Json::Float(_)) => Some(value),
        ("float", Json::Int(number)) => Some(Json::Float(number as f64)),
        ("bool" | "null" | "int" | "float", _) => None,
        ("binary", _) => {
            let digits = text.bytes().filter(|byte| !matches!(byte, b'\r' | b'\n')).collect::<Vec<_>>();
            let bytes = base64::prelude::BASE64_STANDARD.decode(digits).ok()?;
            Some(Json::Str(arena.alloc_str(&String::from_utf8_lossy(&bytes))))
        }
        _ => Some(Json::Str(text)),
    }
}

/// A float once it has been written as JSON and read again, which makes an integer of `1.0`.
pub fn through_json(number: f64) -> Json<'static> {
    let whole =
        (number.abs() < 1e19 && number as i64 as f64 == number).then(|| format_plain_float(number).parse().ok());
    whole.flatten().map_or(Json::Float(number), Json::Int)
}

/// The string that a key becomes; `None` for one that JSON cannot have. `text` is its source text.
pub fn key_name<'a>(arena: &'a Arena, key: Value<'a>, text: &str) -> Option<&'a str> {
    let mut name = String::new();
    match *key {
        Json::Str(name) => return Some(name),
        Json::Bool(flag) => return Some(if flag { "true" } else { "false" }),
        Json::Int(number) => name = number.to_string(),
        Json::Float(_) if parse_integer(&text.replace('_', "")).is_some() => return None,
        // Keys keep only the precision of a 32-bit float.
        Json::Float(number) => match parse_float(zmij::Buffer::new().format(number as f32)) {
            Some(rounded) => print_float(rounded, &mut name),
            None if number.is_nan() => return Some(".nan"),
            None => return Some(if number < 0.0 { "-.inf" } else { ".inf" }),
        },
        Json::Null | Json::List(_) | Json::Map(_) => return None,
    }
    Some(arena.alloc_str(&name))
}

fn parse_number(text: &str) -> Option<Json<'static>> {
    let (negative, unsigned) = split_sign(text);
    if matches!(unsigned, ".inf" | ".Inf" | ".INF") {
        return Some(Json::Float(if negative { f64::NEG_INFINITY } else { f64::INFINITY }));
    }
    if matches!(text, ".nan" | ".NaN" | ".NAN") {
        return Some(Json::Float(f64::NAN));
    }
    let joined = (text.contains('_') && !text.starts_with("._")).then(|| text.replace('_', ""));
    let digits = joined.as_deref().unwrap_or(text);
    parse_integer(digits).or_else(|| parse_float(digits).map(Json::Float))
}

fn parse_integer(text: &str) -> Option<Json<'static>> {
    let (negative, unsigned) = split_sign(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    let magnitude = u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?;
    let exact = if negative { 0i64.checked_sub_unsigned(magnitude) } else { i64::try_from(magnitude).ok() };
    exact.map(Json::Int).or((unsigned.len() == text.len()).then_some(Json::Float(magnitude as f64)))
}

/// A float that is out of range is not a number, so it stays a string.
fn parse_float(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

fn split_sign(text: &str) -> (bool, &str) {
    (text.starts_with('-'), text.strip_prefix(['+', '-']).unwrap_or(text))
}

pub fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}
