// Real Helm and Kustomize against a real API server, through the command line and the language server.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/lib/shell.mjs";
import { startCluster } from "../support/cluster.mjs";
import { startServer, writeFiles } from "../support/language-server.mjs";
import { createDeployer, deployAndScale, getRenderEnvironment, RENDER_FILES } from "../support/render-workspace.mjs";

const CHART = ["--release=store", "--chart=chart", "--namespace=store"];
const FLUX_FILES = {
  "apps/info.yaml": `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: info\ndata:\n  region: \${region}\n`,
  "clusters/apps.yaml": `apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  path: ./apps
  prune: true
  targetNamespace: prod
  commonMetadata:
    labels: {team: web}
  patches:
    - patch: |
        {apiVersion: v1, kind: ConfigMap, metadata: {name: info}, data: {pool: prod}}
  postBuild:
    substitute:
      region: eu
`,
};

const cluster = await startCluster({ audit: true });
const env = await getRenderEnvironment(cluster);
const server = await startServer({
  files: { ...RENDER_FILES, ...FLUX_FILES },
  args: ["--context=local", "--render"],
  env,
  settings: { refreshInterval: 0 },
  initializationOptions: { richClient: true },
});
after(() => server.stop().finally(cluster.stop));
const { directory } = server;
const deployer = createDeployer(directory, env);
deployAndScale(cluster, deployer);

function runCli(...args) {
  return spawnSync(process.execPath, [join(root, "pkg/dist/cli.js"), ...args], {
    cwd: directory,
    env,
    encoding: "utf8",
  });
}

function runDiff(...args) {
  const { status, stdout, stderr } = runCli("diff", "--output=json", ...args);
  assert.ok(stdout, stderr);
  const { objects } = JSON.parse(stdout);
  return {
    status,
    objects,
    verdicts: Object.fromEntries(objects.map(({ object, verdict }) => [object.kind, verdict])),
  };
}

function readSourceLine(file, range) {
  return `${file}: ${readFileSync(join(directory, file), "utf8").split("\n")[range.start.line - 1].trim()}`;
}

function listConflictLines(objects) {
  const conflicts = objects.flatMap(({ findings }) => findings.filter(({ kind }) => kind === "conflict"));
  return conflicts.map(({ file, desiredRange }) => readSourceLine(file, desiredRange));
}

/** Runs `action`, and asserts that the API server received requests, all of which were reads. */
async function assertReadOnly(action) {
  const previousCount = cluster.readAuditLog().length;
  await action();
  const verbs = cluster
    .readAuditLog()
    .slice(previousCount)
    .map(({ verb }) => verb);
  assert.ok(verbs.includes("get"));
  assert.deepEqual(
    verbs.filter((verb) => verb !== "get" && verb !== "list"),
    [],
  );
}

test("the real deploys conflict, and the audit log records their writes", async () => {
  assert.throws(() => deployer.applyOverlay(), /conflict/);
  await assert.rejects(
    assertReadOnly(() => assert.throws(() => deployer.upgradeChart(), /conflict/)),
    /patch/,
  );
});

test("diff --chart renders as helm upgrade does, locates the conflict in values.yaml, and only reads", () =>
  assertReadOnly(() => {
    const { status, objects, verdicts } = runDiff("--cluster", ...CHART);
    // The Secret is unchanged only if `lookup` found its password.
    assert.deepEqual(verdicts, { Secret: "unchanged", PersistentVolumeClaim: "unchanged", Deployment: "conflict" });
    assert.deepEqual([status, listConflictLines(objects)], [2, ["chart/values.yaml: replicaCount: 2"]]);
    const edits = objects.flatMap(({ fixes }) => fixes).flatMap((fix) => fix.edits);
    assert.ok(edits.some(({ file, text }) => file === "chart/values.yaml" && text === "7"));
    const { stdout } = runCli("diff", "--cluster", ...CHART);
    assert.match(stdout, /chart\/values\.yaml:2\b/);
    assert.doesNotMatch(stdout, /<rendered>/);
  }));

test("diff --chart takes Helm's flags for values, and reports an object that leaves the release", () =>
  assertReadOnly(() => {
    writeFiles(directory, { "peak.yaml": "replicaCount: 7\n" });
    const { verdicts } = runDiff("--cluster", ...CHART, "-f", "peak.yaml", "--set", "persistence=false,image.tag=v2");
    assert.deepEqual(verdicts, { Secret: "unchanged", PersistentVolumeClaim: "prune", Deployment: "change" });
  }));

test("diff --chart predicts the first install of a release, and only reads", () =>
  assertReadOnly(() => {
    const { verdicts } = runDiff("--cluster", "--release=new", "--chart=chart", "--namespace=default");
    assert.deepEqual(verdicts, { Secret: "create", PersistentVolumeClaim: "create", Deployment: "create" });
  }));

test("diff -k locates the conflict in the patch, from the cluster and from a snapshot", () =>
  assertReadOnly(() => {
    writeFiles(directory, { ".snapshot.yaml": runCli("snapshot", "-k", "prod").stdout });
    for (const source of ["--cluster", "--live=.snapshot.yaml"]) {
      assert.deepEqual(listConflictLines(runDiff(source, "-k", "prod").objects), ["prod/replicas.yaml: replicas: 4"]);
    }
  }));

test("lint locates a finding in the values file that causes it", () => {
  writeFiles(directory, { "bad.yaml": "# Not a number.\nreplicaCount: many\n" });
  const { status, stdout } = runCli("lint", "--chart=chart", "-f", "bad.yaml", "--output=json");
  const lines = JSON.parse(stdout).map(({ file, range }) => readSourceLine(file, range));
  assert.deepEqual([status, lines], [2, ["bad.yaml: replicaCount: many"]]);
});

test("a render error names its source file, and invalid flags are rejected", () => {
  writeFiles(directory, {
    ".broken/Chart.yaml": RENDER_FILES["chart/Chart.yaml"],
    ".broken/templates/a.yaml": "\n{{ if }}",
  });
  for (const [args, expected] of [
    [["lint", "--chart=.broken"], /\.broken\/templates\/a\.yaml:2: /],
    [["lint", "--set=a=b", "base"], /--set needs --chart/],
    [["lint", "-k", "prod", "base"], /either --kustomize or manifests/],
    [["diff", "--cluster", "--chart=chart"], /--chart needs --release/],
  ]) {
    const { status, stderr } = runCli(...args);
    assert.match(stderr, expected);
    assert.equal(status, 3);
  }
});

test("the editor renders a Flux Kustomization with its patches, variables and common metadata", async () => {
  const labels = {
    team: "web",
    "kustomize.toolkit.fluxcd.io/name": "apps",
    "kustomize.toolkit.fluxcd.io/namespace": "flux-system",
  };
  const deployed = {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name: "info", namespace: "prod", labels },
    data: { region: "eu", pool: "prod" },
  };
  cluster.kubectl(["apply", "--server-side", "--field-manager=kustomize-controller", "--filename=-"], {
    input: JSON.stringify(deployed),
  });
  const file = await server.openDocument("apps/info.yaml");
  const listVerdicts = () =>
    server.targets.flatMap(({ objects }) => objects.map(({ label, verdict }) => `${label} ${verdict}`));
  await server.waitForValue(listVerdicts, ["ConfigMap prod/info unchanged"]);
  assert.deepEqual(file.getCodes(), []);
  await file.close();
});

test("in the editor, a quick fix in values.yaml clears the conflict, and the real upgrade succeeds", async () => {
  await assertReadOnly(async () => {
    const values = await server.openDocument("chart/values.yaml");
    await server.waitForValue(() => values.getVerdict(), /^Not found in namespace default of local/);
    await values.runCommand("chooseNamespace", {}, (choices) => choices.find((name) => name === "store"));
    await values.waitForUnderlines([["conflict", "replicaCount: 2"]]);
    await values.applyFix((await values.getActions("replicaCount")).find(({ edit }) => edit?.changes[values.uri]));
    await values.replaceText("persistence: true", "persistence: false");
    await values.save();
    const listVerdicts = () => server.targets[0]?.objects.map(({ verdict }) => verdict).sort();
    await server.waitForValue(listVerdicts, ["ownership", "prune", "unchanged"]);
    assert.match(values.getText(), /^replicaCount: 7$/m);
  });
  deployer.upgradeChart();
  assert.equal(cluster.kubectl(["get", "pvc", "--namespace=store", "--output=name"]), "");
});

test("in the editor, a quick fix in a patch clears the conflict, and the real apply succeeds", async () => {
  await assertReadOnly(async () => {
    const patch = await server.openDocument("prod/replicas.yaml");
    await patch.waitForUnderlines([["conflict", "replicas: 4"]]);
    await patch.applyFix((await patch.getActions("replicas")).find(({ isPreferred }) => isPreferred));
    await patch.save();
    const getOverlayVerdict = () => server.targets.find(({ name }) => name === "prod").objects[0]?.verdict;
    await server.waitForValue(getOverlayVerdict, "unchanged");
    assert.deepEqual(patch.getCodes(), []);
  });
  deployer.applyOverlay();
  assert.equal(
    cluster.kubectl(["get", "deployment/prod-api", "--namespace=prod", "--output=jsonpath={.spec.replicas}"]),
    "7",
  );
});
