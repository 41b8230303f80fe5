import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchBrowser } from "../support/browser.mjs";
import { getPageParts, pasteText, startUi } from "../support/page.mjs";

const [browser, server] = await Promise.all([launchBrowser(), startUi()]);
// Opening a tab takes longer than most tests, so they share one.
const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"] });
const page = await context.newPage();
page.setDefaultTimeout(Number(process.env.PAGE_TIMEOUT_MS ?? 30_000));
const [errors, requests] = [[], []];
page.on("pageerror", (error) => errors.push(error));
context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
after(async () => {
  server.stop();
  await browser.close();
});

/** Waits until an element's text includes, or matches, `text`. */
export const waitForText = (locator, text) => locator.filter({ hasText: text }).first().waitFor();
export const waitForNoText = (locator, text) => locator.filter({ hasNotText: text }).first().waitFor();

/**
 * A test on a freshly loaded page. Each one also fails on an uncaught error, and on a request for anything but the page's own
 * files. Unless `url` is null, it starts with the first example drawn.
 */
export function testPage(name, run, { url = server.url, width = 1440, colorScheme = "light" } = {}) {
  test(name, async () => {
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    const parts = getPageParts(page);
    const helpers = {
      baseUrl: server.url,
      verdict: page.locator("#verdict"),
      readClipboard: () => page.evaluate(() => navigator.clipboard.readText()),
      async enterInputs({ live, manifest, manager }) {
        await parts.button("Start empty").click();
        if (manager) await parts.manager.fill(manager);
        if (live) await pasteText(parts.live, live);
        if (manifest) await pasteText(parts.manifest, manifest);
      },
      /** All of an editor's text. The DOM contains only the visible lines. */
      async readEditorText(editor) {
        await editor.press("ControlOrMeta+a");
        await editor.press("ControlOrMeta+c");
        return helpers.readClipboard();
      },
    };
    try {
      if (url) await page.goto(url).then(() => parts.result.locator(".verdict.danger").waitFor());
      await run({ page, ...parts, ...helpers });
      assert.deepEqual(errors, []);
      const allowedRequest = /^GET (blob:|http:\/\/127\.0\.0\.1:\d+\/([\w-]+\/)*([\w-]+\.(js|css|svg|wasm)|\d+)?$)/;
      assert.deepEqual(
        requests.filter((request) => !allowedRequest.test(request)),
        [],
      );
    } finally {
      errors.length = requests.length = 0;
    }
  });
}
