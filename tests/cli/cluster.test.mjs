// `--cluster` against a fake kubectl. tests/live/{cli,cluster-reads}.test.mjs use the real one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createTempDirectory, runCli } from "../support/cli.mjs";
import { createConfigMap, createSecret } from "../support/objects.mjs";

/** Runs with a kubectl whose `get` is `script`, which sees `input` and the raw `path`. Returns the arguments of each call too. */
function runWithFakeKubectl(script, args, files) {
  const bin = createTempDirectory({
    "calls.jsonl": "",
    kubectl: `#!${process.execPath}
      const fs = require("node:fs");
      fs.appendFileSync(__dirname + "/calls.jsonl", JSON.stringify(process.argv.slice(2)) + "\\n");
      const input = fs.readFileSync(0, "utf8");
      const fail = (message) => { console.error(message); process.exit(1); };
      const path = process.argv.find((arg) => arg.startsWith("--raw="))?.slice(6);
      if (path === "/version") console.log('{"gitVersion":"v1.34.3"}');
      else if (process.argv[2] === "get") { ${script} }`,
  });
  const result = runCli(args, { files, env: { PATH: bin } });
  return {
    ...result,
    calls: readFileSync(join(bin, "calls.jsonl"), "utf8").split("\n").filter(Boolean).map(JSON.parse),
  };
}
const FORBIDDEN = `fail('Error from server (Forbidden): secrets "login" is forbidden: User "me" cannot get')`;

test("each type of read failure has its own message", () => {
  const args = ["blame", "--cluster", "secret/login"];
  for (const [{ stderr, status }, message] of [
    [runCli(args, { env: { PATH: createTempDirectory() } }), "`kubectl` was not found: install it, or put it on PATH"],
    [
      runWithFakeKubectl(FORBIDDEN, args),
      'the cluster denied the read: secrets "login" is forbidden: User "me" cannot get',
    ],
    [
      runWithFakeKubectl(`fail('Error from server (NotFound): secrets "login" not found')`, args),
      'the cluster has no such object: secrets "login" not found',
    ],
    [
      runWithFakeKubectl("setTimeout(() => {}, 60_000)", [...args, "--request-timeout=1s"]),
      "kubectl gave no answer within 1 s",
    ],
  ]) {
    assert.deepEqual([stderr, status], [`fieldlens: ${message}\n`, 3]);
  }
});

test("kubectl only reads, and no name can be parsed as a flag", () => {
  const files = { "app.json": { ...createConfigMap({}), metadata: { name: "--help", namespace: "-A" } } };
  const { calls } = runWithFakeKubectl("", ["diff", "--cluster", "--context=-x; echo", "app.json"], files);
  assert.deepEqual(new Set(calls.map(([verb, , next]) => (verb === "config" ? next : verb))), new Set(["get", "view"]));
  assert.ok(calls.every(([, context]) => context === "--context=-x; echo"));
  assert.ok(!calls.flat().some((arg) => arg === "--help" || arg === "-A"));
  assert.deepEqual(runWithFakeKubectl("", ["audit", "--cluster", "--", "--help"]).calls[0].slice(-2), ["--", "--help"]);
});

test("a denied read makes one object unknown, and the others are still reported", () => {
  const resources = [
    { kind: "ConfigMap", name: "configmaps", namespaced: true },
    { kind: "Secret", name: "secrets", namespaced: true },
  ];
  const script = `
    if (path === "/api/v1") console.log(JSON.stringify(${JSON.stringify({ resources })}));
    else if (path?.includes("secrets") || input.includes("Secret")) ${FORBIDDEN};
    else if (path) fail("Error from server (NotFound): not found");
    else console.log('{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"default"}}');`;
  const files = { "app.json": [createConfigMap({}), createSecret({})] };
  const { stdout, status } = runWithFakeKubectl(script, ["diff", "--cluster", "-o", "json", "app.json"], files);
  assert.deepEqual(
    JSON.parse(stdout).objects.map(({ verdict, cause }) => [verdict, cause?.code]),
    [
      ["create", undefined],
      ["unknown", "read-denied"],
    ],
  );
  assert.equal(status, 3);
});

test("without kubectl, every object is unknown", () => {
  const options = { files: { "app.json": createConfigMap({}) }, env: { PATH: createTempDirectory() } };
  const { stdout, stderr, status } = runCli(["diff", "--cluster", "-o", "json", "app.json"], options);
  assert.match(stderr, /`kubectl` was not found/);
  assert.deepEqual([JSON.parse(stdout).objects[0].cause.code, status], ["read-failed", 3]);
});
