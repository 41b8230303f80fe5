//! Selects, groups and orders the parts of a diff that need attention. Every format renders this outline.

use crate::api::{Diff, ObjectDiff, format_verdict_counts};
use crate::apiserver::LAST_APPLIED;
use crate::caveat::CaveatCode;
use crate::diagnostic::{Finding, FindingKind, Severity, Verdict, format_count};
use crate::value_diff::Hunk;
use itertools::Itertools;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::HashMap;

/// The number of requested changes that are listed for one object of a release, and for a single object.
const MAX_CHANGES_IN_RELEASE: usize = 5;
const MAX_CHANGES_IN_SINGLE_OBJECT: usize = 25;

/// What to show of a diff, and in which order.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DiffOutline {
    /// The number of objects with each verdict, as a sentence.
    pub counts: String,
    /// `counts`, followed by the writer and by what is left out.
    pub headline: String,
    /// The objects to show, worst first.
    pub sections: Vec<Section>,
    /// The findings that several objects have in common, worst first. They are in no section.
    pub repeated: Vec<RepeatedFinding>,
    /// The distinct caveats that bear on the result.
    pub notes: Vec<String>,
}

/// What to show of one object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Section {
    /// An index into the diff's `objects`.
    pub object: u32,
    /// Indexes into the object's `findings`. If it is empty, the object's summary says all.
    pub findings: Vec<u32>,
    /// The number of changed or added values that are left out of `findings` for length.
    pub omitted_change_count: u32,
    /// Indexes into the object's `fixes`.
    pub fixes: Vec<u32>,
}

/// One finding that several objects have.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RepeatedFinding {
    /// Each occurrence, as an index into the diff's `objects` and an index into that object's `findings`.
    pub occurrences: Vec<(u32, u32)>,
}

impl RepeatedFinding {
    pub(super) fn get_finding<'d>(&self, report: &'d Diff) -> &'d Finding {
        let (object, finding) = self.occurrences[0];
        &report.objects[object as usize].findings[finding as usize]
    }

    pub(super) fn list_labels<'d>(&self, report: &'d Diff) -> Vec<&'d str> {
        self.occurrences.iter().map(|&(object, _)| report.objects[object as usize].object.label.as_str()).collect()
    }
}

impl Section {
    pub(super) fn get_object<'d>(&self, report: &'d Diff) -> &'d ObjectDiff {
        &report.objects[self.object as usize]
    }

    /// Returns each finding with its value diff. A value diff is returned only for the first finding at a path.
    pub(super) fn list_findings<'d>(&self, report: &'d Diff) -> Vec<(&'d Finding, &'d [Hunk])> {
        let mut first_indexes = HashMap::new();
        let attach_hunks = |&index: &u32| {
            let finding = &self.get_object(report).findings[index as usize];
            let hunks =
                finding.hunks.as_deref().filter(|_| *first_indexes.entry(&finding.path).or_insert(index) == index);
            (finding, hunks.unwrap_or_default())
        };
        self.findings.iter().map(attach_hunks).collect()
    }

    /// Returns true if the object's summary says something that its listed findings do not.
    pub(super) fn needs_summary(&self, report: &Diff) -> bool {
        self.findings.is_empty()
            || matches!(
                self.get_object(report).verdict,
                Verdict::Conflict | Verdict::Unknown | Verdict::Error | Verdict::Ownership | Verdict::Unchanged
            )
    }
}

/// Returns what to show of `report`: with `all` everything, and otherwise what needs attention.
pub fn outline_diff(report: &Diff, all: bool) -> DiffOutline {
    let selector = Selector { all, is_release: is_release(report) };
    let mut findings: Vec<_> = report.objects.iter().map(|object| selector.select_findings(object)).collect();
    let was_listed: Vec<_> = findings.iter().map(|indexes| !indexes.is_empty()).collect();
    let repeated = if all { Vec::new() } else { extract_repeated_findings(report, &mut findings) };
    let mut sections: Vec<_> = (0..)
        .zip(findings)
        .filter_map(|(index, findings)| {
            let is_in_repeated = findings.is_empty() && was_listed[index as usize];
            selector.create_section(index, &report.objects[index as usize], findings, is_in_repeated)
        })
        .collect();
    sections.sort_by_key(|section| Reverse(section.get_object(report).verdict));
    let counts = format_verdict_counts(&report.objects);
    let hidden_findings = selector.describe_hidden_findings(report);
    let headline = std::iter::once(&counts).chain(&report.notes).chain(&hidden_findings).join(" ");
    DiffOutline { counts, headline, sections, repeated, notes: selector.select_notes(report) }
}

/// Returns true if `report` has more than one object.
pub(super) fn is_release(report: &Diff) -> bool {
    report.objects.iter().filter(|object| object.verdict != Verdict::Skipped).count() > 1
}

#[derive(Clone, Copy)]
struct Selector {
    all: bool,
    is_release: bool,
}

impl Selector {
    fn is_listed(self, object: &ObjectDiff, finding: &Finding) -> bool {
        match finding.severity {
            _ if self.all => true,
            Severity::Error => true,
            // The summary of such an object names the retained fields.
            Severity::Warning if finding.kind == FindingKind::Stays && object.verdict == Verdict::Ownership => {
                !self.is_release
            }
            Severity::Warning => true,
            Severity::Info => !self.is_release || finding.kind == FindingKind::Prune,
            Severity::Plain => {
                matches!(finding.kind, FindingKind::Changed | FindingKind::Added)
                    && !finding.path.ends_with(LAST_APPLIED)
            }
        }
    }

    fn select_findings(self, object: &ObjectDiff) -> Vec<u32> {
        object.findings.iter().positions(|finding| self.is_listed(object, finding)).map(|index| index as u32).collect()
    }

    /// `is_in_repeated` is true if all listed findings of `object` were moved to the repeated findings.
    fn create_section(
        self,
        index: u32,
        object: &ObjectDiff,
        mut findings: Vec<u32>,
        is_in_repeated: bool,
    ) -> Option<Section> {
        let needs_no_line = match object.verdict {
            Verdict::Unchanged => true,
            Verdict::Skipped => self.is_release,
            Verdict::Change | Verdict::Delete => is_in_repeated,
            _ => false,
        };
        if findings.is_empty() && needs_no_line && !self.all {
            return None;
        }
        let limit = if self.is_release { MAX_CHANGES_IN_RELEASE } else { MAX_CHANGES_IN_SINGLE_OBJECT };
        let mut change_count = 0;
        findings.retain(|&index| {
            let is_change = !self.all && object.findings[index as usize].severity == Severity::Plain;
            change_count += usize::from(is_change);
            !is_change || change_count <= limit
        });
        let fixes =
            object.fixes.iter().positions(|fix| fix.findings.iter().any(|it| findings.binary_search(it).is_ok()));
        let fixes = fixes.map(|index| index as u32).collect();
        Some(Section {
            object: index,
            findings,
            omitted_change_count: change_count.saturating_sub(limit) as u32,
            fixes,
        })
    }

    fn describe_hidden_findings(self, report: &Diff) -> Option<String> {
        let count_hidden =
            |object: &ObjectDiff| object.findings.iter().filter(|it| !self.is_listed(object, it)).count();
        let count: usize = report.objects.iter().map(count_hidden).sum();
        (count > 0).then(|| format!("`--all` lists {}.", format_count(count, "more finding")))
    }

    fn select_notes(self, report: &Diff) -> Vec<String> {
        let caveats = report.objects.iter().flat_map(|object| {
            // What the API server would add to a write does not matter if no value is written.
            let writes_values = self.all || object.verdict > Verdict::Ownership;
            let is_about_write =
                |code| matches!(code, CaveatCode::Admission | CaveatCode::Allocated | CaveatCode::ServerDependent);
            object.caveats.iter().filter(move |caveat| writes_values || !is_about_write(caveat.code))
        });
        let reason = report.writer.iter().filter(|_| self.all).filter_map(|writer| writer.reason.as_ref());
        let reason = reason.map(|reason| format!("The field manager was not given. {reason}"));
        reason.chain(caveats.map(|caveat| &caveat.message).unique().cloned()).collect()
    }
}

/// Removes from `findings`, which has the listed findings of each object, those that several objects have in common.
/// Errors and whole-object findings stay with their object.
fn extract_repeated_findings(report: &Diff, findings: &mut [Vec<u32>]) -> Vec<RepeatedFinding> {
    let mut groups: HashMap<_, Vec<(u32, u32)>> = HashMap::new();
    for ((object_index, object), indexes) in (0..).zip(&report.objects).zip(&*findings) {
        for &index in indexes {
            let Finding { severity, path, message, hunks, losses, .. } = &object.findings[index as usize];
            if *severity != Severity::Error && !path.is_empty() && losses.is_none() {
                groups.entry((path, message, hunks)).or_default().push((object_index, index));
            }
        }
    }
    let groups = groups.into_values().filter(|occurrences| occurrences.len() > 1);
    let mut repeated: Vec<_> = groups.map(|occurrences| RepeatedFinding { occurrences }).collect();
    repeated.sort_by_key(|it| (it.get_finding(report).kind, it.occurrences[0]));
    let by_object = repeated.iter().flat_map(|it| it.occurrences.iter().copied()).sorted().into_group_map();
    for (object, extracted) in by_object {
        findings[object as usize].retain(|index| extracted.binary_search(index).is_err());
    }
    repeated
}
