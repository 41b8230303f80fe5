import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { startUi } from "../support/page.mjs";
import { findFreePorts } from "../support/ports.mjs";
import { createConfigMap, createSharedConfigMap } from "./fixtures.mjs";
import { testPage, waitForText } from "./harness.mjs";

const SITE = new URL("../../pkg/dist/www/", import.meta.url);
const MANIFEST = createConfigMap("  color: red\n  mode: slow\n  size: big\n");

/** A plain static host, with the site under /tools/lens/ and `start` in its page. */
async function withStaticHost(initialState, callback) {
  const page = readFileSync(new URL("index.html", SITE), "utf8").replace(">{}<", `>${JSON.stringify(initialState)}<`);
  const server = createServer(async ({ url }, response) => {
    const [, name] = /^\/tools\/lens\/([\w.-]*)$/.exec(url) ?? [];
    if (name === undefined) return response.writeHead(404).end();
    if (name.endsWith(".css")) response.setHeader("content-type", "text/css");
    if (name.endsWith(".js")) response.setHeader("content-type", "text/javascript");
    response.end(name ? await readFile(new URL(name, SITE)) : page);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await callback(`http://127.0.0.1:${server.address().port}/tools/lens/`).finally(() => server.close());
}

testPage(
  "it works from a static host under a base path",
  ({ page, result }) =>
    withStaticHost({}, async (url) => {
      await page.goto(url);
      await waitForText(result.locator(".card"), ".spec.replicas");
    }),
  { url: null },
);

testPage(
  "a host can embed it with texts of its own",
  ({ page, result, button }) =>
    withStaticHost(
      { live: createSharedConfigMap(), manifest: MANIFEST, settings: { force: true }, embedded: true },
      async (url) => {
        await page.goto(url);
        await waitForText(result.locator(".card"), /taken \.data\.mode/);
        assert.equal(await button("Share").count(), 0);
      },
    ),
  { url: null },
);

testPage(
  "fieldlens ui opens files and standard input, and reads the files again on a reload",
  async ({ page, result, button }) => {
    const directory = mkdtempSync(join(tmpdir(), "fieldlens-ui-"));
    const file = join(directory, "manifest $&.yaml");
    writeFileSync(file, MANIFEST);
    const { url, stop } = await startUi([file, "-"], { input: createSharedConfigMap() });
    try {
      await page.goto(url);
      await waitForText(result.locator(".card"), /conflict \.data\.mode/);
      writeFileSync(file, MANIFEST.replace("slow", "fast").replace("red", "blue"));
      await page.reload();
      await waitForText(result.locator(".finding"), /changed \.data\.color/);
      await button("Share").click();
      assert.equal(new URL(await page.getByRole("textbox", { name: "Link" }).inputValue()).pathname, "/");
    } finally {
      stop();
      rmSync(directory, { recursive: true });
    }
  },
  { url: null },
);

test("fieldlens ui honours PORT, and serves its files only at its own host name and address", async (t) => {
  const [port] = await findFreePorts(1);
  const { url, stop } = await startUi(["-"], { input: createSharedConfigMap(), port });
  t.after(stop);
  const fetchStatus = async (path, options) => {
    const [response] = await once(request({ host: "127.0.0.1", port, path, ...options }).end(), "response");
    return response.resume().statusCode;
  };
  const file = `${new URL(url).pathname}files/0`;
  assert.equal(await fetchStatus(file), 200);
  assert.equal(await fetchStatus(file, { headers: { host: `localhost:${port}` } }), 200);
  assert.equal(await fetchStatus(file, { headers: { host: `another.example:${port}` } }), 403);
  assert.equal(await fetchStatus(file, { method: "POST" }), 405);
  assert.equal(await fetchStatus("/files/0"), 404);
  assert.equal(await fetchStatus("/../cli.js"), 404);
});
