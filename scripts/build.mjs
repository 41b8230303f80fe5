// Usage: node scripts/build.mjs [--dev] [engine] [package] [www] [editor]
// Builds the named parts, or all of them. --dev trades the wasm's size and speed for a quick build.
// FIELDLENS_DEV_BUILD=1 does the same where npm starts the build, as in an install from git.
import { parseArgs } from "node:util";
import { buildEngine } from "./lib/engine.mjs";
import { runNode, runScript, ScriptError } from "./lib/shell.mjs";
import { installNpmPackages } from "./lib/toolchain.mjs";

const options = { dev: { type: "boolean", default: process.env.FIELDLENS_DEV_BUILD === "1" } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
const createBuildStep = (directory) => () => runNode([`${directory}/build.mjs`, ...(values.dev ? ["--dev"] : [])]);
const buildSteps = {
  // Imported late: esbuild may only just have been installed.
  package: async () => (await import("./lib/bundle.mjs")).buildPackage(),
  www: createBuildStep("www"),
  editor: createBuildStep("editor"),
};

await runScript(async () => {
  const parts = ["engine", ...Object.keys(buildSteps)];
  const unknown = positionals.find((part) => !parts.includes(part));
  if (unknown) throw new ScriptError(`there is no part "${unknown}"; choose from ${parts.join(", ")}`);
  const isSelected = (part) => positionals.length === 0 || positionals.includes(part);

  const npmReady = installNpmPackages();
  await Promise.all([npmReady, isSelected("engine") && buildEngine({ dev: values.dev, npmReady })]);
  for (const [part, build] of Object.entries(buildSteps)) if (isSelected(part)) await build();
});
