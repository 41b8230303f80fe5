//! The inputs of one simulated write, and the changes of values and owners that it causes.

mod changes;
mod context;
mod dry_run;
mod field_sets;
mod ignored_paths;
mod inputs;
mod locator;
mod manager_table;
mod options;
mod prerequisites;
mod source_map;
mod transfers;
pub mod value_edits;
mod verdict;
mod write_analysis;

pub use changes::{Change, Effect, collect_changed_paths, compute_changes, is_bookkeeping};
pub use context::ApplyContext;
pub use dry_run::DryRunResponse;
pub use field_sets::{limit_depth, visit_leaf_paths};
pub use inputs::{DiffFiles, Inputs};
pub use locator::Locator;
pub use manager_table::ManagerTable;
pub use options::{DiffOptions, Shell};
pub use source_map::SourceMap;
pub use transfers::{Transfer, compute_transfers};
pub use verdict::compute_verdict;
pub use write_analysis::WriteAnalysis;
