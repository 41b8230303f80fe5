//! JSON literals that are built at compile time.

use super::{Json, MapEntry};

/// A `Value<'static>` in JSON syntax, such as `literal!({ "port": 443, "names": ["a"] })`.
macro_rules! literal {
    ({ $($key:literal: $value:tt),* $(,)? }) => {{
        const ENTRIES: &[$crate::value::MapEntry<'static>] =
            &$crate::value::sort_literal_entries([$(($key, $crate::value::literal!($value))),*]);
        const { &$crate::value::Json::Map($crate::value::Map::from_sorted(ENTRIES)) }
    }};
    ([ $($item:tt),* $(,)? ]) => {
        const { &$crate::value::Json::List(&[$($crate::value::literal!($item)),*]) }
    };
    ($scalar:expr) => {
        const { &$crate::value::ScalarLiteral($scalar).into_json() }
    };
}
pub(crate) use literal;

/// Selects a conversion by the type of a literal, which a trait cannot do in a constant.
pub struct ScalarLiteral<T>(pub T);

impl ScalarLiteral<&'static str> {
    pub const fn into_json(self) -> Json<'static> {
        Json::Str(self.0)
    }
}

impl ScalarLiteral<i32> {
    pub const fn into_json(self) -> Json<'static> {
        Json::Int(self.0 as i64)
    }
}

impl ScalarLiteral<bool> {
    pub const fn into_json(self) -> Json<'static> {
        Json::Bool(self.0)
    }
}

pub const fn sort_literal_entries<const N: usize>(mut entries: [MapEntry<'static>; N]) -> [MapEntry<'static>; N] {
    let mut index = 1;
    while index < N {
        if index > 0 && is_less(entries[index].0.as_bytes(), entries[index - 1].0.as_bytes()) {
            entries.swap(index - 1, index);
            index -= 1;
        } else {
            index += 1;
        }
    }
    entries
}

const fn is_less(left: &[u8], right: &[u8]) -> bool {
    match (left, right) {
        ([a, left @ ..], [b, right @ ..]) => *a < *b || *a == *b && is_less(left, right),
        _ => !right.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use crate::value::to_json;

    #[test]
    fn sorts_keys_at_every_depth() {
        let value = literal!({ "b": [1, "x", { "z": true, "y": {} }], "ab": 0, "a": false });
        assert_eq!(to_json(value), r#"{"a":false,"ab":0,"b":[1,"x",{"y":{},"z":true}]}"#);
    }
}
