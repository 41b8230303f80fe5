//! What decoding into the API server's Go types and encoding again does to a value, defaults included.
//!
//! This module names no kind. The registry supplies [`TypeRule`]s, and a [`Scheme`] binds them to the built-in types
//! for one cluster configuration.

mod context;
mod difference;
mod empty_collections;
mod gated_feature;
mod round_trip;
mod scalars;
mod subresource;
mod unknown_fields;
mod unsupported_fields;

pub use context::{RequestContext, Scheme, TypeRule};
pub use difference::find_difference;
pub use empty_collections::contains_empty_collection;
pub use gated_feature::CustomUsage;
pub use round_trip::{
    Source, apply_defaults, decode, decode_object_meta, encode_for_storage, normalize, round_trip_known_fields,
    try_normalize,
};
pub use scalars::BASE64;
pub use subresource::Subresource;
pub use unsupported_fields::{UnsupportedField, UnsupportedReason, find_unsupported_fields};
