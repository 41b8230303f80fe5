//! A set of named files as Kubernetes objects: identity, pairing, CRD discovery and document classification.

mod classify;
mod crds;
mod index;
mod key;
mod listing;
mod pairing;
mod parsed_source;
mod select;
mod set;
mod snapshot;
mod source_file;

pub use classify::{DocumentType, classify, is_kustomize_config, is_other_yaml_error, is_partial, is_patch_directive};
pub use crds::{add_crds_of_files, add_required_crds, find_crds, is_built_in_kind};
pub use index::{ObjectIndex, pair_objects};
pub use key::{ObjectKey, ObjectRef, disambiguate_labels};
pub use listing::{ListedObject, list_objects, split_documents, to_yaml};
pub use pairing::{LiveIndex, Pairing, UnknownCause, UnknownCode};
pub use parsed_source::{ParsedSource, managed_fields};
pub use select::select_objects;
pub use set::ObjectSet;
pub use snapshot::{MissingObject, MissingReason, SnapshotHeader};
pub use source_file::{Document, SourceFile, sum_file_sizes};
