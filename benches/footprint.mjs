// Size, start-up, memory over many calls, and the command line on a large dump.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { patch } from "fieldlens";
import { computeMedian, formatNumber, printTable } from "./lib/measure.mjs";
import { createRandom, generateArray } from "./lib/objects.mjs";
import { resolveFromRoot, runProbe, writeTempFile } from "./lib/scratch.mjs";
import { createConfigMapWorkload, createDeploymentWorkload, unwrapObject } from "./lib/workloads.mjs";

/** Enough for 34 MB, the size that the targets are set for. */
export const DUMP_OBJECT_COUNT = 2300;

export const convertToYaml = (json) => unwrapObject(patch(json, "{}", { type: "merge", output: "yaml" }));

/** What `kubectl get deployments -A -o yaml --show-managed-fields` prints. */
export function createDump(seed, count) {
  const item = `- ${convertToYaml(createDeploymentWorkload(createRandom(seed), "name-placeholder").live)
    .trimEnd()
    .replaceAll("\n", "\n  ")}\n`;
  return `apiVersion: v1\nitems:\n${generateArray(count, (index) => item.replaceAll("name-placeholder", `shop-${index}`)).join("")}kind: List\n`;
}

function measureCommand(...args) {
  const reportMemory = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const runs = generateArray(5, () => {
    const start = performance.now();
    const options = { stdio: ["ignore", "ignore", "pipe"], encoding: "utf8" };
    const { status, stderr } = spawnSync(
      process.execPath,
      ["--import", reportMemory, resolveFromRoot("pkg/dist/cli.js"), ...args],
      options,
    );
    if (status > 2) throw new Error(stderr);
    return { seconds: (performance.now() - start) / 1000, megabytes: Number(stderr.trim().split("\n").at(-1)) / 1000 };
  });
  return `${formatNumber(computeMedian(runs.map((run) => run.seconds)))} s, ${formatNumber(computeMedian(runs.map((run) => run.megabytes)))} MB`;
}

function measureGrowth(probeMode, workload) {
  const [firstSample, lastSample] = runProbe(probeMode, "apply", workload);
  const formatGrowth = (key) => `${formatNumber(firstSample[key] / 1e6)} to ${formatNumber(lastSample[key] / 1e6)} MB`;
  return `wasm ${formatGrowth("wasm")}, JS heap ${formatGrowth("heap")}`;
}

export function benchmarkFootprint(seed) {
  const workload = createDeploymentWorkload(createRandom(seed));
  const list = createDump(seed, DUMP_OBJECT_COUNT);
  const listFile = writeTempFile("dump.yaml", list);
  const [liveFile, manifestFile] = [
    writeTempFile("live.yaml", convertToYaml(workload.live)),
    writeTempFile("manifest.json", workload.desired),
  ];
  const wasm = gzipSync(readFileSync(resolveFromRoot("pkg/dist/fieldlens_bg.wasm")), { level: 9 });
  const rows = [
    ["the wasm, gzipped", `${formatNumber(wasm.length / 1000)} KB`, "1,500 KB"],
    ["from call 10,000 to call 100,000, a third failing", measureGrowth("leak", workload), "flat"],
    [
      "from event 10,000 to event 100,000 of a watch",
      measureGrowth("stream", createConfigMapWorkload(createRandom(seed), 5)),
      "flat",
    ],
    [
      `fieldlens blame, ${DUMP_OBJECT_COUNT} Deployments (${formatNumber(list.length / 1e6)} MB)`,
      measureCommand("blame", listFile),
      "2.5 s, 300 MB",
    ],
    ["fieldlens audit, the same", measureCommand("audit", listFile), ""],
    [
      "fieldlens diff, one manifest against the same",
      measureCommand(
        "diff",
        "--live",
        listFile,
        writeTempFile("one.json", createDeploymentWorkload(createRandom(seed), "shop-7").desired),
      ),
      "",
    ],
    ["fieldlens diff, one Deployment", measureCommand("diff", "--live", liveFile, manifestFile), ""],
  ];
  printTable(
    "Footprint",
    rows.map(([measure, result, target]) => ({ measure, result, target })),
  );
}
