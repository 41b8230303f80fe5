// The sources of a kind's schema: a CRD, an OpenAPI document, or inference from managedFields.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, loadSchemas } from "fieldlens";

const text = { type: "string" };
const spec = {
  type: "object",
  properties: {
    ports: {
      type: "array",
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["port", "protocol"],
      items: {
        type: "object",
        properties: { port: { type: "integer" }, protocol: { ...text, default: "TCP" }, name: text },
      },
    },
    tags: { type: "array", "x-kubernetes-list-type": "set", items: text },
    selector: { type: "object", "x-kubernetes-map-type": "atomic", additionalProperties: text },
    pools: { type: "object", additionalProperties: { type: "object", properties: { zone: text } } },
  },
};
const crd = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "gates.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Gate", plural: "gates" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", properties: { spec } } },
      },
    ],
  },
};
const createDefinitions = (prefix) => ({
  Spec: spec,
  Gate: {
    type: "object",
    properties: { apiVersion: text, kind: text, metadata: { type: "object" }, spec: { $ref: `${prefix}/Spec` } },
    "x-kubernetes-group-version-kind": [{ group: "example.com", version: "v1", kind: "Gate" }],
  },
});
const createGate = (spec) => ({ apiVersion: "example.com/v1", kind: "Gate", metadata: { name: "g" }, spec });
const now = "2027-01-01T00:00:00Z";
const exactSchemas = loadSchemas(crd);
const first = createGate({ ports: [{ port: 80 }], tags: ["a"], selector: { app: "x" }, pools: { one: { zone: "a" } } });
const live = apply(null, first, { manager: "first", schemas: exactSchemas, now }).object;
const second = createGate({ ports: [{ port: 80, name: "web" }], tags: ["b"], pools: { two: { zone: "b" } } });
const listCaveatCodes = ({ caveats }) => caveats.map(({ code }) => code);

const sources = {
  "a CRD in a List": { apiVersion: "v1", kind: "List", items: [crd] },
  "a CRD among other documents": `{"apiVersion":"v1","kind":"Namespace"}\n${JSON.stringify(crd)}`,
  "OpenAPI v2": { swagger: "2.0", definitions: createDefinitions("#/definitions") },
  "OpenAPI v3": { openapi: "3.0.0", components: { schemas: createDefinitions("#/components/schemas") } },
  "a guess": undefined,
};
for (const [name, source] of Object.entries(sources)) {
  test(`${name} gives keys, their defaults, sets, atomic maps and map entries`, () => {
    const schemas = source && loadSchemas(source);
    const outcome = apply(live, second, { manager: "second", schemas, now });
    assert.deepEqual(outcome.object.spec.ports, [{ name: "web", port: 80, protocol: "TCP" }]);
    assert.deepEqual(outcome.object.spec.tags, ["a", "b"]);
    assert.deepEqual(outcome.object, apply(live, second, { manager: "second", schemas: exactSchemas, now }).object);
    assert.equal(listCaveatCodes(outcome).includes("guessed-schema"), !source);
    const { conflicts } = apply(live, createGate({ selector: { other: "y" } }), { manager: "second", schemas });
    assert.deepEqual(
      conflicts.map(({ path }) => path),
      [".spec.selector"],
    );
  });
}

test("a live field that the schema lacks is kept, and can be applied; a field that neither has cannot", () => {
  const createManifest = (rest) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name: "c" }, ...rest });
  const newer = apply(null, createManifest({ data: { a: "1" } }), { manager: "first" }).object;
  newer.mirrors = [{ site: "east" }];
  newer.metadata.managedFields[0].fieldsV1["f:mirrors"] = { 'k:{"site":"east"}': { ".": {}, "f:site": {} } };
  const outcome = apply(newer, createManifest({ mirrors: [{ site: "west" }] }), { manager: "second" });
  assert.deepEqual(outcome.object.mirrors, [{ site: "east" }, { site: "west" }]);
  assert.ok(listCaveatCodes(outcome).includes("guessed-schema"));
  assert.equal(apply(newer, createManifest({ mirros: [] }), { manager: "second" }).code, 500);
});

test("schemas stay usable however many are loaded after them", () => {
  for (let count = 0; count < 100; count++) loadSchemas(crd);
  assert.equal(apply(null, createGate({ stray: 1 }), { manager: "m", schemas: exactSchemas }).code, 500);
});

test("a document that is not a schema is refused", () => {
  assert.throws(() => loadSchemas(createGate({})), { code: "schema", input: "schema" });
  assert.throws(() => loadSchemas({ ...crd, spec: { ...crd.spec, versions: [{ name: "v1" }] } }), {
    message: /openAPIV3Schema/,
  });
});

test("a scale path deeper than any object is refused when the CRD is loaded", () => {
  const loadWithScaleDepth = (depth) => {
    const scale = { specReplicasPath: ".spec".repeat(depth), statusReplicasPath: ".status.replicas" };
    const version = { name: "v1", subresources: { scale }, schema: { openAPIV3Schema: { type: "object" } } };
    const spec = { group: "a.test", names: { kind: "A" }, versions: [version] };
    return loadSchemas({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec });
  };
  assert.ok(loadWithScaleDepth(256));
  for (const depth of [257, 200_000])
    assert.throws(() => loadWithScaleDepth(depth), { code: "limit", input: "schema" });
});

test("an item is pruned although its key rounds to the same double as a key that is applied again", () => {
  const options = { manager: "m", schemas: loadSchemas(crd) };
  const createPortsGate = (ports) => ({
    apiVersion: "example.com/v1",
    kind: "Gate",
    metadata: { name: "gate", namespace: "default" },
    spec: { ports: ports.map((port) => ({ port, protocol: "TCP" })) },
  });
  const live = apply(null, createPortsGate([2n ** 53n + 1n, 2n ** 53n]), options).object;

  const { object } = apply(live, createPortsGate([2n ** 53n + 1n]), options);

  assert.deepEqual(object.spec.ports, [{ port: 2n ** 53n + 1n, protocol: "TCP" }]);
});
