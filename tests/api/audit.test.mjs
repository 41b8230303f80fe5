import assert from "node:assert/strict";
import { test } from "node:test";
import { audit, blame, loadSchemas, startAudit, toYaml } from "fieldlens";
import {
  applyAs,
  createAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createWidget,
  createWidgetCrd,
  formatList,
} from "../support/objects.mjs";

const settings = createConfigMap({ a: "1", b: "2" });
const listFindings = (text, options) => audit(text, options).flagged.flatMap((object) => object.findings);
const listCodes = (text, options) => listFindings(text, options).map((finding) => finding.code);

test("client-side apply is reported only if the object also has an applier", () => {
  const clientSide = createAs("kubectl-client-side-apply", settings);
  assert.deepEqual(listCodes(clientSide), []);
  assert.deepEqual(listFindings(applyAs(clientSide, "argocd-controller", settings)), [
    {
      code: "client-side-leftover",
      message: "`kubectl-client-side-apply (update)` still owns fields alongside `argocd-controller`.",
      fields: 2,
      paths: [".data.a", ".data.b"],
    },
  ]);
  assert.deepEqual(listCodes(applyAs(createAs("helm", settings), "helm", settings)), ["client-side-leftover"]);
  assert.deepEqual(listCodes(createScaledDeployment()), []);
});

test("cleared managedFields are reported, before and after the next apply", () => {
  assert.deepEqual(listCodes(settings), ["no-managed-fields"]);
  const cleared = { ...settings, metadata: { name: "settings", namespace: "shop" } };
  assert.deepEqual(listCodes(applyAs(cleared, "ci", createConfigMap({ a: "1" }))), ["before-first-apply"]);
});

test("several appliers count where they share a value, not just the key of an item", () => {
  const live = applyAs(null, "ci", createDeployment());
  const createPartialManifest = (container) => ({
    ...createDeployment(),
    metadata: { name: "web" },
    spec: { template: { spec: { containers: [{ name: "app", ...container }] } } },
  });
  assert.deepEqual(listCodes(applyAs(live, "mesh", createPartialManifest({ tty: true }))), []);
  const [{ code, paths }] = listFindings(applyAs(live, "mesh", createPartialManifest({ image: "web:1" })));
  assert.deepEqual([code, paths], ["several-appliers", ['.spec.template.spec.containers[name="app"].image']]);
});

test("an entry at a removed or retired version is reported", () => {
  const retired = applyAs(null, "old", createDeployment()).replace(
    "- apiVersion: apps/v1",
    "- apiVersion: apps/v1beta2",
  );
  assert.deepEqual(listCodes(retired), ["retired-version"]);
  assert.match(blame(retired).objects[0].managers[0].owner.warning, /causes no conflicts/);

  const schemas = loadSchemas(createWidgetCrd(["v1", "v1beta1"]));
  const live = applyAs(null, "old", createWidget({ size: 2 }, "v1beta1"), { schemas }).replace("/v1beta1", "/v1");
  assert.deepEqual(listCodes(live, { schemas }), []);
  assert.deepEqual(listCodes(formatList(live, toYaml(createWidgetCrd()))), ["removed-version", "no-managed-fields"]);
});

test("bytes are those of compact JSON, by manager and by kind", () => {
  const objects = [
    applyAs(createScaledDeployment(), "helm", createDeployment(), { output: "object" }),
    applyAs(null, "helm", settings, { output: "object" }),
  ];
  const countBytes = (value) => JSON.stringify(value).length;
  const totalBytes = objects.reduce((sum, object) => sum + countBytes(object), 0);
  const bytesWithoutManagedFields = objects.reduce(
    (sum, object) => sum + countBytes({ ...object, metadata: { ...object.metadata, managedFields: undefined } }),
    0,
  );
  const report = audit(objects);
  assert.deepEqual(
    [report.objects, report.bytes, report.managedFieldsBytes],
    [2, totalBytes, totalBytes - bytesWithoutManagedFields],
  );
  assert.deepEqual(
    report.byManager.map(({ name, objects }) => [name, objects]),
    [
      ["helm", 2],
      ["kubectl", 1],
    ],
  );
  assert.deepEqual(
    report.byKind.map(({ name }) => name),
    ["Deployment.apps", "ConfigMap"],
  );
});

test("an auditor continues after unreadable input", () => {
  const auditor = startAudit();
  assert.deepEqual(auditor.add("a: ["), []);
  assert.deepEqual(auditor.add(createScaledDeployment())[0].managers, ["helm", "kubectl (update, scale)"]);
  const { objects, errors } = auditor.finish();
  assert.deepEqual([objects, errors.map((error) => error.code)], [1, ["syntax"]]);
  assert.throws(() => auditor.add(createScaledDeployment()), /has finished/);
  assert.throws(() => audit("a: ["), { code: "syntax" });
});
