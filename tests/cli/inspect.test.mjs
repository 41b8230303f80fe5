import assert from "node:assert/strict";
import { test } from "node:test";
import { toYaml } from "fieldlens";
import { parseBlameRows, runCli } from "../support/cli.mjs";
import {
  applyAs,
  createAs,
  createConfigMap,
  createDeployment,
  createScaledDeployment,
  createSecret,
  createWidget,
  createWidgetCrd,
  formatList,
} from "../support/objects.mjs";

const formatEntry = (manager, fields) =>
  JSON.stringify({
    manager,
    operation: "Apply",
    apiVersion: "v1",
    fieldsType: "FieldsV1",
    fieldsV1: { "f:data": fields },
  });
const handWritten = `# saved by hand
apiVersion:   v1
kind: 'ConfigMap'   # trailing
metadata:
  managedFields:
  - ${formatEntry("a", { "f:script": {}, "f:folded": {} })}
  - ${formatEntry("b", { "f:script": {} })}
  name: settings

data:
  script: |+
    tab\there ${""}

     # no comment: é😀
  folded: >-
    one
    two
  "stray": x
`;
const collapsed = handWritten.replace(/managedFields:\n.*\n.*\n/, "managedFields: …\n");
const getBlameText = (output) =>
  parseBlameRows(output)
    .map(([, text]) => `${text}\n`)
    .join("");

test("blame preserves the text byte for byte, including block scalars, and lists every owner", () => {
  const { stdout, stderr, status } = runCli(["blame"], { input: handWritten });
  assert.deepEqual([getBlameText(stdout), stderr, status], [collapsed, "", 0]);
  assert.deepEqual(
    parseBlameRows(stdout)
      .slice(-8)
      .map(([margin]) => margin),
    ["a, b", "a, b", "a, b", "a, b", "a", "a", "a", "(nobody)"],
  );
});

test("blame reads CRLF, a byte order mark and UTF-16 alike", () => {
  const listMargins = (input) => parseBlameRows(runCli(["blame"], { input }).stdout).map(([margin]) => margin);
  const windows = handWritten.replaceAll("\n", "\r\n");
  for (const input of [windows, `\ufeff${windows}`, Buffer.from(`\ufeff${windows}`, "utf16le")]) {
    assert.deepEqual(listMargins(input), listMargins(handWritten));
  }
  assert.equal(getBlameText(runCli(["blame"], { input: windows }).stdout).replaceAll("\r\n", "\n"), collapsed);
});

test("blame hides Secrets and their last-applied copy unless asked, even in an object that it cannot use", () => {
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": '{"data":{"a":"aHVudGVyMg=="}}\n' };
  const body = createSecret({ metadata: { name: "login", annotations }, data: { a: "aHVudGVyMg==" } });
  const live = createAs("ci", body);
  for (const input of [
    live,
    createAs("ci", body, { output: "json" }),
    live.replace("operation: Update", "operation: Nope"),
  ]) {
    assert.equal(runCli(["blame"], { input }).stdout.match(/\(hidden\)/g).length, 2);
    for (const args of [["blame"], ["blame", "-o", "json"], ["why", "metadata"], ["audit", "-o", "json"]]) {
      const { stdout, stderr } = runCli(args, { input });
      assert.doesNotMatch(stdout + stderr, /aHVudGVyMg/);
    }
  }
  assert.match(runCli(["blame", "--show-secrets"], { input: live }).stdout, /a: aHVudGVyMg==/);
});

test("blame names absent fields, and asks about forgotten managedFields", () => {
  assert.match(
    runCli(["blame"], { input: createScaledDeployment({ pod: { hostPID: false } }) }).stdout,
    /^helm +┆ owned but absent: .*hostPID$/m,
  );
  const { stdout, stderr } = runCli(["blame"], { input: toYaml(createConfigMap({ a: "1" })) });
  assert.match(stderr, /--show-managed-fields/);
  assert.doesNotMatch(stdout, /nobody/);
});

test("an invalid object or file does not stop the others, and the exit code is 3", () => {
  const files = {
    "in/a.yaml": formatList(handWritten.replace('"Apply"', '"Nope"').slice(16), createScaledDeployment()),
    "in/deep/b.yml": "a: [",
    "in/c.txt": "[",
  };
  for (const [command, expectedOutput] of [
    ["blame", /scale\) +│ +replicas: 5/],
    ["audit", /^1 object,/],
  ]) {
    const { stdout, stderr, status } = runCli([command, "in"], { files });
    assert.match(stdout, expectedOutput);
    assert.match(
      stderr,
      /^fieldlens: in\/a.yaml:6:5: ConfigMap settings: managedFields.*\nfieldlens: in\/deep\/b.yml:1:.*\n$/,
    );
    assert.equal(status, 3);
  }
});

test("why takes its file before or after the path, and selects one of several objects", () => {
  const files = { "live.yaml": formatList(createScaledDeployment(), handWritten.slice(16)) };
  for (const args of [
    ["spec.replicas", "live.yaml"],
    ["live.yaml", "spec.replicas"],
    ["spec.replicas", "--live", "live.yaml"],
  ]) {
    assert.match(
      runCli(["why", ...args, "--object", "deployment/web"], { files }).stdout,
      /`kubectl \(update, scale\)` owns/,
    );
  }
  assert.match(
    runCli(["why", "spec", "live.yaml"], { files }).stderr,
    /2 objects match \(Deployment shop\/web, ConfigMap settings\)/,
  );
});

test("extract prints a manifest, and lists the managers if the given one is unknown", () => {
  const input = applyAs(null, "ci", createSecret({ stringData: { a: "hunter2" } }));
  assert.match(runCli(["extract", "--field-manager=ci"], { input }).stdout, /^stringData:\n {2}a: hunter2\n$/m);
  assert.equal(JSON.parse(runCli(["extract", "--field-manager=ci", "-o=json"], { input }).stdout).kind, "Secret");
  const { stderr, status } = runCli(["extract", "--field-manager", "hlem"], { input: createScaledDeployment() });
  assert.deepEqual(
    [stderr, status],
    ["fieldlens: `hlem` owns no field of these objects. The managers are: helm, kubectl --subresource scale\n", 3],
  );
});

test("audit truncates long lists without --all", () => {
  const createMigrated = (name) =>
    applyAs(
      createAs("kubectl-client-side-apply", createConfigMap({ a: "1" }, name)),
      "flux",
      createConfigMap({ a: "1" }, name),
    );
  const input = formatList(...Array.from({ length: 12 }, (_, index) => createMigrated(`map-${index}`)));
  assert.match(
    runCli(["audit"], { input }).stdout,
    /Fields still owned by client-side apply: 12 objects[\s\S]*and 2 more/,
  );
  assert.match(runCli(["audit", "--all"], { input }).stdout, /shop\/map-11/);
});

test("lint's exit code is that of its worst finding, and it takes CRDs from any file", () => {
  const runLint = (manifest, ...args) =>
    runCli(["lint", "app.json", ...args], { files: { "app.json": manifest, "crds/w.json": createWidgetCrd() } });
  assert.deepEqual(
    [createDeployment(), createDeployment({ replicas: null }), createConfigMap({ a: 1 })].map(
      (manifest) => runLint(manifest).status,
    ),
    [0, 1, 2],
  );
  for (const args of [["crds"], ["--schema", "crds"]])
    assert.match(runLint(createWidget({ sise: 1 }), ...args).stdout, /^app.json:8:5: +error\n.*`size`/);
});
