//! Collects the fixes to simulate. One candidate covers many diagnostics, so their number is bounded.

use super::commands::Command;
use super::manifest_edit::ManifestEdit;
use crate::analysis::value_edits::ValueSource;
use crate::analysis::{ApplyContext, WriteAnalysis};
use crate::client::Client;
use crate::diagnostic::{Diagnostic, FixKind, collect_owners, format_count, format_short_path};
use crate::fieldpath::FieldSet;

/// Each set of owners gets fixes of its own, up to this number of sets.
const MAX_OWNER_GROUPS: usize = 3;

/// Indexes into the diagnostics of an object.
pub type Group = Vec<u32>;

/// How well a fix fits the user's probable intent, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Preference {
    Recommended,
    Alternative,
    /// It undoes what the manifest asks for.
    Revert,
}

/// A fix that has not been simulated yet.
pub struct FixCandidate<'a> {
    pub kind: FixKind,
    pub title: String,
    pub detail: String,
    /// The diagnostics that it is meant to resolve.
    pub targets: Group,
    pub command: Option<Command<'a>>,
    pub edit: Option<ManifestEdit<'a>>,
    pub preference: Preference,
    /// The writer of the next apply.
    pub tool: Client<'a>,
}

pub struct Planner<'p, 'a, 'c> {
    pub analysis: &'p WriteAnalysis<'a, 'c>,
    pub context: &'p ApplyContext<'a, 'c>,
    pub diagnostics: &'p [Diagnostic<'a>],
    pub candidates: Vec<FixCandidate<'a>>,
    /// The edits that undo a conflicting part of the manifest. They rank last, and are planned only if they are needed.
    pub reverts: Vec<(FixKind, Group)>,
}

impl<'p, 'a> Planner<'p, 'a, '_> {
    pub fn add_candidate(
        &mut self,
        kind: FixKind,
        group: &[u32],
        title: String,
        detail: String,
    ) -> &mut FixCandidate<'a> {
        self.candidates.push_mut(FixCandidate {
            kind,
            title,
            detail,
            targets: group.to_vec(),
            command: None,
            edit: None,
            preference: Preference::Alternative,
            tool: self.context.tool,
        })
    }

    pub fn live_source(&self) -> ValueSource<'p, 'a> {
        ValueSource::new(&self.context.in_live)
    }

    /// Returns true if a fix may contain the live value of `diagnostic`, because no part of it is redacted.
    pub fn can_reveal_value(&self, diagnostic: &Diagnostic<'a>) -> bool {
        let (path, formatter) = (diagnostic.path, self.context.formatter);
        !formatter.is_redacting()
            || self.context.find_live_value(path).is_none_or(|value| formatter.redact_value(path, value) == value)
    }

    pub fn select(&self, predicate: impl Fn(&Diagnostic<'a>) -> bool) -> Group {
        (0..).zip(self.diagnostics).filter(|(_, diagnostic)| predicate(diagnostic)).map(|(index, _)| index).collect()
    }

    pub fn diagnostic(&self, index: u32) -> &'p Diagnostic<'a> {
        &self.diagnostics[index as usize]
    }

    pub fn get_members(&self, group: &[u32]) -> Vec<&'p Diagnostic<'a>> {
        group.iter().map(|&index| self.diagnostic(index)).collect()
    }

    /// Splits `indexes` by their set of owners. The last group also takes the sets past [`MAX_OWNER_GROUPS`].
    pub fn group_by_owners(&self, indexes: &[u32]) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for &index in indexes {
            match groups.iter().position(|group| self.diagnostic(group[0]).owners == self.diagnostic(index).owners) {
                Some(group_index) => groups[group_index].push(index),
                None if groups.len() == MAX_OWNER_GROUPS => groups[MAX_OWNER_GROUPS - 1].push(index),
                None => groups.push(vec![index]),
            }
        }
        groups
    }

    /// Returns the owners of `group` in ascending order.
    pub fn collect_owners(&self, group: &[u32]) -> Vec<u32> {
        collect_owners(&self.get_members(group))
    }

    pub fn format_owners(&self, group: &[u32]) -> String {
        self.analysis.managers.format_labels(&self.collect_owners(group))
    }

    /// Returns a sentence with a leading space that names the controllers among the owners of `group`, or "".
    pub fn warn_about_controllers(&self, group: &[u32], action: &str) -> String {
        let (managers, mut owners) = (&self.analysis.managers, self.collect_owners(group));
        owners.retain(|&owner| managers.is_controller(owner));
        match owners.len() {
            0 => String::new(),
            1 => format!(" {} is a running controller, which may {action}.", managers.format_labels(&owners)),
            _ => format!(" Each of {} is a running controller, which may {action}.", managers.format_labels(&owners)),
        }
    }

    pub fn collect_paths(&self, group: &[u32]) -> FieldSet<'a> {
        FieldSet::from_paths(self.context.arena, group, |&index| self.diagnostic(index).path)
    }

    /// Returns the short path of a single field, or the number of several.
    pub fn format_subject(&self, group: &[u32]) -> String {
        match *group {
            [only] => format_short_path(self.diagnostic(only).path),
            _ => format_count(group.len(), "field"),
        }
    }
}
