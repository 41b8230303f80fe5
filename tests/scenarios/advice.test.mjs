// Which fixes `diff` offers and in which order, and what it names as the cause of an invalid result.
import assert from "node:assert/strict";
import { test } from "node:test";
import { applyEdits, audit, diff, lint, loadSchemas, toYaml, why } from "fieldlens";
import { applyAs, createAs, createConfigMap, createDeployment, patchAs } from "../support/objects.mjs";

const CONTAINER = '.spec.template.spec.containers[name="app"]';
const predictApply = (live, manifest, options) =>
  diff(live, typeof manifest === "string" ? manifest : toYaml(manifest), { manager: "ci", ...options }).objects[0];
const listKinds = (items) => items.map(({ kind }) => kind);
const autoscale = (live) =>
  patchAs(live, "kube-controller-manager", { spec: { replicas: 9 } }, { subresource: "scale" });
const editImage = (live, manager) => {
  const spec = { template: { spec: { containers: [{ name: "app", image: "web:hotfix" }] } } };
  return patchAs(live, manager, { spec }, { type: "strategic" });
};

/** A CRD with one version for each entry of `propertiesByVersion`. The last is the storage version. */
const createCrd = (propertiesByVersion) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "apps.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "App", plural: "apps" },
    versions: Object.entries(propertiesByVersion).map(([name, properties], index, versions) => ({
      name,
      served: true,
      storage: index === versions.length - 1,
      schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } } },
    })),
  },
});
const createApp = (spec, version = "v1") => ({
  apiVersion: `example.com/${version}`,
  kind: "App",
  metadata: { name: "app" },
  spec,
});

test("the first fix yields to an autoscaler and overrides a manual edit at once", () => {
  const manifest = createDeployment({ replicas: 2 });
  const live = editImage(autoscale(applyAs(null, "ci", manifest)), "kubectl-edit");
  const { fixes, findings } = predictApply(live, manifest);
  assert.deepEqual([fixes.length, fixes[0].force, fixes[0].verdict, fixes[0].deletes], [3, true, "change", []]);
  assert.equal(applyEdits(toYaml(manifest), fixes[0].edits), toYaml(createDeployment()));
  assert.ok(findings.filter(({ kind }) => kind === "conflict").every((finding) => finding.fixes[0] === 0));
  assert.ok(predictApply(live, manifest, { allFixes: true }).fixes.length > 3);
});

test("no fix removes a field that a fresh install needs", () => {
  const live = editImage(applyAs(null, "ci", createDeployment()), "rollouts-controller");
  assert.deepEqual(listKinds(predictApply(live, createDeployment(), { allFixes: true }).fixes), [
    "force",
    "send-stored",
  ]);
});

test("a restored backup is forced first, and can be transferred", () => {
  const live = createAs("velero", createDeployment({ container: { env: [{ name: "OLD", value: "1" }] } }));
  const { fixes, findings } = predictApply(live, createDeployment({ container: { image: "web:2" } }));
  assert.deepEqual(listKinds(fixes), ["force", "fold", "send-stored"]);
  assert.equal(fixes[1].deletes[0].path, `${CONTAINER}.env[name="OLD"]`);
  assert.ok(!findings.some(({ kind, path }) => kind === "claimed" && path === CONTAINER));
});

test("an atomic list gets the union of both sides", () => {
  const createWithTolerations = (...keys) =>
    createDeployment({ pod: { tolerations: keys.map((key) => ({ key, operator: "Exists" })) } });
  const live = applyAs(applyAs(null, "ci", createDeployment()), "platform", createWithTolerations("gpu"));
  const [fix] = predictApply(live, createWithTolerations("spot")).fixes;
  assert.deepEqual([fix.kind, fix.force, fix.deletes], ["union", true, []]);
  assert.equal(
    applyEdits(toYaml(createWithTolerations("spot")), fix.edits),
    toYaml(createWithTolerations("spot", "gpu")),
  );
});

test("a YAML anchor on one conflict leaves the edit for the others", () => {
  const live = applyAs(null, "other", createConfigMap({ a: "1", b: "1", c: "x" }));
  const text =
    "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings}\ndata:\n  a: '2'\n  b: &shared x\n  c: *shared\n";
  const fix = predictApply(live, text).fixes.find(({ kind }) => kind === "send-stored");
  assert.equal(applyEdits(text, fix.edits), text.replace("'2'", "'1'"));
});

test("a fix names the setting of the tool, and quotes its command for the shell", () => {
  const live = applyAs(null, "other", createConfigMap({ a: "1" }));
  assert.ok(
    predictApply(live, createConfigMap({ a: "2" }), { manager: "Terraform" }).fixes[0].detail.includes(
      "force_conflicts",
    ),
  );
  const owned = applyAs(null, "ci", createConfigMap({ a: "1", b: "it's" }));
  const [command] = predictApply(owned, createConfigMap({ a: "1" }), { shell: "powershell" }).fixes[0].commands;
  assert.match(command, /^'\{.*"it''s".*\}' \| kubectl apply --server-side --field-manager handover -f -$/);
});

test("a default that no manifest set is no finding", () => {
  const live = createAs("ci", createDeployment()).replace("operation: Update", "operation: Apply");
  const { verdict, findings } = predictApply(live, createDeployment());
  assert.deepEqual([verdict, findings], ["ownership", []]);
});

test("drift is explained for Argo CD, and the edit removes it", () => {
  const backend = { type: "object", properties: { name: { type: "string" }, weight: { type: "integer", default: 1 } } };
  const options = {
    manager: "argocd-controller",
    schemas: loadSchemas(createCrd({ v1: { backends: { type: "array", items: backend } } })),
  };
  const text = toYaml({ ...createApp({ backends: [{ name: "a" }] }), metadata: { name: "app", labels: {} } });
  const live = applyAs(null, options.manager, text, { schemas: options.schemas });
  const { findings, fixes } = predictApply(live, text, { ...options, preset: "none" });
  assert.deepEqual(
    findings.map(({ kind, severity, path }) => [kind, severity, path]),
    [
      ["drift", "warning", ".metadata.labels"],
      ["drift", "warning", ".spec.backends"],
    ],
  );
  assert.deepEqual(predictApply(live, applyEdits(text, fixes[0].edits), { ...options, preset: "none" }).findings, []);
});

test("a container that another manager partly owns is the cause, and the fixes remove it", () => {
  const withProxy = (proxy) => createDeployment({ pod: { containers: [{ name: "app", image: "web:1" }, proxy] } });
  const installed = applyAs(null, "ci", withProxy({ name: "proxy", image: "proxy:1" }));
  const spec = { template: { spec: { containers: [{ name: "proxy", workingDir: "/" }] } } };
  const { verdict, findings, fixes } = predictApply(
    applyAs(installed, "tuner", { ...createDeployment(), spec }),
    createDeployment(),
  );
  assert.deepEqual(
    [verdict, findings[0].path, findings[0].owners[0].name],
    ["refused", '.spec.template.spec.containers[name="proxy"]', "tuner"],
  );
  assert.deepEqual(listKinds(fixes), ["release", "fold"]);
});

test("an empty map that pruning turns into null gets a patch", () => {
  const schemas = loadSchemas(
    createCrd({
      v1: { sync: { type: "object", properties: { heal: { type: "boolean" } } }, name: { type: "string" } },
    }),
  );
  const live = applyAs(null, "ci", createApp({ name: "a", sync: { heal: true } }), { schemas });
  const { verdict, fixes } = predictApply(live, createApp({ name: "a", sync: {} }), { schemas });
  assert.deepEqual([verdict, fixes[0].kind, fixes[0].deletes[0].path], ["refused", "patch", ".spec.sync.heal"]);
});

test("an entry at a version that lacks a defaulted field is found by diff and audit", () => {
  const port = { type: "integer" };
  const schemas = loadSchemas(
    createCrd({ v1beta1: { port }, v1: { port, policy: { type: "string", default: "deny" } } }),
  );
  const live = applyAs(null, "ci", createApp({ port: 1 }), { schemas }).replace(
    /- apiVersion: example.com\/v1$/m,
    "$&beta1",
  );
  const { verdict, findings, fixes } = predictApply(live, createApp({ port: 1 }), { schemas });
  assert.deepEqual([verdict, listKinds(findings), listKinds(fixes)], ["refused", ["stale-entry"], ["repoint"]]);
  assert.equal(audit(live, { schemas }).flagged[0].findings[0].code, "incompatible-version");
});

test("a stored version that leaves a CRD is rejected, and the fix keeps it", () => {
  const installed = JSON.parse(applyAs(null, "ci", createCrd({ v1beta1: {} }), { output: "json" }));
  const { verdict, findings, fixes } = predictApply(installed, createCrd({ v1: {} }));
  assert.deepEqual([verdict, findings[0].path], ["refused", ".status.storedVersions[0]"]);
  assert.deepEqual([fixes[0].kind, fixes[0].verdict, fixes[0].deletes], ["union", "change", []]);
});

test("audit does not report the other API group of Event as retired", () => {
  const entry = {
    manager: "kubelet",
    operation: "Update",
    apiVersion: "v1",
    fieldsType: "FieldsV1",
    fieldsV1: { "f:reason": {} },
  };
  const event = {
    apiVersion: "events.k8s.io/v1",
    kind: "Event",
    metadata: { name: "a", managedFields: [entry] },
    reason: "Done",
  };
  assert.deepEqual(audit(event).flagged, []);
});

test("an immutable field that the manifest omits is named and restored, and why does not advise changing it", () => {
  const createClaim = (spec) => ({
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: { name: "data" },
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } }, ...spec },
  });
  const live = applyAs(null, "ci", createClaim({ storageClassName: "fast" }));
  const { verdict, findings, fixes } = predictApply(live, createClaim());
  assert.deepEqual([verdict, findings[0].path, fixes[0].verdict], ["refused", ".spec.storageClassName", "unchanged"]);
  assert.match(why(live, "spec.storageClassName").advice[0].text, /immutable/);
  assert.doesNotMatch(
    why(applyAs(null, "ci", createDeployment({ replicas: 1 })), "spec.replicas").advice[0].text,
    /immutable/,
  );
});

test("lint simulates the create, and for a patch reports only what cannot be decoded", () => {
  const listFindings = (manifest) => lint(toYaml(manifest)).map(({ code, range }) => [code, range.start.line]);
  const findLine = (manifest, part) =>
    toYaml(manifest)
      .split("\n")
      .findIndex((line) => line.includes(part)) + 1;
  const invalid = createDeployment({ container: { imagePullPolicy: "always", ports: [{ containerPort: 80800 }] } });
  assert.deepEqual(listFindings(invalid), [
    ["invalid", findLine(invalid, "always")],
    ["invalid", findLine(invalid, "80800")],
  ]);
  const createPatch = (memory) => ({
    ...createDeployment(),
    spec: { template: { spec: { containers: [{ name: "app", resources: { limits: { memory } } }] } } },
  });
  assert.deepEqual([lint(createPatch("1Gi")), lint(createPatch(`\${MEMORY}`))], [[], []]);
  assert.equal(lint(createPatch("1GB"))[0].code, "invalid");
  assert.equal(lint({ ...createConfigMap({}), $schema: "x" })[0].code, "unknown-field");
});

test("a long value comes with the lines that differ", () => {
  const text = Array.from({ length: 60 }, (_, index) => `setting_${index} = on\n`).join("");
  const live = applyAs(null, "ci", createConfigMap({ conf: text }));
  const [{ hunks }] = predictApply(live, createConfigMap({ conf: text.replace("_30 = on", "_30 = off") })).findings;
  assert.deepEqual(
    hunks[0].lines.filter(({ kind }) => kind !== "context"),
    [
      { kind: "removed", text: "setting_30 = on" },
      { kind: "added", text: "setting_30 = off" },
    ],
  );
});

test("an ignored path leaves the verdict, but a conflict does not", () => {
  const live = applyAs(null, "ci", createDeployment({ container: { env: [{ name: "BUILD", value: "1" }] } }));
  const getVerdict = (manifest, ignore, manager = "ci") => predictApply(live, manifest, { ignore, manager }).verdict;
  const rebuilt = createDeployment({ container: { env: [{ name: "BUILD", value: "2" }] } });
  assert.deepEqual(
    [
      getVerdict(rebuilt, ["*.env[BUILD]"]),
      getVerdict(createDeployment(), ["spec.template"]),
      getVerdict(rebuilt, ["spec.temp"]),
      getVerdict(rebuilt, ["spec"], "other"),
    ],
    ["unchanged", "unchanged", "change", "conflict"],
  );
});
