//! Scalar values, as Go decodes and then encodes them.

use crate::quantity::{MILLI, NANO, canonicalize};
use crate::schema::builtin::GoType;
use crate::timestamp;
use crate::value::{Arena, Json, Value, to_json};
use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

pub const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true));

/// Go's zero time is written as null.
const ZERO_TIME: &str = "0001-01-01T00:00:00Z";

/// The value that null decodes to in a field that is not a pointer.
pub fn get_zero_value(go_type: GoType) -> Value<'static> {
    match go_type {
        GoType::String | GoType::Bytes => &Json::Str(""),
        GoType::Bool => &Json::Bool(false),
        GoType::Int32 | GoType::Int64 | GoType::Float | GoType::IntOrString => &Json::Int(0),
        GoType::Quantity | GoType::MilliQuantity => &Json::Str("0"),
        GoType::Struct => Json::EMPTY_MAP,
        _ => &Json::Null,
    }
}

/// Whether `omitempty` omits `value` from a field that is not a pointer.
#[inline]
pub fn is_zero_value(go_type: GoType, value: Value<'_>) -> bool {
    match (go_type, value) {
        (GoType::String | GoType::Bytes, Json::Str(text)) => text.is_empty(),
        (GoType::Bool, Json::Bool(flag)) => !flag,
        (GoType::Int32 | GoType::Int64, _) => value.as_int() == Some(0),
        (GoType::List(_), Json::List(items)) => items.is_empty(),
        (GoType::Map(_), Json::Map(map)) => map.entries().is_empty(),
        _ => false,
    }
}

/// Whether Go represents the type as a struct, which `omitempty` never omits.
pub fn is_go_struct(go_type: GoType) -> bool {
    use GoType::*;
    matches!(go_type, Struct | Quantity | MilliQuantity | IntOrString | Time | MicroTime | Raw)
}

/// Returns `None` if `go_type` cannot hold `value`. With `wrap`, an integer that overflows loses its high bits instead.
pub fn convert_scalar<'a>(arena: &'a Arena, go_type: GoType, value: Value<'a>, wrap: bool) -> Option<Value<'a>> {
    let int32 = |wrap: bool| convert_integer(value, wrap).filter(|&number| wrap || i32::try_from(number).is_ok());
    match (go_type, value) {
        (GoType::String | GoType::IntOrString, Json::Str(_))
        | (GoType::Bool, Json::Bool(_))
        | (GoType::Float, Json::Int(_) | Json::Float(_))
        | (GoType::Raw | GoType::Json | GoType::Schema, _) => Some(value),
        (GoType::Int32, _) => int32(wrap).map(|number| Json::int(arena, (number as i32).into())),
        (GoType::IntOrString, _) => int32(false).map(|number| Json::int(arena, number)),
        (GoType::Int64, _) => convert_integer(value, wrap).map(|number| Json::int(arena, number)),
        (GoType::Quantity | GoType::MilliQuantity, Json::Str(_) | Json::Int(_) | Json::Float(_)) => {
            let text = format_scalar(arena, value);
            let canonical = canonicalize(text, if go_type == GoType::Quantity { NANO } else { MILLI })?;
            Some(Json::from_str(arena, canonical.map_or(text, |text| arena.alloc_str(&text))))
        }
        (GoType::Time, Json::Str(text)) => timestamp::normalize(arena, text)
            .map(|time| if time == ZERO_TIME { &Json::Null } else { Json::from_str(arena, time) }),
        (GoType::MicroTime, Json::Str(text)) => convert_micro_time(arena, text),
        (GoType::Bytes, Json::Str(text)) => {
            let unwrapped = text.bytes().filter(|byte| !matches!(byte, b'\r' | b'\n')).collect::<Vec<_>>();
            Some(Json::string(arena, &BASE64.encode(BASE64.decode(unwrapped).ok()?)))
        }
        (GoType::Bytes, Json::List(items)) => {
            let bytes =
                items.iter().map(|item| u8::try_from(item.as_int().unwrap_or(-1))).collect::<Result<Vec<_>, _>>().ok();
            Some(Json::string(arena, &BASE64.encode(bytes?)))
        }
        _ => None,
    }
}

/// The content of a string, or the JSON form of a number.
pub fn format_scalar<'a>(arena: &'a Arena, value: Value<'a>) -> &'a str {
    value.as_str().unwrap_or_else(|| arena.alloc_str(&to_json(value)))
}

/// The expected type, for the message about a value that [`convert_scalar`] rejects.
pub fn describe_type(go_type: GoType) -> &'static str {
    match go_type {
        GoType::Bool => "a boolean",
        GoType::Int32 => "a 32-bit integer",
        GoType::Int64 => "a 64-bit integer",
        GoType::Float => "a number",
        GoType::Bytes => "base64",
        GoType::Quantity | GoType::MilliQuantity => "a quantity, such as 500m or 1Gi",
        GoType::IntOrString => "a string or a 32-bit integer",
        GoType::Time => "a time, such as 2006-01-02T15:04:05Z",
        GoType::MicroTime => "a time with microseconds, such as 2006-01-02T15:04:05.000000Z",
        GoType::List(_) => "a list",
        GoType::Map(_) | GoType::Struct => "a map",
        _ => "a string",
    }
}

fn convert_integer(value: Value<'_>, wrap: bool) -> Option<i64> {
    // A float beyond 64 bits converts to the least integer on the processors that servers run on.
    value.as_int().or(matches!(value, Json::Float(number) if wrap && number.abs() > 9e18).then_some(i64::MIN))
}

fn convert_micro_time<'a>(arena: &'a Arena, text: &'a str) -> Option<Value<'a>> {
    let fraction = text.get(19..)?.strip_prefix('.')?;
    let micros = fraction.get(..6).filter(|_| fraction.bytes().take_while(u8::is_ascii_digit).count() == 6)?;
    Some(match timestamp::normalize(arena, text)? {
        ZERO_TIME if micros == "000000" => &Json::Null,
        time => Json::string(arena, &format!("{}.{micros}Z", time.trim_end_matches('Z'))),
    })
}
