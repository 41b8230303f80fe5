// Reads, edits and restores the objects of a release through the API server.
import { KINDS } from "./releases.mjs";

const MERGE_PATCH = "application/merge-patch+json";
const STRATEGIC_PATCH = "application/strategic-merge-patch+json";

function getCollectionPath(kind, namespace) {
  const [apiVersion, resource] = KINDS[kind];
  return `${apiVersion === "v1" ? "/api" : "/apis"}/${apiVersion}/namespaces/${namespace}/${resource}`;
}

const getObjectPath = ({ kind, metadata }) => `${getCollectionPath(kind, metadata.namespace)}/${metadata.name}`;

/** Sends a request, and returns the body of the response. Throws unless it succeeds. */
export async function sendRequest(cluster, method, path, options) {
  const response = await cluster.request(method, path, options);
  if (response.code >= 300) throw new Error(`${method} ${path}: ${response.text}`);
  return response.json;
}

export async function readObjects(cluster, kinds, namespace) {
  const responses = await Promise.all(
    kinds.map((kind) => cluster.request("GET", `${getCollectionPath(kind, namespace)}/web`)),
  );
  return responses.filter(({ code }) => code !== 404).map(({ json }) => json);
}

/** Returns the Secrets in which Helm stores the revisions of the release. */
export async function readHelmRecords(cluster, namespace) {
  const query = { labelSelector: "owner=helm" };
  const { items } = await sendRequest(cluster, "GET", getCollectionPath("Secret", namespace), { query });
  return items.map((item) => ({ apiVersion: "v1", kind: "Secret", ...item }));
}

/** Deletes the objects `current`, and creates `saved` with their values and managedFields. */
export async function restoreObjects(cluster, current, saved) {
  await Promise.all(current.map((object) => sendRequest(cluster, "DELETE", getObjectPath(object))));
  const restore = async (object) => {
    const { uid, resourceVersion, managedFields, ...metadata } = object.metadata;
    const path = getCollectionPath(object.kind, metadata.namespace);
    const body = await sendRequest(cluster, "POST", path, { body: { ...object, metadata } });
    body.metadata.managedFields = managedFields ?? [{}];
    await sendRequest(cluster, "PUT", getObjectPath(object), { body });
  };
  await Promise.all(saved.map(restore));
}

const patchContainer = (container) => ({ spec: { template: { spec: { containers: [container] } } } });

const WORKLOAD_EDITS = [
  { manager: "kube-controller-manager", subresource: "/scale", body: { spec: { replicas: 9 } } },
  { manager: "kubectl-set", type: STRATEGIC_PATCH, body: patchContainer({ name: "app", image: "web:hotfix" }) },
  {
    manager: "kubectl-edit",
    type: STRATEGIC_PATCH,
    body: patchContainer({
      name: "app",
      env: [
        { name: "DEBUG", value: "1" },
        { name: "A", value: "manual" },
      ],
    }),
  },
  { manager: "injector", type: STRATEGIC_PATCH, body: patchContainer({ name: "agent", image: "agent:1" }) },
  { manager: "kubectl-rollout", body: { spec: { template: { metadata: { annotations: { restartedAt: "now" } } } } } },
];

const METADATA_EDITS = [
  { manager: "kubectl-label", body: { metadata: { labels: { tier: "manual", oncall: "yes" } } } },
  { manager: "kubectl-annotate", body: { metadata: { annotations: { note: null } } } },
  { manager: "operator", type: "application/apply-patch+yaml", body: { metadata: { labels: { team: "a" } } } },
];

/** By kind, the edits of other field managers beside those of the metadata. */
const EDITS = {
  Deployment: WORKLOAD_EDITS,
  StatefulSet: WORKLOAD_EDITS,
  ConfigMap: [{ manager: "kubectl-patch", body: { data: { a: "manual", extra: "x" } } }],
  Secret: [{ manager: "rotator", body: { data: { token: "eg==", extra: "eg==" } } }],
  Service: [{ manager: "mesh", type: STRATEGIC_PATCH, body: { spec: { ports: [{ port: 80, targetPort: 15001 }] } } }],
  ServiceAccount: [{ manager: "registry", body: { imagePullSecrets: [{ name: "injected" }] } }],
  CronJob: [{ manager: "kubectl-patch", body: { spec: { suspend: true } } }],
  HorizontalPodAutoscaler: [{ manager: "kubectl-edit", body: { spec: { minReplicas: 4 } } }],
  Role: [{ manager: "kubectl-edit", body: { rules: [{ apiGroups: [""], resources: ["*"], verbs: ["get"] }] } }],
  Widget: [
    { manager: "operator", body: { spec: { size: 7, settings: { extra: "x" } } } },
    { manager: "kubectl-edit", body: { spec: { tags: ["manual"], parts: [{ name: "c" }] } } },
  ],
};

/** Edits `object` as another field manager. */
export async function editObject(cluster, random, object) {
  const {
    manager,
    type = MERGE_PATCH,
    subresource = "",
    body,
  } = random.pick([...METADATA_EDITS, ...(EDITS[object.kind] ?? [])]);
  const isApply = type.includes("apply");
  const { apiVersion, kind } = object;
  await sendRequest(cluster, "PATCH", getObjectPath(object) + subresource, {
    type,
    body: isApply ? { apiVersion, kind, metadata: { name: "web", ...body.metadata } } : body,
    query: { fieldManager: manager, force: isApply || undefined },
  });
}
