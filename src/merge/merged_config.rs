//! The half of an apply that does not depend on who owns what.

use super::versions::VersionedObject;
use crate::fieldpath::FieldSet;
use crate::typed;
use crate::value::{Arena, Value};

/// An applied configuration merged into a live object. Simulating a fix that only changes owners reuses it.
pub struct MergedConfig<'a> {
    pub live: VersionedObject<'a>,
    applied: Value<'a>,
    /// What the applied value sets.
    pub(super) fields: FieldSet<'a>,
    pub(super) merged: Value<'a>,
}

impl<'a> MergedConfig<'a> {
    pub fn new(arena: &'a Arena, live: VersionedObject<'a>, applied: Value<'a>) -> &'a Self {
        let root = live.kind.root;
        let (fields, merged) =
            (typed::to_field_set(arena, root, applied), typed::merge(arena, root, live.value, applied));
        arena.alloc(Self { live, applied, fields, merged })
    }

    pub fn is_of(&self, live: VersionedObject<'a>, applied: Value<'a>) -> bool {
        std::ptr::eq(self.live.kind, live.kind)
            && self.applied.strict_eq(applied)
            && self.live.value.strict_eq(live.value)
    }
}
