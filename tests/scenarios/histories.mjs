// Common problems, each as a history of writes and the next manifest.
// diff.test.mjs runs them in the engine, and ../live/fixes.test.mjs on a real server.
import {
  createApplyStep,
  createClientSideStep,
  createConfigMap,
  createPatchStep,
  createQueue,
  createQueueCrd,
  createSecret,
  createService,
  createUpdateStep,
  createWorkload,
} from "./objects.mjs";

const defineScenario = (history, manifest, manager, options) => ({
  history,
  manifest,
  options: { manager, ...options },
});
const createScaleStep = (manager, replicas) => createPatchStep(manager, "merge", { spec: { replicas } }, "scale");
const createContainerPatch = (fields) => ({
  spec: { template: { spec: { containers: [{ name: "api", ...fields }] } } },
});

export function withHelmMetadata(body) {
  const labels = { "app.kubernetes.io/managed-by": "Helm" };
  const annotations = { "meta.helm.sh/release-name": "billing", "meta.helm.sh/release-namespace": "shop" };
  return { ...body, metadata: { ...body.metadata, labels, annotations } };
}

const fullWorkload = createWorkload({
  container: { args: ["--trace"] },
  pod: { hostPID: true, tolerations: [{ key: "spot", operator: "Exists" }] },
});
const imagePatch = { ...createWorkload(), ...createContainerPatch({ image: "billing:5" }) };
const createWithProbe = (readinessProbe) => createWorkload({ container: { readinessProbe } });
const createWithPorts = (...names) =>
  createWorkload({ container: { ports: names.map((name) => ({ name, containerPort: 9000 })) } });
const withResources = createWorkload({
  container: { resources: { limits: { memory: "1024Mi" }, requests: { cpu: 0.25 } } },
});
const withZeroValues = createWorkload({
  container: { args: [] },
  pod: { hostIPC: false },
  spec: { minReadySeconds: 0 },
});
const oneConsumer = createQueue({ spec: { region: "north", consumers: [{ name: "packer", share: 3 }] } });
const claim = { metadata: { name: "ledger" }, spec: { accessModes: ["ReadWriteOnce"] } };
claim.spec.resources = { requests: { storage: "2Gi" } };
const statefulSet = createWorkload({
  kind: "StatefulSet",
  spec: { serviceName: "billing", volumeClaimTemplates: [claim] },
});

function createWebhook(caBundle) {
  const clientConfig = { url: "https://hook.example.org", caBundle };
  const webhooks = [{ name: "hook.example.org", admissionReviewVersions: ["v1"], sideEffects: "None", clientConfig }];
  const type = { apiVersion: "admissionregistration.k8s.io/v1", kind: "MutatingWebhookConfiguration" };
  return { ...type, metadata: { name: "billing" }, webhooks };
}
const injection = { webhooks: [{ name: "hook.example.org", clientConfig: { caBundle: "Y2VydA==" } }] };

function createIngress(annotations) {
  const spec = { defaultBackend: { service: { name: "billing", port: { number: 443 } } } };
  return { apiVersion: "networking.k8s.io/v1", kind: "Ingress", metadata: { name: "billing", annotations }, spec };
}
const setRetiredVersion = (live) => Object.assign(live.metadata.managedFields[0], { apiVersion: "extensions/v1beta1" });

export const scenarios = {
  replicasReset: defineScenario(
    [createApplyStep("pipeline", createWorkload({ spec: { replicas: 4 } })), createScaleStep("keda", 4)],
    createWorkload(),
    "pipeline",
  ),
  helmAfterScale: defineScenario(
    [
      createApplyStep("helm", withHelmMetadata(createWorkload({ spec: { replicas: 3 } }))),
      createScaleStep("kubectl", 7),
    ],
    createWorkload({ spec: { replicas: 3 }, container: { image: "billing:5" } }),
    "helm",
  ),
  helmAgainstHelm: defineScenario(
    [createUpdateStep("helm", withHelmMetadata(createConfigMap({ rate: "10", burst: "20" })))],
    withHelmMetadata(createConfigMap({ rate: "15" })),
    "helm",
    { preset: "none" },
  ),
  clientSideLeftover: defineScenario(
    [
      createClientSideStep(createConfigMap({ rate: "10", burst: "20" })),
      createApplyStep("sync", createConfigMap({ rate: "10", burst: "20" })),
    ],
    createConfigMap({ rate: "10" }),
    "sync",
    { force: true },
  ),
  patchDeletesFields: defineScenario(
    [createApplyStep("patcher", fullWorkload)],
    createWorkload({ container: { image: "billing:5" } }),
    "patcher",
  ),
  patchBesideClientSide: defineScenario([createClientSideStep(fullWorkload)], imagePatch, "patcher"),
  recreate: defineScenario(
    [createApplyStep("sync", createWorkload())],
    createWorkload({ spec: { strategy: { type: "Recreate" } } }),
    "sync",
  ),
  twoHandlers: defineScenario(
    [
      createApplyStep("installer", createWithProbe({ exec: { command: ["true"] } })),
      createApplyStep("sync", createWithProbe({ exec: { command: ["true"] } })),
    ],
    createWithProbe({ grpc: { port: 9000 } }),
    "sync",
    { force: true },
  ),
  portRenumbered: defineScenario(
    [
      createApplyStep("operator", createService([{ name: "rpc", port: 9000 }])),
      createPatchStep("kubectl-edit", "json", [{ op: "replace", path: "/spec/ports/0/port", value: 9001 }]),
    ],
    createService([{ name: "rpc", port: 9000 }]),
    "operator",
  ),
  portTwice: defineScenario(
    [createUpdateStep("kubectl-create", createWithPorts("rpc", "admin"))],
    createWithPorts("rpc", "admin"),
    "pipeline",
  ),
  portOnce: defineScenario(
    [createUpdateStep("kubectl-create", createWithPorts("rpc", "admin"))],
    createWithPorts("rpc"),
    "pipeline",
  ),
  spelling: defineScenario([createApplyStep("first", withResources)], withResources, "second"),
  zeros: defineScenario([createApplyStep("first", withZeroValues)], withZeroValues, "second"),
  stringData: defineScenario(
    [createApplyStep("pipeline", createSecret({ stringData: { login: "postbox", token: "tangerine" } }))],
    createSecret({ stringData: { login: "postbox" } }),
    "pipeline",
  ),
  removedVersion: defineScenario(
    [
      { crd: createQueueCrd("v1", "v1beta1") },
      createApplyStep("setup", createQueue({ spec: { region: "north" } }, "v1beta1")),
      { crd: createQueueCrd("v1") },
      { edit: (live) => Object.assign(live, { apiVersion: createQueue({}).apiVersion }) },
    ],
    createQueue({ spec: { depth: 5 } }),
    "pipeline",
  ),
  retiredVersion: {
    ...defineScenario(
      [createApplyStep("setup", createIngress({ tier: "gold", old: "x" })), { edit: setRetiredVersion }],
      createIngress({ tier: "iron" }),
      "sync",
    ),
    // No request can create such an entry.
    offlineOnly: true,
  },
  caBundle: defineScenario(
    [createApplyStep("chart", createWebhook("")), createPatchStep("cainjector", "strategic", injection)],
    createWebhook(""),
    "chart",
  ),
  appended: defineScenario(
    [
      { crd: createQueueCrd("v1") },
      createApplyStep("plan", oneConsumer),
      createPatchStep("kubectl-patch", "json", [
        { op: "add", path: "/spec/consumers/-", value: { name: "auditor", share: 1 } },
      ]),
    ],
    oneConsumer,
    "plan",
  ),
  dashboardEdit: defineScenario(
    [
      createApplyStep("sync", createWorkload()),
      createPatchStep("node-fetch", "strategic", createContainerPatch({ env: [{ name: "DEBUG", value: "y" }] })),
    ],
    createWorkload(),
    "sync",
    { force: true },
  ),
  ignoredManager: defineScenario(
    [
      createApplyStep("sync", createWorkload()),
      createPatchStep("updater", "strategic", createContainerPatch({ image: "billing:6" })),
    ],
    createWorkload(),
    "sync",
    { force: true },
  ),
  status: defineScenario(
    [{ crd: createQueueCrd("v1") }, createApplyStep("operator", createQueue({ spec: { depth: 5 } }))],
    createQueue({ spec: { depth: 5 }, status: { endpoint: "amqp://orders" } }),
    "operator",
  ),
  misplaced: defineScenario(
    [createApplyStep("chart", createWorkload())],
    createWorkload({ pod: { livenessProbe: { grpc: { port: 9000 } } } }),
    "chart",
  ),
  cleared: defineScenario(
    [
      createApplyStep("pipeline", createConfigMap({ rate: "10", burst: "20", window: "1m" })),
      createPatchStep("kubectl-patch", "merge", { metadata: { managedFields: [{}] } }),
    ],
    createConfigMap({ rate: "15", window: "1m" }),
    "pipeline",
  ),
  claimTemplates: defineScenario([createApplyStep("operator", statefulSet)], statefulSet, "pipeline"),
};

const { history, manifest, options } = scenarios.cleared;
scenarios.clearedThenForced = { history: [...history, createApplyStep("pipeline", manifest, true)], manifest, options };
