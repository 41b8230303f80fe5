//! The diagnostic model, its messages, and its public views: [`Finding`], [`Lint`] and [`AuditFinding`].
//!
//! Rules produce a [`Diagnostic`] that holds only data. Text is rendered last, when a view is built.

mod audit;
mod finding;
mod fix;
mod lint;
mod loss;
mod messages;
mod model;
mod rule_code;
mod severity;
pub mod suggest;
mod text;
mod verdict;
pub mod violation;

pub use audit::{AuditCode, AuditFinding};
pub use finding::{Finding, FindingKind, Related};
pub use fix::{Fix, FixKind, TextEdit};
pub use lint::{Lint, LintCode, LintLevel};
pub use loss::{Loss, NestedLoss, explain_schema_losses, format_nested_losses};
pub use messages::MessageContext;
pub use model::{Diagnostic, Location, MAX_PATH_DEPTH, collect_owners};
pub use rule_code::RuleCode;
pub use severity::Severity;
pub use text::{
    Code, format_count, format_list, format_names, format_short_path, join_with_and, push_short_element, truncate_value,
};
pub use verdict::Verdict;
