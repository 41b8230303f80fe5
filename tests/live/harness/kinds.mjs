// The built-in kinds under test. Each has a minimal valid manifest; the other fields are generated.
// "ID" is a placeholder for the object's name. Options:
//   priorityPaths  paths that edits select more often, where most others are immutable
//   allocated      pointers to the values that the server allocates
//   createOnly     only dry-run creates, since the server would rewrite a stored object or be configured by it

const labels = { app: "web" };
const containers = [{ name: "app", image: "web:1", resources: { requests: { cpu: "100m" } } }];
const template = { metadata: { labels }, spec: { containers } };
const workload = { spec: { selector: { matchLabels: labels }, template } };
const job = { spec: { template: { spec: { containers, restartPolicy: "Never" } } } };
const claim = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
const autoscaler = {
  spec: { maxReplicas: 9, scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" } },
};
const rules = [{ apiGroups: [""], resources: ["pods"], verbs: ["get"] }];
const binding = { roleRef: { kind: "ClusterRole", name: "view" }, subjects: [{ kind: "User", name: "a" }] };
const devices = { devices: { requests: [{ name: "a", exactly: { deviceClassName: "gpu" } }] } };
const resourceRules = [{ apiGroups: ["example.com"], apiVersions: ["v1"], operations: ["CREATE"], resources: ["as"] }];
const clientConfig = { service: { namespace: "none", name: "none" } };
const webhookConfiguration = {
  webhooks: [{ name: "a.example.com", admissionReviewVersions: ["v1"], sideEffects: "None", clientConfig }],
};
const REQUEST_PEM = `-----BEGIN CERTIFICATE REQUEST-----
MIGLMD8CAQAwDDEKMAgGA1UEAwwBYTAqMAUGAytlcAMhALmOtSOsHNK+WA6QOxDC
6LEWGSHOALVXIVtzDdR395vuoAAwBQYDK2VwA0EACsZxNcFd9dhm1QQ4agBYsMQf
kYSiqWnF6PFcH8R21W9f16QzujAc0+MIX6ARLTAZeV8QB1t6menxCSKUybwbDQ==
-----END CERTIFICATE REQUEST-----
`;

const defineKind = (apiVersion, name, minimalManifest = {}, options = {}) => ({
  name,
  versions: { [apiVersion]: minimalManifest },
  ...options,
});

export const BUILT_IN_KINDS = [
  defineKind("v1", "ConfigMap", { data: { a: "1" } }),
  defineKind("v1", "Endpoints", { subsets: [{ addresses: [{ ip: "192.0.2.1" }], ports: [{ name: "a", port: 80 }] }] }),
  defineKind("v1", "Event", { involvedObject: { kind: "Pod", name: "a", namespace: "ID" } }),
  defineKind("v1", "LimitRange", { spec: { limits: [{ type: "Container" }] } }),
  defineKind("v1", "Namespace"),
  defineKind("v1", "Node"),
  defineKind(
    "v1",
    "PersistentVolume",
    { spec: { accessModes: ["ReadWriteOnce"], capacity: { storage: "1Gi" }, hostPath: { path: "/data" } } },
    { priorityPaths: /^spec\.[^.]+(\.\*)?$/, allocated: /^\/status\/lastPhaseTransitionTime$/ },
  ),
  defineKind(
    "v1",
    "PersistentVolumeClaim",
    { spec: claim },
    { priorityPaths: /^spec\.(volumeName|volumeAttributesClassName)/ },
  ),
  defineKind(
    "v1",
    "Pod",
    { spec: { containers } },
    { priorityPaths: /^spec\.(containers\.\*\.image$|tolerations|activeDeadline)/ },
  ),
  defineKind("v1", "PodTemplate", { template }),
  defineKind("v1", "ReplicationController", { spec: { template } }),
  defineKind("v1", "ResourceQuota", { spec: { hard: { cpu: "1" } } }),
  defineKind("v1", "Secret", { data: { a: "MQ==" } }),
  defineKind(
    "v1",
    "Service",
    { spec: { ports: [{ name: "a", port: 80 }] } },
    {
      priorityPaths: /^spec\.(type|ports)/,
      allocated: /^\/spec\/(clusterIPs?|healthCheckNodePort|ports\/\d+\/nodePort)$/,
    },
  ),
  defineKind("v1", "ServiceAccount"),
  defineKind("admissionregistration.k8s.io/v1", "MutatingWebhookConfiguration", webhookConfiguration),
  defineKind("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", webhookConfiguration),
  defineKind("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicy", {
    spec: { matchConstraints: { resourceRules }, validations: [{ expression: "true" }] },
  }),
  defineKind("admissionregistration.k8s.io/v1", "ValidatingAdmissionPolicyBinding", {
    spec: { policyName: "a", validationActions: ["Audit"] },
  }),
  defineKind(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    {
      metadata: { name: "things.ID.example.com" },
      spec: {
        group: "ID.example.com",
        scope: "Namespaced",
        names: { kind: "Thing", plural: "things" },
        versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }],
      },
    },
    { createOnly: true },
  ),
  defineKind(
    "apiregistration.k8s.io/v1",
    "APIService",
    {
      metadata: { name: "v1.ID.example.com" },
      spec: { group: "ID.example.com", version: "v1", groupPriorityMinimum: 1, versionPriority: 1 },
    },
    { createOnly: true, allocated: /^\/status\/conditions\/0\/lastTransitionTime$/ },
  ),
  defineKind("apps/v1", "ControllerRevision", { revision: 1, data: { a: 1 } }),
  defineKind("apps/v1", "DaemonSet", workload),
  defineKind("apps/v1", "Deployment", workload, {
    priorityPaths: /^spec\.(replicas|strategy|template\.spec\.containers)/,
  }),
  defineKind("apps/v1", "ReplicaSet", workload),
  defineKind("apps/v1", "StatefulSet", workload, { priorityPaths: /^spec\.(?!template)/ }),
  { name: "HorizontalPodAutoscaler", versions: { "autoscaling/v2": autoscaler, "autoscaling/v1": autoscaler } },
  defineKind("batch/v1", "CronJob", { spec: { schedule: "0 * * * *", jobTemplate: job } }),
  defineKind("batch/v1", "Job", job, {
    priorityPaths: /^spec\.(?!template)/,
    allocated: /^\/spec\/selector$|controller-uid$/,
  }),
  defineKind(
    "certificates.k8s.io/v1",
    "CertificateSigningRequest",
    { spec: { request: btoa(REQUEST_PEM), signerName: "example.com/a", usages: ["client auth"] } },
    { allocated: /^\/spec\/(username|uid|groups|extra)$|^\/status\/conditions\/\d+\/last\w+Time$/ },
  ),
  defineKind("coordination.k8s.io/v1", "Lease"),
  defineKind("discovery.k8s.io/v1", "EndpointSlice", {
    addressType: "IPv4",
    endpoints: [{ addresses: ["192.0.2.1"] }],
  }),
  defineKind(
    "flowcontrol.apiserver.k8s.io/v1",
    "FlowSchema",
    { spec: { priorityLevelConfiguration: { name: "a" } } },
    { createOnly: true },
  ),
  defineKind(
    "flowcontrol.apiserver.k8s.io/v1",
    "PriorityLevelConfiguration",
    { spec: { type: "Limited", limited: { limitResponse: { type: "Queue", queuing: {} } } } },
    { createOnly: true },
  ),
  defineKind("networking.k8s.io/v1", "Ingress", {
    spec: { defaultBackend: { service: { name: "a", port: { number: 80 } } } },
  }),
  defineKind("networking.k8s.io/v1", "IngressClass", { spec: { controller: "example.com/a" } }),
  defineKind("networking.k8s.io/v1", "NetworkPolicy"),
  defineKind("networking.k8s.io/v1", "ServiceCIDR", { spec: { cidrs: ["192.0.2.0/24"] } }, { createOnly: true }),
  defineKind("node.k8s.io/v1", "RuntimeClass", { handler: "a" }),
  defineKind("policy/v1", "PodDisruptionBudget"),
  defineKind("rbac.authorization.k8s.io/v1", "ClusterRole", { rules }),
  defineKind("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", binding),
  defineKind("rbac.authorization.k8s.io/v1", "Role", { rules }),
  defineKind("rbac.authorization.k8s.io/v1", "RoleBinding", binding),
  defineKind("resource.k8s.io/v1", "DeviceClass"),
  defineKind("resource.k8s.io/v1", "ResourceClaim", { spec: devices }),
  defineKind("resource.k8s.io/v1", "ResourceClaimTemplate", { spec: { spec: devices } }),
  defineKind("resource.k8s.io/v1", "ResourceSlice", {
    spec: { driver: "example.com", allNodes: true, pool: { name: "a", generation: 1, resourceSliceCount: 1 } },
  }),
  defineKind("scheduling.k8s.io/v1", "PriorityClass", { value: 10 }),
  defineKind("storage.k8s.io/v1", "CSIDriver"),
  defineKind("storage.k8s.io/v1", "CSINode", { spec: { drivers: [{ name: "example.com", nodeID: "a" }] } }),
  defineKind("storage.k8s.io/v1", "CSIStorageCapacity", { storageClassName: "a" }),
  defineKind("storage.k8s.io/v1", "StorageClass", { provisioner: "example.com/a" }),
  defineKind("storage.k8s.io/v1", "VolumeAttachment", {
    spec: { attacher: "example.com", nodeName: "a", source: { persistentVolumeName: "a" } },
  }),
  defineKind("storage.k8s.io/v1", "VolumeAttributesClass", { driverName: "example.com", parameters: { a: "1" } }),
];
