//! The public reports: who owns each field, what a write would do and why, and how to fix it.

mod audit;
mod blame;
mod diff;
mod explain;
mod extract;
mod field_paths;
mod history;
mod lint;
mod lint_files;
mod matches;
mod migrate;
mod ownership;
mod release;
mod snapshot;
mod why;

pub use crate::analysis::{Shell, Transfer};
pub use crate::diagnostic::{
    AuditCode, AuditFinding, Finding, FindingKind, Fix, FixKind, Lint, LintCode, LintLevel, Loss, Related, Severity,
    TextEdit, Verdict,
};
pub use crate::managed_fields::{KnownManager, ManagerRole, Owner, known_managers};
pub use crate::value_diff::{DiffLine, DiffLineKind, Hunk};
pub use audit::{Audit, AuditTopic, AuditedObject, Auditor, Usage, audit};
pub use blame::{
    AbsentField, Blame, BlameLine, BlameOptions, FieldState, Holding, ManagerShare, ObjectBlame, Part, blame,
};
pub use diff::{AbortedRelease, Diff, ObjectDiff, Preview, Writer, WriterCandidate, diff, diff_files};
pub use explain::{
    ConflictingManager, ExplainOptions, ExplainedError, ExplainedErrorKind, ExplainedField, ExplainedObject,
    Explanation, Remedy, RemedyKind, ReportingTool, explain_error,
};
pub use extract::{ExtractOptions, extract};
pub use field_paths::{FieldPath, decode_fields_v1, encode_fields_v1};
pub use history::{
    Contention, FieldChange, History, HistoryEnd, HistoryEvent, HistoryEventType, HistoryOptions, is_watch_stream,
};
pub use lint::{LintOptions, lint};
pub use lint_files::{FileLint, LintReport, lint_files};
pub use matches::{Difference, DifferenceKind, Matches, matches};
pub use migrate::{MigrateOptions, Migration, ReleaseMigration, migrate, migrate_release};
pub use ownership::{Field, Ownership, ownership};
pub use release::{ReleaseIdentity, identify_release};
pub use snapshot::{ClusterState, create_snapshot};
pub use why::{Advice, FieldQuery, Why, WhyOptions, why};

#[cfg(target_arch = "wasm32")]
pub(crate) use {extract::extract_from_text, ownership::visit_ownership};

pub(crate) use diff::format_verdict_counts;
