//! Rebuilds a value from the parts of an older one, so that later walks skip those with [`Json::shallow_eq`].

use super::{Arena, Json, Map, Value};
use crate::value::strings_equal;

impl<'a> Json<'a> {
    /// An equal value, made of the parts of `old` wherever those are equal. Only what differs is allocated.
    pub fn reuse_equal_subtrees(&'a self, arena: &'a Arena, old: Value<'a>) -> Value<'a> {
        self.reuse_if_different(arena, old).unwrap_or(old)
    }

    fn reuse_if_different(&'a self, arena: &'a Arena, old: Value<'a>) -> Option<Value<'a>> {
        match (self, old) {
            (Self::Str(new), Self::Str(old)) => (!strings_equal(new, old)).then_some(self),
            (Self::Map(Map(new)), Self::Map(Map(before))) => {
                let (mut equal, mut differing) = (0, None);
                while equal < new.len() && equal < before.len() && strings_equal(new[equal].0, before[equal].0) {
                    differing = new[equal].1.reuse_if_different(arena, before[equal].1);
                    if differing.is_some() {
                        break;
                    }
                    equal += 1;
                }
                let entry = |index: usize| match new[index] {
                    _ if index < equal => before[index],
                    (key, value) => {
                        (key, differing.take().unwrap_or_else(|| value.reuse_equal_subtrees(arena, old.field(key))))
                    }
                };
                (equal < new.len().max(before.len()))
                    .then(|| Self::from_entries(arena, arena.alloc_slice_fill_with(new.len(), entry)))
            }
            (Self::List(new), Self::List(before)) => {
                let mut pairs = new.iter().zip(*before).enumerate();
                let first = pairs.find_map(|(index, (new, old))| Some((index, new.reuse_if_different(arena, old)?)));
                let item = |index: usize| match (first, before.get(index)) {
                    (Some((changed_index, differing)), _) if index == changed_index => differing,
                    (Some((changed_index, _)), Some(&old)) if index > changed_index => {
                        new[index].reuse_equal_subtrees(arena, old)
                    }
                    (_, old) => *old.unwrap_or(&new[index]),
                };
                (first.is_some() || new.len() != before.len())
                    .then(|| Self::from_items(arena, arena.alloc_slice_fill_with(new.len(), item)))
            }
            _ => (self != old).then_some(self),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::syntax::parse_json;
    use crate::value::Arena;

    #[test]
    fn keeps_the_new_value_and_reuses_the_equal_parts() {
        let arena = &Arena::new();
        let texts = [
            r#"{"a":[[1],[2],[3]],"c":[4]}"#,
            r#"{"a":[[1],[9],[3],[5]],"b":0,"c":[4]}"#,
            r#"{"a":[[1]]}"#,
            "{}",
            "[]",
        ];
        for (new, old) in texts.iter().flat_map(|new| texts.map(|old| (new, old))) {
            let [new, old] = [new, old].map(|text| parse_json(arena, text).unwrap());
            assert_eq!(new.reuse_equal_subtrees(arena, old), new);
            assert_eq!(new.reuse_equal_subtrees(arena, old).shallow_eq(old), new == old);
        }
        let [old, new] = [texts[0], texts[1]].map(|text| parse_json(arena, text).unwrap());
        let shared = new.reuse_equal_subtrees(arena, old);
        assert!(
            shared.field("c").shallow_eq(old.field("c"))
                && shared.field("a").items()[2].shallow_eq(old.field("a").items()[2])
        );
    }
}
