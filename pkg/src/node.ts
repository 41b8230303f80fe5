import { promises as fs, readFileSync } from "node:fs";
import { join } from "node:path";
import instantiate, { initSync } from "../gen/fieldlens.js";
import { markReady, setDefaultLoader, type WasmSource } from "./engine.js";

export * from "./api.js";

setDefaultLoader(() => initSync({ module: readFileSync(join(import.meta.dirname, "fieldlens_bg.wasm")) }));

/**
 * Loads the WebAssembly module from `source`: a path, a URL, bytes or a compiled module. Under Node it is needed only
 * if a bundler has separated this script from the module, which the first call otherwise loads.
 */
export async function init(source?: WasmSource): Promise<void> {
  if (source === undefined) return;
  const location = typeof source === "string" && URL.canParse(source) && source[1] !== ":" ? new URL(source) : source;
  const isFile = typeof location === "string" || (location instanceof URL && location.protocol === "file:");
  // `instantiate` tests for a `Request`, which makes Node load its HTTP client.
  if (source instanceof WebAssembly.Module) initSync({ module: source });
  else await instantiate({ module_or_path: isFile ? await fs.readFile(location) : location });
  markReady();
}
