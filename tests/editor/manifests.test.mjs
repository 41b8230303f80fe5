import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import {
  CONFLICT,
  createConfigMap,
  createLiveObject,
  DEPLOYMENT,
  LIVE,
  startTestServer,
  WITHOUT_REPLICAS,
} from "./fixtures.mjs";

const [ERROR, WARNING] = [1, 2];

test("a conflict is marked on its field, names the owner and links to the snapshot", async (t) => {
  const server = await startTestServer(t, { live: [createLiveObject(createConfigMap("first", "{a: b}")), LIVE] });
  const file = await server.openDocument("web.yaml", DEPLOYMENT);
  assert.deepEqual(file.getUnderlines(), CONFLICT);
  const [{ severity, message, relatedInformation }] = file.getDiagnostics();
  assert.equal(severity, ERROR);
  assert.match(message, /autoscaler/);
  assert.doesNotMatch(message, /`/);
  const { uri, range } = relatedInformation[0].location;
  assert.equal(uri, server.getUri("live.yaml"));
  assert.equal(readFileSync(new URL(uri), "utf8").split("\n")[range.start.line], "  replicas: 5");

  await file.close();
  await server.waitUntil(() => file.getDiagnostics().length === 0);
});

test("what the apply would delete or reset is a warning on the nearest key", async (t) => {
  const file = await (await startTestServer(t)).openDocument("web.yaml", WITHOUT_REPLICAS);
  assert.deepEqual(file.getUnderlines(), []);
  await file.replaceText("    tier: front\n", "");
  assert.deepEqual(file.getUnderlines(), [["deleted", "labels"]]);
  await file.replaceText("          imagePullPolicy: Always\n", "");
  const reset = file.getDiagnostics().find(({ code }) => code === "reset");
  assert.equal(reset.severity, WARNING);
  assert.match(reset.message, /imagePullPolicy.*IfNotPresent/);
});

test("a manifest is checked and fixed without a live object", async (t) => {
  const server = await startTestServer(t, { settings: { snapshot: "" } });
  const file = await server.openDocument("web.yaml", DEPLOYMENT.replace("replicas", "replicaz"));
  assert.deepEqual(file.getCodes(), ["unknown-field"]);
  assert.deepEqual(file.getDiagnostics()[0].range.start, file.findRange("replicaz").start);
  await file.applyFix((await file.getActions("replicaz")).find(({ isPreferred }) => isPreferred));
  assert.equal(file.getText(), DEPLOYMENT);
  await file.replaceText("tier: front", "app: again");
  assert.deepEqual(file.getCodes(), ["surprise"]);
});

test("every quick fix that is only an edit clears the conflict and keeps the comments", async (t) => {
  const file = await (await startTestServer(t)).openDocument("web.yaml", DEPLOYMENT);
  assert.deepEqual(await file.getActions("kind:", ["quickfix"]), []);
  const edits = (await file.getActions("replicas", ["quickfix"])).filter(({ command }) => !command);
  const results = [];
  for (const fix of edits) {
    await file.applyFix(fix);
    assert.deepEqual(file.getUnderlines(), [], fix.title);
    results.push(file.getText());
    await file.applyChanges([{ text: DEPLOYMENT }]);
  }
  assert.deepEqual(results, [WITHOUT_REPLICAS, DEPLOYMENT.replace("replicas: 2", "replicas: 5")]);
});

test("a fix's title omits what the manifest deletes anyway", async (t) => {
  const file = await (await startTestServer(t)).openDocument("web.yaml", DEPLOYMENT.replace("    tier: front\n", ""));
  const [drop] = await file.getActions("replicas");
  assert.deepEqual([drop.isPreferred, /deletes/.test(drop.title)], [true, false]);
  const [transfer] = await file.getActions("labels");
  assert.match(transfer.command.arguments[0].text, /Nothing has been run.*\n[^#].*kubectl apply/);
});

test("the force fix opens a script with the command to run", async (t) => {
  const server = await startTestServer(t);
  const file = await server.openDocument("web.yaml", DEPLOYMENT);
  const force = (await file.getActions("replicas", ["quickfix"])).find(({ title }) => /force/i.test(title));
  assert.equal(force.isPreferred, undefined);
  await server.executeCommand(force.command);
  assert.match(
    readFileSync(server.shownFiles[0], "utf8"),
    /^kubectl apply --server-side --filename=\S+web\.yaml .*--force-conflicts$/m,
  );
});

test("hover gives the live value and its owners, inside keyed lists too", async (t) => {
  const file = await (await startTestServer(t)).openDocument("web.yaml", DEPLOYMENT.replace("web:1", "web:2"));
  assert.match(await file.getHover("replicas"), /Live value:\*\* `5`.*autoscaler/s);
  assert.equal((await file.getHover("replicas")).match(/`autoscaler/g).length, 1);
  assert.match(await file.getHover("web:2"), /web:1.*deployer.*containers\[name="app"\]\.image/s);
});

test("hover shows the change of a multi-line value as a diff", async (t) => {
  const lines = Array.from({ length: 30 }, (_, index) => `    setting${index} = on`);
  const manifest = createConfigMap("c", `\n  config: |\n${lines.join("\n")}`);
  const server = await startTestServer(t, { live: [createLiveObject(manifest)] });
  const hover = await (
    await server.openDocument("c.yaml", manifest.replace("setting20 = on", "setting20 = off"))
  ).getHover("config:");
  assert.match(hover, /^- setting20 = on\n\+ setting20 = off$/m);
  assert.doesNotMatch(hover, /setting1 /);
});

test("each document has a lens with its own verdict", async (t) => {
  const same = createConfigMap("same", "{a: b}");
  const server = await startTestServer(t, { live: [LIVE, createLiveObject(same)] });
  const file = await server.openDocument(
    "all.yaml",
    `${DEPLOYMENT}---\n# Two\n${same}---\n${createConfigMap("new", "{a: b}")}`,
  );
  const verdicts = (await file.sendRequest("codeLens")).filter(({ command }) => !command.command);
  assert.deepEqual(
    verdicts.map(({ range }) => range.start.line),
    [0, 24, 31],
  );
  const [conflict, unchanged, create] = verdicts.map(({ command }) => command.title);
  for (const { command } of verdicts) assert.ok(command.title.length <= 73, command.title);
  assert.match(conflict, /^as deployer .*conflict/);
  assert.match(unchanged, /no change|unchanged|nothing/i);
  assert.match(create, /Not in the snapshot.*creat/i);
  await server.updateSettings({ codeLens: false });
  assert.deepEqual(await file.getLensTitles(), []);
});

test("the preview has both sides, and reaches any editor as a diff", async (t) => {
  const server = await startTestServer(t);
  const file = await server.openDocument("web.yaml", WITHOUT_REPLICAS.replace("web:1", "web:2"));
  const { command } = (await file.getActions("kind:")).find(({ title }) => title === "Preview apply");
  const { before, after } = await server.executeCommand(command);
  assert.match(before, /image: web:1/);
  assert.match(after, /replicas: 5.*image: web:2/s);
  assert.match(readFileSync(server.shownFiles[0], "utf8"), /^- +- image: web:1\n\+ +- image: web:2$/m);
});

test("manager, force and preset are settings", async (t) => {
  const server = await startTestServer(t);
  const file = await server.openDocument("web.yaml", DEPLOYMENT);
  await server.updateSettings({ force: true });
  await server.waitForValue(() => file.getCodes(), ["taken"]);
  await server.updateSettings({ force: "nonsense" });
  await server.waitForValue(() => file.getCodes(), ["conflict"]);
  await server.updateSettings({ manager: "", preset: "flux" });
  await server.waitForValue(() => file.getVerdict(), /as kustomize-controller, forced/);
});

test("the mode and the previous revision are settings", async (t) => {
  const live = createLiveObject(createConfigMap("c", "{a: b}"), [["editor", { data: { a: "edited", old: "x" } }]]);
  const files = { "previous.yaml": createConfigMap("c", "{a: b, old: x}") };
  const server = await startTestServer(t, { live: [live], files, settings: { preset: "helm", serverSide: true } });
  const file = await server.openDocument("c.yaml", createConfigMap("c", "{a: b}"));
  assert.ok(file.getCodes().includes("conflict"));
  await server.updateSettings({ serverSide: false, previous: "previous.yaml" });
  await server.waitForValue(() => file.getVerdict(), /client-side/);
  const codes = await server.waitUntil(
    () => file.getCodes(),
    (current) => !current.includes("conflict"),
  );
  assert.ok(codes.includes("deleted"), codes.join());
});

test("positions are correct with CRLF, emoji, a BOM, Lists, JSON and edits above", async (t) => {
  const createEditedConfigMap = (name) =>
    createLiveObject(createConfigMap(name, "{a: 🙂, b: old}"), [["editor", { data: { b: "theirs" } }]]);
  const server = await startTestServer(t, { live: [LIVE, createEditedConfigMap("one"), createEditedConfigMap("two")] });
  const createObject = (name) => ({
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata: { name },
    data: { a: "🙂", b: "🚀" },
  });
  const flow = createConfigMap("one", "{a: 🙂, b: 🚀}");
  const mixed = await server.openDocument(
    "mixed.yaml",
    `# 🙂\n---\n${flow}--- # next\n${DEPLOYMENT}`.replaceAll("\n", "\r\n"),
  );
  const expected = [["conflict", "b: 🚀"], ...CONFLICT];
  assert.deepEqual(mixed.getUnderlines(), expected);
  await mixed.replaceText("# 🙂", "# 🙂\r\n# more\r\n");
  assert.deepEqual(mixed.getUnderlines(), expected);
  await mixed.applyFix((await mixed.getActions("replicas")).find(({ isPreferred }) => isPreferred));
  assert.ok(mixed.getText().endsWith(WITHOUT_REPLICAS.replaceAll("\n", "\r\n")));

  const list = { apiVersion: "v1", kind: "List", items: [createObject("one"), createObject("two")] };
  const json = await server.openDocument("list.json", `\ufeff${JSON.stringify(list)}`);
  assert.deepEqual(json.getUnderlines(), Array(2).fill(["conflict", '"b":"🚀"']));
  assert.match(await json.getHover('"b"'), /theirs/);
});
