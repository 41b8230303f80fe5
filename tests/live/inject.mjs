// Invalid values in every built-in field, against a real API server and the built package. See docs/accuracy.md.
import { parseArgs } from "node:util";
import * as engine from "fieldlens";
import { startCluster } from "../support/cluster.mjs";
import { getCauseSignature } from "./harness/compare.mjs";
import { formatMismatch, saveFixtures } from "./harness/fixtures.mjs";
import { countPredicted, countRefusals, runInjection } from "./harness/injection.mjs";

const USAGE = `Usage: node tests/live/inject.mjs [flags]
  --kubernetes-version V  the release of the API server, from 1.32 to 1.37 (1.34)
  --seed N       which writes to generate (1)
  --count N      how many refusals to collect (10000)
  --kinds REGEX  only these kinds, such as 'Pod|Service' (all)
  --out DIR      save one fixture for each mismatch signature there
  --record DIR   save the shortest predicted refusal for each cause there, to be replayed without a server`;
const PROGRESS_INTERVAL = 1000;

const { values: flags } = parseArgs({
  options: {
    "kubernetes-version": { type: "string" },
    seed: { type: "string", default: "1" },
    count: { type: "string", default: "10000" },
    kinds: { type: "string", default: ".*" },
    out: { type: "string" },
    record: { type: "string" },
    help: { type: "boolean" },
  },
});
if (flags.help) {
  console.log(USAGE);
  process.exit();
}

const recorded = new Map();
let writeCount = 0;
function onResult({ category, fixture }, tally) {
  if (++writeCount % PROGRESS_INTERVAL === 0) console.error(`${writeCount} writes: ${JSON.stringify(tally)}`);
  if (category !== "sameCauses") return;
  const { code, causes } = fixture.expect;
  const compact = { ...fixture, expect: { code, causes: causes.map(({ field, reason }) => ({ field, reason })) } };
  for (const signature of causes.map(getCauseSignature)) {
    const previous = recorded.getOrInsert(signature, compact);
    if (JSON.stringify(compact).length < JSON.stringify(previous).length) recorded.set(signature, compact);
  }
}

// `process.exit` runs the handler that stops the cluster's processes.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
const cluster = await startCluster({ kubernetesVersion: flags["kubernetes-version"] });
const options = { seed: flags.seed, kinds: flags.kinds, refusalCount: Number(flags.count), onResult };
const { tally, fields, mismatches } = await runInjection(cluster, engine, options).finally(cluster.stop);

for (const mismatch of mismatches) console.log(formatMismatch(mismatch));
const mismatchFixtures = mismatches.map(({ fixture }) => fixture);
if (flags.out) saveFixtures(flags.out, "mismatches", mismatchFixtures, []);
if (flags.record) saveFixtures(flags.record, "invalid", [...new Set(recorded.values())], []);
console.log(`${fields.tried} of ${fields.all} fields: ${JSON.stringify(tally)}`);
console.log(`predicted ${countPredicted(tally)} of ${countRefusals(tally)} refusals`);
process.exitCode = tally.falselyRefused > 0 ? 1 : 0;
