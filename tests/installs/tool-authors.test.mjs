// The tarball as the author of an operator or a plugin uses it: with the official client, Jest, and bundlers.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { buildSync } from "esbuild";
import { build } from "vite";
import { root } from "../../scripts/lib/shell.mjs";
import { launchBrowser } from "../support/browser.mjs";
import { DEPLOYMENT, NETWORK_POLICY, ROUTER, ROUTER_CRD, toWire } from "../support/client-manifests.mjs";
import { startCluster } from "../support/cluster.mjs";
import { CALL, CONFLICT, createConsumer } from "./consumer.mjs";

const consumer = createConsumer();
const runNode = (args, env) => consumer.run(process.execPath, args, { env });
let installOutput;

before(() => {
  consumer.run("npm", ["pack", "--ignore-scripts", root]);
  const tarball = readdirSync(consumer.directory).find((name) => name.endsWith(".tgz"));
  consumer.write({ "package.json": { private: true, type: "module" } });
  installOutput = consumer.run("bash", ["-c", `npm install ./${tarball} 2>&1`]);
  consumer.run("npm", [
    "install",
    "--ignore-scripts",
    "@kubernetes/client-node@2.0.3",
    "jest",
    "jest-environment-jsdom",
  ]);
  consumer.write({ "operator.ts": readFileSync(join(root, "docs/examples/operator.ts"), "utf8") });
});
after(consumer.remove);

test("the tarball installs without a warning", () => {
  assert.match(installOutput, /added 1 package/);
  assert.doesNotMatch(installOutput, /warn/);
});

test("results have the type of their object, and an apply needs a manager", () => {
  const source = `
    import type { V1Deployment } from "@kubernetes/client-node";
    import { apply, extract, type Json, matches } from "fieldlens";
    declare const live: V1Deployment;
    const manager = "operator";
    export const replicas: number | undefined = extract(live, { manager }).spec?.replicas;
    export const explicit: V1Deployment = extract<V1Deployment>("text", { manager });
    export const text: string = extract(live, { manager, output: "yaml" });
    export const untyped: Json | undefined = extract(Buffer.from(""), { manager }).spec;
    const outcome = apply(live, live, { manager });
    export const name: string | undefined = outcome.ok ? outcome.object.metadata?.name : outcome.message;
    // @ts-expect-error the manager is missing
    apply(live, live, {});
    // @ts-expect-error the manager is missing
    matches(live, live);`;
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", skipLibCheck: true, types: ["node"] };
  consumer.write({ "types.ts": source, "tsconfig.json": { compilerOptions, files: ["types.ts", "operator.ts"] } });
  assert.equal(consumer.run(join(root, "node_modules/.bin/tsc"), []), "");
});

test("the operator example writes only to create an object or to repair drift", async (t) => {
  const cluster = await startCluster({ audit: true });
  t.after(cluster.stop);
  cluster.kubectl(["create", "-f", "-"], { input: JSON.stringify(toWire(ROUTER_CRD)) });
  cluster.kubectl(["wait", "--for=condition=Established", "crd", ROUTER_CRD.metadata.name]);
  consumer.write({
    "loop.js": `
      import { reconcile } from "./operator.ts";
      for (const desired of ${JSON.stringify([DEPLOYMENT, NETWORK_POLICY, ROUTER])}) await reconcile(desired);`,
  });
  const listWrites = () =>
    cluster.readAuditLog().filter(({ verb, requestURI }) => verb === "patch" && requestURI.includes("shop-operator"));
  const runLoop = () => {
    const countBefore = listWrites().length;
    runNode(["loop.js"], { KUBECONFIG: cluster.kubeconfig });
    return listWrites()
      .slice(countBefore)
      .map((event) => event.objectRef.resource);
  };
  const resources = ["deployments", "networkpolicies", "routers"];
  const patch = (resource, spec) =>
    cluster.kubectl(["patch", resource, "web", "--type=merge", "-p", JSON.stringify({ spec })]);
  const readSpecs = () => resources.map((it) => JSON.parse(cluster.kubectl(["get", it, "web", "-o", "json"])).spec);

  assert.deepEqual(runLoop(), resources);
  assert.deepEqual(runLoop(), []);
  patch("routers", { routes: [{ host: "mine" }, { host: "theirs" }] });
  assert.deepEqual(runLoop(), []);

  const specs = readSpecs();
  patch("deployments", { replicas: 9 });
  patch("networkpolicies", { ingress: [{}] });
  patch("routers", { _default: "drift" });
  assert.deepEqual(runLoop(), resources);
  assert.deepEqual(readSpecs(), specs);
  assert.deepEqual(runLoop(), []);
});

test("loads under Jest with jsdom", () => {
  consumer.write({
    "engine.test.cjs": `
      const { apply } = require("fieldlens");
      test("predicts", () => expect(${CALL}).toBe(${JSON.stringify(CONFLICT)}));
      test("throws", () => expect(() => apply(null, "a: [", { manager: "me" })).toThrow(/line 1/));`,
  });
  const args = ["node_modules/jest/bin/jest.js", "--env=jsdom", "--testRegex=engine.test.cjs"];
  const { status, stderr } = spawnSync(process.execPath, args, { cwd: consumer.directory, encoding: "utf8" });
  assert.equal(status, 0, stderr);
});

test("a bundle for Node takes the module from init, as a path, a URL, bytes or a module", () => {
  const wasm = join(consumer.directory, "node_modules/fieldlens/pkg/dist/fieldlens_bg.wasm");
  const bytes = `process.getBuiltinModule("fs").readFileSync(${JSON.stringify(wasm)})`;
  const url = JSON.stringify(pathToFileURL(wasm));
  for (const source of [JSON.stringify(wasm), url, `new URL(${url})`, bytes, `new WebAssembly.Module(${bytes})`]) {
    consumer.write({
      "entry.js": `import { apply, init } from "fieldlens"; await init(${source}); console.log(${CALL});`,
    });
    const options = { bundle: true, platform: "node", format: "esm", outfile: "out/bundle.js" };
    buildSync({ ...options, entryPoints: ["entry.js"], absWorkingDir: consumer.directory });
    assert.equal(runNode(["out/bundle.js"]), CONFLICT);
  }
});

test("runs from a Vite library build in UMD format", async (t) => {
  const onSuccess = `() => { document.title = ${CALL}; }`;
  consumer.write({
    "plugin.js": `import { apply, init } from "fieldlens"; init().then(${onSuccess});`,
    "plugin.html": '<script src="umd/plugin.js"></script>',
  });
  const lib = { entry: "plugin.js", formats: ["umd"], name: "plugin", fileName: () => "plugin.js" };
  await build({ root: consumer.directory, logLevel: "silent", build: { outDir: "umd", lib } });
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(pathToFileURL(join(consumer.directory, "plugin.html")).href);
  assert.equal(await (await page.waitForFunction(() => document.title)).jsonValue(), CONFLICT);
});
