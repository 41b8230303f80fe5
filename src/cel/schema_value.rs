//! Views of an object as CEL values. A field is converted only when a rule reads it, and strings are borrowed.

use super::budget::{ELEMENT_COST, abort, charge, get_byte_cost, get_copy_cost};
use super::collections::{are_equal, get_length, has_kind_and_length, iterate};
use super::library::{CelDuration, CelTimestamp};
use crate::formats::parse_openapi_duration;
use crate::schema::{ListSemantics, Structural, ValueType};
use crate::timestamp::parse_date;
use crate::value::{Json, Value};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE;
use cel::ExecutionError;
use cel::common::traits::{self, Adder, Container, Indexer, Iterable, Sizer, Zeroer};
use cel::common::types::{CelBool, CelBytes, CelDouble, CelInt, CelList, CelMap, CelNull, CelString, Kind, Type};
use cel::common::value::{CowVal, Val};
use std::fmt;
use std::sync::OnceLock;

type BoxedVal<'a> = Box<dyn Val + 'a>;

/// The schema of a field that its parent does not declare. It is a static so that it has one address.
static UNDECLARED: &Structural = Structural::OPEN;

/// Converts `value` to the CEL type that `schema` declares for it.
pub fn to_cel_value<'a>(schema: &'a Structural<'a>, value: Value<'a>) -> Result<BoxedVal<'a>, ExecutionError> {
    charge(ELEMENT_COST + get_byte_cost(value.text().len()))?;
    let converted: Option<BoxedVal<'a>> = match (schema.value_type, value) {
        (_, Json::Null) => Some(Box::new(CelNull)),
        (ValueType::Any | ValueType::Boolean, Json::Bool(flag)) => Some(Box::new(CelBool::from(*flag))),
        (ValueType::Any | ValueType::Integer | ValueType::IntOrString, Json::Int(number)) => {
            Some(Box::new(CelInt::from(*number)))
        }
        (ValueType::Number, Json::Int(number)) => Some(Box::new(CelDouble::from(*number as f64))),
        (ValueType::Any | ValueType::Number, Json::Float(number)) => Some(Box::new(CelDouble::from(*number))),
        (ValueType::Any | ValueType::IntOrString, Json::Str(text)) => Some(Box::new(CelString::from(*text))),
        (ValueType::String, Json::Str(text)) => parse_formatted_string(schema.format, text),
        (ValueType::Any | ValueType::Array, Json::List(items)) => {
            Some(Box::new(ListView { schema, source: Some(items), items: OnceLock::new() }))
        }
        (ValueType::Any | ValueType::Object, Json::Map(_)) => {
            Some(Box::new(MapView { schema, value, keys: OnceLock::new() }))
        }
        _ => None,
    };
    converted.ok_or_else(|| abort("a value that it reads does not have the type or format of its schema"))
}

fn parse_formatted_string<'a>(format: &str, text: &'a str) -> Option<BoxedVal<'a>> {
    Some(match format {
        "byte" => Box::new(CelBytes::from(URL_SAFE.decode(text).ok()?)),
        "date" => Box::new(CelTimestamp::from_utc(parse_date(text)?.into())),
        "date-time" => Box::new(CelTimestamp::parse(text)?),
        "duration" => Box::new(CelDuration(parse_openapi_duration(text)?)),
        _ => Box::new(CelString::from(text)),
    })
}

/// Reverses the escaping of a property name: `a__dash__b` is `a-b`, and `__namespace__` is `namespace`.
fn unescape_property_name(name: &str) -> String {
    let unescape = |(index, part)| match part {
        _ if index % 2 == 0 => part,
        "underscores" => "__",
        "dot" => ".",
        "dash" => "-",
        "slash" => "/",
        reserved_word => reserved_word,
    };
    name.split("__").enumerate().map(unescape).collect()
}

/// Implements the methods of `Val` that both views share.
macro_rules! impl_collection_accessors {
    ($library_type:ty) => {
        fn get_type(&self) -> &Type {
            Self::cel_type()
        }

        fn cel_type() -> &'static Type {
            <$library_type>::cel_type()
        }

        fn as_container(&self) -> Option<&dyn Container> {
            Some(self)
        }

        fn as_sizer(&self) -> Option<&dyn Sizer> {
            Some(self)
        }

        fn as_zeroer(&self) -> Option<&dyn Zeroer> {
            Some(self)
        }

        fn as_indexer<'b, 'v>(&'b self) -> Option<&'b (dyn Indexer + 'v)>
        where
            Self: 'v,
        {
            Some(self)
        }

        fn as_iterable<'b, 'v>(&'b self) -> Option<&'b (dyn Iterable + 'v)>
        where
            Self: 'v,
        {
            Some(self)
        }
    };
}

/// Implements the traits that follow from a view's `find`, `get_elements` and `Sizer`.
macro_rules! impl_collection_traits {
    ($view:ident) => {
        impl fmt::Debug for $view<'_> {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.debug_struct(stringify!($view)).finish_non_exhaustive()
            }
        }

        impl Zeroer for $view<'_> {
            fn is_zero_value(&self) -> bool {
                get_length(self) == 0
            }
        }

        impl Indexer for $view<'_> {
            fn get<'b, 'v>(&'b self, index: &dyn Val) -> Result<CowVal<'b, 'v>, ExecutionError>
            where
                Self: 'v,
            {
                Ok(CowVal::Owned(self.find(index)?))
            }

            fn steal<'v>(self: Box<Self>, index: &dyn Val) -> Result<BoxedVal<'v>, ExecutionError>
            where
                Self: 'v,
            {
                self.find(index)
            }
        }

        impl Iterable for $view<'_> {
            fn iter<'b, 'v>(&'b self) -> Box<dyn traits::Iterator<'b, 'v> + 'b>
            where
                Self: 'v,
            {
                Box::new(ElementIterator(self.get_elements().iter()))
            }
        }
    };
}

struct ElementIterator<'b, 'a>(std::slice::Iter<'b, BoxedVal<'a>>);

impl<'b, 'v, 'a: 'v> traits::Iterator<'b, 'v> for ElementIterator<'b, 'a> {
    fn next(&mut self) -> Option<&'b (dyn Val + 'v)> {
        Some(self.0.next()?.as_ref())
    }
}

/// An object with properties, or a map.
struct MapView<'a> {
    schema: &'a Structural<'a>,
    value: Value<'a>,
    keys: OnceLock<Vec<BoxedVal<'a>>>,
}

impl<'a> MapView<'a> {
    /// A property whose value is null counts as absent.
    fn find_entry(&self, key: &str) -> Option<(&'a Structural<'a>, Value<'a>)> {
        let has_properties = !self.schema.properties.is_empty();
        let find = |key: &str| {
            let value = self.value.get(key).filter(|value| !(has_properties && value.is_null()))?;
            Some((self.schema.get_child(key).unwrap_or(UNDECLARED), value))
        };
        find(key).or_else(|| (has_properties && key.contains("__")).then(|| find(&unescape_property_name(key)))?)
    }

    fn find(&self, key: &dyn Val) -> Result<BoxedVal<'a>, ExecutionError> {
        let key = key.downcast_ref::<CelString>().ok_or_else(|| abort("a map is indexed by a non-string key"))?;
        let (schema, value) = self.find_entry(key.inner()).ok_or_else(|| ExecutionError::no_such_key(key.inner()))?;
        to_cel_value(schema, value)
    }

    fn get_elements(&self) -> &[BoxedVal<'a>] {
        self.keys.get_or_init(|| {
            let convert = |&(key, _): &(&'a str, _)| {
                charge(ELEMENT_COST + get_byte_cost(key.len())).ok()?;
                Some(Box::new(CelString::from(key)) as BoxedVal)
            };
            self.value.entries().iter().map_while(convert).collect()
        })
    }
}

impl_collection_traits!(MapView);

impl Val for MapView<'_> {
    impl_collection_accessors!(CelMap);

    fn equals(&self, other: &dyn Val) -> bool {
        let is_untyped = self.schema.value_type == ValueType::Any;
        let is_in_other = |key| other.as_container().is_some_and(|other| other.contains(key) == Ok(true));
        let has_equal_entry = |key| match (self.find(key), other.as_indexer().map(|other| other.get(key))) {
            (Ok(value), Some(Ok(other))) => (!is_untyped || is_in_other(key)) && are_equal(&*value, &*other),
            (Err(_), Some(Err(_))) => true,
            _ => false,
        };
        has_kind_and_length(other, Kind::Map, self.value.entries().len()) && iterate(self).all(has_equal_entry)
    }

    fn clone_as_boxed<'v>(&self) -> BoxedVal<'v>
    where
        Self: 'v,
    {
        Box::new(Self { keys: OnceLock::new(), ..*self })
    }
}

impl Sizer for MapView<'_> {
    fn size(&self) -> CelInt {
        CelInt::from(self.value.entries().len() as i64)
    }
}

impl Container for MapView<'_> {
    fn contains(&self, key: &dyn Val) -> Result<bool, ExecutionError> {
        let Some(key) = key.downcast_ref::<CelString>() else { return Ok(false) };
        // Preserved unknown fields take part in equality between objects, and are otherwise hidden.
        let hides_undeclared = self.schema.value_type == ValueType::Object && self.schema.preserves_unknown_fields;
        let is_visible = |schema| !hides_undeclared || self.schema.is_resource || !std::ptr::eq(schema, UNDECLARED);
        Ok(self.find_entry(key.inner()).is_some_and(|(schema, _)| is_visible(schema)))
    }
}

/// A list. With the list type `set` or `map`, equality ignores order and `+` is a union.
struct ListView<'a> {
    schema: &'a Structural<'a>,
    /// `None` for the result of `+`, whose `items` are always set.
    source: Option<&'a [Value<'a>]>,
    items: OnceLock<Vec<BoxedVal<'a>>>,
}

impl<'a> ListView<'a> {
    fn convert_item(&self, item: Value<'a>) -> Result<BoxedVal<'a>, ExecutionError> {
        to_cel_value(self.schema.get_item_schema(), item)
    }

    fn find(&self, index: &dyn Val) -> Result<BoxedVal<'a>, ExecutionError> {
        let index = *index.downcast_ref::<CelInt>().ok_or_else(|| abort("a list index is not an int"))?.inner();
        let item = usize::try_from(index).ok().and_then(|index| match self.source {
            Some(source) => source.get(index).map(|&item| self.convert_item(item)),
            None => self.get_elements().get(index).map(|item| Ok(item.clone())),
        });
        item.unwrap_or(Err(ExecutionError::IndexOutOfBounds(index.into())))
    }

    /// Stops at an item that cannot be converted, which has aborted the evaluation.
    fn get_elements(&self) -> &[BoxedVal<'a>] {
        let convert = || self.source.unwrap_or_default().iter().map_while(|&item| self.convert_item(item).ok());
        self.items.get_or_init(|| convert().collect())
    }

    /// Returns true if `item` and `other` are the same member of a set, or have the same keys in a list map.
    fn has_same_identity(&self, item: &dyn Val, other: &dyn Val) -> bool {
        let has_equal_key = |name: &Value<'_>| {
            let name = CelString::from(name.text());
            item.as_indexer().and_then(|item| item.get(&name).ok())
                == other.as_indexer().and_then(|other| other.get(&name).ok())
        };
        match self.schema.list_semantics {
            ListSemantics::Map(key_names) => key_names.iter().all(has_equal_key),
            _ => are_equal(item, other),
        }
    }
}

impl_collection_traits!(ListView);

impl Val for ListView<'_> {
    impl_collection_accessors!(CelList);

    fn as_adder<'b, 'v>(&'b self) -> Option<&'b (dyn Adder + 'v)>
    where
        Self: 'v,
    {
        Some(self)
    }

    fn equals(&self, other: &dyn Val) -> bool {
        let is_ordered = matches!(self.schema.list_semantics, ListSemantics::Atomic);
        let is_matched = |(item, other)| are_equal(item, other) || (!is_ordered && self.contains(other) == Ok(true));
        has_kind_and_length(other, Kind::List, get_length(self)) && iterate(self).zip(iterate(other)).all(is_matched)
    }

    fn clone_as_boxed<'v>(&self) -> BoxedVal<'v>
    where
        Self: 'v,
    {
        let items = if self.source.is_some() { OnceLock::new() } else { self.items.clone() };
        Box::new(Self { items, ..*self })
    }
}

impl Sizer for ListView<'_> {
    fn size(&self) -> CelInt {
        CelInt::from(self.source.map_or_else(|| self.get_elements().len(), <[_]>::len) as i64)
    }
}

impl Container for ListView<'_> {
    fn contains(&self, value: &dyn Val) -> Result<bool, ExecutionError> {
        charge((get_length(self) as u64).saturating_mul(1 + get_copy_cost(value)))?;
        Ok(iterate(self).any(|item| are_equal(item, value)))
    }
}

impl Adder for ListView<'_> {
    fn add<'b, 'v>(&'b self, other: &(dyn Val + 'v)) -> Result<CowVal<'b, 'v>, ExecutionError>
    where
        Self: 'v,
    {
        let mut items: Vec<BoxedVal<'v>> = iterate(self).map(Val::clone_as_boxed).collect();
        if matches!(self.schema.list_semantics, ListSemantics::Atomic) {
            items.extend(iterate(other).map(Val::clone_as_boxed));
            return Ok(CowVal::owned(CelList::from(items)));
        }
        for added in iterate(other) {
            charge((items.len() as u64).saturating_mul(1 + get_copy_cost(added)))?;
            match items.iter_mut().find(|item| self.has_same_identity(item.as_ref(), added)) {
                Some(item) => *item = added.clone_as_boxed(),
                None => items.push(added.clone_as_boxed()),
            }
        }
        Ok(CowVal::owned(ListView { schema: self.schema, source: None, items: OnceLock::from(items) }))
    }
}
