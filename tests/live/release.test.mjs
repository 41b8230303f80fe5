// `diff --cluster` finds the rest of a release: Helm's previous revision, and the members that left the manifests.
import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { after, test } from "node:test";
import { createClaim, createConfigMap, formatObjects } from "../deploys/objects.mjs";
import { createTempDirectory, runShell } from "../support/cli.mjs";
import { startCluster } from "../support/cluster.mjs";
import { installHelm3 } from "../support/programs.mjs";

const cluster = await startCluster();
after(() => cluster.stop());
const env = { ...cluster.env, PATH: (await installHelm3()) + delimiter + cluster.env.PATH };

function createNamespace(name) {
  const namespace = `${name}-${process.pid}`;
  cluster.kubectl(["create", "namespace", namespace]);
  return namespace;
}

function listVerdicts(line, cwd) {
  const { stdout, stderr } = runShell(`${line} -o json`, { cwd, env });
  const { objects } = JSON.parse(stdout || assert.fail(stderr));
  return objects.map(({ object, verdict }) => `${object.kind} ${verdict}`);
}

test("Helm's release record supplies the previous revision, also through a snapshot", () => {
  const namespace = createNamespace("record");
  const cwd = createTempDirectory({
    "chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}\n",
    "chart/templates/all.yaml": formatObjects([
      createConfigMap({ a: "1", b: "1" }, { namespace }),
      createClaim("standard", { namespace }),
    ]),
    "next.yaml": formatObjects(createConfigMap({ a: "1" }, { namespace })),
  });
  assert.equal(runShell(`helm install shop chart -n ${namespace}`, { cwd, env }).status, 0);
  // Helm no longer owns `b`, so only the record shows that the upgrade deletes it.
  cluster.kubectl(["patch", "configmap/settings", "-n", namespace, "-p", '{"data":{"b":"manual"}}']);

  const expected = ["ConfigMap delete", "PersistentVolumeClaim prune"];
  assert.deepEqual(listVerdicts(`fieldlens diff --cluster -n ${namespace} next.yaml`, cwd), expected);
  const offline = `fieldlens snapshot -n ${namespace} next.yaml > live.yaml && fieldlens diff --live live.yaml next.yaml`;
  assert.deepEqual(listVerdicts(offline, cwd), expected);
});

test("without an inventory, the members of a Kustomization are found by their labels", () => {
  const namespace = createNamespace("labels");
  const labels = {
    "kustomize.toolkit.fluxcd.io/name": namespace,
    "kustomize.toolkit.fluxcd.io/namespace": "flux-system",
  };
  const input = formatObjects([
    createConfigMap({ a: "1" }, { namespace, labels }),
    createClaim("standard", { namespace, labels }),
  ]);
  cluster.kubectl(["apply", "--server-side", "--field-manager=kustomize-controller", "-f", "-"], { input });
  const cwd = createTempDirectory({ "next.yaml": formatObjects(createConfigMap({ a: "1" }, { namespace })) });
  assert.deepEqual(listVerdicts("fieldlens diff --cluster --preset flux next.yaml", cwd), [
    "ConfigMap unchanged",
    "PersistentVolumeClaim prune",
  ]);
});
