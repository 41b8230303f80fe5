//! Messages for problems in the managedFields of a live object.

use super::arguments::MessageArguments;
use crate::diagnostic::violation::EntryProblem;

pub fn format_message(problem: &EntryProblem<'_>, arguments: &MessageArguments<'_, '_>) -> String {
    let owners = arguments.format_owners();
    match problem {
        EntryProblem::StaleVersion { version, entry, .. } => version.format_message(entry),
        EntryProblem::ClientSideManager { appliers } => {
            format!("{owners} still owns fields alongside {}.", arguments.context.format_managers(appliers))
        }
        EntryProblem::BeforeFirstApply => format!("{owners} owns fields that no manifest controls."),
        EntryProblem::SeveralAppliers => format!("{owners} apply the same fields."),
        EntryProblem::NoManagedFields => "The object has no managedFields.".to_owned(),
    }
}
