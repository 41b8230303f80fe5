#!/usr/bin/env node
// Runs a campaign of deploys against a new API server, and prints the mismatches and a table.
//
//   node tests/live/deploys/run.mjs [--seed 1] [--histories 2] [--weights flux=10,helm4=1] [--record FILE]
//
// Each of `--histories` rounds deploys five revisions of as many releases as each scenario's weight, which is 1 by
// default. `--record` saves the deploys as JSON lines, all of them or, with `--mismatches-only`, those that differ.
import { appendFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { startCluster } from "../../support/cluster.mjs";
import { startCampaign } from "./campaign.mjs";
import { SCENARIOS } from "./scenarios.mjs";

const { values: flags } = parseArgs({
  options: {
    seed: { type: "string", default: "1" },
    histories: { type: "string", default: "2" },
    weights: { type: "string", default: "" },
    record: { type: "string" },
    "mismatches-only": { type: "boolean" },
  },
});
const weights = Object.fromEntries(flags.weights.split(",").map((pair) => pair.split("=")));

const tallies = {};
const kinds = new Set();
function recordDeploy(deploy, mismatch) {
  tallies[deploy.tool] ??= { deploys: 0, failed: 0, fixes: 0, mismatches: 0 };
  const tally = tallies[deploy.tool];
  tally.deploys++;
  tally.failed += Number(Boolean(deploy.error));
  tally.fixes += Number(Boolean(deploy.fix));
  tally.mismatches += Number(Boolean(mismatch));
  for (const { kind } of deploy.manifests) kinds.add(kind);
  if (mismatch) {
    console.log(`${deploy.id}: ${mismatch.slice(0, 600)}`);
    process.exitCode = 1;
  }
  if (flags.record && (mismatch || !flags["mismatches-only"])) {
    appendFileSync(flags.record, `${JSON.stringify({ ...deploy, fix: undefined })}\n`);
  }
}

const cluster = await startCluster();
const { runHistory, stop } = await startCampaign(cluster, recordDeploy);
try {
  for (let round = 0; round < Number(flags.histories); round++) {
    for (const scenario of Object.keys(SCENARIOS)) {
      for (let index = 0; index < Number(weights[scenario] ?? 1); index++) {
        await runHistory(scenario, `${flags.seed}-${round}-${index}`);
      }
    }
    console.error(`round ${round + 1}: ${JSON.stringify(tallies)}`);
  }
} finally {
  stop();
  cluster.stop();
}
console.table(tallies);
console.log(`${kinds.size} kinds`);
