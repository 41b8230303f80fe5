//! Adjusts the verdict of an object to the API server's dry run.

use super::types::ObjectDiff;
use super::unknown::set_cause;
use crate::analysis::DryRunResponse;
use crate::caveat::CaveatCode;
use crate::diagnostic::violation::{DryRunDifference, Violation};
use crate::diagnostic::{Diagnostic, Verdict};
use crate::object_set::{UnknownCause, UnknownCode};

/// Returns the `predicted` verdict, or a worse one if `diagnostics` show that the dry run requires it.
pub fn adjust_verdict(predicted: Verdict, diagnostics: &[Diagnostic<'_>]) -> Verdict {
    let verdicts = diagnostics.iter().filter_map(|diagnostic| match diagnostic.violation {
        Violation::DryRun(DryRunDifference::Rejected { .. }) => Some(Verdict::Refused),
        Violation::DryRun(DryRunDifference::Value { .. }) if predicted < Verdict::Create => Some(Verdict::Change),
        _ => None,
    });
    verdicts.fold(predicted, Verdict::max)
}

/// Removes the caveat about admission from `report` if `response` has settled it, and makes it unknown if that failed.
pub fn apply_response(response: &DryRunResponse, report: &mut ObjectDiff) {
    match response {
        DryRunResponse::Failed(_) if matches!(report.verdict, Verdict::Conflict | Verdict::Refused) => {}
        DryRunResponse::Failed(reason) => {
            let message = format!("The dry run failed, so admission may still reject the write: {reason}.");
            set_cause(report, UnknownCause::new(UnknownCode::DryRunFailed, message));
        }
        _ => report.caveats.retain(|caveat| caveat.code != CaveatCode::Admission),
    }
}
