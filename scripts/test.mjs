// Usage: node scripts/test.mjs [live | releases | installs | vscode] [--no-build]
// With no suite named, runs every test that needs no API server, no editor and no registry.
import { readdirSync } from "node:fs";
import { join, sep } from "node:path";
import { parseArgs } from "node:util";
import { getChromiumPath } from "./lib/chromium.mjs";
import { root, runNode, runProgram, runScript, ScriptError } from "./lib/shell.mjs";
import { installNpmPackages, installRust, installWasmBindgen, WASM_TARGET } from "./lib/toolchain.mjs";

/** Directories of tests/ that run only when named, with the parts of the build that each needs. */
const SEPARATE_SUITES = {
  live: ["engine", "package"],
  releases: ["engine", "package"],
  installs: ["engine", "package", "www"],
  vscode: ["engine", "package", "www", "editor"],
};
const stdio = ["ignore", 1, 2];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { "no-build": { type: "boolean" } } });
const [suite] = positionals;

function isInSuite(file) {
  const [directory] = file.split(sep);
  return file.endsWith(".test.mjs") && (suite ? directory === suite : !(directory in SEPARATE_SUITES));
}

await runScript(async () => {
  if (suite && !(suite in SEPARATE_SUITES))
    throw new ScriptError(`choose a suite from ${Object.keys(SEPARATE_SUITES)}`);
  if (values["no-build"]) await installNpmPackages();
  else await runNode(["scripts/build.mjs", ...(SEPARATE_SUITES[suite] ?? [])]);

  if (!suite) {
    await installRust();
    await installWasmBindgen();
    await runProgram("cargo", ["test"], { stdio });
    await runProgram("cargo", ["test", "--target", WASM_TARGET, "--test", "wasm"], { stdio });
  }
  // Installed here, once, because test files run in parallel.
  if (suite !== "live" && suite !== "releases") await getChromiumPath();

  const files = readdirSync(join(root, "tests"), { recursive: true }).filter(isInSuite).sort();
  if (files.length === 0) throw new ScriptError("no test files found");
  const flags = ["--test", "--test-reporter=spec", ...(suite ? ["--test-concurrency=1"] : [])];
  await runNode([...flags, ...files.map((file) => join("tests", file))], { stdio }).catch(() => {
    throw new ScriptError("tests failed");
  });
});
