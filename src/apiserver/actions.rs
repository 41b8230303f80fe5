//! Requests to the subresources that act on their parent, such as a Pod's `binding`.

use super::live_object::LiveObject;
use super::status_error::{StatusError, reject_invalid_object, reject_request};
use crate::registry::{Action, ActionError};
use crate::scheme::RequestContext;
use crate::value::Value;

/// Returns `live` after a POST of `body`. No managedFields entry changes.
pub fn handle_action<'a>(
    context: &RequestContext<'a, '_>,
    action: Action,
    live: &LiveObject<'a>,
    body: Value<'a>,
) -> Result<LiveObject<'a>, StatusError<'a>> {
    let (kind, expected_kind) = (body.field("kind").text(), action.body_kind);
    if !kind.is_empty() && kind != expected_kind {
        return Err(reject_request(400, format!("the body has kind {kind}, but this endpoint takes {expected_kind}")));
    }
    let [name, live_name] = [body, live.values].map(|object| object.at("metadata.name").text());
    if action.requires_name && name != live_name {
        return Err(reject_request(
            400,
            format!("the body has metadata.name \"{name}\", but the live object has \"{live_name}\""),
        ));
    }
    let mut stored = *live;
    stored.values = (action.handle)(context, live.values, body).map_err(|error| match error {
        ActionError::Invalid { code, causes } => {
            reject_invalid_object(code, &format!("{expected_kind} \"{live_name}\" is invalid"), body, causes)
        }
        ActionError::Conflict(message) => reject_request(409, message),
    })?;
    Ok(stored)
}
