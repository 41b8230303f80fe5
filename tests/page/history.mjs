import assert from "node:assert/strict";
import { pasteText } from "../support/page.mjs";
import { createConfigMap, createSharedConfigMap, formatList } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

/** incidents.mjs covers these. */
const INCIDENT_EXAMPLE_COUNT = 2;

testPage("Apply adds a history step, and an earlier step can be restored", async ({ page, live, result, button }) => {
  assert.ok(await button("Apply").isDisabled());
  await page.getByLabel("Force").check();
  await button("Apply").click();
  await waitForText(live, "replicas: 2");
  await waitForText(result.locator(".sign"), "=");
  await waitForNoText(page.locator("#legend"), "kubectl");

  await button("Start").click();
  await waitForText(live, "replicas: 5");
  await button("helm: forced apply").click();
  await waitForText(live, "replicas: 2");
});

testPage("a fix with commands can be simulated", async ({ page, live, result, button }) => {
  await button("Six pods become one").click();
  await waitForText(result.locator(".card"), "reset");
  await button("Simulate").first().click();
  await waitForText(page.locator("#legend"), "handover");
  await button("Apply").click();
  await button("ci: apply").waitFor();
  await waitForText(result.locator(".sign"), "=");
  await waitForText(live, "replicas: 6");
});

testPage("each example loads in one click, and shows its finding", async ({ page, result, button }) => {
  const expectedFindings = {
    "Six pods become one": /reset \.spec\.replicas/,
    "A key that won't go": /retained \.data\.legacy-checkout.*kubectl-client-side-apply/,
    "A patch that wipes": /deleted \.spec\.template\.spec\.hostNetwork/,
    "Probe with two handlers": /invalid.*tcpSocket.*bootstrap/,
    "0.5 is not 500m": /equivalent value.*cpu/,
    "An empty caBundle": /conflict.*caBundle.*cert-manager-cainjector/,
    "A Secret key stays": /retained.*old-token/,
    "Upgrade after a scale": /conflict \.spec\.replicas/,
  };
  assert.equal(
    await page.locator("#examples button").count(),
    Object.keys(expectedFindings).length + INCIDENT_EXAMPLE_COUNT,
  );
  for (const [title, expected] of Object.entries(expectedFindings)) {
    await button(title).click();
    await waitForText(result.locator(".finding"), expected);
    await result.locator(".fix").first().waitFor();
  }
});

const CONFLICTING = "  color: red\n  mode: slow\n  size: big\n";
const THREE_OBJECTS = {
  live: formatList(["one", "two", "three"].map((name) => createSharedConfigMap(name))),
  manifest: [
    createConfigMap(CONFLICTING, "one"),
    createConfigMap(CONFLICTING, "two"),
    createConfigMap("  color: blue\n  size: big\n", "three"),
  ].join("---\n"),
  manager: "ci",
};

testPage(
  "Undo reverts the fixes one at a time",
  async ({ manifest, verdict, result, enterInputs, button, readEditorText }) => {
    await enterInputs(THREE_OBJECTS);
    const conflictTags = result.locator("summary .tag", { hasText: "Conflict" });
    for (const remainingCount of [1, 0]) {
      await result.locator(".fix > button", { hasText: "Use the live value" }).first().click();
      await conflictTags.nth(remainingCount).waitFor({ state: "detached" });
    }
    for (const index of [0, 1]) {
      await button("Undo").click();
      await conflictTags.nth(index).waitFor();
    }
    await waitForNoText(verdict, "Undo");
    assert.equal(await readEditorText(manifest), THREE_OBJECTS.manifest);
  },
);

testPage("the force fix lists every object that it forces", async ({ result, enterInputs, button }) => {
  await enterInputs(THREE_OBJECTS);
  await waitForText(result.locator(".fix"), /Force all 2 objects.*shop\/one.*\.data\.mode.*shop\/two.*\.data\.mode/);
  assert.equal(await button("Force the apply").count(), 0);
});

testPage("a partial Apply names the objects that were not applied", async ({ page, enterInputs, button }) => {
  await enterInputs(THREE_OBJECTS);
  await button("Apply").click();
  await waitForText(page.locator("#notice"), /only 1 of 3 objects.*shop\/one.*shop\/two/);
  await button("ci: apply, 1 of 3").waitFor();
});

testPage("an expanded object stays expanded while the user types", async ({ manifest, result, enterInputs }) => {
  await enterInputs(THREE_OBJECTS);
  await result.locator("summary", { hasText: "shop/three" }).click();
  await manifest.getByText("color: blue").click();
  await manifest.press("End");
  await manifest.pressSequentially("ish");
  await waitForText(result.locator("details[open] .finding"), "blueish");
});

testPage("a double click on Apply adds one step", async ({ page, result, button }) => {
  await page.getByLabel("Force").check();
  await button("Apply").dblclick({ delay: 100 });
  await waitForText(result.locator(".sign"), "=");
  assert.equal(await page.locator("#history li").count(), 2);
});

testPage("pasting another object keeps the history and the settings", async ({ page, live, manifest, button }) => {
  await page.getByLabel("Write").selectOption("Merge patch");
  await page.getByLabel("Subresource").fill("status");
  await pasteText(live, createSharedConfigMap("one"));
  await waitForText(live, "name: one");
  assert.equal(await page.getByLabel("Write").inputValue(), "merge");
  assert.equal(await page.getByLabel("Subresource").inputValue(), "status");

  await page.getByLabel("Subresource").fill("");
  await pasteText(manifest, "data: {color: green}");
  await button("Apply").click();
  await waitForText(live, "color: green");
  await pasteText(live, createSharedConfigMap("two"));
  await waitForText(live, "name: two");
  await button(/: patch$/).click();
  await waitForText(live, /color: green.*name: one/);
});
