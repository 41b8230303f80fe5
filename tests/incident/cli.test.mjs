import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { apply, toYaml } from "fieldlens";
import { CLI, runCli } from "../support/cli.mjs";

const readLog = (name) => readFileSync(new URL(`logs/${name}`, import.meta.url), "utf8");

/** Revisions of a ConfigMap whose key two managers overwrite in turn. */
function createRevisions(count) {
  let live = null;
  return Array.from({ length: count }, (_, index) => {
    const data = { mode: index % 2 ? "fast\u001b[2J" : "safe" };
    const manifest = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data };
    live = apply(live, manifest, { manager: `writer-${index % 2}`, force: true }).object;
    return toYaml(live);
  });
}

test("explain reads standard input, and exits with 3 if the log has no error", () => {
  const { stdout, status } = runCli(["explain"], { input: `TOKEN=canary\n${readLog("helm-conflicts.log")}` });
  assert.equal(status, 0);
  assert.match(stdout, /\.spec\.replicas.*helm upgrade --force-conflicts.*kubectl get deployment\.apps\/web/s);
  assert.doesNotMatch(stdout, /canary/);
  assert.equal(runCli(["explain"], { input: "deployed\n" }).status, 3);
});

test("explain --live adds values", () => {
  const files = { "ci.log": readLog("kubectl-conflicts.log"), "live.yaml": readLog("web.live.yaml") };
  assert.match(runCli(["explain", "ci.log", "--live", "live.yaml"], { files }).stdout, /Live value: "web:hotfix"/);
});

test("history exits with 1 for a contention, and prints no control character", () => {
  const { stdout, status } = runCli(["history"], { input: createRevisions(4).join("---\n") });
  assert.equal(status, 1);
  assert.match(stdout, /overwrite each other on `\.data\.mode`/);
  assert.ok(!stdout.includes("\u001b"));
  assert.equal(runCli(["history"], { input: createRevisions(2).join("---\n") }).status, 0);
});

test("history prints a YAML event while the pipe is still open", { timeout: 60_000 }, async (t) => {
  const child = spawn(process.execPath, [CLI, "history", "-o", "json"]);
  t.after(() => child.kill());
  child.stdin.write(createRevisions(1)[0]);
  assert.equal(JSON.parse((await once(child.stdout, "data"))[0]).type, "added");
});
