// The command line as its help shows it, with the real kubectl, Helm and API server.
import assert from "node:assert/strict";
import { delimiter } from "node:path";
import { after, before, test } from "node:test";
import { toYaml } from "fieldlens";
import { createTempDirectory, parseBlameRows, runShell } from "../support/cli.mjs";
import { startCluster } from "../support/cluster.mjs";
import { createConfigMap, createDeployment, createSecret, createWidget, createWidgetCrd } from "../support/objects.mjs";
import { installHelm } from "../support/programs.mjs";

const namespace = `cli-${process.pid}`;
const namespaceFlag = `-n ${namespace}`;
const template = toYaml(createDeployment({ replicas: 2, pod: { hostNetwork: false } })).replace(
  / *replicas: 2\n/,
  "{{- if .Values.replicas }}\n  replicas: {{ .Values.replicas }}\n{{- end }}\n",
);
const cwd = createTempDirectory({
  "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
  "chart/values.yaml": "replicas: 2\n",
  "chart/templates/web.yaml": template,
  "chart/templates/login.yaml": toYaml(createSecret({ stringData: { password: "hunter2" } })),
  "old.json": createConfigMap({ a: "1", legacy: "x" }),
  "new.json": createConfigMap({ a: "1" }),
  "crd.json": createWidgetCrd(),
  "widget.json": createWidget({ ports: [80] }),
  "other.json": createWidget({ ports: [443] }),
});
let cluster;
let env;

/** Standard output, once the exit code is as expected. */
function runCommand(line, expected = 0) {
  const { stdout, stderr, status } = runShell(line, { cwd, env });
  assert.equal(status, expected, `${line}\n${stdout}${stderr}`);
  return expected === 3 ? stderr : stdout;
}

before(async () => {
  cluster = await startCluster();
  const home = { HELM_CACHE_HOME: cwd, HELM_CONFIG_HOME: cwd, HELM_DATA_HOME: cwd };
  env = { ...cluster.env, ...home, PATH: (await installHelm()) + delimiter + cluster.env.PATH };
  runCommand(`kubectl create namespace ${namespace}`);
});
after(() => cluster.stop());

test("a Helm release: install, conflict and resolution", () => {
  const runDiff = (values, code) =>
    runCommand(`helm template shop ./chart ${values} | fieldlens diff --cluster ${namespaceFlag} -`, code);
  assert.match(runDiff("", 1), /2 objects: 2 created/);
  runCommand(`helm install shop ./chart ${namespaceFlag}`);
  assert.match(runDiff("", 0), /2 objects: 2 unchanged/);

  runCommand(`kubectl scale deploy web --replicas 5 ${namespaceFlag}`);
  const rows = parseBlameRows(
    runCommand(`kubectl get deploy web ${namespaceFlag} -o yaml --show-managed-fields | fieldlens blame`),
  );
  const getMargin = (needle) => rows.find(([, text]) => text.includes(needle))[0];
  assert.deepEqual(["replicas: 5", "image: web:1", "dnsPolicy"].map(getMargin), [
    "kubectl (update, scale)",
    "helm",
    "(nobody)",
  ]);
  assert.match(runDiff("", 2), /conflict[^\n]*\n.*\.spec\.replicas/);
  runCommand(`helm upgrade shop ./chart ${namespaceFlag}`, 1);

  runDiff("--set replicas=0", 0);
  runCommand(`helm upgrade shop ./chart ${namespaceFlag} --set replicas=0`);
  assert.match(
    runCommand(`kubectl fieldlens why spec.replicas --cluster ${namespaceFlag} deploy/web`),
    /\.spec\.replicas: 5/,
  );
});

test("applying what extract prints changes no value and no owner", () => {
  const readOwners = () =>
    runCommand(
      `fieldlens blame --show-secrets --cluster ${namespaceFlag} deploy/web secret/login | grep -v -e resourceVersion -e generation`,
    );
  const before = readOwners();
  runCommand(
    `fieldlens extract --field-manager helm --cluster ${namespaceFlag} deploy/web secret/login | kubectl apply --server-side --field-manager helm -f -`,
  );
  assert.equal(readOwners(), before);
});

test("the commands that why and migrate print remove the field", async () => {
  const readData = () => JSON.parse(runCommand(`kubectl get configmap settings ${namespaceFlag} -o json`)).data;
  const applyNew = () =>
    cluster.request("PATCH", `/api/v1/namespaces/${namespace}/configmaps/settings`, {
      body: createConfigMap({ a: "1" }),
      type: "application/apply-patch+yaml",
      query: { fieldManager: "ci" },
    });
  for (const adviceCommand of [
    `why data.legacy --cluster ${namespaceFlag} cm/settings`,
    `migrate --to ci --accept-loss --cluster ${namespaceFlag} new.json`,
  ]) {
    runCommand(
      `kubectl delete --ignore-not-found -f old.json ${namespaceFlag} && kubectl apply -f old.json ${namespaceFlag}`,
    );
    await applyNew();
    assert.equal(readData().legacy, "x");
    assert.match(
      runCommand(`fieldlens audit --cluster ${namespaceFlag} configmaps`),
      /Fields still owned by client-side apply: 1 object/,
    );
    runCommand(/^ +(kubectl patch .*)$/m.exec(runCommand(`fieldlens ${adviceCommand}`))[1]);
    await applyNew();
    assert.deepEqual(readData(), { a: "1" });
  }
});

test("a custom resource is predicted with its CRD from the cluster", () => {
  runCommand("kubectl apply --server-side -f crd.json && kubectl wait --for condition=established -f crd.json");
  runCommand(`kubectl apply --server-side --field-manager a ${namespaceFlag} -f widget.json`);
  const [report] = JSON.parse(
    runCommand(`fieldlens diff --cluster ${namespaceFlag} --field-manager b -o json other.json`, 1),
  ).objects;
  assert.equal(report.verdict, "change");
  assert.ok(!report.caveats.some((caveat) => caveat.code === "guessed-schema"));
});

test("a user who may not read CRDs gets the schema from OpenAPI", () => {
  const mockDirectory = createTempDirectory({
    kubectl: `#!/bin/sh
      input=$(cat)
      case "$input" in *CustomResourceDefinition*) echo 'Error from server (Forbidden): no' >&2; exit 1;; esac
      printf %s "$input" | '${cluster.bin}/kubectl' "$@"`,
  });
  const diff = `PATH='${mockDirectory}':"$PATH" fieldlens diff --cluster ${namespaceFlag} --field-manager b -o json other.json`;
  runCommand(
    "until kubectl get --raw /openapi/v3/apis/cli.example.com/v1 >/dev/null; do [ $SECONDS -lt 60 ] || exit 1; sleep 1; done",
  );
  assert.doesNotMatch(runCommand(diff, 1), /guessed-schema/);
});

test("an absent object, an unknown kind and an unknown context are each named", () => {
  assert.match(
    runCommand(`fieldlens blame --cluster ${namespaceFlag} deploy/nope`, 3),
    /^fieldlens: the cluster has no such object: .*"nope"/,
  );
  assert.match(
    runCommand(`fieldlens blame --cluster ${namespaceFlag} nopes`, 3),
    /^fieldlens: the cluster has no such kind/,
  );
  assert.match(runCommand("fieldlens diff --cluster --context nope new.json", 3), /^fieldlens: kubectl failed: .*nope/);
  const mixed = `(cat widget.json new.json | sed s/Widget/Nope/) | fieldlens diff --cluster ${namespaceFlag} --field-manager ci -`;
  assert.match(runCommand(mixed, 2), /no matches for kind "Nope"/);
});
