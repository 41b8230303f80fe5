// Valid and invalid patches with every directive. The random histories send only well-formed ones.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { patch } from "fieldlens";
import { startCluster } from "../support/cluster.mjs";
import { createRandom } from "./harness/random.mjs";

const ROUND_COUNT = Number(process.env.FIELDLENS_TEST_ROUNDS ?? 300);
const MEDIA_TYPES = { strategic: "strategic-merge-patch", merge: "merge-patch", json: "json-patch" };
const random = createRandom("patches", process.env.FIELDLENS_TEST_SEED ?? "1");
const includeRandomly = (probability, entries) => (random.chance(probability) ? entries : {});
const generateNames = (maxCount) => random.shuffled([..."ABCDEFG"]).slice(0, random.between(0, maxCount));
const formatFinalizer = (name) => `a.test/${name}`;

const env = [..."ABCAD"].map((name, index) => ({ name, value: `${index}` }));
const container = { name: "app", image: "app", args: ["a", "b", "c"], env, resources: { limits: { cpu: "1" } } };
const template = {
  apiVersion: "v1",
  kind: "PodTemplate",
  metadata: {
    name: `patches-${randomUUID()}`,
    finalizers: [..."ABC"].map(formatFinalizer),
    labels: { a: "1", b: "2" },
  },
  template: { spec: { containers: [container], volumes: [{ name: "v", emptyDir: {} }] } },
};

function generateEnvPatch() {
  const order = generateNames(6);
  const generateItem = (name) => ({ name, ...includeRandomly(0.6, { value: random.pick(["x", null]) }) });
  const items = (
    random.chance(0.7) ? order.filter(() => random.chance(0.5)) : [...generateNames(2), ...generateNames(2)]
  ).map(generateItem);
  const specialItems = generateNames(3).map((name) => ({ name, $patch: "delete" }));
  if (random.chance(0.1))
    specialItems.push(random.pick([{ $patch: "delete" }, { $patch: "merge" }, { value: "x" }, "text"]));
  if (random.chance(0.15)) return { env: random.shuffled([...items, ...specialItems, { $patch: "replace" }]) };
  return {
    ...includeRandomly(0.9, { env: [...items, ...specialItems] }),
    // With an empty order, the server sorts new items with an inconsistent comparator.
    ...includeRandomly(order.length ? 0.5 : 0, { "$setElementOrder/env": order.map((name) => ({ name })) }),
  };
}

function generateMetadataPatch() {
  const directive = includeRandomly(0.3, { $patch: random.pick(["replace", "replace", "delete", "merge"]) });
  const labels = { ...directive, ...includeRandomly(0.5, { a: null }), ...includeRandomly(0.5, { c: "3" }) };
  const order = generateNames(5).map(formatFinalizer);
  return {
    ...includeRandomly(0.5, {
      [random.pick(["labels", "annotations"])]: { ...labels, ...includeRandomly(0.2, { $retainKeys: ["b", "c"] }) },
    }),
    ...includeRandomly(0.5, { finalizers: order.filter(() => random.chance(0.6)) }),
    ...includeRandomly(0.4, { "$setElementOrder/finalizers": order }),
    // The server applies a deletion and an addition of one item in either order.
    ...includeRandomly(0.3, {
      "$deleteFromPrimitiveList/finalizers": [formatFinalizer("Z"), ...(order.length ? [] : [formatFinalizer("B")])],
    }),
  };
}

function generateOperation() {
  const args = `/template/spec/containers/0/args/${random.pick([0, 2, 3, 4, -1, -3, -4, -5, "-", "01", "x"])}`;
  const pickPointer = () =>
    random.pick([args, args, "/metadata/labels/a", "/metadata/labels/a.test~1z", "/none/a", "a"]);
  const op = random.pick(["add", "add", "remove", "replace", "move", "copy", "test", "other"]);
  return {
    op,
    path: pickPointer(),
    ...includeRandomly(0.9, { from: pickPointer() }),
    ...includeRandomly(0.9, { value: random.pick(["1", "c", null]) }),
  };
}

const BODY_GENERATORS = {
  strategic: () => {
    const volume = {
      name: "v",
      configMap: { name: "c" },
      $retainKeys: ["name", ...(random.chance(0.8) ? ["configMap"] : [])],
    };
    const spec = {
      containers: [{ name: "app", ...generateEnvPatch() }],
      ...includeRandomly(0.2, { volumes: [volume] }),
    };
    return random.chance(0.6) ? { template: { spec } } : { metadata: generateMetadataPatch() };
  },
  merge: () => ({ metadata: { labels: random.pick([null, { a: null, c: "3" }, "text"]), annotations: { a: null } } }),
  json: () => random.times(1, 2, generateOperation),
};

test("random patches give the same results on the server and in the engine", async (t) => {
  const cluster = await startCluster();
  t.after(cluster.stop);
  const collection = "/api/v1/namespaces/default/podtemplates";
  const live = (await cluster.request("POST", collection, { body: template, query: { fieldManager: "first" } })).json;
  const removeTimes = (object) =>
    JSON.parse(JSON.stringify(object, (key, value) => (key === "time" ? undefined : value)));
  let accepted = 0;
  for (let round = 0; round < ROUND_COUNT; round++) {
    const type = random.weighted({ strategic: 12, json: 7, merge: 1 });
    const body = BODY_GENERATORS[type]();
    const query = { fieldManager: "second", dryRun: "All" };
    const request = { body, type: `application/${MEDIA_TYPES[type]}+json`, query };
    const { code, json } = await cluster.request("PATCH", `${collection}/${live.metadata.name}`, request);
    const outcome = patch(live, body, { type, manager: "second" });
    const description = `${JSON.stringify(body)}\n${json.message ?? ""}`;
    assert.equal(outcome.ok ? 200 : outcome.code, code, description);
    if (!outcome.ok) continue;
    assert.deepEqual(removeTimes(outcome.object), removeTimes(json), description);
    accepted++;
  }
  assert.ok(accepted > ROUND_COUNT / 3, `only ${accepted} patches were accepted`);
});
