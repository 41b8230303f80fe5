// Every fix that `diff` offers in the scenarios is applied on a real server, and must have the predicted result.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { applyEdits, diff, loadSchemas, migrate, ownership, patch, toYaml } from "fieldlens";
import { scenarios } from "../scenarios/histories.mjs";
import {
  createClientSideStep,
  createConfigMap,
  LAST_APPLIED,
  listFindings,
  listFixes,
  predictScenario,
} from "../scenarios/objects.mjs";
import { startCluster } from "../support/cluster.mjs";

const cluster = await startCluster();
const CRD = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/queues.scenarios.example.org";
const WEBHOOK = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/billing";
const CONTENT_TYPES = {
  apply: "application/apply-patch+yaml",
  merge: "application/merge-patch+json",
  json: "application/json-patch+json",
  strategic: "application/strategic-merge-patch+json",
};

after(async () => {
  for (const path of [CRD, WEBHOOK]) await cluster.request("DELETE", path);
  cluster.stop();
});

function getObjectPath({ apiVersion, kind, metadata }, namespace) {
  if (kind === "MutatingWebhookConfiguration") return WEBHOOK;
  const root = apiVersion.includes("/") ? "apis" : "api";
  return `/${root}/${apiVersion}/namespaces/${namespace}/${kind.toLowerCase()}s/${metadata.name}`;
}

function sendStep(path, { verb, manager, body, force, subresource }) {
  const query = { fieldManager: manager, force: force || undefined };
  if (verb === "update") return cluster.request("POST", path.replace(/\/[^/]*$/, ""), { body, query });
  return cluster.request("PATCH", subresource ? `${path}/${subresource}` : path, {
    body,
    query,
    type: CONTENT_TYPES[verb],
  });
}

/** Installs the CRD, and waits until exactly its versions are served. */
async function installCrd(crd) {
  assert.ok((await sendStep(CRD, { verb: "apply", manager: "test", body: crd })).code < 300);
  const isServedAsDeclared = async (version) => {
    const { code } = await cluster.request("GET", `/apis/scenarios.example.org/${version}/queues`);
    return (code === 200) === crd.spec.versions.some(({ name }) => name === version);
  };
  while (!((await isServedAsDeclared("v1")) && (await isServedAsDeclared("v1beta1")))) await sleep(100);
}

/** Runs `history` in a new namespace. */
async function setUpScenario({ history, manifest }) {
  const namespace = `fix-${randomUUID().slice(0, 8)}`;
  await cluster.request("POST", "/api/v1/namespaces", { body: { metadata: { name: namespace } } });
  await cluster.request("DELETE", WEBHOOK);
  const path = getObjectPath(manifest, namespace);
  let schemas;
  for (const step of history) {
    if (step.crd) {
      await installCrd(step.crd);
      schemas = loadSchemas(step.crd);
    } else if (step.verb) {
      const { code, text } = await sendStep(step.body.kind ? getObjectPath(step.body, namespace) : path, step);
      assert.ok(code < 300, text);
    }
  }
  return { path, schemas, readObject: async () => (await cluster.request("GET", path)).json };
}

const runCommand = (command) => execFileSync("sh", ["-c", command], { env: cluster.env, stdio: "pipe" });

function getValues({ metadata: { managedFields, resourceVersion, generation, ...metadata }, ...rest }) {
  return { ...rest, metadata };
}

function listFieldPaths(object, schemas) {
  const { fields } = ownership(getValues(object), { schemas });
  return fields.map(({ path }) => path).filter((path) => !path.endsWith(LAST_APPLIED));
}

const testedFixKinds = new Set();

async function applyAndVerifyFix(scenario, index) {
  const { path, schemas, readObject } = await setUpScenario(scenario);
  const [before, text] = [await readObject(), toYaml(scenario.manifest)];
  const options = { ...scenario.options, schemas, stored: true, allFixes: true };
  const [report] = diff(before, text, options).objects;
  const offline = predictScenario(scenario, { allFixes: true });
  assert.deepEqual([listFindings(report), listFixes(report)], [listFindings(offline), listFixes(offline)]);

  const fix = report.fixes[index];
  for (const command of fix.commands) runCommand(command);
  const [manager, force] = [fix.manager ?? options.manager, fix.force || options.force];
  const edited = applyEdits(text, fix.edits);
  const { labels, annotations } = before.metadata;
  const metadataText = report.writer.preset === "helm" ? toYaml({ metadata: { labels, annotations } }) : "metadata:\n";
  const response = await sendStep(path, {
    verb: "apply",
    manager,
    force,
    body: edited.replace(/^metadata:\n/m, metadataText),
  });
  assert.equal(response.code, fix.verdict === "conflict" ? 409 : 200, response.text);
  testedFixKinds.add(fix.kind);
  if (response.code !== 200) return;

  const result = await readObject();
  const [{ stored }] = diff(fix.live ?? before, edited, { ...options, manager, force }).objects;
  assert.deepEqual(getValues(result), getValues(patch(stored, {}, { type: "merge", schemas }).object));
  const remainingPaths = new Set(listFieldPaths(result, schemas));
  const deletedPaths = listFieldPaths(before, schemas).filter(
    (path) => !remainingPaths.has(path) && ![...remainingPaths].some((remainingPath) => remainingPath.startsWith(path)),
  );
  const predictedPaths = fix.deletes.map(({ path }) => path);
  assert.deepEqual(
    deletedPaths.filter((path) => !predictedPaths.some((prefix) => path.startsWith(prefix))),
    [],
  );
  assert.equal(fix.verdict === "delete", predictedPaths.length > 0);
  if (["unchanged", "ownership"].includes(fix.verdict)) assert.deepEqual(getValues(result), getValues(before));
  else assert.notDeepEqual(getValues(result), getValues(before));
}

for (const [name, scenario] of Object.entries(scenarios).filter(([, scenario]) => !scenario.offlineOnly)) {
  for (const [index, { kind }] of predictScenario(scenario, { allFixes: true }).fixes.entries())
    test(`${name}: ${kind}`, () => applyAndVerifyFix(scenario, index));
}

test("every kind of fix was tested", () => {
  const kinds = "apply-then-drop drop fold force hand-over move other-manager release repoint send-stored subresource";
  assert.equal([...testedFixKinds].sort().join(" "), kinds);
});

test("migrate's command succeeds once, and keeps the fields that the manifest omits", async () => {
  const manifest = createConfigMap({ a: "9" });
  const { path, readObject } = await setUpScenario({
    history: [createClientSideStep(createConfigMap({ a: "1", b: "2" }))],
    manifest,
  });
  const { command } = migrate(await readObject(), { to: "sync", desired: manifest });
  runCommand(command);
  assert.throws(() => runCommand(command));
  assert.deepEqual((await sendStep(path, { verb: "apply", manager: "sync", body: manifest })).json.data, {
    a: "9",
    b: "2",
  });
});
