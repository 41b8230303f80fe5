// Deploys that `tests/live/deploys/run.mjs --record` recorded from the real tools.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { findMismatch, predictDeploy } from "../live/deploys/compare.mjs";

const lines = readFileSync(new URL("recorded.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

for (const [tool, deploys] of Map.groupBy(
  lines.map((line) => JSON.parse(line)),
  ({ tool }) => tool,
)) {
  test(`${tool}: each recorded deploy has the predicted values, owners and surviving objects`, () => {
    for (const deploy of deploys) {
      assert.equal(findMismatch(deploy, predictDeploy(deploy, { fixes: false })), undefined, deploy.id);
    }
  });
}
