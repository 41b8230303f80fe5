// No input is known to trap the engine, so this test throws a trap from a function that the wasm calls.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, loadSchemas } from "fieldlens";

const schemas = loadSchemas({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  spec: {
    group: "example.com",
    names: { kind: "Note" },
    versions: [
      {
        name: "v1",
        schema: { openAPIV3Schema: { type: "object", properties: { size: { type: "integer", default: 3 } } } },
      },
    ],
  },
});
const applyNote = () =>
  apply(null, { apiVersion: "example.com/v1", kind: "Note", metadata: { name: "n" } }, { manager: "m", schemas });

test("after a trap the caller has an Error, and the next call works with the same schemas", (t) => {
  const trap = t.mock.method(
    TextDecoder.prototype,
    "decode",
    () => {
      throw new WebAssembly.RuntimeError("unreachable");
    },
    { times: 1 },
  );
  assert.throws(applyNote, { name: "FieldlensError", code: "internal", message: /restarted: unreachable/ });
  assert.equal(trap.mock.callCount(), 1);
  assert.equal(applyNote().object.size, 3);
});
