//! Reports where the API server's dry run differs from the prediction.

use crate::analysis::{DryRunResponse, Locator, WriteAnalysis};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::violation::{DryRunDifference, Violation};
use crate::syntax::{self, ParseMode};
use crate::typed;
use crate::value::{Arena, Value};

/// The metadata that the server sets on every write, whatever admission does.
const GENERATED_METADATA: [&str; 5] = ["creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"];

pub fn check_dry_run<'a>(analysis: &WriteAnalysis<'a, '_>) -> Vec<Diagnostic<'a>> {
    let context = analysis.context;
    let predicted = analysis.result.forced.as_ref().ok().filter(|_| analysis.result.conflicts.is_empty());
    let describe = |difference| vec![Diagnostic::new(Violation::DryRun(difference), &[])];
    match (analysis.dry_run_response(), predicted) {
        (Some(DryRunResponse::Rejected(message)), Some(_)) => {
            // A webhook or a validation error may quote any value of the object.
            describe(DryRunDifference::Rejected { message: (!context.formatter.is_redacting()).then_some(message) })
        }
        (Some(DryRunResponse::Accepted(_)), None) => describe(DryRunDifference::Accepted),
        (Some(DryRunResponse::Accepted(text)), Some(written)) => {
            match syntax::one_object(context.arena, text, ParseMode::ValuesOnly) {
                Ok(actual) => compare_objects(analysis, written.live.values, actual.value),
                Err(_) => Vec::new(),
            }
        }
        _ => Vec::new(),
    }
}

fn compare_objects<'a>(
    analysis: &WriteAnalysis<'a, '_>,
    predicted: Value<'a>,
    actual: Value<'a>,
) -> Vec<Diagnostic<'a>> {
    let (context, arena, root) = (analysis.context, analysis.context.arena, analysis.context.kind.root);
    let includes_status = context.inputs.options.subresource.as_deref() == Some("status");
    let [predicted, actual] = [predicted, actual].map(|object| remove_generated_fields(arena, object, includes_status));
    let comparison = typed::compare(arena, root, predicted, actual);
    let [in_predicted, in_actual] = [predicted, actual].map(|object| Locator::from_value(arena, root, object));
    let mut diagnostics = Vec::new();
    comparison.written(arena).union(arena, comparison.removed).outermost_members(arena).for_each(&mut |path| {
        let path = &*arena.alloc_slice_copy(path);
        let difference = DryRunDifference::Value { predicted: in_predicted.find_value(path) };
        let diagnostic = Diagnostic::new(Violation::DryRun(difference), path);
        diagnostics.push(diagnostic.with_values(context.find_live_value(path), in_actual.find_value(path)));
    });
    diagnostics
}

fn remove_generated_fields<'a>(arena: &'a Arena, object: Value<'a>, includes_status: bool) -> Value<'a> {
    let metadata =
        GENERATED_METADATA.iter().fold(object.field("metadata"), |metadata, key| metadata.without(arena, key));
    let object = object.with(arena, "metadata", metadata);
    if includes_status { object } else { object.without(arena, "status") }
}
