import assert from "node:assert/strict";
import { test } from "node:test";
import { classify } from "fieldlens";
import { runCli } from "../support/cli.mjs";
import { CANARY_PATTERN, generateCorruptedPairs } from "../support/secrets.mjs";

test("property: no command prints a canary, however the text is cut, joined or mis-indented", () => {
  const pairs = [...generateCorruptedPairs(60)];
  const files = Object.fromEntries(
    pairs.flatMap(({ live, manifest }, index) => [
      [`live/${index}.yaml`, live],
      [`manifests/${index}.yaml`, manifest],
    ]),
  );
  files["intact.yaml"] = pairs[0].intactLive;
  const parsableFiles = Object.keys(files).filter((name) => !["invalid", "other"].includes(classify(files[name])));
  const commands = [
    ["blame", "live", "manifests"],
    ["audit", "live"],
    ["lint", "manifests", "live"],
    ["diff", "--live", "intact.yaml", "manifests", "live"],
    ["diff", "--live", "intact.yaml", "--all", ...parsableFiles],
    ["diff", "--live", "intact.yaml", "-o", "json", "manifests", "live"],
    ...[0, 1, 2].map((index) => ["why", "metadata", `live/${index}.yaml`]),
  ];
  for (const args of commands) {
    const { stdout, stderr } = runCli(args, { files });
    assert.notEqual(stdout + stderr, "", args.join(" "));
    assert.doesNotMatch(stdout + stderr, CANARY_PATTERN, args.join(" "));
  }
});
