//! Renders each violation as complete sentences, with code between backticks.

mod arguments;
mod conflicts;
mod deploy_tool;
mod drift;
mod dry_run;
mod entries;
mod manifest;
mod rejections;
mod retained_fields;
mod value_changes;

pub use arguments::{MessageArguments, MessageContext};

use super::violation::Violation;

pub fn format_message<'a>(arguments: &MessageArguments<'_, 'a>) -> String {
    match &arguments.diagnostic.violation {
        Violation::Manifest(violation) => manifest::format_message(violation, arguments),
        Violation::Rejection(rejection) => rejections::format_message(rejection, arguments),
        Violation::Conflict(conflict) => conflicts::format_message(conflict, arguments),
        Violation::ValueChange(change) => value_changes::format_message(change, arguments),
        Violation::Retained(field) => retained_fields::format_message(field, arguments),
        Violation::Deploy(violation) => deploy_tool::format_message(violation, arguments),
        Violation::DryRun(difference) => dry_run::format_message(difference, arguments),
        Violation::Drift(_) => drift::format_message(arguments),
        Violation::Entry(violation) => entries::format_message(&violation.problem, arguments),
    }
}
