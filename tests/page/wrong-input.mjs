// Each invalid paste or file gets a message with the next step.
import { dropFile, pasteText, pickFiles } from "../support/page.mjs";
import { applyAs, createConfigMap, createSharedConfigMap, createWidget, WIDGET_CRD } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

const DESCRIPTION = "Name:         web\nNamespace:    shop\nLabels:       app=web\n";

testPage("a live text without an object names the command to run", async ({ live, verdict, button }) => {
  for (const [text, expected] of [
    ["apiVersion: v1\nitems: []\nkind: List\n", /holds no object.*--show-managed-fields/],
    ["# only a comment\n", /holds no object.*--show-managed-fields/],
    ["NAME   READY   AGE\nweb    0/5     5s\n", /table.*-o yaml --show-managed-fields/],
    [DESCRIPTION, /kubectl describe.*-o yaml --show-managed-fields/],
    [`${DESCRIPTION}Annotations:  revision: 1\n`, /kubectl describe.*-o yaml --show-managed-fields/],
  ]) {
    await button("Start empty").click();
    await waitForText(verdict, "Nothing to explain yet");
    await pasteText(live, text);
    await waitForText(verdict, expected);
  }
});

testPage("a manifest without an object is reported", async ({ verdict, enterInputs }) => {
  await enterInputs({ manifest: "# only a comment\n" });
  await waitForText(verdict, "holds no object");
});

testPage(
  "swapped texts are moved to their panes in one click",
  async ({ live, manifest, result, enterInputs, button }) => {
    await enterInputs({ live: createConfigMap("  mode: slow\n"), manifest: createSharedConfigMap(), manager: "ci" });
    await button("Move to the live pane").click();
    await waitForText(live, "mode: fast");
    await waitForText(manifest, "mode: slow");
    await waitForText(result.locator(".card"), /conflict \.data\.mode/);
  },
);

testPage(
  "a CRD that is dropped on the live pane loads as a schema",
  async ({ page, live, result, enterInputs, button }) => {
    await enterInputs({ live: applyAs(createWidget("size: 1"), "ci"), manifest: createWidget("size: many") });
    await dropFile(live, "crd.yaml", WIDGET_CRD);
    await waitForText(result.locator(".card"), /wrong type \.spec\.size/);
    await waitForText(live, "size: 1");
    await button("Open as live object").click();
    await waitForText(page.locator(".subject"), "CustomResourceDefinition");
  },
);

testPage("the caveat about a missing CRD has a button that loads it", async ({ page, result, enterInputs, button }) => {
  await enterInputs({ live: applyAs(createWidget("size: 1"), "ci"), manifest: createWidget("size: 2") });
  await waitForText(result.locator(".finding"), ".spec.size");
  await pickFiles(page, button("Load CRD…"), { "crd.yaml": WIDGET_CRD });
  await waitForNoText(result, "Load CRD…");
  await waitForText(page.locator("#schemas"), "crd.yaml");
});

testPage("an empty file is reported, and the pane keeps its text", async ({ page, live, manifest }) => {
  for (const [pane, content] of [
    [live, ""],
    [manifest, "\n"],
  ]) {
    await dropFile(pane, `empty-${content.length}.yaml`, content);
    await waitForText(page.locator("#notice"), `empty-${content.length}.yaml is empty`);
    await waitForText(pane, "kind: Deployment");
  }
});
