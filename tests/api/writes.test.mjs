// The package's side of a write: input and output forms, errors, and recovery.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { apply, FieldlensError, init, kubectlApply, matches, patch, update } from "fieldlens";

const now = "2027-01-02T03:04:05Z";
const createConfigMap = (data) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "settings" }, data });
const createWidget = (spec) => ({ apiVersion: "example.com/v1", kind: "Widget", metadata: { name: "w" }, spec });
const live = apply(null, createConfigMap({ "a.b": "1", c: "2" }), { manager: "first", now }).object;

test("needs no init, under import or require", async () => {
  const required = createRequire(import.meta.url)("fieldlens");
  assert.deepEqual(
    required.apply(null, createConfigMap({ "a.b": "1", c: "2" }), { manager: "first", now }).object,
    live,
  );
  assert.equal(await init(), undefined);
});

test("text, bytes and objects give the same result", () => {
  const yaml = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata: {c: '3'}\n";
  const forms = [yaml, Buffer.from(yaml), JSON.stringify(createConfigMap({ c: "3" })), createConfigMap({ c: "3" })];
  for (const desired of forms) assert.deepEqual(apply(live, desired, { manager: "first" }).object.data, { c: "3" });
  assert.match(apply(live, yaml, { manager: "first", output: "yaml" }).object, /^data:\n {2}c: "3"$/m);
});

test("a conflict has the server's message, the owner, and segments", () => {
  const { ok, code, message, conflicts } = apply(live, createConfigMap({ "a.b": "9" }), { manager: "second" });
  assert.deepEqual([ok, code, message], [false, 409, 'Apply failed with 1 conflict: conflict with "first": .data.a.b']);
  const manager = { name: "first", operation: "Apply", apiVersion: "v1", time: now };
  assert.deepEqual(conflicts, [{ path: ".data.a.b", segments: [{ field: "data" }, { field: "a.b" }], manager }]);
});

test("int64 values and special keys round-trip as objects", () => {
  const spec = JSON.parse('{"__proto__":{"x":1},"constructor":2,"digits":"a:12345678901234567890","half":0.5}');
  Object.assign(spec, { big: 9007199254740993n, list: [-9223372036854775808n, 1000000000000000] });
  assert.deepEqual(apply(null, createWidget(spec), { manager: "m" }).object.spec, spec);
  assert.equal({}.x, undefined);
});

test("the time comes from the clock, or from `now` in any zone", () => {
  const getEntryTime = (options) =>
    update(null, createConfigMap({ a: "1" }), options).object.metadata.managedFields[0].time;
  assert.equal(getEntryTime({ now: "2027-01-02T05:04:05.678+02:00" }), now);
  assert.ok(Math.abs(Date.parse(getEntryTime({})) - Date.now()) < 60_000);
});

test("an update's manager comes from the user agent, and kubectl has its own", () => {
  const listManagers = ({ object }) => object.metadata.managedFields.map((entry) => entry.manager);
  assert.deepEqual(listManagers(patch(live, { data: { d: "4" } }, { type: "merge", userAgent: "tool/1.0" })), [
    "first",
    "tool",
  ]);
  assert.deepEqual(listManagers(kubectlApply(null, createConfigMap({ a: "1" }))), ["kubectl"]);
});

test("matches says which fields differ", () => {
  const listDifferences = (data, manager) =>
    matches(live, createConfigMap(data), { manager }).differences.map(({ kind, path }) => `${kind} ${path}`);
  assert.equal(matches(live, createConfigMap({ "a.b": "1", c: "2" }), { manager: "first" }).matches, true);
  assert.deepEqual(listDifferences({ c: "3", d: "4" }, "first"), [
    "removed .data.a.b",
    "changed .data.c",
    "added .data.d",
  ]);
  assert.deepEqual(listDifferences({ c: "2" }, "second"), ["ownership .data.c"]);
  assert.deepEqual(listDifferences({ c: "3" }, "second"), ["conflict .data.c"]);

  const createWithFinalizers = (...finalizers) => ({
    ...createConfigMap({}),
    metadata: { name: "settings", finalizers },
  });
  const ordered = apply(null, createWithFinalizers("a.io/x", "b.io/y"), { manager: "m" }).object;
  const [{ kind, path }] = matches(ordered, createWithFinalizers("b.io/y", "a.io/x"), { manager: "m" }).differences;
  assert.deepEqual([kind, path], ["reordered", ".metadata.finalizers"]);
});

test("invalid input throws an Error with a code, the input and the position", () => {
  assert.throws(
    () => apply(live, "kind: ConfigMap\ndata: [a\nb: }", { manager: "m" }),
    (error) => {
      assert.ok(error instanceof FieldlensError && error instanceof Error);
      assert.deepEqual([error.code, error.input], ["syntax", "desired"]);
      assert.match(error.message, new RegExp(`^desired manifest: line ${error.range.start.line}, column \\d+: `));
      return true;
    },
  );
  const broken = "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  managedFields:\n  - operation: Nope\n";
  assert.throws(() => apply(broken, createConfigMap({}), { manager: "m" }), {
    code: "managed-fields",
    message: /line 5/,
  });
  assert.throws(() => apply(null, "metadata: {name: x}", { manager: "m" }), {
    code: "not-an-object",
    message: /apiVersion/,
  });
  const cyclic = createConfigMap({});
  cyclic.data.self = cyclic;
  for (const body of [cyclic, undefined, 5])
    assert.throws(() => apply(live, body, { manager: "m" }), { code: "not-an-object" });
  for (const invalidOptions of [
    { now: "today" },
    { output: "xml" },
    { force: "yes" },
    { manager: 5 },
    { schemas: {} },
  ]) {
    const message = new RegExp(`\`${Object.keys(invalidOptions)[0]}\``);
    assert.throws(() => apply(live, createConfigMap({}), { manager: "m", ...invalidOptions }), {
      code: "option",
      message,
    });
  }
  assert.throws(() => patch(live, {}, {}), { code: "option" });
});
