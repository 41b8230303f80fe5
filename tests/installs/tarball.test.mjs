// The packed tarball, installed and used in each way that docs/install.md offers.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, describe, test } from "node:test";
import { build, preview } from "vite";
import { root } from "../../scripts/lib/shell.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { findFreePorts } from "../support/ports.mjs";
import { CALL, CONFLICT, createConsumer, DESIRED, LIVE } from "./consumer.mjs";

const tool = (name) => join(root, "node_modules/.bin", name);

describe("the packed tarball", () => {
  const consumer = createConsumer();
  const installed = (...path) => join(consumer.directory, "node_modules", ...path);
  // Only Node is on PATH, to show that nothing needs Rust.
  const env = { PATH: dirname(process.execPath) };
  const node = (...args) => consumer.run(process.execPath, args, { env });
  let tarball;
  let browser;

  before(async () => {
    consumer.run("npm", ["pack", "--ignore-scripts", root]);
    tarball = readdirSync(consumer.directory).find((name) => name.endsWith(".tgz"));
    consumer.write({ "package.json": { private: true }, "live.json": LIVE, "desired.json": DESIRED });
    consumer.run("npm", ["install", "--offline", `./${tarball}`]);
    browser = await launchBrowser();
  });
  after(async () => {
    await browser?.close();
    consumer.remove();
  });

  /** Serves a directory as plain files, and returns the title that its page gives itself. */
  async function titleOfPageIn(outDir) {
    const [port] = await findFreePorts(1);
    const site = { root: consumer.directory, appType: "mpa", logLevel: "silent", build: { outDir } };
    const server = await preview({ ...site, preview: { host: "127.0.0.1", port } });
    const page = await browser.newPage();
    try {
      await page.goto(`http://127.0.0.1:${port}/`);
      return await (await page.waitForFunction(() => document.title)).jsonValue();
    } finally {
      await page.close();
      await server.close();
    }
  }

  const loading = (from) => `import { apply, init } from "${from}"; await init();`;
  const pageRunning = (script) => `<script type="module">${script}</script>`;
  const IN_WORKER = `new Worker(new URL("./worker.js", import.meta.url), { type: "module" })
    .onmessage = ({ data }) => { document.title = data; };`;
  const PLAIN_MODULE = "./node_modules/fieldlens/pkg/dist/web.js";

  test("holds one wasm file and brings no dependencies", () => {
    const files = readdirSync(installed("fieldlens"), { recursive: true });
    assert.deepEqual(
      files.filter((name) => name.endsWith(".wasm")),
      ["pkg/dist/fieldlens_bg.wasm"],
    );
    assert.deepEqual(
      readdirSync(installed()).filter((name) => !name.startsWith(".")),
      ["fieldlens"],
    );
  });

  test("passes publint and arethetypeswrong", () => {
    assert.match(consumer.run(tool("publint"), ["run", "--strict", "--level=warning", tarball]), /All good/);
    assert.match(consumer.run(tool("attw"), [tarball, "--entrypoints", "."]), /No problems found/);
  });

  test("loads by import with no init", () => {
    assert.equal(
      node("--input-type=module", "-e", `import { apply } from "fieldlens"; console.log(${CALL})`),
      CONFLICT,
    );
  });

  test("loads by require with no init", () => {
    assert.equal(node("-e", `const { apply } = require("fieldlens"); console.log(${CALL})`), CONFLICT);
  });

  for (const [module, files] of Object.entries({ node16: ["use.mts", "use.cts"], preserve: ["use.mts"] })) {
    test(`is exactly typed under strict TypeScript with module ${module}`, () => {
      const source = `
        import { apply, ownership, type Outcome } from "fieldlens";
        const outcome: Outcome = apply(null, "", { manager: "me", force: true });
        export const said: string | boolean = outcome.ok ? outcome.changed : outcome.message;
        export const paths: string[] = ownership({}).fields.map((field) => field.path);
        // @ts-expect-error a manager is text
        apply(null, "", { manager: 1 });
        // @ts-expect-error only a refusal has conflicts
        outcome.conflicts;`;
      const compilerOptions = {
        strict: true,
        noEmit: true,
        module,
        target: "es2022",
        lib: ["es2022", "dom"],
        types: [],
      };
      consumer.write({ "use.mts": source, "use.cts": source, "tsconfig.json": { compilerOptions, files } });
      assert.equal(consumer.run(tool("tsc"), []), "");
    });
  }

  test("declares no `any`", () => {
    const types = installed("fieldlens/pkg/dist/types");
    const files = readdirSync(types, { recursive: true }).filter((name) => name.endsWith(".d.ts"));
    const code = files.map((name) => readFileSync(join(types, name), "utf8").replace(/\/\*.*?\*\//gs, "")).join("");
    assert.match(code, /function apply/);
    assert.doesNotMatch(code, /[:<|,] ?any\b/);
  });

  test("runs as a plain browser module", async () => {
    consumer.write({ "index.html": pageRunning(`${loading(PLAIN_MODULE)} document.title = ${CALL};`) });
    assert.equal(await titleOfPageIn("."), CONFLICT);
  });

  test("runs in a worker", async () => {
    consumer.write({
      "index.html": pageRunning(IN_WORKER),
      "worker.js": `${loading(PLAIN_MODULE)} postMessage(${CALL});`,
    });
    assert.equal(await titleOfPageIn("."), CONFLICT);
  });

  test("runs from a Vite build with no plugin", async () => {
    consumer.write({ "index.html": pageRunning(`${loading("fieldlens")} document.title = ${CALL};`) });
    await build({ root: consumer.directory, logLevel: "error" });
    assert.equal(await titleOfPageIn("dist"), CONFLICT);
  });

  for (const command of ["fieldlens", "kubectl-fieldlens"]) {
    test(`provides the command ${command}`, () => {
      const run = (args, status) => consumer.run(installed(".bin", command), args, { env, status });
      assert.match(run(["blame", "live.json"], 0), /helm/);
      assert.match(run(["diff", "--live", "live.json", "--field-manager", "me", "desired.json"], 2), /\.data\.mode/);
    });
  }

  test("serves a working page with `fieldlens ui`", async (t) => {
    const [PORT] = await findFreePorts(1);
    const options = { cwd: consumer.directory, env: { ...env, PORT } };
    const server = spawn(installed(".bin/fieldlens"), ["ui"], options);
    t.after(() => server.kill());
    await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${PORT}/`);
    const result = page.getByRole("region", { name: "Result" }).filter({ hasText: /conflict/i });
    assert.match(await result.innerText(), /\.spec\./);
  });
});
