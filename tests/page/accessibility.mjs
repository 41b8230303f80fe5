import assert from "node:assert/strict";
import axe from "axe-core";
import { pasteText, pickFiles } from "../support/page.mjs";
import { createSharedConfigMap, formatList } from "./fixtures.mjs";
import { testPage, waitForText } from "./harness.mjs";

/** Drives the page through its states, and yields the name of each. */
async function* visitStates({ page, live, manifest, verdict, result, button }) {
  yield "a conflict";
  await button("Share").click();
  await button("Copy link").waitFor();
  yield "the share dialog";
  await button("Close").click();
  await button("Six pods become one").click();
  await button("Simulate").first().click();
  await button(/^handover/).click();
  await live.getByText("apiVersion:").click();
  await page.locator(".why").waitFor();
  yield "a history, a focused manager and an explanation";
  await pasteText(manifest, "a: [");
  await waitForText(verdict, "Stale");
  yield "a stale result";
  await button("An apply error").click();
  await waitForText(result, "Remedies");
  yield "an explained error";
  await button("A watch stream").click();
  await waitForText(result, "In this event");
  yield "a timeline";
  await button("Start empty").click();
  yield "the empty page";
  await pickFiles(page, button("Open files"), {
    "dump.yaml": formatList([createSharedConfigMap("one"), createSharedConfigMap("two")]),
  });
  await result.locator(".chart").waitFor();
  yield "a dump";
}

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 1440],
  ["light", 390],
]) {
  testPage(
    `no axe violation and no overflow: ${colorScheme}, ${width} px`,
    async (parts) => {
      await parts.page.evaluate(axe.source);
      for await (const state of visitStates(parts)) {
        const { violations } = await parts.page.evaluate(() =>
          axe.run({ preload: false, resultTypes: ["violations"] }),
        );
        const messages = violations.flatMap(({ id, nodes }) =>
          nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
        );
        assert.deepEqual(messages, [], state);
        assert.equal(await parts.page.evaluate(() => document.documentElement.scrollWidth), width, state);
      }
    },
    { colorScheme, width },
  );
}

testPage("the theme can be switched", async ({ page, button }) => {
  const getBackground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.equal(await getBackground(), "rgb(244, 245, 247)");
  await button("Dark theme").click();
  assert.equal(await getBackground(), "rgb(14, 17, 22)");
});

testPage("the keyboard passes through the editors to a fix", async ({ page, live, result }) => {
  await live.focus();
  const isOnFix = () => page.evaluate(() => document.activeElement.matches(".fix > button"));
  for (let presses = 0; presses < 30 && !(await isOnFix()); presses++) await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await result.locator(".verdict.good").waitFor();
  await page.keyboard.press("Tab");
  await waitForText(page.locator(":focus"), "Undo");
});
