//! String comparison and search, which every walk does at every key.

use std::cmp::Ordering;

/// The order of `str::cmp`, without its call to `memcmp`, which in wasm goes a byte at a time.
#[inline(never)]
pub fn compare_strings(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let common = if a.len() < b.len() { a.len() } else { b.len() };
    let mut offset = 0;
    while offset + 8 <= common {
        let difference = read_word(a, offset) ^ read_word(b, offset);
        if difference != 0 {
            offset += difference.trailing_zeros() as usize / 8;
            break;
        }
        offset += 8;
    }
    while offset < common {
        if a[offset] != b[offset] {
            return a[offset].cmp(&b[offset]);
        }
        offset += 1;
    }
    a.len().cmp(&b.len())
}

#[inline(always)]
fn read_word(bytes: &[u8], offset: usize) -> u64 {
    match bytes[offset..].first_chunk() {
        Some(chunk) => u64::from_le_bytes(*chunk),
        None => 0,
    }
}

/// [`compare_strings`] for the innermost loops, where the first bytes usually decide, which avoids the call.
#[inline(always)]
pub fn compare_keys(a: &str, b: &str) -> Ordering {
    match (a.as_bytes(), b.as_bytes()) {
        ([x, ..], [y, ..]) if *x != *y => x.cmp(y),
        _ => compare_strings(a, b),
    }
}

/// Whether two strings are equal, at the speed of [`compare_strings`].
#[inline(always)]
pub fn strings_equal(a: &str, b: &str) -> bool {
    a.len() == b.len() && (std::ptr::eq(a.as_ptr(), b.as_ptr()) || equal_bytes(a.as_bytes(), b.as_bytes()))
}

/// For slices of one length. The last word overlaps the one before, so that no bytes are left to compare one by one.
#[inline(never)]
fn equal_bytes(a: &[u8], b: &[u8]) -> bool {
    let mut offset = 0;
    if a.len() < 8 {
        while offset < a.len() && a[offset] == b[offset] {
            offset += 1;
        }
        return offset == a.len();
    }
    while offset + 8 < a.len() {
        if read_word(a, offset) != read_word(b, offset) {
            return false;
        }
        offset += 8;
    }
    read_word(a, a.len() - 8) == read_word(b, a.len() - 8)
}

/// A binary search by name that stops at a match, which the standard one does not.
#[inline(always)]
pub fn search<T>(items: &[T], key: &str, name: impl Fn(&T) -> &str) -> Result<usize, usize> {
    let (mut low, mut high) = (0, items.len());
    while low < high {
        let middle = (low + high) / 2;
        match compare_keys(name(&items[middle]), key) {
            Ordering::Less => low = middle + 1,
            Ordering::Greater => high = middle,
            Ordering::Equal => return Ok(middle),
        }
    }
    Err(low)
}
