//! Durations as signed 64-bit counts of nanoseconds.

const MICROSECOND: i64 = 1_000;
const MILLISECOND: i64 = 1_000 * MICROSECOND;
const SECOND: i64 = 1_000 * MILLISECOND;
const MINUTE: i64 = 60 * SECOND;
const HOUR: i64 = 60 * MINUTE;

/// The units of OpenAPI's `duration` format: abbreviations, the prefix of the full name, and the length.
const OPENAPI_UNITS: [(&[&str], &str, i64); 8] = [
    (&["ns"], "nano", 1),
    (&["us", "µs"], "micro", MICROSECOND),
    (&["ms"], "milli", MILLISECOND),
    (&["s"], "sec", SECOND),
    (&["m"], "min", MINUTE),
    (&["h", "hr"], "hour", HOUR),
    (&["d"], "day", 24 * HOUR),
    (&["w", "wk"], "week", 7 * 24 * HOUR),
];

/// Parses Go's duration syntax, such as `1h30m` or `-1.5s`.
pub fn parse_go_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_numeric = |character: char| character.is_ascii_digit() || character == '.';
    let mut total = 0_i128;
    loop {
        let (number, suffix) = split_while(rest, is_numeric);
        let (unit, next) = split_while(suffix, |character| !is_numeric(character));
        total += scale_decimal(number, get_go_unit(unit)?)?;
        if next.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
        rest = next;
    }
}

/// Parses OpenAPI's `duration` format: Go's syntax, or any text that contains terms such as `3 days`.
pub fn parse_openapi_duration(text: &str) -> Option<i64> {
    if let Some(duration) = parse_go_duration(text) {
        return Some(duration);
    }
    let (mut rest, mut total) = (text, None::<i64>);
    while let Some(start) = rest.find(|character: char| character.is_ascii_digit()) {
        let (count, suffix) = split_while(&rest[start..], |character| character.is_ascii_digit());
        let (unit, next) =
            split_while(suffix.trim_ascii_start(), |letter| letter.is_ascii_alphabetic() || letter == 'µ');
        if !unit.is_empty() {
            let (count, unit) = (count.parse::<i64>().ok()?, unit.to_ascii_lowercase());
            let known =
                OPENAPI_UNITS.iter().find(|(names, prefix, _)| names.contains(&&*unit) || unit.starts_with(prefix));
            if let Some(&(_, _, length)) = known {
                total = Some(total.unwrap_or(0).wrapping_add(count.wrapping_mul(length)));
            }
        }
        rest = next;
    }
    total
}

fn get_go_unit(name: &str) -> Option<i64> {
    match name {
        "ns" => Some(1),
        "us" | "µs" | "μs" => Some(MICROSECOND),
        "ms" => Some(MILLISECOND),
        "s" => Some(SECOND),
        "m" => Some(MINUTE),
        "h" => Some(HOUR),
        _ => None,
    }
}

/// Multiplies the decimal `number` by `unit`, rounding toward zero.
fn scale_decimal(number: &str, unit: i64) -> Option<i128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    if (whole.is_empty() && fraction.is_empty()) || fraction.contains('.') {
        return None;
    }
    let fraction = &fraction[..fraction.len().min(18)];
    let parse = |digits: &str| if digits.is_empty() { Some(0) } else { digits.parse::<u64>().ok().map(i128::from) };
    let unit = i128::from(unit);
    let nanoseconds = parse(whole)? * unit + parse(fraction)? * unit / 10_i128.pow(fraction.len() as u32);
    (nanoseconds <= 1 << 63).then_some(nanoseconds)
}

fn split_while(text: &str, predicate: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !predicate(character)).unwrap_or(text.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parses_go_durations() {
        assert_eq!(parse_go_duration("1h30m"), Some(90 * MINUTE));
        assert_eq!(parse_go_duration("-.5s"), Some(-500 * MILLISECOND));
        assert_eq!(parse_go_duration("0"), Some(0));
        for invalid in ["", "1", "s", "1d", "1 s", "1..5s", "1s2", "3000000h"] {
            assert_eq!(parse_go_duration(invalid), None, "{invalid}");
        }
    }

    #[test]
    fn openapi_durations_accept_unit_names() {
        assert_eq!(parse_openapi_duration("1 day and 2 Hours"), Some(26 * HOUR));
        assert_eq!(parse_openapi_duration("1w"), Some(168 * HOUR));
        assert_eq!(parse_openapi_duration("3 years"), None);
    }
}
