import assert from "node:assert/strict";
import { test } from "node:test";
import { toYaml } from "fieldlens";
import { runCli } from "../support/cli.mjs";
import {
  applyAs,
  createAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createSecret,
  formatList,
  patchAs,
} from "../support/objects.mjs";

const WRITER_FLAGS = ["--field-manager", "helm", "--preset", "none"];
const runDiff = (manifest, args = WRITER_FLAGS, live = createScaledDeployment()) =>
  runCli(["diff", "--live", "live.yaml", "app.yaml", ...args], {
    files: { "live.yaml": live, "app.yaml": typeof manifest === "string" ? manifest : toYaml(manifest) },
  });

test("diff exits 0 for no change, 1 for changes, 2 for a conflict or a refusal, and 3 for invalid input", () => {
  const manifests = [
    createDeployment(),
    createDeployment({ container: { image: "web:2" } }),
    createConfigMap({}),
    createDeployment({ replicas: 2 }),
    createDeployment({ pod: { nope: 1 } }),
    "a: [",
    "",
  ];
  assert.deepEqual(
    manifests.map((manifest) => runDiff(manifest).status),
    [0, 1, 1, 2, 2, 3, 3],
  );
  assert.equal(
    runDiff(createDeployment({ replicas: 2 }), [...WRITER_FLAGS, "--force-conflicts=true", "--server-side"]).status,
    1,
  );
  assert.equal(runDiff(createDeployment(), WRITER_FLAGS, "a: [").status, 3);
});

test("a conflict comes with its line, both values, the owner and a fix", () => {
  const { stdout } = runDiff(createDeployment({ replicas: 2 }));
  const [, message] = /^ {2}conflict +app.yaml:8 +(.*)/m.exec(stdout);
  for (const part of [/\.spec\.replicas/, /5/, /2/, /kubectl/]) assert.match(message, part);
  assert.match(stdout, /Fix 1:[\s\S]*Edit app.yaml:8\n +- +replicas: 2\n/);
});

test("objects of many files are sorted by severity, each with its own file and line", () => {
  const files = {
    "live.yaml": formatList(createScaledDeployment(), applyAs(null, "helm", createConfigMap({ a: "1" }))),
    "app/a.yaml": toYaml(createConfigMap({ a: "1" })),
    "app/b.yaml": `# web\n${toYaml(createDeployment({ replicas: 2 }))}`,
  };
  const args = ["diff", "--live", "live.yaml", "-f", "app", ...WRITER_FLAGS];
  assert.match(
    runCli(args, { files }).stdout,
    /^Deployment .*web +conflict +app\/b.yaml:2\n[\s\S]*2 objects: 1 in conflict, 1 unchanged\./,
  );
  const report = JSON.parse(runCli([...args, "-o", "json"], { files }).stdout);
  assert.deepEqual(
    report.objects.map(({ file, verdict }) => [file, verdict]),
    [
      ["app/a.yaml", "unchanged"],
      ["app/b.yaml", "conflict"],
    ],
  );
});

test("either side may be standard input, but not both", () => {
  const [live, manifest] = [createScaledDeployment(), toYaml(createDeployment({ replicas: 2 }))];
  assert.equal(runCli(["diff", "--live", "-", "a.yaml"], { input: live, files: { "a.yaml": manifest } }).status, 2);
  assert.equal(runCli(["diff", "--live", "a.yaml", "-"], { input: manifest, files: { "a.yaml": live } }).status, 2);
  assert.match(runCli(["diff", "--live", "-", "-"], { input: manifest }).stderr, /only once/);
});

test("neither a finding nor a fix shows a Secret's value", () => {
  const live = applyAs(null, "other", createSecret({ data: { a: "b2xkb2xk" } }));
  for (const args of [WRITER_FLAGS, [...WRITER_FLAGS, "-o", "json"]]) {
    const { stdout, status } = runDiff(createSecret({ data: { a: "bmV3bmV3" } }), args, live);
    assert.equal(status, 2);
    assert.doesNotMatch(stdout, /b2xkb2xk|bmV3bmV3/);
  }
  assert.match(
    runDiff(createSecret({ data: { a: "bmV3bmV3" } }), [...WRITER_FLAGS, "--show-secrets"], live).stdout,
    /b2xkb2xk/,
  );
});

test("migrate keeps the fields that the manifest lacks, unless --accept-loss is given", () => {
  const before = createAs("kubectl-client-side-apply", createConfigMap({ a: "1", legacy: "x" }));
  const live = applyAs(before, "ci", createConfigMap({ a: "1" })).replace(
    "  name: settings",
    '  resourceVersion: "7"\n$&',
  );
  const files = { "live.yaml": live, "app.json": createConfigMap({ a: "1" }) };
  const runMigrate = (...args) =>
    runCli(["migrate", "--to", "ci", "--live", "live.yaml", "app.json", ...args], { files }).stdout;
  assert.match(runMigrate(), /Left with their owners.*\n +\.data\.legacy: "x"[\s\S]*kubectl patch /);
  assert.match(runMigrate("--accept-loss"), /then deletes:\n +\.data\.legacy: "x"/);
  const [{ patch }] = JSON.parse(runMigrate("--accept-loss", "-o", "json"));
  assert.doesNotMatch(
    applyAs(patchAs(live, "me", patch, { type: "json" }), "ci", createConfigMap({ a: "1" })),
    /legacy/,
  );
});
