// Time and memory for ten times the input size.
import * as library from "fieldlens";
import { createLocalTimer, formatNumber, formatRatio, measureTimers, printTable } from "./lib/measure.mjs";
import { createDeployment, createRandom, generateArray } from "./lib/objects.mjs";
import { OPERATIONS } from "./lib/operations.mjs";
import { runProbe } from "./lib/scratch.mjs";
import {
  createConfigMapWorkload,
  createDeploymentWorkload,
  createLongListWorkload,
  createWorkload,
} from "./lib/workloads.mjs";

/** `count` appliers with ten keys each. The entries are written directly, since thousands of applies are slow. */
export function createManyManagers(random, count) {
  const workload = createConfigMapWorkload(random, 5);
  const live = JSON.parse(workload.live);
  for (let manager = 0; manager < count; manager++) {
    const keys = generateArray(10, (index) => `team-${manager}.${index}`);
    for (const key of keys) live.data[key] = random.nextWord();
    const fieldsV1 = { "f:data": Object.fromEntries(keys.map((key) => [`f:${key}`, {}])) };
    live.metadata.managedFields.push({
      manager: `team-${manager}`,
      operation: "Apply",
      apiVersion: "v1",
      fieldsType: "FieldsV1",
      fieldsV1,
    });
  }
  return { ...workload, live: JSON.stringify(live) };
}

/** Items with a key of two fields, one of them a number, in no order. */
function createManyPorts(random, count) {
  const ports = random.shuffle(generateArray(count, (index) => ({ containerPort: index + 1, name: `p${index}` })));
  return createWorkload(
    createDeployment("gateway", { containers: [{ name: "gateway", image: "gateway:1", ports }] }),
    [],
    (next) => next.spec.template.spec.containers[0].ports.splice(0, count / 100),
  );
}

function createDocuments(random, count) {
  const { live, desired } = createDeploymentWorkload(random, "name-placeholder");
  const repeatDocument = (text) =>
    generateArray(count, (index) => text.replaceAll("name-placeholder", `shop-${index}`)).join("\n");
  return { live: repeatDocument(live), desired: repeatDocument(desired) };
}

/** A custom resource that is `depth` levels deep, with a changed value at each level. */
function createDeepObject(_, depth) {
  const createTree = (value) => ({
    apiVersion: "example.com/v1",
    kind: "Tree",
    metadata: { name: "deep" },
    spec: generateArray(depth, () => value).reduce((child) => ({ value, child }), {}),
  });
  return createWorkload(createTree("old"), [], (next) => Object.assign(next, createTree("new")));
}

function createWatchStream(random, count) {
  const { live, desired } = createDeploymentWorkload(random);
  const revisions = [live, OPERATIONS.apply(library, live, desired).object];
  return { live: generateArray(count, (index) => revisions[index % 2]).join("\n"), desired: "" };
}

function createLog(random, count) {
  const formatError = (index) =>
    `${random.nextSentence(12)}\nError: UPGRADE FAILED: conflict occurred while applying object shop/web-${index} apps/v1, Kind=Deployment: Apply failed with 1 conflict: conflict with "kubectl": .spec.replicas`;
  return { live: "", desired: generateArray(count, formatError).join("\n") };
}

const SHAPES = [
  ["keys", "apply", 5000, createConfigMapWorkload],
  ["list items", "apply", 2000, createLongListWorkload],
  ["ports", "apply", 2000, createManyPorts],
  ["managers", "apply", 500, createManyManagers],
  ["documents", "diff", 50, createDocuments],
  ["documents", "blame", 50, createDocuments],
  ["documents", "audit", 50, createDocuments],
  ["files", "lintFiles", 500, createDocuments],
  ["levels", "diff", 24, createDeepObject],
  ["events", "history", 50, createWatchStream],
  ["errors", "explainError", 1000, createLog],
  ["conflicts", "diff", 1000, (random, count) => createConfigMapWorkload(random, count * 2, count)],
];

export async function benchmarkScaling(seed) {
  const rows = [];
  for (const [shape, name, size, createInput] of SHAPES) {
    const inputs = [size, size * 10].map((count) => createInput(createRandom(seed), count));
    const [small, large] = inputs.map(({ live, desired }) =>
      createLocalTimer(() => OPERATIONS[name](library, live, desired)),
    );
    const time = await measureTimers({ small, large });
    const memory = inputs.map((input) => runProbe("memory", name, input));
    rows.push({
      of: `${size} to ${size * 10} ${shape}`,
      function: name,
      ms: `${formatNumber(time.small)} to ${formatNumber(time.large)}`,
      time: formatRatio(time.large / time.small),
      "wasm MB": memory.map((bytes) => formatNumber(bytes / 1e6)).join(" to "),
      memory: formatRatio(memory[1] / memory[0]),
    });
  }
  printTable("Ten times the input (targets: 13x the time, 11x the memory)", rows);
}
