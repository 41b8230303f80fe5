//! Replaces a prediction with the verdict "unknown" if it depends on something that the input does not show.

use super::types::ObjectDiff;
use crate::analysis::{ApplyContext, Inputs};
use crate::client::WriteKind;
use crate::diagnostic::{Finding, FindingKind, Verdict, format_count};
use crate::fieldpath::{Path, PathElement};
use crate::object_set::{Document, Pairing, UnknownCause, UnknownCode};
use crate::value::Value;

const MANAGED_FIELDS: &str = "metadata.managedFields";

/// Makes `report`, which was predicted for `manifest` and `pairing`, unknown if it has to be.
pub fn mark_unknown(inputs: &Inputs<'_>, pairing: Pairing, manifest: Document<'_>, report: &mut ObjectDiff) {
    match pairing {
        _ if report.verdict == Verdict::Skipped => {}
        Pairing::Absent => {}
        Pairing::Unknown(cause) => {
            // The manifest was simulated as a create. It may be a valid part of an object that exists.
            report.findings.retain(|finding| finding.kind != FindingKind::Invalid);
            (report.preview, report.stored) = (None, None);
            report.managers.clear();
            set_cause(report, cause);
        }
        Pairing::Found(index) => {
            if report.verdict != Verdict::Refused && lacks_managed_fields(inputs, inputs.live.value(index)) {
                report.findings.retain(|finding| finding.owners.is_empty() && finding.kind != FindingKind::Claimed);
                set_cause(report, explain_missing_managed_fields(manifest.node.value));
            }
        }
    }
}

/// Makes `report` unknown if it was predicted on the assumption that some redacted values equal the manifest's.
pub fn mark_redacted(assumed_value_count: usize, report: &mut ObjectDiff) {
    // A command may hold live values, and must never write a placeholder to the cluster.
    report.fixes.retain(|fix| fix.commands.is_empty());
    if assumed_value_count > 0 && !matches!(report.verdict, Verdict::Skipped | Verdict::Conflict | Verdict::Refused) {
        let message = format!(
            "The snapshot has redacted {} that the manifest sets, so a change or a conflict there is not known. \
             Compare with `--cluster`, or take the snapshot with `--show-secrets`.",
            format_count(assumed_value_count, "value")
        );
        set_cause(report, UnknownCause::new(UnknownCode::RedactedValues, message));
    }
}

/// Makes `report` unknown if its only result is that no value changes, or an error, and that rests on values that the
/// tool resolves at deploy time or on a previous revision that is not in the input.
pub fn mark_uncertain(context: &ApplyContext<'_, '_>, report: &mut ObjectDiff) {
    let is_name =
        |path: Path<'_>| matches!(path, [PathElement::Field("metadata"), PathElement::Field("name" | "namespace")]);
    let placeholders = || context.unknown_values.iter().filter(|value| value.is_placeholder);
    let is_artifact = placeholders().any(|value| report.verdict == Verdict::Refused || is_name(value.path));
    let is_uncertain = |finding: &Finding| finding.kind == FindingKind::Uncertain;
    if is_artifact {
        report.findings.retain(is_uncertain);
    } else if report.verdict > Verdict::Ownership || !report.findings.iter().any(is_uncertain) {
        return;
    }
    let (code, message) = if context.unknown_values.is_empty() {
        let message = "What Helm deletes depends on its previous revision. Pass the output of `helm get manifest` as `--previous`.";
        (UnknownCode::NoPreviousRevision, message)
    } else {
        let message = "The result depends on values that Flux decrypts or substitutes at deploy time.";
        (UnknownCode::UnresolvedValues, message)
    };
    set_cause(report, UnknownCause::new(code, message));
}

/// Returns true if an apply depends on managedFields that were left out of `live`. A snapshot is read with them, so
/// there the object really has none, as it has with `managedFields: []`.
fn lacks_managed_fields(inputs: &Inputs<'_>, live: Value<'_>) -> bool {
    inputs.options.write.unwrap_or_default() == WriteKind::Apply
        && inputs.live.snapshot.is_none()
        && live.at(MANAGED_FIELDS).is_null()
}

fn explain_missing_managed_fields(manifest: Value<'_>) -> UnknownCause {
    let message = if manifest.at(MANAGED_FIELDS).is_list() {
        "The manifest has managedFields and the live object has none: are the two swapped?"
    } else {
        "The live object has no managedFields: was `--show-managed-fields` forgotten? Conflicts and deletions depend \
         on them. If the object really has none, add `managedFields: []` to its metadata."
    };
    UnknownCause::new(UnknownCode::NoManagedFields, message)
}

pub fn set_cause(report: &mut ObjectDiff, cause: UnknownCause) {
    report.verdict = Verdict::Unknown;
    report.summary.clone_from(&cause.message);
    report.cause = Some(cause);
    report.code = None;
    report.fixes.clear();
    report.transfers.clear();
}
