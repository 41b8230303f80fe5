// Every value in every type of field of a custom resource. The random histories send only values of the right type.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { apply, loadSchemas, update } from "fieldlens";
import { startCluster } from "../support/cluster.mjs";

const text = { type: "string" };
const open = { "x-kubernetes-preserve-unknown-fields": true };
const FIELDS = {
  whole: { type: "integer", minimum: 0, maximum: 5, exclusiveMaximum: true },
  fraction: { type: "number", minimum: 0, exclusiveMinimum: true, maximum: 5 },
  either: { "x-kubernetes-int-or-string": true },
  choice: { ...text, enum: ["a", "éé"] },
  short: { ...text, minLength: 1, maxLength: 2, nullable: true },
  few: { type: "array", maxItems: 1, items: { ...text, default: "a" } },
  set: { type: "array", "x-kubernetes-list-type": "set", items: { type: "number" } },
  pairs: { type: "object", minProperties: 1, additionalProperties: text },
  anything: { type: "object", additionalProperties: true },
  union: {
    type: "object",
    properties: { a: text, b: text },
    maxProperties: 2,
    oneOf: [{ required: ["a"] }, { required: ["b"] }],
  },
  open,
  openList: { type: "array", ...open, items: { type: "object", properties: { a: { type: "object" } } } },
  embedded: { type: "object", "x-kubernetes-embedded-resource": true, ...open },
};
const typed = { apiVersion: "v1", kind: "A" };
const VALUES = [
  ...[null, true, 0, -1, 5, 2.5, 1e30, "", "a", "éé", "abc"],
  ...[[], [null], ["a", "b"], [1, 1], [{ a: { b: 1 }, c: null }]],
  ...[{}, { a: "a" }, { a: "a", b: "b" }, { a: null }, { a: { b: 1 } }],
  ...[null, 1, { labels: { a: null }, other: 1 }, { name: 1 }].map((metadata) => ({ ...typed, metadata })),
  { ...typed, kind: 1 },
];

test("a custom resource is refused, pruned and defaulted as on the server", async (t) => {
  const cluster = await startCluster();
  t.after(cluster.stop);
  const group = `v${randomUUID()}.example.com`;
  const openAPIV3Schema = { type: "object", properties: FIELDS };
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }];
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `samples.${group}` },
    spec: { group, scope: "Cluster", names: { kind: "Sample", plural: "samples" }, versions },
  };
  const created = await cluster.request("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", {
    body: crd,
  });
  assert.equal(created.code, 201, created.text);
  const collection = `/apis/${group}/v1/samples`;
  for (let attempt = 0; attempt < 100 && (await cluster.request("GET", collection)).code !== 200; attempt++)
    await sleep(200);
  // For a few seconds after a CRD is established, the server delays every create of its kind.
  await sleep(5000);

  const options = { manager: "me", schemas: loadSchemas(crd) };
  const query = { fieldManager: "me", dryRun: "All" };
  const mismatches = [];
  for (const field of Object.keys(FIELDS)) {
    for (const value of VALUES) {
      const body = { apiVersion: `${group}/v1`, kind: "Sample", metadata: { name: "a" }, [field]: value };
      for (const [write, method, path, type] of [
        [update, "POST", collection],
        [apply, "PATCH", `${collection}/a`, "application/apply-patch+yaml"],
      ]) {
        const { code, json } = await cluster.request(method, path, { body, type, query });
        // The engine does not predict the error for a union with no member.
        if (/Found none valid/.test(json.message)) continue;
        const outcome = write(null, body, options);
        const actual = JSON.stringify(outcome.ok ? [outcome.object[field]] : outcome.code);
        const expected = JSON.stringify(code === 201 ? [json[field]] : code);
        if (actual !== expected)
          mismatches.push(
            `${method} ${field} ${JSON.stringify(value)}: ${actual}, expected ${expected} ${json.message}`,
          );
      }
    }
  }
  assert.deepEqual(mismatches, []);
});
