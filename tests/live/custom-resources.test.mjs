// Custom resource validation against a real server, on generated schemas, rules and values.
// FIELDLENS_TEST_SEED, FIELDLENS_TEST_SCALE and FIELDLENS_TEST_KUBERNETES_VERSION select a longer or different run.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { startCluster } from "../support/cluster.mjs";
import { compareDefinitions } from "./custom-resources/definitions.mjs";
import { compareExpressions } from "./custom-resources/expressions.mjs";
import { compareFormats, compareSchemas } from "./custom-resources/schemas.mjs";

const seed = Number(process.env.FIELDLENS_TEST_SEED ?? 1);
const scale = Number(process.env.FIELDLENS_TEST_SCALE ?? 1);
/** Past this share of unchecked results, the comparison no longer shows that rules are evaluated. */
const MAX_UNCHECKED_SHARE = 0.02;

const CAMPAIGNS = [
  ["keywords, list types, rules and ratcheting", compareSchemas, { definitionCount: 8 * scale, objectCount: 10 }],
  ["formats and patterns", compareFormats, { objectCount: 100 * scale }],
  ["definitions", compareDefinitions, { objectCount: 300 * scale }],
  ["CEL expressions", compareExpressions, { definitionCount: 4 * scale, objectCount: 10 }],
];

const cluster = await startCluster({ kubernetesVersion: process.env.FIELDLENS_TEST_KUBERNETES_VERSION });
after(cluster.stop);

describe("custom resource validation matches the server", { concurrency: true }, () => {
  for (const [name, compare, options] of CAMPAIGNS) {
    test(name, async (t) => {
      const { counts, mismatches } = await compare(cluster, { seed, ...options });
      t.diagnostic(`${JSON.stringify(counts)}, ${mismatches.length} mismatches`);
      assert.equal(mismatches.length, 0, mismatches.slice(0, 50).join("\n"));
      assert.ok(counts.refused > 0 && counts.unchecked <= MAX_UNCHECKED_SHARE * counts.refused);
    });
  }
});
