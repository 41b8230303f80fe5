import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { apply, diff, loadSchemas, ownership } from "fieldlens";

const program = fileURLToPath(new URL("../support/past-limits.mjs", import.meta.url));
const runPastLimits = (...names) =>
  JSON.parse(execFileSync(process.execPath, ["--max-old-space-size=512", program, ...names]));
const options = { manager: "me" };

for (const name of runPastLimits()) {
  test(`${name}: a limit error within 512 MB, and the next call succeeds`, (t) => {
    const { code, message, ms, megabytes, nextWorks } = runPastLimits(name);
    t.diagnostic(`${ms} ms, ${megabytes} MB`);
    assert.match(`${code}: ${message}`, /^limit: .*(limit of|too deep)|^(422|500): .*(too large|more than 3 MiB)/);
    assert.ok(megabytes < 512, `${megabytes} MB`);
    assert.equal(nextWorks, true);
  });
}

const createObject = (spec) => ({ apiVersion: "a.test/v1", kind: "A", metadata: { name: "a" }, spec });
const createNestedValue = (depth, leaf) => (depth === 0 ? leaf : { child: createNestedValue(depth - 1, leaf) });

test("the deepest object that can be read can be written, and read again", () => {
  const first = apply(null, createObject(createNestedValue(240, 1)), { ...options, output: "yaml" });
  assert.equal(ownership(first.object).fields.at(-1).path, `.spec${".child".repeat(240)}`);
  const changed = createObject(createNestedValue(240, 2));
  assert.equal(apply(first.object, changed, { manager: "other" }).conflicts.length, 1);
  assert.match(JSON.stringify(diff(first.object, changed, { manager: "other" })), /conflict/);
});

test("a string of 8 MB is read in every style", () => {
  const line = "word ".repeat(20).trim();
  const head = "apiVersion: a.test/v1\nkind: A\nmetadata: {name: a}\nspec:";
  const lines = `\n  ${line}`.repeat(80_000);
  for (const text of [`${head}${lines}`, `${head} >-${lines}`, `${head} "${lines.trim()}"`]) {
    const { object: stored } = apply(null, text, options);
    assert.equal(stored.spec.length, 80_000 * (line.length + 1) - 1);
  }
});

test("a schema may refer to itself", () => {
  const node = { $ref: "#/components/schemas/Node" };
  const set = { type: "array", items: { type: "string" }, "x-kubernetes-list-type": "set" };
  const common = { apiVersion: { type: "string" }, kind: { type: "string" }, metadata: { type: "object" } };
  const identity = { "x-kubernetes-group-version-kind": [{ group: "a.test", version: "v1", kind: "A" }] };
  const schemas = loadSchemas({
    components: {
      schemas: {
        A: {
          type: "object",
          properties: { ...common, spec: node, loop: { $ref: "#/components/schemas/Loop" } },
          ...identity,
        },
        Node: { type: "object", properties: { child: { allOf: [node], default: {} }, tags: set } },
        Loop: { $ref: "#/components/schemas/Loop" },
      },
    },
  });
  const first = apply(
    null,
    { ...createObject(createNestedValue(50, { tags: ["a"] })), loop: { a: 1 } },
    { ...options, schemas },
  );
  const second = apply(first.object, createObject(createNestedValue(50, { tags: ["b"] })), {
    manager: "other",
    schemas,
  });
  assert.deepEqual(second.object.spec, createNestedValue(50, { tags: ["a", "b"] }));
});
