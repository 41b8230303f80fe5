//! The arithmetic of the numeric keywords. The server truncates a keyword's argument to compare an integer with it.

use crate::value::{Json, Value};
use std::cmp::Ordering;

const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

/// Returns true if the server takes `number` for an integer, which it does within a relative tolerance.
pub fn is_approximately_integer(number: f64) -> bool {
    number.abs() <= MAX_SAFE_INTEGER && (number - number.round()).abs() <= number.abs() * 2e-9
}

/// Compares `value` with `limit`. Returns `None` if `value` is not a number.
pub fn compare_with_limit(value: Value<'_>, limit: f64) -> Option<Ordering> {
    match *value {
        // The conversion of a limit outside this range depends on the server's processor.
        Json::Int(number) if limit.abs() < i64::MAX as f64 => Some(number.cmp(&(limit as i64))),
        Json::Int(number) => (number as f64).partial_cmp(&limit),
        Json::Float(number) => number.partial_cmp(&limit),
        _ => None,
    }
}

/// Returns true for a multiple of `factor`, and for any value that is not a number.
pub fn is_multiple_of(value: Value<'_>, factor: f64) -> bool {
    match *value {
        Json::Int(number) => factor >= 1.0 && number % factor as i64 == 0,
        Json::Float(number) => factor > 0.0 && is_approximately_integer(number / factor),
        _ => true,
    }
}

/// Returns true if `value` equals the member of an `enum`, after conversion to the member's type.
pub fn equals_enum_member(value: Value<'_>, member: Value<'_>) -> bool {
    match (value, member) {
        (Json::Null, _) => false,
        (Json::Float(number), Json::Int(member)) => *number as i64 == *member,
        _ => value == member,
    }
}
