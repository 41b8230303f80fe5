//! Rules over the result of a simulated write.

mod conflicts;
mod deploy_tool;
mod drift;
mod dry_run;
mod field_errors;
mod owner_notes;
mod rejections;
mod retained_fields;
mod value_changes;

pub use rejections::check_manifest;

use crate::analysis::{SourceMap, WriteAnalysis};
use crate::diagnostic::{Diagnostic, Severity};
use crate::rules::manifest::describe_parse_warnings;

/// Returns the located diagnostics of a write, most severe first.
pub fn check_write<'a>(analysis: &WriteAnalysis<'a, '_>) -> Vec<Diagnostic<'a>> {
    let (context, document) = (analysis.context, analysis.context.manifest_document);
    let mut diagnostics = describe_parse_warnings(document.warnings(), |span| document.to_range(span));
    diagnostics.extend(check_manifest(context, context.manifest.value));
    deploy_tool::adapt_manifest_diagnostics(analysis, &mut diagnostics);
    let stale_managers = rejections::check_entry_versions(analysis, &mut diagnostics);
    drift::check_overridden_metadata(context, &mut diagnostics);
    match &analysis.result.forced {
        Err(error) => {
            rejections::check_status_error(analysis, error, &mut diagnostics);
            let merged = Some(error.object).filter(|object| error.code == 422 && object.is_map());
            conflicts::check_conflicts(analysis, merged, &mut diagnostics);
        }
        Ok(written) if context.live.is_some() => {
            let contested = conflicts::check_conflicts(analysis, Some(written.live.values), &mut diagnostics);
            value_changes::check_changes(analysis, contested, &mut diagnostics);
            rejections::check_subresource_scope(context, written, &mut diagnostics);
            if (context.tool.is_server_side() || context.tool.is_client_side()) && analysis.result.recreation.is_none()
            {
                drift::check_drift(analysis, written.live.values, &mut diagnostics);
                retained_fields::check_retained_fields(
                    analysis,
                    &written.live,
                    contested,
                    &stale_managers,
                    &mut diagnostics,
                );
            }
        }
        Ok(_) => {}
    }
    deploy_tool::remove_placeholder_changes(context, &mut diagnostics);
    deploy_tool::check_deploy_tool(analysis, &mut diagnostics);
    diagnostics.extend(dry_run::check_dry_run(analysis));
    diagnostics.retain(|it| it.severity == Severity::Error || !analysis.ignored_paths.contains(it.path));
    diagnostics.sort_by_key(|diagnostic| (diagnostic.code, diagnostic.severity));
    let source_map = SourceMap::new(context);
    for diagnostic in &mut diagnostics {
        diagnostic.location = source_map.locate(diagnostic);
    }
    diagnostics
}
