// Directories, links, pipes and flags.
import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toYaml } from "fieldlens";
import { createTempDirectory, runCli, runShell } from "../support/cli.mjs";
import {
  applyAs,
  createAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createWidget,
  createWidgetCrd,
} from "../support/objects.mjs";

const writer = ["--field-manager", "ci", "--preset", "none"];
const parseResults = ({ stdout }) => JSON.parse(stdout).objects.map(({ verdict, cause }) => cause?.code ?? verdict);

test("a directory is read through links, once, and a dangling link does not stop the other files", () => {
  const cwd = createTempDirectory({
    "app/settings.json": createConfigMap({}),
    "app/node_modules/x/bad.yaml": "a: [",
    "base/web.json": createDeployment({ container: { imgae: "x" } }),
  });
  for (const [target, link] of [
    ["../base", "app/base"],
    [".", "app/cycle"],
    ["gone", "app/dangling.yaml"],
  ]) {
    symlinkSync(target, join(cwd, link));
  }
  const { stdout, stderr, status } = runCli(["lint", "-o", "json", "app"], { cwd });
  assert.deepEqual(
    JSON.parse(stdout).map(({ file, code }) => [file, code]),
    [["app/base/web.json", "unknown-field"]],
  );
  assert.deepEqual([stderr, status], ["fieldlens: app/dangling.yaml: no such file or directory\n", 3]);
});

test("files without Kubernetes objects are skipped, unless there is nothing else", () => {
  const files = {
    "live.yaml": applyAs(null, "ci", createConfigMap({})),
    "app/settings.json": createConfigMap({}),
    "app/Chart.yaml": "apiVersion: v2\nname: shop\n",
    "app/kustomization.yaml": "resources: [settings.json]\n",
  };
  const runDiff = (path) => runCli(["diff", "--live", "live.yaml", ...writer, path], { files });
  assert.deepEqual([runDiff("app").status, runDiff("app/Chart.yaml").status], [0, 3]);
});

test("empty live input on a pipe is unknown, and an empty List is a create", () => {
  const cwd = createTempDirectory({ "app.json": createConfigMap({}) });
  for (const [line, expected, status] of [
    ["true | fieldlens diff -o json --live - app.json", "unreadable-input", 3],
    ["fieldlens diff -o json --live <(true) app.json", "unreadable-input", 3],
    ["echo '{kind: List, items: []}' | fieldlens diff -o json --live - app.json", "create", 1],
  ]) {
    const result = runShell(line, { cwd });
    assert.deepEqual([parseResults(result), result.status], [[expected], status], line);
  }
});

test("live objects on a pipe keep their line numbers", () => {
  const input = `${applyAs(null, "ci", createConfigMap({}))}---\n${createScaledDeployment()}`;
  const files = { "web.json": createDeployment({ replicas: 2 }) };
  const { stdout } = runCli(["diff", "-o", "json", "--live", "-", ...writer, "web.json"], { files, input });
  const [{ liveFile, findings }] = JSON.parse(stdout).objects;
  assert.deepEqual([liveFile, input.split("\n")[findings[0].liveRange.start.line - 1]], ["<stdin>", "  replicas: 5"]);
});

test("--force-conflicts=false overrides a preset that forces", () => {
  const files = { "live.yaml": createScaledDeployment(), "web.json": createDeployment({ replicas: 2 }) };
  const args = ["diff", "--live", "live.yaml", "--preset", "argocd", "--server-side", "web.json"];
  const flags = [[], ["--force-conflicts=false"], ["--force-conflicts=maybe"]];
  assert.deepEqual(
    flags.map((flag) => runCli([...args, ...flag], { files }).status),
    [1, 2, 3],
  );
});

test("--object selects an API group, and means the core group without one", () => {
  const services = ["serving.knative.dev/v1", "v1"].map((apiVersion) =>
    applyAs(null, "ci", { apiVersion, kind: "Service", metadata: { name: "web" }, spec: { ports: [{ port: 80 }] } }),
  );
  const runWhy = (...args) => runCli(["why", "spec.ports", "-o", "json", ...args], { input: services.join("---\n") });
  const getApiVersion = (selector) => JSON.parse(runWhy("--object", selector).stdout).object.apiVersion;
  assert.deepEqual(["service/web", "service.serving.knative.dev/web"].map(getApiVersion), [
    "v1",
    "serving.knative.dev/v1",
  ]);
  assert.match(runWhy().stderr, /Service\.serving\.knative\.dev shop\/web, Service shop\/web/);
});

test("blame uses a CRD from a later file", () => {
  const files = { "dump/a.yaml": applyAs(null, "ci", createWidget({})), "dump/z.yaml": toYaml(createWidgetCrd()) };
  assert.deepEqual(JSON.parse(runCli(["blame", "-o", "json", "dump"], { files }).stdout)[0].caveats, []);
});

test("migrate prints one script for a release, in which no text from an object is a command", () => {
  const manifests = ["first", "second", "new"].map((name) => createConfigMap({ a: "1" }, name));
  const live = manifests
    .slice(0, 2)
    .map((manifest) => createAs("old", { ...manifest, data: { a: "1", b: "x\necho injected" } }))
    .map((text) => text.replace("  namespace: shop", '  resourceVersion: "7"\n$&'));
  const cwd = createTempDirectory({ "live.yaml": live.join("---\n"), "app.json": manifests });
  const migrate = "fieldlens migrate --from old --to ci --live live.yaml app.json";
  const { stdout, status } = runShell(`${migrate} > script.sh && kubectl() { echo "$1"; } && . ./script.sh`, { cwd });
  assert.deepEqual([stdout, status], ["patch\npatch\n", 0]);
});
