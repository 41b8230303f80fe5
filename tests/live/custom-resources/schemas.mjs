// Random structural schemas with every keyword, and random writes to resources of them.
import { apply, loadSchemas, update } from "fieldlens";
import { createRandom } from "../harness/random.mjs";
import { createDefinition, installDefinitions, Tally } from "./server.mjs";
import { FORMAT_SAMPLES, mutateString, PATTERNS } from "./strings.mjs";

const WORDS = ["", "a", "b", "ab", "A1", "web-1", "a.b", "12"];
const KEYS = ["a", "b", "c-d", "namespace"];
const STRUCTURE = /^(type|nullable|x-kubernetes-(?!validations).*)$/;
const REASONS = [undefined, "FieldValueInvalid", "FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"];
const RULES = {
  integer: ["self != 3", "self >= oldSelf", "6 / self > 1"],
  number: ["self < 4.5", "self != oldSelf"],
  string: ["self != 'a'", "size(self) >= size(oldSelf)"],
  boolean: ["self", "self || !oldSelf"],
  array: ["size(self) != 2", "self.all(item, item in oldSelf)", "size(self + oldSelf) < 4"],
  object: ["has(self.a)", "has(self.a) == has(oldSelf.a)", "!has(self.b) || self.a == self.a"],
};

/** Keeps each entry of `keywords` with the given probability. */
const pickKeywords = (random, probability, keywords) =>
  Object.fromEntries(Object.entries(keywords).filter(() => random.chance(probability)));

/** Generates the keywords that may also appear inside `allOf`, `anyOf`, `oneOf` and `not`. */
function generateConstraints(random, type, probability) {
  const [low, high] = [random.between(0, 2), random.between(2, 4)];
  const bounds = { minimum: low, maximum: high + 1, exclusiveMinimum: true, exclusiveMaximum: true };
  const keywords = {
    integer: { ...bounds, multipleOf: 2, enum: [1, 2, 4] },
    number: { ...bounds, minimum: low + 0.5, multipleOf: random.pick([0.5, 1.5, 2]), enum: [1, 2.5, 4] },
    string: { minLength: low, maxLength: high, pattern: random.pick(PATTERNS), enum: WORDS.slice(1, 6) },
    array: { minItems: low, maxItems: high },
    object: { minProperties: low, maxProperties: high, required: [random.pick(["a", "b"])] },
  };
  return pickKeywords(random, probability, keywords[type] ?? {});
}

function generateRule(random, schema, isCorrelatable) {
  const optional = "!oldSelf.hasValue() || oldSelf.value() != self";
  const rule = random.pick([...RULES[schema.type], "self == oldSelf", optional]);
  if (rule.includes("oldSelf") && !isCorrelatable) return [];
  const fieldPath = schema.type === "object" ? random.pick([undefined, ".a", "['c-d']"]) : undefined;
  return [{ rule, reason: random.pick(REASONS), fieldPath, optionalOldSelf: rule === optional || undefined }];
}

function generateStructure(random, depth, isCorrelatable) {
  const generateChild = (isChildCorrelatable = isCorrelatable) =>
    generateSchema(random, depth - 1, isChildCorrelatable);
  const generateProperties = () => Object.fromEntries(KEYS.map((key) => [key, generateChild()]));
  const createScalarGenerator = (type) => () => ({ type });
  const scalars = [
    ...["integer", "number", "string", "boolean"].map(createScalarGenerator),
    () => ({ type: "integer", format: "int32" }),
    () => ({ type: "string", format: random.pick(Object.keys(FORMAT_SAMPLES)) }),
    () => ({ "x-kubernetes-int-or-string": true }),
  ];
  const key = { type: "string", maxLength: 8 };
  const collections = [
    () => ({ type: "object", properties: generateProperties() }),
    () => ({ type: "object", properties: generateProperties(), "x-kubernetes-preserve-unknown-fields": true }),
    () => ({ type: "object", properties: generateProperties(), "x-kubernetes-embedded-resource": true }),
    () => ({ type: "object", maxProperties: 5, additionalProperties: generateChild() }),
    () => ({ type: "array", maxItems: 5, items: generateChild(false) }),
    () => ({ type: "array", maxItems: 5, items: key, "x-kubernetes-list-type": "set" }),
    () => ({
      type: "array",
      maxItems: 5,
      items: { type: "object", required: ["key"], properties: { key, a: generateChild() } },
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["key"],
    }),
  ];
  return random.pick(depth > 0 && random.chance(0.6) ? collections : scalars)();
}

function generateSchema(random, depth, isCorrelatable) {
  const schema = generateStructure(random, depth, isCorrelatable);
  if (random.chance(0.1)) schema.nullable = true;
  if (!schema.type || (schema.type === "string" && schema.format)) return schema;
  Object.assign(schema, generateConstraints(random, schema.type, 0.08));
  const generateBranch = () => {
    const childType = schema.properties?.a.type;
    if (childType && random.chance(0.5)) return { properties: { a: generateConstraints(random, childType, 0.4) } };
    return generateConstraints(random, schema.type, 0.3);
  };
  const generateBranches = () => random.times(2, 3, generateBranch);
  const compositions = {
    allOf: generateBranches(),
    anyOf: generateBranches(),
    oneOf: generateBranches(),
    not: generateBranch(),
  };
  Object.assign(schema, pickKeywords(random, 0.03, compositions));
  if (random.chance(0.35)) schema["x-kubernetes-validations"] = generateRule(random, schema, isCorrelatable);
  return schema;
}

/** The same structure without constraints, through which invalid objects are stored to test ratcheting. */
function removeConstraints(schema) {
  const { properties, items, additionalProperties } = schema;
  return {
    ...Object.fromEntries(Object.entries(schema).filter(([keyword]) => STRUCTURE.test(keyword))),
    required: properties?.key && ["key"],
    properties:
      properties &&
      Object.fromEntries(Object.entries(properties).map(([key, child]) => [key, removeConstraints(child)])),
    items: items && removeConstraints(items),
    additionalProperties: additionalProperties && removeConstraints(additionalProperties),
  };
}

function generateValue(random, schema) {
  if (schema.nullable && random.chance(0.2)) return null;
  if (random.chance(0.01)) return random.pick([null, true, 2.5, "a", [], {}]);
  const generateEntries = (getSchema, keys) =>
    Object.fromEntries(keys.map((key) => [key, generateValue(random, getSchema(key))]));
  switch (schema.type ?? random.pick(["integer", "string"])) {
    case "boolean":
      return random.chance(0.7);
    case "integer":
      return random.chance(0.05) ? 2 ** 31 : random.between(0, 6);
    case "number":
      return random.between(0, 12) / 2;
    case "string":
      return schema.format ? mutateString(random, random.pick(FORMAT_SAMPLES[schema.format])) : random.pick(WORDS);
    case "array":
      return random.times(0, 3, () => generateValue(random, schema.items));
    default: {
      const keys = Object.keys(schema.properties ?? { a: 0, b: 0, "c-d": 0 }).filter(
        (key) => key === "key" || random.chance(0.5),
      );
      const value = generateEntries((key) => schema.properties?.[key] ?? schema.additionalProperties, keys);
      if (schema["x-kubernetes-preserve-unknown-fields"] && random.chance(0.5)) value.extra = 1;
      if (!schema["x-kubernetes-embedded-resource"]) return value;
      const invalid = [
        { kind: undefined },
        { kind: "a b" },
        { apiVersion: "a/b/c" },
        { metadata: { name: "a/b", namespace: "", labels: { a: "-" } } },
      ];
      return { apiVersion: "v1", kind: "A", ...value, ...(random.chance(0.15) && random.pick(invalid)) };
    }
  }
}

/** Replaces one value inside `value`, or reverses a list. */
function mutateValue(random, schema, value) {
  const getSchema = (key) => schema.properties?.[key] ?? schema.additionalProperties ?? schema.items;
  const keys = value && typeof value === "object" ? Object.keys(value).filter(getSchema) : [];
  if (keys.length === 0 || random.chance(0.15)) return generateValue(random, schema);
  if (Array.isArray(value) && random.chance(0.3)) return value.toReversed();
  const key = random.pick(keys);
  return Object.assign(structuredClone(value), { [key]: mutateValue(random, getSchema(key), value[key]) });
}

/** The engine reports the errors of the first branch of `anyOf` or `oneOf`, and the server those of the closest. */
const hasExactCauses = (causes) => !causes.some(({ message }) => /anyOf|Found none valid/.test(message));

async function compareWrites(cluster, random, definition, objectCount, tally) {
  const { group, versions } = definition.spec;
  const schema = versions[0].schema.openAPIV3Schema.properties.spec;
  const options = { manager: "test", schemas: loadSchemas(definition), kubernetesVersion: cluster.kubernetesVersion };
  const query = { fieldManager: "test", dryRun: "All" };
  const collection = `/apis/${group}/v1/samples`;
  const recordResult = (outcome, response, input) =>
    tally.record(outcome, response, { ...input, schema }, hasExactCauses);

  for (let index = 0; index < objectCount; index++) {
    const [name, spec] = [`sample-${index}`, generateValue(random, schema)];
    const body = { apiVersion: `${group}/v1`, kind: "Sample", metadata: { name }, spec };
    recordResult(update(null, body, options), await cluster.request("POST", collection, { body, query }), { spec });
    const applied = await cluster.request("PATCH", `${collection}/${name}`, {
      body,
      query,
      type: "application/apply-patch+yaml",
    });
    recordResult(apply(null, body, options), applied, { applied: spec });

    const unchecked = { ...body, apiVersion: `${group}/v2` };
    if ((await cluster.request("POST", `/apis/${group}/v2/samples`, { body: unchecked })).code !== 201) continue;
    const live = (await cluster.request("GET", `${collection}/${name}`)).json;
    for (const [field, subresource] of [["spec"], ["spec"], ["spec"], ["status", "status"]]) {
      const changed = { ...live, [field]: mutateValue(random, schema, live.spec) };
      const path = [collection, name, subresource].filter(Boolean).join("/");
      const response = await cluster.request("PUT", path, { body: changed, query });
      recordResult(update(live, changed, { ...options, subresource }), response, {
        old: live.spec,
        [field]: changed[field],
      });
    }
  }
}

export async function compareSchemas(cluster, { seed, definitionCount, objectCount }) {
  const random = createRandom("schemas", seed);
  const definitions = Array.from({ length: definitionCount }, (_, index) => {
    const properties = Object.fromEntries(KEYS.map((key) => [key, generateSchema(random, 2, true)]));
    const spec = { type: "object", properties };
    const root = { type: "object", properties: { spec, status: spec } };
    const group = `schemas-${seed}-${index}.example.com`;
    return createDefinition(group, { v1: root, v2: removeConstraints(root) }, { subresources: { status: {} } });
  });
  const installed = await installDefinitions(cluster, definitions);
  const tally = new Tally();
  for (const definition of installed) await compareWrites(cluster, random, definition, objectCount, tally);
  return tally;
}

/** Compares strings of every format and pattern, many to a request. */
export async function compareFormats(cluster, { seed, objectCount }) {
  const random = createRandom("formats", seed);
  const keywords = [
    ...Object.keys(FORMAT_SAMPLES).map((format) => ({ format })),
    ...PATTERNS.map((pattern) => ({ pattern })),
  ];
  const properties = Object.fromEntries(
    keywords.map((keyword, index) => [`f${index}`, { type: "string", ...keyword }]),
  );
  const group = `formats-${seed}.example.com`;
  const [definition] = await installDefinitions(cluster, [
    createDefinition(group, { v1: { type: "object", properties } }),
  ]);
  const options = { manager: "test", schemas: loadSchemas(definition), kubernetesVersion: cluster.kubernetesVersion };
  const tally = new Tally();
  for (let index = 0; index < objectCount; index++) {
    const body = { apiVersion: `${group}/v1`, kind: "Sample", metadata: { name: "sample" } };
    for (const [field, { format }] of Object.entries(properties)) {
      body[field] = mutateString(random, mutateString(random, random.pick(FORMAT_SAMPLES[format] ?? WORDS)));
    }
    const { json } = await cluster.request("POST", `/apis/${group}/v1/samples`, { body, query: { dryRun: "All" } });
    const [expected, actual] = [json.details, update(null, body, options)].map(
      (result) => new Set(result?.causes?.map(({ field }) => field)),
    );
    for (const [field, schema] of Object.entries(properties)) {
      tally.counts[expected.has(field) ? "refused" : "accepted"]++;
      const mismatch = `${actual.has(field) ? "false" : "missed"} refusal: ${JSON.stringify([schema, body[field]])}`;
      if (actual.has(field) !== expected.has(field)) tally.mismatches.push(mismatch);
    }
  }
  return tally;
}
