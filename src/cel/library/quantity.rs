//! Kubernetes' quantity library.

use super::declaration::{Registration, create_error, declare_overloads, impl_val};
use crate::cel::budget::abort;
use crate::quantity::Quantity;
use cel::common::types::{CelBool, CelDouble, CelInt, CelString, Kind, Type};
use cel::{Env, ExecutionError};

const NANOS_PER_UNIT: i128 = 1_000_000_000;

#[derive(Clone, Copy, Debug)]
struct CelQuantity {
    nanos: i128,
    /// Whether the server holds the quantity as an integer, which depends on how it is written: `1000m` is not one.
    has_integer_form: bool,
}

impl_val!(CelQuantity, Type::simple_type(Kind::Opaque, "kubernetes.Quantity"));

impl PartialEq for CelQuantity {
    fn eq(&self, other: &Self) -> bool {
        self.nanos == other.nanos
    }
}

impl CelQuantity {
    fn parse(text: &str) -> Result<Self, ExecutionError> {
        let nanos = parse_quantity(text).ok_or_else(|| create_error("the string is not a quantity"))?.nanos();
        Self::new(nanos, has_integer_form(text))
    }

    fn new(nanos: i128, has_integer_form: bool) -> Result<Self, ExecutionError> {
        // `Quantity` saturates where the server has arbitrary precision.
        if nanos.unsigned_abs() >= i128::MAX.unsigned_abs() {
            return Err(abort("a quantity is too large"));
        }
        Ok(Self { nanos, has_integer_form })
    }

    fn from_integer(number: i64) -> Self {
        Self { nanos: i128::from(number) * NANOS_PER_UNIT, has_integer_form: true }
    }

    fn to_integer(self) -> Option<i64> {
        i64::try_from(self.nanos / NANOS_PER_UNIT).ok().filter(|_| self.has_integer_form)
    }

    /// Returns `self + sign * other`.
    fn add_multiple(self, sign: i128, other: Self) -> Result<Self, ExecutionError> {
        let has_integer_form = match (self.nanos, other.nanos) {
            (_, 0) => self.has_integer_form,
            (0, _) => other.has_integer_form,
            _ => self.has_integer_form && other.has_integer_form,
        };
        Self::new(self.nanos.saturating_add(sign * other.nanos), has_integer_form)
    }
}

/// Unlike JSON decoding, the library does not trim white space.
fn parse_quantity(text: &str) -> Option<Quantity> {
    Quantity::parse(text).filter(|_| text.trim_ascii() == text)
}

/// Returns true if the digits fit in 64 bits and the suffix covers all those after the decimal point.
fn has_integer_form(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['+', '-']).trim_start_matches('0');
    let suffix = unsigned.trim_start_matches(|character: char| character.is_ascii_digit() || character == '.');
    let number = &unsigned[..unsigned.len() - suffix.len()];
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let unit = Quantity::parse(&format!("1{suffix}")).map_or(0, |unit| unit.nanos() / NANOS_PER_UNIT);
    let Some(exponent) = unit.checked_ilog10().map(|exponent| exponent as usize) else { return false };
    if suffix.ends_with('i') {
        fraction.is_empty() && whole.len().max(1) + exponent <= 14
    } else {
        fraction.len() <= exponent && whole.len().max(1) + fraction.len() <= 18
    }
}

pub fn register(environment: &mut Env) -> Registration {
    declare_overloads! { environment;
        global "quantity"(text: CelString) => CelQuantity::parse(text)?;
        global "isQuantity"(text: CelString) => CelBool::from(parse_quantity(text).is_some());
        global "sign"(quantity: CelQuantity) => CelInt::from(quantity.nanos.signum() as i64);
        member "sign"(quantity: CelQuantity) => CelInt::from(quantity.nanos.signum() as i64);
        member "isInteger"(quantity: CelQuantity) => CelBool::from(quantity.to_integer().is_some());
        member "asInteger"(quantity: CelQuantity) => {
            CelInt::from(quantity.to_integer().ok_or_else(|| create_error("the quantity is not an integer"))?)
        };
        member "asApproximateFloat"(quantity: CelQuantity) => {
            CelDouble::from(quantity.nanos as f64 / NANOS_PER_UNIT as f64)
        };
        member "add"(left: CelQuantity, right: CelQuantity) => left.add_multiple(1, *right)?;
        member "add"(left: CelQuantity, right: CelInt) => left.add_multiple(1, CelQuantity::from_integer(**right))?;
        member "sub"(left: CelQuantity, right: CelQuantity) => left.add_multiple(-1, *right)?;
        member "sub"(left: CelQuantity, right: CelInt) => left.add_multiple(-1, CelQuantity::from_integer(**right))?;
        member "isGreaterThan"(left: CelQuantity, right: CelQuantity) => CelBool::from(left.nanos > right.nanos);
        member "isLessThan"(left: CelQuantity, right: CelQuantity) => CelBool::from(left.nanos < right.nanos);
        member "compareTo"(left: CelQuantity, right: CelQuantity) => CelInt::from(left.nanos.cmp(&right.nanos) as i64);
    }
    Ok(())
}
