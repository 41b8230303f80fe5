// The Helm preset against the real program: `helm template` piped into `diff` predicts `helm upgrade`.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { applyEdits, diff, patch, toYaml } from "fieldlens";
import { createConfigMap, createWorkload, listFindings } from "../scenarios/objects.mjs";
import { startCluster } from "../support/cluster.mjs";
import { installHelm } from "../support/programs.mjs";

const [cluster, bin] = await Promise.all([startCluster(), installHelm()]);
const chart = mkdtempSync(join(tmpdir(), "fieldlens-chart-"));
mkdirSync(join(chart, "templates"));
writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: billing\nversion: 1.0.0\n");
after(() => {
  cluster.stop();
  rmSync(chart, { recursive: true });
});

function createRelease() {
  const namespace = `helm-${randomUUID().slice(0, 8)}`;
  cluster.kubectl(["create", "namespace", namespace]);
  const runKubectl = (...args) => cluster.kubectl([...args, "-n", namespace]);
  const runHelm = (verb, template, ...flags) => {
    writeFileSync(join(chart, "templates/all.yaml"), template);
    const args = [verb, "billing", chart, "-n", namespace, ...flags];
    return spawnSync(join(bin, "helm"), args, { env: cluster.env, encoding: "utf8" });
  };
  const readObjects = (kind) => runKubectl("get", kind, "-o", "json", "--show-managed-fields");
  const predictUpgrade = (kind, template, options) =>
    diff(readObjects(kind), runHelm("template", template).stdout, { namespace, stored: true, ...options }).objects[0];
  return { runKubectl, runHelm, readObjects, predictUpgrade };
}

/** The values and the owners, without counters and timestamps. */
function normalizeObject({ metadata: { labels, annotations, managedFields }, spec, data }) {
  return { labels, annotations, spec, data, entries: managedFields.map(({ time, ...entry }) => entry) };
}

function assertPredicted({ stored }, list) {
  assert.deepEqual(
    normalizeObject(JSON.parse(list).items[0]),
    normalizeObject(patch(stored, {}, { type: "merge" }).object),
  );
}

test("an install, a conflict after a scale, and its fix", () => {
  const { runKubectl, runHelm, readObjects, predictUpgrade } = createRelease();
  const first = toYaml(createWorkload({ spec: { replicas: 2 } }));
  const install = predictUpgrade("deployments", first, { preset: "helm", release: "billing" });
  assert.equal(runHelm("install", first).status, 0);
  assertPredicted(install, readObjects("deployments"));

  runKubectl("scale", "deployment/billing", "--replicas=5");
  const second = first.replace("billing:4", "billing:5");
  assert.deepEqual(listFindings(predictUpgrade("deployments", second)), ["conflict .spec.replicas kubectl"]);
  assert.match(runHelm("upgrade", second).stderr, /conflict with "kubectl" with subresource "scale".*\.spec\.replicas/);

  const fixed = applyEdits(
    second,
    diff(readObjects("deployments"), second).objects[0].fixes.find(({ kind }) => kind === "drop").edits,
  );
  const upgrade = predictUpgrade("deployments", fixed);
  assert.equal(runHelm("upgrade", fixed).status, 0);
  assertPredicted(upgrade, readObjects("deployments"));
});

test("a release that was installed client-side stays so, until Helm switches it to server-side apply", () => {
  const { runHelm, readObjects, predictUpgrade } = createRelease();
  assert.equal(runHelm("install", toYaml(createConfigMap({ a: "1", b: "2" })), "--server-side=false").status, 0);
  const next = toYaml(createConfigMap({ a: "3" }));
  const { writer, caveats } = predictUpgrade("configmaps", next);
  assert.deepEqual([writer.manager, writer.mode, caveats[0].code], ["helm", "client-side", "tool"]);
  const upgrade = predictUpgrade("configmaps", next, { serverSide: true });
  assert.equal(runHelm("upgrade", next, "--server-side=true").status, 0);
  assertPredicted(upgrade, readObjects("configmaps"));
});
