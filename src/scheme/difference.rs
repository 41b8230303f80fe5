//! Semantic comparison of objects, as the server performs it: the quantities `1Gi` and `1073741824` are equal.

use crate::fieldpath::PathElement;
use crate::quantity::Quantity;
use crate::schema::builtin::{BuiltinId, GoType};
use crate::value::{Json, Value, strings_equal};

/// Returns the path of the first difference at or below the path `dotted`, which is empty for the root.
///
/// Differences below `exempt` are ignored. These paths are relative to `dotted`, and omit list indexes.
pub fn find_difference<'a>(
    root: BuiltinId,
    [old, new]: [Value<'a>; 2],
    dotted: &'a str,
    exempt: &[&str],
) -> Option<Vec<PathElement<'a>>> {
    let path = dotted.split_terminator('.').map(PathElement::Field).collect::<Vec<_>>();
    let mut search = DifferenceSearch { root, exempt, start: path.len(), path };
    let [old, new] = [old, new].map(|object| if dotted.is_empty() { object } else { object.at(dotted) });
    search.differs(old, new).then_some(search.path)
}

struct DifferenceSearch<'a, 'e> {
    root: BuiltinId,
    exempt: &'e [&'e str],
    /// The length of `path` at the start of the search.
    start: usize,
    path: Vec<PathElement<'a>>,
}

impl<'a> DifferenceSearch<'a, '_> {
    /// Leaves `path` at the difference.
    fn differs(&mut self, old: Value<'a>, new: Value<'a>) -> bool {
        match (old, new) {
            _ if old.shallow_eq(new) => false,
            (Json::List(old), Json::List(new)) if old.len() == new.len() => (0..)
                .zip(old.iter().zip(*new))
                .any(|(index, (&old, &new))| self.child_differs(PathElement::Index(index), old, new)),
            (Json::Map(_), Json::Map(_)) => self.entries_differ(old, new),
            // A struct whose fields are all unset still differs from no struct.
            (Json::Null, Json::Map(map)) | (Json::Map(map), Json::Null)
                if map.entries().iter().any(|entry| !entry.1.is_null()) =>
            {
                self.entries_differ(old, new)
            }
            (Json::Null, Json::List([])) | (Json::List([]), Json::Null) => false,
            _ => old != new && !self.is_exempt() && !self.are_equal_quantities(old, new),
        }
    }

    fn entries_differ(&mut self, old: Value<'a>, new: Value<'a>) -> bool {
        let find_value = |index: usize, key: &str, other: Value<'a>| match other.entries().get(index) {
            Some(entry) if strings_equal(entry.0, key) => Some(entry.1),
            _ => other.get(key),
        };
        let mut shared_count = 0;
        new.entries().iter().enumerate().any(|(index, &(key, value))| {
            let before = find_value(index, key, old);
            shared_count += usize::from(before.is_some());
            self.child_differs(PathElement::Field(key), before.unwrap_or_default(), value)
        }) || shared_count < old.entries().len()
            && old.entries().iter().any(|&(key, value)| {
                new.get(key).is_none() && self.child_differs(PathElement::Field(key), value, &Json::Null)
            })
    }

    fn child_differs(&mut self, element: PathElement<'a>, old: Value<'a>, new: Value<'a>) -> bool {
        self.path.push(element);
        self.differs(old, new) || {
            self.path.pop();
            false
        }
    }

    fn is_exempt(&self) -> bool {
        self.exempt.iter().any(|dotted| {
            let mut fields = self.path[self.start..].iter().filter(|element| matches!(element, PathElement::Field(_)));
            dotted.split('.').all(|name| fields.next() == Some(&PathElement::Field(name)))
        })
    }

    fn are_equal_quantities(&self, old: Value<'a>, new: Value<'a>) -> bool {
        let id = self.path.iter().try_fold(self.root, |id, element| match (id.get().form, element) {
            (GoType::List(item) | GoType::Map(item), _) => Some(item),
            (_, PathElement::Field(name)) => id.get().field(name).map(|field| field.id),
            _ => None,
        });
        let parse_nanos = |value: Value| Quantity::parse(value.text()).map(Quantity::nanos);
        id.is_some_and(|id| matches!(id.get().form, GoType::Quantity | GoType::MilliQuantity))
            && parse_nanos(old) == parse_nanos(new)
    }
}
