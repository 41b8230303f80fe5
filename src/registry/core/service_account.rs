//! The rules of ServiceAccount.

use crate::registry::action::{Action, ActionError};
use crate::registry::strategy::{Strategy, Write};
use crate::scheme::{RequestContext, Subresource};
use crate::validation::prelude::*;

const RULES: KindRules = KindRules::new(&[]);

const TOKEN: Action = Action { body_kind: "TokenRequest", requires_name: false, handle: request_token };
const MIN_TOKEN_SECONDS: i64 = 10 * 60;
const MAX_TOKEN_SECONDS: i64 = 1 << 32;

pub struct ServiceAccountStrategy;

impl Strategy for ServiceAccountStrategy {
    fn prepare<'a>(&self, write: &Write<'a, '_>, new: Value<'a>) -> Value<'a> {
        let arena = write.context.arena;
        new.map_items_at(arena, "secrets", |secret| Json::EMPTY_MAP.with_fields_of(arena, secret, &["name"]))
    }

    fn undeclared_subresources(&self) -> &'static [Subresource] {
        &[Subresource::Token]
    }

    fn find_action(&self, subresource: Subresource) -> Option<Action> {
        (subresource == Subresource::Token).then_some(TOKEN)
    }

    /// `secrets` is the one built-in list whose key is omitted when it is empty.
    fn can_store_schema_mismatch(&self) -> bool {
        true
    }

    fn validation_rules(&self) -> &'static KindRules {
        &RULES
    }
}

/// A token is returned to the client and not stored, so `account` does not change.
fn request_token<'a>(
    context: &RequestContext<'a, '_>,
    account: Value<'a>,
    request: Value<'a>,
) -> Result<Value<'a>, ActionError<'a>> {
    const PATH: &str = "spec.expirationSeconds";
    let mut errors = ErrorList::new(context.arena);
    let name = request.at("metadata.name").text();
    if !name.is_empty() && name != account.at("metadata.name").text() {
        errors.invalid("metadata.name", "must be the name of the ServiceAccount, or unset");
    }
    if request.at(PATH).as_int().is_some_and(|seconds| !(MIN_TOKEN_SECONDS..=MAX_TOKEN_SECONDS).contains(&seconds)) {
        errors.invalid(PATH, format!("must be from {MIN_TOKEN_SECONDS} to {MAX_TOKEN_SECONDS}"));
    }
    if errors.is_empty() { Ok(account) } else { Err(ActionError::Invalid { code: 422, causes: errors.into_errors() }) }
}
