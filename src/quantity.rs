//! Quantities such as `500m` and `1.5Gi`, and the canonical form in which the server stores them.

const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The smallest power of ten that any quantity keeps.
pub const NANO: i64 = -9;
/// The smallest power of ten that a list of resources keeps.
pub const MILLI: i64 = -3;

/// `mantissa` times ten to the `exponent`, with no zero at the end of a mantissa.
#[derive(Clone, Copy, Default)]
pub struct Quantity {
    negative: bool,
    mantissa: u128,
    exponent: i64,
    notation: Notation,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Notation {
    #[default]
    Decimal,
    Binary,
    Scientific,
}

/// The parts of a quantity string.
struct ParsedQuantity<'a> {
    negative: bool,
    /// Without leading zeros.
    whole: &'a str,
    fraction: &'a str,
    notation: Notation,
    /// Of 1024 in binary notation, and otherwise of ten.
    power: i64,
}

/// What the server stores in place of `text`, rounding up to ten to the `min_exponent`: `Some(None)` where that is `text`
/// itself, and `None` where `text` is not a quantity.
pub fn canonicalize(text: &str, min_exponent: i64) -> Option<Option<String>> {
    let parsed = ParsedQuantity::parse(text)?;
    let is_canonical = parsed.passes_as_canonical(min_exponent) && text.trim_ascii().len() == text.len();
    Some((!is_canonical).then(|| parsed.to_quantity().rounded_up(min_exponent).to_text()))
}

impl<'a> ParsedQuantity<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let digits = |text: &'a str| text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
        let trimmed = Some(text.trim_ascii()).filter(|text| !text.is_empty())?;
        let (whole, rest) = digits(trimmed.strip_prefix(['+', '-']).unwrap_or(trimmed).trim_start_matches('0'));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), digits);
        let position = |suffixes: &[&str]| suffixes.iter().position(|known| *known == suffix).map(|index| index as i64);
        let (notation, power) = match (position(&DECIMAL_SUFFIXES), position(&BINARY_SUFFIXES)) {
            (Some(index), _) => (Notation::Decimal, NANO + 3 * index),
            (_, Some(index)) => (Notation::Binary, index),
            _ => (Notation::Scientific, suffix.strip_prefix(['e', 'E'])?.parse::<i32>().ok()?.into()),
        };
        Some(Self { negative: trimmed.starts_with('-'), whole, fraction, notation, power })
    }

    fn digits(&self) -> impl DoubleEndedIterator<Item = u8> {
        self.whole.bytes().chain(self.fraction.bytes()).map(|digit| digit - b'0')
    }

    /// The server keeps a string that passes its quick test for a canonical one, as `+1` and `1.500` do.
    fn passes_as_canonical(&self, min_exponent: i64) -> bool {
        let length = (self.whole.len() + self.fraction.len()) as i64;
        let last_three =
            self.digits().rev().zip([1, 10, 100]).map(|(digit, unit)| u32::from(digit) * unit).sum::<u32>();
        let scale = self.power - self.fraction.len() as i64;
        !self.whole.is_empty()
            && match self.notation {
                Notation::Binary => self.fraction.is_empty() && length + 3 * self.power <= 14 && last_three % 8 != 0,
                _ => length <= 18 && scale >= min_exponent && scale % 3 == 0 && last_three != 0,
            }
    }

    fn to_quantity(&self) -> Quantity {
        let binary = self.notation == Notation::Binary;
        let Self { negative, notation, .. } = *self;
        let mut quantity = Quantity { negative, notation, mantissa: 0, exponent: -(self.fraction.len() as i64) };
        // Digits past what 128 bits hold only round the rest up.
        let (limit, mut inexact) = (if binary { 10_u128.pow(19) } else { 10_u128.pow(36) }, false);
        for digit in self.digits() {
            if quantity.mantissa < limit {
                quantity.mantissa = quantity.mantissa * 10 + u128::from(digit);
            } else {
                quantity.exponent += 1;
                inexact |= digit != 0;
            }
        }
        quantity.mantissa += u128::from(inexact);
        if binary {
            quantity.mantissa <<= 10 * self.power;
        } else {
            quantity.exponent += self.power;
        }
        quantity = quantity.rounded_up(NANO);
        if binary && quantity.scaled(NANO) > i64::MAX as u128 * 1_000_000_000 {
            (quantity.mantissa, quantity.exponent) = (i64::MAX as u128, 0);
        }
        quantity
    }
}

impl Quantity {
    pub fn parse(text: &str) -> Option<Self> {
        ParsedQuantity::parse(text).map(|parsed| parsed.to_quantity())
    }

    /// The value in billionths, which saturates on overflow.
    pub fn nanos(self) -> i128 {
        let size = i128::try_from(self.scaled(NANO)).unwrap_or(i128::MAX);
        if self.negative { -size } else { size }
    }

    /// A sum is written in the notation of its first term that is not zero.
    pub fn add(self, other: Self) -> Self {
        let sum = self.nanos().saturating_add(other.nanos());
        let notation = if self.mantissa == 0 { other.notation } else { self.notation };
        Self { negative: sum < 0, mantissa: sum.unsigned_abs(), exponent: NANO, notation }.rounded_up(NANO)
    }

    pub fn to_text(self) -> String {
        if self.mantissa == 0 {
            return "0".to_owned();
        }
        let sign = if self.negative { "-" } else { "" };
        let mut whole = if self.exponent >= 0 { self.scaled(0) } else { 0 };
        if self.notation == Notation::Binary && whole >= 1024 {
            let power = (whole.trailing_zeros() / 10).min(6);
            whole >>= 10 * power;
            return format!("{sign}{whole}{}", BINARY_SUFFIXES[power as usize]);
        }
        let exponent = self.exponent.div_euclid(3) * 3;
        let number = format!("{sign}{}{}", self.mantissa, &"00"[..(self.exponent - exponent) as usize]);
        match self.notation {
            Notation::Scientific if exponent != 0 => format!("{number}e{exponent}"),
            // Past the last suffix, the server too loses the magnitude.
            _ => number + DECIMAL_SUFFIXES.get(((exponent - NANO) / 3) as usize).unwrap_or(&""),
        }
    }

    /// The size in units of ten to the `exponent`, which is at most its own.
    fn scaled(self, exponent: i64) -> u128 {
        (exponent..self.exponent).take(40).fold(self.mantissa, |size, _| size.saturating_mul(10))
    }

    /// Rounds away from zero.
    fn rounded_up(mut self, min_exponent: i64) -> Self {
        while self.mantissa > 0 && (self.exponent < min_exponent || self.mantissa.is_multiple_of(10)) {
            self.exponent = if self.mantissa == 1 { min_exponent } else { self.exponent + 1 };
            self.mantissa = self.mantissa.div_ceil(10);
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each is the text sent, then what a server stored for it alone and in a list of resources.
    const RECORDED: &str = "0Gi 0 0; +1 +1 +1; 01 01 01; 1.0 1 1; 1.50 1500m 1500m; 1000m 1 1; 1E3 1E3 1E3; \
        1.5e3 1500 1500; 1e-10 1e-9 1e-3; 0.0000000001 1n 1m; 1000 1k 1k; 1024 1024 1024; 1024Ki 1Mi 1Mi; \
        1.5Ki 1536 1536; 0.5Ki 512 512; 1.1Ki 1126400m 1126400m; 1000Ki 1000Ki 1000Ki; 1. 1. 1.; .5 500m 500m; \
        5.100 5.100 5.100; +1Gi +1Gi +1Gi; 8Gi 8Gi 8Gi; 9Ei 9223372036854775807 9223372036854775807; 1000E 1 1; \
        1e19 10e18 10e18; 123456789012345678901 123456789012345678901 123456789012345678901; 1001u 1001u 2m; \
        -0 0 0; 1.0Gi 1Gi 1Gi; 10e2 1e3 1e3; 0.001k 1 1; 0.9765625Ki 1k 1k; 0.0001Ki 102400u 103m; k 0 0; \
        1.5e-7 150e-9 1e-3; 100e-2 1 1; 1234567e-6 1234567e-6 1235e-3";

    #[test]
    fn canonical_forms_match_the_server() {
        for case in RECORDED.split("; ") {
            let words: Vec<&str> = case.split(' ').collect();
            let stored = [NANO, MILLI]
                .map(|min_exponent| canonicalize(words[0], min_exponent).unwrap().unwrap_or(words[0].into()));
            assert_eq!(stored, words[1..], "{case}");
        }
    }

    #[test]
    fn rejects_invalid_quantities() {
        for text in ["", "1K", "1e", "1.2.3", "1 Gi", "1GB", "é", "1e99999999999"] {
            assert!(canonicalize(text, NANO).is_none(), "{text}");
        }
    }

    #[test]
    fn extreme_exponents_and_lengths_end_quickly() {
        assert_eq!(canonicalize("1e-2000000000", MILLI), Some(Some("1e-3".into())));
        assert_eq!(Quantity::parse("1e2000000000").unwrap().nanos(), i128::MAX);
        assert_eq!(canonicalize(&format!("{}Ei", "9".repeat(99)), NANO), Some(Some(i64::MAX.to_string())));
    }

    #[test]
    fn a_sum_keeps_the_first_notation() {
        let sum = |a, b| Quantity::parse(a).unwrap().add(Quantity::parse(b).unwrap()).to_text();
        assert_eq!([sum("512Mi", "0.5Gi"), sum("500m", "1"), sum("0", "1Ki")], ["1Gi", "1500m", "1Ki"]);
    }
}
