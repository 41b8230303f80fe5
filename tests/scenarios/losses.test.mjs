// Every lost value is reported, at any depth, by the write and by each fix.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, diff, loadSchemas } from "fieldlens";

const SEED = Number(process.env.SEED ?? 20270108);
const CASE_COUNT = Number(process.env.CASE_COUNT ?? 100);

const anyValue = { type: "object", "x-kubernetes-preserve-unknown-fields": true };
const createCrd = (properties) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "trees.example.com" },
  spec: {
    group: "example.com",
    scope: "Cluster",
    names: { kind: "Tree", plural: "trees" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } } },
      },
    ],
  },
});
const createTree = (spec) => ({ apiVersion: "example.com/v1", kind: "Tree", metadata: { name: "tree" }, spec });

/** A linear congruential generator of integers below `limit`. */
function createRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Each scalar is a unique token such as `t12t`. An edited scalar keeps its token, so only a loss removes one. */
function createGenerator(random) {
  let tokenCount = 0;
  const createToken = () => `t${tokenCount++}t`;
  const generateArray = (create) => Array.from({ length: 1 + random(3) }, create);
  const createMap = (depth) => Object.fromEntries(generateArray(() => [`k${tokenCount++}`, createValue(depth - 1)]));
  function createValue(depth) {
    const constructors = [
      createToken,
      () => generateArray(createToken),
      () => createMap(depth),
      () => generateArray(() => ({ name: createToken(), ...createMap(depth) })),
      () => generateArray(() => ({ id: createToken(), ...createMap(depth) })),
    ];
    return constructors[random(depth > 0 ? constructors.length : 2)]();
  }
  function mutate(value) {
    if (typeof value === "string") return random(4) === 0 ? `${value}-edited` : value;
    if (Array.isArray(value)) {
      const kept = value.filter((_, index) => index === 0 || random(4) > 0);
      return (random(2) ? kept : kept.toReversed()).map((item) => (typeof item === "string" ? item : mutate(item)));
    }
    const isIdentity = (key) => key === "name" || key === "id";
    const kept = Object.entries(value).filter(([key], index) => index === 0 || isIdentity(key) || random(4) > 0);
    const added = random(5) === 0 ? createMap(0) : {};
    return {
      ...Object.fromEntries(kept.map(([key, child]) => [key, isIdentity(key) ? child : mutate(child)])),
      ...added,
    };
  }
  return { createMap, mutate };
}

const listTokens = (value) => new Set(JSON.stringify(value).match(/t\d+t/g));

test("the deletions of a write and of each fix equal a structural comparison", () => {
  const schemas = loadSchemas(
    createCrd({ granular: anyValue, atomic: { ...anyValue, "x-kubernetes-map-type": "atomic" } }),
  );
  const random = createRandom(SEED);
  const applyAndUnwrap = (live, body, options) => apply(live, body, { schemas, ...options }).object;
  const counts = { lossyWrites: 0, lossyFixes: 0, losslessFixes: 0 };
  for (let index = 0; index < CASE_COUNT; index++) {
    const { createMap, mutate } = createGenerator(random);
    const spec = { granular: createMap(2), atomic: createMap(2) };
    const live = applyAndUnwrap(null, createTree(spec), { manager: random(2) ? "ci" : "other" });
    const manifest = createTree({ granular: mutate(spec.granular), atomic: mutate(spec.atomic) });
    const assertLosses = (losses, after, subject) => {
      const lost = listTokens(live.spec).difference(listTokens(after.spec));
      const isTruncated = losses.some(({ before }) => before.endsWith("…"));
      const reported = listTokens(losses.map(({ before }) => before));
      const message = `${subject} in case ${index} of seed ${SEED}`;
      assert.deepEqual(reported.difference(lost), new Set(), message);
      if (!isTruncated) assert.deepEqual(reported, lost, message);
      return lost.size > 0;
    };
    const options = { schemas, manager: "ci", preset: "none", allFixes: true, stored: true };
    const [{ findings, fixes }] = diff(live, manifest, options).objects;
    const losses = findings.filter(({ kind }) => kind === "deleted").flatMap((finding) => finding.losses ?? finding);
    counts.lossyWrites += assertLosses(
      losses,
      applyAndUnwrap(live, manifest, { manager: "ci", force: true }),
      "the write",
    );
    for (const fix of fixes) {
      const after = applyAndUnwrap(fix.live ?? live, fix.manifest ?? manifest, {
        manager: fix.manager ?? "ci",
        force: true,
      });
      counts[assertLosses(fix.deletes, after, `the fix ${fix.kind}`) ? "lossyFixes" : "losslessFixes"]++;
    }
  }
  for (const [name, count] of Object.entries(counts)) assert.ok(count > CASE_COUNT / 10, `${name}: ${count}`);
});

test("a property that leaves a CRD's schema is a loss, and the fix never removes the versions", () => {
  const text = { type: "string" };
  const live = apply(null, createCrd({ interval: text, timeout: text }), { manager: "helm" }).object;
  const [{ findings, fixes }] = diff(live, createCrd({ interval: text }), { manager: "ci", allFixes: true }).objects;
  const path = '.spec.versions[name="v1"].schema.openAPIV3Schema.properties.spec.properties';
  assert.deepEqual(findings[0].losses, [{ path, before: '{timeout: {type: "string"}}' }]);
  assert.deepEqual(
    fixes.map(({ kind }) => kind),
    ["force", "send-stored"],
  );
  assert.deepEqual(fixes[0].deletes, findings[0].losses);
  assert.ok(fixes[0].detail.includes("`spec.timeout`"));
});

test("a value that falls back to its default inside an atomic list is a reset", () => {
  const createPolicy = (port) => ({
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name: "dns", namespace: "shop" },
    spec: { podSelector: {}, ingress: [{ ports: [port] }] },
  });
  const live = apply(null, createPolicy({ port: 53, protocol: "UDP" }), { manager: "ci" }).object;
  const [{ verdict, findings }] = diff(live, createPolicy({ port: 53 }), { manager: "ci" }).objects;
  assert.deepEqual([verdict, findings[0].kind], ["delete", "reset"]);
  assert.deepEqual(findings[0].losses, [
    { path: ".spec.ingress[0].ports[0].protocol", before: '"UDP"', after: '"TCP"' },
  ]);
});

test("the size of a report does not grow with the square of the depth", () => {
  const createNestedValue = (depth, value) =>
    depth > 0 ? { value, inner: createNestedValue(depth - 1, value) } : { value };
  const measureReport = (depth) => {
    const live = apply(null, createTree(createNestedValue(depth, 1)), { manager: "other" }).object;
    const report = diff(live, createTree(createNestedValue(depth, 2)), { manager: "ci", fixes: false });
    assert.equal(report.verdict, "conflict");
    return JSON.stringify(report).length;
  };
  assert.ok(measureReport(200) < 5 * measureReport(40));
});
