import assert from "node:assert/strict";
import { apply, patch } from "fieldlens";
import { pasteText, pickFiles } from "../support/page.mjs";
import { createConfigMap, createSharedConfigMap } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

const MANIFEST = createConfigMap("  color: red\n  mode: slow\n  size: big\n");
const { message } = apply(createSharedConfigMap(), MANIFEST, { manager: "ci" });
const LOG = `+ export TOKEN=unrelated-log-text\n+ kubectl apply --server-side -f settings.yaml\nerror: ${message}\n`;

/** Returns watch events in which `ci` and `operator` overwrite `.data.mode` in turn. */
function createWatchStream(eventCount) {
  let live = null;
  const events = Array.from({ length: eventCount }, (_, index) => {
    const now = new Date(Date.UTC(2027, 0, 1, 12, 0, index * 10)).toISOString();
    const { object } =
      index % 2 === 0
        ? apply(live, MANIFEST, { now, manager: "ci", force: true })
        : patch(live, { data: { mode: "fast" } }, { now, manager: "operator", type: "merge" });
    live = { ...object, metadata: { ...object.metadata, resourceVersion: String(index + 1) } };
    return JSON.stringify({ type: index === 0 ? "ADDED" : "MODIFIED", object: live });
  });
  return `${events.join("\n")}\n`;
}

for (const paneName of ["live", "manifest"]) {
  testPage(`an error that is pasted into the ${paneName} pane is explained, and never displayed`, async (parts) => {
    const { page, live, result, button } = parts;
    await pasteText(parts[paneName], LOG);
    await waitForText(result.locator(".card"), /conflict \.data\.mode.*editor/);
    await waitForText(result.locator(".command"), /kubectl get.*--show-managed-fields/);
    assert.doesNotMatch(await page.content(), /unrelated-log-text/);

    await pasteText(live, createSharedConfigMap());
    await waitForText(result.locator(".card .value"), "fast");
    await waitForText(live.locator(".marked"), "mode: fast");
    await button("Close the error").click();
    await waitForNoText(result, "Pasted error");
  });
}

testPage("a pasted error replaces neither text", async ({ live, manifest, result, enterInputs, readEditorText }) => {
  await enterInputs({ live: createSharedConfigMap(), manifest: MANIFEST, manager: "ci" });
  await waitForText(result.locator(".card"), ".data.mode");
  await pasteText(live, LOG);
  await waitForText(result, "Pasted error");
  await waitForText(live, "mode: fast");
  assert.equal(await readEditorText(manifest), MANIFEST);
});

testPage("a watch stream opens as a timeline with a lane for each manager", async ({ page, live, result, button }) => {
  await pickFiles(page, button("Open files"), { "watch.json": createWatchStream(7) });
  const timeline = page.getByRole("region", { name: "Timeline" });
  await waitForText(timeline.locator(".contentions"), /\.data\.mode.*(ci.*operator|operator.*ci)/);
  const operatorLane = timeline.getByRole("row", { name: /^operator/ });
  assert.equal(await operatorLane.getByRole("button").count(), 3);

  await operatorLane.getByRole("button").first().click();
  await waitForText(live.locator(".marked"), "mode: fast");
  await waitForText(page.locator(".owner"), "operator");
  await waitForText(result.locator(".diff"), /- {2}mode: slow\+ {2}mode: fast/);
  await page.keyboard.press("ArrowRight");
  await waitForText(live.locator(".marked"), "mode: slow");
});

testPage("a pasted watch stream opens as a timeline, and another object closes it", async ({ page, live }) => {
  await pasteText(live, createWatchStream(3));
  await waitForText(page.locator("#timeline"), "3 events");
  await pasteText(live, createSharedConfigMap("other"));
  await page.locator("#timeline").waitFor({ state: "hidden" });
});

testPage("the examples include an error and a watch stream", async ({ page, result, button }) => {
  await button("An apply error").click();
  await waitForText(result.locator(".card"), /image.*kubectl-set.*hotfix/);
  await button("A watch stream").click();
  await waitForText(page.locator(".contentions"), /\.spec\.replicas.*argocd-controller/);
});
