//! Deploy tools: the requests that each makes for a manifest, and how the writer of a release is inferred.
//!
//! Each tool implements [`DeployTool`] in a file of its own. A [`Release`] holds what is common to one deploy, and a
//! [`Client`] is the tool configured for one object.

mod argocd;
mod client_side;
mod dispatch;
mod flux;
mod helm;
mod ignored_fields;
mod infer;
pub mod kubectl;
mod metadata;
mod model;
mod options;
mod plain;
mod previous_revision;
mod pulumi;
mod release;
mod requests;
mod takeover;
mod tool;

pub use argocd::find_created_namespace;
pub use client_side::read_last_applied;
pub use dispatch::find_preset;
pub use infer::{Candidate, list_candidates};
pub use model::{
    ApplyResult, CLIENT_SIDE_APPLY, Client, DeployStep, ManagerSource, MemberQuery, Precheck, PrunePolicy, Recreation,
    Release, ReleaseObject, ToolRejection, UnknownValue, WriterId,
};
pub use options::{ApplyMode, ClientOptions, Preset, WriteKind};
pub use release::{ReleaseInput, list_writers};
pub use requests::{SendFn, send_request};
