//! A write, as plain data.

use super::status_error::{StatusError, reject_request};
use crate::fieldpath::is_printable;
use crate::patch::PatchType;
use crate::value::{Arena, Value};

const MAX_MANAGER_BYTES: usize = 128;

#[derive(Clone, Copy, PartialEq)]
pub enum Verb {
    Apply {
        force: bool,
    },
    /// A create or a PUT.
    Update,
    Patch(PatchType),
}

/// An option that is not given is the empty string.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub verb: Verb,
    pub body: Value<'a>,
    pub manager: &'a str,
    pub user_agent: &'a str,
    pub subresource: &'a str,
    /// For an object that is created from a body that names none.
    pub namespace: &'a str,
}

impl<'a> Request<'a> {
    /// A request to the main resource.
    pub fn new(verb: Verb, manager: &'a str, body: Value<'a>) -> Self {
        Self { verb, body, manager, user_agent: "", subresource: "", namespace: "" }
    }

    /// The name that the write is recorded under.
    pub(super) fn resolve_manager_name(&self, arena: &'a Arena) -> Result<&'a str, StatusError<'a>> {
        if !self.manager.is_empty() {
            return check_manager_name(self.manager).map(|()| self.manager);
        }
        if matches!(self.verb, Verb::Apply { .. }) {
            return Err(reject_request(422, "fieldManager is required for an apply"));
        }
        let program = self.user_agent.split('/').next().unwrap_or_default();
        let mut name = String::new();
        for character in program.chars().filter(|&character| is_printable(character)) {
            if name.len() + character.len_utf8() > MAX_MANAGER_BYTES {
                break;
            }
            name.push(character);
        }
        Ok(if name.is_empty() { "unknown" } else { arena.alloc_str(&name) })
    }
}

pub fn check_manager_name<'a>(name: &str) -> Result<(), StatusError<'a>> {
    if name.len() > MAX_MANAGER_BYTES {
        Err(reject_request(422, "the name of a field manager may have at most 128 bytes"))
    } else if !name.chars().all(is_printable) {
        Err(reject_request(422, "the name of a field manager may have only printable characters"))
    } else {
        Ok(())
    }
}
