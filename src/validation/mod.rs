//! What makes an object invalid (422): Kubernetes' field errors, and the rules that produce them.
//!
//! `rule` defines the language of the rule tables, and `walk` applies them. This module has the tables of the types
//! that several kinds share. Each kind's own table is in its file in `registry`. See docs/validation.md.

mod common;
#[rustfmt::skip]
pub mod declared;
mod duplicates;
mod error_list;
mod expressions;
mod field_error;
pub mod formats;
mod kind_rules;
pub mod metadata;
mod path;
pub mod persistent_volume_spec;
pub mod pod;
pub mod prelude;
pub mod resources;
mod rule;
pub mod selectors;
pub mod volume_sources;
mod walk;
pub mod workload;

pub use error_list::ErrorList;
pub use field_error::{ErrorType, FieldError, Origin, StatusCause};
pub use kind_rules::{Immutable, KindRules};
pub use path::Step;
pub use rule::Rules;
pub use walk::{InOlderReleases, apply_rules};
