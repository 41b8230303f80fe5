import assert from "node:assert/strict";
import { apply } from "fieldlens";
import { dropFile, pasteText, pickFiles } from "../support/page.mjs";
import { applyAs, createConfigMap, createSharedConfigMap, createWidget, formatList, WIDGET_CRD } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

const CONFLICTING = "  color: red\n  mode: slow\n  size: big\n";

testPage("the empty page gives the command to copy", async ({ button, readClipboard }) => {
  await button("Start empty").click();
  await button("Copy").first().click();
  await button("Copied").waitFor();
  assert.equal(await readClipboard(), "kubectl get deploy NAME -o yaml --show-managed-fields");
});

testPage("filling the three fields gives a result", async ({ live, manifest, manager, result }) => {
  await manager.fill("ops");
  await live.fill(createSharedConfigMap());
  await manifest.fill(createConfigMap("  color: blue\n  size: big\n"));
  await waitForText(result.locator(".card"), /conflict \.data\.color/);
  assert.equal(await manager.inputValue(), "ops");
});

testPage("opened files are classified, in any encoding", async ({ page, live, manifest, result, button }) => {
  await pickFiles(page, button("Open files"), {
    "a.yaml": Buffer.from(`\ufeff${createWidget("size: many").replaceAll("\n", "\r\n")}`, "utf16le"),
    "b.yaml": WIDGET_CRD,
    "c.yaml": applyAs(createWidget("size: 1"), "ci"),
  });
  await waitForText(result.locator(".card"), /wrong type \.spec\.size/);
  await waitForText(live, "size: 1");
  await waitForText(manifest.locator(".marked"), "size: many");
  await button("Remove b.yaml").click();
  await waitForText(result, "Not known offline");
});

testPage(
  "dropped files go to their pane, and OpenAPI to the schemas",
  async ({ page, live, manifest, result, button }) => {
    await dropFile(live, "live.yaml", applyAs(createWidget("size: 1"), "ci"));
    await waitForText(live, "Widget");
    await dropFile(manifest, "widget.yaml", createWidget("size: many"));
    await waitForText(result.locator(".finding"), /changed \.spec\.size/);
    const Widget = {
      type: "object",
      "x-kubernetes-group-version-kind": [{ group: "example.com", version: "v1", kind: "Widget" }],
      properties: { spec: { type: "object", properties: { size: { type: "integer" } } } },
    };
    await dropFile(manifest, "api.json", JSON.stringify({ openapi: "3.0.0", components: { schemas: { Widget } } }));
    await waitForText(result.locator(".card"), /wrong type \.spec\.size/);
    await pickFiles(page, button("Open files"), { "photo.png": Buffer.from([0x89, 0x50, 0x4e, 0x47, 0xff, 0, 0x80]) });
    await waitForText(page.locator("#notice"), /photo\.png.*not UTF-8 text/);
  },
);

testPage("one line of JSON can be formatted as YAML", async ({ live, enterInputs, button }) => {
  await enterInputs({ live: apply(null, createConfigMap("  color: red\n"), { manager: "ci", output: "json" }).object });
  await button("Format as YAML").click();
  await waitForText(live.locator(".cm-line"), /^ {2}color: red$/);
});

testPage(
  "several objects on each side are paired, and sorted by severity",
  async ({ page, result, enterInputs, button }) => {
    const manifest = [createConfigMap("  a: b\n", "new"), createConfigMap(CONFLICTING, "two")].join("---\n");
    await enterInputs({
      live: formatList([createSharedConfigMap("one"), createSharedConfigMap("two")]),
      manifest,
      manager: "ci",
    });
    await waitForText(result.locator(".card"), ".data.mode");
    const summaries = await result.locator(".objects > li > details > summary").allTextContents();
    assert.deepEqual(summaries, ["Conflict ConfigMap shop/two", "Creates ConfigMap shop/new"]);
    await button("Apply").click();
    await waitForText(page.getByLabel("Go to"), /shop\/one.*shop\/two.*shop\/new/);
  },
);

testPage(
  "a syntax error keeps the last result, marked as stale",
  async ({ live, manifest, verdict, result, enterInputs }) => {
    await enterInputs({ live: createSharedConfigMap(), manifest: createConfigMap(CONFLICTING), manager: "ci" });
    await waitForText(result.locator(".card"), ".data.mode");
    await manifest.pressSequentially('  x: "');
    await waitForText(verdict, "Stale");
    await waitForText(result.locator(".card"), ".data.mode");
    await waitForText(manifest.locator(".marked.danger"), 'x: "');
    await manifest.locator(".line-error").waitFor();
    await manifest.pressSequentially('"');
    await waitForNoText(verdict, "Stale");

    await pasteText(live, "apiVersion: v1\n\tkind: ConfigMap\n");
    await waitForText(live.locator(".line-error"), /tab/i);
    await waitForText(verdict, /live line 2.*Stale/);
  },
);
