// Usage: node benches/editor.mjs, or npm run bench -- --only editor
// The time from an edit leaving the editor to its diagnostics arriving, over stdio, with no delay set, and the
// time from saving a chart's values to their diagnostics, against the time that Helm alone takes.
import { execFile } from "node:child_process";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { stringify } from "yaml";
import { startServer } from "../tests/support/language-server.mjs";
import { installHelm } from "../tests/support/programs.mjs";
import { computeMedian, formatNumber, printTable } from "./lib/measure.mjs";
import { createRandom, generateArray } from "./lib/objects.mjs";
import { createDeploymentWorkload, MANAGER } from "./lib/workloads.mjs";

const toYaml = (json) => stringify(JSON.parse(json), { version: "1.1" });
const TAG = "app:2.5.0";

async function measureEdits({ name, documents, editsAll, edits, targetMs }, seed) {
  const random = createRandom(seed);
  const objects = generateArray(documents, (index) => createDeploymentWorkload(random, `shop-${index}`));
  const files = { "live.yaml": objects.map(({ live }) => toYaml(live)).join("---\n") };
  const server = await startServer({ files, settings: { snapshot: "live.yaml", manager: MANAGER } });
  const text = objects.map(({ desired }) => toYaml(desired)).join("---\n");
  const file = await server.openDocument("shop.yaml", text);
  const { end } = file.findRange(TAG);

  const samples = [];
  for (let edit = 0; edit < edits; edit++) {
    // Every edit makes a text that the server has not seen.
    const tag = String(10_000 + edit);
    const range = { start: { ...end, character: end.character - tag.length }, end };
    const change = editsAll ? { text: text.replaceAll(TAG, `app:${tag}`) } : { range, text: tag };
    const start = performance.now();
    await file.applyChanges([change]);
    samples.push(performance.now() - start);
    const current = file.getDiagnostics().filter(({ code, message }) => code === "conflict" && message.includes(tag));
    if (current.length !== (editsAll ? documents : 1))
      throw new Error(`${name}: the diagnostics do not match the edit`);
  }
  await server.stop();
  const warmSamples = samples.slice(edits / 4).sort((a, b) => a - b);
  return {
    case: name,
    KB: Math.round(text.length / 1000),
    "median ms": formatNumber(computeMedian(warmSamples)),
    "95th percentile": formatNumber(warmSamples[Math.floor(warmSamples.length * 0.95)]),
    target: targetMs ?? "",
  };
}

/** A chart with one template for each of `objectCount` Deployments, all of which conflict over `.Values.tag`. */
async function measureSaves({ objectCount, saveCount }, seed) {
  const random = createRandom(seed);
  const objects = generateArray(objectCount, (index) => createDeploymentWorkload(random, `shop-${index}`));
  const toTemplate = ({ desired }, index) => [
    `chart/templates/${index}.yaml`,
    toYaml(desired).replaceAll(TAG, "app:{{ .Values.tag }}"),
  ];
  const files = {
    "live.yaml": objects.map(({ live }) => toYaml(live)).join("---\n"),
    "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
    "chart/values.yaml": "tag: v0\n",
    ...Object.fromEntries(objects.map(toTemplate)),
  };
  const env = { ...process.env, PATH: (await installHelm()) + delimiter + process.env.PATH };
  const settings = { snapshot: "live.yaml", manager: MANAGER, preset: "none" };
  const server = await startServer({ files, settings, args: ["--render"], env });
  const values = await server.openDocument("chart/values.yaml");
  const waitForConflicts = (tag) => {
    const isCurrent = ({ code, message }) => code === "conflict" && message.includes(`app:${tag}`);
    return server.waitForValue(() => values.getDiagnostics().filter(isCurrent).length, objectCount);
  };
  await waitForConflicts("v0");

  const [saveSamples, renderSamples] = [[], []];
  for (let save = 1; save <= saveCount; save++) {
    await values.applyChanges([{ text: `tag: v${save}\n` }]);
    const saveStart = performance.now();
    await values.save();
    await waitForConflicts(`v${save}`);
    const renderStart = performance.now();
    await promisify(execFile)("helm", ["template", "--is-upgrade", "shop", join(server.directory, "chart")], { env });
    saveSamples.push(renderStart - saveStart);
    renderSamples.push(performance.now() - renderStart);
  }
  await server.stop();
  const [saveMs, renderMs] = [saveSamples, renderSamples].map((samples) => computeMedian(samples.slice(saveCount / 4)));
  return {
    case: `${objectCount} Deployments`,
    "save ms": formatNumber(saveMs),
    "helm template ms": formatNumber(renderMs),
    "difference ms": formatNumber(saveMs - renderMs),
    target: 200,
  };
}

export async function benchmarkEditor(seed) {
  const cases = [
    { name: "one Deployment", documents: 1, edits: 200, targetMs: 10 },
    { name: "200 Deployments, one edited", documents: 200, edits: 100, targetMs: 100 },
    { name: "200 Deployments, all edited", documents: 200, edits: 12, editsAll: true },
  ];
  const rows = [];
  for (const editCase of cases) rows.push(await measureEdits(editCase, seed));
  printTable("Edit to diagnostics in the language server; every Deployment has a conflict and a deletion", rows);
  const saves = await measureSaves({ objectCount: 100, saveCount: 20 }, seed);
  printTable("Save to diagnostics for a Helm chart, median; every Deployment has a conflict and a deletion", [saves]);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) await benchmarkEditor(1);
