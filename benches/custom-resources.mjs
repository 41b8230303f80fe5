// A create of a custom resource with CEL rules, against the API server's validators running natively.
// fieldlens also parses, prunes, defaults, records managedFields and encodes; Go only validates a decoded object.
import assert from "node:assert/strict";
import { loadSchemas, update } from "fieldlens";
import { createLocalTimer, formatNumber, formatRatio, measureTimers, printTable } from "./lib/measure.mjs";
import { startPeer } from "./lib/peer.mjs";
import { createRoute, ROUTE_DEFINITION } from "./lib/routes.mjs";

const RULE_COUNTS = [1, 4, 16];

export async function benchmarkCustomResources(seed) {
  const peer = startPeer("validator");
  const schema = JSON.stringify(ROUTE_DEFINITION.spec.versions[0].schema.openAPIV3Schema);
  const options = { manager: "deployer", schemas: loadSchemas(ROUTE_DEFINITION), output: "json" };
  const findInvalidFields = (object) => (update(null, object, options).causes ?? []).map(({ field }) => field);
  const rows = [];
  for (const ruleCount of RULE_COUNTS) {
    const object = JSON.stringify(createRoute(seed, ruleCount));
    const invalid = object.replace('"value":"/', '"value":"//');
    for (const [text, expected] of [
      [invalid, ["spec.rules[0].matches[0].path"]],
      [object, []],
    ]) {
      assert.deepEqual(findInvalidFields(text), expected);
      if (peer) assert.deepEqual(await peer.send({ schema, object: text }), expected);
    }
    const { fieldlens, go } = await measureTimers({
      fieldlens: createLocalTimer(() => update(null, object, options)),
      ...(peer && { go: peer.time }),
    });
    rows.push({
      "routing rules": ruleCount,
      KB: formatNumber(object.length / 1000),
      "fieldlens, ms": formatNumber(fieldlens),
      ...(peer && { "Go, ms": formatNumber(go), faster: formatRatio(go / fieldlens) }),
    });
  }
  peer?.stop();
  printTable("Custom resource with CEL rules (target: 2x)", rows);
}
