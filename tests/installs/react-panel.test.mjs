// The React panel of docs/element.md, built from the packed tarball.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { build, preview } from "vite";
import { root } from "../../scripts/lib/shell.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { findFreePorts } from "../support/ports.mjs";
import { createConsumer } from "./consumer.mjs";

const EXAMPLE_DIRECTORY = join(root, "docs/examples/react-panel");

describe("the React panel", () => {
  const consumer = createConsumer();
  let browser;

  before(async () => {
    cpSync(EXAMPLE_DIRECTORY, consumer.directory, { recursive: true });
    consumer.run("npm", ["pack", "--ignore-scripts", root]);
    const tarball = readdirSync(consumer.directory).find((name) => name.endsWith(".tgz"));
    consumer.run("npm", ["install", "--no-audit", "--no-fund", `./${tarball}`]);
    browser = await launchBrowser();
  });
  after(async () => {
    await browser?.close();
    consumer.remove();
  });

  async function assertPanelWorks(t, outDir) {
    const [port] = await findFreePorts(1);
    const site = { root: consumer.directory, appType: "mpa", logLevel: "silent", build: { outDir } };
    const server = await preview({ ...site, preview: { host: "127.0.0.1", port } });
    const page = await browser.newPage();
    t.after(() => page.close().then(() => server.close()));
    await page.goto(`http://127.0.0.1:${port}/`);
    assert.match(await page.locator(".card").innerText(), /conflict \.data\.mode.*helm/s);
    await page.getByLabel("Live object").getByText("mode:").click();
    await page.locator("output", { hasText: "Selected field: .data.mode" }).waitFor();
  }

  test("is the one that the docs show", () => {
    const source = readFileSync(join(EXAMPLE_DIRECTORY, "panel.tsx"), "utf8");
    assert.ok(readFileSync(join(root, "docs/element.md"), "utf8").includes(source));
  });

  test("passes strict type checking", () => {
    assert.equal(consumer.run(join(root, "node_modules/.bin/tsc"), []), "");
  });

  test("runs from a Vite build", async (t) => {
    await build({ root: consumer.directory, logLevel: "error" });
    await assertPanelWorks(t, "dist");
  });

  test("runs from a webpack build", async (t) => {
    consumer.run("npx", ["webpack"]);
    consumer.write({ "dist-webpack/index.html": '<body><script src="main.js"></script></body>' });
    await assertPanelWorks(t, "dist-webpack");
  });

  test("the main entry point does not load the element", () => {
    const browserEntry = readFileSync(join(consumer.directory, "node_modules/fieldlens/pkg/dist/web.js"), "utf8");
    assert.doesNotMatch(browserEntry, /customElements|element\.js/);
  });
});
