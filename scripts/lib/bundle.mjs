// The npm package, bundled from pkg/src and pkg/gen into pkg/dist.
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { build } from "esbuild";
import { generatedDirectory, WASM_FILE } from "./engine.mjs";
import { collectLicences } from "./licences.mjs";
import { root, ScriptError } from "./shell.mjs";
import { runNpmBinary } from "./toolchain.mjs";

const dist = join(root, "pkg/dist");
const forNode = { bundle: true, platform: "node", target: "node26", absWorkingDir: root, logLevel: "warning" };

/** esbuild options for CommonJS, where the wasm file could not otherwise be found by `import.meta.url`. */
export const commonJs = {
  ...forNode,
  format: "cjs",
  define: { "import.meta.url": "__url", "import.meta.dirname": "__dirname" },
  banner: { js: '"use strict";const __url=require("node:url").pathToFileURL(__filename);' },
};

/** An `import` of a module of Node evaluates all of its lazy exports, which takes longer than a small command. */
const loadBuiltinsLazily = {
  name: "load-builtins-lazily",
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z_:/]+$/ }, ({ path }) =>
      isBuiltin(path) ? { path, namespace: "builtin" } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule(${JSON.stringify(path)});`,
    }));
  },
};

const commandLine = {
  ...forNode,
  entryPoints: { cli: "pkg/src/cli/main.ts", "cli-worker": "pkg/src/cli/worker.ts" },
  outdir: dist,
  format: "esm",
  splitting: true,
  chunkNames: "cli-[name]-[hash]",
  external: ["fieldlens"],
  plugins: [loadBuiltinsLazily],
};

async function buildDeclarations() {
  await runNpmBinary("typescript", "tsc", ["--project", "tsconfig.types.json"]);
  // TypeScript takes a declaration's module format from the nearest package.json.
  cpSync(join(dist, "types"), join(dist, "types-cjs"), { recursive: true });
  writeFileSync(join(dist, "types-cjs/package.json"), '{ "type": "commonjs" }\n');
}

/** `fieldlens/element`, which is built from the page's components and shares the host's copy of the engine. */
async function buildElement() {
  const entryPoint = "www/src/element/index.ts";
  const importBrowserEntry = {
    name: "import-browser-entry",
    setup: (bundler) => bundler.onResolve({ filter: /^fieldlens$/ }, () => ({ path: "./web.js", external: true })),
  };
  const bundle = await build({
    absWorkingDir: root,
    entryPoints: { element: entryPoint },
    outdir: dist,
    bundle: true,
    format: "esm",
    target: "es2022",
    loader: { ".css": "text" },
    plugins: [importBrowserEntry],
    metafile: true,
    logLevel: "warning",
  });
  writeFileSync(join(dist, "element.licences.txt"), collectLicences(bundle));
  const declarationFlags = ["--ignoreConfig", "--noCheck", "--noResolve", "--declaration", "--emitDeclarationOnly"];
  await runNpmBinary("typescript", "tsc", [
    ...declarationFlags,
    "--rootDir",
    "www/src",
    "--outDir",
    join(dist, "types"),
    entryPoint,
  ]);
}

export async function buildPackage() {
  if (!existsSync(join(generatedDirectory, WASM_FILE)))
    throw new ScriptError("pkg/gen is missing: run `node scripts/build.mjs engine`");
  mkdirSync(dist, { recursive: true });
  for (const name of readdirSync(dist)) if (name !== "www") rmSync(join(dist, name), { recursive: true });
  copyFileSync(join(generatedDirectory, WASM_FILE), join(dist, WASM_FILE));
  const library = { ...forNode, format: "esm", outdir: dist };
  await Promise.all([
    build({ ...library, entryPoints: ["pkg/src/node.ts"], plugins: [loadBuiltinsLazily] }),
    build({ ...library, entryPoints: ["pkg/src/web.ts"], platform: "browser", target: "es2022" }),
    build({
      ...commonJs,
      entryPoints: ["pkg/src/node.ts"],
      inject: ["pkg/src/node-globals.ts"],
      outfile: join(dist, "node.cjs"),
    }),
    build(commandLine),
    buildElement(),
    buildDeclarations(),
  ]);
}
