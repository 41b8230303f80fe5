//! The header of a snapshot: what a read of a cluster found out besides the objects.

use super::key::ObjectKey;
use crate::error::{Error, ErrorCode, Result};
use crate::schema::parse_group;
use crate::syntax::parse_json;
use crate::value::{Arena, Value, to_json};
use serde::{Deserialize, Serialize};

const GROUP: &str = "fieldlens";
const API_VERSION: &str = "fieldlens/v1";
const KIND: &str = "Snapshot";

/// The first document of a snapshot, with `apiVersion: fieldlens/v1` and `kind: Snapshot`.
///
/// An object that a snapshot neither holds nor lists in `missing` was not requested, so it is unknown. The
/// document may also have `previous`, a list of the manifests of the deployed revision.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SnapshotHeader {
    /// When the cluster was read, in RFC 3339.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    /// The `gitVersion` of the API server.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub server_version: Option<String>,
    /// The namespace that was used for manifests without one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Whether Secret values were replaced with placeholders.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redacted: Option<bool>,
    /// The objects that were requested and not returned.
    #[serde(default)]
    pub missing: Vec<MissingObject>,
}

/// An object that was requested from a cluster and not returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MissingObject {
    /// As requested.
    pub api_version: String,
    /// As requested.
    pub kind: String,
    /// Absent for a cluster-scoped object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// "" if the request was a list.
    pub name: String,
    /// Why it was not returned.
    pub reason: MissingReason,
    /// The error message of a failed request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
}

/// Why a cluster did not return an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum MissingReason {
    /// The object does not exist.
    NotFound,
    /// The cluster does not serve the kind at this API version. The snapshot holds the object if another version has it.
    NotServed,
    /// The request was unauthorized or forbidden.
    Denied,
    /// The request failed for another reason.
    Failed,
}

/// The merged headers of a live input, in the arena.
#[derive(Default)]
pub struct Snapshot<'a> {
    pub server_version: Option<&'a str>,
    pub namespace: Option<&'a str>,
    pub is_redacted: bool,
    pub missing: Vec<MissingRecord<'a>>,
}

/// A [`MissingObject`] in the arena.
#[derive(Clone, Copy)]
pub struct MissingRecord<'a> {
    pub key: ObjectKey<'a>,
    pub api_version: &'a str,
    pub reason: MissingReason,
    pub message: &'a str,
}

pub fn is_snapshot_header(document: Value<'_>) -> bool {
    document.field("kind").text() == KIND && parse_group(document.field("apiVersion").text()) == GROUP
}

impl SnapshotHeader {
    /// Returns the header as a document, with the list `previous` if there is one.
    pub(crate) fn encode<'a>(&self, arena: &'a Arena, previous: Option<Value<'a>>) -> Value<'a> {
        let json = arena.alloc_str(&serde_json::json!(self).to_string());
        let document = parse_json(arena, json).unwrap_or_default();
        let document = document.with_text(arena, "apiVersion", API_VERSION).with_text(arena, "kind", KIND);
        previous.map_or(document, |previous| document.with(arena, "previous", previous))
    }

    pub(crate) fn decode(document: Value<'_>) -> Result<Self> {
        let create_error = |message| Error::new(ErrorCode::NotAnObject, message);
        let api_version = document.field("apiVersion").text();
        if api_version != API_VERSION {
            let message = format!("the snapshot has format {api_version}, and this fieldlens reads {API_VERSION}");
            return Err(create_error(message));
        }
        serde_json::from_str(&to_json(document)).map_err(|error| create_error(format!("invalid snapshot: {error}")))
    }
}

impl<'a> Snapshot<'a> {
    pub fn add_header(&mut self, arena: &'a Arena, header: SnapshotHeader) {
        let copy = |text: String| &*arena.alloc_str(&text);
        self.server_version = self.server_version.or(header.server_version.map(copy));
        self.namespace = self.namespace.or(header.namespace.map(copy));
        self.is_redacted |= header.redacted == Some(true);
        self.missing.extend(header.missing.into_iter().map(|object| {
            let api_version = copy(object.api_version);
            let key = ObjectKey {
                group: parse_group(api_version),
                kind: copy(object.kind),
                namespace: object.namespace.map_or("", copy),
                name: copy(object.name),
            };
            MissingRecord { key, api_version, reason: object.reason, message: object.message.map_or("", copy) }
        }));
    }
}
