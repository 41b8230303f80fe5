// Dumps with enough pieces that the worker thread processes some.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply } from "fieldlens";
import { runCli } from "../support/cli.mjs";

const OBJECT_COUNT = 120;
const MAX_OBJECTS_PER_PIECE = 11;
const names = Array.from({ length: OBJECT_COUNT }, (_, index) => `gadget-${index}`);
const openAPIV3Schema = { type: "object", properties: { filler: { type: "string" } } };
const crd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "gadgets.example.com" },
  spec: {
    group: "example.com",
    scope: "Cluster",
    names: { kind: "Gadget", plural: "gadgets" },
    versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
  },
};

const createGadget = (name) => ({
  apiVersion: "example.com/v1",
  kind: "Gadget",
  metadata: { name },
  filler: "x".repeat(1e5),
});
const items = names.map((name) => apply(null, createGadget(name), { manager: name, output: "json" }).object);
const formatList = (lines, end = "]}\n") => `{"apiVersion":"v1","kind":"List","items":[\n${lines.join(",\n")}\n${end}`;
const runWithSchema = (args, dump) => runCli([...args, "--schema", "crd.json"], { files: { "crd.json": crd, dump } });
const runBlame = (dump) => {
  const { stdout, ...rest } = runWithSchema(["blame", "-o", "json", "dump"], dump);
  return { ...rest, rows: JSON.parse(stdout) };
};

test("blame reports every object in order, each with its schema", () => {
  const { rows, status, stderr } = runBlame(formatList(items));
  assert.equal(status, 0, stderr);
  assert.deepEqual(
    rows.map((row) => [row.object.name, row.managers[0].owner.label, row.range.start.line, row.caveats]),
    names.map((name, index) => [name, name, index + 2, []]),
  );
});

test("a parse error has its line in the file, and the other pieces are processed", () => {
  const invalidIndexes = [20, 50, 65, 80, 95];
  const { rows, status, stderr } = runBlame(
    formatList(items.map((item, index) => (invalidIndexes.includes(index) ? '{"a": @}' : item))),
  );
  assert.deepEqual(
    [...stderr.matchAll(/^fieldlens: dump:(\d+):/gm)].map(([, line]) => line - 2),
    invalidIndexes,
  );
  assert.deepEqual([status, rows.at(-1).object.name], [3, names.at(-1)]);
});

test("blame prints all but the last piece of a truncated dump", () => {
  const { rows, status, stderr } = runBlame(formatList(items, ',{"kind":'));
  assert.match(stderr, /cut short/);
  assert.equal(status, 3);
  assert.ok(rows.length >= OBJECT_COUNT - MAX_OBJECTS_PER_PIECE, `only ${rows.length} objects`);
});

test("--object finds an object in any piece", () => {
  for (const name of ["gadget-15", "gadget-119"]) {
    const { stdout, stderr, status } = runWithSchema(
      ["extract", "--field-manager", name, "--object", name, "-o", "json", "dump"],
      formatList(items),
    );
    assert.equal(status, 0, stderr);
    assert.deepEqual(JSON.parse(stdout), createGadget(name));
  }
});
