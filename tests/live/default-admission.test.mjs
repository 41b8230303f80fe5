// Subresources that act on their parent, and updates under the default admission plugins, against a real server.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { apply, patch, update } from "fieldlens";
import { startCluster } from "../support/cluster.mjs";

const cluster = await startCluster({
  defaultAdmission: true,
  kubernetesVersion: process.env.FIELDLENS_TEST_KUBERNETES_VERSION,
});
after(cluster.stop);

const NAMESPACE = "/api/v1/namespaces/test";
const APPLY = "application/apply-patch+yaml";
const options = { manager: "ci", kubernetesVersion: cluster.kubernetesVersion };
const sendRequest = (method, path, body, type) =>
  cluster.request(method, path, { body, type, query: { fieldManager: "ci" } });
const readObject = async (path) => (await cluster.request("GET", path)).json;

async function createObject(path, manifest) {
  const response = await sendRequest("PATCH", path, manifest, APPLY);
  assert.equal(response.code, 201, response.text);
  return readObject(path);
}

await createObject(NAMESPACE, { apiVersion: "v1", kind: "Namespace", metadata: { name: "test" } });
const ACCOUNT = `${NAMESPACE}/serviceaccounts/default`;
await createObject(ACCOUNT, { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default" } });

/** Removes the values that depend on the server's clock or storage. */
function removeVolatileFields(object) {
  const isTime = (key) => /^(time|lastTransitionTime|deletionTimestamp)$/.test(key);
  const replaceValue = (key, value) => (key === "resourceVersion" ? undefined : isTime(key) ? "time" : value);
  return JSON.parse(JSON.stringify(object, replaceValue));
}

/** Sends one write to the object at `path`, and asserts that the engine predicts the status and the stored object. */
async function assertPredicted(path, method, body, { subresource, type } = {}) {
  const live = await readObject(path);
  const write = { [APPLY]: apply, "application/merge-patch+json": patch }[type] ?? update;
  const outcome = write(live, body, { ...options, subresource, ...(write === patch && { type: "merge" }) });
  const response = await sendRequest(method, subresource ? `${path}/${subresource}` : path, body, type);
  assert.equal(outcome.ok || outcome.code, response.code < 300 || response.code, outcome.message ?? response.text);
  if (outcome.ok) assert.deepEqual(removeVolatileFields(outcome.object), removeVolatileFields(await readObject(path)));
  return outcome;
}

const createPodManifest = (name, spec, metadata) => ({
  apiVersion: "v1",
  kind: "Pod",
  metadata: { name, ...metadata },
  spec: { containers: [{ name: "app", image: "app:1" }], ...spec },
});

async function createPod(name, spec, metadata) {
  const path = `${NAMESPACE}/pods/${name}`;
  await createObject(path, createPodManifest(name, spec, metadata));
  return path;
}

test("binding assigns a Pod to a node once", async () => {
  const bindPod = (path, metadata, target) =>
    assertPredicted(path, "POST", { apiVersion: "v1", kind: "Binding", metadata, target }, { subresource: "binding" });
  const [path, node] = [await createPod("bound"), { name: "node" }];
  await bindPod(path, { name: "other" }, node);
  await bindPod(path, { name: "bound", uid: "other" }, node);
  await bindPod(path, { name: "bound" }, { kind: "Pod" });
  assert.ok((await bindPod(path, { name: "bound", annotations: { a: "b" }, labels: { c: "d" } }, node)).changed);
  await bindPod(path, { name: "bound" }, node);
  await bindPod(await createPod("gated", { schedulingGates: [{ name: "gate" }] }), { name: "gated" }, node);
});

test("eviction starts the deletion of a Pod", async () => {
  const evictPod = (path, deleteOptions) => {
    const body = {
      apiVersion: "policy/v1",
      kind: "Eviction",
      metadata: { name: path.split("/").at(-1) },
      deleteOptions,
    };
    return assertPredicted(path, "POST", body, { subresource: "eviction" });
  };
  const path = await createPod("evicted", { nodeName: "node" });
  await evictPod(path, { dryRun: ["All"] });
  assert.equal((await evictPod(path)).object.metadata.deletionGracePeriodSeconds, 30);
  await evictPod(path, { gracePeriodSeconds: 60 });
  await evictPod(path, { gracePeriodSeconds: 20 });
  await evictPod(await createPod("unscheduled", {}, { finalizers: ["example.com/keep"] }));
});

test("a token request leaves the ServiceAccount unchanged", async () => {
  for (const [metadata, expirationSeconds] of [[{}], [{ name: "default" }, 600], [{}, 599], [{ name: "other" }]]) {
    const body = {
      apiVersion: "authentication.k8s.io/v1",
      kind: "TokenRequest",
      metadata,
      spec: { expirationSeconds },
    };
    await assertPredicted(ACCOUNT, "POST", body, { subresource: "token" });
  }
});

test("finalize replaces the finalizers of a Namespace", async () => {
  for (const finalizers of [["kubernetes", "example.com/cleanup"], []]) {
    const live = await readObject(NAMESPACE);
    const metadata = { ...live.metadata, annotations: { count: String(finalizers.length) } };
    const body = { ...live, metadata, spec: { finalizers }, status: { phase: "Terminating" } };
    assert.ok((await assertPredicted(NAMESPACE, "PUT", body, { subresource: "finalize" })).changed);
  }
});

test("these subresources accept no patch", async () => {
  const pod = await createPod("patched");
  for (const [subresource, path] of Object.entries({
    binding: pod,
    eviction: pod,
    token: ACCOUNT,
    finalize: NAMESPACE,
  })) {
    const outcome = await assertPredicted(path, "PATCH", {}, { subresource, type: "application/merge-patch+json" });
    assert.equal(outcome.code, 405);
  }
});

test("a Pod keeps what the default plugins added", async () => {
  const gpu = { key: "gpu", operator: "Exists" };
  const path = await createPod("admitted", { tolerations: [gpu] });
  const applySpec = (spec) => assertPredicted(path, "PATCH", createPodManifest("admitted", spec), { type: APPLY });
  assert.equal((await applySpec({ tolerations: [gpu] })).changed, false);
  await applySpec({ tolerations: [gpu, { key: "spot", operator: "Exists" }] });

  const live = await readObject(path);
  const spec = {
    ...live.spec,
    priority: undefined,
    preemptionPolicy: undefined,
    tolerations: live.spec.tolerations.slice(0, 2),
  };
  assert.ok((await assertPredicted(path, "PUT", { ...live, spec })).ok);
});

test("a claim keeps its default storage class and protection finalizer", async () => {
  const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
  const storageClass = {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name: "fast", annotations },
  };
  await createObject("/apis/storage.k8s.io/v1/storageclasses/fast", {
    ...storageClass,
    provisioner: "example.com/disk",
  });
  const path = `${NAMESPACE}/persistentvolumeclaims/data`;
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } };
  const manifest = { apiVersion: "v1", kind: "PersistentVolumeClaim", metadata: { name: "data" }, spec };
  await createObject(path, manifest);
  const labeled = { ...manifest, metadata: { name: "data", labels: { a: "b" }, finalizers: ["example.com/keep"] } };
  const { object } = await assertPredicted(path, "PATCH", labeled, { type: APPLY });
  assert.ok(object.metadata.finalizers.includes("kubernetes.io/pvc-protection"));
});
