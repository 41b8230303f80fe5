// `--cluster` and `snapshot` with the real kubectl and API server, behind a proxy that injects failures.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { runCli, runCliAsync } from "../support/cli.mjs";
import { startCluster } from "../support/cluster.mjs";
import { createConfigMap, createDeployment, createSecret, createWidget, createWidgetCrd } from "../support/objects.mjs";
import { startProxy } from "../support/proxy.mjs";

const namespace = `reads-${process.pid}`;
const writer = ["--field-manager", "ci", "--preset", "none"];
const configMaps = Array.from({ length: 60 }, (_, index) => createConfigMap({ a: "1" }, `map-${index}`));
const login = createSecret({ stringData: { password: "hunter2", token: "t0ken" } });
const release = [configMaps[0], login, createWidget({ ports: [80] }), createConfigMap({}, "new")];
let cluster;

before(async () => {
  cluster = await startCluster();
  const applyItems = (...items) =>
    cluster.kubectl(["apply", "--server-side", "--field-manager=ci", "-n", namespace, "-f", "-"], {
      input: JSON.stringify({ apiVersion: "v1", kind: "List", items }),
    });
  cluster.kubectl(["create", "namespace", namespace]);
  applyItems(createWidgetCrd(), login, ...configMaps);
  cluster.kubectl(["wait", "--for=condition=established", "crd", createWidgetCrd().metadata.name]);
  applyItems(createWidget({ ports: [80] }));
});
after(() => cluster.stop());

/** Runs the command line through a proxy, with `manifests` in app.json. */
async function runThroughProxy(args, manifests, proxyOptions) {
  const proxy = await startProxy(cluster, proxyOptions);
  const result = await runCliAsync(args, { env: proxy.env, files: { "app.json": manifests } }).finally(proxy.stop);
  const writes = proxy.requests.filter(({ method }) => method !== "GET");
  const isAllowed = ({ url }) => args.includes("--dry-run=server") && url.searchParams.get("dryRun") === "All";
  assert.ok(writes.every(isAllowed), JSON.stringify(writes));
  return { ...result, paths: proxy.requests.map(({ url }) => url.pathname) };
}

async function diffCluster(manifests, proxyOptions, extraArgs = []) {
  const args = ["diff", "--cluster", "-n", namespace, ...writer, "-o", "json", "app.json", ...extraArgs];
  const { stdout, ...rest } = await runThroughProxy(args, manifests, proxyOptions);
  const { objects } = JSON.parse(stdout);
  return { ...rest, objects, results: listResults(objects) };
}

const listResults = (objects) => objects.map(({ verdict, cause, code }) => cause?.code ?? code ?? verdict);
const injectFailure = (pattern, code, message = "injected") => ({
  intercept: (url) => pattern.test(url.pathname) && { code, message },
});
const countGets = (paths) => paths.filter((path) => path.includes("/configmaps/")).length;

test("many objects of one kind are read with one list", async () => {
  const { results, paths } = await diffCluster([...configMaps, createConfigMap({}, "new")]);
  assert.deepEqual(results, [...configMaps.map(() => "unchanged"), "create"]);
  assert.deepEqual([paths.filter((path) => path.endsWith("/configmaps")).length, countGets(paths)], [1, 0]);
});

test("objects beyond the limit of the list are read with gets", async () => {
  const { results, paths } = await diffCluster(configMaps.slice(-10));
  assert.deepEqual([new Set(results), countGets(paths)], [new Set(["unchanged"]), 10]);
});

test("a denied list is replaced by gets, and the timeout applies to each request", async () => {
  const proxyOptions = { ...injectFailure(/configmaps$/, 403), delayMs: 350 };
  const { results, paths } = await diffCluster(configMaps.slice(0, 10), proxyOptions, ["--request-timeout=3s"]);
  assert.deepEqual([new Set(results), countGets(paths)], [new Set(["unchanged"]), 10]);
});

test("a denied or failed read makes only its own object unknown", async () => {
  const denied = await diffCluster(release, injectFailure(/secrets/, 403));
  assert.deepEqual([denied.results, denied.status], [["unchanged", "read-denied", "unchanged", "create"], 3]);
  const failed = await diffCluster(
    release,
    injectFailure(/widgets\/demo/, 500, "conversion webhook: dial tcp: refused"),
  );
  assert.deepEqual(failed.results, ["unchanged", "unchanged", "read-failed", "create"]);
  assert.match(failed.objects[2].cause.message, /the server returned an error: .*conversion webhook/);
  const unauthorized = await diffCluster(release, injectFailure(/./, 401));
  assert.deepEqual(new Set(unauthorized.results), new Set(["read-denied"]));
});

test("failed discovery of a group is not reported as a missing kind", async () => {
  const { results } = await diffCluster(release, injectFailure(/cli\.example\.com/, 503));
  assert.deepEqual(results, ["unchanged", "unchanged", "read-failed", "create"]);
});

test("a version that is not served is a 404, unless the release adds it", async () => {
  const manifest = createWidget({}, "v2");
  assert.deepEqual((await diffCluster([manifest])).results, [404]);
  assert.equal((await diffCluster([createWidgetCrd(["v1", "v2"]), manifest])).results[1], "delete");
});

test("a missing namespace is a 404, unless the release creates it", async () => {
  const manifest = { ...createConfigMap({}), metadata: { name: "a", namespace: "missing" } };
  const creation = { apiVersion: "v1", kind: "Namespace", metadata: { name: "missing" } };
  assert.deepEqual((await diffCluster([manifest])).results, [404]);
  assert.deepEqual((await diffCluster([creation, manifest])).results, ["create", "create"]);
});

test("an invalid name does not stop the other objects", async () => {
  assert.equal((await diffCluster([createConfigMap({}, "a/b"), configMaps[0]])).results[1], "unchanged");
});

test("a server dry run confirms each prediction, and reports allocated values", async () => {
  const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { ports: [{ port: 80 }] } };
  const manifests = [...release, createConfigMap({ "not valid": "1" }, "map-1"), createDeployment(), service];
  const { objects, results } = await diffCluster(manifests, {}, ["--dry-run=server"]);
  assert.deepEqual(results, ["unchanged", "unchanged", "unchanged", "create", 422, "create", "create"]);
  const listDifferences = ({ findings }) => findings.filter((it) => it.severity === "warning").map(({ path }) => path);
  assert.deepEqual(objects.slice(0, -1).flatMap(listDifferences), []);
  assert.ok(listDifferences(objects.at(-1)).includes(".spec.clusterIP"));
  assert.ok(objects.every(({ caveats }) => caveats.every(({ code }) => code !== "admission")));
});

test("a dry run that admission rejects is refused, and one that RBAC forbids is unknown", async () => {
  const rejectDryRuns = (message) => ({ intercept: (url) => url.searchParams.has("dryRun") && { code: 403, message } });
  const manifests = [configMaps[0], login];
  const rejected = await diffCluster(manifests, rejectDryRuns("webhook denied: hunter2"), ["--dry-run=server"]);
  assert.deepEqual([rejected.results, rejected.status], [["refused", "refused"], 2]);
  assert.match(rejected.objects[0].findings[0].message, /dry run: webhook denied/);
  assert.doesNotMatch(JSON.stringify(rejected.objects[1]), /hunter2/);
  const forbidden = rejectDryRuns('User "ci" cannot update resource "configmaps"');
  assert.deepEqual((await diffCluster([configMaps[0]], forbidden, ["--dry-run=server"])).results, ["dry-run-failed"]);
});

async function takeSnapshot(proxyOptions, ...extraArgs) {
  const args = ["snapshot", "-n", namespace, "app.json", ...extraArgs];
  const { stdout, stderr, status } = await runThroughProxy(args, release, proxyOptions);
  assert.equal(status, 0, stderr);
  return stdout;
}

function diffSnapshot(snapshot, manifests) {
  const files = { "snapshot.yaml": snapshot, "app.json": manifests };
  return JSON.parse(runCli(["diff", "--live", "snapshot.yaml", ...writer, "-o", "json", "app.json"], { files }).stdout)
    .objects;
}

test("a snapshot gives the cluster's results offline, except for redacted values and other objects", async () => {
  const snapshot = await takeSnapshot();
  assert.doesNotMatch(snapshot, /hunter2|aHVudGVyMg/);
  const objects = diffSnapshot(snapshot, [...release, configMaps[1]]);
  assert.deepEqual(listResults(objects), ["unchanged", "redacted-values", "unchanged", "create", "not-in-snapshot"]);
  assert.deepEqual(objects[1].findings, []);
  assert.ok(!objects[2].caveats.some(({ code }) => code === "guessed-schema"));
  assert.equal(diffSnapshot(await takeSnapshot({}, "--show-secrets"), release)[1].verdict, "unchanged");
});

test("a snapshot works without access to Secrets and CRDs, as with the view role", async () => {
  const path = "/openapi/v3/apis/cli.example.com/v1";
  for (let attempt = 0; attempt < 300 && (await cluster.request("GET", path)).code !== 200; attempt++) await sleep(200);
  const snapshot = await takeSnapshot(injectFailure(/secrets|customresourcedefinitions/, 403));
  const objects = diffSnapshot(snapshot, release);
  assert.deepEqual(listResults(objects), ["unchanged", "read-denied", "unchanged", "create"]);
  assert.ok(!objects[2].caveats.some(({ code }) => code === "guessed-schema"));
  assert.equal(runCli(["audit", "snapshot.yaml"], { files: { "snapshot.yaml": snapshot } }).status, 0);
});

test("audit reads every resource, reports a denied list, and does not ask about --show-managed-fields", async () => {
  const args = ["audit", "--cluster", "-A", "-o", "json"];
  const { stdout, stderr, status, paths } = await runThroughProxy(args, [], injectFailure(/secrets$/, 403));
  const kinds = JSON.parse(stdout).byKind.map(({ name }) => name);
  assert.ok(["ConfigMap", "Namespace", "Widget.cli.example.com"].every((kind) => kinds.includes(kind)));
  assert.match(stderr, /^fieldlens: secrets: the cluster denied the read[^\n]*\n$/);
  assert.doesNotMatch(stdout, /show-managed-fields/);
  assert.deepEqual([status, paths.filter((path) => path.endsWith("/events"))], [3, []]);
});
