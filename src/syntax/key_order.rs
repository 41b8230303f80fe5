//! The order in which kubectl prints the keys of a map.

use std::cmp::Ordering;

/// kubectl's order of keys: letters after all else, and runs of digits by their value.
///
/// It has cycles (`12 < 1a < 2 < 12`), so sort with [`crate::value::merge_sort`].
pub fn key_order(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let common = a.iter().zip(b).take_while(|(x, y)| x == y).count();
    let (Some(&x), Some(&y)) = (a.get(common), b.get(common)) else { return a.len().cmp(&b.len()) };
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    if is_letter(x) || is_letter(y) {
        return (is_letter(x), x).cmp(&(is_letter(y), y));
    }
    let run_start = common - a[..common].iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
    let run = |key: &[u8]| {
        let digits = key[run_start..].iter().take_while(|byte| byte.is_ascii_digit());
        digits.fold((0u64, 0), |(value, length), digit| {
            (value.saturating_mul(10).saturating_add(u64::from(digit - b'0')), length + 1)
        })
    };
    (run(a), x).cmp(&(run(b), y))
}
