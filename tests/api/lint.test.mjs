import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, lint, toYaml } from "fieldlens";
import { createConfigMap, createDeployment, createSecret, createWidget, createWidgetCrd } from "../support/objects.mjs";

/** The only finding of `manifest`, with the text of the lines in its ranges. */
function getSingleFinding(manifest, options) {
  const text = typeof manifest === "string" ? manifest : toYaml(manifest);
  const [finding, ...others] = lint(text, options);
  assert.deepEqual(others, []);
  const getLineText = (range) => range && text.split("\n")[range.start.line - 1].trim();
  return { ...finding, line: getLineText(finding.range), otherLine: getLineText(finding.related) };
}
const CONTAINER = ".spec.template.spec.containers[0]";

test("a valid manifest, generated zero values, patches and other YAML get no finding", () => {
  const generated = { ...createDeployment(), metadata: { name: "web", creationTimestamp: null }, status: {} };
  for (const manifest of [
    generated,
    createDeployment({ container: { $patch: "delete" } }),
    createWidget({ any: 1 }),
    "a: 1\na: 2\n",
    "",
  ]) {
    assert.deepEqual(lint(manifest), []);
  }
});

test("lint suggests the correct path for a misplaced field", () => {
  const probe = getSingleFinding(createDeployment({ pod: { livenessProbe: { tcpSocket: { port: 80 } } } }));
  assert.deepEqual([probe.code, probe.level, probe.line], ["misplaced-field", "error", "livenessProbe:"]);
  for (const [manifest, expectedPath] of [
    [createDeployment({ pod: { livenessProbe: { tcpSocket: { port: 80 } } } }), `${CONTAINER}.livenessProbe`],
    [createDeployment({ container: { volumes: [{ name: "v" }] } }), ".spec.template.spec.volumes"],
    [createDeployment({ container: { limits: { cpu: 1 } } }), `${CONTAINER}.resources.limits`],
    [{ ...createDeployment(), replicas: 2 }, ".spec.replicas"],
    [{ ...createDeployment(), spec: { containers: [{ name: "a" }] } }, ".spec.template.spec.containers"],
  ]) {
    assert.ok(
      getSingleFinding(manifest).message.endsWith(`It belongs at \`${expectedPath}\`.`),
      getSingleFinding(manifest).message,
    );
  }
});

test("lint suggests the correct name for a misspelled field", () => {
  assert.match(
    getSingleFinding(createDeployment({ container: { imagepullPolicy: "Always" } })).message,
    /Did you mean `imagePullPolicy`/,
  );
  assert.match(
    getSingleFinding(createDeployment({ container: { flavour: "mild" } })).message,
    /rejects unknown fields\.$/,
  );
  assert.match(
    getSingleFinding(`${toYaml(createWidgetCrd())}---\n${toYaml(createWidget({ sise: 1 }))}`).message,
    /Did you mean `size`/,
  );
});

test("duplicate items, counting the defaulted protocol, both have a range", () => {
  const ports = [
    { containerPort: 80, name: "a" },
    { containerPort: 80, name: "b", protocol: "TCP" },
  ];
  const { code, range, related, path } = getSingleFinding(createDeployment({ container: { ports } }));
  assert.deepEqual([code, path, range.start.line - related.start.line], ["duplicate-item", `${CONTAINER}.ports[1]`, 2]);
});

test("a repeated key, a wrong type and a number that wraps", () => {
  assert.equal(getSingleFinding(`${toYaml(createConfigMap())}data: {a: "1"}\ndata: {b: "2"}\n`).code, "surprise");
  assert.equal(
    getSingleFinding(createConfigMap({ port: 80 })).message,
    "`.data.port` must be a string, not a number. Put it in quotes.",
  );
  assert.doesNotMatch(getSingleFinding(createSecret({ stringData: { pin: 4711 } })).message, /4711/);
  assert.match(getSingleFinding(createDeployment({ replicas: 4294967297 })).message, /stores 1\.$/);
  assert.deepEqual(lint(createDeployment({ pod: { terminationGracePeriodSeconds: 4294967297 } })), []);
});

test("an empty value that claims a field which another manager sets is reported", () => {
  const createWebhook = (caBundle) => ({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    webhooks: [{ name: "a.example.com", clientConfig: { caBundle } }],
  });
  for (const manifest of [createWebhook(""), createWebhook("Cg=="), createDeployment({ replicas: null })])
    assert.equal(getSingleFinding(manifest).code, "empty-claim");
  for (const manifest of [createWebhook("YQ=="), createDeployment({ replicas: 0 }), createConfigMap({ caBundle: "" })])
    assert.deepEqual(lint(manifest), []);
});

test("server-populated fields of a fetched object are reported", () => {
  const fetched = {
    ...createDeployment(),
    metadata: { name: "web", managedFields: [{}], resourceVersion: "7" },
    status: { replicas: 1 },
  };
  const listFindings = (options) => lint(fetched, options).map(({ code, level, range }) => [code, level, range]);
  assert.deepEqual(listFindings(), [
    ["server-field", "error", undefined],
    ["server-field", "warning", undefined],
    ["ignored-status", "warning", undefined],
  ]);
  assert.equal(listFindings({ subresource: "status" }).length, 2);
});

test("a built-in kind that no server has under that name is refused, and one that a server may have is not", () => {
  const createManifest = (apiVersion, kind) => ({ apiVersion, kind, metadata: { name: "a" } });
  for (const [apiVersion, kind, suggestion] of [
    ["apps/v1", "deployment", "`Deployment` with `apiVersion: apps/v1`"],
    ["v1", "Deployment", "`Deployment` with `apiVersion: apps/v1`"],
    ["extensions/v1beta1", "Ingress", "`Ingress` with `apiVersion: networking.k8s.io/v1`"],
    ["autoscaling/v2beta2", "HorizontalPodAutoscaler", "`apiVersion: autoscaling/v2`"],
    ["apps/v1", "Deployment.", "`Deployment`"],
  ]) {
    const { code, message } = getSingleFinding(createManifest(apiVersion, kind));
    assert.deepEqual([code, message.includes(suggestion)], ["unknown-kind", true], message);
    assert.equal(apply(null, createManifest(apiVersion, kind), { manager: "a" }).code, 404);
  }
  for (const candidate of [
    createManifest("serving.knative.dev/v1", "Service"),
    createManifest("apps/v2", "Deployment"),
    createManifest("apps/v1", "NewKind"),
  ]) {
    assert.deepEqual([lint(candidate), apply(null, candidate, { manager: "a" }).ok], [[], true]);
  }
});
