//! The message for a field that is stored differently from the manifest.

use super::arguments::{FormattedDifference, MessageArguments};

pub fn format_message(arguments: &MessageArguments<'_, '_>) -> String {
    let path = arguments.path_code();
    let FormattedDifference { nested_path, before, after, remainder } = arguments.format_difference();
    let cause = match nested_path {
        _ if arguments.before.is_none() => format!("{path} is {after} in the manifest, which is never stored"),
        Some(nested_path) => format!("{nested_path} is stored as {before} but is {after} in the manifest{remainder}"),
        None => format!("{path} is stored as {before} but is {after} in the manifest{remainder}"),
    };
    format!("{cause}. No apply changes that, so a tool that compares the two stays OutOfSync.")
}
