//! The programs that usually write under well-known field manager names.

use crate::merge::{ManagedFieldsEntry, Operation};
use crate::scheme::Subresource;
use ManagerRole::{Controller, Deployer, Other, Person, Server};
use serde::Serialize;

/// The placeholder manager that owns a value between its previous owner and its next.
pub const HANDOVER_MANAGER: &str = "handover";

/// The managers of backup tools, which own all fields of a restored object and never write again.
const RESTORE_MANAGERS: [&str; 3] = ["gkebackup", "velero", "velero-server"];
/// An unknown manager whose name ends like this is taken for a controller.
const CONTROLLER_SUFFIXES: [&str; 5] = ["controller", "controller-manager", "operator", "injector", "autoscaler"];

/// The type of program behind a field manager name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ManagerRole {
    /// A tool that writes manifests, and writes them again at its next run.
    Deployer,
    /// A program that watches the object, and may revert a change.
    Controller,
    /// A manual edit, which is not repeated.
    Person,
    /// A name that the API server reserves.
    Server,
    /// Any other program.
    Other,
}

/// The program that usually writes under a name. Any client may use any name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct KnownManager {
    /// The name, or a prefix followed by `*`.
    pub name: &'static str,
    /// The type of program.
    pub role: ManagerRole,
    /// One or two sentences, with code between backticks.
    pub description: &'static str,
}

/// Returns the table of well-known managers. For a given name, the first matching row applies.
pub fn known_managers() -> impl Iterator<Item = KnownManager> {
    KNOWN_MANAGERS.iter().map(|&(name, role, description)| KnownManager { name, role, description })
}

pub fn find_known_manager(name: &str) -> Option<KnownManager> {
    known_managers().find(|known| known.name.strip_suffix('*').map_or(known.name == name, |it| name.starts_with(it)))
}

pub fn has_role(entry: &ManagedFieldsEntry<'_>, role: ManagerRole) -> bool {
    find_known_manager(entry.name).is_some_and(|known| known.role == role)
}

/// Returns true if `entry` records a manual edit of the main resource.
pub fn is_manual_edit(entry: &ManagedFieldsEntry<'_>) -> bool {
    entry.operation == Operation::Update && entry.subresource.is_empty() && has_role(entry, Person)
}

/// Returns true if `entry` records the restore of a backup.
pub fn is_backup_restore(entry: &ManagedFieldsEntry<'_>) -> bool {
    entry.operation == Operation::Update && entry.subresource.is_empty() && RESTORE_MANAGERS.contains(&entry.name)
}

/// Returns true if the manager of `entry` probably writes its fields again. `writes_status` is true if the object has an
/// entry with the same name for the status subresource.
pub fn is_controller(entry: &ManagedFieldsEntry<'_>, writes_status: bool) -> bool {
    match find_known_manager(entry.name) {
        Some(known) if known.role != Other => known.role == Controller,
        _ => {
            writes_status
                || entry.subresource == Subresource::Scale
                || CONTROLLER_SUFFIXES.iter().any(|suffix| entry.name.ends_with(suffix))
        }
    }
}

#[rustfmt::skip]
const KNOWN_MANAGERS: &[(&str, ManagerRole, &str)] = &[
    ("kubectl", Deployer, "`kubectl apply --server-side` under its default name or, as an Update of `scale`, `kubectl scale`."),
    ("kubectl-client-side-apply", Deployer, "`kubectl apply` without `--server-side`. It keeps shared ownership after another tool takes over, so a field removed from that tool's manifest is not deleted."),
    ("kubectl-last-applied", Deployer, "Owns the last-applied-configuration annotation after kubectl moves an object to server-side apply."),
    ("kubectl-edit", Person, "A manual `kubectl edit`."),
    ("kubectl-patch", Person, "A manual `kubectl patch`."),
    ("kubectl-create", Deployer, "`kubectl create`."),
    ("kubectl-replace", Person, "A manual `kubectl replace`."),
    ("kubectl-set", Person, "A manual `kubectl set`."),
    ("kubectl-label", Person, "A manual `kubectl label`."),
    ("kubectl-annotate", Person, "A manual `kubectl annotate`."),
    ("kubectl-rollout", Person, "A manual `kubectl rollout`, such as a restart."),
    ("kubectl-*", Person, "A manual run of the kubectl command with this name."),
    ("before-first-apply", Server, "Reserved. The object had no managedFields at its first apply, so the API server assigned all of its fields to this name."),
    ("ancient-changes", Server, "Reserved. The API server keeps ten Update entries, and merges older ones into this name."),
    ("unknown", Other, "A client that gave neither a field manager nor a User-Agent."),
    ("kube-apiserver", Controller, "The API server's own controllers."),
    ("kube-controller-manager", Controller, "Kubernetes' built-in controllers, the HorizontalPodAutoscaler among them."),
    ("kube-scheduler", Controller, "The Kubernetes scheduler."),
    ("kubelet", Controller, "The agent on a node."),
    ("k3s", Controller, "The built-in controllers and the kubelet of a k3s cluster."),
    ("clusterrole-aggregation-controller", Controller, "The built-in controller that fills in the rules of aggregated ClusterRoles."),
    ("cloud-controller-manager", Controller, "The cloud provider's controllers for nodes, routes and load balancers."),
    ("kubeadm", Deployer, "kubeadm, while it installs or upgrades the cluster."),
    ("api-priority-and-fairness-*", Controller, "The API server's controller for its default FlowSchemas and priority levels."),
    ("PodGC", Controller, "The built-in garbage collector for Pods."),
    ("ResourceClaimController", Controller, "The built-in controller that reserves ResourceClaims for Pods."),
    ("service-cidr-controller", Controller, "The built-in controller for ServiceCIDRs."),
    ("csi-*", Controller, "A CSI sidecar, such as the provisioner, the attacher or the resizer."),
    ("kube-addon-manager", Controller, "The add-on manager, which reverts changes to the add-ons that it reconciles."),
    ("admissionsenforcer", Controller, "The AKS admissions enforcer. It adds `matchExpressions` to the `namespaceSelector` of webhooks, and writes them back."),
    ("eks", Controller, "Amazon EKS, which reconciles its managed add-ons."),
    ("helm", Deployer, "Helm. Helm 3 writes as Update; Helm 4 applies server-side."),
    ("argocd-controller", Deployer, "Argo CD, syncing with server-side apply or with its copy of kubectl."),
    ("argocd-application-controller", Deployer, "Argo CD's application controller."),
    ("argocd-server", Person, "A manual change in Argo CD's web interface or CLI."),
    ("kustomize-controller", Deployer, "Flux, applying a Kustomization. It forces its applies."),
    ("helm-controller", Deployer, "Flux, installing a HelmRelease."),
    ("flux", Deployer, "The Flux command line."),
    ("pulumi-kubernetes*", Deployer, "Pulumi's Kubernetes provider."),
    ("pulumi-resource-kubernetes", Deployer, "Pulumi's Kubernetes provider, with client-side apply."),
    ("Terraform", Deployer, "Terraform's Kubernetes provider."),
    ("terraform-provider-*", Deployer, "A Terraform provider."),
    ("HashiCorp", Deployer, "Terraform's Kubernetes provider, named after its User-Agent."),
    ("kapp", Deployer, "Carvel's kapp."),
    ("cainjector", Controller, "cert-manager's injector, which fills in `caBundle` fields."),
    ("cert-manager*", Controller, "cert-manager."),
    ("keda", Controller, "KEDA, an autoscaler."),
    ("vpa-*", Controller, "The Vertical Pod Autoscaler."),
    ("cluster-autoscaler", Controller, "The Cluster Autoscaler."),
    ("karpenter", Controller, "Karpenter, a node autoscaler."),
    ("rollouts-controller", Controller, "Argo Rollouts."),
    ("pilot-discovery", Controller, "Istio's control plane."),
    ("Reloader", Controller, "Reloader, which restarts workloads when their configuration changes."),
    ("external-secrets*", Controller, "The External Secrets Operator."),
    ("crossplane*", Controller, "Crossplane, which resolves references and selectors and writes the results into the spec."),
    ("apiextensions.crossplane.io/*", Controller, "Crossplane's controllers for claims and composite resources."),
    ("kyverno*", Controller, "Kyverno, which mutates and generates resources by policy."),
    ("flagger", Controller, "Flagger, which scales and edits workloads during a canary release."),
    ("keda-*", Controller, "KEDA, an autoscaler."),
    ("rollouts", Controller, "Argo Rollouts."),
    ("gkebackup", Other, "Backup for GKE. It created the object in a restore, and does not write it again."),
    ("velero*", Other, "Velero. It created the object in a restore, and does not write it again."),
    ("rancher", Other, "Rancher, for a person in its dashboard or for one of its controllers."),
    ("k9s", Person, "A manual change in k9s."),
    ("node-fetch", Person, "A Node.js program that sets no field manager, often a dashboard such as Lens. The name is its User-Agent."),
    ("Mozilla", Person, "A manual change in a web dashboard. The name is its User-Agent."),
    ("curl", Person, "A manual request with curl."),
    ("OpenAPI-Generator", Other, "A program on a generated client, such as Python's, that sets no field manager."),
    ("Go-http-client", Other, "A Go program that sets no field manager."),
    ("manager", Controller, "An operator that sets no field manager. This is what Kubebuilder calls the binary, so several operators may share it."),
];
