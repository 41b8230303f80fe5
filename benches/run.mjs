// Usage: npm run bench -- [DIRECTORY] [--seed N] [--baseline DIRECTORY] [--only PART,...]
// DIRECTORY has a subdirectory per workload, with live.json and desired.json. By default, the seed generates them.
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { generateWorkloads, readWorkloads } from "./lib/workloads.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: "string", default: "1" }, only: { type: "string" }, baseline: { type: "string" } },
});
const seed = Number(values.seed);
const workloads = positionals[0] ? readWorkloads(positionals[0]) : generateWorkloads(seed);

const parts = {
  go: async () => (await import("./against-go.mjs")).compareWithGo(workloads),
  "custom-resources": async () => (await import("./custom-resources.mjs")).benchmarkCustomResources(seed),
  baseline: async () => (await import("./baseline.mjs")).compareWithBaseline(workloads, values.baseline),
  functions: async () => (await import("./functions.mjs")).benchmarkFunctions(workloads),
  scaling: async () => (await import("./scaling.mjs")).benchmarkScaling(seed),
  footprint: async () => (await import("./footprint.mjs")).benchmarkFootprint(seed),
  unusual: async () => (await import("./unusual.mjs")).benchmarkUnusualInputs(seed),
  cli: async () => (await import("./cli.mjs")).benchmarkCommands(seed),
  editor: async () => (await import("./editor.mjs")).benchmarkEditor(seed),
  page: async () => (await import("./page.mjs")).benchmarkPage(workloads, seed),
};

console.log(`Node ${process.version} on ${cpus().length} x ${cpus()[0]?.model}; seed ${seed}`);
for (const part of values.only?.split(",") ?? Object.keys(parts)) {
  if (!(part in parts)) throw new Error(`--only takes some of ${Object.keys(parts)}`);
  await parts[part]();
}
