//! Redaction of Secrets. Only the parts of a Secret that are known to be harmless are shown; the rest is hidden.
//!
//! - `detection` decides which values may be Secrets, and `policy` which of their scalars are sensitive.
//! - [`ValueFormatter`] prints values for reports.
//! - [`find_sensitive_spans`] and [`find_secrets`] locate the source text that a front end must mask.
//! - [`hide_secrets`] rewrites source text with placeholders that preserve the prediction.

mod detection;
mod format_value;
mod line_scan;
mod placeholders;
mod policy;
mod spans;
mod text;

pub use detection::is_secret;
pub use format_value::{HIDDEN, ValueFormatter};
pub use spans::find_sensitive_spans;
pub use text::{Concealed, find_secrets, hide_secrets};
