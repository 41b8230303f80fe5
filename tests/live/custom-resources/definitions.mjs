// Random edits to a valid CustomResourceDefinition, as creates and as updates.
import { update } from "fieldlens";
import { createRandom } from "../harness/random.mjs";
import { CRD_COLLECTION, createDefinition, installDefinitions, Tally } from "./server.mjs";

const text = { type: "string", maxLength: 10 };
const ROOT_SCHEMA = {
  type: "object",
  properties: {
    metadata: { type: "object", properties: { name: text } },
    spec: {
      type: "object",
      oneOf: [{ required: ["name"] }, { required: ["port"] }],
      properties: {
        name: { ...text, default: "web", pattern: "^[a-z]+$" },
        port: { "x-kubernetes-int-or-string": true, anyOf: [{ type: "integer" }, { type: "string" }] },
        labels: { type: "object", additionalProperties: text },
        tags: { type: "array", items: text, "x-kubernetes-list-type": "set" },
        template: {
          type: "object",
          "x-kubernetes-embedded-resource": true,
          "x-kubernetes-preserve-unknown-fields": true,
        },
        rules: {
          type: "array",
          maxItems: 5,
          items: { type: "object", required: ["name"], properties: { name: text } },
          "x-kubernetes-list-type": "map",
          "x-kubernetes-list-map-keys": ["name"],
        },
      },
    },
  },
};

const WEBHOOK = { clientConfig: { service: { name: "a", namespace: "a" } }, conversionReviewVersions: ["v1"] };
const toRules = (...rules) => rules.map((rule) => [rule]);

/** For each part of a CRD, the values to try for its fields. `undefined` removes the field. */
const EDITS = {
  spec: {
    group: ["example", "A.b", "", "a.k8s.io"],
    scope: ["Namespaced", "Global", ""],
    preserveUnknownFields: [true, false],
    versions: [[]],
    conversion: [
      { strategy: "Other" },
      { strategy: "Webhook" },
      { strategy: "None", webhook: WEBHOOK },
      ...[["v1"], ["v2"], ["v1", "v1"], []].map((list) => ({
        strategy: "Webhook",
        webhook: { ...WEBHOOK, conversionReviewVersions: list },
      })),
      { strategy: "Webhook", webhook: { ...WEBHOOK, clientConfig: { url: "http://example.com" } } },
    ],
  },
  names: {
    kind: ["Other", "a b", ""],
    listKind: ["Sample", "1"],
    plural: ["others", "Samples", ""],
    singular: ["one", "One"],
    shortNames: [["s"], ["S"]],
    categories: [["all"], ["a.b"]],
  },
  version: {
    name: ["v2", "v3", "V1", ""],
    storage: [true, false],
    schema: [undefined],
    deprecated: [true],
    deprecationWarning: ["old", ""],
    subresources: [
      { status: {} },
      ...[".spec.a", ".status.a", ""].map((path) => ({
        scale: { specReplicasPath: path, statusReplicasPath: ".status.a", labelSelectorPath: path },
      })),
    ],
    additionalPrinterColumns: [
      {},
      { name: "" },
      { type: "text" },
      { format: "uri" },
      { jsonPath: "a" },
      { jsonPath: "" },
    ].map((column) => [{ name: "A", type: "string", jsonPath: ".a", ...column }]),
    selectableFields: [
      [".spec.name"],
      [".spec.name", ".spec.name"],
      [".spec.tags"],
      [".spec.absent"],
      [".metadata.name"],
      [""],
    ].map((paths) => paths.map((jsonPath) => ({ jsonPath }))),
  },
  schema: {
    type: [undefined, "string", "object", "array", "text"],
    default: ["abc", "A", 1, {}, { unknown: 1 }, []],
    description: ["text"],
    nullable: [true, false],
    uniqueItems: [true],
    pattern: ["^a{,1}", "(?!a)", "(a", "[a", "[(]"],
    items: [undefined, text, { type: "object" }],
    required: [undefined],
    additionalProperties: [true, false, text],
    patternProperties: [{ a: text }],
    $ref: ["#/a"],
    not: [{ minLength: 1 }, { type: "string" }, { properties: { absent: { minLength: 1 } } }],
    allOf: [[{ anyOf: [{ type: "integer" }, { type: "string" }] }], [{ description: "text" }]],
    "x-kubernetes-embedded-resource": [true],
    "x-kubernetes-int-or-string": [true, undefined],
    "x-kubernetes-list-map-keys": [undefined, ["absent"], ["name", "name"]],
    "x-kubernetes-list-type": [undefined, "atomic", "set", "map", "bag"],
    "x-kubernetes-map-type": ["atomic", "other"],
    "x-kubernetes-preserve-unknown-fields": [undefined, true, false],
    "x-kubernetes-validations": toRules(
      ...["true", "", "true &&", "1", "other == 1", "true &&\ntrue", "type(self) == type(oldSelf)"].map((rule) => ({
        rule,
      })),
      ...[
        { reason: "Other" },
        { fieldPath: ".name" },
        { message: "a\nb" },
        { optionalOldSelf: true },
        { messageExpression: "1" },
      ].map((options) => ({ rule: "true", ...options })),
    ),
  },
};

/** The server's type checker and cost estimator have no counterpart in the engine. */
const UNMODELED_ERROR = /failed to construct type information|failed to retrieve type information|estimated rule cost/;

function listSchemaNodes(schema) {
  const children = [...Object.values(schema.properties ?? {}), schema.items, schema.additionalProperties];
  return [schema, ...children.filter((child) => typeof child === "object").flatMap(listSchemaNodes)];
}

/** Returns a copy of `definition` with one field changed, and a description of the edit. */
function editDefinition(random, definition) {
  const edited = JSON.parse(JSON.stringify(definition));
  const version = random.pick(edited.spec.versions);
  const part = random.weighted({ spec: 1, names: 1, version: 2, schema: 6 });
  const schema = random.pick(listSchemaNodes(version.schema.openAPIV3Schema));
  const target = { spec: edited.spec, names: edited.spec.names, version, schema }[part];
  const [field, values] = random.pick(Object.entries(EDITS[part]));
  const edit = { field, value: random.pick(values), in: JSON.stringify(target).slice(0, 150) };
  target[field] = edit.value;
  return [edited, edit];
}

export async function compareDefinitions(cluster, { seed, objectCount }) {
  const random = createRandom("definitions", seed);
  const createSample = (name, schemas) => createDefinition(`${name}-${seed}.example.com`, schemas);
  const [stored] = await installDefinitions(cluster, [createSample("stored", { v1: ROOT_SCHEMA, v2: ROOT_SCHEMA })]);
  const path = `${CRD_COLLECTION}/${stored.metadata.name}`;
  const live = (await cluster.request("GET", path)).json;
  const options = { manager: "test", kubernetesVersion: cluster.kubernetesVersion };
  const tally = new Tally();
  for (let index = 0; index < objectCount; index++) {
    const isUpdate = random.chance(0.4);
    const [body, edit] = editDefinition(random, isUpdate ? live : createSample("new", { v1: ROOT_SCHEMA }));
    const response = await cluster.request(isUpdate ? "PUT" : "POST", isUpdate ? path : CRD_COLLECTION, {
      body,
      query: { dryRun: "All" },
    });
    const outcome = update(isUpdate ? live : null, body, options);
    if (outcome.ok && UNMODELED_ERROR.test(response.text)) tally.counts.unchecked++;
    else tally.record(outcome, response, edit, () => false);
  }
  return tally;
}
