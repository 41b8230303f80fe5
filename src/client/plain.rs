//! A client that sends each manifest in one request, as a client library or Terraform does.

use super::client_side::apply_with_annotation;
use super::model::{ApplyResult, Client};
use super::options::{ApplyMode, WriteKind};
use super::requests::{apply, send_request, write};
use super::tool::{DeployTool, Target, set_mode};
use crate::apiserver::{KUBECTL, Verb};
use crate::patch::PatchType;
use crate::value::Value;

pub struct PlainClient;

impl DeployTool for PlainClient {
    fn default_manager(&self) -> &'static str {
        KUBECTL
    }

    fn configure_client(&self, client: &mut Client<'_>) {
        set_mode(self, client, client.release.options.mode().unwrap_or(ApplyMode::ServerSide));
    }

    fn send<'a>(&self, client: &Client<'a>, target: Target<'_, 'a>, body: Value<'a>) -> ApplyResult<'a> {
        let verb = match client.write {
            WriteKind::Apply if client.is_client_side() => return apply_with_annotation(client, target, body).into(),
            WriteKind::Apply => return apply(client, target, body, send_request),
            WriteKind::Update => Verb::Update,
            WriteKind::Merge => Verb::Patch(PatchType::Merge),
            WriteKind::Json => Verb::Patch(PatchType::Json),
            WriteKind::Strategic => Verb::Patch(PatchType::Strategic),
        };
        write(client, target, verb, body).into()
    }
}
