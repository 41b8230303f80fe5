// Every built-in kind, read through the official JavaScript client, gives the same answers as its raw JSON.
import assert from "node:assert/strict";
import { test } from "node:test";
import { KubeConfig, KubernetesObjectApi } from "@kubernetes/client-node";
import { ObjectSerializer } from "@kubernetes/client-node/dist/serializer.js";
import { extract, matches, ownership } from "fieldlens";
import { NETWORK_POLICY, ROUTER_CRD, toWire } from "../support/client-manifests.mjs";
import { startCluster } from "../support/cluster.mjs";
import { BUILT_IN_KINDS } from "./harness/kinds.mjs";

const manager = "operator";

const EVENT_MODELS = { v1: "CoreV1Event", "events.k8s.io/v1": "EventsV1Event" };

/** Specs that use the fields which the client renames. */
const SPECS = {
  NetworkPolicy: toWire(NETWORK_POLICY).spec,
  LimitRange: { limits: [{ type: "Container", default: { cpu: "1" } }] },
  ResourceSlice: { devices: [{ name: "a", attributes: { cores: { int: 8 } } }] },
};

function listManifests() {
  const manifests = BUILT_IN_KINDS.filter((kind) => !kind.createOnly).flatMap(({ name: kind, versions }) =>
    Object.entries(versions).map(([apiVersion, content], index) => {
      const spec = SPECS[kind] && { spec: { ...content.spec, ...SPECS[kind] } };
      const name = `${apiVersion.split(/[./]/)[0]}-${index}`;
      const manifest = { apiVersion, kind, metadata: { name, labels: { app: "web" } }, ...content, ...spec };
      return JSON.parse(JSON.stringify(manifest).replaceAll('"ID"', '"default"'));
    }),
  );
  return [...manifests, toWire(ROUTER_CRD)];
}

test("objects from the client give the same answers as raw JSON", async (t) => {
  const cluster = await startCluster();
  t.after(cluster.stop);
  const config = new KubeConfig();
  config.loadFromFile(cluster.kubeconfig);
  const api = KubernetesObjectApi.makeApiClient(config);
  const options = { manager, kubernetesVersion: cluster.kubernetesVersion };
  const kinds = new Set();

  for (const manifest of listManifests()) {
    if (!(await api.resource(manifest.apiVersion, manifest.kind).catch(() => undefined))) continue;
    const path = await api.specUriPath(manifest, "patch");
    const request = { body: manifest, type: "application/apply-patch+yaml", query: { fieldManager: manager } };
    const response = await cluster.request("PATCH", path, request);
    assert.ok(response.code < 300, response.text);
  }

  // The server's own objects add the kinds that a test cannot create, such as APIService and FlowSchema.
  const resources = cluster
    .kubectl(["api-resources", "--verbs=list,patch", "--no-headers"])
    .trim()
    .split("\n")
    .map((line) => line.split(/ +/).slice(-3));
  for (const [apiVersion, , kind] of resources) {
    // Items have no `apiVersion` or `kind`. This generic API misses the model classes of Events, unlike the typed ones.
    const list = await api.list(apiVersion, kind);
    const toModel = (item) => (kind === "Event" ? ObjectSerializer.deserialize(item, EVENT_MODELS[apiVersion]) : item);
    for (const item of list.items.slice(0, 4).filter(({ metadata }) => metadata.managedFields)) {
      const reference = { apiVersion, kind, metadata: item.metadata };
      const [read, { json: raw }] = [
        await api.read(reference),
        await cluster.request("GET", await api.specUriPath(reference, "read")),
      ];
      const owner = { ...options, manager: raw.metadata.managedFields[0].manager };
      const configuration = extract(raw, { ...owner, output: "json" });
      for (const object of [read, toModel(item)].filter(
        (it) => it.metadata.resourceVersion === raw.metadata.resourceVersion,
      )) {
        const label = `${kind} ${raw.metadata.name}`;
        assert.deepEqual(ownership(object), ownership(raw), label);
        assert.equal(extract(object, { ...owner, output: "json" }), configuration, label);
        assert.deepEqual(matches(object, configuration, owner), matches(raw, configuration, owner), label);
        kinds.add(`${apiVersion} ${kind}`);
      }
    }
  }
  assert.deepEqual(
    resources
      .map(([apiVersion, , kind]) => `${apiVersion} ${kind}`)
      .filter((it) => !kinds.has(it) && !it.startsWith(ROUTER_CRD.spec.group)),
    [],
  );
});
