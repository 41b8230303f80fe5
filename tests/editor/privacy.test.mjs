import assert from "node:assert/strict";
import { test } from "node:test";
import { createConfigMap, createLiveObject, startTestServer } from "./fixtures.mjs";

const encodeBase64 = (text) => Buffer.from(text).toString("base64");
const createSecret = (data) => `apiVersion: v1\nkind: Secret\nmetadata: {name: db, namespace: shop}\ndata: ${data}\n`;

test("no response contains the value of a Secret", async (t) => {
  const values = ["first-password", "rotated-password", "dropped-password"];
  const [first, rotated, dropped] = values.map(encodeBase64);
  const live = createLiveObject(createSecret(`{password: ${first}, old: ${dropped}}`), [
    ["rotator", { data: { password: rotated } }],
  ]);
  const server = await startTestServer(t, { live: [live], initializationOptions: { richClient: true } });
  const file = await server.openDocument("db.yaml", createSecret(`{password: ${first}}`));
  const dump = await server.openDocument("dump.yaml", live);
  assert.deepEqual(file.getCodes(), ["deleted", "conflict"]);

  const responses = [
    file.getDiagnostics(),
    await file.getHover("password"),
    await file.getHover("data:"),
    await file.getActions("password"),
    await file.sendRequest("codeLens"),
    await file.runCommand("preview"),
    await file.runCommand("visualise"),
    await dump.getHover(rotated),
    await dump.runCommand("visualise"),
  ];
  for (const response of responses) {
    assert.ok(response);
    for (const value of [...values, first, rotated, dropped])
      assert.ok(!JSON.stringify(response).includes(value), value);
  }
});

test("names and values stay text in hovers and lenses", async (t) => {
  const markup = "` ![x](https://example.com/x.png) <img src=x> `` [run](command:quit) $(bug)";
  const manifest = createConfigMap("c", "{note: mine}");
  const live = createLiveObject(manifest, [[markup, { data: { note: `${markup}\n\n# Title` } }]]);
  const server = await startTestServer(t, { live: [live] });
  const [file, dump] = [await server.openDocument("c.yaml", manifest), await server.openDocument("dump.yaml", live)];

  for (const hover of [await file.getHover("note"), await dump.getHover("  note: ")]) {
    assert.match(hover, /command\\?:quit/);
    // Escapes, code blocks and code spans, in the order that a Markdown parser matches them.
    const unescaped = hover.replace(/\\[!-~]|^(`{3,})(?:sh|diff)\n[\s\S]*?\n\1$|(`+)(?!`)[^\n]*?(?<!`)\2(?!`)/gm, "");
    assert.doesNotMatch(unescaped, /[<[\]`#]|https:/);
  }
  for (const title of await file.getLensTitles()) assert.doesNotMatch(title, /\$\(|\]\(/);
});
