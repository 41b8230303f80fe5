// `apply`, `diff` and start-up, against another build of the package.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as current from "fieldlens";
import {
  computeMedian,
  createLocalTimer,
  formatNumber,
  formatRatio,
  measureTimers,
  printTable,
} from "./lib/measure.mjs";
import { generateArray } from "./lib/objects.mjs";
import { OPERATIONS } from "./lib/operations.mjs";
import { runProbe } from "./lib/scratch.mjs";

async function compareCalls(title, workloads, baseline, convert) {
  const rows = [];
  for (const [workload, { live, desired }] of Object.entries(workloads)) {
    const texts = [live, desired].map(convert);
    const row = { workload };
    for (const name of ["apply", "diff"]) {
      const [currentTimer, baselineTimer] = [current, baseline].map((library) =>
        createLocalTimer(() => OPERATIONS[name](library, ...texts)),
      );
      const time = await measureTimers({ current: currentTimer, baseline: baselineTimer });
      Object.assign(row, {
        [`${name}, ms`]: formatNumber(time.current),
        [`${name}, faster`]: formatRatio(time.baseline / time.current),
      });
    }
    rows.push(row);
  }
  printTable(title, rows);
}

/** `directory` is a checkout in which the package has been built. */
export async function compareWithBaseline(workloads, directory) {
  if (!directory) return console.log("\nThe comparison with a baseline needs --baseline DIRECTORY, and is skipped.");
  const baselineUrl = pathToFileURL(resolve(directory, "pkg/dist/node.js")).href;
  const baseline = await import(baselineUrl);
  await compareCalls("YAML input against the baseline (target: 2x)", workloads, baseline, current.toYaml);
  await compareCalls("JSON input against the baseline (target: 1x)", workloads, baseline, (json) => json);

  const samples = generateArray(15, () =>
    ["fieldlens", baselineUrl].map((specifier) => runProbe("start", "apply", workloads.deployment, specifier)),
  );
  const [currentMs, baselineMs] = [0, 1].map((index) => computeMedian(samples.map((sample) => sample[index])));
  console.log(
    `\nImport to first result: ${formatNumber(currentMs)} ms, ${formatRatio(currentMs / baselineMs)} the baseline (target: at most 1.5x)`,
  );
}
