import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, loadSchemas, patch } from "fieldlens";

const head = { apiVersion: "a.test/v1", kind: "A", metadata: { name: "a" } };
const createEntry = (manager, subresource, fieldsV1, apiVersion = head.apiVersion) => ({
  manager,
  operation: "Update",
  apiVersion,
  fieldsType: "FieldsV1",
  fieldsV1,
  subresource,
});
const createLiveObject = (...managedFields) => ({
  ...head,
  metadata: { name: "a", generation: 1, managedFields },
  spec: { size: 1 },
  status: { phase: "Ready" },
});
const size = { "f:spec": { "f:size": {} } };

function loadCrdSchemas(conversion, properties = { size: { type: "integer" } }) {
  const status = { type: "object", properties: { phase: { type: "string" } } };
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties }, status } };
  const versions = ["v1", "v2"].map((name) => ({ name, storage: name === "v1", schema: { openAPIV3Schema } }));
  const spec = { group: "a.test", names: { kind: "A" }, versions, conversion: { strategy: conversion } };
  return loadSchemas({ apiVersion: "apiextensions.k8s.io/v1", kind: "CustomResourceDefinition", spec });
}

test("without a CRD, the entries show whether status is a subresource", () => {
  const phase = { "f:status": { "f:phase": {} } };
  const desired = { ...head, status: { phase: "Mine" } };
  assert.equal(
    apply(createLiveObject(createEntry("op", "status", phase)), desired, { manager: "me" }).object.status.phase,
    "Ready",
  );
  assert.equal(apply(createLiveObject(createEntry("op", undefined, phase)), desired, { manager: "me" }).code, 409);
});

test("without a CRD, the entries show which field scale sets", () => {
  const options = { manager: "hpa", type: "merge", subresource: "scale" };
  const { object } = patch(createLiveObject(createEntry("hpa", "scale", size)), { spec: { replicas: 4 } }, options);
  assert.deepEqual([object.spec, object.metadata.generation], [{ size: 4 }, 2]);
});

test("a manager at another version causes a caveat only with webhook conversion", () => {
  const needsWebhook = (strategy) => {
    const options = { manager: "me", schemas: loadCrdSchemas(strategy) };
    const { caveats } = apply(
      createLiveObject(createEntry("op", undefined, size, "a.test/v2")),
      { ...head, spec: { size: 2 } },
      options,
    );
    return caveats.some(({ code }) => code === "conversion");
  };
  assert.deepEqual(["None", "Webhook"].map(needsWebhook), [false, true]);
});

test("a CRD older than the live object prunes none of its fields", () => {
  const options = { manager: "me", schemas: loadCrdSchemas("None", { other: { type: "string" } }) };
  const { object } = apply(
    createLiveObject(createEntry("op", undefined, size)),
    { ...head, spec: { other: "x" } },
    options,
  );
  assert.deepEqual(object.spec, { other: "x", size: 1 });
});

test("only a blank entry clears the managedFields of a custom resource", () => {
  const patchManagedFields = (managedFields) =>
    patch(
      createLiveObject(createEntry("op", undefined, size)),
      { metadata: { managedFields } },
      { type: "merge", schemas: loadCrdSchemas("None") },
    );
  assert.equal(patchManagedFields([]).object.metadata.managedFields.length, 1);
  assert.equal(patchManagedFields([{}]).object.metadata.managedFields, undefined);
});

test("an update of a CRD validates what it changes, and what a changed ancestor invalidates", () => {
  const createDefinition = (listKeywords, size) => {
    const name = { type: "string", "x-kubernetes-validations": [{ rule: "self == oldSelf" }] };
    const items = { type: "object", required: ["name"], properties: { name } };
    const properties = { size, parts: { type: "array", items, ...listKeywords } };
    const schema = { openAPIV3Schema: { type: "object", properties } };
    return {
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "as.a.test" },
      spec: {
        group: "a.test",
        scope: "Cluster",
        names: { kind: "A", plural: "as" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
      },
    };
  };
  const keyed = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
  const { object } = apply(null, createDefinition(keyed, { type: "integer" }), { manager: "me" });
  const applyChange = (...changed) => apply(object, createDefinition(...changed), { manager: "me" });
  assert.equal(applyChange(keyed, { type: "integer", default: 1 }).ok, true);
  assert.match(applyChange(keyed, { type: "integer", default: "a" }).causes[0].field, /\[size\]\.default$/);
  assert.match(applyChange({}, { type: "integer" }).causes[0].field, /\[name\]\.x-kubernetes-validations\[0\]/);
});
