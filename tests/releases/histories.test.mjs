// tests/live runs against one release. This covers the two ends of the modeled range.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { runCampaign } from "../live/harness/campaign.mjs";
import { formatMismatch } from "../live/harness/fixtures.mjs";
import { startCluster } from "../support/cluster.mjs";

const SHORT_RUN = { seed: "1", histories: 1, kinds: ".*", crds: 4, shrinkBudget: 20 };
const versions = engine.listKubernetesVersions();

for (const kubernetesVersion of [versions[0], versions.at(-1)]) {
  test(`random histories match a Kubernetes ${kubernetesVersion} server`, async (t) => {
    const cluster = await startCluster({ kubernetesVersion });
    t.after(cluster.stop);

    const { tally, errors, mismatches } = await runCampaign(cluster, engine, SHORT_RUN);

    assert.deepEqual(errors, []);
    assert.deepEqual(mismatches.map(formatMismatch), []);
    assert.equal(tally.emulated, 0);
    assert.ok(tally.accepted > 500 && tally.conflicting > 40, `too few writes were compared: ${JSON.stringify(tally)}`);
  });
}
