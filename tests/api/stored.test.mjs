// Cases that a 1.34 server cannot test: objects from other releases, hand-written objects, caveats and messages.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, loadSchemas, patch, update } from "fieldlens";

const options = { manager: "test", now: "2030-01-01T00:00:00Z" };
const createObject = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: "a" }, ...rest });
const createTemplate = (spec) => ({ metadata: { labels: { a: "1" } }, spec });
const createWorkload = (kind, spec = { containers: [{ name: "app", image: "a:1" }] }, rest = {}) =>
  createObject("apps/v1", kind, {
    spec: { selector: { matchLabels: { a: "1" } }, template: createTemplate(spec), ...rest },
  });
const createLiveObject = (manifest) => apply(null, manifest, options).object;
const applyMergePatch = (live, body, overrides) => patch(live, body, { ...options, type: "merge", ...overrides });
const listCaveats = (outcome, code) => outcome.caveats.filter((caveat) => caveat.code === code).map((c) => c.message);

test("an unknown field is kept only if the live object has it", () => {
  const live = createLiveObject(createWorkload("Deployment"));
  live.spec.template.spec.containers[0].future = 1;
  const body = structuredClone(live);
  body.spec.template.spec.containers.unshift({ name: "new", image: "a:1", future: 2, stray: 3 });
  body.spec.future = 4;
  const { spec } = update(live, body, options).object;
  const getUnknownFields = ({ future, stray }) => [future, stray];
  assert.deepEqual([spec, ...spec.template.spec.containers].map(getUnknownFields), [
    [undefined, undefined],
    [2, undefined],
    [1, undefined],
  ]);
});

test("a field that a loaded OpenAPI document declares is kept", () => {
  const properties = { apiVersion: { type: "string" }, kind: { type: "string" }, future: { type: "string" } };
  const definition = {
    type: "object",
    properties: { ...properties, metadata: { type: "object" } },
    "x-kubernetes-group-version-kind": [{ group: "", version: "v1", kind: "ConfigMap" }],
  };
  const schemas = loadSchemas({ swagger: "2.0", definitions: { "io.k8s.api.core.v1.ConfigMap": definition } });
  const result = applyMergePatch(
    createLiveObject(createObject("v1", "ConfigMap")),
    { future: "a", stray: "b" },
    { schemas },
  ).object;
  assert.deepEqual([result.future, result.stray], ["a", undefined]);
});

test("the null creationTimestamp of an older server is no change", () => {
  const live = createLiveObject(createWorkload("Deployment"));
  live.spec.template.metadata.creationTimestamp = null;
  assert.equal(apply(live, createWorkload("Deployment"), options).changed, false);
  assert.equal(update(live, live, options).changed, false);
});

test("defaults that a hand-written live object lacks are no change to its immutable fields", () => {
  const claim = { metadata: { name: "a" }, spec: { resources: { requests: { storage: "1024Mi" } } } };
  const live = createWorkload("StatefulSet", undefined, { volumeClaimTemplates: [claim] });
  assert.equal(update(live, { ...live, spec: { ...live.spec, replicas: 2 } }, options).ok, true);
  assert.equal(applyMergePatch(live, { spec: { volumeClaimTemplates: null } }).code, 422);
});

test("a field that some releases drop is kept, with a caveat until the cluster has shown that it does", () => {
  const volumes = [
    { name: "a", image: { reference: "a:1" } },
    { name: "b", emptyDir: { mode: 0o700 } },
  ];
  const manifest = createWorkload("Deployment", { containers: [{ name: "app", image: "a:1" }], volumes });
  const first = apply(null, manifest, options);
  assert.deepEqual(first.object.spec.template.spec.volumes, [
    { name: "a", image: { reference: "a:1", pullPolicy: "IfNotPresent" } },
    volumes[1],
  ]);
  const [alpha, beta, ...others] = listCaveats(first, "server-dependent");
  assert.match(alpha, /EmptyDirVolumeMode.*not the default in Kubernetes 1\.37/);
  assert.match(beta, /ImageVolume.*the default since Kubernetes 1\.35/);
  assert.deepEqual(others, []);
  assert.deepEqual(listCaveats(applyMergePatch(first.object, { spec: { replicas: 2 } }), "server-dependent"), []);
});

test("allocated values are named, unless the object has them", () => {
  const createService = (spec) => createObject("v1", "Service", { spec: { type: "NodePort", ...spec } });
  const getAllocatedCaveats = (spec) => listCaveats(apply(null, createService(spec), options), "allocated").join();
  assert.match(getAllocatedCaveats({ ports: [{ port: 80 }] }), /ipFamilies.*clusterIP.*nodePort/);
  assert.equal(getAllocatedCaveats({ clusterIP: "10.0.0.1", ports: [{ port: 80, nodePort: 30080 }] }), "");
});

test("a refusal names the field by its keys, and no value of a Secret", () => {
  const createWithProbe = (readinessProbe) =>
    createWorkload("Deployment", { containers: [{ name: "app", image: "a:1", readinessProbe }] });
  const live = createLiveObject(createWithProbe({ exec: { command: ["a"] } }));
  assert.match(
    apply(live, createWithProbe({ tcpSocket: { port: 1 } }), { manager: "other" }).message,
    /containers\[name="app"\]\.readinessProbe\.tcpSocket: must not be set together with exec/,
  );
  const secret = createLiveObject(createObject("v1", "Secret", { immutable: true, stringData: { key: "one" } }));
  for (const body of [{ data: { key: "dHdv" } }, { data: { key: "dHdv!" } }]) {
    const { message } = applyMergePatch(secret, body);
    assert.match(message, /\.data\.key: /);
    assert.doesNotMatch(message, /dHdv|b25l/);
  }
});
