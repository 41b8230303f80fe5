import assert from "node:assert/strict";
import { loadSchemas } from "fieldlens";
import { createLink, pasteText, pickFiles } from "../support/page.mjs";
import {
  applyAs,
  createConfigMap,
  createSharedConfigMap,
  createWidget,
  formatList,
  patchAs,
  WIDGET_CRD,
} from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

const CONFLICTING = "  color: red\n  mode: slow\n  size: big\n";
const WIDGET_DUMP = formatList([
  createSharedConfigMap("one"),
  createSharedConfigMap("two"),
  createSharedConfigMap("unrelated"),
  applyAs(createWidget("size: 1"), "ci", null, { schemas: loadSchemas(WIDGET_CRD) }),
  WIDGET_CRD,
]);

testPage("a dump gives a searchable list, verdicts and the audit", async ({ page, live, manifest, result, button }) => {
  const template = createSharedConfigMap("template");
  const objects = Array.from({ length: 2000 }, (_, index) => template.replace("template", `map-${index}`));
  objects.push(patchAs(createSharedConfigMap("old"), { data: { legacy: "yes" } }, "kubectl-client-side-apply"));
  await pickFiles(page, button("Open files"), { "dump.yaml": formatList(objects) });
  await page.getByRole("progressbar").waitFor();
  const [dump, rows] = [page.locator("#dump"), page.locator(".object-rows > li")];
  await waitForText(dump, "2,001 objects");
  await waitForText(dump.locator(".usage li"), "ConfigMap");

  await pasteText(manifest, createConfigMap(CONFLICTING, "map-1500"));
  await waitForText(rows.first(), /map-1500.*Conflict/);
  await rows.first().click();
  await waitForText(live, "name: map-1500");
  await waitForText(result.locator(".card"), ".data.mode");

  await page.getByRole("searchbox").fill("map-199 ops");
  await waitForText(dump, "11 of 2,001 objects");
  await page.getByRole("searchbox").fill("");
  await dump.locator('[data-key="client-side-leftover"]').click();
  await waitForText(dump, "1 of 2,001 objects");
  await waitForText(rows.first(), "shop/old");
});

testPage("Apply updates the verdict of each row", async ({ page, manifest, manager, button }) => {
  await pickFiles(page, button("Open files"), { "dump.yaml": WIDGET_DUMP });
  const row = page.locator(".object-rows > li", { hasText: "ConfigMap shop/one" });
  await row.waitFor();
  await manager.fill("ci");
  await pasteText(manifest, createConfigMap(CONFLICTING, "one"));
  await button("Force the apply").click();
  await waitForText(row, "Changes");
  await button("Apply").click();
  await waitForText(row, "No change");
  await page.locator(".object-rows > li", { hasText: "shop/two" }).click();
  await waitForText(page.locator(".subject"), "shop/two");
  await waitForText(row, "No change");
});

testPage("the CRDs of a dump are unloaded with it", async ({ page, live, manifest, result, button }) => {
  await pickFiles(page, button("Open files"), { "dump.yaml": WIDGET_DUMP });
  await waitForText(page.locator("#schemas"), "1 CRD from the dump");
  await pasteText(manifest, createWidget("size: many"));
  await waitForText(result.locator(".card"), /wrong type \.spec\.size/);
  await pasteText(live, applyAs(createWidget("size: 1"), "ci"));
  await button("Load CRD…").waitFor();
  await waitForNoText(page.locator("#schemas"), "from the dump");
});

testPage("a link from a dump holds the objects and the CRD that the manifests need", async (parts) => {
  const { page, manifest, manager, verdict, result, button } = parts;
  await pickFiles(page, button("Open files"), { "dump.yaml": WIDGET_DUMP });
  await waitForText(page.locator("#dump"), "5 objects");
  await manager.fill("ci");
  await pasteText(manifest, [createConfigMap(CONFLICTING, "two"), createWidget("size: many")].join("---\n"));
  await waitForText(result.locator(".card"), /wrong type \.spec\.size/);
  const readResult = () => Promise.all([verdict.innerText(), result.locator(".objects summary").allInnerTexts()]);
  const expected = await readResult();
  const { link, json } = await createLink(parts);
  assert.doesNotMatch(json, /unrelated/);

  await button("Start empty").click();
  await page.goto(link);
  await waitForText(result.locator(".card"), /wrong type \.spec\.size/);
  assert.deepEqual(await readResult(), expected);
});

testPage(
  "objects of the same kind and name in two API groups have separate rows",
  async ({ page, manifest, button }) => {
    const createOtherWidget = (spec) => createWidget(spec).replace("example.com", "other.example.com");
    const dump = formatList([applyAs(createWidget("size: 1"), "ci"), applyAs(createOtherWidget("size: 1"), "ops")]);
    await pickFiles(page, button("Open files"), { "dump.yaml": dump });
    const rows = page.locator(".object-rows > li");
    await waitForText(rows.last(), "ops");
    await pasteText(manifest, createOtherWidget("size: 2"));
    await waitForText(rows.first(), /ops.*Changes/);
    assert.doesNotMatch(await rows.last().innerText(), /ops|Changes/);
  },
);

testPage("a snapshot opens as a list, and an object that it could not read is unknown", async (parts) => {
  const { page, manifest, manager, result, button } = parts;
  const missing = [{ apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name: "denied", reason: "denied" }];
  const header = JSON.stringify({ apiVersion: "fieldlens/v1", kind: "Snapshot", missing });
  await pickFiles(page, button("Open files"), { "snapshot.yaml": `${header}\n---\n${createSharedConfigMap("one")}` });
  await waitForText(page.locator("#dump"), "1 object");
  await manager.fill("ci");
  await pasteText(manifest, [createConfigMap(CONFLICTING, "one"), createConfigMap("  a: b\n", "denied")].join("---\n"));
  const summaries = result.locator(".objects > li > details > summary");
  await waitForText(summaries, "Unknown ConfigMap shop/denied");
  await waitForText(summaries, "Conflict ConfigMap shop/one");
});
