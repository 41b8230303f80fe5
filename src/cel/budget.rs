//! The cost limit that bounds the time and memory of evaluation.
//!
//! One unit is about one expression node, or eight bytes read or allocated. The interpreter calls functions without
//! a context argument, so the remaining budget is thread-local while [`Budget::track`] runs.

use super::collections::iterate;
use cel::ExecutionError;
use cel::common::types::{CelBytes, CelMap, CelOptional, CelString, Kind};
use cel::common::value::Val;
use std::cell::Cell;

const MAX_COST_PER_OBJECT: u64 = 10_000_000;
pub const BYTES_PER_UNIT: u64 = 8;
/// The cost of one boxed element of a list or map.
pub const ELEMENT_COST: u64 = 4;

thread_local! {
    static REMAINING_COST: Cell<u64> = const { Cell::new(0) };
    static ABORT_REASON: Cell<Option<&'static str>> = const { Cell::new(None) };
}

/// The cost that remains for all the rules of one object.
pub struct Budget(u64);

impl Default for Budget {
    fn default() -> Self {
        Self(MAX_COST_PER_OBJECT)
    }
}

impl Budget {
    /// Runs `evaluate` and deducts its cost. Returns the reason if it was aborted, whatever it returned.
    pub(super) fn track<T>(&mut self, evaluate: impl FnOnce() -> T) -> Result<T, &'static str> {
        REMAINING_COST.set(self.0);
        let result = evaluate();
        self.0 = REMAINING_COST.get();
        ABORT_REASON.take().map_or(Ok(result), Err)
    }
}

/// Deducts `cost`, or aborts the evaluation if less remains.
pub fn charge(cost: u64) -> Result<(), ExecutionError> {
    let remaining = REMAINING_COST.get().checked_sub(cost);
    REMAINING_COST.set(remaining.unwrap_or(0));
    remaining.map(|_| ()).ok_or_else(|| abort("the object's rules exceed the evaluation cost limit"))
}

/// Marks the result of the evaluation as unknown. Returns an error that `||` and `&&` do not absorb.
#[cold]
pub fn abort(reason: &'static str) -> ExecutionError {
    ABORT_REASON.set(ABORT_REASON.get().or(Some(reason)));
    ExecutionError::Interrupted
}

pub fn get_byte_cost(byte_count: usize) -> u64 {
    byte_count as u64 / BYTES_PER_UNIT
}

/// Returns the cost of copying `value`. An object's fields are not included: they are charged when they are read.
pub fn get_copy_cost(value: &dyn Val) -> u64 {
    let cost = match value.get_type().kind() {
        Kind::String => value.downcast_ref::<CelString>().map(|text| get_byte_cost(text.inner().len())),
        Kind::Bytes => value.downcast_ref::<CelBytes>().map(|bytes| get_byte_cost(bytes.inner().len())),
        Kind::List => Some(iterate(value).map(|item| ELEMENT_COST + get_copy_cost(item)).sum()),
        Kind::Map => value.downcast_ref::<CelMap>().map(|map| {
            let entries = map.inner().iter();
            entries
                .map(|(key, value)| 2 * ELEMENT_COST + get_copy_cost(key.inner()) + get_copy_cost(value.as_ref()))
                .sum()
        }),
        _ => value.downcast_ref::<CelOptional>().and_then(CelOptional::inner).map(get_copy_cost),
    };
    cost.unwrap_or(0)
}
