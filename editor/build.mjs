// Usage: node editor/build.mjs [--dev]
// Bundles the client and the server beside the built engine and page, and packs them as editor/fieldlens.vsix.
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { commonJs } from "../scripts/lib/bundle.mjs";
import { WASM_FILE } from "../scripts/lib/engine.mjs";
import { collectLicences } from "../scripts/lib/licences.mjs";
import { root, runScript, ScriptError } from "../scripts/lib/shell.mjs";

const [editor, built] = [join(root, "editor"), join(root, "pkg/dist")];
const dist = join(editor, "dist");
const readJson = (path) => JSON.parse(readFileSync(path, "utf8"));

await runScript(async () => {
  if (!existsSync(join(built, "www/index.html"))) throw new ScriptError("build the package and www before the editor");
  rmSync(dist, { recursive: true, force: true });
  const extension = join(dist, "extension");
  const bundle = await build({
    ...commonJs,
    // The Node inside the oldest VS Code that the manifest allows.
    target: "node20",
    entryPoints: { client: "editor/client/extension.ts", server: "editor/server.ts" },
    outdir: join(extension, "dist"),
    external: ["vscode"],
    alias: { fieldlens: join(built, "node.js") },
    metafile: true,
    minify: !process.argv.includes("--dev"),
  });
  cpSync(join(built, WASM_FILE), join(extension, "dist", WASM_FILE));
  cpSync(join(built, "www"), join(extension, "dist/www"), {
    recursive: true,
    filter: (path) => !path.endsWith(".wasm"),
  });
  writeFileSync(join(extension, "dist/licences.txt"), collectLicences(bundle));
  cpSync(join(root, "LICENSE"), join(extension, "LICENSE"));
  for (const name of ["README.md", "screenshot.png", "screenshot-chart.png", "icon.png"])
    cpSync(join(editor, name), join(extension, name));
  const { version } = readJson(join(root, "package.json"));
  const manifest = { ...readJson(join(editor, "manifest.json")), version };
  writeFileSync(join(extension, "package.json"), JSON.stringify(manifest, null, 2));

  await createVSIX({
    cwd: extension,
    packagePath: join(editor, "fieldlens.vsix"),
    dependencies: false,
    allowMissingRepository: true,
    // There is no public address to point the README's links at.
    rewriteRelativeLinks: false,
  });
});
