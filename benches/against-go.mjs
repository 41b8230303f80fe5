// `apply`, JSON text to JSON text, against the API server's own library running natively.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { apply } from "fieldlens";
import { createLocalTimer, formatNumber, formatRatio, measureTimers, printTable } from "./lib/measure.mjs";
import { startPeer } from "./lib/peer.mjs";
import { MANAGER, unwrapObject } from "./lib/workloads.mjs";

/** A write's time comes from the clock, and also determines the position of its entry. */
function normalizeObject(text, ignoredField) {
  const object = JSON.parse(text);
  delete object.metadata[ignoredField];
  const entries = object.metadata.managedFields;
  for (const entry of entries) if (entry.manager === MANAGER) delete entry.time;
  entries.sort((a, b) => Number(a.manager === MANAGER) - Number(b.manager === MANAGER));
  return object;
}

function assertSameObject(actual, expected, ignoredField, message) {
  assert.ok(isDeepStrictEqual(normalizeObject(actual, ignoredField), normalizeObject(expected, ignoredField)), message);
}

export async function compareWithGo(workloads) {
  const peer = startPeer();
  const rows = [];
  const speedups = [];
  for (const [name, { live, desired, expected }] of Object.entries(workloads)) {
    const runApply = () => unwrapObject(apply(live, desired, { manager: MANAGER, force: true, output: "json" }));
    if (expected)
      assertSameObject(runApply(), expected, "resourceVersion", `${name}: the result differs from expected.json`);
    // The library alone does not set `generation`.
    if (peer)
      assertSameObject(
        runApply(),
        await peer.load(live, desired),
        "generation",
        `${name}: the result differs from that of Go`,
      );

    const { fieldlens, go } = await measureTimers({
      fieldlens: createLocalTimer(runApply),
      ...(peer && { go: peer.time }),
    });
    speedups.push(go / fieldlens);
    const comparison = peer && { "Go, ms": formatNumber(go), faster: formatRatio(go / fieldlens) };
    rows.push({
      workload: name,
      KB: formatNumber((live.length + desired.length) / 1000),
      "fieldlens, ms": formatNumber(fieldlens),
      ...comparison,
    });
  }
  peer?.stop();
  printTable("Forced apply, JSON text in and out", rows);
  const mean = Math.exp(speedups.reduce((sum, speedup) => sum + Math.log(speedup), 0) / speedups.length);
  if (peer) console.log(`\nGeometric mean: ${formatRatio(mean)} (target: 20x, and none below 8x)`);
}
