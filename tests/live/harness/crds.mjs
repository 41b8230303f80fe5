// Random CustomResourceDefinitions. They validate nothing but types, required fields and list keys,
// so the engine must predict every refusal of their resources.
import { generateValue } from "./manifests.mjs";
import { createShapeReader } from "./shapes.mjs";

const FIELD_NAMES = ["one", "two", "three", "four", "five", "six", "with.dot"];
const SCALARS = ["string", "string", "integer", "number", "boolean"];
const createExtension = (name, value = true) => ({ [`x-kubernetes-${name}`]: value });

function generateStruct(random, depth, width = [1, 4]) {
  const names = random.shuffled(FIELD_NAMES).slice(0, random.between(...width));
  const properties = Object.fromEntries(names.map((name) => [name, generateFieldSchema(random, depth + 1)]));
  const required = names.filter(() => depth > 0 && random.chance(0.08));
  return { type: "object", properties, ...(required.length && { required }) };
}

function generateKeyedList(random, depth) {
  const item = generateStruct(random, depth);
  const keys = random.pick([["name"], ["name"], ["id"], ["name", "id"]]);
  const [, secondKey] = keys;
  const isDefaulted = secondKey && random.chance(0.6);
  for (const key of keys) item.properties[key] = { type: key === "id" ? "integer" : "string" };
  if (isDefaulted) item.properties[secondKey].default = 1;
  item.required = [...(item.required ?? []), ...keys.filter((key) => !(isDefaulted && key === secondKey))];
  return {
    type: "array",
    items: item,
    ...createExtension("list-type", "map"),
    ...createExtension("list-map-keys", keys),
  };
}

const SCHEMA_GENERATORS = {
  scalar: (random) => ({ type: random.pick(SCALARS) }),
  intOrString: () => createExtension("int-or-string"),
  set: (random) => ({ type: "array", items: SCHEMA_GENERATORS.scalar(random), ...createExtension("list-type", "set") }),
  schemaless: (random) => ({
    ...(random.chance(0.7) && { type: "object" }),
    ...createExtension("preserve-unknown-fields"),
  }),
  embedded: () => ({
    type: "object",
    ...createExtension("embedded-resource"),
    ...createExtension("preserve-unknown-fields"),
  }),
  struct: generateStruct,
  atomicStruct: (random, depth) => ({ ...generateStruct(random, depth), ...createExtension("map-type", "atomic") }),
  openStruct: (random, depth) => ({ ...generateStruct(random, depth), ...createExtension("preserve-unknown-fields") }),
  map: (random, depth) => ({ type: "object", additionalProperties: generateFieldSchema(random, depth + 1) }),
  atomicMap: (random, depth) => ({ ...SCHEMA_GENERATORS.map(random, depth), ...createExtension("map-type", "atomic") }),
  atomicList: (random, depth) => ({ type: "array", items: generateFieldSchema(random, depth + 1) }),
  keyedList: generateKeyedList,
};
const LEAF_WEIGHTS = { scalar: 10, intOrString: 1, set: 3, schemaless: 2, embedded: 1 };
const BRANCH_WEIGHTS = { struct: 5, atomicStruct: 1, openStruct: 1, map: 3, atomicMap: 1, atomicList: 2, keyedList: 6 };

function generateFieldSchema(random, depth) {
  const schemaType = random.weighted(depth > 2 ? LEAF_WEIGHTS : { ...LEAF_WEIGHTS, ...BRANCH_WEIGHTS });
  const schema = SCHEMA_GENERATORS[schemaType](random, depth);
  if (random.chance(0.12)) schema.nullable = true;
  if (["scalar", "set"].includes(schemaType) && random.chance(0.25)) {
    schema.default = generateValue(random, createShapeReader()(schema), []);
  } else if (schemaType === "struct" && !schema.required && random.chance(0.2)) schema.default = {};
  return schema;
}

/** A copy of `schema` in which some top-level lists and maps are atomic. */
function makeFieldsAtomic(random, schema) {
  const copy = structuredClone(schema);
  for (const child of Object.values(copy.properties.spec.properties).filter(() => random.chance(0.3))) {
    delete child["x-kubernetes-list-type"];
    delete child["x-kubernetes-list-map-keys"];
    if (child.properties || child.additionalProperties) Object.assign(child, createExtension("map-type", "atomic"));
  }
  return copy;
}

export function generateCrd(random, kind, group) {
  const [spec, status] = [generateStruct(random, 0, [4, 7]), generateStruct(random, 1)];
  const subresources = random.chance(0.7) ? { status: {} } : {};
  if (random.chance(0.4)) {
    const name = random.pick(["replicas", "size"]);
    spec.properties[name] = { type: "integer", ...(random.chance(0.3) && { default: 1 }) };
    subresources.scale = { specReplicasPath: `.spec.${name}`, statusReplicasPath: ".status.replicas" };
  }
  const schema = { type: "object", properties: { spec, status } };
  const schemas = random.chance(0.3) ? { v1: schema, v2: makeFieldsAtomic(random, schema) } : { v1: schema };
  const plural = `${kind.toLowerCase()}s`;
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      scope: random.chance(0.8) ? "Namespaced" : "Cluster",
      names: { kind, plural },
      versions: Object.entries(schemas).map(([name, openAPIV3Schema]) => ({
        name,
        served: true,
        storage: name === "v1",
        subresources,
        schema: { openAPIV3Schema },
      })),
    },
  };
}
