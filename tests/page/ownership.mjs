import assert from "node:assert/strict";
import { pasteText } from "../support/page.mjs";
import { createConfigMap, createSharedConfigMap } from "./fixtures.mjs";
import { testPage, waitForNoText, waitForText } from "./harness.mjs";

/** Returns the gutter labels beside the line that contains `text`. */
async function getGutterLabels(page, live, text) {
  const { y } = await live.locator(".cm-line", { hasText: text }).first().boundingBox();
  return page
    .locator(".owner")
    .evaluateAll(
      (cells, top) =>
        cells.filter((cell) => Math.abs(cell.getBoundingClientRect().y - top) < 4).map((cell) => cell.textContent),
      y,
    );
}

testPage("the gutter names every owner, and managedFields is folded", async ({ page, live, enterInputs, button }) => {
  const text = createSharedConfigMap().replace("data:\n", "data:\n  unowned: value\n");
  await enterInputs({ live: text });
  await waitForText(page.locator(".owner"), "ops");
  assert.deepEqual(await getGutterLabels(page, live, "color: red"), ["ci"]);
  assert.deepEqual(await getGutterLabels(page, live, "size: big"), ["ops", "ci"]);
  assert.deepEqual(await getGutterLabels(page, live, "mode: fast"), ["editor (update)"]);
  assert.deepEqual(await getGutterLabels(page, live, "unowned: value"), ["no owner"]);
  await waitForNoText(live, "fieldsV1");
  await pasteText(live, text);
  await waitForNoText(live, "fieldsV1");
  await button("Show managedFields").click();
  await waitForText(live, "fieldsV1");
});

testPage("managers' colors differ, and stay from object to object", async ({ page, enterInputs, button }) => {
  const getColors = () =>
    page.locator("#legend button.chip").evaluateAll((chips) => chips.map((chip) => getComputedStyle(chip).color));
  await enterInputs({ live: createSharedConfigMap("one") });
  await button("ci 2").waitFor();
  const first = await getColors();
  assert.equal(new Set(first).size, 3);
  await enterInputs({ live: createSharedConfigMap("two") });
  await waitForText(page.locator(".subject"), "shop/two");
  assert.deepEqual(await getColors(), first);
});

testPage(
  "the legend focuses a manager and extracts its fields",
  async ({ page, live, verdict, enterInputs, button }) => {
    await enterInputs({ live: createSharedConfigMap() });
    await button("ci 2").click();
    await waitForText(page.locator("#legend"), "2 fields, 1 shared");
    assert.deepEqual(await live.locator(".focused").allTextContents(), ["  color: red", "  size: big"]);
    await button("Show its configuration").click();
    const configuration = await page.getByRole("dialog").locator("pre").textContent();
    assert.match(configuration, /data:\n {2}color: red\n {2}size: big\nkind: ConfigMap/);
    await button("Use as manifest").click();
    await verdict.locator(".verdict.neutral .sign", { hasText: "=" }).waitFor();
  },
);

testPage("a line is explained on hover and at the cursor", async ({ page, live, enterInputs }) => {
  await enterInputs({ live: createSharedConfigMap() });
  await waitForText(page.locator(".owner"), "ops");
  await live.getByText("mode:").hover();
  await waitForText(page.locator(".why-tip"), /\.data\.mode.*editor/);
  await live.press("ControlOrMeta+Home");
  await live.press("ArrowDown");
  await live.press("ArrowDown");
  await waitForText(page.locator("#why"), /\.data\.color.*To change it/);
});

testPage("the chart shows the owners of each part, and shared fields", async ({ result, enterInputs }) => {
  await enterInputs({ live: createSharedConfigMap() });
  await waitForText(result.locator(".chart li"), /\.data.*ops \+ ci:\s1/);
});

testPage("pasting an object closes the example", async ({ page, live, manifest, manager, verdict }) => {
  await pasteText(live, createSharedConfigMap());
  await waitForText(verdict, "ConfigMap shop/settings has 3 field managers");
  assert.equal(await manager.inputValue(), "");
  await waitForNoText(manifest, "Deployment");
  assert.equal(await page.locator(".description").textContent(), "");
});

testPage("editing the example's object keeps its manifest", async ({ page, live, manifest }) => {
  await live.locator(".cm-line", { hasText: /^ {2}name: web$/ }).click();
  await live.press("End");
  await page.keyboard.type("2");
  await waitForText(page.locator(".subject"), "shop/web2");
  await waitForText(manifest, "replicas: 2");
});

testPage("an object without managedFields asks for the flag", async ({ verdict, enterInputs }) => {
  await enterInputs({ live: createConfigMap("  a: b\n") });
  await waitForText(verdict, "--show-managed-fields");
});
