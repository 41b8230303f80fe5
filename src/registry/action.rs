//! Subresources that take a POST of another kind, and act on their parent outside the field manager.

use crate::scheme::RequestContext;
use crate::validation::FieldError;
use crate::value::Value;

/// Returns the parent after the request. The arguments are the parent and the request body.
type Handler = for<'a> fn(&RequestContext<'a, '_>, Value<'a>, Value<'a>) -> Result<Value<'a>, ActionError<'a>>;

#[derive(Clone, Copy)]
pub struct Action {
    /// The `kind` of the request body.
    pub body_kind: &'static str,
    /// Whether the body must repeat the parent's `metadata.name`.
    pub requires_name: bool,
    pub handle: Handler,
}

pub enum ActionError<'a> {
    /// The body is invalid. `code` is the HTTP status.
    Invalid { code: u16, causes: Vec<FieldError<'a>> },
    /// The state of the parent rules out the request (409).
    Conflict(String),
}

impl ActionError<'_> {
    /// Fails if `preconditions` has a `uid` or `resourceVersion` that differs from that of `parent`.
    pub fn check_preconditions(preconditions: Value<'_>, parent: Value<'_>) -> Result<(), Self> {
        let is_violated = |key: &&str| {
            let (expected, actual) = (preconditions.field(key).text(), parent.field("metadata").field(key).text());
            !expected.is_empty() && !actual.is_empty() && expected != actual
        };
        match ["uid", "resourceVersion"].into_iter().find(is_violated) {
            Some(key) => {
                Err(Self::Conflict(format!("precondition failed: {key} differs from that of the live object")))
            }
            None => Ok(()),
        }
    }
}
