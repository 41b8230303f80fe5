import assert from "node:assert/strict";
import { test } from "node:test";
import { runCli } from "../support/cli.mjs";
import { createDeployment } from "../support/objects.mjs";

const manifest = createDeployment({ pod: { hostnameOverride: "web" } });

test("--kubernetes-version and --feature-gates decide the exit code of lint", () => {
  const runLint = (...flags) => runCli(["lint", "web.json", ...flags], { files: { "web.json": manifest } });
  assert.equal(runLint("--kubernetes-version=1.33").status, 2);
  assert.equal(runLint("--kubernetes-version=v1.34.1-gke.1000").status, 1);
  assert.equal(
    runLint("--kubernetes-version=1.34", "--feature-gates=ImageVolume=false,HostnameOverride=true").status,
    0,
  );
  for (const flag of ["--kubernetes-version=new", "--feature-gates=ImageVolume", "--feature-gates=Nope=true"]) {
    const { status, stderr } = runLint(flag);
    assert.equal(status, 3, flag);
    assert.ok(stderr.includes(flag.split("=")[1]), stderr);
  }
});

test("diff uses the server version of a snapshot, unless --kubernetes-version overrides it", () => {
  const missing = [{ apiVersion: "apps/v1", kind: "Deployment", namespace: "shop", name: "web", reason: "not-found" }];
  const header = {
    apiVersion: "fieldlens/v1",
    kind: "Snapshot",
    serverVersion: "v1.33.4+k3s1",
    namespace: "shop",
    missing,
  };
  const readVerdict = (...flags) => {
    const args = ["diff", "web.json", "--live=live.json", "--server-side", "-o", "json", ...flags];
    const { stdout } = runCli(args, { files: { "web.json": manifest, "live.json": header } });
    return JSON.parse(stdout).objects[0].verdict;
  };
  assert.equal(readVerdict(), "refused");
  assert.equal(readVerdict("--kubernetes-version=1.35"), "create");
});
