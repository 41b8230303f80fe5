// The files in logs/ are the output of kubectl 1.34, Helm 4.2, OpenTofu 1.11, Flux's apply library and Argo CD's engine.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { explainError } from "fieldlens";

const readLog = (name) => readFileSync(new URL(`logs/${name}`, import.meta.url), "utf8");
const live = readLog("web.live.yaml");

const REPLICAS = "kubectl/scale .spec.replicas";
const IMAGE = 'kubectl-set .spec.template.spec.containers[name="app"].image';
const SELECTOR = "FieldValueInvalid spec.selector";
const formatPort = (index) => `FieldValueInvalid spec.template.spec.containers[0].ports[${index}].containerPort`;

const EXPECTED = {
  "kubectl-conflicts": [["kubectl", undefined, "helm .metadata.labels.app.kubernetes.io/version", REPLICAS, IMAGE]],
  "kubectl-invalid": [["kubectl", "Deployment web", SELECTOR]],
  "kubectl-invalid-list": [["kubectl", "Deployment web", formatPort(1), SELECTOR]],
  "kubectl-client-side-invalid": [
    ["kubectl", "Deployment shop/web", formatPort(0), SELECTOR],
    ["kubectl", "Secret Mailer_1", "FieldValueInvalid metadata.name"],
  ],
  "helm-conflict": [["helm", "Deployment shop/web", REPLICAS]],
  "helm-conflicts": [["helm", "Deployment shop/web", REPLICAS, IMAGE]],
  "helm-invalid": [["helm", "Deployment shop/web", formatPort(0), SELECTOR]],
  "helm-client-side-invalid": [["helm", "Deployment web", formatPort(0), SELECTOR]],
  "flux-invalid": [["flux", "Deployment shop/web", formatPort(1), SELECTOR]],
  "argocd-invalid": [["argocd", "Deployment web", formatPort(0), SELECTOR]],
  "argocd-server-side-invalid": [["argocd", "Deployment web", SELECTOR]],
  "terraform-conflicts": [
    ["terraform", "object shop/settings", "kubectl-patch .data.log.level", "kubectl-patch .data.mode"],
  ],
  "terraform-invalid": [["terraform", "ConfigMap Settings_2", "FieldValueInvalid metadata.name"]],
};

function summarizeErrors(log) {
  const formatField = ({ manager, reason, path }) =>
    `${reason ?? [manager.name, manager.subresource].filter(Boolean).join("/")} ${path}`;
  return explainError(log).errors.map(({ tool, object, fields }) => [tool, object?.label, ...fields.map(formatField)]);
}

const prefixLines = (prefix) => (log) => log.replace(/^/gm, prefix);
const TRANSFORMS = {
  "as printed": (log) => log,
  "among other output": (log) => `export TOKEN=canary-1\n${log}- .canary-2\nname: Required value canary-3\n`,
  "with CRLF": (log) => log.replaceAll("\n", "\r\n"),
  "in UTF-16": (log) => Buffer.from(`\ufeff${log}`, "utf16le"),
  "with CI timestamps": prefixLines("deploy\tRun deploy\t2027-03-04T05:06:07.1234567Z "),
  "in a JSON log": (log) => JSON.stringify({ level: "error", msg: log, token: "canary-4" }),
  "in a JSON log, twice": (log) => JSON.stringify({ log: JSON.stringify({ msg: log, token: "canary-5" }) }),
  "after bytes that are not text": (log) => Buffer.concat([Buffer.from([0xc3, 0x28, 0x0a]), Buffer.from(log)]),
};

for (const [name, expected] of Object.entries(EXPECTED)) {
  test(`finds the errors of ${name}, and repeats no other text`, () => {
    for (const [form, transform] of Object.entries(TRANSFORMS)) {
      const log = transform(readLog(`${name}.log`));
      assert.deepEqual(summarizeErrors(log), expected, form);
      assert.doesNotMatch(JSON.stringify(explainError(log)), /canary|80800|matchLabels/, form);
    }
  });
}

test("reads a conflict whose lines have a logger's prefix", () => {
  const log = prefixLines("[pod/deploy-1] 05:06:07 ")(readLog("helm-conflicts.log"));
  assert.deepEqual(summarizeErrors(log), EXPECTED["helm-conflicts"]);
});

// No build of Pulumi is available to record, so this follows the format strings of its provider.
test("reads Pulumi's indented diagnostics", () => {
  const log = `Diagnostics:
  kubernetes:apps/v1:Deployment (frontend):
    error: resource shop/web was not successfully created by the Kubernetes API server : Server-Side Apply field conflict detected.
    The resource managed by field manager "pulumi-kubernetes-0a1b2c3d" had an apply conflict: Apply failed with 1 conflict: conflict with "kubectl" with subresource "scale" using apps/v1: .spec.replicas
`;
  assert.deepEqual(summarizeErrors(log), [["pulumi", "Deployment shop/web", REPLICAS]]);
});

test("without a live object, gives the managers, the usual remedies and the command that fetches it", () => {
  const [error] = explainError(readLog("helm-conflicts.log"), { context: "it's prod" }).errors;
  assert.equal(
    error.command,
    String.raw`kubectl get deployment.apps/web --namespace=shop --context='it'\''s prod' -o yaml --show-managed-fields`,
  );
  assert.equal(error.fields[1].manager.about.role, "person");
  assert.deepEqual(
    error.remedies.map(({ kind, simulated }) => [kind, simulated]),
    [
      ["force", false],
      ["drop", false],
      ["match", false],
    ],
  );
});

test("prefers leaving a field to a controller", () => {
  const log = readLog("helm-conflict.log").replaceAll("kubectl", "kube-controller-manager");
  assert.equal(explainError(log).errors[0].remedies[0].kind, "drop");
});

test("with the live object, identifies it, marks its fields and simulates the remedies", () => {
  const other = "---\n{apiVersion: v1, kind: ConfigMap, metadata: {name: web}}\n";
  const [error] = explainError(readLog("kubectl-conflicts.log"), { live: live + other }).errors;
  assert.deepEqual([error.object.label, error.liveIndex], ["Deployment shop/web", 0]);
  assert.deepEqual(
    error.fields.map(({ value, range }) => [value, live.split("\n")[range.start.line - 1].trim()]),
    [
      ['"1"', 'app.kubernetes.io/version: "1"'],
      ["9", "replicas: 9"],
      ['"web:hotfix"', "- image: web:hotfix"],
    ],
  );
  const simulated = error.remedies.filter((remedy) => remedy.simulated).map((remedy) => remedy.kind);
  assert.deepEqual(simulated, ["remove-ownership", "drop", "match"]);
});

test("does not simulate remedies once the manager no longer owns the field", () => {
  const log = readLog("helm-conflict.log").replaceAll(".spec.replicas", ".spec.paused");
  const [{ fields, remedies }] = explainError(log, { live }).errors;
  assert.equal(fields[0].value, undefined);
  assert.ok(remedies.every((remedy) => !remedy.simulated));
});

test("an immutable field gets its live value and its own remedies", () => {
  const [{ fields, remedies }] = explainError(readLog("kubectl-invalid.log"), { live }).errors;
  assert.equal(fields[0].value, '{matchLabels: {app: "web"}}');
  assert.deepEqual(
    remedies.map((remedy) => remedy.kind),
    ["match", "recreate"],
  );
});

test("hides the live value of a Secret", () => {
  const entry = { manager: "vault", operation: "Apply", apiVersion: "v1", fieldsType: "FieldsV1" };
  const managedFields = [{ ...entry, fieldsV1: { "f:data": { "f:password": {} } } }];
  const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "mailer", managedFields } };
  const log = 'error: Apply failed with 1 conflict: conflict with "vault": .data.password';
  const report = explainError(log, { live: { ...secret, data: { password: btoa("canary") } } });
  assert.equal(report.errors[0].fields[0].value, "(hidden)");
  assert.doesNotMatch(JSON.stringify(report), new RegExp(`canary|${btoa("canary")}`));
});

test("a log that is cut anywhere gives no field that the whole log lacks", () => {
  const log = readLog("kubectl-conflicts.log");
  const paths = explainError(log).errors[0].fields.map((field) => field.path);
  for (let length = 0; length < 330; length += 1) {
    const fields = explainError(log.slice(0, length)).errors.flatMap((error) => error.fields);
    assert.ok(fields.every((field, index) => paths[index].startsWith(field.path)));
  }
  assert.deepEqual(explainError(live).errors, []);
});
