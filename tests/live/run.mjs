// Compares random histories on a real API server and in the built package. See docs/accuracy.md.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import * as engine from "fieldlens";
import { startCluster } from "../support/cluster.mjs";
import { runCampaign } from "./harness/campaign.mjs";
import { compactFixtures, formatMismatch, saveFixtures } from "./harness/fixtures.mjs";

const USAGE = `Usage: node tests/live/run.mjs [flags]
  --kubernetes-version V  the release of the API server, from 1.32 to 1.37 (1.34)
  --feature-gates LIST    overrides for the server and the engine, such as ImageVolume=true
  --seed N       which histories and CRDs to generate (1)
  --count N      histories for each kind, of about 16 writes each (1)
  --kinds REGEX  only these kinds, such as 'Pod|Service'; generated ones are 'Custom' (all)
  --crds N       how many CRDs to generate (10)
  --shrink N     maximum replays for shrinking each mismatch signature (60)
  --out DIR      save mismatches there as fixtures, with a list of the fields that no write set
  --record DIR   save the writes as fixtures there, to be replayed without a server`;
const RECORD_BYTES_PER_KIND = 16_000;

const createStringOption = (fallback) => ({ type: "string", default: fallback });
const { values: flags } = parseArgs({
  options: {
    "kubernetes-version": createStringOption(),
    "feature-gates": createStringOption(),
    seed: createStringOption("1"),
    count: createStringOption("1"),
    kinds: createStringOption(".*"),
    crds: createStringOption("10"),
    shrink: createStringOption("60"),
    out: createStringOption(),
    record: createStringOption(),
    help: { type: "boolean" },
  },
});
if (flags.help) {
  console.log(USAGE);
  process.exit();
}

const recorded = new Map();
let historyCount = 0;
function onHistory(kind, results, tally) {
  if (++historyCount % 200 === 0) console.error(`${historyCount} histories: ${JSON.stringify(tally)}`);
  if (!flags.record || recorded.has(kind)) return;
  let bytes = 0;
  const isWithinBudget = (fixture) => {
    bytes += JSON.stringify(fixture).length;
    return bytes < RECORD_BYTES_PER_KIND;
  };
  recorded.set(kind, compactFixtures(results).filter(isWithinBudget));
}

// `process.exit` runs the handler that stops the cluster's processes.
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
const gates = flags["feature-gates"]?.split(",").map((gate) => gate.split("="));
const cluster = await startCluster({
  kubernetesVersion: flags["kubernetes-version"],
  featureGates: gates && Object.fromEntries(gates.map(([name, value]) => [name, value === "true"])),
});
const { tally, errors, kinds, fields, mismatches } = await runCampaign(cluster, engine, {
  seed: flags.seed,
  histories: Number(flags.count),
  kinds: flags.kinds,
  crds: Number(flags.crds),
  shrinkBudget: Number(flags.shrink),
  onHistory,
  onSignature: ({ fixture, mismatch }) => console.error(`found in ${fixture.id}: ${mismatch.detail}`),
}).finally(cluster.stop);

for (const error of errors) console.log("a history failed:", error);
for (const mismatch of mismatches) {
  console.log(formatMismatch(mismatch));
  if (!flags.out) console.log(`    ${JSON.stringify(mismatch.fixture)}`);
}
const pluckMismatches = (key) => mismatches.map((mismatch) => mismatch[key]);
if (flags.out) saveFixtures(flags.out, "mismatches", pluckMismatches("fixture"), pluckMismatches("crd"));
if (flags.record) {
  const sorted = [...recorded.keys()].sort((a, b) => a.name.localeCompare(b.name));
  const crds = sorted.map(({ crd }) => crd);
  const fixtures = sorted.flatMap((kind) => recorded.get(kind));
  saveFixtures(flags.record, "histories", fixtures, crds);
}
console.log(`${kinds.builtIn} built-in kinds and ${kinds.custom} generated CRDs: ${JSON.stringify(tally)}`);
console.log(`accepted writes set ${fields.all - fields.unreached.length} of ${fields.all} built-in fields`);
if (flags.out) writeFileSync(join(flags.out, "unreached.txt"), fields.unreached.join("\n"));
process.exitCode = mismatches.length + errors.length ? 1 : 0;
