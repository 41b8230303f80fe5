import assert from "node:assert/strict";
import { test } from "node:test";
import { ownership } from "fieldlens";

const live = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  managedFields:
  - {manager: helm, operation: Apply, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:replicas": {}, "f:selector": {}, "f:template": {"f:spec": {"f:hostNetwork": {}, "f:containers": {'k:{"name":"😀"}': {".": {}, "f:name": {}}}}}}}}
  - {manager: helm, operation: Update, apiVersion: apps/v1, subresource: scale, fieldsType: FieldsV1, fieldsV1: {"f:spec": {"f:replicas": {}}}}
spec:
  replicas: 3
  selector:
    matchLabels:
      app: web
  template:
    spec:
      containers:
      - {name: 😀, imagePullPolicy: Always}
`;
const report = ownership(live);
const findField = (path) => report.fields.find((field) => field.path === path);
const item = '.spec.template.spec.containers[name="😀"]';

test("shows every co-owner, and distinguishes operations and subresources", () => {
  assert.deepEqual(findField(".spec.replicas").owners, [
    { name: "helm", operation: "Apply", apiVersion: "apps/v1" },
    { name: "helm", operation: "Update", apiVersion: "apps/v1", subresource: "scale" },
  ]);
});

test("an atomic value is one field whose range covers its children", () => {
  assert.deepEqual(findField(".spec.selector").range, {
    start: { line: 10, column: 3 },
    end: { line: 12, column: 15 },
  });
  assert.equal(findField(".spec.selector.matchLabels.app"), undefined);
});

test("a default is not attributed to the owner of its item, and columns are UTF-16 units", () => {
  assert.equal(findField(item).owners.length, 1);
  const { owners, range, segments } = findField(`${item}.imagePullPolicy`);
  assert.deepEqual([owners, range.start], [[], { line: 16, column: 20 }]);
  assert.deepEqual(segments.slice(-2), [{ key: '{"name":"😀"}' }, { field: "imagePullPolicy" }]);
});

test("lists what is owned but absent", () => {
  const absent = report.fields.filter((field) => field.absent);
  assert.deepEqual(
    absent.map(({ path, range }) => [path, range]),
    [[".spec.template.spec.hostNetwork", undefined]],
  );
});

test("JSON has ranges, an object has none, and missing managedFields gives a caveat", () => {
  const object = { apiVersion: "v1", kind: "ConfigMap", data: { 'a\\"': "x", b: "é" } };
  const text = JSON.stringify(object);
  const shown = ownership(text).fields.map(({ range }) => text.slice(range.start.column - 1, range.end.column - 1));
  assert.deepEqual(shown, ['"apiVersion":"v1"', '"a\\\\\\"":"x"', '"b":"é"', '"kind":"ConfigMap"']);
  const { fields, caveats } = ownership(object);
  assert.deepEqual(
    fields.map(({ range, absent }) => range ?? absent),
    [undefined, undefined, undefined, undefined],
  );
  assert.match(caveats[0].message, /was `--show-managed-fields` forgotten\?/);
});
