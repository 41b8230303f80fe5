//! The one-line summary of the write of one object.

use crate::analysis::{WriteAnalysis, is_bookkeeping};
use crate::apiserver::MANAGED_FIELDS;
use crate::client::WriteKind;
use crate::diagnostic::{
    Code, Diagnostic, Finding, RuleCode, Severity, Verdict, collect_owners, format_count, format_short_path,
    join_with_and, truncate_value,
};
use crate::fieldpath::print_path;

/// A longer path is abbreviated to its end.
const MAX_PATH_LENGTH: usize = 40;
const CONFLICT_CODES: [RuleCode; 2] = [RuleCode::Conflict, RuleCode::EquivalentValueConflict];

pub struct ObjectSummary<'s, 'a, 'c> {
    pub analysis: &'s WriteAnalysis<'a, 'c>,
    pub diagnostics: &'s [Diagnostic<'a>],
}

impl<'a> ObjectSummary<'_, 'a, '_> {
    pub fn format(&self, verdict: Verdict) -> String {
        if let Some(first) = self.select(&[RuleCode::Recreated, RuleCode::ToolRejection]).first() {
            return Finding::new(self.analysis.message_context(), first, false).message;
        }
        let subject = match self.analysis.context.tool.write {
            WriteKind::Apply => "This apply",
            WriteKind::Update => "This update",
            _ => "This patch",
        };
        format!("{subject} {}{}", self.format_outcome(verdict), self.format_warning(verdict))
    }

    fn format_outcome(&self, verdict: Verdict) -> String {
        match verdict {
            Verdict::Conflict => return self.format_conflicts(),
            Verdict::Refused => return self.format_rejection(),
            _ => {}
        }
        let effects = self.format_effects();
        match verdict {
            Verdict::Create if self.analysis.context.inputs.live.is_empty() => "creates the object.".to_owned(),
            Verdict::Create => "creates the object: no live one has its kind, namespace and name.".to_owned(),
            Verdict::Delete if effects.is_empty() => format!("succeeds, and {}.", self.format_losses()),
            Verdict::Delete => format!("succeeds, and {}. It also {effects}.", self.format_losses()),
            Verdict::Change if effects.is_empty() => "changes only a bookkeeping annotation.".to_owned(),
            Verdict::Change => format!("{effects}."),
            Verdict::Ownership if effects.is_empty() => "changes only field ownership.".to_owned(),
            Verdict::Ownership => format!("changes no value, and {effects}."),
            _ => "changes nothing.".to_owned(),
        }
    }

    /// Returns a further sentence with a leading space, or "".
    fn format_warning(&self, verdict: Verdict) -> String {
        let context = self.analysis.context;
        if context.live.is_some_and(|live| live.entries.is_empty()) {
            return if context.manifest.value.at(MANAGED_FIELDS).is_list() {
                " The manifest has managedFields and the live object has none: are the two swapped?".to_owned()
            } else {
                " The live object has no managedFields: was `--show-managed-fields` forgotten?".to_owned()
            };
        }
        let mut retained = self.select(&[RuleCode::Retained]);
        retained.retain(|diagnostic| diagnostic.severity == Severity::Warning);
        if retained.is_empty() || matches!(verdict, Verdict::Conflict | Verdict::Refused) {
            return String::new();
        }
        format!(" It does not delete {}, which the manifest omits.", format_subject(&retained, "field"))
    }

    fn select(&self, codes: &[RuleCode]) -> Vec<&Diagnostic<'a>> {
        self.diagnostics.iter().filter(|it| codes.contains(&it.code) && !is_bookkeeping(it.path)).collect()
    }

    fn format_owners(&self, diagnostics: &[&Diagnostic<'a>]) -> String {
        self.analysis.managers.format_labels(&collect_owners(diagnostics))
    }

    fn format_conflicts(&self) -> String {
        let (conflicts, losses) = (self.select(&CONFLICT_CODES), self.format_losses());
        let forced_outcome = if !self.select(&[RuleCode::Invalid]).is_empty() {
            " Forced, it is still rejected.".to_owned()
        } else if !losses.is_empty() {
            format!(" Forced, it {losses}.")
        } else if self.select(&[RuleCode::Conflict]).is_empty() {
            " No stored value differs.".to_owned()
        } else {
            String::new()
        };
        let (fields, owners) = (format_subject(&conflicts, "field"), self.format_owners(&conflicts));
        format!("is rejected: it conflicts over {fields} with {owners}.{forced_outcome}")
    }

    fn format_losses(&self) -> String {
        let (deleted, reset) = (self.select(&[RuleCode::Deleted]), self.select(&[RuleCode::Reset]));
        let mut clauses = Vec::new();
        match deleted[..] {
            [] => {}
            [only] => {
                let is_already_named = matches!(self.select(&CONFLICT_CODES)[..], [it] if it.path == only.path);
                let field = if is_already_named { "that field".to_owned() } else { format_subject(&deleted, "value") };
                clauses.push(format!("deletes {}{field}", if only.after.is_some() { "part of " } else { "" }));
            }
            _ => clauses.push(format!("deletes {}", format_count(deleted.len(), "value"))),
        }
        match reset[..] {
            [] => {}
            [only] => {
                let formatter = self.analysis.context.formatter;
                let [before, after] = [only.before, only.after].map(|value| {
                    truncate_value(value.map(|value| formatter.format_value(only.path, value)).as_deref())
                });
                clauses.push(format!("resets {} from {before} to {after}", format_subject(&reset, "value")));
            }
            _ => clauses.push(format!("resets {}", format_count(reset.len(), "value"))),
        }
        join_with_and(&clauses)
    }

    fn format_effects(&self) -> String {
        let mut clauses = Vec::new();
        let taken = self.select(&[RuleCode::Taken]);
        if !taken.is_empty() {
            clauses.push(format!("takes {} from {}", format_subject(&taken, "field"), self.format_owners(&taken)));
        }
        for (code, verb) in [(RuleCode::Changed, "changes"), (RuleCode::Added, "adds")] {
            let diagnostics = self.select(&[code]);
            if !diagnostics.is_empty() {
                clauses.push(format!("{verb} {}", format_subject(&diagnostics, "value")));
            }
        }
        join_with_and(&clauses)
    }

    fn format_rejection(&self) -> String {
        let mut errors = self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
        let Some(first) = errors.next() else { return "is rejected.".to_owned() };
        let field = format_subject(&[first], "field");
        let reason = if first.needs_removal() && first.owners.is_empty() {
            format!(": {field}, which has no owner, is retained and makes the result invalid.")
        } else if first.needs_removal() {
            format!(": {field} is retained because of {}, and makes the result invalid.", self.format_owners(&[first]))
        } else if first.code == RuleCode::MisplacedField {
            format!(": {field} is at the wrong path.")
        } else {
            format!(". {}", Finding::new(self.analysis.message_context(), first, false).message)
        };
        match errors.count() {
            0 => format!("is rejected{reason}"),
            count => format!("is rejected{reason} It has {}.", format_count(count, "more error")),
        }
    }
}

/// Returns the path of a single diagnostic, or the number of several.
fn format_subject(diagnostics: &[&Diagnostic<'_>], noun: &str) -> String {
    match diagnostics {
        [only] if !only.path.is_empty() => match print_path(only.path) {
            path if path.len() > MAX_PATH_LENGTH => format_short_path(only.path),
            path => Code(&path).to_string(),
        },
        _ => format_count(diagnostics.len(), noun),
    }
}
