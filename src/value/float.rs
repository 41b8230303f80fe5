//! Floats in Go's spellings, from zmij's shortest digits. The standard formatter is several times as large.

/// Go's `%v`: an exponent of at least two digits, outside 1e-4 to 1e6.
pub fn print_float(number: f64, out: &mut String) {
    let is_plain = number == 0.0 || (1e-4..1e6).contains(&number.abs());
    out.push_str(&if is_plain { format_plain_float(number) } else { format_scientific(number, 2) });
}

/// As `1500` or `0.015`.
pub fn format_plain_float(number: f64) -> String {
    let (digits, exponent) = compute_shortest_digits(number);
    format_positional(number, &digits, exponent)
}

/// As `1.5e+21`, with an exponent of at least `width` digits.
pub fn format_scientific(number: f64, width: usize) -> String {
    let (digits, exponent) = compute_shortest_digits(number);
    let sign = if exponent < 0 { "-" } else { "+" };
    format!("{}e{sign}{:0width$}", format_positional(number, &digits, 0), exponent.unsigned_abs())
}

/// The significant digits of a finite number, and the power of ten that the first stands for.
fn compute_shortest_digits(number: f64) -> (Vec<u8>, i32) {
    let (mut digits, mut exponent, mut past_point) = (Vec::new(), -1, false);
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(number);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            b'-' => {}
            b'.' => past_point = true,
            b'e' => {
                exponent += text[at + 1..].parse::<i32>().unwrap_or_default();
                break;
            }
            b'0' if digits.is_empty() => exponent -= i32::from(past_point),
            _ => {
                digits.push(byte);
                exponent += i32::from(!past_point);
            }
        }
    }
    while digits.pop_if(|digit| *digit == b'0').is_some() {}
    if digits.is_empty() { (digits, 0) } else { (digits, exponent) }
}

fn format_positional(signed: f64, digits: &[u8], exponent: i32) -> String {
    let mut text = String::new();
    if signed.is_sign_negative() {
        text.push('-');
    }
    let lowest = (exponent + 1 - digits.len() as i32).min(0);
    for power in (lowest..exponent.max(0) + 1).rev() {
        if power == -1 {
            text.push('.');
        }
        text.push(digits.get((exponent - power) as usize).map_or('0', |&digit| digit.into()));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut numbers = vec![0.0, -0.0, 1.0, -10.5, 0.25, 1500.0, 0.015, 1e21, 5e-324, f64::MAX];
        numbers.extend((0..1000).map(|_| f64::from_bits(random.u64(..))));
        numbers.extend((0..1000).map(|_| f64::from(random.i16(..)) * 10f64.powi(random.i32(-12..20))));
        for number in numbers.into_iter().filter(|number| number.is_finite()) {
            assert_eq!(format_plain_float(number), number.to_string());
            assert_eq!(format_scientific(number, 1).replace('+', ""), format!("{number:e}"));
        }
        assert_eq!(format_scientific(1234567.0, 2), "1.234567e+06");
    }

    #[test]
    fn breaks_a_tie_towards_the_even_digit_as_go_does() {
        assert_eq!(format_plain_float(11838150024414.0 + 0.0625), "11838150024414.062");
    }
}
