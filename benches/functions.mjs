// The other functions and input forms, as multiples of `apply` on the same input.
import { apply, diff, extract, matches, ownership, patch, update } from "fieldlens";
import { createLocalTimer, formatRatio, measureTimers, printTable } from "./lib/measure.mjs";
import { MANAGER, unwrapObject } from "./lib/workloads.mjs";

/** A difference of times needs longer rounds, so that each includes the garbage collection of its own operation. */
const LONG_ROUND_MS = 200;

const createTimers = (operations) =>
  Object.fromEntries(Object.entries(operations).map(([key, run]) => [key, createLocalTimer(run)]));

export async function benchmarkFunctions(workloads) {
  const rows = [];
  for (const [name, { live, desired }] of Object.entries(workloads)) {
    const options = { manager: MANAGER, force: true, output: "json" };
    const result = unwrapObject(apply(live, desired, options));
    // As a controller sends it: the object that it read, with its changes and the entries untouched.
    const body = JSON.parse(result);
    body.metadata.managedFields = JSON.parse(live).metadata.managedFields;
    const [bodyText, liveObject, desiredObject] = [JSON.stringify(body), JSON.parse(live), JSON.parse(desired)];
    const patchType = { type: "strategic", ...options };
    const operations = {
      apply: () => unwrapObject(apply(live, desired, options)),
      ownership: () => ownership(live),
      matches: () => matches(live, desired, { manager: MANAGER }),
      extract: () => extract(live, { manager: MANAGER, output: "json" }),
      update: () => unwrapObject(update(live, bodyText, options)),
      patch: () => unwrapObject(patch(live, desired, patchType)),
      diff: () => diff(live, desired, { manager: MANAGER }),
    };
    const forms = {
      text: operations.apply,
      objects: () => unwrapObject(apply(liveObject, desiredObject, { manager: MANAGER, force: true })),
      // V8 represents a long result as a rope, and flattens it only when it is first read.
      json: () => [...[liveObject, desiredObject].map((it) => JSON.stringify(it).charCodeAt(0)), JSON.parse(result)],
      unread: () => [JSON.stringify(liveObject), JSON.stringify(desiredObject), JSON.parse(result)],
    };
    const { apply: applyMs, ...others } = await measureTimers(createTimers(operations));
    const { text, objects, json, unread } = await measureTimers(createTimers(forms), LONG_ROUND_MS);
    const ratios = Object.fromEntries(Object.entries(others).map(([key, time]) => [key, formatRatio(time / applyMs)]));
    const overheadMs = objects - text;
    rows.push({
      workload: name,
      ...ratios,
      objects: formatRatio(overheadMs / json),
      "if never read": formatRatio(overheadMs / unread),
    });
  }
  printTable(
    "Multiples of apply (targets: 2x, diff 5x). Objects: the extra time over text, in multiples of the JSON calls it implies (1.5x)",
    rows,
  );
}
