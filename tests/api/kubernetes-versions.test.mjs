// How the release is chosen and reported. tests/recorded and tests/releases compare each release with its server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, audit, diff, lint, listKubernetesVersions, loadSchemas, update } from "fieldlens";
import { createConfigMap, createDeployment, createWidget, createWidgetCrd } from "../support/objects.mjs";

const applyInRelease = (kubernetesVersion, live, manifest, options) =>
  apply(live, manifest, { manager: "ci", kubernetesVersion, ...options });
const listCaveats = ({ caveats }) =>
  caveats.filter(({ code }) => code === "server-dependent").map(({ message }) => message);
const getPodSpec = ({ object }) => object.spec.template.spec;

/** The object as a server of that release returns it. */
function createLiveObject(kubernetesVersion, manifest, options) {
  const { object } = applyInRelease(kubernetesVersion, null, manifest, options);
  return { ...object, metadata: { ...object.metadata, uid: "a1" } };
}

const withImageVolume = createDeployment({
  pod: { volumes: [{ name: "model", image: { reference: "model:1" } }] },
  container: { volumeMounts: [{ name: "model", mountPath: "/model" }] },
});
const withHostnameOverride = createDeployment({ pod: { hostnameOverride: "web" } });
const createService = (name) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name },
  spec: { ports: [{ port: 80 }] },
});
const createStatefulSet = (pod) => ({ ...createDeployment({ pod }), kind: "StatefulSet" });

test("the modeled releases are listed oldest first", () => {
  assert.deepEqual(listKubernetesVersions(), ["1.32", "1.33", "1.34", "1.35", "1.36", "1.37"]);
});

test("calls for different releases can alternate in one process", () => {
  const readTimestamp = (version) =>
    applyInRelease(version, null, createDeployment()).object.spec.template.metadata.creationTimestamp;
  const versions = ["1.32", "1.37", "v1.33.4-eks-4f2d1a", undefined, "1.32"];
  assert.deepEqual(versions.map(readTimestamp), [null, undefined, null, undefined, null]);
});

test("an invalid version or an unknown feature gate is an option error", () => {
  for (const options of [
    { kubernetesVersion: "latest" },
    { kubernetesVersion: 1.3 },
    { featureGates: { Nope: true } },
  ]) {
    assert.throws(() => lint(createConfigMap({}), options), { code: "option" }, JSON.stringify(options));
  }
  assert.deepEqual(lint(createConfigMap({})), []);
});

test("a feature gate follows the release's default unless it is overridden", () => {
  const keepsVolume = (version, featureGates) =>
    "volumes" in getPodSpec(applyInRelease(version, null, withImageVolume, { featureGates }));
  assert.equal(keepsVolume("1.34"), false);
  assert.equal(keepsVolume("1.35"), true);
  assert.equal(keepsVolume("1.34", { ImageVolume: true }), true);
  assert.equal(keepsVolume(undefined, { ImageVolume: false }), false);
});

test("a disabled feature stays if the live object already uses it", () => {
  const live = createLiveObject("1.34", withHostnameOverride, { featureGates: { HostnameOverride: true } });
  const outcome = applyInRelease("1.34", live, createDeployment({ pod: { hostnameOverride: "other" } }));
  assert.equal(getPodSpec(outcome).hostnameOverride, "other");
});

test("a Node drops a disabled status field on create, and keeps it through the status subresource", () => {
  const node = { apiVersion: "v1", kind: "Node", metadata: { name: "a" }, status: { features: {} } };
  const live = createLiveObject("1.32", node);
  assert.equal(live.status.features, undefined);
  assert.deepEqual(applyInRelease("1.32", live, node, { subresource: "status" }).object.status.features, {});
});

test("a device constraint's distinctAttribute is not validated beside matchAttribute", () => {
  const constraints = [{ matchAttribute: "example.com/model", distinctAttribute: "a" }];
  const claim = {
    apiVersion: "resource.k8s.io/v1",
    kind: "ResourceClaim",
    metadata: { name: "gpu" },
    spec: { devices: { constraints } },
  };
  assert.equal(applyInRelease("1.34", null, claim).ok, true);
});

test("a field that the release lacks fails an apply, and is dropped from an update", () => {
  const { code, causes } = applyInRelease("1.33", null, withHostnameOverride);
  assert.deepEqual([code, causes.map(({ field }) => field)], [500, ["spec.template.spec.hostnameOverride"]]);
  const updated = update(null, withHostnameOverride, { manager: "ci", kubernetesVersion: "1.33" });
  assert.equal(getPodSpec(updated).hostnameOverride, undefined);
});

test("a kind is served only by the releases that have its API version", () => {
  const deviceClass = { apiVersion: "resource.k8s.io/v1", kind: "DeviceClass", metadata: { name: "gpu" } };
  assert.equal(applyInRelease("1.33", null, deviceClass).code, 404);
  assert.equal(applyInRelease("1.34", null, deviceClass).ok, true);
  assert.match(listCaveats(applyInRelease(undefined, null, deviceClass)).join(), /1\.34 or later/);
});

test("without a version, the live object selects the release", () => {
  for (const version of listKubernetesVersions()) {
    const live = createLiveObject(version, createStatefulSet());
    const changed = createStatefulSet({ hostname: "web" });
    const now = "2027-01-02T15:04:05Z";
    const [inferred, exact] = [undefined, version].map((selectedVersion) =>
      applyInRelease(selectedVersion, live, changed, { now }),
    );
    assert.deepEqual(inferred, exact, version);
  }
});

test("without a version, one live object selects the release for the others in a diff", () => {
  const live = JSON.stringify(createLiveObject("1.33", createDeployment()));
  const listCreateCaveats = (liveObjects) =>
    diff(liveObjects, JSON.stringify(createStatefulSet()), { manager: "ci" }).objects.flatMap(listCaveats);
  assert.match(listCreateCaveats(null).join(), /MaxUnavailableStatefulSet/);
  assert.deepEqual(listCreateCaveats(live), []);
});

test("without a version, a field that needs a release or a gate is kept with a caveat", () => {
  for (const live of [null, createLiveObject("1.32", createDeployment())]) {
    const outcome = applyInRelease(undefined, live, withHostnameOverride);
    assert.equal(getPodSpec(outcome).hostnameOverride, "web");
    assert.match(listCaveats(outcome).join(), /HostnameOverride.*1\.35/);
  }
  assert.deepEqual(listCaveats(applyInRelease(undefined, null, createDeployment())), []);
  assert.deepEqual(listCaveats(applyInRelease("1.37", null, withHostnameOverride)), []);
});

test("without a version, a write that only some releases reject is accepted with a caveat", () => {
  const rejectedByNewest = createStatefulSet({ nodeName: "Not_A_Name" });
  const rejectedByOldest = createService("1st");
  assert.deepEqual(
    ["1.32", "1.37"].map((version) => applyInRelease(version, null, rejectedByNewest).ok),
    [true, false],
  );
  assert.deepEqual(
    ["1.32", "1.37"].map((version) => applyInRelease(version, null, rejectedByOldest).ok),
    [false, true],
  );

  assert.match(listCaveats(applyInRelease(undefined, null, rejectedByNewest)).join(), /1\.37 rejects it: .*nodeName/);
  assert.match(
    listCaveats(applyInRelease(undefined, null, rejectedByOldest)).join(),
    /1\.37 accepts.*rejects it: .*name/,
  );
  assert.equal(applyInRelease(undefined, null, createService("Not_A_Label")).code, 422);
  assert.deepEqual(
    lint(rejectedByNewest).map(({ code, level }) => [code, level]),
    [["invalid", "warning"]],
  );
});

test("an update that cannot be recorded erases managedFields only before 1.37", () => {
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "ci" }, secrets: [{ name: "a" }] };
  const updateInRelease = (kubernetesVersion) =>
    update(createLiveObject("1.36", account), { ...account, secrets: [{}] }, { manager: "editor", kubernetesVersion });
  const listManagers = (version) =>
    updateInRelease(version).object.metadata.managedFields?.map(({ manager }) => manager);
  assert.deepEqual(["1.36", "1.37"].map(listManagers), [undefined, ["ci"]]);
  assert.match(listCaveats(updateInRelease(undefined)).join(), /1\.37 keeps the old entries/);
});

test("an apply to a custom resource's status conflicts over metadata only before 1.36", () => {
  const crd = createWidgetCrd();
  crd.spec.versions[0].subresources = { status: {} };
  const schemas = loadSchemas(crd);
  const withLabel = (tier) => ({ ...createWidget({}), metadata: { ...createWidget({}).metadata, labels: { tier } } });
  const live = createLiveObject("1.35", withLabel("web"), { schemas });
  const applyStatus = (version) =>
    applyInRelease(version, live, withLabel("db"), { schemas, manager: "operator", subresource: "status" });

  assert.equal(applyStatus("1.35").code, 409);
  assert.equal(applyStatus("1.36").ok, true);
  assert.match(listCaveats(applyStatus(undefined)).join(), /assumes Kubernetes 1\.37/);
});

test("a release outside the modeled range gets the nearest model and a caveat", () => {
  const [older, newer] = ["1.29", "1.38"].map((version) => applyInRelease(version, null, createDeployment()));
  assert.equal(older.object.spec.template.metadata.creationTimestamp, null);
  assert.match(listCaveats(older).join(), /1\.29 is not modeled.*1\.32/);
  assert.match(listCaveats(newer).join(), /1\.38 is not modeled.*1\.37/);

  const withNewField = createDeployment({ container: { hostCgroupNamespace: true } });
  assert.deepEqual(
    ["1.37", "1.38"].map((version) => applyInRelease(version, null, withNewField).ok),
    [false, true],
  );
});

test("lint reports the fields and kinds that a release drops or rejects", () => {
  const lintInRelease = (kubernetesVersion, manifest) =>
    lint(manifest, { kubernetesVersion }).map(({ code, level, path }) => [code, level, path]);
  const path = ".spec.template.spec.hostnameOverride";
  assert.deepEqual(lintInRelease("1.33", withHostnameOverride), [["unsupported-field", "error", path]]);
  assert.deepEqual(lintInRelease("1.34", withHostnameOverride), [["dropped-field", "warning", path]]);
  assert.deepEqual(lintInRelease("1.35", withHostnameOverride), []);
  assert.deepEqual(lintInRelease(undefined, withHostnameOverride), []);
  assert.deepEqual(lintInRelease("1.34", withImageVolume), [
    ["dropped-field", "warning", ".spec.template.spec.volumes[0].image"],
  ]);

  const beta = {
    apiVersion: "networking.k8s.io/v1beta1",
    kind: "ServiceCIDR",
    metadata: { name: "extra" },
    spec: { cidrs: ["10.1.0.0/24"] },
  };
  assert.deepEqual(lintInRelease("1.36", beta), []);
  assert.deepEqual(lintInRelease("1.37", beta), [["unknown-kind", "error", ".apiVersion"]]);
});

test("audit reports the entries at versions that a release no longer serves", () => {
  const manifest = {
    apiVersion: "storage.k8s.io/v1beta1",
    kind: "VolumeAttributesClass",
    metadata: { name: "fast" },
    driverName: "example.com",
    parameters: { iops: "1" },
  };
  const beta = createLiveObject("1.34", manifest);
  for (const live of [beta, { ...beta, apiVersion: "storage.k8s.io/v1" }]) {
    const auditInRelease = (kubernetesVersion) => audit(live, { kubernetesVersion }).topics.map(({ code }) => code);
    assert.deepEqual(["1.36", "1.37"].map(auditInRelease), [[], ["retired-version"]], live.apiVersion);
  }
});

test("a template keeps a container's restartPolicy in the releases that predate its gate", () => {
  const manifest = createStatefulSet({ containers: [{ name: "app", image: "web:1", restartPolicy: "Never" }] });
  const readPolicy = (version) => getPodSpec(applyInRelease(version, null, manifest)).containers[0].restartPolicy;
  assert.deepEqual(["1.33", "1.34", "1.35"].map(readPolicy), ["Never", undefined, "Never"]);
});

test("an image volume's pullPolicy is defaulted only if the gate is enabled", () => {
  const listOwnedPolicies = (kubernetesVersion) =>
    JSON.stringify(update(null, withImageVolume, { manager: "ci", kubernetesVersion }).object).match(/f:pullPolicy/g);
  assert.deepEqual(["1.33", "1.35"].map(listOwnedPolicies), [null, ["f:pullPolicy"]]);
});

test("an incomplete owner reference is invalid before 1.37, and lacks a required field since", () => {
  const manifest = createWidget({});
  manifest.metadata.ownerReferences = [{ kind: "Pod", name: "a", uid: "1" }];
  const listCauses = (version) =>
    applyInRelease(version, null, manifest).causes.map(({ field, reason }) => `${field} ${reason}`);
  assert.deepEqual(listCauses("1.34"), ["metadata.ownerReferences.apiVersion FieldValueInvalid"]);
  assert.deepEqual(listCauses("1.37"), ["metadata.ownerReferences[0].apiVersion FieldValueRequired"]);
});

test("a list item needs all of its key fields until 1.33, and one of them since", () => {
  const items = { type: "object", properties: { name: { type: "string" }, zone: { type: "string" } } };
  const parts = {
    type: "array",
    items,
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["name", "zone"],
  };
  const crd = createWidgetCrd();
  crd.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties = { parts };
  const schemas = loadSchemas(crd);
  const applyPart = (release, part) => applyInRelease(release, null, createWidget({ parts: [part] }), { schemas });
  assert.equal(applyPart("1.33", { name: "a", zone: "b" }).ok, true);
  assert.equal(applyPart("1.33", { name: "a" }).code, 500);
  assert.equal(applyPart("1.34", { name: "a" }).ok, true);
  assert.match(listCaveats(applyPart(undefined, { name: "a" }))[0], /must have the key zone before Kubernetes 1\.34/);
});
