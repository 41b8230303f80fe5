import assert from "node:assert/strict";
import { test } from "node:test";
import {
  createClaim,
  createConfigMap,
  createDeployment,
  createObject,
  deploy,
  edit,
  formatObjects,
  HELM,
  HELM_3,
  install,
  listPaths,
  listVerdicts,
  predict,
  predictObject,
  scale,
} from "./objects.mjs";

const settings = createConfigMap({ a: "1" });
const claim = createClaim("standard");

test("an object that left the chart is pruned, unless it is kept or only inherits the annotations", () => {
  const kept = createConfigMap({}, { name: "kept", annotations: { "helm.sh/resource-policy": "keep" } });
  const live = install([settings, claim, kept], HELM);
  const { labels, annotations } = live[0].metadata;
  live.push(...install(createConfigMap({}, { name: "child", labels, annotations }), { manager: "operator" }));

  const report = predict(live, settings, HELM);
  assert.deepEqual(listVerdicts(report), { settings: "unchanged", data: "prune", kept: "skipped" });
  assert.deepEqual([report.verdict, report.objects[1].findings[0].kind], ["prune", "prune"]);
  assert.deepEqual(listVerdicts(predict(live, settings, { ...HELM, prune: false })), { settings: "unchanged" });
});

test("the previous revision shows a pruned object that the live input lacks", () => {
  const report = predict(install(settings, HELM), settings, { ...HELM, previous: [settings, claim] });
  assert.deepEqual(listVerdicts(report), { settings: "unchanged", data: "prune" });
});

test("one manifest of a larger release prunes nothing unless prune is set", () => {
  const live = install([settings, claim, createDeployment()], HELM);
  assert.equal(predict(live, settings, HELM).verdict, "unchanged");
  assert.equal(predict(live, settings, { ...HELM, prune: true }).verdict, "prune");
});

test("an existing object without the release's metadata aborts the whole deploy", () => {
  const live = install(settings, { manager: "kubectl" });
  const report = predict(live, [claim, settings], HELM);
  assert.deepEqual([report.verdict, report.aborted.cause, report.aborted.blocked], ["refused", 1, [0]]);
  assert.deepEqual(
    report.objects[1].fixes.map((fix) => [fix.kind, fix.takeOwnership]),
    [["take-ownership", true]],
  );
  assert.equal(predict(live, settings, { ...HELM, takeOwnership: true }).verdict, "change");
});

test("the release namespace comes from the options, and overwrites the live annotation", () => {
  const annotations = { "meta.helm.sh/release-namespace": "elsewhere" };
  const live = edit(install(settings, HELM)[0], "kubectl-annotate", { metadata: { annotations } });
  assert.deepEqual(listPaths(predictObject(live, settings, HELM), "conflict"), [
    ".metadata.annotations.meta.helm.sh/release-namespace",
  ]);
});

test("only an install sends the files in crds/, without the release's metadata", () => {
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object" } } }];
  const spec = { group: "example.com", scope: "Namespaced", names: { plural: "widgets", kind: "Widget" }, versions };
  const crd = createObject(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "widgets.example.com",
    { spec },
    { namespace: undefined },
  );
  const render = (path) => `---\n# Source: ${path}\n${JSON.stringify(crd)}\n${formatObjects(settings)}`;

  const [installed, ...live] = install(render("shop/crds/widget.yaml"), HELM);
  assert.equal(installed.metadata.annotations, undefined);
  assert.equal(predictObject(live, render("shop/charts/base/crds/widget.yaml"), HELM).verdict, "skipped");
  assert.equal(predictObject(live, render("shop/templates/crds/widget.yaml"), HELM).verdict, "create");
});

test("an existing hook is recreated if the upgrade runs it", () => {
  const createHook = (event) => createConfigMap({}, { name: "hook", annotations: { "helm.sh/hook": event } });
  const live = [...install(createHook("pre-upgrade"), { manager: "helm", preset: "none" }), ...install(settings, HELM)];
  const getVerdict = (event) => predictObject(live, [createHook(event), settings], HELM).verdict;
  assert.deepEqual(["pre-upgrade", "test"].map(getVerdict), ["recreate", "skipped"]);
});

test("helm-controller forces and adopts", () => {
  const [manifest, options] = [createDeployment({ replicas: 2 }), { ...HELM, manager: "helm-controller" }];
  const report = predictObject(scale(install(manifest, options)[0], 7), manifest);
  assert.deepEqual(listPaths(report, "taken"), [".spec.replicas"]);
  assert.equal(predict(install(settings, { manager: "kubectl" }), settings, options).verdict, "change");
});

test("a HelmRelease supplies the mode and disables adoption", () => {
  const options = { ...HELM, manager: "helm-controller" };
  const createHelmRelease = (spec) => createObject("helm.toolkit.fluxcd.io/v2", "HelmRelease", "shop", { spec });
  const foreign = install(settings, { manager: "kubectl" });
  const strict = createHelmRelease({
    install: { disableTakeOwnership: true },
    upgrade: { disableTakeOwnership: true },
  });
  assert.equal(predictObject(foreign, [settings, strict], options).verdict, "refused");
  const clientSide = createHelmRelease({ upgrade: { serverSideApply: "disabled" } });
  assert.equal(predictObject(install(settings, options), [settings, clientSide], options).writer.mode, "client-side");
});

test("forceReplace removes other managers' fields, and is rejected with server-side apply", () => {
  const live = edit(install(settings, HELM_3)[0], "operator", { data: { extra: "1" } });
  assert.deepEqual(deploy(live, settings, { ...HELM, forceReplace: true })[0].data, { a: "1" });
  assert.equal(predict(live, settings, { ...HELM, forceReplace: true, serverSide: true }).verdict, "refused");
});
