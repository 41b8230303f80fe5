import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createSnapshot } from "fieldlens";
import { startServer, writeFiles } from "../support/language-server.mjs";
import {
  CONFLICT,
  createConfigMap,
  createLiveObject,
  createWidget,
  DEPLOYMENT,
  LIVE,
  SCALED,
  startTestServer,
  WIDGET_CRD,
} from "./fixtures.mjs";

test("a snapshot may be a directory of Lists and UTF-16 files, with manifests among them", async (t) => {
  const items = ["staging", "shop"].map((name) =>
    createLiveObject(DEPLOYMENT.replace("shop", name), name === "shop" ? SCALED : [], "object"),
  );
  const edited = createLiveObject(createConfigMap("c", "{a: b}"), [["editor", { data: { a: "theirs" } }]]);
  const files = {
    "saved/a-manifest.yaml": DEPLOYMENT,
    "saved/all.json": JSON.stringify({ apiVersion: "v1", kind: "List", items }),
    "saved/deep/c.yml": Buffer.from(`\ufeff${edited}`, "utf16le"),
  };
  const server = await startTestServer(t, { files, settings: { snapshot: "saved" } });
  const file = await server.openDocument("all.yaml", `${DEPLOYMENT}---\n${createConfigMap("c", "{a: b}")}`);
  assert.deepEqual(file.getUnderlines(), [...CONFLICT, ["conflict", "a: b"]]);
  await file.replaceText("namespace: shop", "namespace: staging");
  assert.deepEqual(file.getUnderlines(), [["conflict", "a: b"]]);
});

test("a missing snapshot is reported once, and is read when it appears and when it changes", async (t) => {
  const server = await startTestServer(t, { settings: { snapshot: "later.yaml" } });
  const file = await server.openDocument("web.yaml", DEPLOYMENT);
  await file.replaceText("web:1", "web:2");
  assert.deepEqual(server.messages, ["fieldlens: The snapshot later.yaml cannot be read: it does not exist"]);
  assert.match(await file.getVerdict(), /^Unknown/);
  writeFiles(server.directory, { "later.yaml": LIVE });
  await file.waitForUnderlines(CONFLICT);
  writeFiles(server.directory, { "later.yaml": createLiveObject(DEPLOYMENT) });
  await file.waitForUnderlines([]);
});

test("a `fieldlens snapshot` file distinguishes absent objects from unknown ones, and can be opened", async (t) => {
  const identity = { apiVersion: "v1", kind: "ConfigMap", namespace: "shop" };
  const missing = [
    { ...identity, name: "absent", reason: "not-found" },
    { ...identity, name: "denied", reason: "denied", message: "forbidden" },
  ];
  const snapshot = createSnapshot({ header: { missing, serverVersion: "v1.34.3" }, objects: [LIVE], schemas: [] });
  const server = await startTestServer(t, { live: [snapshot], initializationOptions: { richClient: true } });
  assert.deepEqual((await server.openDocument("web.yaml", DEPLOYMENT)).getUnderlines(), CONFLICT);
  for (const [name, expected] of Object.entries({
    absent: /^Not in the snapshot/,
    denied: /^Unknown/,
    unlisted: /^Unknown/,
  })) {
    const file = await server.openDocument(`${name}.yaml`, createConfigMap(name, "{a: b}"));
    assert.match(await file.getVerdict(), expected, name);
  }
  const lenses = await (await server.openDocument("live.yaml")).sendRequest("codeLens");
  assert.deepEqual(
    lenses.map(({ command }) => command.command),
    ["fieldlens.useSnapshot", "fieldlens.extract", "fieldlens.visualise"],
  );
});

test("CRDs come from the workspace as it changes, and from the same file", async (t) => {
  const files = { "crds/widget.yaml": WIDGET_CRD, "crds/broken.yaml": "kind: CustomResourceDefinition\n\t:" };
  const server = await startTestServer(t, { files });
  const file = await server.openDocument("w.yaml", createWidget("{size: large}"));
  assert.deepEqual(file.getCodes(), ["wrong-type"]);

  rmSync(join(server.directory, "crds/widget.yaml"));
  const changes = [{ uri: server.getUri("crds/widget.yaml"), type: 3 }];
  await server.connection.sendNotification("workspace/didChangeWatchedFiles", { changes });
  await file.waitForUnderlines([]);
  await file.applyChanges([{ text: `${createWidget("{size: large}")}---\n${WIDGET_CRD}` }]);
  assert.deepEqual(file.getCodes(), ["wrong-type"]);
});

test("the server exits with status 0 after shutdown", async () => {
  assert.equal(await (await startServer()).stop(), 0);
});
