//! Derives the verdict of a write.

use super::changes::Change;
use crate::apiserver::{LiveObject, StatusError, WriteResult};
use crate::diagnostic::Verdict;

/// `forced` is the result of the write with its conflicts overridden, and `changes` are those of that result.
pub fn compute_verdict(
    live: Option<&LiveObject<'_>>,
    has_conflicts: bool,
    forced: &Result<WriteResult<'_>, StatusError<'_>>,
    changes: &[Change<'_>],
) -> Verdict {
    match (forced, live) {
        _ if has_conflicts => Verdict::Conflict,
        (Err(_), _) => Verdict::Refused,
        (_, None) => Verdict::Create,
        _ if changes.iter().any(Change::is_loss) => Verdict::Delete,
        _ if !changes.is_empty() => Verdict::Change,
        (Ok(written), Some(live)) if !written.live.has_same_owners(live) => Verdict::Ownership,
        _ => Verdict::Unchanged,
    }
}
