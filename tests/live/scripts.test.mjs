// With RECORD set to a directory, the writes are also saved there, to be replayed without a server.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { startCluster } from "../support/cluster.mjs";
import { compactFixtures, saveFixtures } from "./harness/fixtures.mjs";
import { runScripts } from "./harness/scripts.mjs";

test("scripted histories give the same results on the server and in the engine", async (t) => {
  const cluster = await startCluster();
  t.after(cluster.stop);
  const histories = await runScripts(cluster, engine);
  if (process.env.RECORD) saveFixtures(process.env.RECORD, "scripts", histories.flatMap(compactFixtures), []);
  const failed = histories.flat().filter(({ problem }) => problem);
  assert.equal(failed.length, 0, failed.map(({ fixture, problem }) => `\n${fixture.id}\n    ${problem}`).join(""));
});
