// Objects of @kubernetes/client-node, made and sent by its own serializer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, diff, extract, loadSchemas, matches, ownership, toYaml } from "fieldlens";
import { DEPLOYMENT, fromWire, NETWORK_POLICY, ROUTER, ROUTER_CRD, toWire } from "../support/client-manifests.mjs";

const manager = "operator";

/** The object as the server sends it after `manager` has created it. */
function createLiveObject(manifest, options) {
  const live = JSON.parse(apply(null, manifest, { manager, output: "json", ...options }).object);
  live.metadata.creationTimestamp = "2027-03-04T05:06:07Z";
  return live;
}

test("a renamed field is no difference, on either side", () => {
  const live = createLiveObject(toWire(NETWORK_POLICY));
  assert.ok(fromWire(live).spec.ingress[0]._from);
  for (const liveForm of [live, fromWire(live), structuredClone(fromWire(live))]) {
    for (const desired of [NETWORK_POLICY, toYaml(toWire(NETWORK_POLICY))]) {
      assert.equal(matches(liveForm, desired, { manager }).matches, true);
    }
  }
});

test("the client sends the renamed fields of every returned object", () => {
  const live = createLiveObject(toWire(NETWORK_POLICY));
  const results = [live, fromWire(live)].flatMap((liveForm) => [
    extract(liveForm, { manager }),
    apply(liveForm, NETWORK_POLICY, { manager }).object,
  ]);
  for (const result of results) assert.deepEqual(toWire(result).spec.ingress, live.spec.ingress);
  assert.deepEqual(results[0].spec.ingress, live.spec.ingress);
  assert.deepEqual(structuredClone(results[2]).spec.ingress, NETWORK_POLICY.spec.ingress);
});

test("a fetched CRD keeps its list types, defaults and enumerations, and a property named _default", () => {
  const crd = createLiveObject(toWire(ROUTER_CRD));
  const { apiVersion, kind, ...item } = crd;
  const list = fromWire({ apiVersion, kind: `${kind}List`, items: [item] });
  for (const document of [fromWire(crd), list, list.items[0], list.items]) {
    const schemas = loadSchemas(document);
    const otherManifest = { ...ROUTER, spec: { routes: [{ host: "theirs" }] } };
    const { object } = apply(createLiveObject(ROUTER, { schemas }), otherManifest, { manager: "other", schemas });
    assert.equal(object.spec.weight, 1);
    assert.deepEqual(extract(object, { manager, schemas }).spec, ROUTER.spec);
  }
  assert.deepEqual(toWire(extract(fromWire(crd), { manager })).spec.versions, crd.spec.versions);
});

test("a Date is the time that the server sent, and a string with milliseconds stays as it is", () => {
  const schemas = loadSchemas(ROUTER_CRD);
  const desired = { ...ROUTER, spec: { _default: "2027-03-04T05:06:07.000Z" } };
  const live = fromWire(createLiveObject(desired, { schemas }));
  assert.ok(live.metadata.creationTimestamp instanceof Date);
  assert.equal(matches(live, desired, { manager, schemas }).matches, true);

  const taints = [{ key: "a", effect: "NoExecute", timeAdded: "2027-03-04T05:06:07Z" }];
  const node = { apiVersion: "v1", kind: "Node", metadata: { name: "a" }, spec: { taints } };
  assert.equal(apply(fromWire(createLiveObject(node)), node, { manager: "other" }).ok, true);
});

test("a list item gets its type from its class, or from the manifest", () => {
  const live = createLiveObject(DEPLOYMENT);
  const { apiVersion: _apiVersion, kind, ...untyped } = live;
  const item = fromWire(untyped, kind);
  assert.deepEqual(ownership(item), ownership(live));
  assert.deepEqual(extract(item, { manager }), extract(live, { manager }));
  for (const desired of [DEPLOYMENT, toYaml(DEPLOYMENT)]) {
    assert.equal(matches(untyped, desired, { manager }).matches, true);
    assert.equal(diff(untyped, desired, { manager }).verdict, "unchanged");
  }
  assert.equal(diff([item], DEPLOYMENT, { manager }).verdict, "unchanged");
});

test("an object that does not exist never matches", () => {
  for (const live of [null, undefined]) assert.equal(matches(live, DEPLOYMENT, { manager }).matches, false);
});

test("an error about an object has a path and no range", () => {
  const live = createLiveObject(DEPLOYMENT);
  live.metadata.managedFields.push({ manager: "é😀", operation: "Delete" });
  const expected = { code: "managed-fields", path: ".metadata.managedFields[1]", range: undefined };
  assert.throws(() => ownership(live), expected);
  assert.throws(() => ownership({ metadata: {} }), { message: /^live object: this/, range: undefined });
  assert.throws(() => ownership(JSON.stringify(live)), { path: undefined, message: /line 1/ });
});
