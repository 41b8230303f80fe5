// The flags and formats for CI, and the workflow in docs/ci.md.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { toYaml } from "fieldlens";
import { createTempDirectory, runCli, runShell } from "../support/cli.mjs";
import { applyAs, createConfigMap, createDeployment, formatList } from "../support/objects.mjs";

const live = formatList(
  applyAs(null, "ci", createDeployment()),
  applyAs(null, "ci", createConfigMap({ a: "1", b: "2" })),
);
const createFiles = (data, image = "web:1") => ({
  "snapshot.yaml": live,
  "manifests/web.yaml": toYaml(createDeployment({ container: { image } })),
  "manifests/settings.yaml": toYaml(createConfigMap(data)),
});
const runDiff = (files, ...flags) => runCli(["diff", "--live", "snapshot.yaml", "manifests", ...flags], { files });

test("a release with no change is one line", () => {
  const { status, stdout } = runDiff(createFiles({ a: "1", b: "2" }));
  assert.deepEqual([status, stdout.trimEnd().split("\n").length], [0, 1]);
});

test("--ignore leaves out a deletion, and --fail-on takes only verdicts", () => {
  assert.equal(runDiff(createFiles({ a: "1" }), "--ignore", "data.b").status, 0);
  const { status, stderr } = runDiff(createFiles({ a: "1" }), "--fail-on", "create,deleted");
  assert.deepEqual([status, stderr.includes('"deleted"')], [3, true]);
});

test("the documented workflow fails for a deletion and passes for a new image", () => {
  const page = readFileSync(new URL("../../docs/ci.md", import.meta.url), "utf8");
  const steps = [...page.matchAll(/^ +run: (fieldlens diff .*)$/gm)].map(([, command]) => command);
  const runWorkflow = (files) => {
    const cwd = createTempDirectory(files);
    const results = steps.map((step) =>
      runShell(step, { cwd, env: { ...process.env, GITHUB_STEP_SUMMARY: "summary.md" } }),
    );
    return { ...results.at(-1), summary: readFileSync(join(cwd, "summary.md"), "utf8") };
  };
  assert.equal(runWorkflow(createFiles({ a: "1", b: "2" }, "web:2")).status, 0);
  const { status, stdout, summary } = runWorkflow(createFiles({ a: "1" }));
  assert.equal(status, 1);
  assert.match(stdout, /^::warning file=manifests\/settings.yaml,line=2,/m);
  assert.match(summary, /^- \*\*deleted\*\* .*`\.data\.b`/m);
});

test("the reference lists every verdict, finding kind, lint code, audit code and fix kind", () => {
  const [types, page] = ["pkg/src/types.ts", "docs/findings.md"].map((path) =>
    readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"),
  );
  const headings = { Verdict: "Verdicts", FindingKind: "diff", LintCode: "lint", AuditCode: "audit", FixKind: "Fixes" };
  for (const [type, heading] of Object.entries(headings)) {
    const declared = new RegExp(`^export type ${type} =([^;]*);`, "m").exec(types)[1].match(/(?<=")[a-z-]+(?=")/g);
    const section = page.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
    assert.deepEqual(section.match(/(?<=^\| `)[a-z-]+(?=` \|)/gm).toSorted(), declared.toSorted(), type);
  }
});
