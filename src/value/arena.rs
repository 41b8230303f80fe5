//! The memory of one call.

use bumpalo::Bump;
use elsa::FrozenVec;
use std::any::Any;

pub type ArenaVec<'a, T> = bumpalo::collections::Vec<'a, T>;
pub type ArenaString<'a> = bumpalo::collections::String<'a>;

/// A bump allocator. It never runs `Drop`, so anything but `Copy` data goes through [`Arena::alloc_owned`].
#[derive(Default)]
pub struct Arena {
    bump: Bump,
    owned: FrozenVec<Box<dyn Any + Send>>,
}

impl Arena {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn with_capacity(bytes: usize) -> Self {
        Self { bump: Bump::with_capacity(bytes), owned: FrozenVec::new() }
    }

    /// For a table that is built once and lasts as long as the program.
    pub fn leaked() -> &'static Self {
        Box::leak(Box::default())
    }

    /// Moves `value` into the arena, which drops it when it is itself dropped or reset.
    pub fn alloc_owned<T: Any + Send>(&self, value: T) -> &T {
        self.owned.push_get(Box::new(value)).downcast_ref().expect("the box holds the value that was pushed")
    }

    pub fn reset(&mut self) {
        self.owned.as_mut().clear();
        self.bump.reset();
    }
}

impl std::ops::Deref for Arena {
    type Target = Bump;

    fn deref(&self) -> &Bump {
        &self.bump
    }
}
