//! A stable sort for orders that are not total, on which the standard sort may panic and so trap the wasm.
//!
//! [`Json::compare`](super::Json::compare) is such an order: 2^53 and 2^53 + 1 both equal the float 2^53. Use this
//! sort for input values and path elements, and the standard sort for everything else.

use std::cmp::Ordering;

const INSERTION_SORT_THRESHOLD: usize = 12;

pub fn merge_sort<T: Copy>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    sort_with_buffer(items, &compare, &mut Vec::new());
}

fn sort_with_buffer<T: Copy>(items: &mut [T], compare: &impl Fn(&T, &T) -> Ordering, buffer: &mut Vec<T>) {
    if items.len() <= INSERTION_SORT_THRESHOLD {
        return insertion_sort(items, compare);
    }
    let middle = items.len() / 2;
    sort_with_buffer(&mut items[..middle], compare, buffer);
    sort_with_buffer(&mut items[middle..], compare, buffer);
    if compare(&items[middle - 1], &items[middle]).is_le() {
        return;
    }
    buffer.clear();
    buffer.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let output = left + right - middle;
        if right < items.len() && compare(&items[right], &buffer[left]).is_lt() {
            items[output] = items[right];
            right += 1;
        } else {
            items[output] = buffer[left];
            left += 1;
        }
    }
}

fn insertion_sort<T: Copy>(items: &mut [T], compare: &impl Fn(&T, &T) -> Ordering) {
    for next in 1..items.len() {
        let (item, mut index) = (items[next], next);
        while index > 0 && compare(&items[index - 1], &item).is_gt() {
            items[index] = items[index - 1];
            index -= 1;
        }
        items[index] = item;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{Cell, Json, compare_strings, sort_rows};

    #[test]
    fn merge_sort_and_radix_sort_match_the_standard_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..120 {
            let mut create_word =
                || (0..random.usize(..20)).map(|_| ['é', '\0', 'a'][random.usize(..12).min(2)]).collect();
            let words: Vec<String> = (0..length).map(|_| create_word()).collect();
            let mut expected: Vec<usize> = (0..length).collect();
            let mut actual = expected.clone();
            expected.sort_by_key(|&index| &words[index]);
            merge_sort(&mut actual, |&a, &b| compare_strings(&words[a], &words[b]));
            assert_eq!(actual, expected);
            let cells: Vec<Cell> = words.iter().map(|word| Cell::Text(word)).collect();
            assert!(sort_rows(&cells, 1).iter().map(|ranked| ranked.1).eq(expected));
        }
    }

    #[test]
    fn sorts_integers_and_floats_near_2_pow_53_without_panicking() {
        let mut random = fastrand::Rng::with_seed(2);
        let candidates = [Json::Int(1 << 53), Json::Int((1 << 53) + 1), Json::Float(2f64.powi(53)), Json::Int(1)];
        let mut values: Vec<&Json> = (0..500).map(|_| &candidates[random.usize(..4)]).collect();
        merge_sort(&mut values, |a, b| a.compare(b));
        assert!(values.is_sorted_by_key(|value| value.as_int() != Some(1)));
    }
}
