// Runs many histories, compares every write with the engine's prediction, and groups the mismatches by signature.
import pLimit from "p-limit";
import { createCatalog } from "./catalog.mjs";
import { compareWrite, dependsOnHiddenState, spansSecondBoundary } from "./compare.mjs";
import { generateCrd } from "./crds.mjs";
import { readEmulatorOptions } from "./emulation.mjs";
import { runHistory } from "./history.mjs";
import { BUILT_IN_KINDS } from "./kinds.mjs";
import { createRandom } from "./random.mjs";
import { getShapeAt } from "./shapes.mjs";
import { isNondeterministic, shrinkHistory } from "./shrink.mjs";
import { Subject } from "./subject.mjs";
import { listPaths } from "./tree.mjs";

// A history mostly waits for the next second, so many run concurrently.
const CONCURRENT_HISTORIES = 80;

async function loadKinds(cluster, engine, { seed, kinds, crds }) {
  const catalog = createCatalog(cluster);
  const isSelected = (name) => new RegExp(`^(${kinds})$`, "i").test(name);
  const createCustomKind = async (index) => {
    const crd = generateCrd(createRandom(seed, "crd", index), `Custom${index}`, `seed-${seed}.example.com`);
    return { ...(await catalog.installCustomKind(crd)), schemas: engine.loadSchemas(crd) };
  };
  const isServed = await Promise.all(BUILT_IN_KINDS.map(catalog.isServed));
  return Promise.all([
    ...BUILT_IN_KINDS.filter(({ name }, index) => isServed[index] && isSelected(name)).map(catalog.loadBuiltInKind),
    ...[...Array(crds).keys()]
      .filter((index) => isSelected("Custom") || isSelected(`Custom${index}`))
      .map(createCustomKind),
  ]);
}

/** The fields of built-in types that a body sets, each as `Type.field`. */
function listSetFields(kind, { apiVersion, body }) {
  const { shape } = kind.versions.find((version) => version.apiVersion === apiVersion);
  return listPaths(body).map((path) => `${getShapeAt(shape, path.slice(0, -1))?.name}.${path.at(-1)}`);
}

/**
 * `histories` is the count per kind. `onHistory` receives the compared writes of each finished history, and
 * `onSignature` the first mismatch of each signature as soon as it is found.
 */
export async function runCampaign(cluster, engine, options) {
  const { seed, histories, shrinkBudget, onHistory, onSignature } = options;
  const kinds = await loadKinds(cluster, engine, options);
  const tally = {
    accepted: 0,
    conflicting: 0,
    refused: 0,
    unanswered: 0,
    random: 0,
    hidden: 0,
    emulated: 0,
    mismatched: 0,
  };
  const emulatorOptions = await readEmulatorOptions(cluster, engine);
  const matchesEmulator = (kind, { fixture, ...write }) =>
    !compareWrite(engine, kind, { ...write, fixture: { ...fixture, ...emulatorOptions } }).mismatch;
  const failuresBySignature = new Map();
  const coveredFields = new Set();

  async function runAndCompareHistory(kind, historyIndex) {
    const [steps, results] = [[], []];
    const id = `${kind.name}/${seed}-${historyIndex}`;
    for await (const write of runHistory(createRandom(id), new Subject(cluster, kind))) {
      steps.push(write.step);
      const result = compareWrite(engine, kind, write);
      result.fixture = { id: `${id}#${steps.length}`, ...result.fixture };
      results.push(result);
      tally[result.verdict]++;
      if (result.verdict === "accepted") for (const field of listSetFields(kind, write.step)) coveredFields.add(field);
      if (!result.mismatch) continue;
      const failure = { cluster, engine, kind, steps: [...steps], result };
      if (emulatorOptions && matchesEmulator(kind, write)) tally.emulated++;
      // Only pruning for managers at several versions is known to depend on Go's map order.
      else if (kind.versions.length > 1 && (await isNondeterministic(failure))) tally.random++;
      else if (write.seconds.length > 1 && spansSecondBoundary(result)) tally.random++;
      else if (dependsOnHiddenState(result)) tally.hidden++;
      else {
        tally.mismatched++;
        if (!failuresBySignature.has(result.mismatch.signature)) onSignature?.(result);
        failuresBySignature.set(result.mismatch.signature, [
          ...(failuresBySignature.get(result.mismatch.signature) ?? []),
          failure,
        ]);
      }
    }
    onHistory?.(kind, results, tally);
  }

  const limitConcurrency = pLimit(CONCURRENT_HISTORIES);
  const historyIndexes = [...Array(histories).keys()];
  // A history that throws is reported in `errors`, and does not discard the results of the others.
  const settledHistories = await Promise.allSettled(
    historyIndexes.flatMap((historyIndex) =>
      kinds.map((kind) => limitConcurrency(runAndCompareHistory, kind, historyIndex)),
    ),
  );

  const mismatches = [...failuresBySignature].map(async ([signature, failures]) => {
    const shortest = failures.reduce((a, b) => (b.steps.length < a.steps.length ? b : a));
    const { fixture, mismatch } = await shrinkHistory({ ...shortest, budget: shrinkBudget });
    return {
      signature,
      count: failures.length,
      kinds: [...new Set(failures.map(({ kind }) => kind.name))],
      detail: mismatch.detail,
      fixture: { id: shortest.result.fixture.id, about: signature, ...fixture },
      crd: shortest.kind.crd,
    };
  });
  const builtIn = kinds.filter(({ crd }) => !crd);
  const fields = new Set(
    builtIn.flatMap(({ versions }) => versions.flatMap(({ fields }) => fields.map(({ id }) => id))),
  );
  return {
    tally,
    errors: settledHistories.filter(({ status }) => status === "rejected").map(({ reason }) => reason),
    kinds: { builtIn: builtIn.length, custom: kinds.length - builtIn.length },
    fields: { all: fields.size, unreached: [...fields].filter((field) => !coveredFields.has(field)) },
    mismatches: (await Promise.all(mismatches)).sort((a, b) => b.count - a.count),
  };
}
