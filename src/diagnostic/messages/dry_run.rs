//! Messages for the differences between a prediction and the API server's dry run.

use super::arguments::MessageArguments;
use crate::diagnostic::text::Code;
use crate::diagnostic::violation::DryRunDifference;
use crate::value::Value;

pub fn format_message<'a>(difference: &DryRunDifference<'a>, arguments: &MessageArguments<'_, 'a>) -> String {
    let format_value = |value: Option<Value<'a>>| match value {
        Some(value) => Code(&arguments.context.formatter.format_value(arguments.diagnostic.path, value)).to_string(),
        None => "no value".to_owned(),
    };
    match *difference {
        DryRunDifference::Rejected { message: Some(message) } => {
            format!("The API server rejects the result in a dry run: {}.", message.trim_end_matches('.'))
        }
        DryRunDifference::Rejected { message: None } => {
            "The API server rejects the result in a dry run. Its message may quote a Secret value, so it is shown only \
             with `--show-secrets`."
                .to_owned()
        }
        DryRunDifference::Accepted => {
            "The API server accepts this apply in a dry run, contrary to the prediction. A mutating webhook may repair \
             the object."
                .to_owned()
        }
        DryRunDifference::Value { predicted } => format!(
            "In a dry run, the API server stores {} at {}, where the prediction has {}.",
            format_value(arguments.diagnostic.after),
            Code(&arguments.path),
            format_value(predicted)
        ),
    }
}
