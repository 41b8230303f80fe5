// The page's main flows and the custom element in Firefox, through WebDriver BiDi.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch } from "puppeteer-core";
import { getFirefoxPath } from "../../scripts/lib/firefox.mjs";
import { renderElement, startElementHost } from "../support/element-host.mjs";
import { startUi } from "../support/page.mjs";
import { applyAs, createConfigMap, createSecret, createSharedConfigMap } from "./fixtures.mjs";

const TIMEOUT_MS = 60_000;
const MANIFEST = createConfigMap("  color: red\n  mode: slow\n  size: big\n");

const browser = await launch({ browser: "firefox", executablePath: await getFirefoxPath(), timeout: TIMEOUT_MS });
const [server, host] = await Promise.all([startUi(), startElementHost()]);
const page = await browser.newPage();
const pageErrors = [];
page.on("pageerror", (error) => pageErrors.push(error));
page.setDefaultTimeout(TIMEOUT_MS);
await page.setViewport({ width: 1440, height: 900 });
after(async () => {
  server.stop();
  host.stop();
  await browser.close();
});

const waitForText = (selector, text) => page.waitForSelector(`${selector}::-p-text(${JSON.stringify(text)})`);
const clickButton = (text) => page.locator(`button::-p-text(${JSON.stringify(text)})`).click();

/** Replaces the text of a pane's editor. Firefox gives a synthetic paste event no data, so this inserts the text. */
async function replaceText(pane, text) {
  await page.focus(`#${pane}-pane .cm-content`);
  await page.evaluate((insertedText) => {
    document.execCommand("selectAll");
    document.execCommand("insertText", false, insertedText);
  }, text);
}

function testInFirefox(name, url, run) {
  test(`Firefox: ${name}`, async () => {
    await page.goto(url);
    await run();
    assert.deepEqual(pageErrors.splice(0), []);
  });
}

testInFirefox("a conflict is explained, fixed and applied", server.url, async () => {
  await waitForText(".card .path", ".spec");
  await page.locator("#live-pane .marked").click();
  await waitForText("#why .path", ".replicas");
  await clickButton("Force the apply");
  await page.waitForSelector(".verdict.good");
  await page.locator('[data-key="apply"]:enabled').click();
  await waitForText("#history button", "forced apply");
  await waitForText(".verdict .sign", "=");
});

testInFirefox("an entered Secret is hidden, and its share link gives the same conflict", server.url, async () => {
  await page.waitForSelector(".card");
  await replaceText("live", applyAs(createSecret("old-pass"), "ci"));
  await waitForText(".subject", "Secret shop/db");
  await replaceText("manifest", createSecret("new-pass"));
  await page.locator("#manager").fill("other");
  await waitForText(".card .path", ".password");
  assert.doesNotMatch(await page.content(), new RegExp(`${btoa("old-pass")}|${btoa("new-pass")}`));

  await clickButton("Share");
  const link = await (await page.waitForSelector("input.link")).evaluate((input) => input.value);
  await page.goto("about:blank");
  await page.goto(link);
  await waitForText(".card .path", ".password");
});

testInFirefox("a watch stream opens as a timeline", server.url, async () => {
  await clickButton("A watch stream");
  await waitForText(".contentions p", "overwrite");
  await clickButton("→ 6");
  await waitForText("#incident .diff li", "+  replicas: 6");
});

testInFirefox("the element shows ownership and a conflict", host.url, async () => {
  const properties = { id: "first", live: createSharedConfigMap(), manifest: MANIFEST, options: { manager: "ci" } };
  const { diff } = await page.evaluate(renderElement, properties);
  assert.equal(diff.verdict, "conflict");
  await page.locator("#first >>> .marked").click();
  const explanation = await page.waitForSelector("#first >>> .why");
  assert.match(await explanation.evaluate((panel) => panel.textContent), /\.data\.mode.*editor/);
});
