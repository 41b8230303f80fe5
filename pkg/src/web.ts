import instantiate from "../gen/fieldlens.js";
import { markReady, type WasmSource } from "./engine.js";

export * from "./api.js";

let loading: Promise<void> | undefined;

/** Bundlers recognize this expression, and emit or inline the file. */
const resolveWasmUrl = (): URL => new URL("./fieldlens_bg.wasm", import.meta.url);

/**
 * A UMD or IIFE library build has no `import.meta.url`. Vite inlines the file there as a data URL, but `URL` rejects
 * the missing base although it needs none, so the expression is evaluated with a constructor that ignores it.
 */
function findDefaultSource(): URL {
  if (import.meta.url) return resolveWasmUrl();
  const NativeUrl = URL;
  globalThis.URL = new Proxy(NativeUrl, { construct: (_, [url]) => new NativeUrl(url, globalThis.location?.href) });
  try {
    return resolveWasmUrl();
  } finally {
    globalThis.URL = NativeUrl;
  }
}

/** Loads the WebAssembly module, from beside this script unless `source` gives its URL, bytes or compiled form. */
export function init(source?: WasmSource): Promise<void> {
  loading ??= instantiate({ module_or_path: source ?? findDefaultSource() }).then(markReady, (error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}
