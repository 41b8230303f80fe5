import assert from "node:assert/strict";
import { test } from "node:test";
import { parse } from "yaml";
import {
  createClaim,
  createConfigMap,
  deploy,
  edit,
  HELM,
  install,
  KUBECTL_CLIENT_SIDE,
  listPaths,
  listVerdicts,
  predict,
  predictObject,
} from "./objects.mjs";

test("a named field manager on a client-side object is kubectl, unless its Apply entry shows otherwise", () => {
  const live = install(createConfigMap({ a: "1", legacy: "1" }), KUBECTL_CLIENT_SIDE);
  const manifest = createConfigMap({ a: "1" });
  assert.deepEqual(deploy(live, manifest, { manager: "ci" })[0].data, { a: "1" });

  const applied = deploy(live, manifest, { manager: "ci", preset: "none" });
  assert.deepEqual(applied[0].data, { a: "1", legacy: "1" });
  assert.equal(predictObject(applied, manifest, { manager: "ci" }).writer.preset, "none");
});

test("the conflict of an equally plausible applier counts, unless the writer is named", () => {
  const manifest = createConfigMap({ a: "1", b: "1" });
  const live = deploy(install(manifest, { manager: "ci" }), createConfigMap({ a: "9", b: "1" }), {
    manager: "kubectl",
    force: true,
  });
  const report = predict(live, manifest);
  assert.deepEqual([report.verdict, report.writer.manager, report.writer.assumed], ["conflict", "kubectl", true]);
  assert.deepEqual(report.writer.candidates, [{ manager: "ci", preset: "none" }]);
  assert.equal(report.objects[0].findings.find(({ kind }) => kind === "conflict").writer, "ci");
  assert.ok(report.summary.includes(report.writer.description));
  assert.equal(predict(live, manifest, { manager: "kubectl" }).verdict, "change");
});

test("a release has one writer, also for a new object and for one whose fields another manager took", () => {
  const live = edit(install(createConfigMap({ a: "1" }), HELM)[0], "operator", { data: { a: "2" } });
  const { objects } = predict(live, [createConfigMap({ a: "1" }), createConfigMap({}, { name: "new" })]);
  assert.deepEqual(
    objects.map(({ writer, verdict }) => [writer.manager, verdict]),
    [
      ["helm", "conflict"],
      ["helm", "create"],
    ],
  );
  assert.equal(parse(objects[1].stored).metadata.annotations["meta.helm.sh/release-name"], "shop");
});

test("a built-in controller is never the assumed writer", () => {
  const live = install(createConfigMap({ a: "1" }), { manager: "clusterrole-aggregation-controller" });
  const report = predictObject(live, createConfigMap({ a: "2" }));
  assert.deepEqual([report.writer.manager, report.verdict], ["kubectl", "conflict"]);
});

test("kubectl rejects a manifest outside its --namespace", () => {
  const options = { preset: "kubectl", namespace: "other" };
  assert.equal(predict([], createConfigMap({}), { ...options, enforceNamespace: true }).verdict, "refused");
  assert.equal(predict([], createConfigMap({}), options).verdict, "create");
});

test("Pulumi takes over manual edits, except for a Patch resource", () => {
  const manifest = createConfigMap({ a: "1" });
  const applyAt = (now, live) =>
    deploy(live, manifest, { manager: "pulumi-kubernetes-1a2b3c4d", preset: "none", now })[0];
  const editAt = (now, live) => edit(live, "kubectl-patch", { data: { manual: "x" } }, { now });
  const [earlier, later] = ["2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z"];

  const report = predictObject(editAt(later, applyAt(earlier, [])), manifest);
  assert.deepEqual([report.writer.preset, listPaths(report, "deleted")], ["pulumi", [".data.manual"]]);

  const [created] = install(createConfigMap({}), { manager: "other" });
  assert.equal(
    predictObject(applyAt(later, editAt(earlier, created)), manifest, { preset: "pulumi" }).verdict,
    "unchanged",
  );
});

test("Pulumi creates under a name of its own, and forces with patchForce", () => {
  const [created] = install(createConfigMap({ a: "1" }), { preset: "pulumi" });
  assert.deepEqual(
    created.metadata.managedFields.map(({ manager, operation }) => [manager, operation]),
    [["pulumi-kubernetes", "Update"]],
  );
  const live = edit(created, "operator", { data: { a: "2" } }, {});
  const getVerdict = (annotations) =>
    predict(live, createConfigMap({ a: "1" }, { annotations }), { preset: "pulumi" }).verdict;
  assert.deepEqual([getVerdict(), getVerdict({ "pulumi.com/patchForce": "true" })], ["conflict", "change"]);
});

test("a change of an immutable field warns that Pulumi may replace the object", () => {
  const live = install(createClaim("standard"), { preset: "pulumi" });
  const warnsOfReplacement = (manifest) =>
    predictObject(live, manifest, { preset: "pulumi", force: true }).caveats.some((it) => /`replace`/.test(it.message));
  assert.deepEqual([createClaim("fast"), createClaim("standard")].map(warnsOfReplacement), [true, false]);
});

test("kubectl prunes the members of the manifests' ApplySet, and no others", () => {
  const createMember = (name, id) =>
    createConfigMap({ a: "1" }, { name, labels: { "applyset.kubernetes.io/part-of": id } });
  const members = [createMember("kept", "applyset-a"), createMember("removed", "applyset-a")];
  const live = install([...members, createMember("other", "applyset-b")], { preset: "kubectl" });
  const report = predict(live, createConfigMap({ a: "1" }, { name: "kept" }), { preset: "kubectl" });
  assert.deepEqual(listVerdicts(report), { kept: "unchanged", removed: "prune" });
});
