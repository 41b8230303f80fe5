// Injects invalid values into every field of the built-in kinds, and compares the engine's verdict with the server's.
import { isDeepStrictEqual } from "node:util";
import { createCatalog } from "./catalog.mjs";
import { findRefusalMismatch, formatCause, getCauseSignature, simulateWrite } from "./compare.mjs";
import { injectValue } from "./invalid-values.mjs";
import { BUILT_IN_KINDS } from "./kinds.mjs";
import { getIdentity, getRoute, setField } from "./manifests.mjs";
import { createRandom } from "./random.mjs";
import { repairManifest } from "./repair.mjs";
import { getShapeAt } from "./shapes.mjs";
import { createInitialManifest } from "./starts.mjs";
import { Subject } from "./subject.mjs";
import { getAt, listPaths } from "./tree.mjs";

const CONCURRENT_TRIALS = 6;
const INJECTIONS_PER_TRIAL = 8;
const UPDATE_PROBABILITY = 0.3;

/** For each `Type.field`, every position that it has in a kind whose name matches `kindPattern`. */
async function listPositionsByField(cluster, kindPattern) {
  const catalog = createCatalog(cluster);
  const selected = BUILT_IN_KINDS.filter(({ name }) => new RegExp(`^(${kindPattern})$`, "i").test(name));
  const isServed = await Promise.all(selected.map(catalog.isServed));
  const kinds = await Promise.all(selected.filter((_, index) => isServed[index]).map(catalog.loadBuiltInKind));
  const positions = kinds.flatMap((kind) =>
    kind.versions.flatMap((version) => version.fields.map((field) => ({ kind, version, field }))),
  );
  const isWritable = ({ kind, field }) =>
    field.text !== "metadata" && !(kind.createOnly && field.route[0] === "status");
  return [...Map.groupBy(positions.filter(isWritable), ({ field }) => field.id).values()];
}

function findSubresource({ subresources }, { text }) {
  if (text.startsWith("status")) return subresources.find((name) => name === "status");
  return text.startsWith("spec.ephemeralContainers") ? "ephemeralcontainers" : undefined;
}

/** The paths of `manifest` at `route`, or at its longest prefix that exists. */
function findPaths(manifest, shape, route) {
  const paths = listPaths(manifest).filter((path) => getShapeAt(shape, path));
  const isAt = (prefix) => (path) => isDeepStrictEqual(getRoute(shape, path), prefix);
  const prefix = route.map((_, index) => route.slice(0, index + 1)).findLast((prefix) => paths.some(isAt(prefix)));
  return paths.filter(isAt(prefix));
}

/** Builds a valid manifest that sets `field`, then sends variants of it. Calls `onWrite` with each dry run's fixture. */
async function runTrial(random, cluster, { kind, version, field }, onWrite) {
  const { apiVersion, shape } = version;
  const subject = new Subject(cluster, kind);
  const subresource = findSubresource(version, field);
  const createStep = (body, subresource) => ({
    apiVersion,
    subresource,
    verb: "apply",
    manager: "a",
    force: true,
    body,
  });
  async function sendDryRun(body) {
    const live = await subject.read(apiVersion);
    const { fixture, seconds } = await subject.write(createStep(body, subresource), live, { dryRun: true });
    onWrite({ ...fixture, now: seconds[0] });
    return { code: fixture.expect.code, json: { details: fixture.expect } };
  }

  const start = createInitialManifest(random, version.minimalManifest);
  if (subresource) await subject.write(createStep(start), null);
  const valid = subresource ? getIdentity(start) : start;
  const edited = structuredClone(valid);
  setField(random, edited, shape, field.route);
  const manifest = await repairManifest(random, { manifest: edited, valid, root: shape }, sendDryRun);
  if (!kind.createOnly && random.chance(UPDATE_PROBABILITY))
    await subject.write(createStep(manifest, subresource), null);

  const fieldPaths = findPaths(manifest, shape, field.route);
  const addedPaths = listPaths(manifest).filter((path) => getAt(valid, path) === undefined && getShapeAt(shape, path));
  const sent = new Set([JSON.stringify(manifest)]);
  for (let count = 0; count < INJECTIONS_PER_TRIAL; count++) {
    const path = random.pick(count % 2 === 0 || addedPaths.length === 0 ? fieldPaths : addedPaths);
    const body = path ? injectValue(random, manifest, shape, path) : manifest;
    if (sent.has(JSON.stringify(body))) continue;
    sent.add(JSON.stringify(body));
    await sendDryRun(body);
  }
}

const findUnmatchedCause = (causes, others) =>
  causes.find((cause) => !others.map(formatCause).includes(formatCause(cause)));

/** Classifies the engine's `outcome` against the server's response `expected`, as a key of the tally. */
function compareVerdicts(outcome, expected) {
  if (expected.object) {
    if (outcome.ok) return { category: "accepted" };
    const signature = `false refusal ${getCauseSignature(outcome.causes[0] ?? {})}`;
    return { category: "falselyRefused", mismatch: { signature, detail: outcome.message } };
  }
  if (expected.code !== 422 || !expected.causes) return { category: "refusedWithoutCauses" };
  const mismatch = findRefusalMismatch(outcome, expected);
  if (mismatch) {
    const signature = `${outcome.ok ? "missed" : "other cause for"} ${getCauseSignature(expected.causes[0])}`;
    return { category: outcome.ok ? "missed" : "otherCause", mismatch: { ...mismatch, signature } };
  }
  const extra = findUnmatchedCause(outcome.causes, expected.causes);
  const unmatched = extra ?? findUnmatchedCause(expected.causes, outcome.causes);
  if (!unmatched) return { category: "sameCauses" };
  const signature = `${extra ? "extra" : "omitted"} cause ${getCauseSignature(unmatched)}`;
  const detail = `${formatCause(unmatched)}: ${unmatched.message}`;
  return { category: "sharedCause", mismatch: { signature, detail } };
}

export const countPredicted = (tally) => tally.sameCauses + tally.sharedCause;
export const countRefusals = (tally) => countPredicted(tally) + tally.otherCause + tally.missed;

/**
 * Runs trials, one for each field in turn, until the server has refused `refusalCount` writes with causes.
 * `onResult` receives each write's `{ category, fixture, mismatch }` and the tally so far.
 */
export async function runInjection(cluster, engine, { seed, kinds, refusalCount, onResult }) {
  const positionsByField = createRandom(seed).shuffled(await listPositionsByField(cluster, kinds));
  const tally = {
    accepted: 0,
    falselyRefused: 0,
    sameCauses: 0,
    sharedCause: 0,
    otherCause: 0,
    missed: 0,
    refusedWithoutCauses: 0,
  };
  const mismatches = new Map();
  let trialCount = 0;

  function recordWrite(fixture) {
    const { category, mismatch } = compareVerdicts(simulateWrite(engine, fixture).outcome, fixture.expect);
    tally[category]++;
    onResult?.({ category, fixture, mismatch }, tally);
    if (!mismatch) return;
    const group = mismatches.getOrInsert(mismatch.signature, { ...mismatch, fixture, count: 0, kinds: [] });
    group.count++;
    group.kinds = [...new Set([...group.kinds, fixture.body.kind])];
  }

  async function runWorker() {
    while (countRefusals(tally) < refusalCount) {
      const index = trialCount++;
      const random = createRandom(seed, index);
      const position = random.pick(positionsByField[index % positionsByField.length]);
      const id = `${position.kind.name}/${seed}-${index} ${position.field.text}`;
      await runTrial(random, cluster, position, (fixture) => recordWrite({ id, ...fixture }));
    }
  }

  await Promise.all(Array.from({ length: CONCURRENT_TRIALS }, runWorker));
  return {
    tally,
    fields: { all: positionsByField.length, tried: Math.min(trialCount, positionsByField.length) },
    mismatches: [...mismatches.values()].sort((a, b) => b.count - a.count),
  };
}
