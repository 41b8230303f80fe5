//! The usual remedies for a conflict and for a validation error.

use super::live_match::ConflictSimulator;
use super::log::{LoggedCause, LoggedError, LoggedManager};
use super::types::{Remedy, RemedyKind, ReportingTool};
use crate::diagnostic::format_names;
use crate::managed_fields::{ManagerRole, find_known_manager};
use itertools::Itertools;

impl ReportingTool {
    /// The field manager that the tool applies as by default, unless that depends on its setup.
    pub(super) fn default_manager(self) -> Option<&'static str> {
        match self {
            Self::Kubectl => Some("kubectl"),
            Self::Helm => Some("helm"),
            Self::ArgoCd => Some("argocd-controller"),
            Self::Terraform => Some("Terraform"),
            Self::Flux | Self::Pulumi => None,
        }
    }
}

fn create_remedy(kind: RemedyKind, title: impl Into<String>, description: impl Into<String>) -> Remedy {
    Remedy { kind, title: title.into(), description: description.into(), command: None, simulated: false }
}

fn is_controller(manager: &LoggedManager) -> bool {
    match find_known_manager(&manager.name) {
        Some(known) => known.role == ManagerRole::Controller,
        None => manager.subresource.is_some(),
    }
}

/// Returns the remedies for the conflict `error`, best first. With a `simulator`, those that fail are left out.
pub fn list_conflict_remedies(
    error: &LoggedError,
    simulator: Option<&ConflictSimulator<'_, '_>>,
    context: &str,
) -> Vec<Remedy> {
    let managers = error.fields.iter().filter_map(|field| match &field.cause {
        LoggedCause::Conflict(manager) => Some(manager),
        _ => None,
    });
    let format_managers = |managers: &mut dyn Iterator<Item = &LoggedManager>| {
        format_names(&managers.map(|manager| manager.name.clone()).unique().collect::<Vec<_>>())
    };
    let owners = format_managers(&mut managers.clone());
    let controllers = format_managers(&mut managers.filter(|manager| is_controller(manager)));
    let fields = if error.fields.len() == 1 { "field" } else { "fields" };

    let mut force_effect = format!("Your values replace the live ones, and you take the {fields} from {owners}.");
    if !controllers.is_empty() {
        force_effect += &format!(" While it runs, {controllers} will write its value back.");
    }
    let force = create_remedy(RemedyKind::Force, describe_force(error.tool), force_effect);
    let verify = |remedy: Remedy, succeeds: fn(&ConflictSimulator<'_, '_>) -> bool| {
        simulator.is_none_or(succeeds).then_some(Remedy { simulated: simulator.is_some(), ..remedy })
    };
    let drop_effect = format!("A server-side apply then leaves the live values to {owners}.");
    let drop = create_remedy(RemedyKind::Drop, format!("Remove the {fields} from the manifest"), drop_effect);
    let drop = verify(drop, |simulator| simulator.can_drop_fields());
    let match_effect = format!("You then share ownership with {owners}, and conflict again when the values differ.");
    let matching = create_remedy(RemedyKind::Match, format!("Give the {fields} the live values"), match_effect);
    let matching = verify(matching, |simulator| simulator.can_match_values());
    if !controllers.is_empty() {
        return [drop, Some(force), matching].into_iter().flatten().collect();
    }
    let remove_ownership = simulator.and_then(|simulator| simulator.find_ownership_patch(context)).map(|command| {
        let effect =
            "No value changes now, and the next apply needs no force. The command fails once the object changes.";
        let remedy = create_remedy(RemedyKind::RemoveOwnership, format!("Remove the {fields} from {owners}"), effect);
        Remedy { command: Some(command), simulated: true, ..remedy }
    });
    [Some(force), remove_ownership, drop, matching].into_iter().flatten().collect()
}

fn describe_force(tool: Option<ReportingTool>) -> &'static str {
    match tool {
        Some(ReportingTool::Kubectl) => "Force the apply with `kubectl apply --server-side --force-conflicts`",
        Some(ReportingTool::Helm) => "Force the apply with `helm upgrade --force-conflicts`",
        Some(ReportingTool::Pulumi) => "Force the apply with the annotation `pulumi.com/patchForce: \"true\"`",
        Some(ReportingTool::Terraform) => "Force the apply with `force_conflicts = true`",
        Some(ReportingTool::ArgoCd | ReportingTool::Flux) | None => "Force the apply (`--force-conflicts` in kubectl)",
    }
}

/// Returns the remedies for the validation error `error`, best first.
pub fn list_validation_remedies(error: &LoggedError) -> Vec<Remedy> {
    let immutable_count = error.fields.iter().filter(|field| matches!(field.cause, LoggedCause::Immutable(_))).count();
    let mut remedies = Vec::new();
    if immutable_count < error.fields.len().max(1) {
        let description = "`fieldlens lint` checks the manifest by itself. If it is valid, another manager's field makes \
            the merged object invalid, and `fieldlens diff --cluster` names that field.";
        remedies.push(create_remedy(RemedyKind::Correct, "Correct the invalid fields in the manifest", description));
    }
    if immutable_count > 0 {
        let description = "An immutable field cannot change after creation, with or without `--force-conflicts`.";
        remedies.push(create_remedy(RemedyKind::Match, "Give the immutable fields their live values", description));
        let description = "This deletes the object and all that depends on it, such as its Pods or its volume.";
        remedies.push(create_remedy(RemedyKind::Recreate, describe_recreate(error.tool), description));
    }
    remedies
}

fn describe_recreate(tool: Option<ReportingTool>) -> &'static str {
    match tool {
        Some(ReportingTool::ArgoCd) => "Recreate the object with the sync options `Force=true,Replace=true`",
        Some(ReportingTool::Pulumi) => "Recreate the object with `pulumi up --replace`",
        Some(ReportingTool::Terraform) => "Recreate the object with `terraform apply -replace`",
        _ => "Recreate the object: delete it, and deploy again",
    }
}
