//! Messages for what a deploy tool does beyond the write itself.

use super::arguments::MessageArguments;
use crate::client::{PrunePolicy, Recreation};
use crate::diagnostic::text::Code;
use crate::diagnostic::violation::DeployViolation;
use crate::fieldpath::print_path;
use crate::registry::Dependents;

pub fn format_message(violation: &DeployViolation<'_>, arguments: &MessageArguments<'_, '_>) -> String {
    let path = arguments.path_code();
    match violation {
        DeployViolation::ToolRejection { message } => message.clone(),
        DeployViolation::Pruned { tool, policy, is_live_known, dependents } => {
            let condition = if *is_live_known { "" } else { " if it still exists" };
            let outcome = match policy {
                PrunePolicy::Delete => format!("{tool} deletes it{condition}"),
                PrunePolicy::DeleteAfterConfirmation => format!("{tool} deletes it once the pruning is confirmed"),
                PrunePolicy::DisabledByDefault => format!("{tool} deletes it if pruning is on (`--prune`)"),
                PrunePolicy::Disabled => return format!("{REMOVED} {tool} keeps it, because pruning is off."),
                PrunePolicy::Protected(marker) => {
                    return format!("{REMOVED} {tool} keeps it, because of {}.", Code(marker));
                }
            };
            format!("{REMOVED} {outcome}.{}", describe_dependents(*dependents))
        }
        DeployViolation::Recreated { tool, cause, is_create_rejected, dependents } => {
            let outcome = if *is_create_rejected { "then fails to create it again" } else { "creates it again" };
            let (cause, dependents) = (describe_recreation(cause), describe_dependents(*dependents));
            format!("{tool} deletes the object and {outcome}, because {cause}.{dependents}")
        }
        DeployViolation::UnknownValue { is_encrypted: true } => {
            format!("{path} is encrypted with SOPS, so whether it changes is not known.")
        }
        DeployViolation::UnknownValue { .. } => {
            format!(
                "{path} contains a Flux variable whose value is not in the input, so whether it changes is not known."
            )
        }
        DeployViolation::DependsOnPreviousRevision => format!(
            "{} is not in the manifest. Helm deletes it if the previous revision set it, although {} it.",
            arguments.format_live_field(),
            arguments.format_owners_clause("")
        ),
    }
}

const REMOVED: &str = "The manifests no longer contain this object.";

fn describe_recreation(cause: &Recreation<'_>) -> String {
    match cause {
        Recreation::Hook => "it is a hook".to_owned(),
        Recreation::ForcedReplace => "it has the sync options `Force=true` and `Replace=true`".to_owned(),
        Recreation::RoleRefChanged => "its `roleRef` changes".to_owned(),
        Recreation::Rejected(None) => "force is enabled and the API server rejects the update".to_owned(),
        Recreation::Rejected(Some(error)) => {
            let path = print_path(error.paths.first().copied().unwrap_or_default());
            format!("force is enabled and the API server rejects the update of {}: {}", Code(&path), error.detail)
        }
    }
}

/// Returns a sentence with a leading space, or "".
fn describe_dependents(dependents: Option<Dependents<'_>>) -> String {
    match dependents {
        None => String::new(),
        Some(Dependents::Volume) => {
            " The volume and its data are deleted with it, unless the PersistentVolume's reclaim policy is `Retain`."
                .to_owned()
        }
        Some(Dependents::NamespaceContents) => " Every object in the namespace is deleted with it.".to_owned(),
        Some(Dependents::CustomResources { kind }) => {
            format!(" Every {} custom resource in the cluster is deleted with it.", Code(kind))
        }
    }
}
