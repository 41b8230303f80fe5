// How `diff` pairs objects, chooses a writer, and follows each tool.
import assert from "node:assert/strict";
import { test } from "node:test";
import { diff, toYaml } from "fieldlens";
import { withHelmMetadata } from "./histories.mjs";
import {
  createApplyStep,
  createClientSideStep,
  createConfigMap,
  createPatchStep,
  createQueue,
  createQueueCrd,
  createWorkload,
  listFindings,
  replayHistory,
} from "./objects.mjs";

const formatDocuments = (...objects) => objects.map((object) => toYaml(object)).join("---\n");
const listVerdicts = ({ objects }) => objects.map(({ verdict }) => verdict);
const createLiveObject = (...history) => replayHistory(history).live;
const diffObject = (live, desired, options) => diff(live, desired, options).objects[0];
const createInNamespace = (namespace, data) => createConfigMap(data, { namespace });

test("objects are paired by kind, namespace and name, and an invalid object does not stop the others", () => {
  const [east, west] = ["east", "west"].map((name) =>
    createLiveObject(createApplyStep("me", createInNamespace(name, { at: name }))),
  );
  const broken = { ...east, metadata: { name: "limits", namespace: "bad", managedFields: [{ operation: "Nope" }] } };
  const live = formatDocuments({ apiVersion: "v1", kind: "List", items: [east, broken, west] });
  const kustomization = { apiVersion: "kustomize.config.k8s.io/v1beta1", kind: "Kustomization" };
  const manifests = ["west", "bad", "east", "north"].map((name) => createInNamespace(name, { at: "west" }));
  const report = diff(live, formatDocuments(...manifests, { replicas: 2 }, kustomization), { manager: "me" });
  assert.deepEqual(listVerdicts(report), ["unchanged", "error", "change", "create", "error", "skipped"]);
  assert.deepEqual(report.objects.map(({ liveIndex }) => liveIndex).slice(0, 4), [2, 1, 0, undefined]);
  assert.deepEqual([report.objects[1].error.code, report.objects[1].error.input], ["managed-fields", "live"]);
  assert.equal(report.summary, "6 objects: 2 unusable, 1 changed, 1 created, 1 unchanged, 1 skipped.");

  assert.match(diffObject(live, createConfigMap({ at: "east" })).error.message, /several namespaces/);
  assert.equal(diffObject(live, createConfigMap({ at: "east" }), { namespace: "east" }).verdict, "unchanged");
});

test("unparsable text throws an error that names the input", () => {
  assert.throws(() => diff(null, "a: [1\nb: 2"), { code: "syntax", input: "desired" });
  assert.throws(() => diff("data: {}", createConfigMap({})), { code: "not-an-object", input: "live" });
});

test("swapped inputs are reported", () => {
  assert.match(
    diff(createConfigMap({ a: "1" }), createLiveObject(createApplyStep("me", createConfigMap({ a: "1" })))).summary,
    /swapped/,
  );
});

test("a CRD in the input supplies its schema, and without one findings are marked as guessed", () => {
  const live = createLiveObject(
    { crd: createQueueCrd("v1") },
    createApplyStep("other", createQueue({ spec: { depth: 1 } })),
  );
  const desired = createQueue({ metadata: { labels: { a: "b" } }, spec: { depth: 2 } });
  const listGuessedFlags = ({ findings }) => findings.map(({ path, guessed }) => [path, guessed]);
  assert.deepEqual(listGuessedFlags(diffObject(live, desired, { manager: "me" })), [
    [".spec.depth", true],
    [".metadata.labels.a", undefined],
  ]);
  assert.deepEqual(
    listGuessedFlags(diffObject(live, formatDocuments(desired, createQueueCrd("v1")), { manager: "me" }))[0],
    [".spec.depth", undefined],
  );
});

test("a manifest at another version than the live object is compared at its own version", () => {
  const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "billing" };
  const createAutoscaler = (version, spec) => ({
    apiVersion: `autoscaling/${version}`,
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "billing" },
    spec: { scaleTargetRef, maxReplicas: 9, ...spec },
  });
  const metrics = [
    { type: "Resource", resource: { name: "cpu", target: { type: "Utilization", averageUtilization: 60 } } },
  ];
  const live = createLiveObject(createApplyStep("other", createAutoscaler("v2", { metrics })));
  const report = diffObject(live, createAutoscaler("v1", { targetCPUUtilizationPercentage: 70 }), { manager: "me" });
  assert.deepEqual(listFindings(report), ["conflict .spec.metrics other"]);
  assert.match(report.findings[0].message, /averageUtilization` is `60` .* `70`/);
});

test("the inferred manager is the applier of most of the manifest, and never one that owns none of it", () => {
  const live = createLiveObject(
    createApplyStep("few", createConfigMap({ a: "1" })),
    createApplyStep("many", createConfigMap({ b: "1", c: "1" })),
  );
  const { writer } = diffObject(live, createConfigMap({ a: "1", b: "2", c: "1" }));
  assert.equal(writer.manager, "many");
  assert.match(writer.reason, /owns most/);
  assert.equal(diffObject(live, createConfigMap({ d: "1" })).writer.manager, "kubectl");
  assert.equal(
    diffObject(createLiveObject(createClientSideStep(createConfigMap({ a: "1" }))), createConfigMap({ a: "2" }))
      .verdict,
    "change",
  );
});

test("shared ownership is no conflict", () => {
  const report = diffObject(
    createLiveObject(createApplyStep("other", createConfigMap({ a: "1" }))),
    createConfigMap({ a: "1" }),
    { manager: "me" },
  );
  assert.deepEqual(
    [report.verdict, report.findings.map(({ kind }) => kind), report.fixes],
    ["ownership", ["claimed"], []],
  );
});

test("updates, patches and subresources", () => {
  const live = createLiveObject(
    createApplyStep("other", createWorkload({ spec: { replicas: 2, minReadySeconds: 5 } })),
  );
  const byPatch = diffObject(live, "spec: {replicas: 3, minReadySeconds: null}", { write: "merge" });
  assert.deepEqual(listFindings(byPatch), ["deleted .spec.minReadySeconds other", "taken .spec.replicas other"]);
  const operations = [{ op: "remove", path: "/spec/replicas" }];
  assert.deepEqual(listFindings(diffObject(live, operations, { write: "json" })), ["reset .spec.replicas other"]);
  assert.equal(diffObject(live, createWorkload({ spec: { replicas: 2 } }), { write: "update" }).verdict, "delete");

  const scale = { apiVersion: "autoscaling/v1", kind: "Scale", metadata: { name: "billing" }, spec: { replicas: 4 } };
  assert.deepEqual(listFindings(diffObject(live, scale, { manager: "me", subresource: "scale" })), [
    "conflict .spec.replicas other",
  ]);
  const status = { ...createWorkload({ spec: { replicas: 4 } }), status: { replicas: 2 } };
  assert.deepEqual(listFindings(diffObject(live, status, { manager: "me", subresource: "status" })), [
    "ignored .spec.replicas",
  ]);
});

test("`stored` is the next live object", () => {
  const live = createLiveObject(createApplyStep("other", createConfigMap({ a: "1" })));
  assert.equal(diffObject(live, createConfigMap({ a: "2" }), { manager: "me", stored: true }).stored, undefined);
  const { stored } = diffObject(live, createConfigMap({ a: "2" }), { manager: "me", force: true, stored: true });
  assert.equal(diffObject(stored, createConfigMap({ a: "2" }), { manager: "me" }).verdict, "unchanged");
});

test("Helm adds its metadata, and skips hooks", () => {
  const live = createLiveObject(createApplyStep("helm", withHelmMetadata(createConfigMap({ a: "1" }))));
  assert.equal(diffObject(live, createConfigMap({ a: "1" })).verdict, "unchanged");
  assert.equal(diffObject(live, createConfigMap({ a: "1" }), { manager: "helm", preset: "none" }).verdict, "delete");
  assert.equal(diffObject(live, createConfigMap({ a: "1" }), { release: "other" }).verdict, "refused");
  const hook = createConfigMap({}, { annotations: { "helm.sh/hook": "test" } });
  assert.equal(diffObject(null, hook, { preset: "helm" }).verdict, "skipped");
});

test("Argo CD forces, keeps its tracking id, and takes over from client-side apply", () => {
  const annotations = { "argocd.argoproj.io/tracking-id": "store:/ConfigMap:shop/limits" };
  const live = createLiveObject(
    createClientSideStep(createConfigMap({ a: "1", old: "1" })),
    createApplyStep("argocd-controller", createConfigMap({ a: "1" }, { annotations })),
    createPatchStep("kubectl-edit", "merge", { data: { a: "2" } }),
  );
  for (const release of [undefined, "store"]) {
    const report = diffObject(live, createConfigMap({ a: "1" }), { manager: "argocd-controller", release });
    assert.deepEqual(listFindings(report), [
      "deleted .data.old kubectl-client-side-apply",
      "taken .data.a kubectl-edit",
    ]);
  }
});

test("Flux reverts kubectl's edits, unless the ssa annotation is Merge or Ignore", () => {
  const labels = { "kustomize.toolkit.fluxcd.io/name": "apps", "kustomize.toolkit.fluxcd.io/namespace": "flux-system" };
  const live = createLiveObject(
    createApplyStep("kustomize-controller", createConfigMap({ a: "1" }, { labels })),
    createPatchStep("kubectl-edit", "merge", { data: { b: "1" } }),
  );
  const report = diffObject(live, createConfigMap({ a: "1" }));
  assert.deepEqual([report.writer.preset, listFindings(report)], ["flux", ["deleted .data.b kubectl-edit"]]);
  assert.match(report.findings[0].message, /Flux takes over the fields of `kubectl-edit/);
  const createWithSsaPolicy = (ssa) =>
    createConfigMap({ a: "1" }, { annotations: { "kustomize.toolkit.fluxcd.io/ssa": ssa } });
  assert.deepEqual(
    [diffObject(live, createWithSsaPolicy("Merge")).verdict, diffObject(live, createWithSsaPolicy("Ignore")).verdict],
    ["change", "skipped"],
  );
});
