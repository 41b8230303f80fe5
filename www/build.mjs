// Usage: node www/build.mjs [--dev]
// Writes the static site to pkg/dist/www. The package must be built first.
import { copyFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { WASM_FILE } from "../scripts/lib/engine.mjs";
import { collectLicences } from "../scripts/lib/licences.mjs";
import { root } from "../scripts/lib/shell.mjs";

const site = join(root, "pkg/dist/www");

rmSync(site, { recursive: true, force: true });
const options = {
  absWorkingDir: root,
  outdir: site,
  bundle: true,
  metafile: true,
  target: "es2022",
  minify: !process.argv.includes("--dev"),
  // The repository's own tsconfig would point "fieldlens" at its source; the page uses the built package.
  tsconfigRaw: { compilerOptions: { strict: true } },
  // The worker hands `init` the wasm's bytes, so the package never asks where it is.
  logOverride: { "empty-import-meta": "silent" },
  logLevel: "warning",
};
const page = { main: "www/src/main.ts", style: "www/styles/index.css" };
const bundles = await Promise.all([
  build({ ...options, entryPoints: page, format: "esm", splitting: true }),
  // It starts from a blob, from which it could import nothing.
  build({ ...options, entryPoints: { worker: "www/src/worker/main.ts" }, format: "iife" }),
]);
for (const name of ["index.html", "icon.svg"]) copyFileSync(join(root, "www", name), join(site, name));
copyFileSync(join(root, "pkg/dist", WASM_FILE), join(site, WASM_FILE));
writeFileSync(join(site, "licences.txt"), collectLicences(...bundles));
