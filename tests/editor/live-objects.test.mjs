import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, matches } from "fieldlens";
import { parse } from "yaml";
import { createConfigMap, createLiveObject, DEPLOYMENT, LIVE, SCALED, startTestServer } from "./fixtures.mjs";

const WHOLE_DOCUMENT = { start: { line: 0, character: 0 }, end: { line: 9999, character: 0 } };
const CO_OWNER = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, labels: {tier: front}}}";
const SHARED = apply(LIVE, CO_OWNER, { manager: "labeller", output: "yaml" }).object;

test("owners are inlay hints at the ends of their lines, co-owners and defaults included", async (t) => {
  const file = await (await startTestServer(t)).openDocument(
    "dump.yaml",
    `# saved\n---\n${SHARED}`.replaceAll("\n", "\r\n"),
  );
  assert.deepEqual(file.getUnderlines(), []);
  const hints = await file.sendRequest("inlayHint", { range: WHOLE_DOCUMENT });
  const findHintAfter = (needle) =>
    hints.find(({ position }) => JSON.stringify(position) === JSON.stringify(file.findRange(needle).end));
  assert.match(findHintAfter("replicas: 5").label, /^autoscaler/);
  assert.equal(findHintAfter("tier: front").label, "labeller + deployer");
  assert.equal(findHintAfter("imagePullPolicy: Always").label, "deployer");
  assert.equal(findHintAfter("revisionHistoryLimit: 10").label, "no owner");
  assert.equal((await file.sendRequest("inlayHint", { range: file.findRange("replicas: 5") })).length, 1);
});

test("VS Code gets a color for each manager instead of inlay hints", async (t) => {
  const server = await startTestServer(t, { initializationOptions: { richClient: true } });
  assert.equal(server.capabilities.inlayHintProvider, false);
  const file = await server.openDocument("dump.yaml", SHARED);
  const [{ labels }] = await server.connection.sendRequest("fieldlens/margin", {
    uri: file.uri,
    range: file.findRange("tier: front"),
  });
  assert.deepEqual(labels, [
    { text: "labeller", color: 0 },
    { text: "deployer", color: 1 },
  ]);
});

test("hover explains ownership, in YAML and in JSON", async (t) => {
  const server = await startTestServer(t);
  const json = JSON.stringify(createLiveObject(DEPLOYMENT, SCALED, "object"), null, 2);
  for (const [name, text, needle] of [
    ["a.yaml", LIVE, "replicas: 5"],
    ["a.json", json, '"replicas": 5'],
  ]) {
    const file = await server.openDocument(name, text);
    assert.match(await file.getHover(needle), /autoscaler.*`\.spec\.replicas`.*To change it/s);
  }
});

test("managedFields folds, and nothing else does", async (t) => {
  const file = await (await startTestServer(t)).openDocument("dump.yaml", LIVE);
  const [startLine, next] = ["  managedFields:", "\n  name: web"].map((needle) => file.findRange(needle).end.line);
  assert.deepEqual(await file.sendRequest("foldingRange"), [{ startLine, endLine: next - 1, kind: "region" }]);
});

test("a manager's configuration is extracted, whether named or picked", async (t) => {
  const server = await startTestServer(t);
  const file = await server.openDocument("dump.yaml", SHARED);
  const { text } = await file.runCommand("extract", { manager: "deployer" });
  assert.ok(matches(SHARED, text, { manager: "deployer" }).matches);
  assert.doesNotMatch(text, /replicas/);
  assert.match((await file.runCommand("extract")).text, /replicas: 5/);
  assert.equal(await file.runCommand("preview"), null);
  await server.waitUntil(() => server.messages[0]?.includes("Put the cursor in a Kubernetes manifest"));
});

test("extract uses the selected operation of a manager that has an Apply and an Update entry", async (t) => {
  const live = createLiveObject(createConfigMap("c", "{applied: a}"), [["deployer", { data: { updated: "b" } }]]);
  const file = await (await startTestServer(t)).openDocument("dump.yaml", live);
  const extractData = async (manager) => parse((await file.runCommand("extract", { manager })).text).data;
  assert.deepEqual(await extractData("deployer"), { applied: "a" });
  assert.deepEqual(await extractData("deployer (update)"), { updated: "b" });
});

test("broken managedFields get a diagnostic", async (t) => {
  const file = await (await startTestServer(t)).openDocument(
    "dump.yaml",
    LIVE.replace("fieldsType: FieldsV1", "fieldsType: Other"),
  );
  assert.deepEqual(file.getCodes(), ["managed-fields"]);
});
