//! Compares two values without a schema, as is needed inside an atomic value.

mod differences;
mod hunks;
mod pairing;
mod union;

pub use differences::{Difference, list_differences, visit_differences};
pub use hunks::{DiffLine, DiffLineKind, Hunk, compute_hunks, diff_lines, extract_differing_text};
pub use union::compute_union;
