import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { startCluster } from "../support/cluster.mjs";
import { formatMismatch } from "./harness/fixtures.mjs";
import { countPredicted, countRefusals, runInjection } from "./harness/injection.mjs";

test("invalid values in built-in kinds are refused as on the server", async (t) => {
  const cluster = await startCluster();
  t.after(cluster.stop);

  await t.test("98% of refusals are predicted, and no accepted write is refused", async () => {
    const options = { seed: "1", kinds: "(?!CustomResourceDefinition).*", refusalCount: 1000 };
    const { tally, mismatches } = await runInjection(cluster, engine, options);
    const report = mismatches.map(formatMismatch).join("\n");
    assert.equal(tally.falselyRefused, 0, report);
    assert.ok(countPredicted(tally) >= 0.98 * countRefusals(tally), report);
  });

  await t.test("an engine that accepts every write is detected", async () => {
    const permissive = { apply: () => ({ ok: true }) };
    const { tally } = await runInjection(cluster, permissive, { seed: "1", kinds: "ConfigMap", refusalCount: 5 });
    assert.equal(countPredicted(tally), 0);
    assert.ok(tally.missed >= 5);
  });
});
