//! The one-line summary of all objects.

use super::types::ObjectDiff;
use crate::diagnostic::{Verdict, format_count};
use itertools::Itertools;

pub fn summarize_objects(objects: &[ObjectDiff]) -> String {
    match objects {
        [only] => only.summary.clone(),
        _ => format_verdict_counts(objects),
    }
}

/// Returns a sentence with the number of `objects` that have each verdict, worst first.
pub fn format_verdict_counts(objects: &[ObjectDiff]) -> String {
    if objects.is_empty() {
        return "The manifests contain no object.".to_owned();
    }
    let counts = objects.iter().map(|object| object.verdict).sorted().rev().dedup_with_count();
    let counts = counts.map(|(count, verdict)| format!("{count} {}", describe_verdict(verdict))).join(", ");
    format!("{}: {counts}.", format_count(objects.len(), "object"))
}

fn describe_verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Error => "unusable",
        Verdict::Unknown => "unknown",
        Verdict::Refused => "refused",
        Verdict::Conflict => "in conflict",
        Verdict::Prune => "pruned",
        Verdict::Recreate => "recreated",
        Verdict::Delete => "losing values",
        Verdict::Change => "changed",
        Verdict::Create => "created",
        Verdict::Ownership => "changing owners",
        Verdict::Unchanged => "unchanged",
        Verdict::Skipped => "skipped",
    }
}
