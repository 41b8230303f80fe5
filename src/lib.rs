//! Kubernetes server-side apply without the cluster: who owns each field, and what a write will do.
//!
//! A document is anything that implements [`serde::Serialize`], such as an object of kube-rs. A string is read as YAML
//! or JSON, and `None` or `()` is an object that does not exist. No function reads a file, the network or the clock.
//!
//! - [`apply`], [`kubectl_apply`], [`update`] and [`patch()`] give the API server's answer, and [`matches()`] says
//!   whether an apply can be skipped.
//! - [`ownership`], [`blame`], [`why`] and [`extract`] read a live object's `managedFields`.
//! - [`diff`] explains a write for people, with fixes, and [`migrate`] plans a change of manager.
//! - [`lint`] checks manifests alone, and [`audit`] a whole cluster. [`explain_error`] and [`History`] start from an
//!   error in a log and from a watch stream.
//! - [`Schemas`] holds the built-in kinds, and any CRDs or OpenAPI documents that you load.
//!
//! A write that the server would refuse is an [`Outcome`]. An [`Error`] means that the input cannot be used, and a
//! [`Caveat`] says what an answer could not know offline.
//!
//! ```
//! use fieldlens::{Outcome, Schemas, WriteOptions, apply};
//!
//! let schemas = Schemas::default();
//! let manifest = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: fast}}";
//! let Outcome::Stored { object: live, .. } = apply(&schemas, (), manifest, &WriteOptions::new("helm"))? else {
//!     panic!()
//! };
//!
//! let mut edited: serde_json::Value = fieldlens::extract(&schemas, &live, &fieldlens::ExtractOptions::new("helm"))?
//!     .deserialize()?;
//! edited["data"]["mode"] = "safe".into();
//! let Outcome::Refused { message, .. } = apply(&schemas, &live, &edited, &WriteOptions::new("ci"))? else { panic!() };
//! assert_eq!(message, r#"Apply failed with 1 conflict: conflict with "helm": .data.mode"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod analysis;
mod api;
mod apiserver;
mod caveat;
mod cel;
mod client;
mod cluster;
mod diagnostic;
mod document;
mod error;
mod fieldpath;
mod fix;
mod formats;
mod input;
mod managed_fields;
mod merge;
#[cfg(any(test, target_arch = "wasm32"))]
#[cfg_attr(test, allow(dead_code))]
mod node_client;
mod object_set;
mod output;
mod patch;
mod plan;
mod predict;
mod quantity;
mod redaction;
mod registry;
pub mod render;
mod rules;
mod schema;
mod scheme;
mod source;
mod syntax;
mod timestamp;
mod typed;
#[cfg(test)]
mod typescript;
mod validation;
mod value;
mod value_diff;
#[cfg(target_arch = "wasm32")]
mod wasm;

pub use analysis::{DiffFiles, DiffOptions, DryRunResponse};
pub use api::*;
pub use caveat::{Caveat, CaveatCode};
pub use client::{ApplyMode, Preset, WriteKind};
pub use cluster::{ClusterConfig, KubernetesVersion};
pub use document::Object;
pub use error::{Error, ErrorCode, Input, Result};
pub use fieldpath::Segment;
pub use merge::{Manager, Operation};
pub use object_set::{
    DocumentType, ListedObject, MissingObject, MissingReason, ObjectRef, SnapshotHeader, SourceFile, UnknownCause,
    UnknownCode, classify, find_crds, is_built_in_kind, list_objects, pair_objects, select_objects, split_documents,
    to_yaml,
};
pub use output::{
    DiffOutline, OutputFile, OutputFormat, OutputOptions, RepeatedFinding, Section, format_diff, format_lint,
    get_exit_code, outline_diff,
};
pub use patch::PatchType;
pub use predict::{Conflict, Outcome, WriteOptions, apply, kubectl_apply, patch, update};
pub use redaction::{Concealed, find_secrets, hide_secrets};
pub use schema::Schemas;
pub use source::{Position, Range};
pub use syntax::decode as decode_text;
#[cfg(fuzzing)]
pub use syntax::invariants::check_reading;
pub use syntax::{Piece, Splitter};
pub use validation::{ErrorType, StatusCause};

/// A controller shares one set of schemas between its tasks.
const _: () = {
    const fn assert_shareable<T: Send + Sync>() {}
    assert_shareable::<Schemas>();
};
