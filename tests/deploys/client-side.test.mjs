import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdits } from "fieldlens";
import { parse } from "yaml";
import {
  ARGO_CD,
  createConfigMap,
  createDeployment,
  createObject,
  deploy,
  edit,
  formatObjects,
  HELM,
  HELM_3,
  install,
  KUBECTL_CLIENT_SIDE,
  listManagers,
  listPaths,
  predict,
  predictObject,
  scale,
} from "./objects.mjs";

const previous = createDeployment({ replicas: 2 });
const TOOLS = [
  ["kubectl", KUBECTL_CLIENT_SIDE, {}],
  ["Argo CD", ARGO_CD, ARGO_CD],
  ["Helm", HELM_3, { ...HELM, previous }],
];

for (const [name, installOptions, options] of TOOLS) {
  const live = scale(install(previous, installOptions)[0], 9);

  test(`${name}: the mode comes from the live object, and a removed field is reset whoever owns it`, () => {
    const report = predictObject(live, createDeployment(), options);
    assert.equal(report.writer.mode, "client-side");
    assert.deepEqual(listPaths(report, "reset"), [".spec.replicas"]);
    assert.equal(parse(report.stored).spec.replicas, 1);
  });

  test(`${name}: each fix for an autoscaler's replicas keeps them in the mode that runs it`, () => {
    const { fixes } = predictObject(live, previous, options);
    assert.ok(fixes.some(({ kind }) => kind === "server-side"));
    for (const fix of fixes) {
      const manifest = applyEdits(formatObjects(previous), fix.edits);
      const [stored] = deploy(fix.live ? parse(fix.live) : live, manifest, { ...options, serverSide: fix.serverSide });
      assert.equal(stored.spec.replicas, 9, fix.title);
    }
  });

  test(`${name}: retainKeys clears rollingUpdate when the strategy changes`, () => {
    const [stored] = deploy(live, createDeployment({ replicas: 9, strategy: { type: "Recreate" } }), options);
    assert.deepEqual(stored.spec.strategy, { type: "Recreate" });
  });
}

test("the preset kubectl is server-side, and also reports what plain kubectl apply resets", () => {
  const live = scale(install(previous, KUBECTL_CLIENT_SIDE)[0], 9);
  const report = predictObject(live, createDeployment(), { preset: "kubectl" });
  assert.deepEqual(
    [report.writer.mode, report.verdict, parse(report.stored).spec.replicas],
    ["server-side", "delete", 9],
  );
  assert.equal(report.findings.find(({ kind }) => kind === "reset").writer, "kubectl-client-side-apply");
  assert.deepEqual(
    listPaths(predictObject(live, createDeployment(), { preset: "kubectl", serverSide: true }), "reset"),
    [],
  );

  const listFixKinds = (options) => predictObject(live, previous, options).fixes.map(({ kind }) => kind);
  assert.ok(!listFixKinds({ preset: "kubectl" }).includes("drop"));
  assert.ok(listFixKinds({ preset: "kubectl", serverSide: true }).includes("drop"));
});

test("Helm without the previous revision estimates deletions, and promises no other manager's field", () => {
  const [live] = install(createConfigMap({ a: "1", legacy: "1" }), HELM_3);
  assert.deepEqual(listPaths(predictObject(live, createConfigMap({ a: "1" }), HELM), "deleted"), [".data.legacy"]);

  const [deployment] = install(previous, HELM_3);
  assert.equal(predictObject(deployment, previous, HELM).verdict, "unchanged");
  const report = predictObject(scale(deployment, 9), createDeployment(), HELM);
  assert.deepEqual([report.verdict, report.cause.code], ["unknown", "no-previous-revision"]);
  assert.deepEqual(listPaths(report, "uncertain"), [".spec.replicas"]);
});

test("Helm leaves drift in a custom resource, and kubectl corrects it", () => {
  const widget = createObject("example.com/v1", "Widget", "web", { spec: { size: 1 } });
  const getSize = (options) => {
    const live = edit(install(widget, options)[0], "operator", { spec: { size: 7 } });
    return deploy(live, widget, { ...options, previous: widget })[0].spec.size;
  };
  assert.deepEqual([getSize(HELM_3), getSize(KUBECTL_CLIENT_SIDE)], [7, 1]);
});

test("Helm's switch to server-side apply takes over its Update entry, and deletes what the chart omits", () => {
  const live = install(createConfigMap({ a: "1", legacy: "1" }), HELM_3);
  const [stored] = deploy(live, createConfigMap({ a: "2" }), { ...HELM, serverSide: true });
  assert.deepEqual([stored.data, listManagers(stored)], [{ a: "2" }, ["helm/Apply"]]);
});

test("Helm takes over nothing in an object that returns to a release which has already switched", () => {
  const [options, other] = [{ ...HELM, serverSide: true }, createConfigMap({}, { name: "other" })];
  const live = [
    ...install(createConfigMap({ a: "1", b: "2" }), { ...HELM_3, now: "2026-01-01T00:00:00Z" }),
    ...install(other, options),
  ];
  const manifests = [createConfigMap({ a: "1" }), other];
  const listDeleted = (previous) => listPaths(predictObject(live, manifests, { ...options, previous }), "deleted");
  assert.deepEqual([listDeleted([other]), listDeleted(manifests)], [[], [".data.b"]]);
});

test("kubectl rejects an unknown field, and Helm 3 drops it with a warning", () => {
  const manifest = createDeployment({ replica: 2 });
  assert.equal(predict([], manifest, KUBECTL_CLIENT_SIDE).verdict, "refused");
  const { verdict, findings } = predictObject([], manifest, HELM_3);
  assert.deepEqual([verdict, findings[0].kind, findings[0].severity], ["create", "unknown-field", "warning"]);
});
