// The throughput of every function, in MB/s, on input shapes that the six workloads lack, to detect slow paths.
import * as fieldlens from "fieldlens";
import { convertToYaml } from "./footprint.mjs";
import { createLocalTimer, formatNumber, measureTimers, printTable } from "./lib/measure.mjs";
import { createCrd, createObject, createRandom, generateArray } from "./lib/objects.mjs";
import { createDeploymentWorkload, createLongListWorkload, createWorkload, MANAGER } from "./lib/workloads.mjs";
import { createManyManagers } from "./scaling.mjs";

function createInputs(random) {
  const createTextWorkload = (count, value) => {
    const data = Object.fromEntries(generateArray(count, (index) => [`key-${index}`, value]));
    return createWorkload(
      createObject("v1", "ConfigMap", "texts", { data }),
      [["editor", { data: { "key-0": "edited" } }]],
      () => {},
    );
  };
  const createNestedValue = (depth) =>
    depth ? { name: random.nextWord(), inner: createNestedValue(depth - 1) } : { leaf: 1 };
  const createCustomWorkload = (kind, spec) =>
    createWorkload(
      createObject("store.example.com/v1", kind, "one", { spec }),
      [],
      ({ spec }) => delete spec[Object.keys(spec)[0]],
    );
  const toYamlWorkload = ({ live, desired }) => ({
    live: convertToYaml(live),
    desired: convertToYaml(desired),
    output: "yaml",
  });
  const createMap = (prefix, count, createValue) =>
    Object.fromEntries(generateArray(count, (index) => [prefix + index, createValue(index)]));

  const definition = createCrd(random, 12);
  const sections = definition.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties;
  const createSampleValue = ({ type, properties }) =>
    properties
      ? Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, createSampleValue(schema)]))
      : type === "string"
        ? "On"
        : 1;
  return {
    "YAML, one Deployment": toYamlWorkload(createDeploymentWorkload(random)),
    "YAML, 2,000 items": toYamlWorkload(createLongListWorkload(random, 2000)),
    "200 levels deep, no schema": createCustomWorkload(
      "Tree",
      createMap("branch", 10, () => createNestedValue(200)),
    ),
    "long strings": createTextWorkload(8, `${random.nextSentence(8)} "quoted"\n`.repeat(2000)),
    "non-ASCII text": createTextWorkload(2000, "Überprüfung läuft — 配置を確認しています 🚀"),
    "1,000 managers": createManyManagers(random, 1000),
    "a large CRD schema": {
      ...createCustomWorkload("Flow", createSampleValue({ properties: sections })),
      schemas: fieldlens.loadSchemas(definition),
    },
  };
}

export async function benchmarkUnusualInputs(seed) {
  const rows = [];
  for (const [input, { live, desired, schemas, output = "json" }] of Object.entries(createInputs(createRandom(seed)))) {
    const options = { manager: MANAGER, schemas };
    const twoInputCalls = {
      apply: () => fieldlens.apply(live, desired, { ...options, force: true, output }),
      diff: () => fieldlens.diff(live, desired, options),
      migrate: () => fieldlens.migrate(live, { from: [MANAGER], to: "other", desired, schemas }),
    };
    const liveOnlyCalls = {
      ownership: () => fieldlens.ownership(live, { schemas }),
      blame: () => fieldlens.blame(live, { schemas }),
      why: () => fieldlens.why(live, ".metadata.labels.tier", { schemas }),
      extract: () => fieldlens.extract(live, { ...options, output }),
      audit: () => fieldlens.audit(live, { schemas }),
    };
    const time = await measureTimers(
      Object.fromEntries(
        Object.entries({ ...twoInputCalls, ...liveOnlyCalls }).map(([name, run]) => [name, createLocalTimer(run)]),
      ),
    );
    const countInputBytes = (name) =>
      Buffer.byteLength(live) + (name in twoInputCalls ? Buffer.byteLength(desired) : 0);
    const speeds = Object.entries(time).map(([name, ms]) => [name, formatNumber(countInputBytes(name) / 1000 / ms)]);
    rows.push({ input, KB: formatNumber(countInputBytes("apply") / 1000), ...Object.fromEntries(speeds) });
  }
  printTable("Other shapes of input, in MB of input a second", rows);
}
