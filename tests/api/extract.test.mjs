import assert from "node:assert/strict";
import { test } from "node:test";
import { extract, loadSchemas, matches } from "fieldlens";
import {
  applyAs,
  createAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createSecret,
  createWidget,
  createWidgetCrd,
} from "../support/objects.mjs";

/** Returns the extracted configuration, and asserts that applying it changes nothing. */
function extractAndAssertNoChange(live, options) {
  const configuration = extract(live, options);
  const { matches: isMatch, differences, refusal } = matches(live, configuration, options);
  assert.deepEqual({ same: isMatch, differences, refusal }, { same: true, differences: [], refusal: undefined });
  return configuration;
}
const withShopNamespace = (body) =>
  JSON.parse(JSON.stringify({ ...body, metadata: { ...body.metadata, namespace: "shop" } }));

test("extract returns what the manager sent, without defaults or fields that others have taken", () => {
  const container = { ports: [{ containerPort: 80 }, { containerPort: 53, protocol: "UDP" }], resources: {} };
  assert.deepEqual(
    extractAndAssertNoChange(createScaledDeployment({ container }), { manager: "helm" }),
    withShopNamespace(createDeployment({ container })),
  );
});

test("keeps claims that the server does not store", () => {
  const body = createDeployment({
    container: { args: [], tty: false, workingDir: "" },
    pod: { hostNetwork: false, affinity: null },
  });
  assert.deepEqual(extractAndAssertNoChange(applyAs(null, "ci", body), { manager: "ci" }), withShopNamespace(body));
});

test("a claim on a keyed list leaves the items of others", () => {
  const live = applyAs(null, "ci", createDeployment({ container: { env: [{ name: "A", value: "1" }] } }));
  const body = createDeployment({ container: { env: null } });
  assert.deepEqual(extractAndAssertNoChange(applyAs(live, "ops", body), { manager: "ops" }), withShopNamespace(body));
});

test("stringData is returned as it was sent", () => {
  const body = createSecret({ stringData: { a: "é\n" }, data: { b: "Yg==" } });
  assert.deepEqual(extractAndAssertNoChange(applyAs(null, "ci", body), { manager: "ci" }), withShopNamespace(body));
});

test("each subresource has its own configuration", () => {
  const scale = { apiVersion: "autoscaling/v1", kind: "Scale", metadata: { name: "web" }, spec: { replicas: 4 } };
  const status = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web" }, status: { replicas: 2 } };
  let live = applyAs(null, "ci", createDeployment());
  live = applyAs(applyAs(live, "ci", scale, { subresource: "scale", force: true }), "ci", status, {
    subresource: "status",
  });
  assert.deepEqual(extractAndAssertNoChange(live, { manager: "ci", subresource: "status" }), withShopNamespace(status));
  assert.deepEqual(extract(live, { manager: "ci", subresource: "scale" }), withShopNamespace(scale));
});

test("an applier comes before an updater of its name, and an unknown manager gets only the name", () => {
  const updated = createAs("helm", createConfigMap({ a: "1" }));
  assert.deepEqual(extract(updated, { manager: "helm" }).data, { a: "1" });
  const both = applyAs(updated, "helm", createConfigMap({ b: "2" }));
  assert.deepEqual(extractAndAssertNoChange(both, { manager: "helm" }).data, { b: "2" });
  assert.deepEqual(extract(both, { manager: "helm", operation: "Update" }).data, { a: "1" });
  assert.deepEqual(extractAndAssertNoChange(both, { manager: "stranger" }), withShopNamespace(createConfigMap()));
});

test("integers stay exact, as text and as bigints", () => {
  const schemas = loadSchemas(createWidgetCrd());
  const live = applyAs(null, "ci", createWidget({ size: 9007199254740993n }), { schemas });
  assert.equal(extractAndAssertNoChange(live, { manager: "ci", schemas }).spec.size, 9007199254740993n);
  assert.match(extract(live, { manager: "ci", output: "yaml" }), /size: 9007199254740993\n/);
});

test("loses neither an item whose keys are all defaults, nor a map that was pruned empty", () => {
  const crd = createWidgetCrd();
  const items = { type: "object", properties: { port: { type: "integer", default: 80 } } };
  crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties = {
    listeners: { type: "array", "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["port"], items },
    bare: { type: "object" },
  };
  const options = { manager: "ci", schemas: loadSchemas(crd), output: "object" };
  const live = applyAs(null, "ci", createWidget({ listeners: [{}], bare: { pruned: 1 } }), options);
  assert.deepEqual(applyAs(live, "ci", extract(live, options), options).spec, { bare: {}, listeners: [{ port: 80 }] });
});
