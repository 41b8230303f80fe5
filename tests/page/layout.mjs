import assert from "node:assert/strict";
import { createSharedConfigMap } from "./fixtures.mjs";
import { testPage, waitForText } from "./harness.mjs";

const LINE_HEIGHT_PX = 20;

testPage("the explanation follows a search match", async ({ page, live, enterInputs }) => {
  await enterInputs({ live: createSharedConfigMap() });
  await live.getByText("color:").click();
  await waitForText(page.locator("#why"), ".data.color");
  await live.press("ControlOrMeta+f");
  await page.keyboard.type("mode: fast");
  await page.keyboard.press("Enter");
  await waitForText(page.locator("#why"), ".data.mode");
});

testPage("the hover card does not block a click on the line under it", async ({ page, live, enterInputs }) => {
  await enterInputs({ live: createSharedConfigMap() });
  await live.getByText("size:").hover();
  const card = await page.locator(".why-tip").boundingBox();
  const line = await live.locator(".cm-line", { hasText: "mode: fast" }).boundingBox();
  const [x, y] = [card.x + 10, line.y + LINE_HEIGHT_PX / 2];
  assert.ok(card.y < y && y < card.y + card.height);
  await page.mouse.click(x, y);
  await waitForText(page.locator("#why"), ".data.mode");
});

testPage(
  "at 390 px the page opens at its header, and the editor keeps its height",
  async ({ page, live, button }) => {
    await button("Six pods become one").click();
    await waitForText(live, "name: cart");
    assert.equal(await page.evaluate(() => scrollY), 0);
    await button(/^ci \d/).click();
    await live.getByText("apiVersion:").click();
    await page.locator(".why").waitFor();
    const { height } = await page.locator("#live-pane .editor").boundingBox();
    assert.ok(height >= 15 * LINE_HEIGHT_PX, `${height} px`);
  },
  { width: 390 },
);

testPage("a hidden value has one pair of brackets", async ({ result, button }) => {
  await button("A Secret key stays").click();
  await waitForText(result.locator(".finding"), "old-token");
  assert.doesNotMatch(await result.innerText(), /\(\(hidden\)\)/);
});

testPage("no card reports an existing live value as absent", async ({ result, button }) => {
  await button("An empty caBundle").click();
  await waitForText(result.locator(".card"), "empty claim");
  for (const row of await result.locator(".values > div", { hasText: /^Live/ }).allInnerTexts())
    assert.match(row, /YW4gZXhhbXBsZSBj/);
});

testPage(
  "the editors are displayed before the wasm has loaded",
  async ({ page, baseUrl, live, manifest, result }) => {
    const { promise: isReleased, resolve: release } = Promise.withResolvers();
    await page.route("**/*.wasm", (route) => isReleased.then(() => route.continue()), { times: 1 });
    await page.goto(baseUrl);
    await waitForText(live, "kind: Deployment");
    await manifest.getByText("replicas:").click();
    await manifest.press("End");
    await manifest.pressSequentially("0");
    await waitForText(manifest, "replicas: 20");
    release();
    await waitForText(result.locator(".card .value"), "20");
  },
  { url: null },
);
