import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { startCluster } from "../support/cluster.mjs";
import { runCampaign } from "./harness/campaign.mjs";
import { formatMismatch } from "./harness/fixtures.mjs";

const SHORT_RUN = { seed: "1", histories: 1, kinds: ".*", crds: 10, shrinkBudget: 60 };

test("random histories give the same results on the server and in the engine", async (t) => {
  const cluster = await startCluster();
  t.after(cluster.stop);

  await t.test("for every built-in kind and for generated CRDs", async () => {
    const { tally, errors, mismatches } = await runCampaign(cluster, engine, SHORT_RUN);
    assert.deepEqual(errors, []);
    const reports = mismatches.map(
      (mismatch) => `${formatMismatch(mismatch)}\n    ${JSON.stringify(mismatch.fixture)}`,
    );
    assert.equal(mismatches.length, 0, reports.join("\n"));
    assert.ok(
      tally.accepted > 600 && tally.conflicting > 50,
      `too few accepted or conflicting writes: ${JSON.stringify(tally)}`,
    );
  });

  await t.test("an engine that always forces is detected", async () => {
    const forcingEngine = {
      ...engine,
      apply: (live, body, options) => engine.apply(live, body, { ...options, force: true }),
    };
    const run = { ...SHORT_RUN, histories: 6, kinds: "ConfigMap", shrinkBudget: 0 };
    const { mismatches } = await runCampaign(cluster, forcingEngine, run);
    assert.match(mismatches[0].signature, /^verdict success for 409/);
  });
});
