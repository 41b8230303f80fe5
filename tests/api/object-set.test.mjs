// Sets of named files: identity, classification, pairing, CRD discovery and unknown results.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as fieldlens from "fieldlens";
import {
  applyAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createSecret,
  createWidget,
  createWidgetCrd,
  formatList,
} from "../support/objects.mjs";

const { audit, classify, createSnapshot, diff, lintFiles, listObjects, loadSchemas, toYaml } = fieldlens;
const writer = { manager: "ci", preset: "none" };
const createFile = (name, ...documents) => ({
  name,
  text: documents.map((document) => (typeof document === "string" ? document : toYaml(document))).join("---\n"),
});
const listResults = ({ objects }) => objects.map(({ verdict, cause }) => cause?.code ?? verdict);
const withMetadata = (text, metadata) =>
  text.replace("metadata:\n", `metadata:\n${toYaml(metadata).replace(/^(?=.)/gm, "  ")}`);
const createService = (apiVersion, spec) => ({ apiVersion, kind: "Service", metadata: { name: "web" }, spec });

test("each result names the files of its ranges, and an invalid file does not stop the others", () => {
  const live = [
    createFile("other.yaml", applyAs(null, "ci", createConfigMap({}))),
    createFile("web.live.yaml", createScaledDeployment()),
  ];
  const manifests = [
    createFile("broken.yaml", "a: ["),
    createFile("Chart.yaml", "apiVersion: v2\nname: shop\n"),
    createFile("names.json", '["a"]'),
    { name: "link.yaml", error: "no such file" },
    createFile("web.yaml", `# web\n${toYaml(createDeployment({ replicas: 2 }))}`),
  ];
  const { verdict, objects, errors } = diff(live, manifests, writer);
  assert.deepEqual(
    objects.map((it) => [it.verdict, it.file, it.desiredRange?.start.line, it.liveFile, it.liveRange?.start.line]),
    [
      ["conflict", "web.yaml", 2, "web.live.yaml", 1],
      ["skipped", "Chart.yaml", undefined, undefined, undefined],
      ["skipped", "names.json", undefined, undefined, undefined],
    ],
  );
  assert.deepEqual(
    [verdict, ...errors.map(({ file, code }) => `${file} ${code}`)],
    ["error", "broken.yaml syntax", "link.yaml unreadable"],
  );
});

test("objects with the same kind and name in two API groups are distinct", () => {
  const services = [createService("v1", { ports: [{ port: 80 }] }), createService("serving.knative.dev/v1", { a: 1 })];
  const live = createFile("live.yaml", ...services.map((service) => applyAs(null, "ci", service)));
  const report = diff(live, services.toReversed(), writer);
  assert.deepEqual(
    report.objects.map(({ verdict, liveIndex, object }) => [verdict, liveIndex, object.key, object.label]),
    [
      ["unchanged", 1, "serving.knative.dev/Service/shop/web", "Service.serving.knative.dev shop/web"],
      ["unchanged", 0, "/Service/shop/web", "Service shop/web"],
    ],
  );
  const [liveRefs, manifestRefs] = [live, services.toReversed()].map((it) =>
    listObjects(it).map(({ object }) => object),
  );
  assert.deepEqual(fieldlens.pairObjects(liveRefs, manifestRefs), [[1], [0]]);
  assert.deepEqual(fieldlens.pairObjects(liveRefs, manifestRefs, { namespace: "other" }), [[], []]);
  assert.equal(fieldlens.migrateRelease(live, services, { to: "ci" }).migrations.length, 2);
});

test("classify distinguishes every type of document", () => {
  const manifest = toYaml(createDeployment());
  for (const [expected, text] of [
    ["manifest", manifest],
    ["manifest", toYaml(createConfigMap({ alert: "{{ $labels.instance }} is down" }))],
    ["manifest", `${toYaml(createWidgetCrd())}---\n${manifest}`],
    ["live-object", createScaledDeployment()],
    ["live-object", withMetadata(manifest, { uid: "a", resourceVersion: "1" })],
    ["patch", "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: web}\nspec: {replicas: 2}\n"],
    ["patch", `${toYaml(createConfigMap({}))}$patch: delete\n`],
    ["template", toYaml(createConfigMap({ a: "{{ .Values.a }}" }))],
    ["template", `{{- if .Values.enabled }}\n${manifest}{{- end }}\n`],
    ["crd", toYaml(createWidgetCrd())],
    ["open-api", '{"openapi": "3.0.0", "components": {"schemas": {}}}'],
    ["snapshot", createSnapshot({ header: { missing: [] }, objects: [createScaledDeployment()], schemas: [] })],
    ["invalid", `${manifest}a: [`],
    ["other", "apiVersion: v2\nname: shop\n"],
    ["other", "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"],
    ["other", ""],
  ]) {
    assert.equal(classify(text), expected, text);
  }
});

test("splitDocuments keeps every character, also of a document that cannot be parsed", () => {
  assert.deepEqual(fieldlens.splitDocuments("a: [\n---\nb: |\n  ---\n"), ["a: [\n---\n", "b: |\n  ---\n"]);
  const documents = ["\ufeffa: é😀\ud800\n---\n", "b: €\n---\n", "c: 1"];
  assert.deepEqual(fieldlens.splitDocuments(documents.join("")), documents);
});

test("isBuiltInKind depends on the API version", () => {
  const isBuiltIn = (apiVersion) => fieldlens.isBuiltInKind({ apiVersion, kind: "Service" });
  assert.deepEqual(["v1", "serving.knative.dev/v1"].map(isBuiltIn), [true, false]);
});

test("a CRD applies to every file, and an invalid one discards only itself", () => {
  const invalid = { ...createWidgetCrd(), metadata: { name: "bad.example.com" }, spec: {} };
  const files = [
    createFile("widget.yaml", createWidget({ prots: [] })),
    createFile("crds.yaml", invalid, createWidgetCrd()),
  ];
  const unknownFields = lintFiles(files).findings.filter(({ code }) => code === "unknown-field");
  assert.deepEqual(
    unknownFields.map(({ file, path }) => [file, path]),
    [["widget.yaml", ".spec.prots"]],
  );
  assert.equal(diff(null, files).objects[0].findings[0].kind, "unknown-field");
  assert.deepEqual(fieldlens.findCrds(files), [toYaml(createWidgetCrd())]);
});

test("audit finds an entry at a removed version, wherever the CRD is", () => {
  const schemas = loadSchemas(createWidgetCrd(["v1", "v2"]));
  const stale = applyAs(null, "ci", createWidget({}, "v2"), { schemas }).replace(/^(apiVersion: .*)v2/, "$1v1");
  const files = [createFile("widget.yaml", stale), createFile("crd.yaml", applyAs(null, "ci", createWidgetCrd()))];
  for (const ordered of [files, files.toReversed()]) {
    assert.deepEqual(
      audit(ordered).flagged.map(({ file, findings }) => [file, ...findings.map(({ code }) => code)]),
      [["widget.yaml", "removed-version"]],
    );
  }
  assert.deepEqual(audit(files.slice(0, 1)).flagged, []);
});

test("appended outputs are all read as live input, and as one object in a manifest", () => {
  const [settings, web] = [applyAs(null, "ci", createConfigMap({})), createScaledDeployment()];
  for (const live of [settings + web, formatList(settings) + formatList(web)]) {
    assert.deepEqual(listResults(diff(live, [createConfigMap({}), createDeployment({ replicas: 2 })], writer)), [
      "unchanged",
      "conflict",
    ]);
    assert.throws(() => fieldlens.ownership(live), { code: "not-an-object" });
  }
  assert.equal(diff(null, toYaml(createConfigMap({})) + toYaml(createConfigMap({}, "other"))).objects.length, 1);
});

test("of two copies of a live object, the newer is used in either order, or else the result is unknown", () => {
  const createCopy = (value, metadata) => withMetadata(applyAs(null, "ci", createConfigMap({ a: value })), metadata);
  const [older, newer] = [createCopy("1", { resourceVersion: "9" }), createCopy("2", { resourceVersion: "10" })];
  for (const [copies, expected] of [
    [[older, newer], "unchanged"],
    [[newer, newer], "unchanged"],
    [[createCopy("1", { resourceVersion: "10" }), newer], "duplicate-live-object"],
    [[createCopy("1", { resourceVersion: "9", uid: "other" }), newer], "duplicate-live-object"],
    [[createCopy("1", { generation: 1 }), newer], "duplicate-live-object"],
  ]) {
    for (const live of [copies, copies.toReversed()]) {
      assert.deepEqual(listResults(diff(live.join("---\n"), createConfigMap({ a: "2" }), writer)), [expected]);
    }
  }
});

test("an object that may be in an unreadable live file is unknown", () => {
  const live = [createFile("broken.yaml", "a: ["), createFile("live.yaml", applyAs(null, "ci", createConfigMap({})))];
  assert.deepEqual(listResults(diff(live, [createConfigMap({}), createDeployment()], writer)), [
    "unchanged",
    "unreadable-input",
  ]);
  const nameless = applyAs(null, "ci", createConfigMap({})).replace("  name: settings\n", "");
  assert.deepEqual(listResults(diff(nameless, createConfigMap({}))), ["unreadable-input"]);
  assert.deepEqual(listResults(diff(createFile("values.yaml", "a: 1"), createDeployment())), ["unreadable-input"]);
});

test("a Scale without the subresource is an error, not a create", () => {
  const scale = { apiVersion: "autoscaling/v1", kind: "Scale", metadata: { name: "web" }, spec: { replicas: 4 } };
  const [{ verdict, error }] = diff(createScaledDeployment(), scale).objects;
  assert.deepEqual([verdict, error.code], ["error", "option"]);
});

test("selectObjects keeps the ranges, the CRDs and the metadata of release members", () => {
  const member = withMetadata(applyAs(null, "helm", createConfigMap({ big: "data" }, "member")), {
    annotations: { "meta.helm.sh/release-name": "shop" },
  });
  const unrelated = applyAs(null, "ci", createConfigMap({}, "unrelated"));
  const live = createFile(
    "dump.yaml",
    formatList(unrelated, member, createScaledDeployment(), toYaml(createWidgetCrd())),
  );
  const manifests = [createDeployment({ replicas: 2 }), createWidget({})];
  const selected = fieldlens.selectObjects(
    live,
    listObjects(manifests).map(({ object }) => object),
  );
  assert.deepEqual(
    listObjects(selected).map(({ object }) => object.name),
    ["web", "widgets.cli.example.com", "member"],
  );
  assert.doesNotMatch(selected.at(-1).text, /big/);
  const diffWithoutIndexes = (files) => diff(files, manifests, writer).objects.map(({ liveIndex, ...rest }) => rest);
  assert.deepEqual(diffWithoutIndexes(selected), diffWithoutIndexes(live));
});

test("a redacted value is neither a change nor a match, and a deleted key is still reported", () => {
  const objects = [applyAs(null, "ci", createSecret({ data: { a: "aHVudGVyMg==", b: "dDBrZW4=" } }))];
  const snapshot = createSnapshot({ header: { missing: [] }, objects, schemas: [], previous: objects[0] });
  assert.doesNotMatch(snapshot, /aHVudGVyMg|dDBrZW4/);
  const [{ cause, findings }] = diff(snapshot, createSecret({ data: { a: "b3RoZXI=" } }), writer).objects;
  assert.deepEqual(
    [cause.code, ...findings.map(({ kind, path }) => `${kind} ${path}`)],
    ["redacted-values", "deleted .data.b"],
  );
  assert.equal(diff(snapshot, createSecret({}), writer).verdict, "delete");
});

test("a dry run that stores another value, or accepts a conflict, is a finding", () => {
  const live = applyAs(null, "ci", createConfigMap({ a: "1" }));
  const dryRun = { "/ConfigMap/shop/settings": { accepted: live.replace('a: "1"', 'a: "2"') } };
  const summarizeDiff = (manager, value) => {
    const [{ verdict, findings }] = diff(live, createConfigMap({ a: value }), { ...writer, manager, dryRun }).objects;
    return [verdict, ...findings.map(({ kind, severity, path }) => `${kind} ${severity} ${path}`.trim())];
  };
  assert.deepEqual(summarizeDiff("ci", "1"), ["change", "changed warning .data.a"]);
  assert.deepEqual(summarizeDiff("other", "2"), ["conflict", "invalid warning", "conflict error .data.a"]);
});

test("an object without managedFields in a snapshot really has none, so nothing asks about the flag", () => {
  const object = toYaml(createConfigMap({ a: "1" }));
  const snapshot = createSnapshot({ header: { missing: [] }, objects: [object], schemas: [] });
  assert.deepEqual([audit(object).flagged.length, audit(snapshot).flagged.length], [1, 0]);
  const [{ verdict, caveats }] = diff(snapshot, createConfigMap({ a: "2" }), writer).objects;
  assert.deepEqual([verdict, caveats.some(({ code }) => code === "no-managed-fields")], ["conflict", false]);
});

test("a snapshot in a newer format is an error", () => {
  assert.throws(() => diff("apiVersion: fieldlens/v2\nkind: Snapshot\n", createConfigMap({})), /fieldlens\/v2/);
});

test("an unknown option or an invalid value is an error that names the option", () => {
  const live = createScaledDeployment();
  for (const [name, call] of [
    ["breif", () => fieldlens.blame(live, { breif: true })],
    ["showSecrets", () => fieldlens.why(live, "spec", { showSecrets: "yes" })],
    ["schema", () => fieldlens.whyAt(live, { line: 1, column: 1 }, { schema: {} })],
    ["operation", () => fieldlens.extract(live, { manager: "helm", operation: "apply" })],
    ["subResource", () => fieldlens.lint(live, { subResource: "status" })],
    ["schema", () => fieldlens.ownership(live, { schema: {} })],
    ["schema", () => audit(live, { schema: {} })],
    ["forceConflicts", () => fieldlens.matches(live, createDeployment(), { manager: "a", forceConflicts: true })],
  ]) {
    assert.throws(call, { code: "option", message: new RegExp(`\`${name}\``) });
  }
});
