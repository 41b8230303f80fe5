//! RFC 3339 timestamps. The server writes them in UTC with whole seconds, a form that sorts as text.

use crate::value::Arena;
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};

/// The length of `2006-01-02T15:04:05Z`.
const NORMALIZED_LENGTH: usize = 20;

/// Converts `text` to the server's form. Returns `None` if it is not an RFC 3339 timestamp.
pub fn normalize<'a>(arena: &'a Arena, text: &'a str) -> Option<&'a str> {
    let utc = parse_timestamp(text)?;
    if text.len() == NORMALIZED_LENGTH {
        return Some(text);
    }
    Some(arena.alloc_str(&format!("{utc:.0}Z")))
}

/// Returns the timestamp `seconds` after `text`, in the server's form.
pub fn add_seconds<'a>(arena: &'a Arena, text: &str, seconds: i64) -> Option<&'a str> {
    let utc = parse_timestamp(text)?.checked_add(SignedDuration::from_secs(seconds)).ok()?;
    Some(arena.alloc_str(&format!("{utc:.0}Z")))
}

/// Parses an RFC 3339 timestamp and converts it to UTC. jiff's own parser accepts more forms than the server does.
pub fn parse_timestamp(text: &str) -> Option<DateTime> {
    let (date, rest) = text.split_once('T')?;
    let (time, rest) = rest.split_at_checked("15:04:05".len())?;
    let (nanosecond, offset) = match rest.strip_prefix('.') {
        Some(fraction) => parse_fraction(fraction)?,
        None => (0, rest),
    };
    let [hour, minute, second] = parse_digit_pairs(time, b':')?;
    let local = parse_date(date)?.to_datetime(Time::new(hour, minute, second, nanosecond).ok()?);
    if offset == "Z" {
        return Some(local);
    }
    local.checked_sub(parse_offset(offset)?).ok().filter(|utc| utc.year() >= 0)
}

/// Parses a date of the form `2006-01-02`.
pub fn parse_date(text: &str) -> Option<Date> {
    let (century, rest) = text.split_at_checked(2)?;
    let ([century], [year, month, day]) = (parse_digit_pairs(century, b'-')?, parse_digit_pairs(rest, b'-')?);
    Date::new(i16::from(century) * 100 + i16::from(year), month, day).ok()
}

/// Parses a UTC offset of the form `+07:00`. The limits are Go's, which admit 24 hours and 60 minutes.
pub fn parse_offset(text: &str) -> Option<SignedDuration> {
    let [hours @ 0..=24, minutes @ 0..=60] = parse_digit_pairs(text.strip_prefix(['+', '-'])?, b':')? else {
        return None;
    };
    let magnitude = SignedDuration::from_mins(i64::from(hours) * 60 + i64::from(minutes));
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

/// Returns the nanoseconds of the leading digits of `text`, and the text after them.
fn parse_fraction(text: &str) -> Option<(i32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let significant = &digits[..digits.len().min(9)];
    Some((significant.parse::<i32>().ok()? * 10_i32.pow(9 - significant.len() as u32), rest))
}

/// Parses exactly `COUNT` two-digit numbers with `separator` between them.
fn parse_digit_pairs<const COUNT: usize>(text: &str, separator: u8) -> Option<[i8; COUNT]> {
    let mut groups = text.as_bytes().split(|&byte| byte == separator);
    let mut numbers = [0; COUNT];
    for number in &mut numbers {
        let &[tens @ b'0'..=b'9', ones @ b'0'..=b'9'] = groups.next()? else { return None };
        *number = ((tens - b'0') * 10 + (ones - b'0')).cast_signed();
    }
    groups.next().is_none().then_some(numbers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_to_utc_and_drops_fractions() {
        let arena = Arena::new();
        assert_eq!(normalize(&arena, "2024-03-01T01:30:05.75+02:00"), Some("2024-02-29T23:30:05Z"));
        assert_eq!(normalize(&arena, "2026-12-31T23:00:00-01:30"), Some("2027-01-01T00:30:00Z"));
        assert_eq!(normalize(&arena, "9999-12-31T23:59:59.9999999999Z"), Some("9999-12-31T23:59:59Z"));
        assert_eq!(normalize(&arena, "0001-01-01T00:00:00.000000Z"), Some("0001-01-01T00:00:00Z"));
    }

    #[test]
    fn rejects_invalid_timestamps() {
        let invalid_timestamps = [
            "2023-02-29T00:00:00Z",
            "2024-01-01 00:00:00Z",
            "2024-01-01T00:00:00",
            "2024-01-01T00:00:60Z",
            "2024-01-01T00:00:00.Z",
            "2024-01-01T00:00:00+00:99",
            "2024-01-01T00:00:00+00:+5",
            "é",
        ];
        for text in invalid_timestamps {
            assert_eq!(parse_timestamp(text), None, "{text}");
        }
    }
}
