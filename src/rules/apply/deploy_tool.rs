//! Reports what a deploy tool does beyond the write itself.

use crate::analysis::{ApplyContext, WriteAnalysis};
use crate::client::Recreation;
use crate::diagnostic::violation::{DeployViolation, Violation};
use crate::diagnostic::{Diagnostic, RuleCode, Severity};
use crate::fieldpath::{FieldSet, PathElement};
use crate::registry::find_dependents;

/// Adds the tool's own rejection, the recreation of the object, and the values that the tool resolves at deploy time.
pub fn check_deploy_tool<'a>(analysis: &WriteAnalysis<'a, '_>, diagnostics: &mut Vec<Diagnostic<'a>>) {
    let context = analysis.context;
    let mut report = |violation, path| diagnostics.push(Diagnostic::new(Violation::Deploy(violation), path));
    if let Some(rejection) = &analysis.tool_rejection {
        report(DeployViolation::ToolRejection { message: rejection.message.clone() }, &[]);
    }
    if let Some((cause, live)) = analysis.result.recreation.as_ref().zip(context.live) {
        let violation = DeployViolation::Recreated {
            tool: context.tool.preset.title(),
            cause: cause.clone(),
            is_create_rejected: analysis.result.forced.is_err(),
            dependents: find_dependents(live.values).filter(|_| !matches!(cause, Recreation::Hook)),
        };
        report(violation, &[]);
    }
    for value in &context.unknown_values {
        report(DeployViolation::UnknownValue { is_encrypted: value.is_encrypted }, value.path);
    }
}

/// Adapts `diagnostics`, which describe a server-side apply of the manifest as it is written, to what the tool sends.
pub fn adapt_manifest_diagnostics<'a>(analysis: &WriteAnalysis<'a, '_>, diagnostics: &mut Vec<Diagnostic<'a>>) {
    let context = analysis.context;
    let is_accepted_update = !context.tool.is_server_side() && analysis.result.forced.is_ok();
    diagnostics.retain_mut(|diagnostic| {
        let (path, is_sent) = (diagnostic.path, context.find_sent_value(diagnostic.path).is_some());
        match diagnostic.code {
            RuleCode::UnknownField | RuleCode::MisplacedField if !is_sent || is_accepted_update => {
                diagnostic.severity = Severity::Warning;
                path != [PathElement::Field("sops")]
            }
            RuleCode::ParseWarning => true,
            _ if is_accepted_update && diagnostic.severity == Severity::Error => false,
            RuleCode::WrongType | RuleCode::EmptyClaim | RuleCode::IgnoredStatus => !is_rewritten(context, path),
            _ => true,
        }
    });
}

fn is_rewritten<'a>(context: &ApplyContext<'a, '_>, path: &[PathElement<'a>]) -> bool {
    context.find_sent_value(path) != context.in_manifest.find_value(path)
}

/// Removes the changes that come from placeholders for unknown values.
pub fn remove_placeholder_changes<'a>(context: &ApplyContext<'a, '_>, diagnostics: &mut Vec<Diagnostic<'a>>) {
    let unknown_paths = FieldSet::from_paths(context.arena, &context.unknown_values, |value| value.path);
    diagnostics.retain(|it| !matches!(it.violation, Violation::ValueChange(_)) || !unknown_paths.contains(it.path));
}
