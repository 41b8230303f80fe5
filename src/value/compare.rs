//! Equality and order as Kubernetes has them: 1 equals 1.0, and two integers compare exactly.

use super::{Json, MapEntry, Value};
use crate::value::{compare_strings, strings_equal};
use std::cmp::Ordering;

impl Json<'_> {
    /// Whether two values are the identical: equal scalars, or one allocation. It never descends, and a `false` says
    /// nothing about equality.
    #[inline]
    pub fn shallow_eq(&self, other: Value<'_>) -> bool {
        std::ptr::eq(self, other) || self.has_content_of(other)
    }

    fn has_content_of(&self, other: Value<'_>) -> bool {
        match (self, other) {
            (Json::Null, Json::Null) => true,
            (Json::Bool(a), Json::Bool(b)) => a == b,
            (Json::Int(a), Json::Int(b)) => a == b,
            (Json::Float(a), Json::Float(b)) => a == b,
            (Json::Str(a), Json::Str(b)) => strings_equal(a, b),
            (Json::List(a), Json::List(b)) => same_slice(a, b),
            (Json::Map(a), Json::Map(b)) => same_slice(a.0, b.0),
            _ => false,
        }
    }

    /// Equality that tells 1 from 1.0, as the server's check for a changed custom resource does.
    pub fn strict_eq(&self, other: Value<'_>) -> bool {
        equal(self, other, false)
    }

    /// Kubernetes' order of values. It is not total beyond 2^53, so sort with [`super::merge_sort`].
    pub fn compare(&self, other: Value<'_>) -> Ordering {
        match (self, other) {
            (Json::Str(a), Json::Str(b)) => compare_strings(a, b),
            (Json::Int(a), Json::Int(b)) => a.cmp(b),
            (Json::Int(a), Json::Float(b)) => compare_floats(*a as f64, *b),
            (Json::Float(a), Json::Int(b)) => compare_floats(*a, *b as f64),
            (Json::Float(a), Json::Float(b)) => compare_floats(*a, *b),
            (Json::Bool(a), Json::Bool(b)) => a.cmp(b),
            (Json::List(a), Json::List(b)) => {
                let difference = a.iter().zip(*b).map(|(a, b)| a.compare(b)).find(|order| order.is_ne());
                difference.unwrap_or(a.len().cmp(&b.len()))
            }
            (Json::Map(a), Json::Map(b)) => a.compare(*b),
            _ => self.rank().cmp(&other.rank()),
        }
    }

    fn rank(&self) -> u8 {
        match self {
            Json::Int(_) | Json::Float(_) => 0,
            Json::Str(_) => 1,
            Json::Bool(_) => 2,
            Json::List(_) => 3,
            Json::Map(_) => 4,
            Json::Null => 5,
        }
    }
}

impl super::Map<'_> {
    pub fn compare(self, other: super::Map<'_>) -> Ordering {
        for (a, b) in self.0.iter().zip(other.0) {
            let order = if strings_equal(a.0, b.0) { a.1.compare(b.1) } else { compare_strings(a.0, b.0) };
            if order.is_ne() {
                return order;
            }
        }
        self.0.len().cmp(&other.0.len())
    }
}

impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        equal(self, other, true)
    }
}

fn equal(a: Value<'_>, b: Value<'_>, numbers_mix: bool) -> bool {
    let equal_entries = |(a, b): (&MapEntry, &MapEntry)| strings_equal(a.0, b.0) && equal(a.1, b.1, numbers_mix);
    a.shallow_eq(b)
        || match (a, b) {
            (Json::Int(a), Json::Float(b)) | (Json::Float(b), Json::Int(a)) => numbers_mix && *a as f64 == *b,
            (Json::List(a), Json::List(b)) => {
                a.len() == b.len() && a.iter().zip(*b).all(|(a, b)| equal(a, b, numbers_mix))
            }
            (Json::Map(a), Json::Map(b)) => a.0.len() == b.0.len() && a.0.iter().zip(b.0).all(equal_entries),
            _ => false,
        }
}

pub fn same_slice<T>(a: &[T], b: &[T]) -> bool {
    a.len() == b.len() && (a.is_empty() || std::ptr::eq(a.as_ptr(), b.as_ptr()))
}

fn compare_floats(a: f64, b: f64) -> Ordering {
    a.partial_cmp(&b).unwrap_or(Ordering::Equal)
}
