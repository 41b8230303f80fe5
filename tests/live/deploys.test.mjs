// One random release for each scenario, deployed by the real tools. `deploys/run.mjs` runs longer campaigns.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startCluster } from "../support/cluster.mjs";
import { startCampaign } from "./deploys/campaign.mjs";
import { SCENARIOS } from "./deploys/scenarios.mjs";

const results = [];
const cluster = await startCluster();
const campaign = await startCampaign(cluster, ({ id }, mismatch) => results.push({ id, mismatch }));
after(() => {
  campaign.stop();
  cluster.stop();
});

for (const scenario of Object.keys(SCENARIOS)) {
  test(`${scenario}: each deploy and each fix has the predicted result`, async () => {
    await campaign.runHistory(scenario, "ci");
    const deploys = results.splice(0);
    assert.ok(deploys.length >= 5);
    assert.deepEqual(
      deploys.filter(({ mismatch }) => mismatch),
      [],
    );
  });
}
