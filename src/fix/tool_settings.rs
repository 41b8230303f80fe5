//! The flags and settings with which each deploy tool carries out a fix.

use crate::client::{Client, Preset};

/// Returns a sentence that says how to force the apply of `tool`.
pub fn explain_force(tool: &Client<'_>) -> &'static str {
    match (tool.preset, tool.manager) {
        (Preset::Helm, _) | (_, "helm") => "Run `helm upgrade` with `--force-conflicts`.",
        (Preset::ArgoCd, _) | (_, "argocd-controller") => "Argo CD forces with the sync option `ServerSideApply=true`.",
        (Preset::Flux, _) | (_, "kustomize-controller") => "Flux forces every apply.",
        (preset, manager) if preset == Preset::Pulumi || manager.starts_with("pulumi-") => {
            "Set the annotation `pulumi.com/patchForce: \"true\"`."
        }
        (_, "Terraform") => "Set `force_conflicts = true` in the resource's `field_manager` block.",
        (Preset::Kubectl, _) => "Run `kubectl apply --server-side` with `--force-conflicts`.",
        _ => "Pass `--force-conflicts` to kubectl, or `force=true` in the request.",
    }
}

/// Returns a sentence that says how to apply as another field manager, or `None` if `tool` has a fixed name.
pub fn explain_field_manager(tool: &Client<'_>) -> Option<&'static str> {
    match tool.preset {
        Preset::Kubectl => Some("Pass it to kubectl as `--field-manager`."),
        Preset::None => Some("Pass it to kubectl as `--field-manager`, or as `fieldManager` in the request."),
        _ => None,
    }
}

/// Returns a sentence that says how to switch `tool` to server-side apply.
pub fn explain_server_side(tool: &Client<'_>) -> &'static str {
    match (tool.preset, tool.manager) {
        (Preset::Helm, "helm-controller") => "Set `spec.upgrade.serverSideApply: enabled` in the HelmRelease.",
        (Preset::Helm, _) => "Run `helm upgrade --server-side=true`, which needs Helm 4.",
        (Preset::ArgoCd, _) => "Add the sync option `ServerSideApply=true` to the Application.",
        (Preset::Pulumi, _) => "Set the provider's `enableServerSideApply`.",
        _ => "Run `kubectl apply --server-side` from now on.",
    }
}
